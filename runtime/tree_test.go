package runtime_test

import (
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/runtime"
)

func TestCompileTreeTakesNoTreeOnTrust(t *testing.T) {
	env := must(runtime.NewEnv(runtime.Config{}))
	file := must(grammar.Parse("tree", "(10, 20)[i]", grammar.Options{}))
	index := file.Stmts[0].(*ast.ExprStmt).X.(*ast.Index)
	index.Key = &ast.Name{Name: "str"}
	program := must(env.CompileTree(file, "str"))
	same(t, "the source", program.String(), "(10, 20)[str]\n")
	same(t, "the value", must(runtime.NewRoller(1).Value(t.Context(), program, &sheet{str: 2})), runtime.Int(20))

	index.X = &ast.Paren{X: index.X} // which would make a label of the index
	for _, bad := range []*ast.File{file, nil, {Stmts: []ast.Stmt{&ast.ExprStmt{}}}} {
		_, err := env.CompileTree(bad, "str")
		_ = fault(t, err, runtime.ErrSyntax)
	}
}
