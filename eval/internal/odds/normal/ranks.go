package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Each question about a pool multiplies the states by its answers. So ranked dice of one pool
// that are only added up are asked for together:
//
//	n + nth(p, 3) + lowest(p)
//	n + sum(pool(lowest(highest(p, 3)), lowest(p)))
func (s *simplifier) addRanks(x *ir.Fold) ir.Expr {
	sum, rest := s.leadingSum(x)
	var pool *ir.Var
	var parts []ir.Expr
	others := slices.DeleteFunc(slices.Clone(sum), func(term ir.Step) bool {
		of, part := s.ranked(term.X)
		if of == nil || term.Op != rule.Add || pool != nil && of != pool {
			return false
		}
		pool, parts = of, append(parts, part)
		return true
	})
	all := &ir.Apply{At: x.At, Fn: rule.Union, Args: parts}
	if len(parts) < 2 || !s.Facts.Safe(all) {
		return x
	}
	return then(x.At, sumOf(x.At, append(others, ir.Step{At: x.At, Op: rule.Add, X: &ir.Total{At: x.At, X: all}})), rest)
}

// ranked returns the variable that x is the total of some ranked dice of, and those as a pool.
func (s *simplifier) ranked(x ir.Expr) (*ir.Var, ir.Expr) {
	total, totalled := x.(*ir.Total)
	if totalled {
		x = total.X
	}
	apply, ok := x.(*ir.Apply)
	if !ok || apply.Fn != rule.Nth && (!totalled || apply.Fn != rule.Highest && apply.Fn != rule.Lowest) {
		return nil, nil
	}
	pool, ok := apply.Args[0].(*ir.Read)
	if !ok || !s.Facts.Safe(apply) || !s.Facts.Of(pool).Item().Is(facts.Number) {
		return nil, nil
	}
	if apply.Fn == rule.Nth {
		above := &ir.Apply{At: apply.At, Fn: rule.Highest, Args: apply.Args}
		apply = &ir.Apply{At: apply.At, Fn: rule.Lowest, Args: []ir.Expr{above, constant(apply.At, val.Int(1))}}
	}
	return pool.Var, apply
}
