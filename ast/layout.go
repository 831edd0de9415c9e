package ast

import (
	"strings"
	"unicode"
)

// A layout writes lines. It breaks them where the author did, as far as those
// places are among the gaps that the printer offers, and puts each comment in
// the first gap after it.
type layout struct {
	out      strings.Builder
	source   string
	comments []Span // those not yet written
	indent   int    // of the line being written
	inline   int    // how many of the enclosing nodes must stay on one line
}

// A spacing says whether a gap keeps the author's blank lines.
type spacing uint8

const (
	tight   spacing = iota // none: inside a statement
	opening                // all but one at its start: after an opening brace
	closing                // all but one at its end: before a closing brace
	loose                  // all: between statements
)

func (l *layout) write(texts ...string) {
	for _, s := range texts {
		l.out.WriteString(s)
	}
}

// slice returns a part of the source. A tree that was not parsed may have any spans.
func (l *layout) slice(from, to int) string {
	if from < 0 || from > to || to > len(l.source) {
		return ""
	}
	return l.source[from:to]
}

// spansLines reports whether the author broke the line between two places.
func (l *layout) spansLines(from, to int) bool { return strings.Contains(l.slice(from, to), "\n") }

// gap is a place where a line may be broken. It writes the break if the author
// made one between from and to, or a comment forces one, and otherwise space.
func (l *layout) gap(from, to, indent int, space string) {
	if l.breaks(from, to) {
		l.lineBreak(to, indent, indent, tight)
	} else {
		l.write(space)
	}
}

func (l *layout) breaks(from, to int) bool {
	return l.inline == 0 && (l.spansLines(from, to) || l.commentBefore(to))
}

func (l *layout) commentBefore(at int) bool { return len(l.comments) > 0 && l.comments[0].Start < at }

// lineBreak starts a line for the code at the given place, after the comments that precede it.
func (l *layout) lineBreak(at, commentIndent, indent int, s spacing) {
	blanks := s == loose || s == closing
	for first := true; l.commentBefore(at); first = false {
		c := l.comments[0]
		l.comments = l.comments[1:]
		if n := l.lineEndsBefore(c.Start); n == 0 && first && l.out.Len() > 0 {
			l.write("  ")
		} else {
			l.newLine(commentIndent, blanks && n > 1)
			blanks = s != tight
		}
		l.write(strings.TrimRightFunc(l.slice(c.Start, c.End), unicode.IsSpace))
	}
	l.newLine(indent, blanks && s != closing && l.lineEndsBefore(at) > 1)
}

func (l *layout) newLine(indent int, blank bool) {
	if l.out.Len() == 0 {
		return
	}
	if blank {
		l.write("\n")
	}
	l.indent = indent
	l.write("\n", strings.Repeat("  ", indent))
}

// lineEndsBefore counts the line ends in the space that leads up to a place.
func (l *layout) lineEndsBefore(at int) int {
	before := l.slice(0, at)
	code := strings.TrimRightFunc(before, unicode.IsSpace)
	return strings.Count(before[len(code):], "\n")
}
