package eval_test

import (
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
	"github.com/dice/dice/grammar"
)

func literal(top, bottom int64) *ast.Number { return &ast.Number{Value: big.NewRat(top, bottom)} }

func joined(first ast.Expr, op ast.Op, x ast.Expr) *ast.Chain {
	return &ast.Chain{First: first, Links: []ast.Link{{Op: op, X: x}}}
}

// edited returns the tree of 2d6[fire] + 3 after an edit, and an environment.
func edited(t *testing.T, edit func(*ast.File, *ast.Chain, *ast.Dice)) (*ast.File, *eval.Env) {
	t.Helper()
	file, err := grammar.Parse("sword", "# a sword\n2d6[fire] + 3", grammar.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sum := file.Stmts[0].(*ast.ExprStmt).X.(*ast.Chain)
	edit(file, sum, sum.First.(*ast.Labelled).X.(*ast.Dice))
	env, _ := eval.NewEnv(eval.Config{})
	return file, env
}

func TestAnEditedTreeIsRolledAsItNowReads(t *testing.T) {
	for want, edit := range map[string]func(*ast.File, *ast.Chain, *ast.Dice){
		"2d6[fire] [1, 2] + 3 = 6":              func(f *ast.File, _ *ast.Chain, _ *ast.Dice) { f.Source = nil },
		"3d6[fire] [1, 2, 3] + 3 = 9":           func(_ *ast.File, _ *ast.Chain, d *ast.Dice) { d.Count.(*ast.Number).Value.SetInt64(3) },
		"(2 * 2)d6[fire] [1, 2, 3, 4] + 3 = 13": func(_ *ast.File, _ *ast.Chain, d *ast.Dice) { d.Count = joined(literal(2, 1), ast.Mul, d.Count) },
		"d6[fire] [1] + 3 = 4":                  func(_ *ast.File, _ *ast.Chain, d *ast.Dice) { d.Count, d.Span = nil, ast.Span{Start: 99, End: -1} },
		"(2d6[fire] [1, 2] + 3) * (-1/3) = -2": func(_ *ast.File, sum *ast.Chain, _ *ast.Dice) {
			sum.Links = append(sum.Links, ast.Link{Op: ast.Mul, X: literal(-1, 3)})
		},
		"2d6[fire] [1, 2] + 2d6 [3, 4] = 10": func(_ *ast.File, sum *ast.Chain, d *ast.Dice) { sum.Links[0].X = d },
	} {
		file, env := edited(t, edit)
		_, result, err := env.Exec(t.Context(), eval.NewScriptedRoller(1, 2, 3, 4), file, nil)
		if err != nil || result.String() != want {
			t.Errorf("got %v, %v; want %s", result, err, want)
		}
	}
}

func TestALoadedTreeMayBeEditedAfterwards(t *testing.T) {
	var dice *ast.Dice
	file, env := edited(t, func(f *ast.File, sum *ast.Chain, d *ast.Dice) {
		f.Stmts, dice = []ast.Stmt{&ast.Def{Name: &ast.Name{Name: "sword"}, Body: sum}}, d
	})
	env, err := env.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	dice.Count = literal(9, 1)
	program, _ := env.Call("sword")
	result, err := eval.NewScriptedRoller(1, 2).Roll(t.Context(), program, nil)
	if all := env.Definitions(); err != nil || result.String() != "sword = 6 (2d6[fire] [1, 2])" || all[len(all)-1].Source != "def sword = 2d6[fire] + 3" {
		t.Errorf("got %v, %v from %v", result, err, all[len(all)-1])
	}
}

func TestAMalformedTreeIsAnError(t *testing.T) {
	doubled := ast.Expr(literal(1, 1))
	for range 100 {
		doubled = joined(doubled, ast.Add, doubled)
	}
	loop := new(ast.Paren)
	loop.X = loop
	for _, c := range []struct {
		x    ast.Expr
		want string
	}{
		{nil, "missing"}, {(*ast.Dice)(nil), "missing"}, {&ast.Number{}, "missing"}, {&ast.Chain{First: literal(1, 1)}, "missing"},
		{struct{ *ast.Bool }{&ast.Bool{}}, "unknown"}, {loop, "holds itself"}, {doubled, "limits on size"},
		{&ast.Name{Name: "1 + 1"}, "reads as another"},
		{joined(literal(2, 1), ast.Repeat, &ast.Dice{Sides: literal(6, 1)}), "reads as another"},
		{&ast.Name{Name: "str"}, `sword:1:13: unknown name "str"`},
	} {
		file, env := edited(t, func(_ *ast.File, sum *ast.Chain, _ *ast.Dice) { sum.Links[0].X = c.x })
		if _, err := env.Check(file); !errors.Is(err, ast.ErrSyntax) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
	env, _ := eval.NewEnv(eval.Config{})
	if _, err := env.Check(nil); !errors.Is(err, ast.ErrSyntax) {
		t.Errorf("nil gave %v", err)
	}
}
