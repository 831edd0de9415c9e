package ast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	excerptWidth = 76 // the most characters of a line that are shown
	excerptLead  = 30 // how many of them come before the place, when a line is cut
	outerCalls   = 3  // how many lines are kept from the end of a long chain of calls
	innerCalls   = 7  // and from its start
)

// Note returns the diagnostic as a note, in the form of [Error.Report].
func (d Diagnostic) Note() string { return d.report("note: ") }

// Report returns the error as a person should see it, on several lines with no
// final line end: the place and the message, the source line with carets under
// the fault, the hint, and the calls in progress. It is safe to print on a
// terminal: control characters are shown as escapes.
func (e *Error) Report() string {
	return strings.Join(append([]string{e.report("")}, callLines(e.Calls)...), "\n")
}

func (d Diagnostic) report(kind string) string {
	head := kind + printable(d.Message)
	if d.Line > 0 {
		head = d.place() + ": " + head
	}
	lines := []string{head}
	if strings.TrimSpace(d.Excerpt) != "" {
		excerpt, carets := d.pointer()
		lines = append(lines, "  "+excerpt, "  "+carets)
	}
	for line := range strings.Lines(d.Hint) {
		lines = append(lines, printable(strings.TrimSuffix(line, "\n")))
	}
	return strings.Join(lines, "\n")
}

func (d Diagnostic) place() string {
	return fmt.Sprintf("%s:%d:%d", printable(d.File), d.Line, d.Column)
}

// pointer returns the part of the excerpt around the place, and the carets to go under it.
func (d Diagnostic) pointer() (excerpt, carets string) {
	line := []rune(d.Excerpt)
	start := min(max(d.Column-1, 0), len(line))
	from := max(min(start-excerptLead, len(line)-excerptWidth), 0)
	to := min(from+excerptWidth, len(line))
	end := start + min(max(d.Length, 0), to-start)

	before, meant, after := printable(string(line[from:start])), printable(string(line[start:end])), printable(string(line[end:to]))
	if from > 0 {
		before = "…" + before
	}
	if to < len(line) {
		after += "…"
	}
	return strings.TrimRight(before+meant+after, " "),
		strings.Repeat(" ", width(before)) + strings.Repeat("^", max(width(meant), 1))
}

// callLines describes a chain of calls, folding the repeats of a recursion and
// the middle of whatever is still long.
func callLines(calls []Diagnostic) (lines []string) {
	var counts []int // how many calls each line stands for
	for len(calls) > 0 {
		call := calls[0]
		n := slices.IndexFunc(calls, func(c Diagnostic) bool { return c != call })
		if n < 0 {
			n = len(calls)
		}
		line := fmt.Sprintf("  in %s, called at %s", printable(call.Message), call.place())
		if n > 1 {
			line += fmt.Sprintf(" (%d times)", n)
		}
		lines, counts, calls = append(lines, line), append(counts, n), calls[n:]
	}
	if len(lines) <= innerCalls+1+outerCalls {
		return lines
	}
	hidden := 0
	for _, n := range counts[innerCalls : len(lines)-outerCalls] {
		hidden += n
	}
	return slices.Replace(lines, innerCalls, len(lines)-outerCalls, fmt.Sprintf("  … %d more calls", hidden))
}

// printable replaces whatever could move a terminal's cursor or reorder its text.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\t':
			b.WriteString("    ")
		case unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// width returns how many columns of a terminal s takes.
func width(s string) (columns int) {
	for _, r := range s {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf):
		case slices.ContainsFunc(wide[:], func(w [2]rune) bool { return w[0] <= r && r <= w[1] }):
			columns += 2
		default:
			columns++
		}
	}
	return columns
}

// wide has the blocks of East Asian characters and emoji, which take two columns.
var wide = [...][2]rune{
	{0x1100, 0x115F}, {0x2E80, 0x303E}, {0x3041, 0x4DBF}, {0x4E00, 0xA4CF}, {0xA960, 0xA97F},
	{0xAC00, 0xD7A3}, {0xF900, 0xFAFF}, {0xFE10, 0xFE19}, {0xFE30, 0xFE6F}, {0xFF01, 0xFF60},
	{0xFFE0, 0xFFE6}, {0x1F300, 0x1F64F}, {0x1F680, 0x1F6FF}, {0x1F7E0, 0x1F7F0}, {0x1F900, 0x1F9FF},
	{0x1FA70, 0x1FAFF}, {0x20000, 0x3FFFD},
}
