package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// A style is the parameters of a terminal's escape sequence.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "33"
)

// paint returns s in a style, if colour is allowed.
func (o Options) paint(st style, s string) string {
	if !o.Color || s == "" {
		return s
	}
	return "\x1b[" + string(st) + "m" + s + "\x1b[0m"
}

// isUnsafe reports whether r could move a terminal's cursor or reorder its text,
// or may not stand in XML.
func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// printable returns s with its unsafe characters as escapes, such as \n and \x1b.
func printable(s string) string {
	if !strings.ContainsFunc(s, isUnsafe) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if isUnsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// width returns how many columns of a terminal a printable text takes.
func width(s string) int {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return uniseg.StringWidth(s)
		}
	}
	return len(s)
}

// shorten cuts the middle out of a printable text that is wider than room.
func shorten(s string, room int) string {
	total := width(s)
	if total <= room {
		return s
	}
	tailRoom := (room - 1) / 3
	head, rest, state, used := "", s, -1, 0
	for total-used > tailRoom && rest != "" {
		var columns int
		_, rest, columns, state = uniseg.FirstGraphemeClusterInString(rest, state)
		if used += columns; used < room-tailRoom {
			head = s[:len(s)-len(rest)]
		}
	}
	return head + "…" + rest
}

// wrap breaks a printable text at spaces into lines that fit room, where it can.
func wrap(s string, room int) (lines []string) {
	for word := range strings.SplitSeq(s, " ") {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(word) <= room {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
