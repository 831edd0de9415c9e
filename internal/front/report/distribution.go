package report

import (
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/display"
)

const othersName = "(others)"

// rows returns the names and the weights of the rows of an axis, in the view.
func (l layout) rows(a *axis, group []*series) (t Table, weights [][]*big.Int) {
	weights = make([][]*big.Int, len(group))
	others := new(big.Int) // only a series that stands alone has any
	for k, s := range group {
		for i, w := range accumulate(l.View, a.sums(s)) {
			if a.spans[i].kind == spanOthers {
				others.Add(others, w)
			} else {
				weights[k] = append(weights[k], w)
			}
		}
	}
	for _, sp := range a.spans {
		if sp.kind != spanOthers {
			t.Rows, t.plot.xs = append(t.Rows, []Cell{l.spanCell(group[0], a, sp)}), append(t.plot.xs, l.spanPlace(a, sp))
		}
	}
	if others.Sign() > 0 && !l.View.cumulative() {
		t.Rows, weights[0] = append(t.Rows, []Cell{{Text: othersName}}), append(weights[0], others)
	}
	numeric := group[0].shape == shapeNumeric
	if !numeric || !slices.ContainsFunc(t.plot.xs, isFinite) {
		t.plot.xs = nil
	}
	t.Columns = []Column{{Name: l.View.heading(), Left: !numeric}}
	t.plot.xName, t.plot.yName, t.plot.percent = t.Columns[0].Name, "chance", true
	t.plot.unit, t.plot.view = a.unit(), l.View
	return t, weights
}

func (v View) heading() string { return [...]string{"value", "at least", "at most", "value"}[v] }

func (l layout) spanCell(s *series, a *axis, sp span) Cell {
	first, last := l.valueCell(s, a.values[sp.from]), l.valueCell(s, a.values[sp.to-1])
	switch {
	case sp.to-sp.from == 1, l.View == AtLeast:
		return first
	case l.View == AtMost:
		return last
	case sp.kind == spanLowTail:
		return Cell{Text: "≤" + last.Text}
	case sp.kind == spanHighTail:
		return Cell{Text: "≥" + first.Text}
	default:
		return Cell{Text: first.Text + ".." + last.Text}
	}
}

func (l layout) spanPlace(a *axis, sp span) float64 {
	switch {
	case math.IsNaN(sp.x) || !l.View.cumulative():
		return sp.x
	case l.View == AtLeast:
		return position(a.values[sp.from])
	default:
		return position(a.values[sp.to-1])
	}
}

// singleTable has a row for each outcome of one series.
func (l layout) singleTable(s *series) Table {
	var a *axis
	if s.shape == shapeNumeric {
		a = l.numberAxis([]*series{s})
	} else {
		a = l.listAxis(s)
	}
	t, weights := l.rows(a, []*series{s})
	t.Title = s.label.String()

	const leastBars = 24 // columns kept for the percentages and the bars
	room := l.fractionRoom()
	var fractions []string
	for _, row := range t.Rows {
		room = min(room, l.width()-display.Width(row[0].Text)-leastBars)
	}
	for i, w := range weights[0] {
		// The fraction of a tail that was cut short tells nothing, and would widen every row.
		if s.shape == shapeNumeric && s.remaining.Sign() > 0 && !l.View.cumulative() && a.spans[i].isTail() {
			fractions = append(fractions, "")
			continue
		}
		text, ok := l.fraction(s, w, max(room, leastBars))
		if fractions = append(fractions, text); !ok {
			fractions, a.notes = nil, append(a.notes, "the fractions are too long to show")
			break
		}
	}

	t.Columns = append(t.Columns, Column{Name: "chance", plotted: true})
	if fractions != nil {
		t.Columns = append(t.Columns, Column{Name: fractionHeading(s)})
	}
	t.Columns = append(t.Columns, Column{Bars: true})
	for i, w := range weights[0] {
		chance := l.percentCell(s, w)
		if t.Rows[i][0].Text == othersName { // its bar would dwarf the rest
			chance.Bar, chance.y = 0, math.NaN()
		}
		if t.Rows[i] = append(t.Rows[i], chance); fractions != nil {
			t.Rows[i] = append(t.Rows[i], Cell{Text: fractions[i]})
		}
		t.Rows[i] = append(t.Rows[i], Cell{Bar: chance.Bar})
	}
	if s.shape == shapeNumeric {
		t.Notes = []string{l.figureLine(s)}
	}
	t.Notes = slices.Concat(t.Notes, l.methodNotes([]*series{s}), l.abridged(a.notes))
	t.stretchBars()
	return t
}

func (sp span) isTail() bool { return sp.kind == spanLowTail || sp.kind == spanHighTail }

func fractionHeading(group ...*series) string {
	if slices.ContainsFunc(group, func(s *series) bool { return !s.estimated() }) {
		return "fraction"
	}
	return "rolls"
}

// sideBySide has a column for each series of numbers. If their scales differ so
// much that one would lose its shape, each has a table instead.
func (l layout) sideBySide(group []*series) []Table {
	a := l.numberAxis(group)
	if len(group) == 1 || slices.ContainsFunc(group, a.flattens) {
		return each(group, l.singleTable)
	}
	t, weights := l.rows(a, group)
	var names []string
	t.Title, names = distinguish(group)
	for k, s := range group {
		t.Columns = append(t.Columns, Column{Name: names[k], Bars: true, Series: k, plotted: true})
		for i, w := range weights[k] {
			cell := Cell{}
			if w.Sign() > 0 || l.View.cumulative() {
				cell = l.chanceCell(s, w)
			}
			t.Rows[i] = append(t.Rows[i], cell)
		}
	}
	t.Foot, t.Notes = l.figureRows(group), append(l.methodNotes(group), l.abridged(a.notes)...)
	t.stretchBars()
	return []Table{t}
}

// flattens reports whether the axis groups all of s into a row or two.
func (a *axis) flattens(s *series) bool {
	row := func(i int) int {
		at := a.index(s.values[i])
		return slices.IndexFunc(a.spans, func(sp span) bool { return at < sp.to })
	}
	return len(s.values) > 2 && row(len(s.values)-1)-row(0) < 2
}

// stretchBars makes the longest bar full length.
func (t *Table) stretchBars() {
	longest := math.SmallestNonzeroFloat64
	for _, row := range t.Rows {
		for _, cell := range row {
			longest = max(longest, cell.Bar)
		}
	}
	for _, row := range t.Rows {
		for i := range row {
			row[i].Bar /= longest
		}
	}
}
