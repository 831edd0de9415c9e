package outcome

import (
	"math"
	"math/big"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// An Explosion is one die that explodes: some rolls that do, and then one that stops.
// Each table is conditional on its roll exploding or stopping, and its denominator is
// the weight of that.
type Explosion struct {
	Stop, Again           *table.Table // the first roll
	ExtraStop, ExtraAgain *table.Table // later ones; with !o there is no ExtraAgain
}

func (x *Explosion) tables() []**table.Table {
	return []**table.Table{&x.Stop, &x.Again, &x.ExtraStop, &x.ExtraAgain}
}

func (x Explosion) all(test func(*table.Table) bool) bool {
	for _, t := range x.tables() {
		if *t != nil && !test(*t) {
			return false
		}
	}
	return true
}

// IsNumeric reports whether every face is a number.
func (x Explosion) IsNumeric() bool { return x.all((*table.Table).Numeric) }

// IsComplete reports whether every roll was followed.
func (x Explosion) IsComplete() bool { return x.all((*table.Table).IsComplete) }

// MapFaces maps the faces of the first roll by one function, and those of extra rolls
// by another.
func (a *Algebra) MapFaces(x Explosion, first, extra func(val.Value) (val.Value, error)) (_ Explosion, err error) {
	for i, t := range x.tables() {
		if *t == nil || (*t).Len() == 0 {
			continue
		}
		if *t, err = table.Map(a.Budget, *t, [...]func(val.Value) (val.Value, error){first, extra}[i/2]); err == nil {
			*t, err = a.die(*t, false)
		}
		if err != nil {
			return x, err
		}
	}
	return x, nil
}

// Partition splits a die by a test. The sides that were not followed go with those
// that do not match, so the two denominators add up to the die's.
func (a *Algebra) Partition(die *table.Table, matches func(val.Value) bool) (match, rest *table.Table, err error) {
	var sides [2]table.Builder
	matched := new(big.Int)
	for i, face := range die.Values() {
		if err := a.Meter.Step(outcomeSteps + work.Size(die.Den())/8); err != nil {
			return nil, nil, err
		}
		if weight := &die.Weights()[i]; matches(face) {
			sides[0].Add(face, weight)
			matched.Add(matched, weight)
		} else {
			sides[1].Add(face, weight)
		}
	}
	return sides[0].Table(matched), sides[1].Table(new(big.Int).Sub(die.Den(), matched)), nil
}

// Otherwise returns a die that is first, with the weight of its denominator, or else
// second, with the given weight. Its denominator is the sum of those two, times that
// of second.
func (a *Algebra) Otherwise(first *table.Table, weight *big.Int, second *table.Table) (*table.Table, error) {
	den := new(big.Int).Add(first.Den(), weight)
	each := 150 + work.Mul(work.Size(den), work.Size(second.Den()))
	if err := a.Budget.Spend(int64(first.Len()+second.Len()) * each); err != nil {
		return nil, err
	}
	var faces table.Builder
	var product big.Int
	for i, face := range first.Values() {
		faces.Add(face, product.Mul(&first.Weights()[i], second.Den()))
	}
	for i, face := range second.Values() {
		faces.Add(face, product.Mul(&second.Weights()[i], weight))
	}
	return faces.Table(den.Mul(den, second.Den())), nil
}

// A Reach says how far to follow the explosions of a term.
type Reach struct {
	Dice      int  // how many there are
	Precision int  // between them they may leave 2^-Precision
	Depth     *int // if not nil, the number of extra rolls, whatever that leaves
	// Totals from Enough up cannot be told apart, and Moments is set if only those are
	// wanted. Either can make a total exact. For a pool, Enough counts the dice that explode.
	Enough  float64
	Moments bool
}

// depth returns how many extra rolls of each die are followed: the fewest that leave
// dice × p^(depth+1) within the precision, where p is the chance to explode.
func (a *Algebra) depth(x Explosion, reach Reach) (int, error) {
	switch {
	case reach.Depth != nil && x.ExtraAgain == nil:
		return min(*reach.Depth, 1), nil
	case reach.Depth != nil:
		return *reach.Depth, nil
	case x.ExtraAgain == nil:
		return 1, nil
	}
	again, all := x.Again.Den(), new(big.Int).Add(x.Again.Den(), x.Stop.Den())
	left, den := new(big.Int).Lsh(big.NewInt(int64(reach.Dice)), uint(reach.Precision)), big.NewInt(1)
	for depth := 0; ; depth++ {
		if left.Mul(left, again).Cmp(den.Mul(den, all)) <= 0 {
			return depth, nil
		}
		if err := a.affordDepth(x, depth); err != nil {
			return 0, err
		}
		if err := a.Budget.Spend(100 + 2*work.Mul(work.Size(den), work.Size(all))); err != nil {
			return 0, err
		}
	}
}

// affordDepth fails if Total has no hope at this depth: each of its steps handles a
// table that grows in both length and width.
func (a *Algebra) affordDepth(x Explosion, depth int) error {
	d, width := float64(depth), float64(x.Again.Den().BitLen()+x.Stop.Den().BitLen())
	return a.Budget.Afford(work.Units(d * d * float64(x.Again.Len()) * (100 + d*width/64) / 3))
}

// beyond bounds the totals of the rolls that go on past so many extra ones.
func (x Explosion) beyond(depth int) interval.Interval {
	extra := boundsOf(x.ExtraAgain).Mul(interval.New(float64(depth), interval.Inf))
	return boundsOf(x.Again).Add(extra).Add(boundsOf(x.ExtraStop))
}

// deepestExact is how many extra rolls, of all the dice, are worth following to make
// a total exact when fewer would make it precise.
const deepestExact = 600

// Total returns the total of one die with its explosions.
func (a *Algebra) Total(x Explosion, reach Reach) (Dist, error) {
	endless := x.ExtraAgain != nil && x.IsNumeric() && x.IsComplete()
	if endless && reach.Depth == nil && reach.Moments {
		return a.totalMoments(x)
	}
	depth, err := a.depth(x, reach)
	if err != nil {
		return Dist{}, err
	}
	enough := interval.Every
	if endless && reach.Depth == nil && reach.Enough < interval.Inf && boundsOf(x.ExtraAgain).Low > 0 {
		needed := math.Ceil((reach.Enough - x.beyond(0).Low) / boundsOf(x.ExtraAgain).Low)
		if needed <= float64(max(depth, deepestExact/(reach.Dice*x.Again.Len()))) {
			depth, enough.High = max(int(needed), 0), reach.Enough
		}
	}
	t, err := a.follow(x, depth)
	if err != nil {
		return Dist{}, err
	}
	total := Listed(t)
	switch {
	case !endless || total.Stopped():
	case reach.Depth != nil: // which asks to see just what is left out
		total.r.tail = Tail{Kind: Numbers, Range: interval.Every, Whole: interval.Every}
	default:
		total.r.tail = Tail{Numbers, x.beyond(depth), x.beyond(depth).Hull(boundsOf(t)), a.explosionLaw(x)}
	}
	if total, err = a.Clamp(total, enough); err != nil {
		return total, err
	}
	return a.Die(total, false)
}

// follow goes from the last roll that is followed back to the first. A die is a roll
// that stops, or one that explodes plus a die that is followed less far.
func (a *Algebra) follow(x Explosion, depth int) (*table.Table, error) {
	if err := a.affordDepth(x, depth); err != nil {
		return nil, err
	}
	rest := noOutcomes
	for roll := depth; roll >= 0; roll-- {
		stop, again := x.ExtraStop, x.ExtraAgain
		if roll == 0 {
			stop, again = x.Stop, x.Again
		}
		if again == nil {
			rest = stop
			continue
		}
		longer, err := a.Operate(rule.Add, listed(again, Tail{Kind: Lost}), listed(rest, Tail{Kind: Lost}))
		if err == nil {
			rest, err = a.Table(longer)
		}
		if err == nil {
			rest, err = a.againOrStop(stop, again.Den(), rest)
		}
		if err != nil {
			return nil, err
		}
	}
	return rest, nil
}

// againOrStop is Otherwise for a second table that is over a multiple of its weight,
// as a sum with an exploding roll is. The weight cancels.
func (a *Algebra) againOrStop(stop *table.Table, weight *big.Int, longer *table.Table) (*table.Table, error) {
	all := new(big.Int).Add(stop.Den(), weight)
	if longer.Len() == 0 {
		return table.New(stop.Values(), stop.Weights(), all), nil
	}
	rest := new(big.Int).Quo(longer.Den(), weight)
	t, err := a.Otherwise(stop, big.NewInt(1), table.New(longer.Values(), longer.Weights(), rest))
	if err != nil {
		return nil, err
	}
	return table.New(t.Values(), t.Weights(), all.Mul(all, rest)), nil
}

// totalMoments takes the extra rolls that explode as a sum of a geometric number of
// terms. With the odds b to s of exploding, that has the mean b/s and the variance
// b/s × (1 + b/s).
func (a *Algebra) totalMoments(x Explosion) (Dist, error) {
	r := reckoner{Algebra: a}
	mean := r.fraction(x.Again.Den(), x.Stop.Den())
	explosions := Summarised(Moments{one, mean, r.times(mean, r.plus(one, mean))})
	if r.err != nil {
		return explosions, r.err
	}
	extra, err := a.Repeat(explosions, Complete(x.ExtraAgain))
	if err != nil {
		return extra, err
	}
	longer := r.sum(r.sum(r.moments(Complete(x.Again)), r.moments(extra)), r.moments(Complete(x.ExtraStop)))
	if r.err != nil {
		return extra, r.err
	}
	weights := make([]big.Int, 2)
	weights[0].Set(x.Stop.Den())
	weights[1].Set(x.Again.Den())
	return a.Mix([]Dist{Complete(x.Stop), Summarised(longer)}, weights, new(big.Int).Add(x.Stop.Den(), x.Again.Den()))
}
