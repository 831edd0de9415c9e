package table

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Split is the weights, over Den, of the three results of a comparison.
type Split struct{ Less, Equal, Greater, Den *big.Int }

// Compare compares x with y, for numbers.
func Compare(b *work.Budget, x, y *Table) (Split, error) {
	if x.Len() > y.Len() {
		s, err := Compare(b, y, x)
		return Split{s.Greater, s.Equal, s.Less, s.Den}, err
	}
	falls := func(val.Value) bool { return true }
	return sweep(b, x, y, x.profile.with(y.profile).orderCost(), val.Order, falls)
}

// CompareProduct compares x*y with c, for numbers.
func CompareProduct(b *work.Budget, x, y *Table, c val.Value) (Split, error) {
	negative := func(p val.Value) bool { return val.Sign(p) < 0 }
	return compareResult(b, x, y, c, profile.mulCost, val.Times, negative)
}

// CompareSum compares the Sum of the terms with c, for numbers. It never makes
// the table of the whole sum.
func CompareSum(b *work.Budget, terms []Term, c val.Value) (Split, error) {
	terms, err := drawn(b, terms)
	if err != nil {
		return Split{}, err
	}
	if c.Kind() != val.KindNumber || !every(terms, (*Table).Numeric) {
		return Split{}, errNotNumbers
	}
	if !every(terms, (*Table).hasOutcomes) {
		return newSplit(b, terms)
	}
	if s, ok, err := cutSum(b, terms, c); ok || err != nil {
		return s, err
	}
	first, second := halves(terms)
	x, err := Sum(b, first...)
	if err != nil {
		return Split{}, err
	}
	y := x
	if !slices.Equal(first, second) {
		if err := b.Hold(x.Bytes()); err != nil {
			return Split{}, err
		}
		defer b.Release(x.Bytes())
		if y, err = Sum(b, second...); err != nil {
			return Split{}, err
		}
	}
	return compareResult(b, x, y, c, profile.addCost, val.Plus, func(val.Value) bool { return false })
}

// newSplit returns weights of 0 over the denominator of the terms.
func newSplit(b *work.Budget, terms []Term) (Split, error) {
	den, err := sumDen(b, terms)
	if err != nil {
		return Split{}, err
	}
	return Split{new(big.Int), new(big.Int), new(big.Int), den}, nil
}

// cutSum compares a sum with c without any table, if its dice are fair, or c is near an end.
func cutSum(b *work.Budget, terms []Term, c val.Value) (s Split, ok bool, err error) {
	draws := 0.0
	for _, term := range terms {
		draws += float64(term.Count)
	}
	if draws <= 2 { // each half is a table already
		return Split{}, false, nil
	}
	a, dense, err := denseAxis(b, terms)
	if !dense || err != nil {
		return Split{}, false, err
	}
	factors, err := a.factors(b, terms)
	if err != nil {
		return Split{}, false, err
	}
	if err := b.Spend(2*callCost + 2*a.cost(profileOf(c))); err != nil {
		return Split{}, false, err
	}
	// Cut at a place next to c, which may be between places or beyond them.
	place := a.length - 1
	if steps := val.Floor(a.steps(val.Minus(c, a.origin))); val.Sign(steps) < 0 {
		place = 0
	} else if n, ok := steps.Int64(); ok {
		place = min(place, n)
	}
	cut, ok, err := poly.CutBoxes(b, factors, place)
	if !ok && err == nil && len(factors) == 1 {
		cut, ok, err = poly.CutPower(b, factors[0], place)
	}
	if !ok || err != nil {
		return Split{}, false, err
	}
	if s, err = newSplit(b, terms); err != nil {
		return Split{}, false, err
	}
	s.Less, s.Greater = cut.Below, cut.Above
	side := [...]*big.Int{s.Less, s.Equal, s.Greater}[1+val.Order(a.at(place), c)]
	side.Add(side, cut.At)
	return s, true, nil
}

// halves divides the draws into two lots with about as many outcomes each. It
// divides a term only if there is no other.
func halves(terms []Term) (first, second []Term) {
	if len(terms) == 1 {
		die, n := terms[0].Die, terms[0].Count
		return []Term{{die, n / 2}}, []Term{{die, n - n/2}}
	}
	outcomes := func(term Term) float64 { return float64(term.Count) * float64(term.Die.Len()) }
	from, to, balance := 0, len(terms), 0.0
	for from < to {
		if balance <= 0 {
			balance, from = balance+outcomes(terms[from]), from+1
		} else {
			balance, to = balance-outcomes(terms[to-1]), to-1
		}
	}
	return terms[:from], terms[from:]
}
