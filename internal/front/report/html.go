package report

import (
	"cmp"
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
func writeHTML(out sink, tables []Table, opts Options) {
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
		out.print("<section>\n")
		if t.Title != "" {
			out.print("<h2>" + escape(t.Title) + "</h2>\n")
		}
		out.print(t.Chart() + t.HTML() + "</section>\n")
	}
	out.print("</body>\n</html>\n")
}

// HTML returns the table, its notes and no title as elements to put in a page.
// They have no script and no style of their own, but these classes: scroll on a
// div round the table, left on cells, bar on a cell that holds only a bar's svg,
// and note on each note's p.
func (t Table) HTML() string {
	var b strings.Builder
	b.WriteString("<div class=\"scroll\"><table>\n")
	texts := t.textWidths()
	part := func(name, tag string, rows ...[]Cell) {
		b.WriteString("<" + name + ">\n")
		for _, row := range rows {
			b.WriteString("<tr>")
			for i, cell := range row {
				b.WriteString(htmlCell(tag, t.Columns[i], cell, t.Columns[i].Bars && texts[i] == 0))
			}
			b.WriteString("</tr>\n")
		}
		b.WriteString("</" + name + ">\n")
	}
	if heading := t.heading(); heading != nil {
		part("thead", "th", heading)
	}
	if part("tbody", "td", t.Rows...); len(t.Foot) > 0 {
		part("tfoot", "td", t.Foot...)
	}
	b.WriteString("</table></div>\n")
	for _, note := range t.Notes {
		b.WriteString(`<p class="note">` + escape(note) + "</p>\n")
	}
	return b.String()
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
