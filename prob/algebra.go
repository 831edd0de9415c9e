package prob

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Neg returns the distribution of -d.
func (d Dist) Neg() Dist { return d.apply(val.Negative) }

// Abs returns the distribution of |d|.
func (d Dist) Abs() Dist { return d.apply(val.Abs) }

// apply is Map for a function whose result is no larger than its argument.
func (d Dist) apply(f func(val.Value) val.Value) Dist {
	t, _ := table.Map(nil, d.table(), func(v val.Value) (val.Value, error) { return f(v), nil }) // only a budget can fail
	return Dist(dist.Of(t))
}

// Map returns the distribution of f(d). It calls f once for each outcome, from
// the least up, and f may change and return its argument.
func (d Dist) Map(f func(x *big.Rat) *big.Rat) (Dist, error) {
	if f == nil {
		return Dist{}, errors.New("the function to map is nil")
	}
	return compute(func(b *work.Budget) (*table.Table, error) {
		return table.Map(b, d.table(), func(v val.Value) (val.Value, error) {
			y := dist.In(f(dist.Out(v)))
			return y, b.Hold(y.Bytes())
		})
	})
}

// Add returns the distribution of d + e.
func (d Dist) Add(e Dist) (Dist, error) {
	return compute(func(b *work.Budget) (*table.Table, error) {
		return table.Sum(b, table.Term{Die: d.table(), Count: 1}, table.Term{Die: e.table(), Count: 1})
	})
}

// Sub returns the distribution of d - e.
func (d Dist) Sub(e Dist) (Dist, error) { return d.Add(e.Neg()) }

// Mul returns the distribution of d × e. So d.Mul(Int(3)) triples one draw; to add
// up three, use [Dist.Repeat].
func (d Dist) Mul(e Dist) (Dist, error) { return pair(table.Product, d, e) }

// Div returns the distribution of d / e, which is not rounded. If 0 is an outcome
// of e, the error is [ErrDivisionByZero].
func (d Dist) Div(e Dist) (Dist, error) {
	if _, found := e.search(val.Int(0)); found {
		return Dist{}, ErrDivisionByZero
	}
	return d.Mul(e.apply(func(v val.Value) val.Value { return val.Over(val.Int(1), v) }))
}

// Min returns the distribution of the lesser of d and e.
func Min(d, e Dist) (Dist, error) { return pair(table.Min, d, e) }

// Max returns the distribution of the greater of d and e.
func Max(d, e Dist) (Dist, error) { return pair(table.Max, d, e) }

func pair(op func(b *work.Budget, x, y *table.Table) (*table.Table, error), d, e Dist) (Dist, error) {
	return compute(func(b *work.Budget) (*table.Table, error) { return op(b, d.table(), e.table()) })
}

// Repeat returns the total of so many draws from d. The count is itself drawn,
// once; use [Int] for a fixed one. It is an error if any outcome of count is
// negative or not whole.
func (d Dist) Repeat(count Dist) (Dist, error) {
	counts := count.table().Values()
	for _, n := range counts {
		if !n.IsWhole() || val.Sign(n) < 0 {
			return Dist{}, fmt.Errorf("cannot repeat %v times: a count must be whole and not negative", n)
		}
	}
	if d.Len() == 1 {
		return d.Mul(count)
	}
	most, ok := counts[len(counts)-1].Int64()
	return compute(func(b *work.Budget) (*table.Table, error) {
		switch {
		case !ok || most > math.MaxInt32: // each draw adds an outcome
			return nil, work.ErrMemory
		case len(counts) == 1:
			return table.Sum(b, table.Term{Die: d.table(), Count: int(most)})
		}
		return table.Repeat(b, count.table(), d.table())
	})
}

// Compare returns the probabilities that a draw from d is greater than, equal to
// and less than a draw from e: that the first wins, a tie, and that the second wins.
func Compare(d, e Dist) (first, tie, second *big.Rat) {
	s, _ := table.Compare(nil, d.table(), e.table()) // only a budget can fail
	return fraction(s.Greater, s.Den), fraction(s.Equal, s.Den), fraction(s.Less, s.Den)
}
