package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
)

// smallDef is the most nodes of a def that is put in place of its calls.
const smallDef = 24

// call sees through a def that is one small expression. That must be harmless, since
// an error in it would lose its chain of calls.
func (s *simplifier) call(x *ir.Call) ir.Expr {
	fn := x.Func
	if !s.entered[fn] {
		s.entered[fn] = true
		fn.Body = s.Body(fn.Body)
		if only, ok := fn.Body[0].(*ir.Return); ok && size(only.X) <= smallDef && !ir.Contains[*ir.Block](only.X) && s.Facts.Harmless(only.X) {
			s.small[fn] = only.X
		}
	}
	body := s.small[fn]
	if body == nil {
		return x
	}
	for i, arg := range x.Args {
		if !s.isAtom(arg) && (reads(body, fn.Params[i]) != 1 || strictRead(&body, fn.Params[i]) == nil) {
			return x
		}
	}
	var r ir.Rewriter
	r.Expr = func(part ir.Expr) ir.Expr {
		s.work += nodeWork
		if param, ok := part.(*ir.Read); ok && slices.Contains(fn.Params, param.Var) {
			arg := x.Args[slices.Index(fn.Params, param.Var)]
			if s.isAtom(arg) { // each place gets a node of its own
				return r.Operands(arg)
			}
			return arg
		}
		return s.expr(r.Operands(part))
	}
	inlined := r.Expr(body)
	if s.Facts.Safe(inlined) { // so any error about it is of what takes its value
		inlined.MoveTo(x.At)
	}
	return inlined
}

// isAtom reports whether x may be evaluated any number of times, or never.
func (s *simplifier) isAtom(x ir.Expr) bool {
	_, isRead := x.(*ir.Read)
	return isConstant(x) || isRead && s.Facts.Safe(x)
}
