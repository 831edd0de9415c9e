package grammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar/internal/chars"
	"github.com/dice/dice/grammar/internal/layout"
	"github.com/dice/dice/grammar/internal/lex"
	"github.com/dice/dice/internal/core/spell"
)

// The parser fails where the text stops making sense, which may be well after the slip.

// blame returns the token at which the slip was made, and the fault to report there. Token at is
// where the parser failed. An own fault is one that no other can have caused.
func (s *salvager) blame(err *ast.Error, at int) (_ int, fault *ast.Error, own bool) {
	blamed := func(i int, message, hint string) *ast.Error {
		return chars.Fault(s.file.Source, err.Kind, s.Token(i).Span, message, hint)
	}
	if errors.Is(err.Kind, ast.ErrLimit) {
		return at, err, true
	}
	if i := s.increment(at); i >= 0 {
		s.Token(i + 1).Cut = s.StartsLine(i+1) && i+1 < s.part.To
		sign := s.Word(i)
		return i, chars.Fault(s.file.Source, err.Kind, s.Span(layout.Run{From: i - 1, To: i + 1}),
			"there is no operator "+sign+sign, fmt.Sprintf("write %s %s= 1", s.Word(i-2), sign)), false
	}
	atEnd := errors.Is(err.Kind, ast.ErrIncomplete)
	if atEnd && s.Token(at).Continues() {
		return at, err, false
	}
	if atEnd {
		at = s.part.To
	}
	if i := s.headless(at); i >= 0 {
		return i, blamed(i, fmt.Sprintf(`expected a value after %q, found "{"`, s.Word(i-1)), ""), false
	}
	switch i := s.unmatched(at); {
	case i >= 0 && s.Token(i).Opens():
		s.Token(s.Token(i).Until).Cut = s.Token(i).Until < s.part.To && s.Token(s.Token(i).Until).Leads()
		return i, blamed(i, fmt.Sprintf("this %s is never closed", s.Token(i).Spelling), ""), true
	case i >= 0:
		return i, blamed(i, fmt.Sprintf("this %s closes nothing", s.Token(i).Spelling), ""), false
	case atEnd:
		return s.tokenOf(err.Diagnostic), err, false
	}
	if i := s.dangling(at); i >= 0 {
		s.Token(i + 1).Cut = true
		return i, blamed(i, fmt.Sprintf("expected a value after %q, found the end of the line", s.Word(i)),
			"the next line is no part of this one: finish this line, or remove the "+s.Word(i)), false
	}
	return at, err, false
}

// increment returns the second sign of a statement such as n++, if that is what fails at token at, or -1.
func (s *salvager) increment(at int) int {
	for _, i := range []int{at, at - 1, s.Token(at).First - 1} {
		t, before := s.Token(i), s.Token(i-1)
		if i-2 >= s.part.From && t.Is("+", "-") && before.Is(t.Spelling) && s.Token(i-2).Kind == lex.Name && s.Token(i-2).End+len("++") == t.End &&
			(s.StartsLine(i+1) || s.Token(i+1).Is("}", ";")) && !s.isBad(t.Span) {
			return i
		}
	}
	return -1
}

// misnames reports whether the line of token at has a keyword that an earlier line took for a name.
// If at is where one is so taken, it notes that.
func (s *salvager) misnames(at int) bool {
	for i, end := s.Token(at).First, s.lineEnd(at); i <= end; i++ {
		if s.Token(i).Is(s.misnamed...) {
			return true
		}
	}
	t, before := s.Token(at), s.Token(at-1)
	if lex.IsKeyword(t.Spelling) && before.Declares() && before.Line == t.Line && s.Token(at+1).Is("=", "(", "{") {
		s.misnamed = append(s.misnamed, t.Spelling)
	}
	return false
}

// unmatched returns the last bracket with no mate that explains a failure at token at, or -1.
func (s *salvager) unmatched(at int) int {
	failed := s.Token(at)
	for i := at - 1; i >= s.part.From; i-- {
		t := s.Token(i)
		explains := t.Closes() && (t.Line < failed.Line || at == s.part.To) ||
			t.Opens() && (t.Until <= at || !t.Is("{") && failed.Kind == lex.Block)
		if t.Mate < 0 && explains && !s.isBad(t.Span) {
			return i
		}
	}
	return -1
}

// headless returns the { of a block that was read as a group, because the condition before it is
// unfinished, or -1. The parser then fails in the block or just after it.
func (s *salvager) headless(at int) int {
	brace := s.Token(at).Within
	if before := s.Token(at - 1); before.Is("}") && before.Mate >= 0 && s.Token(at).Is("else") {
		brace = before.Mate
	} else if s.Token(at).Is("}") && s.Token(at).Mate >= 0 && s.StartsLine(at) {
		brace = s.Token(at).Mate
	}
	t, before := s.Token(brace), s.Token(brace-1)
	if !t.Is("{") || !t.Awaited || t.Kind != lex.Symbol || !before.Continues() && !before.Is("if", "while", "match") {
		return -1
	}
	if after := s.Token(t.Mate + 1); after.Line == s.Token(t.Mate).Line && !after.Is("else") { // the condition goes on
		return -1
	}
	return brace
}

// dangling returns the operator that ends the line above, if token at shows that its own line is
// a statement or an arm, or else -1.
func (s *salvager) dangling(at int) int {
	t := s.Token(at)
	above := s.Token(t.First - 1)
	if t.First <= s.part.From || !above.Continues() || above.Is(",") {
		return -1
	}
	if at == t.First && (t.Leads() || t.Is("}", "else")) || (t.Kind == lex.Assign || t.Is(":")) && t.Within == above.Within {
		return t.First - 1
	}
	return -1
}

// borrowed has the keywords of other languages.
var borrowed = map[string]string{
	"elif": "else if", "elsif": "else if", "elseif": "else if", "const": "let", "switch": "match",
	"fn": "def", "func": "def", "function": "def", "print": "show", "output": "show",
}

// misspeltKeyword looks for a name near token at which, as a keyword, gets the parser past the line.
func (s *salvager) misspeltKeyword(err *ast.Error, at int) (lex.Patch, *ast.Error) {
	for _, i := range slices.Compact([]int{s.Token(at).First, at - 1, at}) {
		t := s.Token(i)
		if t.Kind != lex.Name || t.Line != err.Line || !s.covers(layout.Run{From: i, To: i + 1}) ||
			slices.ContainsFunc(s.patches, func(p lex.Patch) bool { return p.Span == t.Span }) {
			continue
		}
		for _, keyword := range keywordsLike(s.Word(i)) {
			if !s.canRead() {
				break
			}
			patch := lex.Patch{Span: t.Span, Keywords: keyword}
			if _, next := s.read(patched(s.patches, patch)); next == nil || next.Line != err.Line {
				return patch, chars.Fault(s.file.Source, ast.ErrSyntax, t.Span, fmt.Sprintf("unknown word %q", s.Word(i)), spell.Suggest(keyword))
			}
		}
	}
	return lex.Patch{}, nil
}

func keywordsLike(word string) (like []string) {
	word = strings.ToLower(word)
	if keyword, ok := borrowed[word]; ok {
		return []string{keyword}
	}
	for _, keyword := range append(lex.Keywords(), "import") {
		if len(word) > 1 && len(word) <= len(keyword)+1 && spell.Distance([]rune(word), []rune(keyword)) == 1 {
			like = append(like, keyword)
		}
	}
	return like
}
