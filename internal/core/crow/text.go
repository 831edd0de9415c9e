package crow

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/val"
)

const (
	// maxText bounds the numbers that a text can make. Their gcds take quadratic
	// time, and at this size still only a fraction of a second.
	maxText = 64 << 10

	defaultSides = 6
	formatHint   = "write a sum of groups and constants, such as 2d10x5 + 3d6/2 - 1"
)

// String writes s in the form that Parse reads.
func (s *Sum) String() string {
	var b strings.Builder
	for _, g := range s.groups {
		b.WriteString(sign(g.factor))
		if count := g.count.String(); count != "1" {
			b.WriteString(count)
		}
		fmt.Fprintf(&b, "d%d", g.sides)
		factor := val.Abs(g.factor).Rat()
		if num := factor.Num().String(); num != "1" {
			b.WriteString("*" + num)
		}
		if !factor.IsInt() {
			b.WriteString("/" + factor.Denom().String())
		}
	}
	if !s.constant.IsZero() || len(s.groups) == 0 {
		b.WriteString(sign(s.constant) + val.Abs(s.constant).String())
	}
	return strings.TrimPrefix(b.String(), "+")
}

func sign(x val.Value) string {
	if val.Sign(x) < 0 {
		return "-"
	}
	return "+"
}

// Parse reads a sum. Letter case is ignored, and so is white space, even within
// a number. The error is an *ast.Error.
//
//	sum   = [ [sign] term { sign term } ]
//	term  = ( number | group ) [ "/" number ]
//	group = [ number times ] [ number ] "d" [ number ] [ times number ]
//	times = "*" | "x"
func Parse(text string) (*Sum, error) {
	p := parser{text: text}
	if len(text) > maxText {
		p.fail(ast.ErrLimit, ast.Span{}, fmt.Sprintf("the text is longer than the limit of %d bytes", maxText), "")
	}
	p.skipSpace()
	for first := true; p.err == nil && p.at < len(text); first = false {
		switch {
		case p.accept("-"):
			p.term(val.Int(-1))
		case p.accept("+") || first:
			p.term(val.Int(1))
		default:
			p.expected(`"+" or "-"`)
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return newSum(p.groups, total(p.constants, func(x val.Value) val.Value { return x })), nil
}

// A parser keeps its first error, and reads nothing after it.
type parser struct {
	text      string
	at        int // the next character that is not a space
	end       int // just after the last character that was read
	err       *ast.Error
	groups    []group
	constants []val.Value
}

func (p *parser) term(factor val.Value) {
	count, counted := p.number()
	scaled := counted && p.accept("*xX")
	if scaled {
		factor = val.Times(factor, count)
		count, counted = p.number()
	}
	switch {
	case p.accept("dD"):
		if !counted {
			count = val.Int(1)
		}
		sides := p.sides()
		if p.accept("*xX") {
			factor = val.Times(factor, p.operand())
		}
		p.groups = append(p.groups, group{count, sides, p.divide(factor)})
	case scaled:
		p.expected("dice after the multiplier")
	case counted:
		p.constants = append(p.constants, p.divide(val.Times(factor, count)))
	default:
		p.expected("dice or a number")
	}
}

func (p *parser) sides() int64 {
	start := p.at
	n, written := p.number()
	if !written {
		return defaultSides
	}
	sides, ok := n.Int64()
	if !ok {
		message := fmt.Sprintf("a die has more sides than the limit of %d", int64(math.MaxInt64))
		p.fail(ast.ErrLimit, ast.Span{Start: start, End: p.end}, message, "")
	}
	return sides
}

// divide applies a divisor to x, if one comes next.
func (p *parser) divide(x val.Value) val.Value {
	slash := p.at
	if !p.accept("/") {
		return x
	}
	divisor := p.operand()
	if divisor.IsZero() {
		p.fail(ast.ErrSyntax, ast.Span{Start: slash, End: slash + 1}, val.ErrDivisionByZero.Error(), "")
		return x
	}
	return val.Over(x, divisor)
}

// operand reads a number that must be there.
func (p *parser) operand() val.Value {
	n, ok := p.number()
	if !ok {
		p.expected("a number")
	}
	return n
}

// number reads a number, if one comes next.
func (p *parser) number() (val.Value, bool) {
	var digits []byte
	for p.accept("0123456789") {
		digits = append(digits, p.text[p.end-1])
	}
	n, ok := new(big.Int).SetString(string(digits), 10)
	if !ok {
		return val.Int(0), false
	}
	return val.BigInt(n), true
}

// accept reads the next character if it is one of some ASCII ones.
func (p *parser) accept(chars string) bool {
	if p.err != nil || p.at == len(p.text) || strings.IndexByte(chars, p.text[p.at]) < 0 {
		return false
	}
	p.at++
	p.end = p.at
	p.skipSpace()
	return true
}

// skipSpace also skips the zero-width space and the byte order mark, as the
// language does.
func (p *parser) skipSpace() {
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.text[p.at:], func(r rune) bool {
		return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
	}))
}

func (p *parser) expected(what string) {
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	at, found := ast.Span{Start: p.at, End: p.at + size}, fmt.Sprintf("%q", string(r))
	switch {
	case size == 0:
		at, found = ast.Span{Start: p.end, End: p.end}, "the end of the text"
	case r == utf8.RuneError && size == 1:
		found = "a byte that is not UTF-8"
	}
	p.fail(ast.ErrSyntax, at, fmt.Sprintf("expected %s, found %s", what, found), formatHint)
}

func (p *parser) fail(kind error, at ast.Span, message, hint string) {
	if p.err == nil {
		source := ast.Source{Name: "<dice>", Text: p.text}
		p.err = &ast.Error{Diagnostic: source.Diagnose(at, message, hint), Kind: kind}
	}
}
