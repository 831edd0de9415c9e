package report

import (
	"strings"

	"github.com/dice/dice/internal/core/display"
)

const markdownBar = 20

func writeMarkdown(out sink, tables []Table) {
	for i, t := range tables {
		if i > 0 {
			out.print("\n")
		}
		if title := strings.TrimSpace(t.Title); title != "" {
			out.print("**" + escapeMarkdown(title) + "**\n\n")
		}
		writeMarkdownTable(out, t.made(keptBytes))
		for _, note := range t.Notes {
			out.print("\n" + escapeMarkdown(note) + "\n")
		}
	}
}

// writeMarkdownTable draws bars only in columns of their own, where they line up.
func writeMarkdownTable(out sink, t Table) {
	texts := t.textWidths()
	isBar := func(i int) bool { return t.Columns[i].Bars && texts[i] == 0 }
	isLeft := func(i int) bool { return t.Columns[i].Left || isBar(i) }
	text := func(i int, cell Cell) string {
		if isBar(i) {
			return bar(cell.Bar, markdownBar)
		}
		return escapeMarkdown(cell.Text)
	}
	rooms := each(t.Columns, func(c Column) int { return max(len(":--"), display.Width(escapeMarkdown(c.Name))) })
	for row := range t.rowsAndFoot {
		for i, cell := range row {
			rooms[i] = max(rooms[i], display.Width(text(i, cell)))
		}
	}
	rooms = each(rooms, func(room int) int { return min(room, longestBar) })
	line := func(text func(i int) string) {
		for i, room := range rooms {
			out.print("| " + pad(text(i), room, isLeft(i)) + " ")
		}
		out.print("|\n")
	}
	line(func(i int) string { return escapeMarkdown(t.Columns[i].Name) })
	line(func(i int) string {
		if isLeft(i) {
			return ":" + strings.Repeat("-", rooms[i]-1)
		}
		return strings.Repeat("-", rooms[i]-1) + ":"
	})
	for row := range t.rowsAndFoot {
		line(func(i int) string { return text(i, row[i]) })
	}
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
