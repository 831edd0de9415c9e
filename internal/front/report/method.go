package report

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

// methodNotes returns a line for each way in which some of a group are not exact.
func (l layout) methodNotes(group []*series) (notes []string) {
	type way struct {
		method   runtime.Method
		figure   bool
		estimate runtime.Estimate
	}
	inexact := slices.DeleteFunc(slices.Clone(group), (*series).exact)
	for _, alike := range groupBy(inexact, func(s *series) way {
		estimate, _ := s.odds.Estimate()
		return way{s.odds.Method(), s.isFigure(), estimate}
	}) {
		note := alike[0].odds.Method().String()
		if len(alike) < len(group) {
			note += " (" + someLabels(alike) + ")"
		}
		notes = append(notes, note+": "+l.explain(alike))
	}
	return notes
}

func someLabels(group []*series) string {
	const most = 4
	text := joinEach(group[:min(len(group), most)], func(s *series) string { return display.Shorten(s.label.String(), 40) }, "; ")
	if len(group) > most {
		text += "; and " + count(len(group)-most) + " more"
	}
	return text
}

// explain says what is inexact about series that share a method.
func (l layout) explain(alike []*series) string {
	first := alike[0]
	e, estimated := first.odds.Estimate()
	switch {
	case first.isFigure() && estimated:
		return "the figure comes from rolling, so its last digits may be wrong"
	case first.isFigure():
		return "the figure covers only the paths that were followed"
	case estimated:
		return fmt.Sprintf("%s rolls from seed %d, ±%.2g%% at 95%% confidence; %s", count(e.Samples), e.Seed, 100*e.Margin, display.Printable(e.Reason))
	}
	most, bound := first.remaining, ""
	for _, s := range alike[1:] {
		if s.remaining.Cmp(most) != 0 {
			most, bound = slices.MaxFunc([]*big.Rat{most, s.remaining}, (*big.Rat).Cmp), "up to "
		}
	}
	chance := percent(most.Num(), most.Denom(), l.digits())
	if l.All || digitsOf(most.Denom()) < l.width()/8 {
		chance += " (" + most.RatString() + ")"
	}
	return "paths with a chance of " + bound + chance + " in all were not followed"
}

// abridged returns a note on what a table leaves out, and how to see it.
func (l layout) abridged(omissions []string) []string {
	if len(omissions) == 0 {
		return nil
	}
	if l.AllFlag != "" {
		omissions = append(omissions, l.AllFlag+" shows everything")
	}
	return []string{strings.Join(omissions, "; ")}
}
