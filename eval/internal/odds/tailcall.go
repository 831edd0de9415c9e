package odds

import "github.com/dice/dice/eval/internal/ir"

type tailCall struct {
	jump int
	fn   *ir.Func
}

// compileLooped compiles a def together with all that it reaches by tail calls,
// each call being a jump. A def with a given is left out: starting it again is not
// starting the region again.
func (b *builder) compileLooped(def *ir.Func) {
	if ir.Contains[*ir.Given](def) {
		b.stmts(def.Body)
		return
	}
	b.entries, b.unbounded = map[*ir.Func]int{def: 0}, true
	all := &loop{at: def}
	b.while = all
	b.stmts(def.Body)
	for ; len(b.tails) > 0; b.tails = b.tails[1:] { // compiling one may add more
		call := b.tails[0]
		if _, compiled := b.entries[call.fn]; !compiled {
			b.entries[call.fn] = len(b.code)
			b.stmts(call.fn.Body)
		}
		b.code[call.jump].target = b.entries[call.fn]
	}
	all.end = len(b.code)
}

// tailCall compiles a call as a jump, if it can. The arguments go through slots of
// their own, since each may read the parameters that the others replace.
func (b *builder) tailCall(x *ir.Call) bool {
	if ir.Contains[*ir.Given](x.Func) {
		return false
	}
	held := make([]*ir.Var, len(x.Args))
	for i, arg := range x.Args {
		held[i] = &ir.Var{}
		b.assign(&ir.Assign{At: x.At, Var: held[i], X: arg})
	}
	for i, param := range x.Func.Params {
		b.assign(&ir.Assign{At: x.At, Var: param, X: &ir.Read{At: x.At, Var: held[i]}})
	}
	b.tails = append(b.tails, tailCall{b.emit(instr{op: opJump, at: x, back: true}), x.Func})
	return true
}
