package odds

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// If all that is asked of a count of tries is tries <= 10, then 11 will do for any
// more. That gives a loop finitely many states, and so exact odds.
//
// A counter that is held down is part of every state, though, where a free one may
// stay an unseen sum. So the ceiling must be low unless a while does the counting.
const (
	ceilingInWhile = 1024
	ceilingInFor   = 32
)

type counterUse struct {
	other   int   // reads that are not yet accounted for
	highest int64 // constant that it is compared with
	allowed int64
	barred  bool
}

// findCeilings returns, for each variable of a def or the top level that only counts up
// and is only compared with constants, the value above which nothing changes.
func (b *builder) findCeilings(root *ir.Func) map[*ir.Var]val.Value {
	uses := map[*ir.Var]*counterUse{}
	of := func(v *ir.Var) *counterUse {
		if uses[v] == nil {
			uses[v] = &counterUse{highest: -1, barred: v.Global || v.Pooled}
		}
		return uses[v]
	}
	var visit func(n ir.Node, allowed int64)
	visit = func(n ir.Node, allowed int64) {
		switch n := n.(type) {
		case *ir.Loop:
			if allowed = max(allowed, ceilingInFor); n.IsWhile() {
				allowed = ceilingInWhile
			}
		case *ir.Show:
			if !b.wants(n) {
				visit(n.Label, allowed)
				return
			}
		case *ir.Read:
			of(n.Var).other++
		case *ir.Assign:
			if v, step, by := withConstant(n.X); v != nil && v == n.Var && step == rule.Add && by >= 0 {
				of(v).other--
				of(v).allowed = max(of(v).allowed, allowed)
			}
		case *ir.Fold:
			if v, step, bound := withConstant(n); v != nil && (step.IsComparison() || step == rule.Min) && allowed == 0 {
				of(v).other--
				of(v).highest = max(of(v).highest, bound, 0)
			}
		}
		ir.Children(n, func(child ir.Node) { visit(child, allowed) })
	}
	visit(root, 0)
	found := map[*ir.Var]val.Value{}
	for v, use := range uses {
		if !use.barred && use.other == 0 && use.highest >= 0 && use.highest < use.allowed {
			found[v] = val.Int(use.highest + 1)
		}
	}
	return found
}

// withConstant takes apart a variable, an operation and a small whole number.
func withConstant(x ir.Expr) (v *ir.Var, op rule.Op, n int64) {
	fold, ok := x.(*ir.Fold)
	if !ok || len(fold.Steps) != 1 {
		return nil, 0, 0
	}
	if n, ok = ir.SmallConstant(fold.Steps[0].X); !ok {
		return nil, 0, 0
	}
	return ir.VariableOf(fold.First), fold.Steps[0].Op, n
}

// heldDown returns what an assignment stores, under its variable's ceiling.
func (b *builder) heldDown(s *ir.Assign) ir.Expr {
	ceiling, ok := b.ceilings[s.Var]
	// Adding 0 is left alone, since that can also be done to a tuple.
	if v, op, by := withConstant(s.X); !ok || v != s.Var || op != rule.Add || by == 0 {
		return s.X
	}
	return &ir.Fold{At: s.At, First: s.X, Steps: []ir.Step{{At: s.At, Op: rule.Min, X: &ir.Const{At: s.At, Value: ceiling}}}}
}
