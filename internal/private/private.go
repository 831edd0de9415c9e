// Package private passes functions from one of this module's public packages to another, so that
// they need not be exported, and so promised for ever.
//
// Their owners import this package to set them, so it cannot name their types. Whoever uses one
// asserts its type once, in a variable of the package, where a mistake stops every test.
package private

import (
	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/token"
)

// Tokens splits a source in the standard dialect, whatever its faults. Package grammar sets it.
var Tokens func(*ast.Source) []token.Token

// These are methods of package eval, which take their receivers first. See eval/private.go.
var (
	TrustTrees      any
	CheckEdited     any
	Memory          any
	ProgramFormula  any
	IsChat          any
	Explain         any
	Clashes         any
	Prefer          any
	FormulaProgram  any
	LabelParts      any
	Least           any
	OddsAreChances  any
	OutputIsAChance any
	Chooser         any
	MeanMargin      any
	Undefine        any
)

var (
	// UndefineInRuntime is Undefine for a runtime.Env. Package runtime sets it.
	UndefineInRuntime any
	// RunREPL is repl.Run, with settings to make first. Package repl sets it.
	RunREPL any
)
