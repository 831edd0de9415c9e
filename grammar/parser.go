package grammar

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar/internal/lex"
)

var fullParser = sync.OnceValue(func() *participle.Parser[program] {
	return participle.MustBuild[program](
		participle.Lexer(newVocabulary()),
		participle.UseLookahead(0),
		participle.Union(statementRules()...),
		participle.Union(primaryRules()...),
	)
})

// parse matches the tokens against the grammar.
func (in *input) parse() (*program, *ast.Error) {
	tokens, _ := lexer.Upgrade(&feed{tokens: in.Tokens}) // a feed never fails
	tree, err := fullParser().ParseFromLexer(tokens)
	if err == nil {
		return tree, nil
	}
	if unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err); ok {
		return nil, in.explain(index(unexpected.Unexpected))
	}
	// Its only other complaint is of a repetition that is too long.
	return nil, in.fault(ast.ErrLimit, in.Tokens[index(*tokens.Peek())].Span,
		fmt.Sprintf("this passes the limit of %d terms, items or statements in a row", participle.MaxIterations), "")
}

// A vocabulary tells participle the names by which rules refer to kinds of token.
type vocabulary map[string]lexer.TokenType

func newVocabulary() vocabulary {
	return vocabulary{
		"Block": typeOf(lex.Block), "End": typeOf(lex.End),
		"Operator": typeOf(lex.Operator), "Prefix": typeOf(lex.Prefix), "Assign": typeOf(lex.Assign),
		"Number": typeOf(lex.Number), "Name": typeOf(lex.Name), "Constant": typeOf(lex.Constant),
		"Dice": typeOf(lex.Dice), "Die": typeOf(lex.Die), "Modifier": typeOf(lex.Modifier),
		"Label": typeOf(lex.Label), "Text": typeOf(lex.Text),
		"TextStart": typeOf(lex.TextStart), "TextMiddle": typeOf(lex.TextMiddle), "TextEnd": typeOf(lex.TextEnd),
	}
}

func (v vocabulary) Symbols() map[string]lexer.TokenType { return v }

// Lex is never called: scanning needs a dialect and limits, so it comes first.
func (vocabulary) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

func typeOf(kind lex.Kind) lexer.TokenType {
	if kind == lex.EOF {
		return lexer.EOF
	}
	return lexer.TokenType(kind)
}

// A feed hands scanned tokens to participle.
type feed struct {
	tokens []lex.Token
	next   int
}

func (f *feed) Next() (lexer.Token, error) {
	t := &f.tokens[f.next]
	out := lexer.Token{Type: typeOf(t.Kind), Pos: lexer.Position{Offset: f.next}}
	if t.Kind != lex.Stray { // a rule's literal matches by Value alone
		out.Value = t.Spelling
	}
	f.next++
	return out, nil
}

// index returns the place among the scanned tokens of one that a feed handed over.
func index(t lexer.Token) int { return t.Pos.Offset }
