package flow

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
)

// A summand is a term of a sum, with its sign.
type summand struct {
	x        ir.Expr
	negative bool
}

func isSum(steps []ir.Step) bool {
	return !slices.ContainsFunc(steps, func(s ir.Step) bool { return s.Op != rule.Add && s.Op != rule.Sub })
}

// summands appends the terms of x, going into sums within sums.
func summands(terms []summand, x ir.Expr, negative bool) []summand {
	fold, ok := x.(*ir.Fold)
	if !ok || !isSum(fold.Steps) {
		return append(terms, summand{x, negative})
	}
	terms = summands(terms, fold.First, negative)
	for _, step := range fold.Steps {
		terms = summands(terms, step.X, negative != (step.Op == rule.Sub))
	}
	return terms
}

func allNumeric(terms []summand, f *facts.Facts) bool {
	return !slices.ContainsFunc(terms, func(t summand) bool { return !f.Of(t.x).Is(facts.Numeric) })
}

// change reports whether x is the number v plus others that do not depend on it, and
// returns the bounds of what it adds.
func (b *builder) change(x ir.Expr, v *ir.Var) (_ interval.Interval, adds bool) {
	terms := summands(nil, x, false)
	own := slices.IndexFunc(terms, func(t summand) bool {
		read, ok := t.x.(*ir.Read)
		return ok && read.Var == v && !t.negative
	})
	if own < 0 || len(terms) < 2 || !allNumeric(terms, b.Facts) || !b.Facts.Var(v).Is(facts.Number) {
		return interval.None, false
	}
	change := interval.Point(0)
	for _, t := range slices.Delete(terms, own, own+1) {
		if ir.ContainsFunc(t.x, func(read *ir.Read) bool { return read.Var == v }) {
			return interval.None, false
		}
		if bounds := b.Facts.Of(t.x).Bounds(); t.negative {
			change = change.Sub(bounds)
		} else {
			change = change.Add(bounds)
		}
	}
	return change, true
}
