package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Two rolls that are only ever set against each other are one roll, their margin:
//
//	a = …; b = …; if a > b + 3 { … } else if a == b { … }
//	a = …; b = …; m = a - b; if m > 0 + 3 { … } else if m == 0 { … }
func (n *normaliser) nameMargins() error {
	rivals := n.findRivals()
	if len(rivals) == 0 {
		return nil
	}
	_, err := n.rewriteBodies(func(body []ir.Stmt, params []*ir.Var) (changed []ir.Stmt) {
		set := map[*ir.Var]bool{}
		// meet is called for each variable as it gets its value, before statement i.
		meet := func(b *ir.Var, i int) {
			a := rivals[b]
			set[b] = n.bindings[b] == 1 && !b.Global
			if set[a] && set[b] && i < len(body) {
				n.work += nodeWork * int64(size(&ir.If{Else: body[i:]}))
				changed = slices.Concat(body[:i], byMargin(a, b, body[i:]))
				body = changed
			}
		}
		for _, param := range params {
			meet(param, 0)
		}
		for i := 0; i != len(body); i++ { // which may grow
			if let := n.let(body[i]); let != nil {
				meet(let.Var, i+1)
			}
		}
		return changed
	})
	return err
}

// findRivals pairs the variables that are read several times, and always against each other.
func (n *normaliser) findRivals() map[*ir.Var]*ir.Var {
	against := map[*ir.Read]*ir.Var{}
	rivals, times := map[*ir.Var]*ir.Var{}, map[*ir.Var]int{}
	ir.Reach(n.Main, func(node ir.Node) {
		switch node := node.(type) {
		case *ir.Fold:
			if a, b := n.opposed(node); a != nil && against[a] == nil && against[b] == nil {
				against[a], against[b] = b.Var, a.Var
			}
		case *ir.Read: // which comes after the folds around it
			times[node.Var]++
			if times[node.Var] == 1 {
				rivals[node.Var] = against[node]
			} else if rivals[node.Var] != against[node] {
				rivals[node.Var] = nil
			}
		}
	})
	pairs := map[*ir.Var]*ir.Var{}
	for a, b := range rivals {
		if b != nil && rivals[b] == a && times[a] > 1 {
			pairs[a] = b
		}
	}
	return pairs
}

// opposed returns the first two numbers in variables that x subtracts or compares.
func (n *normaliser) opposed(x *ir.Fold) (a, b *ir.Read) {
	terms := x.Balance()
	n.work += nodeWork / 4 * int64(len(terms))
	if !n.Facts.AllNumeric(terms) {
		return nil, nil
	}
	for _, term := range slices.Backward(terms) {
		switch read, ok := term.X.(*ir.Read); {
		case !ok || !n.Facts.Var(read.Var).Is(facts.Number):
		case term.Negative:
			b = read
		default:
			a = read
		}
	}
	if a == nil || b == nil || a.Var == b.Var {
		return nil, nil
	}
	return a, b
}

// byMargin returns some statements that read a - b in place of a, and 0 in place of b.
func byMargin(a, b *ir.Var, body []ir.Stmt) []ir.Stmt {
	at, margin := body[0].Pos(), new(ir.Var)
	r := rewriterOf(map[*ir.Var]bool{a: true, b: true}, func(x ir.Expr, r ir.Rewriter) ir.Expr {
		switch v, _ := x.(*ir.Read); {
		case v != nil && v.Var == a:
			return read(v.At, margin)
		case v != nil && v.Var == b:
			return constant(v.At, val.Int(0))
		}
		return r.Operands(x)
	})
	difference := &ir.Fold{At: at, First: read(at, a), Steps: []ir.Step{{At: at, Op: rule.Sub, X: read(at, b)}}}
	return append([]ir.Stmt{&ir.Assign{At: at, Var: margin, X: difference}}, r.Body(body)...)
}
