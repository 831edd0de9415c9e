package report

import (
	"math/big"
	"slices"
	"strings"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

// A spread is where a distribution of numbers lies, over the paths that were followed.
type spread struct {
	quantiles []quantile      // of the summaryShares
	modes     []runtime.Value // the first few, unless all will be printed
	modeCount int
	firmMode  bool // in truncated odds, the paths not followed cannot change it
}

const mostModes = 3

func (l layout) spread(s *series) *spread {
	if s.spread != nil {
		return s.spread
	}
	sp, most, second := new(spread), new(big.Int), new(big.Int)
	for i, v := range s.values {
		switch w := s.weight(i); w.Cmp(most) {
		case 1:
			second, most, sp.modes, sp.modeCount = most, w, append(sp.modes[:0], v), 1
		case 0:
			second = w
			if sp.modeCount++; sp.modeCount <= mostModes || l.All || l.Format == JSON {
				sp.modes = append(sp.modes, v)
			}
		default:
			if w.Cmp(second) > 0 {
				second = w
			}
		}
	}
	sp.firmMode = s.lacksOnlyRest() && new(big.Int).Add(second, s.rest).Cmp(most) < 0
	sp.quantiles = s.quantiles(l.summaryShares())
	s.spread = sp
	return sp
}

// lacksOnlyRest reports whether s is truncated, and all that it lists is true of the whole result.
func (s *series) lacksOnlyRest() bool { return s.truncated() && !s.isFigure() && !s.nearBest }

// figures are the cells that describe a series of numbers.
type figures struct {
	mean, sd, min, max Cell
	span               string // from min to max, without their marks
}

func (l layout) figures(s *series) figures {
	check(l.ctx.Err()) // thousands of short series would never use up their credit
	st := l.statistics(s)
	f := figures{mean: l.meanCell(s), min: l.valueCell(s, st.min), max: l.landmark(s, "≥", st.max)}
	f.sd.Text = doubt(st.wholeMoments) + decimalText(squareRoot(st.variance, l.digits()), l.digits())
	if f.span = f.min.Text + ".." + l.valueCell(s, st.max).Text; !st.wholeMin {
		f.min = l.landmark(s, "≤", st.min)
	}
	return f
}

func (l layout) meanCell(s *series) Cell {
	st := l.statistics(s)
	cell := l.figureCell(st.mean, st.wholeMoments && !st.rounded)
	switch {
	case st.rounded && st.wholeMoments: // it is still right to every digit shown
		cell.Text = strings.TrimPrefix(cell.Text, "≈")
	case s.estimated() && st.margin == nil:
		cell.Text += " " + unsettled
	case s.estimated():
		cell.Text += " ±" + decimalText(st.margin, l.digits())
	}
	return cell
}

// unsettled stands in place of the margin of a mean that has none.
const unsettled = "±?"

// landmark returns the cell for a quartile or the like. If the odds are not exact,
// a mark says how the true one relates to it.
func (l layout) landmark(s *series, mark string, v runtime.Value) Cell {
	cell := l.valueCell(s, v)
	if !s.exact() && mark != "" {
		cell.Text = mark + strings.TrimPrefix(cell.Text, "≈")
	}
	return cell
}

// doubt returns the mark for a figure that is not certain to be the true one.
func doubt(firm bool) string {
	if firm {
		return ""
	}
	return "≈"
}

// figureLine returns the figures of a series that has a table to itself.
func (l layout) figureLine(s *series) string {
	l.Fractions = false // the line has room for both
	f := l.figures(s)
	if exact := f.mean.Exact; strings.Contains(exact, "/") && (l.All || len(exact) <= l.width()/3) {
		f.mean.Text += " (" + exact + ")"
	}
	line := "mean " + f.mean.Text + ", sd " + f.sd.Text + ", range " + f.span
	switch s.method {
	case runtime.Truncated:
		line += " as far as it was followed"
	case runtime.Estimated:
		line += " in these rolls"
	case runtime.Exact:
	}
	if l.Percentiles != nil {
		line += "; percentiles " + joinEach(l.Percentiles, func(p Percentile) string { return p.String() + "%: " + l.quantileCell(s, p).Text }, ", ")
	}
	return line
}

// figureRows returns the figures to go under series that stand side by side.
func (l layout) figureRows(group []*series) [][]Cell {
	rows := [][]Cell{{{Text: "mean"}}, {{Text: "sd"}}, {{Text: "min"}}, {{Text: "max"}}}
	for _, s := range group {
		f := l.figures(s)
		for i, cell := range []Cell{f.mean, f.sd, f.min, f.max} {
			rows[i] = append(rows[i], cell)
		}
	}
	return slices.Insert(rows, len(rows)-1, each(l.Percentiles, func(p Percentile) []Cell {
		return append([]Cell{{Text: p.heading()}}, each(group, func(s *series) Cell { return l.quantileCell(s, p) })...)
	})...)
}

// summaryTable has a row of figures for each series of numbers.
func (l layout) summaryTable(group []*series) Table {
	t := l.listing(group)
	shares := l.summaryShares()
	for _, name := range slices.Concat([]string{"mean", "sd", "min"}, each(shares, Percentile.heading), []string{"max", "mode"}) {
		t.Columns = append(t.Columns, Column{Name: name, splits: l.Percentiles != nil})
	}
	for i, s := range group {
		f, cell := l.figures(s), func(p Percentile) Cell { return l.quantileCell(s, p) }
		t.Rows[i] = slices.Concat(t.Rows[i], []Cell{f.mean, f.sd, f.min}, each(shares, cell), []Cell{f.max, l.modeCell(s, l.spread(s))})
		place := func(p Percentile) float64 { return cell(p).y }
		q := each(quartiles, place)
		t.plot.boxes = append(t.plot.boxes, box{f.min.y, q[0], q[1], q[2], f.max.y, f.mean.y, each(l.Percentiles, place)})
	}
	t.plot.yName = "min, quartiles and max; the dot is the mean"
	if l.Percentiles != nil {
		t.plot.yName += display.Shorten("; the ticks are "+joinEach(l.Percentiles, Percentile.heading, ", "), 40)
	}
	return t
}

func (l layout) modeCell(s *series, sp *spread) Cell {
	switch sp.modeCount {
	case len(sp.modes):
		return Cell{Text: joinEach(sp.modes, func(v runtime.Value) string { return l.landmark(s, doubt(sp.firmMode), v).Text }, ", ")}
	case s.size:
		return Cell{Text: "all tie"}
	default:
		return Cell{Text: count(sp.modeCount) + " tie"}
	}
}
