package normal

import (
	"cmp"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// unroll writes out the turns of a short for whose counter says which faces matter, as in
// hand has turn. The demand on a pool can then shrink from turn to turn, and the faces
// that no later turn asks for are all alike. It does the same for hp[turn] -= d6, which
// then names its member.
func (n *normaliser) unroll() error {
	changed, err := n.rewriteBodies(func(body []ir.Stmt, _ []*ir.Var) (changed []ir.Stmt) {
		for i := len(body) - 1; i > 0; i-- {
			if turns := n.turnsOf(body[i-1], body[i]); turns != nil {
				body = slices.Concat(body[:i-1], turns, body[i+1:])
				changed = body
			}
		}
		return changed
	})
	if changed && err == nil {
		return n.simplify()
	}
	return err
}

const mostTurns, mostUnrolled = 20, 2000 // nodes

// turnsOf returns the turns of a loop, given the statement that starts its counter, or nil.
func (n *normaliser) turnsOf(before, s ir.Stmt) (turns []ir.Stmt) {
	start, isAssign := before.(*ir.Assign)
	loop, isLoop := s.(*ir.Loop)
	if !isAssign || !isLoop || loop.IsWhile() || len(loop.Head) != 1 {
		return nil
	}
	name := loop.Head[0].(*ir.Assign)
	first, knowsFirst := ir.SmallConstant(start.X)
	last, knowsLast := ir.SmallConstant(loop.Cond.(*ir.Fold).Steps[0].X)
	count, fits := val.SubInt64(last, first)
	if !knowsFirst || !knowsLast || !fits || count < 1 || count >= mostTurns || ir.VariableOf(name.X) != start.Var {
		return nil
	}
	n.work += nodeWork * int64(size(loop))
	picks := func(filter *ir.Filter) bool {
		return reads(filter.Test.Cond, name.Var) > 0 || slices.ContainsFunc(filter.Test.Args, func(arg ir.Operand) bool { return reads(arg.X, name.Var) > 0 })
	}
	assigns := func(x *ir.Apply) bool { return x.Fn == rule.Put && ir.VariableOf(x.Args[1]) == name.Var }
	if int(count)*size(loop) > mostUnrolled || !ir.ContainsFunc(loop, picks) && !ir.ContainsFunc(loop, assigns) {
		return nil
	}
	// A result or a figure is known by its place, so there can be only one of each.
	if ir.Contains[*ir.Break](loop) || ir.Contains[*ir.Show](loop) || ir.Contains[*ir.Figure](loop) {
		return nil
	}
	for turn := range count + 1 {
		turns = append(turns, n.copied(loop.Body, name.Var, val.Int(first+turn))...)
	}
	return turns
}

// copied returns a copy of some statements with a value for a variable. What they bind for
// themselves, they bind to new variables, which can have facts of their own.
func (n *normaliser) copied(body []ir.Stmt, counter *ir.Var, turn val.Value) []ir.Stmt {
	copies := map[*ir.Var]*ir.Var{}
	own := func(v **ir.Var) {
		if *v != nil && n.bindings[*v] == 1 {
			copies[*v] = new(**v)
			*v = copies[*v]
		}
	}
	var r ir.Rewriter
	r = n.rewriter(func(x ir.Expr) ir.Expr {
		if read, ok := x.(*ir.Read); ok && read.Var == counter {
			return constant(read.At, turn)
		}
		return r.Operands(x)
	}, func(body []ir.Stmt, s ir.Stmt) []ir.Stmt { return append(body, s) })
	body = r.Body(body)
	for _, s := range body {
		ir.Walk(s, func(node ir.Node) {
			switch node := node.(type) {
			case *ir.Assign:
				own(&node.Var)
			case *ir.Filter:
				for i := range node.Test.Args {
					own(&node.Test.Args[i].Bind)
				}
			case *ir.Read:
				node.Var = cmp.Or(copies[node.Var], node.Var)
			}
		})
	}
	return body
}
