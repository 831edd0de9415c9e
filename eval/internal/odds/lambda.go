package odds

import (
	"errors"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A lambda is code that is put to each face of a pool: a test, or the body of a map.
type lambda struct {
	code
	at    ir.Node
	face  int
	bound []int // the face, and the slots of a test's arguments
}

func (b *builder) lambda(face *ir.Var, args []ir.Operand, body ir.Expr) *lambda {
	l := &lambda{code: b.expr(body), at: body, face: b.slot(face)}
	l.bound = []int{l.face}
	for _, arg := range args {
		l.bound = append(l.bound, b.slot(arg.Bind))
	}
	return l
}

func (b *builder) test(t *ir.Test) *lambda {
	if t == nil {
		return nil
	}
	return b.lambda(t.Face, t.Args, t.Cond)
}

// part returns l as a part of the code around it.
func (l *lambda) part() code {
	if l == nil {
		return code{}
	}
	return l.repeated(l.bound...)
}

func (e *Engine) put(f *frame, l *lambda, face val.Value) (result, error) {
	if err := e.meter.Step(1 + l.cost); err != nil {
		return result{}, err
	}
	f.slots[l.face] = face
	return l.eval(f)
}

// image returns what a lambda that rolls nothing makes of a face. There is none if
// a recursion in it was cut.
func (e *Engine) image(f *frame, l *lambda, face val.Value) (val.Value, error) {
	r, err := e.put(f, l, face)
	if err != nil || r.d == nil {
		return r.v, err
	}
	t, err := e.table(r)
	if err != nil {
		return r.v, err
	}
	if t.Len() == 0 {
		return r.v, errCut
	}
	return t.Values()[0], nil
}

func (e *Engine) matches(f *frame, test *lambda, face val.Value) (bool, error) {
	v, err := e.image(f, test, face)
	if err != nil {
		return false, err
	}
	holds, err := rule.Truth(v)
	return holds, test.at.Pos().Error(err)
}

// boundOperands is operands, some of which are stored in slots rather than handed on.
type boundOperands struct {
	codes []code
	slots []int // negative for one that is handed on
}

func (b *builder) boundOperands(list []ir.Operand) boundOperands {
	var o boundOperands
	for _, operand := range list {
		slot := -1
		if operand.Bind != nil {
			slot = b.slot(operand.Bind)
		}
		o.codes, o.slots = append(o.codes, b.expr(operand.X)), append(o.slots, slot)
	}
	return o
}

// bindIn stores the values that have slots, and returns the others.
func (o boundOperands) bindIn(f *frame, values []val.Value) []val.Value {
	rest := make([]val.Value, 0, len(values))
	for i, v := range values {
		if o.slots[i] >= 0 {
			f.slots[o.slots[i]] = v
		} else {
			rest = append(rest, v)
		}
	}
	return rest
}

// throughSupport makes a view from another by putting a lambda to every face that
// it could show. A fault on one of them may be on a face that never comes up, so
// then it sees the dice, and goes by those.
func (e *Engine) throughSupport(f *frame, pool val.Value, l *lambda, m *memo, build func(view *pools.View, faces []val.Value) (result, error), known func(val.Value) (result, error)) (result, error) {
	view := e.view(pool)
	if view == nil {
		return known(pool)
	}
	key := e.push(len(l.uses) + 2)
	f.slots[l.face], key[len(key)-1] = val.Value{}, pool
	e.keyOf(key, f, l.uses)
	r, err := e.recall(m, key, func() (result, error) {
		faces, err := e.store.Support(view)
		if err == nil {
			err = e.afford(float64(len(faces)))
		}
		if err != nil {
			return result{}, err
		}
		return build(view, faces)
	})
	if e.pop(len(key)); !isFault(err) {
		return r, err
	}
	seen, err := e.see(f, pool)
	if err != nil {
		return seen, err
	}
	return e.bind(seen, known)
}

// isFault reports whether err is a fault of the program on the path being followed.
func isFault(err error) bool {
	return errors.Is(err, ast.ErrRun) || errors.Is(err, ast.ErrHost) || errors.Is(err, ast.ErrLimit) || errors.Is(err, errCut)
}

func (b *builder) filterOf(x *ir.Filter) code {
	e, test, m := b.Engine, b.test(x.Test), new(memo)
	operands := b.boundOperands(append([]ir.Operand{{X: x.X}}, x.Test.Args...))
	return join(append(operands.codes, test.part())...).with(func(f *frame) (result, error) {
		r, err := e.operands(f, operands.codes, func(values []val.Value) (result, error) {
			return e.filter(f, operands.bindIn(f, values)[0], test, x.Keep, m)
		})
		return r, x.Error(err)
	})
}

func (e *Engine) filter(f *frame, pool val.Value, test *lambda, keep bool, m *memo) (result, error) {
	return e.throughSupport(f, pool, test, m, func(view *pools.View, faces []val.Value) (result, error) {
		var kept []val.Value
		for _, face := range faces {
			if matches, err := e.matches(f, test, face); err != nil {
				return result{}, err
			} else if matches == keep {
				kept = append(kept, face)
			}
		}
		return certain(viewValue(e.store.Filter(view, kept))), nil
	}, func(pool val.Value) (result, error) {
		var kept []val.Run
		for _, run := range pool.Runs() {
			if matches, err := e.matches(f, test, run.Face); err != nil {
				return result{}, err
			} else if matches == keep {
				kept = append(kept, run)
			}
		}
		return certain(val.Pool(kept)), e.meter.Step(10)
	})
}

// mapFaces maps each die of a pool by a function that rolls nothing. The lambda
// stands for all that the function depends on.
func (e *Engine) mapFaces(f *frame, pool val.Value, l *lambda, m *memo, image func(val.Value) (val.Value, error)) (result, error) {
	return e.throughSupport(f, pool, l, m, func(view *pools.View, faces []val.Value) (_ result, err error) {
		images := make([]val.Value, len(faces))
		for i, face := range faces {
			if images[i], err = image(face); err != nil {
				return result{}, err
			}
		}
		return certain(viewValue(e.store.Map(view, faces, images))), nil
	}, func(pool val.Value) (_ result, err error) {
		runs := make([]val.Run, len(pool.Runs()))
		for i, run := range pool.Runs() {
			if run.Face, err = image(run.Face); err != nil {
				return result{}, err
			}
			runs[i] = run
		}
		pool, err = rule.NewPool(&e.meter, runs)
		return certain(pool), err
	})
}

func (b *builder) mapOf(x *ir.Map) code {
	e, pool, body, m := b.Engine, b.expr(x.X), b.lambda(x.Face, nil, x.Body), new(memo)
	return join(pool, body.part()).with(func(f *frame) (result, error) {
		r, err := e.operands(f, []code{pool}, func(values []val.Value) (result, error) {
			if body.rolls {
				return e.mapRolling(f, values[0], body)
			}
			return e.mapFaces(f, values[0], body, m, func(face val.Value) (val.Value, error) {
				v, err := e.image(f, body, face)
				return v.AsNumber(), err
			})
		})
		return r, x.Error(err)
	})
}

// mapRolling maps each die by a fresh roll. Dice that nothing else can see are
// just dice of another kind.
func (e *Engine) mapRolling(f *frame, pool val.Value, body *lambda) (result, error) {
	roll := func(face val.Value) (result, error) { return e.put(f, body, face) }
	if view := e.view(pool); view != nil && view.Names() == 0 {
		if n, die, ok := view.Dice(); ok {
			mapped, err := e.bind(result{d: &dist{table: die}}, roll)
			if err != nil {
				return mapped, err
			}
			if die, err = e.die(mapped, false); err != nil {
				return mapped, err
			}
			return e.poolOf(part{n, die})
		}
	}
	settled, pool, err := e.mapSettled(f, pool, body)
	if err != nil {
		return result{}, err
	}
	seen, err := e.see(f, pool)
	if err != nil {
		return seen, err
	}
	return e.bind(seen, func(pool val.Value) (result, error) {
		parts := make([]part, len(pool.Runs()))
		for i, run := range pool.Runs() {
			r, err := roll(run.Face)
			var die *table.Table
			if err == nil {
				die, err = e.die(r, false)
			}
			if err != nil {
				return r, err
			}
			parts[i] = part{run.Count, die}
		}
		rolled, err := e.poolOf(parts...)
		if err != nil || settled == nil || rolled.isEmpty() {
			return rolled, err
		}
		return e.unionOf(settled, e.asView(rolled.v))
	})
}

// mapSettled maps those dice of a named view for which the body rolls nothing, and
// returns the rest. A reroll of the ones then needs to see only the ones.
func (e *Engine) mapSettled(f *frame, pool val.Value, body *lambda) (settled *pools.View, rest val.Value, err error) {
	view := e.view(pool)
	if view == nil || view.HasAnonymous() {
		return nil, pool, nil
	}
	faces, err := e.store.Support(view)
	if err != nil {
		return nil, pool, err
	}
	var from, images, rolled []val.Value
	for _, face := range faces {
		r, err := e.put(f, body, face)
		if err != nil && !isFault(err) {
			return nil, pool, err
		}
		if err == nil && r.d == nil {
			from, images = append(from, face), append(images, r.v.AsNumber())
		} else {
			rolled = append(rolled, face)
		}
	}
	return e.store.Map(e.store.Filter(view, from), from, images), viewValue(e.store.Filter(view, rolled)), nil
}
