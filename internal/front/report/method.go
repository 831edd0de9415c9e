package report

import (
	"fmt"
	"math"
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
		nearBest bool
		estimate runtime.Estimate
		// The margin of a figure is in its own unit, so only those of one family share one.
		family string
		chance bool
	}
	inexact := slices.DeleteFunc(slices.Clone(group), (*series).exact)
	for _, alike := range groupBy(inexact, func(s *series) way {
		w := way{method: s.method, figure: s.isFigure(), nearBest: s.nearBest, estimate: s.estimate}
		if s.estimated() && s.isFigure() {
			w.family, w.chance, w.estimate.Margin = s.label.family(), s.isLoneChance(), 0
		}
		return w
	}) {
		notes = append(notes, alike[0].method.String()+among(alike, group)+": "+l.explain(alike))
	}
	if slices.ContainsFunc(inexact, l.isUnsettled) {
		notes = append(notes, "a mean with "+unsettled+" is not settled: rare values could be most of it")
	}
	if certain := slices.DeleteFunc(slices.Clone(group), func(s *series) bool { return !s.certain }); len(certain) > 0 {
		notes = append(notes, "estimated"+among(certain, group)+": no roll can change the value")
	}
	return append(notes, tallyNotes(group)...)
}

func (l layout) isUnsettled(s *series) bool {
	return s.estimated() && s.shape == shapeNumeric && l.statistics(s).margin == nil
}

// among names some of a group in brackets, unless they are all of it.
func among(some, group []*series) string {
	const most = 4
	if len(some) == len(group) {
		return ""
	}
	text := joinEach(some[:min(len(some), most)], func(s *series) string { return display.Shorten(s.label.String(), 40) }, "; ")
	if len(some) > most {
		text += "; and " + count(len(some)-most) + " more"
	}
	return " (" + text + ")"
}

// explain says what is inexact about series that share a method.
func (l layout) explain(alike []*series) string {
	first := alike[0]
	switch {
	case first.estimated():
		e := first.estimate
		text := fmt.Sprintf("%s rolls from seed %d, %s at 95%% confidence; %s", count(e.Samples), e.Seed, l.margin(alike), display.Printable(e.Reason))
		if first.nearBest {
			text += "; " + nearBest
		}
		return text
	case first.nearBest && (first.isFigure() || !slices.ContainsFunc(alike, func(s *series) bool { return s.rest.Sign() > 0 })):
		return nearBest
	case first.nearBest:
		return nearBest + "; " + l.notFollowed(alike)
	case first.isFigure():
		return "the figure covers only the paths that were followed"
	default:
		return l.notFollowed(alike)
	}
}

const nearBest = "the game is too large for exact play, so this rests on play whose mean is within 1e-9 of the best"

func (l layout) notFollowed(alike []*series) string {
	most, bound := greatest(alike, func(a, b *series) int {
		return new(big.Int).Mul(a.rest, b.den).Cmp(new(big.Int).Mul(b.rest, a.den))
	})
	chance := percent(most.rest, most.den, l.digits())
	if l.All || most.den.BitLen() <= reduceBits {
		if x := new(big.Rat).SetFrac(most.rest, most.den); l.All || digitsOf(x.Denom()) < l.width()/8 {
			chance += " (" + x.RatString() + ")"
		}
	}
	return "paths with a chance of " + bound + chance + " in all were not followed"
}

// margin returns that of the values of estimated figures, or else that of any probability.
func (l layout) margin(alike []*series) string {
	if slices.ContainsFunc(alike, func(s *series) bool { return s.shape != shapeLone || !l.hasMargin(s) }) {
		return percentMargin(alike[0].estimate.Margin)
	}
	widest, bound := greatest(alike, func(a, b *series) int { return a.statistics.margin.Cmp(b.statistics.margin) })
	margin := widest.statistics.margin
	switch f, _ := margin.Float64(); {
	case widest.isLoneChance():
		return bound + percentMargin(f)
	case f > 1e-4 && f < 1e6:
		return bound + "±" + margin.FloatString(max(1-int(math.Floor(math.Log10(f))), 0))
	default:
		return bound + "±" + scientific(margin.Num(), margin.Denom(), 2)
	}
}

func percentMargin(margin float64) string {
	return fmt.Sprintf("±%.2g%%", 100*margin)
}

func (l layout) hasMargin(s *series) bool {
	st := l.statistics(s)
	return st != nil && st.margin != nil && st.margin.Sign() > 0
}

// greatest returns the greatest of a group, and "up to " unless all are equal.
func greatest(group []*series, compare func(a, b *series) int) (most *series, bound string) {
	most = group[0]
	for _, s := range group[1:] {
		s.poll()
		order := compare(s, most)
		if order != 0 {
			bound = "up to "
		}
		if order > 0 {
			most = s
		}
	}
	return most, bound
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
