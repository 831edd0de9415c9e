package lex

import (
	"unicode"

	"github.com/dice/dice/ast"
)

const dicesSummary = "it has whole numbers, dN, + - * / x, min, max, abs and parentheses"

var dicesOperators = [...]spelledOp{{"+", ast.Add}, {"-", ast.Sub}, {"*", ast.Mul}, {"/", ast.RoundDiv}}

// dicesToken reads a token of the Dices dialect. Its tokens are a subset of the
// standard ones, once the x between two factors is put in, so one grammar
// serves both.
func (l *lexer) dicesToken() {
	if name := l.dicesFunction(); name != "" {
		l.startFactor()
		l.operand(Name, &ast.Name{Span: l.span(), Name: name})
		if l.peekPastSpace() != '(' {
			l.fail(name+" needs its arguments in parentheses", "")
		}
		return
	}
	if s, ok := l.oneOf(dicesOperators[:]); ok {
		if l.last().Kind == Prefix {
			l.fail("the dices dialect allows one sign before a factor", "")
			return
		}
		l.operator(s.op, s.spelling)
		return
	}
	if isDigit(l.peek()) {
		l.startFactor()
		if n := l.dicesNumber(); l.Err == nil {
			l.operand(Number, n)
		}
		return
	}
	l.dicesMark(l.next())
}

func (l *lexer) dicesMark(r rune) {
	switch lower(r) {
	case 'd', 'w':
		l.dicesDie()
	case 'x':
		l.operator(ast.SignedRepeat, "x")
	case '(':
		if l.last().Kind != Name {
			l.startFactor()
		}
		l.openParen()
	case ')':
		if l.last().Spelling == "," {
			l.fail(`expected a value after ",", found ")"`, "")
			return
		}
		l.closeBracket(")")
	case ',':
		l.separator(",")
	case '.':
		l.failDecimal()
	default:
		l.fail(describe(r)+" is not part of the dices dialect", dicesSummary)
	}
}

// startFactor puts an x between a factor and the one before it.
func (l *lexer) startFactor() {
	if l.state != wanting {
		end := l.pos
		l.pos = l.start
		l.operator(ast.SignedRepeat, "x")
		l.pos = end
	}
}

// dicesFunction consumes a function's name, even one with spaces in it, or returns "".
func (l *lexer) dicesFunction() string {
	for _, name := range [...]string{"min", "max", "abs"} {
		ahead, n := l.cursor, 0
		for ; n < len(name); n++ {
			if ahead.take(unicode.IsSpace); !ahead.accept(name[n : n+1]) {
				break
			}
		}
		if n == len(name) {
			l.cursor = ahead
			return name
		}
	}
	return ""
}

func (l *lexer) dicesDie() {
	if !isDigit(l.peekPastSpace()) {
		l.fail("a die needs a whole number of sides in the dices dialect", "write d6")
		return
	}
	if l.last().Kind != Number {
		l.startFactor()
	}
	l.take(unicode.IsSpace)
	if sides := l.dicesNumber(); l.Err == nil {
		l.emitDie(&ast.Dice{Sides: sides})
	}
}

func (l *lexer) dicesNumber() *ast.Number {
	ahead := l.cursor
	ahead.take(isDigit)
	n := l.number()
	if l.pos != ahead.pos {
		l.start = n.Start
		l.failDecimal()
	}
	return n
}

func (l *lexer) failDecimal() {
	l.fail("the dices dialect has whole numbers only", "multiply and then divide: 3*d6/2")
}

func (c *cursor) peekPastSpace() rune {
	ahead := *c
	ahead.take(unicode.IsSpace)
	return ahead.peek()
}
