package ast

import (
	"strings"
	"unicode/utf8"
)

// A Source is a program's text, in UTF-8 with no byte order mark and with
// every line end an LF.
type Source struct {
	Name string // the file's name, or a stand-in such as <expr>
	Text string
}

// A Span is the bytes of a [Source] from Start up to End.
type Span struct{ Start, End int }

// Extent returns s, so that every node that embeds a Span is a [Node].
func (s Span) Extent() Span { return s }

// Diagnose returns a diagnostic that points at a span of the source. The hint
// may be empty.
func (s *Source) Diagnose(at Span, message, hint string) Diagnostic {
	start := min(max(at.Start, 0), len(s.Text))
	lineStart := strings.LastIndexByte(s.Text[:start], '\n') + 1
	line, _, _ := strings.Cut(s.Text[lineStart:], "\n")
	end := min(max(at.End, start), lineStart+len(line))
	return Diagnostic{
		File:    s.Name,
		Line:    strings.Count(s.Text[:lineStart], "\n") + 1,
		Column:  utf8.RuneCountInString(s.Text[lineStart:start]) + 1,
		Length:  utf8.RuneCountInString(s.Text[start:end]),
		Excerpt: line,
		Message: message,
		Hint:    hint,
	}
}
