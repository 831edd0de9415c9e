package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// This file applies the functions of pools to pools that have not been seen.
// Whatever has no path here sees the dice, and then follows package rule.

// viewSteps is the cost of making or finding a view.
const viewSteps = 15

var measures = map[*rule.Func]pools.Measure{rule.Size: pools.Size, rule.MostOfAKind: pools.MostOfAKind, rule.LongestRun: pools.LongestRun}

// applyTo calls fn with arguments that may be views.
func (e *Engine) applyTo(f *frame, fn *rule.Func, args []val.Value) (result, error) {
	if r, ok, err := e.applyToCursor(fn, args); ok {
		return r, err
	}
	if !slices.ContainsFunc(args[:min(fn.Pools, len(args))], func(v val.Value) bool { return e.view(v) != nil }) {
		v, err := fn.Call(&e.meter, args)
		return certain(v), err
	}
	if err := e.meter.Step(viewSteps); err != nil {
		return result{}, err
	}
	if _, ok := measures[fn]; ok {
		return e.measure(f, fn, args[0], 0)
	}
	switch p := args[0]; {
	case fn.Identity:
		return certain(p), nil
	case fn == rule.Highest || fn == rule.Lowest:
		n, err := e.Limits.Count(args[1], rule.DiceToKeep)
		return certain(viewValue(e.store.Cut(e.view(p), val.Cut{Keep: true, High: fn == rule.Highest, N: n}))), err
	case fn == rule.Nth:
		return e.nth(f, e.view(p), args[1])
	case fn == rule.Unique:
		return certain(viewValue(e.store.Unique(e.view(p)))), nil
	case fn == rule.Sets:
		return certain(viewValue(e.store.Sets(e.view(p)))), nil
	case fn == rule.Pairs:
		return certain(viewValue(e.store.Pairs(e.asView(p), e.asView(args[1])))), nil
	case fn == rule.Union:
		return e.union(args)
	case fn == rule.Without:
		entered, err := e.union(args[:1])
		return certain(viewValue(e.store.Without(e.asView(entered.v), e.asView(args[1])))), err
	case fn == rule.TestValue || fn == rule.GroupItem:
		if _, most := e.view(p).Size(); most <= 1 {
			return e.total(f, p, false)
		}
	}
	return e.applySeen(f, fn, args)
}

func (e *Engine) applySeen(f *frame, fn *rule.Func, args []val.Value) (_ result, err error) {
	results := make([]result, len(args))
	for i, arg := range args {
		if results[i], err = e.see(f, arg); err != nil {
			return result{}, err
		}
	}
	return e.each(results, func(seen []val.Value) (result, error) { return e.applyTo(f, fn, seen) })
}

// see returns the distribution of the dice of a view, and any other value as it is.
func (e *Engine) see(f *frame, v val.Value) (result, error) {
	if view := e.view(v); view != nil {
		return e.ask(f, pools.Question{Measure: pools.Faces, Of: view})
	}
	return certain(v), nil
}

// asView returns a pool as a view, seen or not.
func (e *Engine) asView(pool val.Value) *pools.View {
	if view := e.view(pool); view != nil {
		return view
	}
	return e.store.Fixed(pool)
}

func (e *Engine) union(parts []val.Value) (result, error) {
	var views []*pools.View
	var known []val.Value
	for _, part := range parts {
		view := e.view(part)
		if view == nil {
			known = append(known, part)
			continue
		}
		if _, most := view.Size(); most == 1 { // the one pool that may hold a boolean
			faces, err := e.store.Support(view)
			if err != nil {
				return result{}, err
			}
			if slices.ContainsFunc(faces, func(v val.Value) bool { return v.Kind() == val.KindBool }) {
				numbers := slices.Clone(faces)
				for i := range numbers {
					numbers[i] = numbers[i].AsNumber()
				}
				view = e.store.Map(view, faces, numbers)
			}
		}
		views = append(views, view)
	}
	if known != nil {
		pool, err := rule.Join(&e.meter, known)
		if err != nil {
			return result{}, err
		}
		views = append(views, e.store.Fixed(pool))
	}
	return e.unionOf(views...)
}

func (e *Engine) unionOf(views ...*pools.View) (result, error) {
	all := e.store.Union(views...)
	if least, _ := all.Size(); least > e.Limits.Dice {
		return result{}, e.Limits.PoolTooLarge()
	}
	return certain(viewValue(all)), e.meter.Step(viewSteps * int64(len(views)))
}

func allNumbers(sorted []val.Value) bool {
	return len(sorted) == 0 || sorted[len(sorted)-1].Kind() == val.KindNumber
}

// total returns what a value stands for. An optional total is taken only of numbers.
func (e *Engine) total(f *frame, v val.Value, optional bool) (result, error) {
	view := e.view(v)
	if view == nil {
		if optional && !rule.Summable(v) {
			return certain(v), nil
		}
		total, err := rule.Total(&e.meter, v)
		return certain(total), err
	}
	if n, die, ok := view.Dice(); ok && view.Names() == 0 && die.Numeric() {
		return sumOf(die, n), nil
	}
	faces, err := e.store.Support(view)
	if err != nil {
		return result{}, err
	}
	if _, most := view.Size(); allNumbers(faces) || most <= 1 || e.addUp(faces) {
		return e.ask(f, pools.Question{Measure: pools.Total, Of: view})
	}
	if optional {
		return certain(v), nil
	}
	seen, err := e.see(f, v)
	if err != nil {
		return seen, err
	}
	return e.bind(seen, func(pool val.Value) (result, error) { return e.total(f, pool, false) })
}

// addUp reports whether some faces are all tuples of one shape, of numbers.
func (e *Engine) addUp(faces []val.Value) bool {
	var shape val.Value
	for _, face := range faces {
		var err error
		if shape, err = rule.Add.Apply(&e.meter, shape, face); err != nil || face.Kind() != val.KindTuple {
			return false
		}
		if !sameShape(face, faces[0]) {
			return false
		}
	}
	return true
}

// sameShape is stricter than adding up, which lets 0 stand for a tuple.
func sameShape(a, b val.Value) bool {
	if a.Kind() != val.KindTuple || b.Kind() != val.KindTuple {
		return a.Kind() == b.Kind()
	}
	return slices.EqualFunc(a.Items(), b.Items(), sameShape)
}

// measure applies one of measures to a pool. If limit is not 0, any answer from
// limit up may be given as limit.
func (e *Engine) measure(f *frame, fn *rule.Func, pool val.Value, limit int) (result, error) {
	view := e.view(pool)
	if view == nil {
		return e.applyTo(f, fn, []val.Value{pool})
	}
	least, most := view.Size()
	if fn == rule.Size && least == most {
		return certain(val.Int(int64(most))), nil
	}
	if fn == rule.LongestRun {
		if faces, err := e.store.Support(view); err != nil {
			return result{}, err
		} else if !allNumbers(faces) {
			return e.applySeen(f, fn, []val.Value{pool})
		}
	}
	if limit >= most {
		limit = 0
	}
	return e.ask(f, pools.Question{Measure: measures[fn], Of: view, Cap: limit})
}

// threshold compiles the comparison of a measure with something. Whether there is
// a triple takes far fewer states than how many dice are equal.
func (b *builder) threshold(x *ir.Fold) (code, bool) {
	measured, ok := x.First.(*ir.Apply)
	step := x.Steps[0]
	if !ok || len(x.Steps) > 1 || !step.Op.IsComparison() {
		return code{}, false
	}
	if _, ok := measures[measured.Fn]; !ok {
		return code{}, false
	}
	e, pool, bound := b.Engine, b.expr(measured.Args[0]), b.expr(step.X)
	const mostLimits = 2
	var limits []int
	return join(pool, bound).with(func(f *frame) (result, error) {
		var both [2]result
		if got, err := evalAll(f, []code{pool, bound}, both[:0]); err != nil || len(got) < 2 {
			return unfollowed(), err
		}
		// Each limit is a question of its own, so a bound that varies gets none.
		limit := decidedAt(step.Op, both[1])
		if !slices.Contains(limits, limit) {
			if len(limits) == mostLimits {
				limit = 0
			} else {
				limits = append(limits, limit)
			}
		}
		r, err := e.bind(both[0], func(p val.Value) (result, error) { return e.measure(f, measured.Fn, p, limit) })
		if err != nil {
			return r, measured.Error(err)
		}
		r, err = e.operate(step.Op, r, both[1])
		return r, step.Error(err)
	}), true
}

// decidedAt returns the count from which on its comparison with bound no longer
// changes, or 0 if that is not known.
func decidedAt(op rule.Op, bound result) int {
	const largest = 1 << 30
	n, small := bound.v.Int64()
	if bound.d != nil || !small || n > largest {
		return 0
	}
	if op != rule.Ge && op != rule.Lt {
		n++
	}
	return int(max(n, 1))
}

func (e *Engine) nth(f *frame, p *pools.View, position val.Value) (result, error) {
	least, most := p.Size()
	i, err := rule.Rank(position, least)
	if err != nil && least < most {
		// This only looks for a pool that is too small. If there is none, the size
		// tells nothing about the dice, which may be asked about afresh.
		limit := decidedAt(rule.Ge, certain(position.AsNumber()))
		sizes, failed := e.measure(f, rule.Size, viewValue(p), limit)
		if failed != nil || sizes.isEmpty() {
			return sizes, failed
		}
		t, failed := e.table(sizes)
		if failed != nil {
			return sizes, failed
		}
		smallest, _ := t.Values()[0].Int64()
		i, err = rule.Rank(position, int(smallest))
	}
	if err != nil {
		return result{}, err
	}
	die, err := e.recall(&e.dice.ranked, []val.Value{viewValue(p), val.Int(int64(i))}, func() (result, error) {
		top := e.store.Cut(p, val.Cut{Keep: true, High: true, N: i})
		return certain(viewValue(e.store.Cut(top, val.Cut{Keep: true, N: 1}))), nil
	})
	if err != nil {
		return die, err
	}
	return e.total(f, die.v, false)
}

func (b *builder) drawOf(x *ir.Draw) code {
	e, operands := b.Engine, b.exprs([]ir.Expr{x.N, x.X})
	whole := join(operands...)
	whole.rolls = true
	return whole.with(func(f *frame) (result, error) {
		r, err := e.operands(f, operands, func(values []val.Value) (result, error) { return e.drawFrom(f, values[0], values[1]) })
		return r, x.Error(err)
	})
}

func (e *Engine) drawFrom(f *frame, count, pool val.Value) (result, error) {
	if view := e.view(pool); view != nil && view.Names() == 0 {
		if size, die, ok := view.Dice(); ok { // some of equal, unseen dice are just fewer of them
			n, err := rule.Drawn(e.Limits, count, size)
			if err != nil {
				return result{}, err
			}
			return e.poolOf(part{n, die})
		}
	}
	seen, err := e.see(f, pool)
	if err != nil {
		return seen, err
	}
	return e.bind(seen, func(deck val.Value) (result, error) {
		n, err := rule.Drawn(e.Limits, count, deck.Size())
		if err != nil {
			return result{}, err
		}
		return certain(viewValue(e.store.Draw(n, deck))), e.meter.Step(viewSteps)
	})
}
