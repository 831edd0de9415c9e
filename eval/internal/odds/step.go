package odds

import (
	"errors"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A move is what an instruction does in some state.
type move struct {
	kind    moveKind
	pc      int    // where to go on
	r       result // what decides, or what is given
	slot    int
	inquiry *inquiry
}

type moveKind uint8

const (
	goOn      moveKind = iota
	finish             // with r
	restart            // the region
	observe            // r is a result of the top level; then go on
	forkStore          // each outcome of r goes in slot
	forkTest           // each outcome of r decides the branch at pc
	forkLearn          // each outcome of r is a row of inquiry
	forkLeave          // each outcome of r is one of the summary at pc
)

// take follows one outcome of a fork, and returns where to go on.
func (run *run) take(m *move, v val.Value) (int, error) {
	switch m.kind {
	case forkStore:
		run.slots[m.slot] = v
	case forkTest:
		if holds, _ := v.Bool(); holds {
			return m.pc + 1, nil
		}
		return run.code[m.pc].target, nil
	case forkLearn:
		row, _ := v.Int64()
		return m.pc, run.learn(run.frame, run.liveAt(m.pc), m.inquiry, int(row))
	default:
		return run.resume(run.code[m.pc].summary, v)
	}
	return m.pc, nil
}

// step works out the move at pc. Unless that is goOn, the state is left as it was,
// or as good as.
func (run *run) step(pc int) (m move, err error) {
	if run.within != nil && run.within.leaves(run.region, pc) {
		m.kind = finish
		m.r, err = run.outcome(run.within, pc)
	} else {
		m, err = run.execute(pc)
	}
	if err != nil {
		return run.meet(pc, err)
	}
	return m, nil
}

// meet turns a need into a fork, if the dice are this frame's own.
func (run *run) meet(pc int, err error) (move, error) {
	n, ok := errors.AsType[*need](err)
	if !ok {
		if errors.Is(err, errCut) {
			return move{kind: finish, r: unfollowed()}, nil
		}
		return move{}, spentAt(run.code[pc].at, err)
	}
	if names := n.question.Of.Names(); names&run.borrowed != 0 {
		if names&^run.borrowed == 0 {
			return move{}, n
		}
		// The caller cannot record an answer that involves our dice.
		sources := run.sourcesOf(nil, n.question.Of)
		theirs := sources[slices.IndexFunc(sources, func(v *pools.View) bool { return v.Names()&run.borrowed != 0 })]
		return move{}, &need{question: pools.Question{Of: theirs}, all: true}
	}
	q, rows, err := run.splitOn(run.frame, n)
	if err != nil {
		return run.meet(pc, err)
	}
	return move{kind: forkLearn, pc: pc, r: result{d: &dist{table: rows, kept: true}}, inquiry: q}, nil
}

func (run *run) execute(pc int) (m move, err error) {
	in := &run.code[pc]
	if err := run.meter.Step(in.x.cost + 1); err != nil {
		return m, err
	}
	for _, slot := range in.seen {
		if _, handle := run.slots[slot].Handle(); handle {
			if m, err = run.expose(pc, slot); m.kind != goOn || err != nil {
				return m, err
			}
		}
	}
	switch m.pc = pc + 1; in.op {
	case opJump:
		m.pc = in.target
	case opRestart:
		m.kind = restart
	case opBranch:
		if m.r, err = run.condition(run.frame, in.x, in.at); m.r.d != nil {
			m.kind, m.pc = forkTest, pc
		} else if m.r.v != val.Bool(true) {
			m.pc = in.target
		}
	case opAssign:
		m.r, err = in.x.eval(run.frame)
		if in.settled = m.r.d == nil; in.faint && !run.strict {
			m.r, err = faintly(in, m.r, err)
		}
		if err == nil {
			return run.assign(in, m.r, in.slot, pc+1, in.eager)
		}
	case opReturn:
		if m.r, err = in.x.eval(run.frame); err == nil {
			m.kind = finish
			m.r, err = run.eachView(m.r, func(v val.Value) (result, error) {
				v, err := run.release(run.frame, v)
				return certain(v), err
			})
		}
	case opShow:
		m.kind = observe
	case opEnter:
		if run.applies(in.summary) {
			return run.enter(pc)
		}
	}
	return m, err
}

// faintly drops the value of a counter that nothing reads: all that still matters is
// whether it can be added to. Any number will do for that, unless a tuple comes into
// it, since 0 can be added to one and other numbers cannot.
func faintly(in *instr, r result, err error) (result, error) {
	switch {
	case errors.Is(err, ast.ErrRun) || err == nil && !r.isNumeric() && !r.isEmpty():
		return r, errNotFaint
	case err == nil && in.loop != nil && r.isNumeric():
		return certain(val.Value{}), nil
	}
	return r, err
}

// eachView is bind, skipped if no outcome is a view.
func (e *Engine) eachView(r result, next func(val.Value) (result, error)) (result, error) {
	if r.isEmpty() || r.topKind() != val.KindHandle {
		return r, nil
	}
	return e.bind(r, next)
}

// expose makes a slot fit to be read more than once: an unseen draw is made, and
// anonymous dice are named.
func (run *run) expose(pc, slot int) (move, error) {
	v := run.slots[slot]
	if d := run.draw(v); d != nil {
		return move{kind: forkStore, pc: pc, r: result{d: d}, slot: slot}, nil
	}
	view := run.view(v)
	if view == nil || !view.HasAnonymous() {
		return move{}, nil
	}
	inUse, err := run.forgetDead(run.frame, run.liveAt(pc))
	if err != nil {
		return move{}, err
	}
	if named, ok := run.named(view, inUse); ok {
		run.slots[slot] = viewValue(named)
		return move{}, run.meter.Step(2 * viewSteps)
	}
	seen, err := run.see(run.frame, v)
	return move{kind: forkStore, pc: pc, r: seen, slot: slot}, err
}

func (run *run) enter(pc int) (move, error) {
	in := &run.code[pc]
	s := in.summary
	r, ok, err := run.summarise(s)
	if !ok || err != nil {
		return move{pc: pc + 1}, err
	}
	if s.only < 0 {
		return move{kind: forkLeave, pc: pc, r: r}, nil
	}
	if slices.Contains(s.adds, s.only) {
		if r, err = run.operate(rule.Add, run.resultOf(run.slots[s.only]), r); err != nil {
			return move{}, err
		}
	}
	return run.assign(in, r, s.only, s.exit, s.eager)
}

// assign stores r in a slot, unseen if that looks better, and goes on at next.
func (run *run) assign(in *instr, r result, slot, next int, eager bool) (m move, err error) {
	if slot < 0 {
		if r.isEmpty() {
			return move{kind: finish, r: r}, nil
		}
		return move{pc: next}, nil
	}
	if r, err = run.eachView(r, func(v val.Value) (result, error) { return run.storable(in, slot, v) }); err != nil {
		return m, err
	}
	if r.d == nil {
		run.slots[slot] = r.v
		return move{pc: next}, nil
	}
	// Unseen draws keep a state from splitting, but also from merging with others.
	// So where there are other states, an instruction may make only as many different
	// draws as one of them has outcomes.
	alone := run.isTrunk() && in.while == nil
	if eager || !run.canWait(r) || !alone && int64(run.waiting[in]) >= r.d.breadth() {
		return move{kind: forkStore, pc: next, r: r, slot: slot}, nil
	}
	handle, added, err := run.unseen(r)
	if added && !alone {
		if run.waiting == nil {
			run.waiting = map[*instr]int{}
		}
		run.waiting[in]++
	}
	run.slots[slot] = handle
	return move{pc: next}, err
}

// Bounds on the views that variables hold.
const (
	tallestView = 8
	fewPools    = 1 << 16 // multisets that are cheap to see
)

// storable returns a view as it is best kept in a slot. One that a loop carries
// from turn to turn must not drag its history along, or no two states would ever
// be the same.
func (run *run) storable(in *instr, slot int, v val.Value) (result, error) {
	view := run.view(v)
	if view == nil {
		return certain(v), nil
	}
	carried := in.loop != nil && run.code[in.loop.start].liveSet.has(slot)
	endless := in.while != nil && run.code[in.while.start].liveSet.has(slot)
	if view.Height() > tallestView || endless && view.Height() > 1 {
		return run.see(run.frame, v)
	}
	if view.Names() != 0 && (endless || carried && multisets(run.sourcesOf(nil, view)) <= fewPools) {
		view, err := run.detach(run.frame, view)
		return certain(viewValue(view)), err
	}
	return certain(v), nil
}

// endless is the error of a run that can get stuck at pc.
func (r *region) endless(pc int) error {
	at := r.code[pc].at
	if while := r.code[pc].while; while != nil {
		at = while.at
	}
	if _, recursion := at.(*ir.Func); recursion {
		return at.Pos().Error(rule.Hinted("this recursion may never end", "it can reach a call from which no roll leads to a result"))
	}
	return at.Pos().Error(rule.Hinted("this loop may never end", "it can reach a state that no roll leads out of"))
}
