package odds

import (
	"errors"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/val"
)

// A function is a region that is called with values, and remembers what it gave.
type function struct {
	def       *ir.Func  // nil for an expression
	captured  []*ir.Var // what it reads from outside, passed after any arguments
	region    *region   // for a def, compiled at its first call
	memo      memo
	forgetful bool  // it is a whole figure, which must note its method each time
	restarts  bool  // it has a given
	places    []int // of a figure that a roll asks for: where what it captures is among the values

	active  int           // calls in progress
	running val.Index     // the keys of calls that have begun
	owners  []int         // for each, the level of figures that it is running at, plus one, or 0
	cut     map[int]*memo // what it gave when a recursion was cut, by the depth that was left
	looped  bool          // its tail calls are jumps
}

// inline compiles an expression as a function of the variables that it reads.
func (b *builder) inline(x ir.Expr) *function {
	inner := b.newBuilder()
	inner.give(x)
	r, err := inner.finishRegion(x)
	if err != nil {
		b.err = err
		return &function{}
	}
	fn := &function{region: r}
	r.inputs = r.liveAt(0)
	for _, slot := range r.inputs {
		fn.captured = append(fn.captured, r.vars[slot])
	}
	return fn
}

func (b *builder) block(x *ir.Block) code {
	e, fn := b.Engine, b.inline(x)
	whole, slots := b.captures(fn.captured)
	whole.rolls = fn.region != nil && slices.ContainsFunc(fn.region.code, func(in instr) bool { return in.x.rolls })
	return whole.with(func(f *frame) (result, error) { return e.callWith(f, fn, nil, slots, true) })
}

func (b *builder) function(def *ir.Func) *function {
	fn := b.functions[def]
	if fn == nil {
		fn = &function{def: def, captured: ir.Free(def), restarts: ir.Contains[*ir.Given](def)}
		b.functions[def] = fn
		if err := b.Budget.Spend(20_000); err != nil {
			b.err = err
		}
	}
	return fn
}

func (e *Engine) compile(fn *function) (err error) {
	b := e.newBuilder()
	for _, v := range slices.Concat(fn.def.Params, fn.captured) {
		b.region.inputs = append(b.region.inputs, b.slot(v))
	}
	if fn.looped {
		b.compileLooped(fn.def)
	} else {
		b.ceilings = b.findCeilings(fn.def)
		b.stmts(fn.def.Body)
	}
	fn.region, err = b.finishRegion(fn.def)
	return err
}

func (b *builder) callOf(x *ir.Call) code {
	e, fn, args := b.Engine, b.function(x.Func), b.exprs(x.Args)
	captured, slots := b.captures(fn.captured)
	if fn.restarts {
		captured = captured.repeated()
	}
	whole := join(append(args[:len(args):len(args)], captured)...)
	whole.rolls = whole.rolls || x.Func.Traits&ir.Rolls != 0
	return whole.with(func(f *frame) (result, error) {
		var few [4]result
		results, err := evalAll(f, args, few[:0])
		if err != nil || len(results) < len(args) {
			return unfollowed(), err
		}
		// The def will look at an argument if it needs to. A recursion is given known
		// values, so that its calls are alike, and so is a def that may start again,
		// since it must not draw its arguments again.
		for i, r := range results {
			if fn.restarts {
				results[i], err = e.eachView(r, func(v val.Value) (result, error) { return e.seeAnonymous(f, v) })
			} else if r.d != nil && fn.active == 0 && e.canWait(r) {
				results[i].v, _, err = e.unseen(r)
				results[i].d = nil
			}
			if err != nil {
				return r, err
			}
		}
		return e.each(results, func(values []val.Value) (result, error) {
			r, err := e.callWith(f, fn, values, slots, true)
			if errors.Is(err, errTooDeep) {
				return r, x.Error(e.calls.overflow)
			}
			return r, x.Through(err)
		})
	})
}

// seeAnonymous sees a view, unless all its dice have names.
func (e *Engine) seeAnonymous(f *frame, v val.Value) (result, error) {
	if view := e.view(v); view == nil || !view.HasAnonymous() {
		return certain(v), nil
	}
	return e.see(f, v)
}

// callWith calls a function with some arguments and the values in some slots. Its
// key is those, and then what is known about their dice. Unless it is to borrow
// those, it gets a copy of the state, which it may split as it likes.
func (e *Engine) callWith(f *frame, fn *function, args []val.Value, captured []int, borrow bool) (_ result, err error) {
	key := e.push(len(args) + len(captured) + 1)
	defer e.pop(len(key))
	copy(key, args)
	for i, slot := range captured {
		key[len(args)+i] = f.slots[slot]
	}
	var names pools.Names
	for _, v := range key[:len(key)-1] {
		names |= e.names(v)
	}
	if key[len(key)-1] = (val.Value{}); names != 0 {
		if key[len(key)-1], names, err = e.about(f.slots[knownSlot], names); err != nil {
			return result{}, err
		}
	}
	if !borrow {
		names = 0
	}
	if fn.def != nil {
		return e.callDef(fn, key, names)
	}
	if fn.forgetful || fn.memo.isUseless() || !borrow && fn.memo.misses == 0 {
		fn.memo.misses++
		return e.invoke(fn, key, names)
	}
	return e.recall(&fn.memo, key, func() (result, error) { return e.invoke(fn, key, names) })
}

// invoke runs a function's region.
func (e *Engine) invoke(fn *function, key []val.Value, borrowed pools.Names) (result, error) {
	r := fn.region
	if err := e.meter.Step(20 + int64(len(r.vars))/8); err != nil {
		return result{}, err
	}
	slots := e.push(len(r.vars))
	defer e.pop(len(slots))
	clear(slots)
	slots[knownSlot] = key[len(key)-1]
	for i, slot := range r.inputs {
		slots[slot] = key[i]
	}
	return e.solve(r, &frame{slots: slots, borrowed: borrowed}, nil)
}
