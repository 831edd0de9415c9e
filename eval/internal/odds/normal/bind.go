package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
)

// bind copies the program, so that the later passes may change it in place.
func (n *normaliser) bind() error {
	copies := map[*ir.Func]*ir.Func{}
	funcs := ir.Funcs(n.Main)
	for _, fn := range funcs {
		copies[fn] = new(*fn)
	}
	var r ir.Rewriter
	r = n.rewriter(func(x ir.Expr) ir.Expr {
		switch x := r.Operands(x).(type) {
		case *ir.Input:
			return n.input(x, r)
		case *ir.Arg:
			return constant(x.At, n.Args[x.Index])
		case *ir.Label:
			return x.X
		case *ir.Call:
			x.Func = copies[x.Func]
			return x
		default:
			return x
		}
	}, func(body []ir.Stmt, s ir.Stmt) []ir.Stmt {
		if _, ok := s.(*ir.Export); ok {
			return body
		}
		return append(body, s)
	})
	for _, fn := range funcs {
		copies[fn].Body = r.Body(fn.Body)
	}
	n.Main = copies[n.Main]
	n.Main.Body = slices.Concat(unsetEarly(n.Main), n.Main.Body)
	if n.Main.Result == nil {
		n.Main.Result = new(ir.Var)
	}
	return nil
}

// input leaves an Input only where it has no value, and so fails.
func (n *normaliser) input(x *ir.Input, r ir.Rewriter) ir.Expr {
	if n.Inputs != nil {
		if v, ok := n.Inputs.Input(x.Name); ok {
			return constant(x.At, v)
		}
	}
	if x.Default != nil {
		return r.Expr(x.Default)
	}
	return x
}

// unsetEarly returns the statements that give ir.Unset to each top-level let that a
// def might read before its line has run. Every other variable has a value wherever
// it is read.
func unsetEarly(main *ir.Func) (stmts []ir.Stmt) {
	assigned, entered := map[*ir.Var]bool{}, map[*ir.Func]bool{}
	var visit func(ir.Node)
	visit = func(n ir.Node) {
		ir.Children(n, visit)
		switch n := n.(type) {
		case *ir.Assign:
			assigned[n.Var] = true
		case *ir.Read:
			if n.Var.Global && !assigned[n.Var] {
				assigned[n.Var] = true
				stmts = append(stmts, &ir.Assign{At: n.At, Var: n.Var, X: constant(n.At, ir.Unset)})
			}
		case *ir.Call:
			if !entered[n.Func] {
				entered[n.Func] = true
				visit(n.Func)
			}
		}
	}
	visit(main)
	return stmts
}
