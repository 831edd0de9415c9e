package outcome

import (
	"math"
	"math/big"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/work"
)

// A weight that is rounded down is still true as far as it goes: the rest is a path that was
// not followed. That keeps twelve digits where sampling would give two.

// Rounding says how weights are kept from growing longer than is of any use.
type Rounding struct {
	Precision int // as in Reach
	// Eager allows it for whatever leaves something out anyway. All else is rounded only if
	// it would pass the budget.
	Eager bool
}

// Bits returns the length of a weight whose last bit is far beyond the precision.
func (r Rounding) Bits() int { return r.Precision + 80 }

// loopBits is longer, so that the first turns of an endless loop keep their exact odds.
func (r Rounding) loopBits() int { return 2 * r.Bits() }

// exactOrRounded calls attempt for an exact answer, and for a rounded one if that is refused.
// If the answer is partial in any case, it goes straight to the second.
func (a *Algebra) exactOrRounded(partial bool, attempt func(rounded bool) error) error {
	if !partial || !a.Rounding.Eager {
		restore := a.Budget.Restrict(a.Budget.Left() - a.Budget.Left()/8)
		err := attempt(false)
		restore()
		if !work.Spent(err) {
			return err
		}
	}
	return attempt(true)
}

// Visits solves a chain, which is partial if it leaves out some paths.
func (a *Algebra) Visits(partial bool, nodes []solve.Node, wanted []int32) (x solve.Vector, _ error) {
	const spare = 16 // bits, for the number of classes
	err := a.exactOrRounded(partial, func(rounded bool) (err error) {
		if rounded {
			x.Nums, x.Den, err = solve.AtLeast(a.Budget, nodes, wanted, a.Rounding.loopBits(), a.Rounding.Precision+spare)
		} else {
			x.Nums, x.Den, err = solve.Visits(a.Budget, nodes, wanted)
		}
		return err
	})
	return x, err
}

// Shortening calls use with d, or with d rounded down if it is a sum whose weights are long.
func (a *Algebra) Shortening(d Dist, use func(Dist) error) error {
	const longest = 8 // times Bits
	bits := 0.0
	if d.r != nil && d.r.table == nil {
		for _, term := range d.r.terms {
			bits += float64(term.Count) * float64(term.Die.Den().BitLen())
		}
	}
	if bits <= float64(longest*a.Rounding.Bits()) {
		return use(d)
	}
	return a.exactOrRounded(d.r.tail.Kind != None, func(rounded bool) error {
		if !rounded {
			return use(d)
		}
		t, err := a.roundedSum(d.r.terms)
		if err != nil {
			return err
		}
		return use(Dist{r: &random{terms: []table.Term{{Die: t, Count: 1}}, offset: d.r.offset, tail: Tail{Kind: Lost}}})
	})
}

// roundedSum doubles each die as in binary powering, and rounds after each addition. That
// also drops the far ends of a sum, so its width grows only as the root of its count.
func (a *Algebra) roundedSum(terms []table.Term) (sum *table.Table, err error) {
	// Outcomes within some ten deviations of the mean will be left, if the dice are about fair.
	const outcomeWork = 4000
	variance := 0.0
	for _, term := range terms {
		variance += float64(term.Count) * float64(term.Die.Len()) * float64(term.Die.Len()) / 12
	}
	width := 20 * math.Sqrt(variance)
	if err := work.Admit(a.Budget, width*outcomeWork, 4*work.Bytes(width, work.Words(2*a.Rounding.Bits()))); err != nil {
		return nil, err
	}
	add := func(x, y *table.Table) *table.Table {
		if err == nil && x != nil {
			y, err = table.Sum(a.Budget, table.Term{Die: x, Count: 1}, table.Term{Die: y, Count: 1})
		}
		if err == nil {
			y, err = a.roundDown(y)
		}
		return y
	}
	for _, term := range terms {
		for die, n := term.Die, term.Count; n > 0 && err == nil; n /= 2 {
			if n%2 == 1 {
				sum = add(sum, die)
			}
			if n > 1 {
				die = add(die, die)
			}
		}
	}
	return sum, err
}

// RoundDown follows a little less of each outcome of d: the most that is a whole number
// over 2^Bits.
func (a *Algebra) RoundDown(d Dist) (Dist, error) {
	t, err := a.Table(d)
	if err == nil {
		t, err = a.roundDown(t)
	}
	if err != nil {
		return d, err
	}
	return Listed(t), nil
}

func (a *Algebra) roundDown(t *table.Table) (*table.Table, error) {
	bits, size := a.Rounding.Bits(), work.Size(t.Den())
	if err := a.Budget.Spend(int64(t.Len()) * (300 + work.Div(size+work.Words(bits), size))); err != nil {
		return nil, err
	}
	var outcomes table.Builder
	var weight big.Int
	for i, v := range t.Values() {
		outcomes.Add(v, weight.Quo(weight.Lsh(&t.Weights()[i], uint(bits)), t.Den()))
	}
	return outcomes.Table(new(big.Int).Lsh(big.NewInt(1), uint(bits))), nil
}
