package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A frame is the variables of one run of a region.
type frame struct {
	slots []val.Value
	// borrowed names the dice that a caller can see too. Only that caller may split
	// its state on them.
	borrowed pools.Names
}

// code is a compiled expression.
type code struct {
	eval  func(*frame) (result, error)
	uses  []use // in order of slot
	rolls bool
	cost  int64 // in steps, of what it does for certain values
}

// A use is a variable that some code reads. If the code reads it only once, and
// nothing does later, an unseen draw in it can stay unseen: the code just gets
// the distribution.
type use struct {
	slot int
	once bool
}

// join returns code with no eval, made of the given parts.
func join(parts ...code) code {
	whole := code{cost: 1}
	for _, part := range parts {
		whole.uses, whole.rolls, whole.cost = append(whole.uses, part.uses...), whole.rolls || part.rolls, whole.cost+part.cost
	}
	if len(parts) < 2 {
		return whole
	}
	slices.SortFunc(whole.uses, func(a, b use) int { return a.slot - b.slot })
	merged := whole.uses[:0]
	for _, u := range whole.uses {
		if last := len(merged) - 1; last >= 0 && merged[last].slot == u.slot {
			merged[last].once = false
		} else {
			merged = append(merged, u)
		}
	}
	whole.uses = merged
	return whole
}

// repeated returns x as a part that may be evaluated many times, with the given
// slots set by the whole.
func (x code) repeated(bound ...int) code {
	x.uses = slices.DeleteFunc(slices.Clone(x.uses), func(u use) bool { return slices.Contains(bound, u.slot) })
	for i := range x.uses {
		x.uses[i].once = false
	}
	return x
}

func (x code) with(eval func(*frame) (result, error)) code {
	x.eval = eval
	return x
}

func (b *builder) exprs(list []ir.Expr) []code {
	codes := make([]code, len(list))
	for i, x := range list {
		codes[i] = b.expr(x)
	}
	return codes
}

func (b *builder) expr(x ir.Expr) code {
	c := b.plainly(x)
	switch x.(type) {
	case *ir.Call, *ir.Block, *ir.Label: // which have memos of their own
		return c
	}
	if c.rolls {
		return b.memoised(c)
	}
	return c
}

func constant(v val.Value) code {
	return code{eval: func(*frame) (result, error) { return certain(v), nil }}
}

func (b *builder) plainly(x ir.Expr) code {
	switch x := x.(type) {
	case *ir.Const:
		return constant(x.Value)
	case *ir.Read:
		return b.read(x)
	case *ir.Input:
		return b.input(x)
	case *ir.Arg:
		return constant(b.args[x.Index])
	case *ir.Total:
		return b.totalOf(x)
	case *ir.Fold:
		return b.fold(x)
	case *ir.Logic:
		return b.logic(x)
	case *ir.Apply:
		return b.apply(x)
	case *ir.Call:
		return b.callOf(x)
	case *ir.Block:
		return b.block(x)
	case *ir.Filter:
		return b.filterOf(x)
	case *ir.Map:
		return b.mapOf(x)
	case *ir.Draw:
		return b.drawOf(x)
	case *ir.Label:
		return b.expr(x.X)
	case *ir.Figure:
		return b.figureOf(x)
	case *ir.Dice:
		return b.diceOf(x, nil)
	default:
		return b.group(x.(*ir.Group), nil)
	}
}

func (b *builder) read(x *ir.Read) code {
	e, slot := b.Engine, b.slot(x.Var)
	return code{uses: []use{{slot, true}}, eval: func(f *frame) (result, error) {
		v := f.slots[slot]
		if _, handle := v.Handle(); !handle {
			return certain(v), nil
		}
		if v == ir.Unset {
			return result{}, x.TooEarly()
		}
		return e.resultOf(v), nil
	}}
}

// resultOf returns what a variable holds as a result.
func (e *Engine) resultOf(v val.Value) result {
	if d := e.draw(v); d != nil {
		return result{d: d}
	}
	return certain(v)
}

func (b *builder) input(x *ir.Input) code {
	if v, ok := b.Engine.inputs.Input(x.Name); ok {
		return constant(v)
	}
	if x.Default != nil {
		return b.expr(x.Default)
	}
	return code{eval: func(*frame) (result, error) { return result{}, x.Missing() }}
}

func (b *builder) totalOf(x *ir.Total) code {
	switch term := x.X.(type) {
	case *ir.Dice:
		return b.diceOf(term, x)
	case *ir.Group:
		return b.group(term, x)
	}
	e, inner := b.Engine, b.expr(x.X)
	return inner.with(func(f *frame) (result, error) {
		r, err := inner.eval(f)
		if err != nil || r.isEmpty() || r.topKind() < val.KindPool {
			return r, err
		}
		return e.totals(f, r, x)
	})
}

// totals applies a Total, if there is one, to every outcome of r.
func (e *Engine) totals(f *frame, r result, x *ir.Total) (result, error) {
	if x == nil || r.isNumeric() {
		return r, nil
	}
	r, err := e.bind(r, func(v val.Value) (result, error) { return e.total(f, v, x.Optional) })
	return r, x.Error(err)
}

func (b *builder) fold(x *ir.Fold) code {
	if measured, ok := b.threshold(x); ok {
		return measured
	}
	e, parts := b.Engine, make([]code, 1, 1+len(x.Steps))
	parts[0] = b.expr(x.First)
	for _, step := range x.Steps {
		parts = append(parts, b.expr(step.X))
	}
	whole := join(parts...)
	whole.cost += int64(len(x.Steps))
	return whole.with(func(f *frame) (result, error) {
		r, err := parts[0].eval(f)
		for i := 0; i < len(x.Steps) && err == nil && !r.isEmpty(); i++ {
			var y result
			if y, err = parts[i+1].eval(f); err == nil {
				r, err = e.operate(x.Steps[i].Op, r, y)
				err = x.Steps[i].Error(err)
			}
		}
		return r, err
	})
}

func (b *builder) logic(x *ir.Logic) code {
	e, parts := b.Engine, b.exprs(x.Operands)
	undecided := val.Bool(x.And)
	return join(parts...).with(func(f *frame) (result, error) {
		r := certain(undecided)
		for i, part := range parts {
			if r.d == nil && r.v != undecided || r.d != nil && !slices.Contains(r.d.table.Values(), undecided) {
				break
			}
			next, err := e.condition(f, part, x.Operands[i])
			if err != nil {
				return r, err
			}
			if r.d == nil {
				r = next
			} else if r, err = e.either(r, undecided, next); err != nil {
				return r, err
			}
		}
		return r, nil
	})
}

// either replaces one outcome of r with a result.
func (e *Engine) either(r result, outcome val.Value, replacement result) (result, error) {
	return e.bind(r, func(v val.Value) (result, error) {
		if v == outcome {
			return replacement, nil
		}
		return certain(v), nil
	})
}

// condition evaluates code whose outcomes must be booleans. If they are not
// certain, it has a table.
func (e *Engine) condition(f *frame, x code, at ir.Node) (result, error) {
	r, err := x.eval(f)
	if _, ok := r.v.Bool(); ok || err != nil {
		return r, err
	}
	t, err := e.table(r)
	for i := 0; err == nil && i < t.Len(); i++ {
		_, err = rule.Truth(t.Values()[i])
	}
	return r, at.Pos().Error(err)
}

// operands evaluates some code, and calls next for each combination of outcomes.
func (e *Engine) operands(f *frame, codes []code, next func([]val.Value) (result, error)) (result, error) {
	var few [4]result
	results, err := evalAll(f, codes, few[:0])
	if err != nil || len(results) < len(codes) {
		return unfollowed(), err
	}
	return e.each(results, next)
}

// evalAll appends the result of each code, and stops before one that is empty:
// nothing after it is on a path that was followed.
func evalAll(f *frame, codes []code, results []result) ([]result, error) {
	for _, x := range codes {
		r, err := x.eval(f)
		if err != nil || r.isEmpty() {
			return results, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (b *builder) apply(x *ir.Apply) code {
	e, args := b.Engine, b.exprs(x.Args)
	whole := join(args...)
	whole.cost += 3
	return whole.with(func(f *frame) (result, error) {
		r, err := e.operands(f, args, func(values []val.Value) (result, error) { return e.applyTo(f, x.Fn, values) })
		return r, x.Error(err)
	})
}
