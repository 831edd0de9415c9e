package odds

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A region is statements compiled to a flow graph: the top level, a def, or an
// expression that has variables of its own.
type region struct {
	code []instr
	vars []*ir.Var // by slot
	// inputs are the slots that a caller fills.
	inputs []int
	// resultSlot counts the results of the top level so far. It is 0 elsewhere.
	resultSlot int
	given      *ir.Given // the last
	height     int
	unbounded  bool // a run may come back to where it has been
	root       ir.Node
}

type opcode uint8

const (
	opAssign  opcode = iota // x to slot, if that is not negative
	opBranch                // go on if x holds, else to target
	opJump                  // to target
	opReturn                // x
	opRestart               // a given has failed
	opShow                  // x, with label
	opEnter                 // the statement that summary describes
)

type instr struct {
	op      opcode
	at      ir.Node
	x       code
	slot    int
	target  int
	adds    bool // it only adds to or subtracts from its slot
	faint   bool // it adds to a slot whose value nothing else will read
	back    bool // it jumps back, for another turn
	label   code
	shown   *function
	slots   []int // that shown captures
	summary *summary

	loop    *loop // the innermost
	while   *loop // the outermost that need not end
	liveSet slotSet
	live    []int // the slots of liveSet, once they have been needed
	// seen lists the slots that it reads and that must not hold an unseen draw.
	seen []int
	// eager is set if the slot that it assigns is about to be seen anyway.
	eager bool
	// settled is set if what it last assigned was certain, as a fresh pool is, so that
	// it is unlikely to fork.
	settled bool
}

// A loop is the instructions from start up to end.
type loop struct {
	at         ir.Node
	start, end int
	breaks     []int
	// counters are slots that the loop only adds to, so that they have no bearing
	// on which way it goes.
	counters slotSet
}

// A builder compiles one region.
type builder struct {
	*Engine
	*region
	slots map[*ir.Var]int
	loop  *loop
	while *loop
	loops []*loop
	// entries has the first instruction of each def that is compiled into this
	// region, so that tail calls are jumps. It is nil if they are calls.
	entries  map[*ir.Func]int
	ceilings map[*ir.Var]val.Value
	tails    []tailCall
	only     *ir.Show // the one result that is wanted, or nil for all
	err      error    // the first that a region within this one gave
}

func (e *Engine) newBuilder() *builder {
	return &builder{Engine: e, region: &region{vars: []*ir.Var{knownSlot: nil}}, slots: map[*ir.Var]int{}}
}

func (b *builder) slot(v *ir.Var) int {
	slot, ok := b.slots[v]
	if !ok {
		slot = len(b.vars)
		b.slots[v], b.vars = slot, append(b.vars, v)
	}
	return slot
}

func (b *builder) emit(in instr) int {
	in.loop, in.while = b.loop, b.while
	b.code = append(b.code, in)
	return len(b.code) - 1
}

func (b *builder) stmts(body []ir.Stmt) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Assign:
			b.assign(s)
		case *ir.If:
			b.summarised(s, false, func() { b.ifStmt(s) })
		case *ir.Loop:
			b.summarised(s, false, func() { b.loopStmt(s) })
		case *ir.Break:
			b.loop.breaks = append(b.loop.breaks, b.emit(instr{op: opJump, at: s}))
		case *ir.Return:
			b.give(s.X)
		case *ir.Given:
			b.given = s
			branch := b.emit(instr{op: opBranch, at: s.Cond, x: b.expr(s.Cond)})
			b.emit(instr{op: opJump, at: s, target: branch + 3})
			b.code[branch].target = b.emit(instr{op: opRestart, at: s})
		case *ir.Show:
			b.show(s)
		}
	}
}

func (b *builder) assign(s *ir.Assign) {
	x := b.heldDown(s)
	in := instr{op: opAssign, at: s, x: b.expr(x), slot: -1}
	if s.Var != nil {
		in.slot = b.slot(s.Var)
		for _, u := range in.x.uses {
			in.adds = in.adds || u.slot == in.slot && u.once && addsTo(x, s.Var)
		}
	}
	b.emit(in)
}

// addsTo reports whether x has the form v + a - b.
func addsTo(x ir.Expr, v *ir.Var) bool {
	fold, ok := x.(*ir.Fold)
	if !ok {
		return false
	}
	for _, step := range fold.Steps {
		if step.Op != rule.Add && step.Op != rule.Sub {
			return false
		}
	}
	return ir.VariableOf(fold.First) == v
}

// give compiles the return of x. Nothing follows, so a block can run in this
// region, where its states merge as its variables die.
func (b *builder) give(x ir.Expr) {
	inner := x
	total, totalled := x.(*ir.Total)
	if totalled {
		inner = total.X
	}
	switch inner := inner.(type) {
	case *ir.Block:
		if !totalled {
			b.stmts(inner.Body)
			return
		}
		b.stmts(totalReturns(inner.Body, total))
		return
	case *ir.Call:
		if b.entries != nil && !totalled && b.tailCall(inner) {
			return
		}
	}
	b.emit(instr{op: opReturn, at: x, x: b.expr(x)})
}

// totalReturns returns the body of a block with a Total around what it gives.
// A block gives its value only from its last statement.
func totalReturns(body []ir.Stmt, total *ir.Total) []ir.Stmt {
	front := body[: len(body)-1 : len(body)-1]
	switch last := body[len(body)-1].(type) {
	case *ir.Return:
		x := last.X
		if inner, ok := x.(*ir.Total); ok && inner.Optional {
			x = inner.X
		}
		return append(front, &ir.Return{At: last.At, X: &ir.Total{At: total.At, X: x, Optional: total.Optional}})
	case *ir.If:
		changed := &ir.If{At: last.At, Else: totalReturns(last.Else, total)}
		for _, arm := range last.Arms {
			changed.Arms = append(changed.Arms, ir.Arm{Cond: arm.Cond, Body: totalReturns(arm.Body, total)})
		}
		return append(front, changed)
	}
	return body
}

func (b *builder) ifStmt(s *ir.If) {
	var ends []int
	for _, arm := range s.Arms {
		branch := b.emit(instr{op: opBranch, at: arm.Cond, x: b.expr(arm.Cond)})
		b.stmts(arm.Body)
		ends = append(ends, b.emit(instr{op: opJump, at: s}))
		b.code[branch].target = len(b.code)
	}
	b.stmts(s.Else)
	for _, end := range ends {
		b.code[end].target = len(b.code)
	}
}

func (b *builder) loopStmt(s *ir.Loop) {
	outer, while := b.loop, b.while
	l := &loop{at: s, start: len(b.code)}
	if b.loop = l; s.IsWhile() {
		if b.unbounded = true; while == nil {
			b.while, b.loops = l, append(b.loops, l)
		}
	}
	l.breaks = append(l.breaks, b.emit(instr{op: opBranch, at: s.Cond, x: b.expr(s.Cond)}))
	b.stmts(s.Head)
	b.summarised(s, true, func() { b.stmts(s.Body) })
	b.stmts(s.Tail)
	b.emit(instr{op: opJump, at: s, target: l.start, back: true})
	l.end = len(b.code)
	for _, leaving := range l.breaks {
		b.code[leaving].target = l.end
	}
	b.loop, b.while = outer, while
}

// wants reports whether a show is one of those whose odds are wanted. The branches of
// a top-level if are one result, and share their label.
func (b *builder) wants(s *ir.Show) bool { return b.only == nil || b.only.Label == s.Label }

func (b *builder) show(s *ir.Show) {
	in := instr{op: opShow, at: s, label: b.expr(s.Label)}
	if !b.wants(s) {
		in.x = in.label
		b.emit(in)
		return
	}
	in.shown = b.inline(s.X)
	_, in.shown.forgetful = s.X.(*ir.Figure)
	// The result gets a copy of the state, so nothing that it reads need be seen.
	var captured code
	captured, in.slots = b.captures(in.shown.captured)
	in.x = join(in.label, captured)
	b.emit(in)
}

// captures returns the slots of some variables, and code with no eval that reads
// each once.
func (b *builder) captures(vars []*ir.Var) (_ code, slots []int) {
	var reads code
	for _, v := range vars {
		slots = append(slots, b.slot(v))
		reads.uses = append(reads.uses, use{b.slot(v), true})
	}
	return join(reads, code{}), slots
}

// finishRegion ends the code, which is for a node whose height it takes.
func (b *builder) finishRegion(n ir.Node) (*region, error) {
	b.emit(instr{op: opReturn, at: n, x: constant(val.Value{})})
	b.root, b.height = n, ir.Height(n)
	if b.err != nil {
		return nil, b.err
	}
	return b.region, b.analyse()
}
