package ir

import (
	"slices"

	"github.com/dice/dice/eval/internal/rule"
)

// A Summand is a term of a sum, with its sign.
type Summand struct {
	X        Expr
	Negative bool
}

// Adds reports whether s adds or subtracts.
func (s Step) Adds() bool { return s.Op == rule.Add || s.Op == rule.Sub }

// Summands returns the terms of x, going into sums within sums.
func Summands(x Expr) []Summand { return appendSummands(nil, x, false) }

func appendSummands(terms []Summand, x Expr, negative bool) []Summand {
	fold, ok := x.(*Fold)
	if !ok || slices.ContainsFunc(fold.Steps, func(s Step) bool { return !s.Adds() }) {
		return append(terms, Summand{x, negative})
	}
	terms = appendSummands(terms, fold.First, negative)
	for _, step := range fold.Steps {
		terms = appendSummands(terms, step.X, negative != (step.Op == rule.Sub))
	}
	return terms
}

// Balance returns the terms of the sum that x starts with, less those of anything that it is
// then compared with. If they are numbers, x depends on them only through their total.
func (x *Fold) Balance() []Summand {
	n := 0
	for n < len(x.Steps) && x.Steps[n].Adds() {
		n++
	}
	terms := Summands(&Fold{First: x.First, Steps: x.Steps[:n]})
	if n < len(x.Steps) && x.Steps[n].Op.IsComparison() {
		terms = appendSummands(terms, x.Steps[n].X, true)
	}
	return terms
}
