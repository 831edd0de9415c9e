package lex

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dice/dice/ast"
)

const saveAs = "save the program as plain text in UTF-8"

// Decode makes a source of a file's bytes, of which there may be maxSize.
func Decode(name, raw string, maxSize int) (*ast.Source, *ast.Error) {
	if len(raw) > maxSize {
		return nil, fault(&ast.Source{Name: name}, ast.ErrLimit, ast.Span{},
			fmt.Sprintf("the program is longer than the source size limit of %d bytes", maxSize), "")
	}
	text, whole := strings.TrimPrefix(raw, "\uFEFF"), true
	switch {
	case strings.HasPrefix(raw, "\xff\xfe\x00\x00"), strings.HasPrefix(raw, "\x00\x00\xfe\xff"):
		return nil, unreadable(name, "", "this file is in UTF-32")
	case strings.HasPrefix(raw, "\xff\xfe"):
		text, whole = fromUTF16(raw[2:], 1)
	case strings.HasPrefix(raw, "\xfe\xff"):
		text, whole = fromUTF16(raw[2:], 0)
	case looksLikeUTF16(raw):
		return nil, unreadable(name, "", "this file seems to be in UTF-16 with no byte order mark")
	}
	switch {
	case strings.Contains(text, "\x00"):
		return nil, unreadable(name, "", "this is a binary file, not a program: it holds a NUL byte")
	case !whole:
		return nil, unreadable(name, text, "invalid UTF-16: half of a character is missing")
	case !utf8.ValidString(text):
		n := validPrefix(text)
		return nil, unreadable(name, text[:n], fmt.Sprintf("invalid UTF-8: the byte 0x%02X is no character", text[n]))
	}
	return &ast.Source{Name: name, Text: withLF(text)}, nil
}

// unreadable returns an error that points just after the text that could be read.
func unreadable(name, read, message string) *ast.Error {
	src := &ast.Source{Name: name, Text: withLF(read)}
	end := len(src.Text)
	return fault(src, ast.ErrSyntax, ast.Span{Start: end, End: end}, message, saveAs)
}

func withLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// fromUTF16 decodes as much of raw as it can. high is the place, 0 or 1, of
// each unit's high byte.
func fromUTF16(raw string, high int) (text string, whole bool) {
	unit := func(i int) rune { return rune(raw[i+high])<<8 | rune(raw[i+1-high]) }
	out := make([]byte, 0, len(raw))
	for i := 0; i+1 < len(raw); i += 2 {
		r := unit(i)
		if utf16.IsSurrogate(r) {
			if i += 2; i+1 >= len(raw) {
				return string(out), false
			}
			if r = utf16.DecodeRune(r, unit(i)); r == utf8.RuneError {
				return string(out), false
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out), len(raw)%2 == 0
}

// looksLikeUTF16 reports whether raw starts with two ASCII characters of two bytes each.
func looksLikeUTF16(raw string) bool {
	ascii := func(b byte) bool { return b >= '\t' && b < utf8.RuneSelf }
	return len(raw) >= 4 &&
		(raw[0] == 0 && raw[2] == 0 && ascii(raw[1]) && ascii(raw[3]) ||
			raw[1] == 0 && raw[3] == 0 && ascii(raw[0]) && ascii(raw[2]))
}

func validPrefix(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return i
		}
	}
	return len(text)
}

func fault(src *ast.Source, kind error, at ast.Span, message, hint string) *ast.Error {
	return &ast.Error{Diagnostic: src.Diagnose(at, message, hint), Kind: kind}
}

// TooDeep returns the error for passing the nesting limit.
func TooDeep(src *ast.Source, at ast.Span, limit int) *ast.Error {
	return fault(src, ast.ErrLimit, at, fmt.Sprintf("this is deeper than the nesting limit of %d", limit),
		"name some of the parts with let or def")
}
