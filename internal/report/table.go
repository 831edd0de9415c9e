package report

// A Table is some results laid out for people. Its strings are plain text with no
// control characters, and still have to be escaped for HTML.
type Table struct {
	Title string // may be empty
	// Columns[0] names the rows. If no column has a name, there is no heading.
	Columns []Column
	Rows    [][]Cell // each with a cell for each column
	Foot    [][]Cell // the same, for figures under results that stand side by side
	// Notes are lines to go below: a lone result's figures, what was grouped or left
	// out, and the method of whatever is not exact.
	Notes []string
}

// A Column describes the cells at one place in each row.
type Column struct {
	Name string
	// Left aligns the cells on the left, as for labels, rather than the right.
	Left bool
	// Bars asks for each cell's bar to be drawn, where there is room.
	Bars bool
	// Series picks the colour of the bars, from 0, to match the table's chart.
	Series int
}

// A Cell is one entry of a table.
type Cell struct {
	Text string
	// Exact is the fraction that Text rounds, to show on hover. It may be empty.
	Exact string
	// Bar is the length of the cell's bar, from 0 to 1.
	Bar float64
}

// Tables lays results out in opts.View. Those that can be compared share a table,
// and a tuple has a further table for its members.
func Tables(results []Result, opts Options) []Table {
	var tables []Table
	for _, r := range results {
		t := Table{Title: printable(r.Label), Columns: []Column{{}, {}}}
		for v, w := range r.Odds.All() {
			t.Rows = append(t.Rows, []Cell{{Text: printable(r.Odds.Text(v))}, {Text: w.String() + "/" + r.Odds.Denominator().String()}})
		}
		tables = append(tables, t)
	}
	return tables
}

// Chart returns the table's chart as an svg element to put in a page, or "" if it
// has none. The element has no script and no style sheet: it scales to its box,
// and draws its text and axes in the page's current colour.
func (t Table) Chart() string { return "" }

// HTML returns the table, its notes and no title as elements to put in a page.
// They have no script and no style of their own.
func (t Table) HTML() string { return "" }
