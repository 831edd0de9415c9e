package report

import (
	"math"

	"github.com/dice/dice/runtime"
)

// A grid places series by two settings, or by one setting and their own labels.
type grid struct {
	title, rowName string
	rows, columns  []string
	group          []*series
	at             map[[2]string]*series
}

// findGrid returns the grid that a group fills at least half of, if there is one.
func findGrid(group []*series) (*grid, bool) {
	g := &grid{group: group, at: map[[2]string]*series{}}
	seenRows, seenColumns := map[string]bool{}, map[string]bool{}
	for _, s := range group {
		swept := s.label.swept()
		if len(swept) == 0 {
			return nil, false
		}
		row, column := swept[0].Value, s.label.base
		g.rowName = swept[0].Name
		if len(swept) == 2 {
			g.title, column = s.label.stem(), heading(swept[1])
		}
		if g.at[[2]string{row, column}] != nil {
			return nil, false
		}
		if !seenRows[row] {
			g.rows = append(g.rows, row)
		}
		if !seenColumns[column] {
			g.columns = append(g.columns, column)
		}
		g.at[[2]string{row, column}], seenRows[row], seenColumns[column] = s, true, true
	}
	return g, len(g.rows) > 1 && len(g.columns) > 1 && len(g.rows)*len(g.columns) <= 2*len(group)
}

// gridTable has one cell for each series. The subject says what the cells are.
func (l layout) gridTable(g *grid, subject string, cell func(*series) Cell) Table {
	t := Table{Title: g.title, Columns: []Column{{Left: true}}, Notes: l.methodNotes(g.group)}
	if subject != "" {
		t.Title += ": " + subject
	}
	names := t.sweepRows(g.rowName, g.rows)
	if shape := g.group[0].shape; shape == shapeBoolean || shape == shapeFew {
		t.plot.yName, t.plot.percent = "chance", true
	} else {
		t.plot.yName = subject
	}
	for k, name := range g.columns {
		t.Columns = append(t.Columns, Column{Name: name, Series: k, plotted: true})
	}
	for i, name := range g.rows {
		row := []Cell{names[i]}
		for _, column := range g.columns {
			c := Cell{y: math.NaN()}
			if s := g.at[[2]string{name, column}]; s != nil {
				c = cell(s)
			}
			row = append(row, c)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// gridTables lays out a grid, if the shape and the view have one figure for a cell.
func (l layout) gridTables(g *grid) []Table {
	switch g.group[0].shape {
	case shapeBoolean:
		return []Table{l.gridTable(g, "", func(s *series) Cell { return l.chanceCell(s, s.weightOf(runtime.Bool(true))) })}
	case shapeLone:
		return []Table{l.gridTable(g, "", l.loneCell)}
	case shapeNumeric:
		if l.View != Exactly || l.All {
			return nil
		}
		t := l.gridTable(g, "mean", l.meanCell)
		t.Notes = append(t.Notes, l.abridged([]string{"each cell is the mean of a distribution"})...)
		return []Table{t}
	case shapeFew:
		var tables []Table
		outcomes, _ := sharedOutcomes(g.group)
		for k, v := range outcomes {
			tables = append(tables, l.gridTable(g, l.outcomeName(g.group[0], v), func(s *series) Cell {
				return l.chanceCell(s, l.weightsOf(s, outcomes)[k])
			}))
		}
		return tables
	default:
		return nil
	}
}

// loneCell returns a certain value so that it can be compared with its neighbours.
func (l layout) loneCell(s *series) Cell {
	if x, _ := s.values[0].Rat(); s.isFraction() && !l.All {
		return l.figureCell(x, true)
	}
	return l.valueCell(s, s.values[0])
}
