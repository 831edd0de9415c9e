package crow

import (
	"fmt"
	"math"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Min returns the least result.
func (s *Sum) Min() val.Value { return s.extreme(-1) }

// Max returns the greatest result.
func (s *Sum) Max() val.Value { return s.extreme(1) }

// extreme is the result when every die with a factor of the given sign shows its
// highest side, and the others 1.
func (s *Sum) extreme(sign int) val.Value {
	return val.Plus(s.constant, total(s.groups, func(g group) val.Value {
		if val.Sign(g.factor) == sign {
			return g.each(val.Int(g.sides))
		}
		return g.each(val.Int(1))
	}))
}

// each returns the result of a group if every die gives x.
func (g group) each(x val.Value) val.Value { return val.Times(val.Times(g.count, x), g.factor) }

// Mean returns the mean, which by symmetry is the middle of the range.
func (s *Sum) Mean() val.Value { return val.Over(val.Plus(s.Min(), s.Max()), val.Int(2)) }

// Variance returns the variance. That of one die is (sides² − 1)/12.
func (s *Sum) Variance() val.Value {
	return val.Over(total(s.groups, func(g group) val.Value {
		return val.Times(g.each(val.Minus(val.Power(val.Int(g.sides), 2), val.Int(1))), g.factor)
	}), val.Int(12))
}

// FloorMoments returns the mean and variance of the result rounded down. Groups
// with whole factors pass through the rounding, so only the others need a table.
func (s *Sum) FloorMoments() (mean, variance val.Value, err error) {
	var wholeGroups, otherGroups []group
	for _, g := range s.groups {
		if g.factor.IsWhole() {
			wholeGroups = append(wholeGroups, g)
		} else {
			otherGroups = append(otherGroups, g)
		}
	}
	whole := newSum(wholeGroups, val.Int(0))
	rest, err := s.fractional.get(func(b *work.Budget) (*table.Table, error) {
		return newSum(otherGroups, s.constant).floorTable(b)
	})
	if err != nil {
		return mean, variance, err
	}
	restMean, restVariance := rest.Moments()
	return val.Plus(whole.Mean(), val.Rat(restMean)), val.Plus(whole.Variance(), val.Rat(restVariance)), nil
}

// Dist returns the distribution of the result.
func (s *Sum) Dist() (dist.Dist, error) { return s.exact.get(s.table) }

// FloorDist returns the distribution of the result rounded down.
func (s *Sum) FloorDist() (dist.Dist, error) { return s.floored.get(s.floorTable) }

// A lazyDist is a distribution, or the failure to compute it, kept from first use.
type lazyDist struct {
	once sync.Once
	dist dist.Dist
	err  error
}

func (l *lazyDist) get(build func(*work.Budget) (*table.Table, error)) (dist.Dist, error) {
	l.once.Do(func() {
		if l.dist, l.err = dist.Compute(build); l.err != nil {
			l.err = fmt.Errorf("%w: %w", ast.ErrLimit, l.err)
		}
	})
	return l.dist, l.err
}

func (s *Sum) table(b *work.Budget) (*table.Table, error) {
	var terms []table.Term
	for _, g := range s.groups {
		term, err := g.term(b)
		if err != nil {
			return nil, err
		}
		if err := b.Hold(term.Die.Bytes()); err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return table.Sum(b, append(terms, table.Term{Die: table.Certain(s.constant), Count: 1})...)
}

func (g group) term(b *work.Budget) (table.Term, error) {
	if g.sides == 1 {
		return table.Term{Die: table.Certain(g.each(val.Int(1))), Count: 1}, nil
	}
	count, ok := g.count.Int64()
	if !ok || count > math.MaxInt32 { // each die adds an outcome
		return table.Term{}, work.ErrMemory
	}
	die, err := table.Uniform(b, 1, g.sides)
	if err == nil && !val.Same(g.factor, val.Int(1)) {
		die, err = table.Product(b, die, table.Certain(g.factor))
	}
	return table.Term{Die: die, Count: int(count)}, err
}

func (s *Sum) floorTable(b *work.Budget) (*table.Table, error) {
	t, err := s.table(b)
	if err != nil {
		return nil, err
	}
	return table.Map(b, t, func(v val.Value) (val.Value, error) { return val.Floor(v), nil })
}
