package grammar

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar/internal/layout"
	"github.com/dice/dice/grammar/internal/lex"
	"github.com/dice/dice/internal/faults"
)

// Participle stops at the first fault. So a source that has one is read again a part at a time.
// A part that fails is patched and read once more: a misspelt keyword is put right, and for any
// other fault a Bad takes the place of the least text that must go. If that fails too, in the
// same statement, the new fault only follows from the old, and the Bad grows in silence.

// A salvager reads what can be read of a faulty source.
type salvager struct {
	*layout.Layout
	file       *ast.File
	opts       Options
	incomplete bool     // more lines could mend the source
	tries      int      // how many readings have failed
	credit     int      // how many more bytes may be read
	misnamed   []string // the keywords that were declared as names

	part    layout.Run
	patches []lex.Patch // of the part, in order
}

// These bound the work on a source that is nothing but faults, or is one long statement. So many
// readings may fail, and all, the first too, come to no more than so many sources of the greatest size.
const (
	mostTries   = 3 * faults.Most
	mostSources = 2
	leastCredit = 32 << 10
)

// salvage returns a tree that has Faults. First is the one that reading the whole source met.
func salvage(src *ast.Source, first *ast.Error, opts Options) *ast.File {
	s := &salvager{Layout: layout.Of(src.Text), file: &ast.File{Source: src}, opts: opts}
	s.credit = max(mostSources*min(opts.MaxSource, math.MaxInt/mostSources)-len(src.Text), leastCredit)
	s.incomplete = errors.Is(first.Kind, ast.ErrIncomplete)
	for s.part.To < len(s.Tokens) {
		s.part, s.patches = s.Part(s.part.To), nil
		if !s.salvagePart() {
			s.giveUp()
		}
	}
	if s.file.Faults == nil { // the fault lies between two parts
		s.file.Faults = []*ast.Error{first}
	}
	s.file.Faults = faults.Split(faults.Join(s.file.Faults))
	return s.file
}

// salvagePart adds the part to the file, patching it until it can be read, unless the bounds are met first.
func (s *salvager) salvagePart() bool {
	for ; s.tries <= mostTries && s.canRead() && len(s.file.Faults) < faults.Most; s.tries++ {
		read, err := s.read(s.patches)
		if err == nil {
			s.file.Stmts = append(s.file.Stmts, read.Stmts...)
			s.file.Comments, s.file.Notes = append(s.file.Comments, read.Comments...), read.Notes
			return true
		}
		s.mend(err)
	}
	return false
}

// giveUp makes one Bad of the part and all that follows it.
func (s *salvager) giveUp() {
	s.part.To = len(s.Tokens)
	rest := s.Span(s.part)
	s.file.Stmts = append(s.file.Stmts, &ast.ExprStmt{Span: rest, X: &ast.Bad{Span: rest, Open: true}})
}

// text returns the extent of the part, with the comments that follow it.
func (s *salvager) text() ast.Span {
	span := ast.Span{Start: s.Tokens[s.part.From].Start, End: len(s.file.Source.Text)}
	if s.part.From == 0 {
		span.Start = 0
	}
	if s.part.To < len(s.Tokens) {
		span.End = s.Tokens[s.part.To].Start
	}
	return span
}

// canRead reports whether the credit covers one more reading of the part.
func (s *salvager) canRead() bool {
	text := s.text()
	return s.credit >= text.End-text.Start
}

func (s *salvager) read(patches []lex.Patch) (*ast.File, *ast.Error) {
	src, text := s.file.Source, s.text()
	s.credit -= text.End - text.Start
	return read(src, lex.ScanPart(src, text, patches, s.opts.MaxNesting), s.file.Notes, s.opts)
}

func (s *salvager) mend(err *ast.Error) {
	at := s.tokenOf(err.Diagnostic)
	if patch, fault := s.misspeltKeyword(err, at); fault != nil {
		s.patches, s.file.Faults = patched(s.patches, patch), append(s.file.Faults, fault)
		return
	}
	at, fault, own := s.blame(err, at)
	if !s.incomplete && errors.Is(fault.Kind, ast.ErrIncomplete) { // it is only the part that ends too soon
		fault.Kind = ast.ErrSyntax
	}
	statement := s.Statement(s.part, at)
	if t := s.Token(at); t.Is("{") && t.Until == at+1 && t.Within < 0 { // its body is not indented
		statement.To = s.part.To
	}
	hole := s.value(statement, at)
	// What was taken for a list of statements is none, if one cannot follow a Bad.
	if within := s.Token(at).Within; at == statement.From && s.Token(at).Kind != lex.Invalid && s.isBad(s.Token(at-1).Span) && within >= 0 {
		statement = s.Statement(s.part, within)
		hole = statement
	}
	if own || !s.isBad(s.Span(hole)) && !s.misnames(at) {
		s.file.Faults = append(s.file.Faults, fault)
	}
	for !s.covers(hole) {
		switch within := s.Tokens[statement.From].Within; {
		case hole != statement:
		case within >= 0:
			statement = s.Statement(s.part, within)
		case statement != s.part:
			statement = s.part
		default:
			s.tries = mostTries
			return
		}
		hole = statement
	}
	s.patches = patched(s.patches, lex.Patch{Span: s.Span(hole), Bad: s.bad(hole, hole == statement)})
}

// tokenOf returns the token of the part that a diagnostic points at, or the last one before that.
func (s *salvager) tokenOf(d ast.Diagnostic) int {
	last := s.part.From
	for last+1 < s.part.To && s.Tokens[last+1].Line <= d.Line {
		last++
	}
	if s.Tokens[last].Line < d.Line {
		return last
	}
	lineStart := strings.LastIndexByte(s.file.Source.Text[:s.Tokens[last].Start], '\n') + 1
	return s.At(s.part, lineStart+len(string([]rune(d.Excerpt)[:d.Column-1])))
}

func overlap(a, b ast.Span) bool { return a.Start < b.End && b.Start < a.End }

// isBad reports whether any of a span has been given up.
func (s *salvager) isBad(span ast.Span) bool {
	return slices.ContainsFunc(s.patches, func(p lex.Patch) bool { return p.Bad != nil && overlap(p.Span, span) })
}

// covers reports whether a hole would be more than any that it touches.
func (s *salvager) covers(hole layout.Run) bool {
	span := s.Span(hole)
	return !slices.ContainsFunc(s.patches, func(p lex.Patch) bool {
		return overlap(p.Span, span) && (p.Start < span.Start || p.End > span.End || p.Span == span && p.Bad != nil)
	})
}

// patched returns the patches with one more, in place of those under it.
func patched(patches []lex.Patch, added lex.Patch) []lex.Patch {
	patches = slices.DeleteFunc(slices.Clone(patches), func(p lex.Patch) bool { return overlap(p.Span, added.Span) })
	patches = append(patches, added)
	slices.SortFunc(patches, func(a, b lex.Patch) int { return cmp.Compare(a.Start, b.Start) })
	return patches
}

// value returns the expression of a statement that token at is in, if the rest is worth keeping:
// the head of a block, or what a name is given. Otherwise it returns the whole statement.
func (s *salvager) value(statement layout.Run, at int) layout.Run {
	t := s.Token(at)
	if brace := s.lineEnd(at); brace > at && s.Token(brace).Is("{") && s.Token(brace).Mate >= 0 {
		for i := at - 1; i >= max(t.First, statement.From); i-- {
			keyword := s.Token(i).Is("if", "while", "match") || s.Token(i).Is("in") && s.Token(t.First).Is("for")
			if keyword && s.Token(i).Within == s.Token(brace).Within {
				return layout.Run{From: i + 1, To: brace}
			}
		}
	}
	if first := s.Token(statement.From); first.Declares() {
		for i := statement.From; i < at && !s.Token(i).Is("{"); i++ {
			if s.Token(i).Is("=") && s.Token(i).Within == first.Within && i+1 < statement.To {
				return layout.Run{From: i + 1, To: statement.To}
			}
		}
	}
	return statement
}

// lineEnd returns the last token on the line of token i.
func (s *salvager) lineEnd(i int) int {
	for !s.StartsLine(i + 1) {
		i++
	}
	return i
}

// head returns the end of the tokens among which a line may have the names that it defines.
// Since any one token may be the slip, either its keyword or its = or { is enough to go by.
func (s *salvager) head(line layout.Run) int {
	first := s.Token(line.From)
	for i := line.To - 1; i > line.From; i-- {
		if s.Token(i).Is("=") || s.Token(i).Is("{") && i == line.To-1 && !first.Is("if", "match", "while", "for", "else", "}") {
			return i
		}
	}
	if first.Declares() {
		return line.To
	}
	return line.From
}

// bad returns what stands for a hole.
func (s *salvager) bad(hole layout.Run, statement bool) *ast.Bad {
	bad := &ast.Bad{Span: s.Span(hole)}
	first, second := s.Token(hole.From), s.Token(hole.From+1)
	bad.Open = statement && first.Declares() && second.Kind != lex.Name && !second.Is("face")
	head := 0
	for i := hole.From; i < hole.To; i++ {
		t := s.Token(i)
		if i == hole.From && statement || s.StartsLine(i) && t.Indent <= first.Indent {
			head = s.head(layout.Run{From: i, To: min(s.lineEnd(i)+1, hole.To)})
		}
		bad.Open = bad.Open || statement && t.Line == first.Line && strings.EqualFold(s.Word(i), "import")
		if (t.Kind == lex.Name || t.Is("face")) && (i < head || s.Token(i-1).Declares() && t.Indent <= first.Indent) {
			bad.Names = append(bad.Names, s.Word(i))
		}
	}
	return bad
}
