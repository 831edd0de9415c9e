// Package lex turns source text into tokens.
//
// It settles everything that depends on context, so that the grammar needs one
// token of lookahead: which line ends end a statement, whether a word is a name
// or dice notation, and what each bracket opens.
package lex

import "github.com/dice/dice/ast"

// A Kind is a class of token.
type Kind uint8

// The kinds of token.
const (
	EOF        Kind = iota
	Invalid         // where the lexer gave up
	Stray           // a ( after an operand that takes none
	Symbol          // a keyword or a punctuation mark, or the d of d(…) and d{…}
	Block           // the { of a block
	Arms            // the { of a match
	End             // what ends a statement or an arm
	Operator        // between operands
	Prefix          // before an operand
	Assign          // =, += or -=
	Number          // 12, 1.5
	Name            // bonus
	Constant        // true, false or face
	Dice            // 3d6
	Die             // d6
	Modifier        // kh3, or the kh of kh(n)
	Label           // [fire]
	Text            // "miss"
	TextStart       // "a{
	TextMiddle      // }b{
	TextEnd         // }c"
)

// Through is the Op of the .. of a range, which is no operator in the tree.
const Through ast.Op = 255

// A Token is a word, a mark, or a piece of dice notation.
type Token struct {
	ast.Span
	Kind Kind
	Op   ast.Op           // of an Operator, a Prefix or an Assign
	Mod  ast.ModifierKind // of a Modifier

	Spaced     bool // it does not touch the token before it
	Ends       bool // it can be the last token of an operand
	AfterComma bool // it is a closing bracket, and the comma before it was left out
	takesIndex bool // it closes a call, a tuple or an index

	// Within is the index of the innermost open bracket, or of the if, match,
	// while or for that still awaits its {. It is -1 if there is none.
	Within int

	Spelling string   // of a keyword or a mark, in lower-case ASCII
	Content  string   // of a label or a part of a text
	Node     ast.Expr // the operand that the token is, or a Modifier's literal argument
}

// Continues reports whether a statement goes on when its line ends after t.
func (t *Token) Continues() bool {
	switch t.Kind {
	case Operator, Prefix, Assign:
		return true
	case Symbol:
		return t.Spelling == ":" || t.Spelling == ","
	default:
		return false
	}
}

// A Result is a source's tokens, up to its first fault.
type Result struct {
	Tokens   []Token // the last is EOF
	Comments []ast.Span
	Err      *ast.Error // the reason for an Invalid token
}
