package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const eof = -1

// A cursor reads the characters outside texts, labels and comments, where
// typographic forms stand for ASCII ones. Copy it to look ahead.
type cursor struct {
	text string
	pos  int
}

// next consumes a character and returns the one that it stands for.
func (c *cursor) next() rune {
	for c.pos < len(c.text) {
		if b := c.text[c.pos]; b < utf8.RuneSelf {
			c.pos++
			return rune(b)
		}
		if r := c.raw(); !isIgnored(r) {
			return fold(r)
		}
	}
	return eof
}

// raw consumes a character and returns it as it is.
func (c *cursor) raw() rune {
	r, size := utf8.DecodeRuneInString(c.text[c.pos:])
	if size == 0 {
		return eof
	}
	c.pos += size
	return r
}

func (c *cursor) peek() rune {
	ahead := *c
	return ahead.next()
}

// accept consumes s, which is in lower-case ASCII, if it comes next in either case.
func (c *cursor) accept(s string) bool {
	ahead := *c
	for i := range len(s) {
		if lower(ahead.next()) != rune(s[i]) {
			return false
		}
	}
	*c = ahead
	return true
}

// sees reports whether accept would succeed.
func (c *cursor) sees(s string) bool {
	ahead := *c
	return ahead.accept(s)
}

// take consumes the characters that satisfy ok, and returns what they stand for.
func (c *cursor) take(ok func(rune) bool) string {
	start, count := c.pos, 0
	for ahead := *c; ok(ahead.next()); count++ {
		*c = ahead
	}
	taken := c.text[start:c.pos]
	if len(taken) == count {
		return taken
	}
	return strings.Map(func(r rune) rune {
		if isIgnored(r) {
			return -1
		}
		return fold(r)
	}, taken)
}

func isIgnored(r rune) bool { return r == '\u200B' || r == '\uFEFF' }

func fold(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '−', r == '–':
		return '-'
	case r == '×':
		return '*'
	case r == '÷':
		return '/'
	}
	return r
}

// lower folds the case of the letters that keywords and dice notation use, and
// no others: the Kelvin sign is not a k.
func lower(r rune) rune {
	if r >= 'A' && r <= 'Z' || r == 'К' || r == 'Д' {
		return r + 'a' - 'A'
	}
	return r
}

func isBlank(r rune) bool     { return r != '\n' && unicode.IsSpace(r) }
func isDigit(r rune) bool     { return r >= '0' && r <= '9' }
func isNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func isNamePart(r rune) bool {
	return isNameStart(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}
