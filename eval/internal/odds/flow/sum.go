package flow

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/interval"
)

// change reports whether x is the number v plus others that do not depend on it, and
// returns the bounds of what it adds.
func (b *builder) change(x ir.Expr, v *ir.Var) (_ interval.Interval, adds bool) {
	terms := ir.Summands(x)
	own := slices.IndexFunc(terms, func(t ir.Summand) bool {
		read, ok := t.X.(*ir.Read)
		return ok && read.Var == v && !t.Negative
	})
	if own < 0 || len(terms) < 2 || !b.Facts.AllNumeric(terms) || !b.Facts.Var(v).Is(facts.Number) {
		return interval.None, false
	}
	change := interval.Point(0)
	for _, t := range slices.Delete(terms, own, own+1) {
		if ir.ContainsFunc(t.X, func(read *ir.Read) bool { return read.Var == v }) {
			return interval.None, false
		}
		if bounds := b.Facts.Of(t.X).Bounds(); t.Negative {
			change = change.Sub(bounds)
		} else {
			change = change.Add(bounds)
		}
	}
	return change, true
}
