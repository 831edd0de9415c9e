package report

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/dice/dice/internal/core/display"
)

//go:embed page.css
var pageStyle string

// escape keeps a printable text from becoming markup, in an element or an attribute.
func escape(s string) string {
	if !strings.ContainsAny(s, `&<>"'`) {
		return s
	}
	for _, pair := range [...][2]string{{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {`"`, "&#34;"}, {"'", "&#39;"}} {
		s = strings.ReplaceAll(s, pair[0], pair[1])
	}
	return s
}

// writeHTML prints a page that needs nothing else, and is allowed to load nothing.
func writeHTML(ctx context.Context, out sink, tables []Table, opts Options) {
	title := display.Printable(opts.Title)
	if len(tables) > 0 {
		title = cmp.Or(title, tables[0].Title)
	}
	out.print(fmt.Sprintf(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>%s</title>
<style>
%s</style>
</head>
<body>
`, escape(display.Shorten(cmp.Or(title, "Odds"), longestText)), pageStyle))
	if opts.Title != "" {
		out.print("<h1>" + escape(title) + "</h1>\n")
	}
	for _, t := range tables {
		t = t.drawable()
		out.print("<section>\n")
		if t.Title != "" {
			out.print("<h2>" + escape(t.Title) + "</h2>\n")
		}
		out.print(t.chartOn(&canvas{ctx: ctx}))
		t.writeHTML(out.print)
		out.print("</section>\n")
	}
	out.print("</body>\n</html>\n")
}

// HTML returns the table, its notes and no title as elements to put in a page.
// They have no script and no style of their own, but these classes: scroll on a
// div round the table, left on cells, bar on a cell that holds only a bar's svg,
// and note on each note's p.
func (t Table) HTML() string {
	var b strings.Builder
	t.writeHTML(func(markup string) { b.WriteString(markup) })
	return b.String()
}

func (t Table) writeHTML(write func(string)) {
	write("<div class=\"scroll\"><table>\n")
	texts := t.textWidths()
	part := func(name, tag string, rows ...[]Cell) {
		write("<" + name + ">\n")
		for _, row := range rows {
			write("<tr>")
			for i, cell := range row {
				write(htmlCell(tag, t.Columns[i], cell, t.Columns[i].Bars && texts[i] == 0))
			}
			write("</tr>\n")
		}
		write("</" + name + ">\n")
	}
	if heading := t.heading(); heading != nil {
		part("thead", "th", heading)
	}
	if part("tbody", "td", t.Rows...); len(t.Foot) > 0 {
		part("tfoot", "td", t.Foot...)
	}
	write("</table></div>\n")
	for _, note := range t.Notes {
		write(`<p class="note">` + escape(note) + "</p>\n")
	}
}

func htmlCell(tag string, column Column, cell Cell, isBar bool) string {
	attributes, content := "", escape(cell.Text)
	if isBar {
		attributes = ` class="bar"`
	} else if column.Left {
		attributes = ` class="left"`
	}
	if cell.Exact != "" {
		attributes += ` title="` + escape(cell.Exact) + `"`
	}
	if isBar && cell.Bar > 0 {
		content = fmt.Sprintf(`<svg width="100%%" height="12" aria-hidden="true"><rect width="%.1f%%" height="12" fill="%s"/></svg>`, 100*cell.Bar, colour(column.Series))
	}
	return "<" + tag + attributes + ">" + content + "</" + tag + ">"
}
