package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// ordered lists the texts among each result's outcomes as they first appear in
// the source.
func (p *Program) ordered(results []*Odds) []*Odds {
	var place func(string) int
	for _, o := range results {
		o.momentWork = p.limits.OddsWork / int64(len(results))
		first, texts := textsOf(o.table)
		if len(texts) < 2 {
			continue
		}
		if place == nil {
			place = textPlaces(p.ir)
		}
		places := make([]int, len(texts))
		for i, text := range texts {
			places[i] = place(text.Text())
		}
		o.order = make([]int, o.Len())
		for i := range o.order {
			o.order[i] = i
		}
		slices.SortStableFunc(o.order[first:first+len(texts)], func(a, b int) int { return cmp.Compare(places[a-first], places[b-first]) })
	}
	return results
}

func textsOf(t *table.Table) (first int, texts []val.Value) {
	byKind := func(v val.Value, kind val.Kind) int { return cmp.Compare(v.Kind(), kind) }
	first, _ = slices.BinarySearchFunc(t.Values(), val.KindText, byKind)
	end, _ := slices.BinarySearchFunc(t.Values(), val.KindTuple, byKind)
	return first, t.Values()[first:end]
}

// mostPatterns bounds the texts with inserts that each outcome is tried against.
const mostPatterns = 64

// textPlaces returns the function that gives a text its place: that of the first
// literal in the source that could have made it.
func textPlaces(program *ir.Program) func(string) int {
	plain, patterns := map[string]int{}, []int{}
	for i, parts := range slices.Backward(program.Texts) {
		if len(parts) == 1 {
			plain[parts[0]] = i
		} else {
			patterns = append(patterns, i)
		}
	}
	slices.Reverse(patterns)
	return func(text string) int {
		if i, ok := plain[text]; ok {
			return i
		}
		for _, i := range patterns[:min(len(patterns), mostPatterns)] {
			if fits(text, program.Texts[i]) {
				return i
			}
		}
		return len(program.Texts)
	}
}

// fits reports whether text is parts with anything at all between them.
func fits(text string, parts []string) bool {
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, text, found = strings.Cut(text, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
