// Package dist is the inside of prob.Dist. It stands apart so that the other
// packages of this module, and no one else, can turn a table into one:
//
//	prob.Dist(dist.Of(t))
package dist

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// ErrTooLarge is prob.ErrTooLarge.
var ErrTooLarge = errors.New("the distribution is too large")

// The limits of one operation are the language's defaults for odds.
const (
	maxWork   = 10_000_000_000
	maxMemory = 1 << 30
	maxBits   = 1_000_000
)

// A Dist is a table and the figures that are worked out from it on first use.
// The zero Dist is always 0. Nothing that a method returns may be changed.
type Dist struct {
	_ [0]func() // == would compare addresses
	s *shared
}

type shared struct {
	table *table.Table

	sumOnce    sync.Once
	cumulative []big.Int

	momentOnce     sync.Once
	mean, variance *big.Rat
}

// Of wraps a table of numbers whose weights add up to its denominator.
func Of(t *table.Table) Dist { return Dist{s: &shared{table: t}} }

// Compute wraps the table that build makes within the limits of one operation.
func Compute(build func(*work.Budget) (*table.Table, error)) (Dist, error) {
	t, err := build(work.New(context.Background(), maxWork, maxMemory, 1, nil))
	if errors.Is(err, work.ErrWork) || errors.Is(err, work.ErrMemory) {
		return Dist{}, fmt.Errorf("%w: it would pass %s", ErrTooLarge, err.Error())
	}
	if err != nil {
		return Dist{}, err
	}
	for _, v := range t.Values() {
		if v.Bits() > maxBits {
			return Dist{}, fmt.Errorf("%w: an outcome has more than %d bits", ErrTooLarge, maxBits)
		}
	}
	return Of(t), nil
}

func (d Dist) shared() *shared {
	if d.s == nil {
		return &shared{table: table.Certain(val.Int(0))}
	}
	return d.s
}

// Table returns the table.
func (d Dist) Table() *table.Table { return d.shared().table }

// Cumulative returns, for i from 0 to the number of outcomes, the weight of the
// first i of them.
func (d Dist) Cumulative() []big.Int {
	s := d.shared()
	s.sumOnce.Do(func() {
		weights := s.table.Weights()
		s.cumulative = make([]big.Int, len(weights)+1)
		for i := range weights {
			s.cumulative[i+1].Add(&s.cumulative[i], &weights[i])
		}
	})
	return s.cumulative
}

// Affords reports whether Moments takes about so much work at most, beyond one pass over
// the table. If that is in doubt it finds them, so call it before d is shared.
func (d Dist) Affords(units int64) bool {
	// With a common denominator of n words, the gcds cost about 10·n².
	s, longest, bits := d.shared(), 64*int(math.Sqrt(float64(units)/10)), 0
	for _, v := range s.table.Values() {
		if bits <= longest && !v.IsWhole() {
			bits += v.Bits()
		}
	}
	if bits <= longest {
		return true
	}
	s.momentOnce.Do(func() { s.mean, s.variance, _ = table.ExactMoments(nil, s.table.All(), longest) })
	return s.mean != nil
}

// Moments returns the mean and the variance.
func (d Dist) Moments() (mean, variance *big.Rat) {
	s := d.shared()
	s.momentOnce.Do(func() {
		s.mean, s.variance, _ = s.table.Moments(nil) // only a budget can fail
	})
	return s.mean, s.variance
}
