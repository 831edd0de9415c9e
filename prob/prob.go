// Package prob is exact probability distributions over rational numbers, and
// their arithmetic. It knows nothing of the dice language.
//
// The operands of an operation are always independent, even if they are the same
// value: d.Sub(d) is the difference of two draws, not 0. To use one draw twice,
// use [Dist.Map].
//
// Every *big.Rat that the package returns, or passes to a function, is new and
// belongs to the receiver. None that it is given is kept or changed, and a nil
// one stands for 0.
//
// An operation that would take more than about ten seconds or 1 GiB, or give an
// outcome of more than a million bits, fails with [ErrTooLarge]. Work is counted
// rather than timed, so the same operations fail on every machine.
package prob

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Errors for use with [errors.Is].
var (
	// ErrTooLarge means that a result would pass the package's limits.
	ErrTooLarge = dist.ErrTooLarge
	// ErrDivisionByZero means that a divisor is, or may be, 0.
	ErrDivisionByZero = val.ErrDivisionByZero
)

// A Dist is a distribution: finitely many outcomes, each with a probability above
// 0, that add up to 1. It is immutable, cheap to copy and safe for concurrent use.
// The zero Dist is always 0.
type Dist dist.Dist

func (d Dist) table() *table.Table { return dist.Dist(d).Table() }

func compute(build func(*work.Budget) (*table.Table, error)) (Dist, error) {
	d, err := dist.Compute(build)
	return Dist(d), err
}

// Int returns the distribution that is always n.
func Int(n int64) Dist { return Dist(dist.Of(table.Certain(val.Int(n)))) }

// Rat returns the distribution that is always x.
func Rat(x *big.Rat) Dist { return Dist(dist.Of(table.Certain(dist.In(x)))) }

// Die returns a fair die numbered from 1 to sides. It is Dice(1, sides).
func Die(sides int) (Dist, error) { return Dice(1, sides) }

// Dice returns the total of count fair dice, each numbered from 1 to sides. With
// no dice or no sides the total is 0; a negative count or sides is an error.
func Dice(count, sides int) (Dist, error) {
	if count < 0 || sides < 0 {
		return Dist{}, fmt.Errorf("cannot roll %d dice of %d sides: neither may be negative", count, sides)
	}
	if count == 0 || sides == 0 {
		return Dist{}, nil
	}
	return compute(func(b *work.Budget) (*table.Table, error) {
		die, err := table.Uniform(b, 1, int64(sides))
		if err != nil {
			return nil, err
		}
		return table.Sum(b, table.Term{Die: die, Count: count})
	})
}

// Weighted returns the distribution in which values[i] has a probability in
// proportion to weights[i]. Values may repeat and come in any order. There must be
// a weight for each value, none negative and not all 0.
func Weighted(values, weights []*big.Rat) (Dist, error) {
	return compute(func(b *work.Budget) (*table.Table, error) {
		whole, total, err := wholeWeights(b, weights, len(values))
		if err != nil {
			return nil, err
		}
		var outcomes table.Builder
		for i, x := range values {
			outcomes.Add(dist.In(x), &whole[i])
		}
		return outcomes.Table(total), nil
	})
}

// Mix returns the result of choosing one of dists, with a probability in
// proportion to its weight, and drawing from it. There must be a weight for each
// distribution, none negative and not all 0.
func Mix(dists []Dist, weights []*big.Rat) (Dist, error) {
	return compute(func(b *work.Budget) (*table.Table, error) {
		whole, total, err := wholeWeights(b, weights, len(dists))
		if err != nil {
			return nil, err
		}
		var parts []table.Part
		for i, d := range dists {
			if whole[i].Sign() > 0 {
				parts = append(parts, table.Part{Weight: &whole[i], Table: d.table()})
			}
		}
		return table.Mix(b, parts, total)
	})
}

// wholeWeights checks that there are n weights, and clears their denominators.
func wholeWeights(b *work.Budget, weights []*big.Rat, n int) (whole []big.Int, total *big.Int, err error) {
	if len(weights) != n {
		return nil, nil, fmt.Errorf("there are %d weights for %d choices", len(weights), n)
	}
	lcm := big.NewInt(1)
	var tmp big.Int
	for _, w := range weights {
		if w == nil {
			continue
		}
		if w.Sign() < 0 {
			return nil, nil, fmt.Errorf("the weight %s is negative", w.RatString())
		}
		// Paid for here: this gcd, and scaling the weight below.
		words := work.Words(lcm.BitLen())
		if err := b.Spend(200 + 16*words*work.Words(w.Num().BitLen()+w.Denom().BitLen())); err != nil {
			return nil, nil, err
		}
		if err := b.Fits(2 * 8 * words * int64(n)); err != nil {
			return nil, nil, err
		}
		lcm.Mul(lcm, tmp.Quo(w.Denom(), tmp.GCD(nil, nil, lcm, w.Denom())))
	}
	whole, total = make([]big.Int, n), new(big.Int)
	for i, w := range weights {
		if w != nil {
			total.Add(total, whole[i].Mul(w.Num(), tmp.Quo(lcm, w.Denom())))
		}
	}
	if total.Sign() == 0 {
		return nil, nil, errors.New("no weight is above 0")
	}
	return whole, total, nil
}
