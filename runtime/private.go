package runtime

import (
	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
	"github.com/dice/dice/internal/private"
)

var (
	trustTrees  = private.TrustTrees.(func(*eval.Env) *eval.Env)
	checkEdited = private.CheckEdited.(func(*eval.Env, *ast.File, ...string) (*Program, error))
	memoryOf    = private.Memory.(func(*Program) int64)
	formulaOf   = private.ProgramFormula.(func(*Program) Value)
	programOf   = private.FormulaProgram.(func(Value) (*Program, bool))
	isChat      = private.IsChat.(func(*Program) bool)
	clashesOf   = private.Clashes.(func(*Program, Inputs) []string)
	prefer      = private.Prefer.(func(*Program, ...string) (*Program, error))
	undefine    = private.Undefine.(func(*eval.Env, string) *eval.Env)
)

func init() {
	private.UndefineInRuntime = func(e *Env, name string) *Env { return e.with(undefine(e.env, name)) }
}
