package ast_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/ast"
)

// pointAt returns a diagnostic for the first place where part occurs in text.
func pointAt(text, part, message, hint string) ast.Diagnostic {
	start := strings.Index(text, part)
	src := &ast.Source{Name: "a.dice", Text: text}
	return src.Diagnose(ast.Span{Start: start, End: start + len(part)}, message, hint)
}

func TestReport(t *testing.T) {
	long := strings.Repeat("1+", 500)
	for _, c := range []struct {
		name string
		d    ast.Diagnostic
		want []string
	}{
		{
			"hint", pointAt("\n\nif roll + bonsu >= ac {", "bonsu", `unknown name "bonsu"`, `did you mean "bonus"?`),
			[]string{`a.dice:3:11: unknown name "bonsu"`, "  if roll + bonsu >= ac {", "            ^^^^^", `did you mean "bonus"?`},
		},
		{"tab", pointAt("\ta + b", "b", "m", ""), []string{"a.dice:1:6: m", "      a + b", "          ^"}},
		{"wide", pointAt("命中 + e\u0301 + ２ｄ", "２ｄ", "m", ""), []string{"a.dice:1:11: m", "  命中 + e\u0301 + ２ｄ", "             ^^^^"}},
		{"end of line", ast.Diagnostic{File: "f", Line: 1, Column: 3, Excerpt: "1+", Message: "m"}, []string{"f:1:3: m", "  1+", "    ^"}},
		{"no excerpt", ast.Diagnostic{File: "f", Line: 1, Column: 1, Message: "m"}, []string{"f:1:1: m"}},
		{"no place", ast.Diagnostic{Message: "m"}, []string{"m"}},
		{
			"long line", pointAt(long+"oops"+long, "oops", "m", ""),
			[]string{"a.dice:1:1001: m", "  …" + long[:30] + "oops" + long[:42] + "…", strings.Repeat(" ", 33) + "^^^^"},
		},
		{
			"control characters",
			ast.Diagnostic{File: "a\nb", Line: 1, Column: 3, Length: 1, Excerpt: "\x1b\u202ex", Message: "m\r\u009b", Hint: "h\a"},
			[]string{`a\nb:1:3: m\r\u009b`, `  \x1b\u202ex`, "            ^", `h\a`},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := (&ast.Error{Diagnostic: c.d}).Report()
			if diff := cmp.Diff(c.want, strings.Split(report, "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNote(t *testing.T) {
	got := pointAt("1 + d66", "d66", "66 sides", "write d(66)").Note()
	if want := "a.dice:1:5: note: 66 sides\n  1 + d66\n      ^^^\nwrite d(66)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReportFoldsCalls(t *testing.T) {
	f := ast.Diagnostic{File: "a", Line: 3, Column: 5, Message: "f"}
	g := ast.Diagnostic{File: "a", Line: 9, Column: 1, Message: "g"}
	err := &ast.Error{Diagnostic: ast.Diagnostic{Message: "m"}, Calls: []ast.Diagnostic{f, f, f, g}}
	if got, want := err.Report(), "m\n  in f, called at a:3:5 (3 times)\n  in g, called at a:9:1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}

	err.Calls = nil
	for range 1000 {
		err.Calls = append(err.Calls, f, g)
	}
	if lines := strings.Split(err.Report(), "\n"); len(lines) != 12 || lines[8] != "  … 1990 more calls" {
		t.Errorf("got %q", lines)
	}
}
