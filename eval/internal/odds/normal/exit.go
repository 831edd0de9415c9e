package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
)

// A loop that is left only by returning its count, with something added, has one way out:
//
//	while true { n += 1; if … { return n + a } else if … { return n } }
//	while true { n += 1; if … { n = n + a; break } else if … { break } }; return n
func (n *normaliser) joinExits() error {
	_, err := n.rewriteBodies(func(body []ir.Stmt, _ []*ir.Var) []ir.Stmt {
		for i, s := range body {
			if loop, ok := s.(*ir.Loop); ok && loop.IsEndless() {
				if count := n.returnedCount(body[:i], loop); count != nil {
					joined := *loop
					joined.Body = breaking(loop.Body, count)
					return append(body[:i:i], &joined, &ir.Return{At: loop.At, X: read(loop.At, count)})
				}
			}
		}
		return nil
	})
	return err
}

// returnedCount returns the variable that every way out of a loop returns, with numbers added
// to it. It must start among some statements before the loop, so nothing else can see it.
func (n *normaliser) returnedCount(before []ir.Stmt, loop *ir.Loop) (count *ir.Var) {
	exits, ok := returns(loop.Body)
	if !ok || exits == nil {
		return nil
	}
	for _, exit := range exits {
		terms := ir.Summands(exit.X)
		first, ok := terms[0].X.(*ir.Read)
		if !ok || count != nil && first.Var != count || !n.Facts.AllNumeric(terms) {
			return nil
		}
		count = first.Var
	}
	starts := slices.ContainsFunc(before, func(s ir.Stmt) bool {
		assign, ok := s.(*ir.Assign)
		return ok && assign.Var == count
	})
	if !starts || count.Global || !n.Facts.Var(count).Is(facts.Number) {
		return nil
	}
	return count
}

// returns lists those of a loop's body. It declines if there is a break, or an inner loop
// that returns.
func returns(body []ir.Stmt) (all []*ir.Return, ok bool) {
	for _, s := range body {
		switch s := s.(type) {
		case *ir.Return:
			all = append(all, s)
		case *ir.Break:
			return nil, false
		case *ir.Loop:
			if ir.Contains[*ir.Return](s) {
				return nil, false
			}
		case *ir.If:
			for _, arm := range append(slices.Clip(s.Arms), ir.Arm{Body: s.Else}) {
				inner, ok := returns(arm.Body)
				if all = append(all, inner...); !ok {
					return nil, false
				}
			}
		}
	}
	return all, true
}

func breaking(body []ir.Stmt, count *ir.Var) (stmts []ir.Stmt) {
	r := ir.Rewriter{Expr: func(x ir.Expr) ir.Expr { return x }, Body: func(body []ir.Stmt) []ir.Stmt { return breaking(body, count) }}
	for _, s := range body {
		exit, ok := s.(*ir.Return)
		if !ok {
			stmts = append(stmts, r.Parts(s))
			continue
		}
		if _, alone := exit.X.(*ir.Read); !alone {
			stmts = append(stmts, &ir.Assign{At: exit.At, Var: count, X: exit.X})
		}
		stmts = append(stmts, &ir.Break{At: exit.At})
	}
	return stmts
}
