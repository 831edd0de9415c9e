package eval

import (
	"errors"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/prob"
)

// A Method is how odds were found.
type Method uint8

// The methods.
const (
	// Exact odds cover every outcome.
	Exact = Method(ir.Exact)
	// Truncated odds are exact for the paths that were followed, and state the
	// exact probability of the rest.
	Truncated = Method(ir.Truncated)
	// Estimated odds are the frequencies in some seeded rolls.
	Estimated = Method(ir.Estimated)
)

// String returns "exact", "truncated" or "estimated".
func (m Method) String() string {
	switch m {
	case Exact:
		return "exact"
	case Truncated:
		return "truncated"
	default:
		return "estimated"
	}
}

// Odds is the distribution of one result of a program: a whole weight for each
// outcome, over one denominator. It is immutable, and every number that its
// methods return is the caller's own.
type Odds struct {
	label    val.Value
	method   Method
	table    *table.Table
	order    []int // of the outcomes, where that is not the table's
	estimate Estimate
	known    odds.Statistics // of truncated odds
	rounded  bool            // the outcomes are approximate figures
	nearBest bool
	chances  *chances

	meanMargin *big.Rat // of estimated odds, if the mean is settled
	momentWork int64    // that the mean and the variance may take
}

// An Estimate says how estimated odds were made.
type Estimate struct {
	Samples int // the number of rolls
	Seed    uint64
	// Margin is that of any one probability, at 95% confidence. If the only outcome is
	// an estimated chance, mean or variance, it is the margin of that.
	Margin float64
	Reason string // why the odds are not exact
}

func newEstimate(samples int, seed uint64, reason string) Estimate {
	return Estimate{Samples: samples, Seed: seed, Margin: table.Confidence * math.Sqrt(0.25/float64(samples)), Reason: reason}
}

// Label returns the label of the result.
func (o *Odds) Label() string { return ir.LabelText(o.label) }

// labelParts returns what the label is made of. A result that has no label of its
// own has its source as the base, and a setting for each variable of the loops
// around it, outermost first. So has one whose label is constant, which is the base,
// and one in several loops whose label quotes just their variables, as "{a} on {b}"
// does, whose source is the base. Any other label is all base.
func (o *Odds) labelParts() (base string, settings iter.Seq2[string, Value]) {
	base, names, values := ir.LabelParts(o.label)
	return base, func(yield func(string, Value) bool) {
		for i, name := range names {
			if !yield(name, Value{v: values[i]}) {
				return
			}
		}
	}
}

// Method returns how the odds were found.
func (o *Odds) Method() Method { return o.method }

// NearBest reports whether the odds are of a game that is too large for exact play. Its play
// is then within 10⁻⁹ of the best mean, or that share of it if it is above 1, and the method
// is not Exact. Only the mean is sure to be so close: best play may have quite other odds.
func (o *Odds) NearBest() bool { return o.nearBest }

// Estimate describes the rolls behind odds whose method is Estimated.
func (o *Odds) Estimate() (estimate Estimate, ok bool) { return o.estimate, o.method == Estimated }

// marginOfMean returns the margin, at 95% confidence, of the mean of estimated numbers. It
// declines if that is not settled, because rare values could be most of it.
func (o *Odds) marginOfMean() (margin *big.Rat, ok bool) {
	if o.meanMargin == nil {
		return nil, false
	}
	return new(big.Rat).Set(o.meanMargin), true
}

// Len returns the number of outcomes. None has weight 0.
func (o *Odds) Len() int { return o.table.Len() }

// Outcome returns outcome i, from 0, and its weight. Outcomes are in the order of
// [Value.Compare], except that texts come as they first appear in the source.
func (o *Odds) Outcome(i int) (v Value, weight *big.Int) {
	if o.order != nil {
		i = o.order[i]
	}
	return Value{v: o.table.Values()[i]}, new(big.Int).Set(&o.table.Weights()[i])
}

// All yields each outcome in order, with its weight.
func (o *Odds) All() iter.Seq2[Value, *big.Int] {
	return func(yield func(Value, *big.Int) bool) {
		for i := range o.Len() {
			if !yield(o.Outcome(i)) {
				return
			}
		}
	}
}

// Denominator returns what the weights are out of.
func (o *Odds) Denominator() *big.Int { return new(big.Int).Set(o.table.Den()) }

// Remaining returns the probability of the paths that were not followed. It is 0
// unless the method is Truncated.
func (o *Odds) Remaining() *big.Rat {
	if o.method != Truncated {
		return new(big.Rat)
	}
	return o.table.Missing()
}

// P returns the probability of v: P(Bool(true)) for a condition.
func (o *Odds) P(v Value) *big.Rat {
	i, found := slices.BinarySearchFunc(o.table.Values(), v.v, val.Order)
	if !found {
		return new(big.Rat)
	}
	return new(big.Rat).SetFrac(&o.table.Weights()[i], o.table.Den())
}

// Dist returns the odds as a distribution, with its mean, its quantiles and its
// algebra, if there are outcomes and all are numbers. Truncated odds give the
// distribution over the paths that were followed.
//
// It also declines if the mean would pass the work limit. That takes fractions whose
// common denominator has hundreds of thousands of digits, or under [TightLimits] thousands.
func (o *Odds) Dist() (d prob.Dist, ok bool) {
	if o.Len() == 0 || !o.table.Numeric() {
		return d, false
	}
	t := o.table
	if o.method == Truncated {
		t = table.New(t.Values(), t.Weights(), t.Mass())
	}
	whole := dist.Of(t)
	if !whole.Affords(o.momentWork) {
		return d, false
	}
	return prob.Dist(whole), true
}

// Moments returns the exact mean and variance of a result that is a number, if they are
// known. They often are for truncated odds, and then count the paths that were not
// followed, as those of [Odds.Dist] do not.
func (o *Odds) Moments() (mean, variance *big.Rat, ok bool) {
	if o.method == Exact {
		if d, numeric := o.Dist(); numeric {
			return d.Mean(), d.Variance(), true
		}
	}
	if o.known.Mean == nil {
		return nil, nil, false
	}
	return new(big.Rat).Set(o.known.Mean), new(big.Rat).Set(o.known.Variance), true
}

// least returns the least number that a result can be, if that is known. For truncated
// odds it may be one that they do not list.
func (o *Odds) least() (least Value, ok bool) {
	switch {
	case o.method == Exact && o.Len() > 0 && o.table.Numeric():
		return Value{v: o.table.Values()[0]}, true
	case o.known.Least != nil:
		return Value{v: *o.known.Least}, true
	}
	return least, false
}

// errSavedOdds stands in place of the {} that encoders would make of the hidden fields.
var errSavedOdds = errors.New("odds cannot be saved or loaded: save their program, or their Dist")

// MarshalText fails, since odds cannot be loaded again. A [prob.Dist] can.
func (Odds) MarshalText() ([]byte, error) { return nil, errSavedOdds }

// UnmarshalText fails.
func (*Odds) UnmarshalText([]byte) error { return errSavedOdds }

// Text returns an outcome as it prints. That is v.String(), unless the result is
// a chance, mean or variance that could only be approximated: then it is ≈ and
// six significant digits.
func (o *Odds) Text(v Value) string {
	if o.rounded && v.Kind() == KindNumber {
		return approximately(v.v)
	}
	return v.String()
}
