package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// rewriteBodies puts each list of statements through a change, which returns nil to leave
// it alone. A def's comes with its parameters. If there is any, the facts are brought up to date.
func (n *normaliser) rewriteBodies(change func(body []ir.Stmt, params []*ir.Var) []ir.Stmt) (changed bool, _ error) {
	n.bindings = map[*ir.Var]int{}
	var bodies []*[]ir.Stmt
	params := map[*[]ir.Stmt][]*ir.Var{}
	ir.Reach(n.Main, func(node ir.Node) {
		n.work += nodeWork / 4
		ir.Binds(node, func(v *ir.Var) { n.bindings[v]++ })
		switch node := node.(type) {
		case *ir.Func:
			bodies, params[&node.Body] = append(bodies, &node.Body), node.Params
		case *ir.Block:
			bodies = append(bodies, &node.Body)
		case *ir.Loop:
			bodies = append(bodies, &node.Body)
		case *ir.If:
			bodies = append(bodies, &node.Else)
			for i := range node.Arms {
				bodies = append(bodies, &node.Arms[i].Body)
			}
		}
	})
	for _, body := range slices.Backward(bodies) { // inner ones first, since a change copies them
		if after := change(*body, params[body]); after != nil {
			*body, changed = after, true
		}
		if err := n.pay(); err != nil {
			return false, err
		}
	}
	if changed {
		return true, n.infer()
	}
	return false, nil
}

// let returns s if it gives a variable its only value, and no def reads that.
func (n *normaliser) let(s ir.Stmt) *ir.Assign {
	if let, ok := s.(*ir.Assign); ok && let.Var != nil && !let.Var.Global && n.bindings[let.Var] == 1 {
		return let
	}
	return nil
}

// isPure reports whether x can be evaluated anywhere that its variables have their values,
// any number of times.
func (n *normaliser) isPure(x ir.Expr) bool {
	n.work += nodeWork * int64(size(x)) / 4
	return ir.TraitsOf(x) == 0 && n.Facts.Harmless(x)
}

// readsAny reports whether some variables are read in n itself.
func readsAny(n ir.Node, vars map[*ir.Var]bool) bool {
	return ir.ContainsFunc(n, func(read *ir.Read) bool { return vars[read.Var] })
}

// rewriterOf returns a Rewriter for the statements that read some variables. It leaves a
// show its label, which is what tells one result from another.
func rewriterOf(vars map[*ir.Var]bool, expr func(ir.Expr, ir.Rewriter) ir.Expr) ir.Rewriter {
	var r ir.Rewriter
	r.Expr = func(x ir.Expr) ir.Expr { return expr(x, r) }
	r.Body = func(body []ir.Stmt) []ir.Stmt {
		body = slices.Clone(body)
		for i, s := range body {
			if !readsAny(s, vars) {
				continue
			}
			body[i] = r.Parts(s)
			if show, ok := s.(*ir.Show); ok {
				body[i].(*ir.Show).Label = show.Label
			}
		}
		return body
	}
	return r
}

// sumOf returns the sum of some terms.
func sumOf(at ir.At, terms []ir.Step) ir.Expr {
	switch {
	case terms[0].Op == rule.Sub:
		return &ir.Fold{At: at, First: constant(at, val.Int(0)), Steps: terms}
	case len(terms) == 1:
		return terms[0].X
	}
	return &ir.Fold{At: at, First: terms[0].X, Steps: terms[1:]}
}

func terms(x *ir.Fold) []ir.Step {
	return append([]ir.Step{{At: x.At, Op: rule.Add, X: x.First}}, x.Steps...)
}

// leadingSum splits a fold into the terms of the sum of numbers that it starts with, and
// the steps after that.
func (n *normaliser) leadingSum(x *ir.Fold) (sum, rest []ir.Step) {
	all := terms(x)
	end := slices.IndexFunc(all, func(term ir.Step) bool {
		return !term.Adds() || !n.Facts.Of(term.X).Is(facts.Numeric)
	})
	if end < 0 {
		end = len(all)
	}
	return all[:end:end], all[end:]
}

// then returns x with some more steps.
func then(at ir.At, x ir.Expr, steps []ir.Step) ir.Expr {
	if len(steps) == 0 {
		return x
	}
	return &ir.Fold{At: at, First: x, Steps: steps}
}

func size(n ir.Node) (nodes int) {
	ir.Walk(n, func(ir.Node) { nodes++ })
	return nodes
}

func reads(n ir.Node, v *ir.Var) (times int) {
	ir.Walk(n, func(n ir.Node) {
		if read, ok := n.(*ir.Read); ok && read.Var == v {
			times++
		}
	})
	return times
}
