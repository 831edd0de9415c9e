package ast_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/runtime"
)

// A critical hit rolls twice the dice, and leaves the bonus alone.
func ExampleInspect() {
	file, err := grammar.Parse("sword", "2d6 + d4[fire] + 3", grammar.Options{})
	if err != nil {
		log.Fatal(err)
	}
	two := &ast.Number{Value: big.NewRat(2, 1)}
	ast.Inspect(file.Stmts[0], func(n ast.Node) bool {
		dice, ok := n.(*ast.Dice)
		if !ok {
			return true
		}
		switch count := dice.Count.(type) {
		case nil:
			dice.Count = two
		case *ast.Number:
			count.Value.Add(count.Value, count.Value)
		default:
			dice.Count = &ast.Chain{First: two, Links: []ast.Link{{Op: ast.Mul, X: count}}}
		}
		return false // dice within its count or its faces stay as they are
	})

	env, err := runtime.NewEnv(runtime.Config{})
	if err != nil {
		log.Fatal(err)
	}
	critical, err := env.CompileTree(file)
	if err != nil {
		log.Fatal(err)
	}
	result, err := runtime.NewRoller(1).Roll(context.Background(), critical, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output: 4d6 [5, 6, 6, 6] + 2d4[fire] [4, 2] + 3 = 32
}

func TestInspectMeetsEveryNameInOrder(t *testing.T) {
	file, err := grammar.Parse("all", `import "p" as a
input b = c
def e(f) { given g; return -(h) }
let (i, j) = (k: l, m: "{n}")
o[p].q += r.s(>t, u..v)
while w { break }
for y in (z)d(A)kh(B)[label] { show C: (N)d{E: F} }
if G { H } else { match I { J: K, else: {L, face, true}kh1 + M } }`, grammar.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var names strings.Builder
	for _, s := range file.Stmts {
		ast.Inspect(s, func(n ast.Node) bool {
			if name, ok := n.(*ast.Name); ok {
				names.WriteString(name.Name)
			}
			return true
		})
	}
	if want := "abcefghijklmnopqrstuvwyzABCNEFGHIJKLM"; names.String() != want {
		t.Errorf("got %s, want %s", &names, want)
	}
}
