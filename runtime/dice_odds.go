package runtime

import (
	"math/big"

	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/prob"
)

// Min returns the least result. Like Max, Mean, Variance and StdDev it needs no
// table, and is as quick for a million dice as for one.
func (d Dice) Min() *big.Rat { return dist.Out(d.sum().Min()) }

// Max returns the greatest result.
func (d Dice) Max() *big.Rat { return dist.Out(d.sum().Max()) }

// Mean returns the expected result.
func (d Dice) Mean() *big.Rat { return dist.Out(d.sum().Mean()) }

// Variance returns the expected square of the distance from the mean.
func (d Dice) Variance() *big.Rat { return dist.Out(d.sum().Variance()) }

// StdDev returns the standard deviation, the square root of the variance.
func (d Dice) StdDev() float64 { return dist.Sqrt(d.Variance()) }

// Dist returns the probability of every result. The table is built on first use,
// and shared by all copies of d. If it would pass the limits of package prob, the
// error is both an [ErrLimit] and a [prob.ErrTooLarge].
func (d Dice) Dist() (prob.Dist, error) {
	odds, err := d.sum().Dist()
	return prob.Dist(odds), err
}

// PDF returns the probability of exactly x. It fails if [Dice.Dist] does.
func (d Dice) PDF(x *big.Rat) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.PDF(x), nil
}

// CDF returns the probability of x or less. It fails if [Dice.Dist] does.
func (d Dice) CDF(x *big.Rat) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.CDF(x), nil
}

// CCDF returns the probability of x or more. It fails if [Dice.Dist] does.
func (d Dice) CCDF(x *big.Rat) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.CCDF(x), nil
}

// Interval returns the probability of a result from x to y, both included, which is
// 0 if x > y. It fails if [Dice.Dist] does.
func (d Dice) Interval(x, y *big.Rat) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.Interval(x, y), nil
}
