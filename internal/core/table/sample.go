package table

import (
	"math"
	"math/big"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Confidence is how many standard errors make a margin, for 95% confidence.
const Confidence = 1.96

// A Prior is what is known of a number before it is rolled. The zero Prior knows nothing.
type Prior struct {
	Bounded   bool
	Low, High float64 // if it is bounded
	// Largest is the size of the largest number that it is made from. Without bounds,
	// that is a guess at how far it can go.
	Largest val.Value
}

// A Sample is what some rolls say of the mean and the variance of what was rolled.
type Sample struct {
	Mean, Variance Estimate
}

// An Estimate is a figure from a sample.
type Estimate struct {
	Value *big.Rat
	// Margin is at 95% confidence. It is nil if the figure is not settled, because rare
	// values that are far out could be most of it.
	Margin *big.Rat
}

// SampleWork returns the work of sorting an outcome into a table and of SampleOf, beyond
// what any value takes.
func SampleWork(v val.Value) int64 {
	if v.Bytes() == 0 {
		return 0
	}
	const comparisons = 16
	p := profileOf(v)
	if v.Kind() != val.KindNumber {
		return comparisons * p.orderCost()
	}
	return comparisons*p.orderCost() + 2*sumCost(1, p.size)
}

const (
	// A sample's figures are exact up to this common denominator, and then have this precision.
	sampleBits, samplePrecision = 1 << 12, 64

	// If as few rolls as this make most of the spread, the normal law does not hold. That
	// matters once the margin is over this share of the figure.
	fewRolls, roughShare = 10, 0.05

	// A guess at how far a number can go counts once it is this large, and this many times
	// the usual size.
	farGuess = 1e9
)

// SampleOf judges some outcomes, each weighted by how often it was rolled.
func SampleOf(b *work.Budget, rolls Outcomes, prior Prior) (s Sample, err error) {
	if s.Mean.Value, s.Variance.Value, _, err = NearMoments(b, rolls, sampleBits, samplePrecision); err != nil {
		return s, err
	}
	// Outcomes may be beyond floats, or close together and far from 0. But none is more
	// than √n deviations from the mean, so those are the units.
	mean, variance := toFloat(s.Mean.Value, samplePrecision), toFloat(s.Variance.Value, samplePrecision)
	sd := new(big.Float).Sqrt(variance)
	var first, second spread
	precision := uint(samplePrecision + max(mean.MantExp(nil)-sd.MantExp(nil), 0))
	centre, x := toFloat(s.Mean.Value, precision), new(big.Float).SetPrec(precision)
	for v, w := range rolls {
		if err := b.Spend(objectCost + work.Div(work.Words(v.Bits()+int(precision)), work.Words(v.Bits()))); err != nil {
			return s, err
		}
		if n, ok := v.Int64(); ok {
			x.SetInt64(n)
		} else {
			x.SetRat(v.Rat())
		}
		z, times := quotient(x.Sub(x, centre), sd), float64(w.Int64())
		first.add(z, times)
		second.add(float64(z*z)-1, times)
	}

	usual := new(big.Float).Abs(mean)
	usual.Add(usual, sd)
	reach, n := prior.reach(mean), first.rolls
	outOfSight := quotient(reach, usual) > n // a value too rare to come up could outweigh all that did
	if !prior.Bounded {
		outOfSight = sd.Sign() == 0 || quotient(reach, usual) > farGuess && reach.Cmp(big.NewFloat(farGuess)) > 0
	}
	switch {
	case outOfSight:
	case sd.Sign() == 0: // what never came in n rolls has a chance under 3/n
		s.Mean.Margin, s.Variance.Margin = multiple(reach, 3/n), multiple(new(big.Float).Mul(reach, reach), 3/n)
	default:
		s.Mean.Margin = first.margin(mean, sd)
		if s.Mean.Margin != nil {
			s.Variance.Margin = second.margin(variance, variance)
		}
	}
	return s, nil
}

// reach returns how far from the mean a value may be.
func (p Prior) reach(mean *big.Float) *big.Float {
	if !p.Bounded {
		return toFloat(p.Largest.Rat(), samplePrecision)
	}
	centre, _ := mean.Float64()
	return big.NewFloat(max(p.High-centre, centre-p.Low))
}

// A spread sums the powers of some numbers whose mean is 0. Products are converted to
// float64, so that no machine fuses them with the sums.
type spread struct{ rolls, squares, fourths float64 }

func (s *spread) add(x, times float64) {
	square := float64(x * x)
	s.rolls, s.squares, s.fourths = s.rolls+times, s.squares+float64(times*square), s.fourths+float64(times*square*square)
}

// margin returns that of a figure which is off by the mean of such numbers, in some unit.
func (s *spread) margin(figure, unit *big.Float) *big.Rat {
	// The variance of a fair coin has no spread, but is still off by about 1/n.
	margin := Confidence * math.Sqrt(max(s.squares, Confidence*Confidence)) / s.rolls
	if s.squares*s.squares < fewRolls*s.fourths && margin > roughShare*math.Abs(quotient(figure, unit)) {
		return nil
	}
	return multiple(unit, margin)
}

func toFloat(x *big.Rat, precision uint) *big.Float {
	return new(big.Float).SetPrec(precision).SetRat(x)
}

// quotient returns x/y, or 0 if x is.
func quotient(x, y *big.Float) float64 {
	if x.Sign() == 0 {
		return 0
	}
	f, _ := new(big.Float).SetPrec(samplePrecision).Quo(x, y).Float64()
	return f
}

func multiple(x *big.Float, k float64) *big.Rat {
	product, _ := new(big.Float).Mul(x, big.NewFloat(k)).Rat(nil)
	return product
}
