package grammar_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
)

var dices = grammar.Options{Dialect: ast.Dices}

// A failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustParse(t failer, text string, opts grammar.Options) *ast.File {
	t.Helper()
	file, err := grammar.Parse("test", text, opts)
	if err != nil {
		t.Fatalf("Parse(%.200q): %v", text, err)
	}
	return file
}

func mustFail(t failer, text string, opts grammar.Options) *ast.Error {
	t.Helper()
	file, err := grammar.Parse("test", text, opts)
	fault, ok := errors.AsType[*ast.Error](err)
	if !ok || file != nil {
		t.Fatalf("Parse(%.200q): got %v, want an *ast.Error and no file", text, err)
	}
	return fault
}

// scripts returns the sample scripts by name. They are in the standard layout.
func scripts(t testing.TB) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.dice")
	all := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[filepath.Base(path)] = string(text)
	}
	if len(all) == 0 {
		t.Fatal("no sample scripts")
	}
	return all
}

// shape writes out all of a tree but its positions, with brackets that show its structure.
func shape(f *ast.File) string { return each(f.Stmts, "; ", stmtShape) }

func each[T any](list []T, separator string, show func(T) string) string {
	parts := make([]string, len(list))
	for i, x := range list {
		parts[i] = show(x)
	}
	return strings.Join(parts, separator)
}

func nameShape(n *ast.Name) string { return n.Name }

func patternShape(p ast.Pattern) string {
	if p.Tuple {
		return "(" + each(p.Names, " ", nameShape) + ")"
	}
	return p.Names[0].Name
}

func stmtShape(s ast.Stmt) string {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return exprShape(s.X)
	case *ast.Let:
		return map[bool]string{false: "let ", true: "var "}[s.Mutable] + patternShape(s.Pattern) + " " + exprShape(s.X)
	case *ast.Import:
		if s.As != nil {
			return "import " + exprShape(s.Path) + " as " + s.As.Name
		}
		return "import " + exprShape(s.Path)
	case *ast.Assign:
		if s.Part != nil {
			return fmt.Sprintf("set%s %s:%s %s", s.Op, s.Name.Name, exprShape(s.Part), exprShape(s.X))
		}
		return fmt.Sprintf("set%s %s %s", s.Op, s.Name.Name, exprShape(s.X))
	case *ast.Def:
		return fmt.Sprintf("def %s(%s) %s", s.Name.Name, each(s.Params, " ", nameShape), exprShape(s.Body))
	case *ast.While:
		return "while " + exprShape(s.Cond) + " " + exprShape(s.Body)
	case *ast.For:
		return "for " + patternShape(s.Pattern) + " " + exprShape(s.X) + " " + exprShape(s.Body)
	case *ast.Break:
		return "break"
	case *ast.Return:
		return "return " + exprShape(s.X)
	case *ast.Given:
		return "given " + exprShape(s.Cond)
	case *ast.Input:
		return "input " + s.Name.Name + " " + exprShape(s.Default)
	case *ast.Show:
		return "show " + exprShape(s.Label) + " " + exprShape(s.X)
	}
	panic(fmt.Sprintf("unknown statement %T", s))
}

func exprShape(x ast.Expr) string {
	switch x := x.(type) {
	case nil:
		return "nil"
	case *ast.Number:
		return x.Value.RatString()
	case *ast.Bool:
		return fmt.Sprintf("<%t>", x.Value)
	case *ast.Text:
		return fmt.Sprintf("%q", x.Parts) + each(x.Inserts, "", func(x ast.Expr) string { return "{" + exprShape(x) + "}" })
	case *ast.Name:
		return x.Name
	case *ast.Face:
		return "<face>"
	case *ast.Paren:
		return "(" + exprShape(x.X) + ")"
	case *ast.Tuple:
		return "tuple(" + each(x.Names, " ", nameShape) + "|" + each(x.Items, " ", exprShape) + ")"
	case *ast.Member:
		return "[" + exprShape(x.X) + " ." + x.Name.Name + "]"
	case *ast.Index:
		return "[" + exprShape(x.X) + " at " + exprShape(x.Key) + "]"
	case *ast.Call:
		if x.Qualifier != nil {
			return x.Qualifier.Name + "." + x.Name.Name + "(" + each(x.Args, " ", exprShape) + ")"
		}
		return x.Name.Name + "(" + each(x.Args, " ", exprShape) + ")"
	case *ast.Unary:
		return fmt.Sprintf("[%s %s]", x.Op, exprShape(x.X))
	case *ast.Chain:
		return "[" + exprShape(x.First) + each(x.Links, "", linkShape) + "]"
	case *ast.Range:
		return "[" + exprShape(x.Low) + " .. " + exprShape(x.High) + "]"
	case *ast.Bound:
		return fmt.Sprintf("[%s %s]", x.Op, exprShape(x.X))
	case *ast.Labelled:
		return fmt.Sprintf("[%s label %q]", exprShape(x.X), x.Label)
	case *ast.If:
		return "[if " + exprShape(x.Cond) + " " + exprShape(x.Then) + " " + exprShape(x.Else) + "]"
	case *ast.Match:
		return "[match " + exprShape(x.X) + " " + each(x.Arms, ", ", armShape) + "]"
	case *ast.Block:
		return "{" + each(x.Stmts, "; ", stmtShape) + "}"
	case *ast.Dice:
		sides := [...]string{exprShape(x.Sides), "%", "F", "{" + each(x.Faces, " ", itemShape) + "}"}[x.Die]
		return "dice(" + exprShape(x.Count) + " " + sides + each(x.Mods, "", modifierShape) + ")"
	case *ast.Group:
		return "group(" + each(x.Items, " ", itemShape) + each(x.Mods, "", modifierShape) + ")"
	}
	panic(fmt.Sprintf("unknown expression %T", x))
}

func linkShape(l ast.Link) string {
	name, ok := map[ast.Op]string{ast.Times: "times", ast.Repeat: "repeat", ast.SignedRepeat: "signed", ast.RoundDiv: "round"}[l.Op]
	if !ok {
		name = l.Op.String()
	}
	return " " + name + " " + exprShape(l.X)
}

func armShape(a ast.Arm) string { return exprShape(a.Test) + ": " + stmtShape(a.Body) }

func itemShape(it ast.Item) string {
	if it.N == nil {
		return exprShape(it.X)
	}
	return exprShape(it.X) + ":" + exprShape(it.N)
}

func modifierShape(m ast.Modifier) string {
	name := strings.Fields("r ro ! !o !p !! !!p min max kh kl dh dl c f")[m.Kind]
	if m.Arg == nil {
		return " " + name
	}
	return " " + name + exprShape(m.Arg)
}
