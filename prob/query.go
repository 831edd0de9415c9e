package prob

import (
	"fmt"
	"iter"
	"math/big"
	"slices"
	"sort"

	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/val"
)

// Len returns the number of outcomes, which is at least 1.
func (d Dist) Len() int { return d.table().Len() }

// All yields each outcome and its probability, from the least outcome up.
func (d Dist) All() iter.Seq2[*big.Rat, *big.Rat] {
	return func(yield func(outcome, probability *big.Rat) bool) {
		t := d.table()
		for i, v := range t.Values() {
			if !yield(dist.Out(v), fraction(&t.Weights()[i], t.Den())) {
				return
			}
		}
	}
}

// PDF returns the probability of exactly x.
func (d Dist) PDF(x *big.Rat) *big.Rat {
	i, found := d.search(dist.In(x))
	if !found {
		return new(big.Rat)
	}
	return fraction(&d.table().Weights()[i], d.table().Den())
}

// CDF returns the probability of x or less. The first call of CDF, CCDF, Interval,
// Quantile or Median passes over every outcome; later ones are binary searches.
func (d Dist) CDF(x *big.Rat) *big.Rat { return d.between(0, d.atMost(x)) }

// CCDF returns the probability of x or more.
func (d Dist) CCDF(x *big.Rat) *big.Rat { return d.between(d.below(x), d.Len()) }

// Interval returns the probability of an outcome from x to y, both included. It
// is 0 if x > y.
func (d Dist) Interval(x, y *big.Rat) *big.Rat { return d.between(d.below(x), d.atMost(y)) }

func (d Dist) search(x val.Value) (int, bool) {
	return slices.BinarySearchFunc(d.table().Values(), x, val.Order)
}

// below counts the outcomes that are less than x.
func (d Dist) below(x *big.Rat) int {
	i, _ := d.search(dist.In(x))
	return i
}

// atMost counts the outcomes that are x or less.
func (d Dist) atMost(x *big.Rat) int {
	i, found := d.search(dist.In(x))
	if found {
		i++
	}
	return i
}

// between returns the probability of the outcomes from the i-th up to the j-th.
func (d Dist) between(i, j int) *big.Rat {
	if i >= j {
		return new(big.Rat)
	}
	sums := dist.Dist(d).Cumulative()
	return fraction(new(big.Int).Sub(&sums[j], &sums[i]), d.table().Den())
}

func fraction(weight, den *big.Int) *big.Rat { return new(big.Rat).SetFrac(weight, den) }

// Min returns the least outcome.
func (d Dist) Min() *big.Rat { return d.outcome(0) }

// Max returns the greatest outcome.
func (d Dist) Max() *big.Rat { return d.outcome(d.Len() - 1) }

func (d Dist) outcome(i int) *big.Rat { return dist.Out(d.table().Values()[i]) }

// Mean returns the expected value. It has no limit on its work, which grows as the square
// of the length of the outcomes' common denominator.
func (d Dist) Mean() *big.Rat {
	mean, _ := dist.Dist(d).Moments()
	return new(big.Rat).Set(mean)
}

// Variance returns the expected square of the distance from the mean.
func (d Dist) Variance() *big.Rat {
	_, variance := dist.Dist(d).Moments()
	return new(big.Rat).Set(variance)
}

// StdDev returns the standard deviation, the square root of the variance. It is
// the only figure that is rounded.
func (d Dist) StdDev() float64 { return dist.Sqrt(d.Variance()) }

// Median returns the quantile for 1/2. That is always an outcome: where two share
// the middle, as 3 and 4 do on a six-sided die, it is the lesser.
func (d Dist) Median() *big.Rat { return d.quantile(big.NewRat(1, 2)) }

// Quantile returns the least outcome whose [Dist.CDF] is at least p. It is an
// error if p is not from 0 to 1.
func (d Dist) Quantile(p *big.Rat) (*big.Rat, error) {
	p = dist.In(p).Rat()
	if p.Sign() < 0 || p.Cmp(big.NewRat(1, 1)) > 0 {
		return nil, fmt.Errorf("there is no quantile for %s: a probability is from 0 to 1", p.RatString())
	}
	return d.quantile(p), nil
}

func (d Dist) quantile(p *big.Rat) *big.Rat {
	sums := dist.Dist(d).Cumulative()[1:]
	goal, scaled := new(big.Int).Mul(p.Num(), d.table().Den()), new(big.Int)
	return d.outcome(sort.Search(len(sums), func(i int) bool {
		return scaled.Mul(&sums[i], p.Denom()).Cmp(goal) >= 0
	}))
}

// Modes returns the likeliest outcomes, from the least up.
func (d Dist) Modes() []*big.Rat {
	weights := d.table().Weights()
	most := &weights[0]
	for i := range weights {
		if weights[i].Cmp(most) > 0 {
			most = &weights[i]
		}
	}
	var modes []*big.Rat
	for i := range weights {
		if weights[i].Cmp(most) == 0 {
			modes = append(modes, d.outcome(i))
		}
	}
	return modes
}

// Equal reports whether d and e have the same outcomes with the same probabilities.
func (d Dist) Equal(e Dist) bool {
	s, t := d.table(), e.table()
	if !slices.EqualFunc(s.Values(), t.Values(), val.Same) {
		return false
	}
	ratio := fraction(s.Den(), t.Den())
	var x, y big.Int
	for i := range s.Weights() {
		if x.Mul(&s.Weights()[i], ratio.Denom()).Cmp(y.Mul(&t.Weights()[i], ratio.Num())) != 0 {
			return false
		}
	}
	return true
}
