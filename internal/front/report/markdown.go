package report

import (
	"slices"
	"strings"

	"github.com/dice/dice/internal/core/display"
)

const markdownBar = 20

func writeMarkdown(out sink, tables []Table) {
	var paragraphs []string
	for _, t := range tables {
		if title := strings.TrimSpace(t.Title); title != "" {
			paragraphs = append(paragraphs, "**"+escapeMarkdown(title)+"**")
		}
		paragraphs = append(append(paragraphs, markdownTable(t)), each(t.Notes, escapeMarkdown)...)
	}
	out.print(strings.Join(paragraphs, "\n\n") + "\n")
}

// markdownTable draws bars only in columns of their own, where they line up.
func markdownTable(t Table) string {
	texts := t.textWidths()
	rows := [][]string{each(t.Columns, func(c Column) string { return escapeMarkdown(c.Name) }), make([]string, len(t.Columns))}
	isBar := func(i int) bool { return t.Columns[i].Bars && texts[i] == 0 }
	for _, cells := range slices.Concat(t.Rows, t.Foot) {
		row := each(cells, func(c Cell) string { return escapeMarkdown(c.Text) })
		for i := range row {
			if isBar(i) {
				row[i] = bar(cells[i].Bar, markdownBar)
			}
		}
		rows = append(rows, row)
	}
	for i, column := range t.Columns {
		room, left := len(":--"), column.Left || isBar(i)
		for _, row := range rows {
			room = max(room, min(display.Width(row[i]), longestBar))
		}
		if rows[1][i] = strings.Repeat("-", room-1) + ":"; left {
			rows[1][i] = ":" + strings.Repeat("-", room-1)
		}
		for _, row := range rows {
			row[i] = pad(row[i], room, left)
		}
	}
	return joinEach(rows, func(row []string) string { return "| " + strings.Join(row, " | ") + " |" }, "\n")
}

// escapeMarkdown keeps a text from becoming markup, a link or a mention. It is
// never put at the start of a line, where more characters would be special.
func escapeMarkdown(s string) string {
	var b strings.Builder
	for i, r := range s {
		if strings.ContainsRune("\\`*_[]<>|&~$#@", r) || strings.HasPrefix(s[i:], "://") || r == '.' && strings.HasSuffix(s[:i], "www") {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
