package report

import (
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/runtime"
)

const othersName = "(others)"

// weights yields the rows of an axis, each with the weight that s has there in a view.
// It keeps nothing, since with All there may be millions.
func (a *axis) weights(s *series, view View) iter.Seq2[span, *big.Int] {
	return func(yield func(span, *big.Int) bool) {
		next, before, others := 0, new(big.Int), new(big.Int)
		for i := range a.len() {
			sp, w := a.span(i), new(big.Int)
			for end := a.end(s, sp); next < end; next++ {
				w.Add(w, s.weight(next))
			}
			switch view {
			case AtLeast:
				before.Add(before, w)
				w.Add(w, s.mass).Sub(w, before)
			case AtMost:
				w.Set(before.Add(before, w))
			default:
			}
			if sp.kind == spanOthers {
				others.Add(others, w)
			} else if !yield(sp, w) {
				return
			}
		}
		if others.Sign() > 0 && !view.cumulative() {
			yield(span{kind: spanOthers}, others)
		}
	}
}

// end returns how many outcomes of s come before the end of a span.
func (a *axis) end(s *series, sp span) int {
	if len(s.values) == len(a.values) || sp.to == len(a.values) {
		return min(sp.to, len(s.values))
	}
	s.poll()
	end, _ := slices.BinarySearchFunc(s.values, a.values[sp.to], runtime.Value.Compare)
	return end
}

// axisTable starts a table whose rows are those of an axis.
func (l layout) axisTable(a *axis, s *series) Table {
	numeric := s.shape == shapeNumeric
	return Table{
		Columns: []Column{{Name: l.View.heading(), Left: !numeric}},
		plot:    plot{numbered: numeric, xName: l.View.heading(), yName: "chance", percent: true, outcomes: true, width: a.width, view: l.View},
	}
}

func (v View) heading() string { return [...]string{"value", "at least", "at most", "value"}[v] }

// spanCell names a row, and places it on a chart.
func (l layout) spanCell(s *series, a *axis, sp span) Cell {
	switch {
	case sp.kind == spanOthers:
		return Cell{Text: othersName, y: math.NaN()}
	case sp.to-sp.from > 1 && !l.View.cumulative():
		return Cell{Text: l.rangeText(s, a, sp), y: sp.x}
	}
	at := sp.from
	if l.View == AtMost {
		at = sp.to - 1
	}
	cell := l.valueCell(s, a.values[at])
	if math.IsNaN(sp.x) || !l.View.cumulative() {
		cell.y = sp.x
	}
	return cell
}

func (l layout) rangeText(s *series, a *axis, sp span) string {
	first, last := l.valueCell(s, a.values[sp.from]).Text, l.valueCell(s, a.values[sp.to-1]).Text
	switch sp.kind {
	case spanLowTail:
		return "≤" + last
	case spanHighTail:
		return "≥" + first
	default:
		return first + ".." + last
	}
}
