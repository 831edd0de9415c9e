package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/dice/dice/ast"
)

// The grammar. Each type is a rule, and one token decides every choice.
//
// Building a parser costs by the field and running it by the capture, so single
// tokens are not captured: participle fills in Tokens with all that a rule
// matched, and lowering reads them from there. For the same reason an
// expression is flat, and gets its precedence when it is lowered.

type program struct {
	Statements []statement `parser:"(@@ (End @@)*)?"`
}

type block struct {
	Tokens     []lexer.Token
	Statements []statement `parser:"'{':Block (@@ (End @@)*)? '}'"`
}

// A statement is a simple, a binding, a command, a definition or a loop.
type statement interface{ lower(*lowerer) ast.Stmt }

type simple struct {
	Sides []*expression `parser:"@@ (Assign @@)?"`
}

type binding struct {
	Tokens  []lexer.Token
	Pattern *pattern    `parser:"('let' | 'var') @@ '='"`
	Value   *expression `parser:"@@"`
}

type pattern struct {
	Names []lexer.Token `parser:"@(Name | '(' Name (',' Name)* ')')"`
}

type definition struct {
	Tokens []lexer.Token
	Value  *expression `parser:"'def' Name ('(' (Name (',' Name)*)? ')')? ('=' @@ |"`
	Body   *block      `parser:"@@)"`
}

type loop struct {
	Tokens  []lexer.Token
	Pattern *pattern    `parser:"('while' | 'for' @@ 'in')"`
	Head    *expression `parser:"@@"`
	Body    *block      `parser:"@@"`
}

type command struct {
	Tokens   []lexer.Token
	Operands []*expression `parser:"'show' @@ (':' @@)? | 'input' Name ('=' @@)? | 'given' @@ | 'return' @@ | 'break' | 'import' @@ ('as' Name)?"`
}

type expression struct {
	Operands []*operand `parser:"@@ (Operator @@)*"`
}

type operand struct {
	Tokens   []lexer.Token
	Primary  primary  `parser:"Prefix* (Dice | Number | Die | Constant | Text | @@)"`
	Suffixes []suffix `parser:"@@*"`
}

// A primary is an operand of several tokens: one of the rules from here to match.
type primary interface{ lower(*lowerer) ast.Expr }

type reference struct {
	Tokens    []lexer.Token
	Arguments *parens `parser:"Name @@?"`
}

type parens struct {
	Tokens []lexer.Token
	Items  []*item `parser:"'(' (@@ (',' @@)*)? ')'"`
}

type braces struct {
	Tokens []lexer.Token
	Items  []*item `parser:"'{' (@@ (',' @@)*)? '}'"`
}

type item struct {
	Sides []*expression `parser:"@@ (':' @@)?"`
}

type customDie struct {
	Tokens []lexer.Token
	Sides  *parens `parser:"'d' (@@ |"`
	Faces  *braces `parser:"@@)"`
}

type template struct {
	Tokens  []lexer.Token
	Inserts []*expression `parser:"TextStart @@ (TextMiddle @@)* TextEnd"`
}

type conditional struct {
	Tokens []lexer.Token
	Cond   *expression  `parser:"'if' @@"`
	Blocks []*block     `parser:"@@ ('else' (@@ |"`
	ElseIf *conditional `parser:"@@))?"`
}

type match struct {
	Tokens  []lexer.Token
	Subject *expression `parser:"'match' @@ '{'"`
	Arms    []*arm      `parser:"@@ (End @@)* '}'"`
}

type arm struct {
	Tokens    []lexer.Token
	Test      *expression `parser:"('else' | @@) ':' ("`
	Block     *block      `parser:"@@ |"`
	Statement statement   `parser:"@@)"`
}

// A suffix is a postfix, or a customDie after its count.
type suffix interface {
	apply(l *lowerer, x ast.Expr) ast.Expr
}

type postfix struct {
	Tokens   []lexer.Token
	Argument *parens     `parser:"Modifier @@? | Die | Label | '.' Name @@? |"`
	Key      *expression `parser:"'[' @@ ']'"`
}
