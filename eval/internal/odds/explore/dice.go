package explore

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

func (e *Explorer) dice(f *frame, x *flow.Expr, node *ir.Dice) (outcome.Dist, error) {
	operands := room(new([4]outcome.Dist), x)
	stop, err := e.evalOperands(f, x, operands)
	if err != nil || stop.Stopped() {
		return stop, err
	}
	// A random count is left for last: the die is the same for all its values.
	count := operands[0]
	operands[0] = outcome.Dist{}
	return e.Each(operands, func(values []val.Value) (outcome.Dist, error) {
		th := throw{tester: tester{Explorer: e, f: f}, x: x, node: node}
		d := th.roll(count, bind(f, x, values))
		if th.failed() {
			return th.stop, th.err
		}
		return d, nil
	})
}

// A throw is a dice term with values for its operands. Each of its steps changes the
// die, and does nothing once one has failed.
type throw struct {
	tester
	x       *flow.Expr
	node    *ir.Dice
	setting ir.Setting
	// The die is faces, or else an explosion.
	faces     outcome.Dist
	explosion *outcome.Explosion
}

// check notes an error, unless there has been one, and returns d.
func (th *throw) check(d outcome.Dist, err error) outcome.Dist {
	th.fail(err)
	return d
}

func (th *throw) fail(err error) {
	if !th.failed() {
		th.err = err
	}
}

func (th *throw) roll(count outcome.Dist, operands []val.Value) (d outcome.Dist) {
	counts := th.settle(count, operands)
	if th.setting.Count > 0 {
		for _, step := range []func(){th.drawFaces, th.reroll, th.explode} {
			if !th.failed() {
				step()
			}
		}
	}
	switch {
	case th.failed():
		return d
	case th.setting.Count == 0:
		return th.asPools(counts)
	case th.x.Demand == nil && th.alwaysEnds():
		return th.check(th.Forget(counts))
	}
	th.compound()
	if th.node.Clamps != nil {
		th.mapDie(func(face val.Value) (val.Value, error) { return th.node.Clamp(th.Meter, &th.setting, face) })
	}
	if term := th.x.Term; th.node.Cuts == nil && (term.Scores != nil || term.Total != nil && th.isNumeric()) {
		return th.asSum(count, counts)
	}
	if op, ok := th.extreme(counts); ok {
		return th.check(th.Extreme(op, th.setting.Count, th.faces))
	}
	return th.asPools(counts)
}

// settle checks every count, and leaves the setting with the largest.
func (th *throw) settle(count outcome.Dist, operands []val.Value) outcome.Dist {
	most := 0
	counts := th.check(th.Map(count, func(n val.Value) (val.Value, error) {
		operands[0] = n
		err := th.node.Settle(th.Meter, operands, &th.setting)
		most = max(most, th.setting.Count)
		return val.Int(int64(th.setting.Count)), err
	}))
	th.setting.Count = most
	return counts
}

func (th *throw) isNumeric() bool {
	if th.explosion != nil {
		return th.explosion.IsNumeric()
	}
	return th.faces.IsNumeric()
}

// alwaysEnds reports whether the die is sure to give a number.
func (th *throw) alwaysEnds() bool {
	if th.explosion != nil {
		return th.isNumeric() && th.explosion.IsComplete()
	}
	return th.isNumeric() && th.faces.Tail().Kind != outcome.Lost
}

// drawFaces sets the die to one draw, before any modifier.
func (th *throw) drawFaces() {
	if th.node.Sides != nil {
		th.faces = th.span(val.Int(1+th.node.Shift), th.setting.Sides)
		return
	}
	each, total, err := th.setting.WholeWeights(th.Meter)
	th.fail(err)
	var parts []outcome.Dist
	var weights []big.Int
	ranges := false
	for i := 0; i < len(each) && !th.failed(); i++ {
		span, item := th.setting.Spans[i], th.x.Term.Items[i]
		weight := val.Times(each[i], span.Count)
		if weight.IsZero() {
			continue
		}
		var part outcome.Dist
		if item == nil {
			part, ranges = th.span(span.First, span.Count), true
		} else if part = th.check(th.eval(th.f, item)); part.Obstacle() != nil {
			th.stop = part
		}
		parts, weights = append(parts, part), append(weights, *weight.Rat().Num())
	}
	if !th.failed() {
		th.setFaces(th.mix(parts, weights, total.Rat().Num(), ranges))
	}
}

func (th *throw) setFaces(d outcome.Dist, err error) {
	th.fail(err)
	if !th.failed() {
		th.faces, th.explosion = th.check(th.Die(d, th.node.Lone)), nil
	}
}

func (th *throw) span(first, count val.Value) outcome.Dist {
	if first.Kind() == val.KindTuple {
		return th.anyOf(first.Items())
	}
	t, err := th.Span(first, count)
	if err != nil {
		return th.check(outcome.Dist{}, err)
	}
	return outcome.Complete(t)
}

// anyOf returns a fair die with some faces.
func (th *throw) anyOf(faces []val.Value) outcome.Dist {
	places := th.span(val.Int(0), val.Int(int64(len(faces))))
	if th.failed() {
		return places
	}
	return th.check(th.Map(places, func(place val.Value) (val.Value, error) {
		i, _ := place.Int64()
		return faces[i], nil
	}))
}

// mix mixes the items of a face list. That brings in the size of each range as a
// factor, which is taken out again: d{0, 1..5} has six equally likely sides.
func (th *throw) mix(parts []outcome.Dist, weights []big.Int, total *big.Int, ranges bool) (outcome.Dist, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	mixed, err := th.Mix(parts, weights, total)
	if err != nil || !ranges {
		return mixed, err
	}
	return th.Reduce(mixed)
}

// partition splits the die by a test. It leaves the die with no more than what it lists,
// since the test might match in its tail.
func (th *throw) partition(matches func(val.Value) bool) (die, match, rest *table.Table) {
	die, err := th.Table(th.faces)
	if err == nil {
		match, rest, err = th.Partition(die, matches)
	}
	if err == nil {
		th.faces = outcome.Listed(die)
	}
	th.fail(err)
	return die, match, rest
}

func (th *throw) reroll() {
	tests := th.x.Term.Rerolls
	if len(tests) == 0 {
		return
	}
	die, again, stands := th.partition(func(face val.Value) bool {
		return slices.ContainsFunc(tests, func(test *flow.Lambda) bool { return th.matches(test, face) })
	})
	switch {
	case th.failed() || again.Len() == 0 || th.node.Once && stands.Den().Sign() == 0:
	case stands.Den().Sign() == 0:
		th.fail(th.node.Rerolls[0].Error(rule.ErrEndlessReroll))
	case th.node.Once:
		once, err := th.Otherwise(stands, again.Den(), die)
		th.fail(err)
		if err == nil {
			th.setFaces(outcome.Listed(once), nil)
		}
	default:
		th.setFaces(outcome.Listed(stands), nil)
	}
}

func (th *throw) explode() {
	b := th.node.Explosion
	if b == nil {
		return
	}
	die, again, stop := th.partition(func(face val.Value) bool {
		if b.Test == nil {
			return val.Same(face, th.node.Top(&th.setting))
		}
		return th.matches(th.x.Term.Explodes, face)
	})
	if th.failed() || again.Len() == 0 {
		return
	}
	x := outcome.Explosion{Stop: stop, Again: again, ExtraStop: stop, ExtraAgain: again}
	if b.Once {
		x.ExtraStop, x.ExtraAgain = die, nil
	} else if stop.Den().Sign() == 0 {
		th.fail(b.Error(rule.ErrEndlessExplosion))
		return
	}
	same := func(face val.Value) (val.Value, error) { return face, nil }
	x, err := th.MapFaces(x, same, func(face val.Value) (val.Value, error) { return b.Extra(th.Meter, face) })
	th.explosion = &x
	th.fail(err)
}

// compound makes one face of a die and its explosions, if the term says so.
func (th *throw) compound() {
	if th.explosion == nil || !th.node.Explosion.Compound {
		return
	}
	reach := th.reach(th.x.Term.Face)
	for i, clamp := range th.node.Clamps {
		if clamp.Op == rule.Min {
			reach.Enough = min(reach.Enough, interval.Of(th.setting.Clamps[i]).Outward().High)
		}
	}
	total, err := th.explosionTotal(reach)
	th.setFaces(total, th.node.Explosion.Error(err))
}

// reach returns how far to follow explosions for a demand on their total.
func (th *throw) reach(d *flow.Demand) outcome.Reach {
	return outcome.Reach{
		Dice: th.setting.Count, Precision: th.config.Precision, Depth: th.config.Depth,
		Enough: d.Window().High, Moments: d.Is(flow.Reward),
	}
}

func (th *throw) explosionTotal(reach outcome.Reach) (outcome.Dist, error) {
	total, err := th.Total(*th.explosion, reach)
	th.hasTails = th.hasTails || total.Tail().Kind == outcome.Numbers
	return total, err
}

// mapDie maps every face of the die.
func (th *throw) mapDie(image func(val.Value) (val.Value, error)) {
	switch {
	case th.failed():
	case th.explosion == nil:
		th.setFaces(th.Map(th.faces, image))
	default:
		x, err := th.MapFaces(*th.explosion, image, image)
		th.explosion = &x
		th.fail(err)
	}
}

// extreme reports whether the term is the max or the min of dice that have no bound. A pool
// would lose their law.
func (th *throw) extreme(counts outcome.Dist) (op rule.Op, ok bool) {
	if th.failed() || th.explosion != nil || !th.faces.HasLaw() || !counts.IsCertain() {
		return op, false
	}
	return extremeOf(th.x.Term, &th.setting, th.setting.Count)
}

// asSum returns a total or a count as the sum of what each die adds to it. It is given the
// number of dice both as it was rolled, with its law, and as settle has checked it.
func (th *throw) asSum(count, checked outcome.Dist) (d outcome.Dist) {
	if tests := th.x.Term.Scores; tests != nil {
		th.mapDie(func(face val.Value) (val.Value, error) { return th.score(tests, face), nil })
	}
	if th.explosion != nil && !th.failed() {
		th.faces = th.check(th.explosionTotal(th.reach(th.x.Term.Share)))
	}
	if th.failed() {
		return d
	}
	if count.HasLaw() && th.x.Term.Counts && th.x.Demand.Is(flow.Reward) {
		return th.check(th.RepeatMoments(count, th.faces))
	}
	return th.check(th.Repeat(checked, th.faces))
}

func (th *throw) asPools(counts outcome.Dist) (d outcome.Dist) {
	switch face := th.x.Term.Face; {
	case th.failed() || th.setting.Count == 0 || face == flow.All:
	case th.explosion == nil:
		th.setFaces(th.lumped(th.faces, face))
	default:
		th.mapDie(func(v val.Value) (val.Value, error) { return face.Narrow(v), nil })
	}
	if th.failed() {
		return d
	}
	return th.check(th.Bind(counts, func(count val.Value) (outcome.Dist, error) {
		n, _ := count.Int64()
		pools, err := th.pool(int(n))
		if err != nil {
			return pools, err
		}
		return th.finish(th.f, th.x, &th.setting, pools)
	}))
}

func (th *throw) pool(n int) (outcome.Dist, error) {
	if th.explosion != nil {
		reach := th.reach(flow.All)
		if cuts := th.setting.Cuts; len(cuts) > 0 && cuts[0].Keep && th.explosion.Again.Len() == 1 { // more alike than that are not kept
			reach.Enough = float64(cuts[0].N)
		}
		return th.WithExtraDice(*th.explosion, n, reach, th.pools.Roll)
	}
	die, err := th.Table(th.faces)
	if err != nil {
		return outcome.Dist{}, err
	}
	return th.pools.Roll(table.Term{Die: die, Count: n})
}
