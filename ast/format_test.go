package ast_test

import (
	"math/big"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
)

// That printing keeps any program's meaning is fuzzed in package grammar.
func TestFormat(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"nothing", "\n\n", ""},
		{"operators", "1+2*-3>=2 ^ n AND NOT v in 1 .. 3", "1 + 2 * -3 >= 2^n and not v in 1..3\n"},
		{"numbers", "010+1.50+d{1:1 / 3}", "10 + 1.5 + d{1: 1/3}\n"},
		{"notation", "4 W 6 RR1 K3+4D6D1x2+n  df+3dkhkl", "4d6r1kh3 + 4d6dl1 x 2 + n dF + 3d kh kl\n"},
		{"texts", `“a"\{{ n+1 }”`, `"a\"\{{n + 1}"` + "\n"},
		{"escapes", `( "a b" :"\u00e9\u000D\u202E", c:( ))`, `("a b": "é\r\u202e", c: ())` + "\n"},
		{"statements", "let a=d6;a-a", "let a = d6\na - a\n"},
		{"one-line block", "while a{a-=1;n+=1;}", "while a { a -= 1; n += 1 }\n"},
		{"broken block", "def f(){let a=1;\n\n\n\t\ta}", "def f {\n  let a = 1\n\n  a\n}\n"},
		{"blank lines at braces", "def f {\n\n  a\n\n}", "def f {\n  a\n}\n"},
		{"else", "if a {1}\n    else if b {\n2} else {3}", "if a { 1 }\nelse if b {\n  2\n} else { 3 }\n"},
		{"arms", "match v {1:a,2:b,\nelse:{c}}", "match v {\n  1: a, 2: b\n  else: { c }\n}\n"},
		{"continued lines", "a\n+ b *\nc", "a\n  + b *\n    c\n"},
		{"list", "d{\n1, # one\n2,\n}", "d{\n  1,  # one\n  2\n}\n"},
		{"comments", "#!/usr/bin/env dice\n\n\n# a \nd6 # b\n\n # c", "#!/usr/bin/env dice\n\n# a\nd6  # b\n\n# c\n"},
		{"comments in a block", "def f { # a\n# b\n1\n\n# c\n}", "def f {  # a\n  # b\n  1\n\n  # c\n}\n"},
		{"comment where no line may break", "(n # a\nd6)", "(n d6  # a\n)\n"},
		{"leading signs", "-1; -2; +3", "-1;\n- 2;\n+ 3\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, err := grammar.Parse("test", c.text, grammar.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, ast.Format(file)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFormatDices(t *testing.T) {
	file, err := grammar.Parse("test", "3(W4+1)/MAX(2d6)", grammar.Options{Dialect: ast.Dices})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := ast.Format(file), "3 x (d4 + 1) / (2d6)\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFormatWithoutSource(t *testing.T) {
	roll := &ast.ExprStmt{X: &ast.Dice{Sides: &ast.Number{Value: big.NewRat(6, 1)}}}
	def := &ast.Def{Name: &ast.Name{Name: "f"}, Body: &ast.Block{Stmts: []ast.Stmt{roll}}}
	if got, want := ast.Format(&ast.File{Stmts: []ast.Stmt{def, roll}}), "def f { d6 }\nd6\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// withoutParens takes every Paren out of the expressions of a tree.
func withoutParens(v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if paren, ok := v.Interface().(*ast.Paren); ok {
			v.Set(reflect.ValueOf(paren.X))
		}
		if _, isNumber := v.Interface().(*ast.Number); !isNumber {
			withoutParens(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			withoutParens(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			withoutParens(v.Field(i))
		}
	default:
	}
}

func TestFormatAddsTheParenthesesThatAreNeeded(t *testing.T) {
	for _, text := range []string{
		"(a + b) * (c - n) - (a - b) / (b * c)", "(a^b)^c^-n + (-a)^(not b) + a^(-b * c)", "-(a + b) + (a * b).c",
		"not (a and (b or c)) == (a < b)", "(a == b) in (a < b)..(b..c)", "p has (a or b) and p has not a",
		"(a + 1)d(b)r(<a)!>=5kh(-a) + (2d6)d4 + (a + b)[fire]", "count(p, >=(a or b))", "(d4 + 1) x (d6 * 2)",
	} {
		file, err := grammar.Parse("test", text, grammar.Options{})
		if err != nil {
			t.Fatal(err)
		}
		withoutParens(reflect.ValueOf(file.Stmts))
		if got := ast.Format(file); got != text+"\n" {
			t.Errorf("got %q, want %q", got, text)
		}
	}
}
