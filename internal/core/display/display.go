// Package display makes a script's text safe to print, and measures it.
package display

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// IsUnsafe reports whether r could move a terminal's cursor or reorder its text,
// or may not stand in XML.
func IsUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == 0xfffe || r == 0xffff || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Printable returns s with its unsafe characters as escapes, such as \n and \x1b.
func Printable(s string) string {
	if !strings.ContainsFunc(s, IsUnsafe) && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if IsUnsafe(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Source is [Printable] for a line of a program, whose tabs become spaces.
func Source(line string) string { return Printable(strings.ReplaceAll(line, "\t", "    ")) }
