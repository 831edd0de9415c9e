package table

import (
	"errors"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Term is Count independent draws from Die.
type Term struct {
	Die   *Table
	Count int
}

// Sum returns the distribution of the total of all the draws, added in order to
// 0 by val.Add, whose errors it returns unchanged.
func Sum(b *work.Budget, terms ...Term) (*Table, error) {
	terms, err := drawn(b, terms)
	switch {
	case err != nil:
		return nil, err
	case len(terms) == 0:
		return Certain(val.Int(0)), nil
	case every(terms, (*Table).arithmetic):
		return sumNumbers(b, terms)
	case every(terms, (*Table).hasOutcomes):
		if sum, ok, err := sumTuples(b, terms); ok || err != nil {
			return sum, err
		}
	}
	return sumByDraw(b, terms)
}

func every(terms []Term, holds func(*Table) bool) bool {
	return !slices.ContainsFunc(terms, func(term Term) bool { return !holds(term.Die) })
}

// drawn returns a copy of the terms, without those that have no draws.
func drawn(b *work.Budget, terms []Term) ([]Term, error) {
	if slices.ContainsFunc(terms, func(term Term) bool { return term.Count < 0 }) {
		return nil, errCount
	}
	terms = slices.DeleteFunc(slices.Clone(terms), func(term Term) bool { return term.Count == 0 })
	return terms, b.Spend(callCost * int64(len(terms)))
}

// sumDen returns the denominator of a sum.
func sumDen(b *work.Budget, terms []Term) (*big.Int, error) {
	den := big.NewInt(1)
	for _, term := range terms {
		if err := poly.MulPower(b, den, term.Die.den, term.Count); err != nil {
			return nil, err
		}
	}
	return den, nil
}

// emptySum returns a sum in which no path was followed.
func emptySum(b *work.Budget, terms []Term) (*Table, error) {
	den, err := sumDen(b, terms)
	return done(New(nil, nil, den), err)
}

// asNumbers turns the booleans of an arithmetic table into numbers.
func asNumbers(b *work.Budget, t *Table) (*Table, error) {
	if t.Numeric() {
		return t, nil
	}
	return Map(b, t, func(v val.Value) (val.Value, error) { return v.AsNumber(), nil })
}

// sumNumbers adds arithmetic dice, each drawn at least once. It may change terms.
func sumNumbers(b *work.Budget, terms []Term) (sum *Table, err error) {
	for i := range terms {
		if terms[i].Die, err = asNumbers(b, terms[i].Die); err != nil {
			return nil, err
		}
	}
	once := !slices.ContainsFunc(terms, func(term Term) bool { return term.Count > 1 })
	switch {
	case !every(terms, (*Table).hasOutcomes):
		return emptySum(b, terms)
	case once && len(terms) == 1:
		return terms[0].Die, nil
	case once && len(terms) == 2 && (terms[0].Die.isCertain() || terms[1].Die.isCertain()):
		return Combine(b, terms[0].Die, terms[1].Die, val.Add)
	}
	a, dense, err := denseAxis(b, terms)
	if err != nil {
		return nil, err
	}
	if dense {
		// If the places do not fit in memory, the outcomes alone still may.
		if sum, err = denseSum(b, a, terms); !errors.Is(err, work.ErrMemory) {
			return sum, err
		}
	}
	if err := admitSum(b, terms); err != nil {
		return nil, err
	}
	if len(terms) == 1 || once && len(terms) == 2 {
		return sumByDraw(b, terms)
	}
	return sumByTerm(b, terms)
}

// admitSum refuses a sum of numbers that is sure not to fit.
func admitSum(b *work.Budget, terms []Term) error {
	bits := 0.0
	for _, term := range terms {
		bits += float64(term.Count) * float64(term.Die.den.BitLen()-1)
	}
	return work.Admit(b, 0, tableBytes(fewestTotals(terms), work.Units(bits)/64+1))
}

// sumByTerm adds numeric terms that share no dense axis, though each may have its
// own, as in 100d6 + 1000000*d6.
func sumByTerm(b *work.Budget, terms []Term) (*Table, error) {
	sum := Certain(val.Int(0))
	for _, term := range terms {
		next, err := Sum(b, term)
		if err != nil {
			return nil, err
		}
		if sum, err = Sum(b, Term{sum, 1}, Term{next, 1}); err != nil {
			return nil, err
		}
	}
	return sum, nil
}

// sumByDraw adds one draw at a time. Where the outcomes are sparse, that makes
// far fewer pairs than squaring would.
func sumByDraw(b *work.Budget, terms []Term) (*Table, error) {
	sum := Certain(val.Int(0))
	for _, term := range terms {
		for left := term.Count; left > 0 && sum.Len() > 0; left-- {
			var err error
			if sum, err = Combine(b, sum, term.Die, val.Add); err != nil {
				return nil, err
			}
			if err := admitDraws(b, sum, Term{term.Die, left - 1}); err != nil {
				return nil, err
			}
		}
	}
	if sum.Len() > 0 {
		return sum, nil
	}
	return emptySum(b, terms)
}

// admitDraws refuses to go on adding draws to a sum, which will not shrink, if
// they are sure to pass the limit.
func admitDraws(b *work.Budget, sum *Table, rest Term) error {
	die, n := rest.Die, float64(rest.Count)
	outcomes := float64(sum.Len())
	if die.Numeric() && rest.Count > 0 {
		outcomes += float64(die.Len()-1) * (n - 1) / 2 // on average, at least
	}
	pair := findCost + sum.profile.with(die.profile).addCost() + poly.TallyCost(sum.size(), die.size())
	return work.Admit(b, n*outcomes*float64(die.Len())*float64(pair), 0)
}
