package table

import (
	"errors"
	"math"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Repeat returns the Sum of a random number of draws from die. Its denominator
// is that of counts times that of the most draws.
func Repeat(b *work.Budget, counts, die *Table) (*Table, error) {
	numbers, err := wholeCounts(b, counts)
	if err != nil {
		return nil, err
	}
	if len(numbers) > 1 && die.hasOutcomes() && die.arithmetic() {
		if die, err = asNumbers(b, die); err != nil {
			return nil, err
		}
		// If the places do not fit in memory, the outcomes alone still may.
		if t, ok, err := denseRepeat(b, counts, numbers, die); ok || err != nil && !errors.Is(err, work.ErrMemory) {
			return t, err
		}
		if err := admitSum(b, []Term{{die, numbers[len(numbers)-1]}}); err != nil {
			return nil, err
		}
	}
	return repeatByCount(b, counts, numbers, die)
}

func wholeCounts(b *work.Budget, counts *Table) ([]int, error) {
	if counts.Len() > 0 && (!counts.Numeric() || counts.profile.fractions || val.Sign(counts.values[0]) < 0) {
		return nil, errCount
	}
	if counts.Len() > 0 && val.Order(counts.last(), val.Int(math.MaxInt32)) > 0 {
		return nil, work.ErrWork // an int would not hold it on every machine
	}
	if err := pay(b, 4*callCost, 8*float64(counts.Len())); err != nil {
		return nil, err
	}
	numbers := make([]int, counts.Len())
	return numbers, work.Each(b, len(numbers), 4, func(i int) {
		n, _ := counts.values[i].Int64()
		numbers[i] = int(n)
	})
}

// denseRepeat works on one axis for every count, if the totals fill enough of it.
func denseRepeat(b *work.Budget, counts *Table, numbers []int, die *Table) (t *Table, ok bool, err error) {
	most := Term{die, numbers[len(numbers)-1]}
	if _, dense, err := denseAxis(b, []Term{most}); !dense || err != nil {
		return nil, false, err
	}
	// Totals of different counts share an axis only if it has the faces and 0.
	shift := column{values: []val.Value{{}, val.Abs(die.values[0])}, profile: die.profile, count: most.Count}
	shift.high = shift.values[1]
	a, ok, err := newAxis(b, []column{columnOf(most), shift})
	if !ok || err != nil {
		return nil, false, err
	}
	places := 0.0
	for _, n := range numbers {
		places += placesPerOutcome * fewestTotals([]Term{{die, n}})
	}
	if float64(a.place(die.last(), die.values[0])) > places {
		return nil, false, nil
	}
	c := poly.Compound{Counts: numbers, Weights: counts.weights, Shift: a.place(die.values[0], val.Int(0)), Den: die.den}
	if c.Die, err = a.poly(b, die); err != nil {
		return nil, false, err
	}
	low, length := c.Span()
	if length > places {
		return nil, false, nil
	}
	p, err := c.Expand(b)
	if err != nil {
		return nil, false, err
	}
	den, err := sumDen(b, []Term{{counts, 1}, most})
	if err != nil {
		return nil, false, err
	}
	a.origin, a.length = val.Times(a.step, val.Int(int64(low))), int64(length)
	t, err = a.table(b, p, den)
	return t, err == nil, err
}

// repeatByCount finds the total for each count from the one before, and mixes them.
func repeatByCount(b *work.Budget, counts *Table, numbers []int, die *Table) (*Table, error) {
	held := int64(0)
	defer func() { b.Release(held) }()
	parts, sum, drawn := make([]Part, len(numbers)), Certain(val.Int(0)), 0
	for i, n := range numbers {
		var err error
		if sum, err = Sum(b, Term{sum, 1}, Term{die, n - drawn}); err != nil {
			return nil, err
		}
		// The totals to come are no smaller.
		left := float64(len(numbers) - i)
		if err := work.Admit(b, left*float64(sum.Len())*outcomeCost, left*float64(sum.Bytes())); err != nil {
			return nil, err
		}
		if err := b.Hold(sum.Bytes()); err != nil {
			return nil, err
		}
		parts[i], drawn, held = Part{&counts.weights[i], sum}, n, held+sum.Bytes()
	}
	return Mix(b, parts, counts.den)
}
