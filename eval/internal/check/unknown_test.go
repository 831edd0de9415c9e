package check

import (
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/rule"
)

// Embedding a node makes one that no switch has a case for.
type (
	newStmt struct{ *ast.Break }
	newExpr struct{ *ast.Bool }
)

func TestAnUnknownNodeIsNamed(t *testing.T) {
	for want, s := range map[string]ast.Stmt{
		"check: unknown node check.newStmt": newStmt{&ast.Break{}},
		"check: unknown node check.newExpr": &ast.ExprStmt{X: newExpr{&ast.Bool{}}},
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := recover(); got != want {
					t.Errorf("got %v", got)
				}
			}()
			world := World{Limits: &rule.Limits{Results: 1}}
			_, _, _ = world.File(&ast.File{Source: &ast.Source{}, Stmts: []ast.Stmt{s}}, Options{})
		})
	}
}
