package outcome

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/phase"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A distribution that has no end of outcomes lists the likely ones, and may know its whole
// law besides. The law is asked only what the list cannot answer exactly.

// OfLaw returns the distribution of a law that never falls, and is at least low.
func (a *Algebra) OfLaw(law *phase.Law, low float64) (Dist, error) {
	t, err := law.List(a.Budget, a.Rounding.Precision, a.Rounding.loopBits(), func(nodes []solve.Node, ends []int32) (solve.Vector, error) {
		return a.Visits(false, nodes, ends)
	})
	if err != nil {
		return Dist{}, err
	}
	d := Listed(t)
	if d.r.tail.Kind != None && !d.Stopped() {
		anywhere := interval.New(low, interval.Inf) // since weights may be rounded
		d.r.tail = Tail{Numbers, anywhere, anywhere, law}
	}
	return d, nil
}

// HasLaw reports whether d leaves out some outcomes, but knows their odds.
func (d Dist) HasLaw() bool { return d.Tail().law != nil }

// Law returns that of a distribution of numbers, if it is known.
func (d Dist) Law() *phase.Law {
	switch r := d.r; {
	case !d.IsNumeric() || d.OnlyMoments():
		return nil
	case r == nil:
		return phase.Constant(d.v)
	case r.tail.Kind != None:
		return r.tail.law
	case r.terms != nil:
		sum := phase.Constant(r.offset)
		for _, term := range r.terms {
			sum = sum.Plus(phase.Finite(term.Die).Repeat(term.Count))
		}
		return sum
	case r.table != nil:
		return phase.Finite(r.table)
	}
	return nil
}

// firstTry is what the first question that a law cannot answer may cost. Each later one may
// cost half as much as the last.
const firstTry = 1 << 27

// Try gives an attempt at an exact answer a little work, and reports whether that was enough.
func (a *Algebra) Try(attempt func() error) (ok bool, _ error) {
	defer a.Budget.Restrict(min(firstTry>>a.failures, a.Budget.Left()/4))()
	err := attempt()
	if work.Spent(err) {
		a.failures++
		return false, nil
	}
	return err == nil, err
}

// ResetTries gives Try its first allowance again.
func (a *Algebra) ResetTries() { a.failures = 0 }

// mixedLaw returns the law that follows from the outcomes of a distribution with no tail.
func mixedLaw(d Dist, next func(val.Value) *phase.Law) *phase.Law {
	if d.r.tail.Kind != None || d.r.table == nil || d.r.table.Len() > mostCompared {
		return nil
	}
	laws := make([]*phase.Law, d.r.table.Len())
	for i, v := range d.r.table.Values() {
		laws[i] = next(v)
	}
	return phase.Mix(laws, d.r.table.Weights(), d.r.table.Den())
}

// tabulate returns a table that a law gives, or else d.
func (a *Algebra) tabulate(d Dist, law *phase.Law, ask func(*phase.Law) (*table.Table, error)) (Dist, error) {
	if law == nil {
		return d, nil
	}
	_, err := a.Try(func() error {
		t, err := ask(law)
		if err == nil {
			d = Complete(t)
		}
		return err
	})
	return d, err
}

// Settle is Clamp if that leaves no tail. Otherwise it returns d.
func (a *Algebra) Settle(d Dist, window interval.Interval) (Dist, error) {
	tail := d.Tail()
	if tail.Kind != Numbers {
		return d, nil
	}
	if r := tail.Range.Within(window); r.Low == window.High || r.High == window.Low {
		return a.fill(d, window, val.Int(int64(r.Low)))
	}
	r := tail.Whole.Within(window).Outward()
	if !r.IsBounded() {
		return d, nil
	}
	return a.tabulate(d, tail.law, func(l *phase.Law) (*table.Table, error) {
		return l.Clamped(a.Budget, val.Int(int64(r.Low)), val.Int(int64(r.High)))
	})
}

// fill clamps what d lists, and gives all of its tail to one outcome.
func (a *Algebra) fill(d Dist, window interval.Interval, rest val.Value) (Dist, error) {
	t, err := a.Table(d)
	if err != nil {
		return d, err
	}
	if err := a.Budget.Spend(int64(t.Len()) * (100 + 2*work.Add(work.Size(t.Den())))); err != nil {
		return d, err
	}
	var outcomes table.Builder
	for i, v := range t.Values() {
		outcomes.Add(window.Clamp(v), &t.Weights()[i])
	}
	outcomes.Add(rest, new(big.Int).Sub(t.Den(), t.Mass()))
	return Complete(outcomes.Table(t.Den())), nil
}

// Clamp returns the nearest number in a window to each number of d.
func (a *Algebra) Clamp(d Dist, window interval.Interval) (Dist, error) {
	if d.r == nil {
		return Certain(window.Clamp(d.v)), nil
	}
	d, err := a.Settle(d, window)
	if err != nil || d.Stopped() || d.IsNumeric() && window.Holds(d.Bounds()) {
		return d, err
	}
	clamped, err := a.Map(d, func(v val.Value) (val.Value, error) { return window.Clamp(v), nil })
	tail := d.r.tail
	if err != nil || tail.Kind != Numbers {
		return clamped, err
	}
	if tail.Whole.Low < window.Low {
		tail.law = phase.Max(tail.law, phase.Constant(val.Int(int64(window.Low))))
	}
	if tail.Whole.High > window.High {
		tail.law = phase.Min(tail.law, phase.Constant(val.Int(int64(window.High))))
	}
	tail.Range, tail.Whole = tail.Range.Within(window), tail.Whole.Within(window)
	return listed(clamped.r.table, tail), nil
}

// Modulo returns d % m if its law can tell. Otherwise it returns d.
func (a *Algebra) Modulo(d Dist, m val.Value) (Dist, error) {
	return a.tabulate(d, d.Tail().law, func(l *phase.Law) (*table.Table, error) { return l.Modulo(a.Budget, m) })
}

var half = val.Over(val.Int(1), val.Int(2))

// Function returns fn(d), if d has a tail of Numbers that it can follow through fn.
func (a *Algebra) Function(fn *rule.Func, d Dist) (_ Dist, ok bool, err error) {
	tail := d.Tail()
	if tail.Kind != Numbers || !d.IsNumeric() {
		return d, false, nil
	}
	bounds := interval.Interval.Outward
	switch positive := tail.Whole.Low >= 0; {
	case fn == rule.Abs:
		bounds, tail.law = interval.Interval.Abs, tail.law.Abs()
	case fn == rule.Ceil:
		tail.law = tail.law.Rounded(val.Ceil)
	case fn == rule.Floor, fn == rule.Trunc && positive:
		tail.law = tail.law.Rounded(val.Floor)
	case fn == rule.Round && positive:
		tail.law = tail.law.Plus(phase.Constant(half)).Rounded(val.Floor)
	default:
		return d, false, nil
	}
	tail.Range, tail.Whole = bounds(tail.Range), bounds(tail.Whole)
	if d, err = a.Map(d, func(v val.Value) (val.Value, error) { return fn.Call(a.Meter, []val.Value{v}) }); err != nil {
		return d, true, err
	}
	return listed(d.r.table, tail), true, nil
}

// Extreme returns the max or the min of some draws from d, which has numbers. It takes them
// in halves, which keeps their law small.
func (a *Algebra) Extreme(op rule.Op, draws int, d Dist) (Dist, error) {
	if draws == 1 {
		return d, nil
	}
	best, err := a.Extreme(op, draws/2, d)
	if err == nil {
		best, err = a.Operate(op, best, best)
	}
	if err != nil || draws%2 == 0 {
		return best, err
	}
	return a.Operate(op, best, d)
}

// explosionLaw has a state for the first roll and one for all the others, unless those are
// alike. Equal explosions get the same law, so that draws that hold it merge.
func (a *Algebra) explosionLaw(x Explosion) *phase.Law {
	if law, ok := a.explosions[x]; ok {
		return law
	}
	roll := func(stop, again *table.Table, next int32) phase.State {
		s, more := phase.Step(stop, phase.End), phase.Step(again, next)
		s.Next, s.Gains = slices.Concat(s.Next, more.Next), slices.Concat(s.Gains, more.Gains)
		s.Weights, s.Den = slices.Concat(s.Weights, more.Weights), new(big.Int).Add(s.Den, more.Den)
		return s
	}
	var law *phase.Law
	switch {
	case !x.all(a.Keeps) || !x.all(func(t *table.Table) bool { return t.Len() <= mostCompared }):
		return nil
	case x.Stop == x.ExtraStop && x.Again == x.ExtraAgain:
		law = phase.Walk([]phase.State{roll(x.Stop, x.Again, 0)})
	default:
		law = phase.Walk([]phase.State{roll(x.Stop, x.Again, 1), roll(x.ExtraStop, x.ExtraAgain, 1)})
	}
	a.explosions[x] = law
	return law
}

// source numbers the sources of the laws of draws.
func (a *Algebra) source(s *phase.Source) int {
	if _, ok := a.sources[s]; !ok {
		a.sources[s] = len(a.sources)
	}
	return a.sources[s]
}
