// Package eval gives a syntax tree its meaning: it checks the tree, and then
// rolls it or computes its odds.
//
// A game imports package runtime instead, which offers these types under the
// same names and starts from text. Use eval to run a tree from package grammar.
package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// An Env is what programs are checked against: limits, the host's functions, and
// definitions. It is immutable and safe for concurrent use. Make one with [NewEnv].
type Env struct {
	world  check.World
	open   bool     // the last layer came from Exec or Define, which add to it
	trusts bool     // see TrustTrees
	calls  sync.Map // the *callable for each def that has been called, by name
}

type callable struct {
	program *Program
	params  []*ir.Var
}

// NewEnv returns an environment with no definitions. It copies what it needs
// from config.
func NewEnv(config Config) (*Env, error) {
	limits, err := config.Limits.resolve()
	if err != nil {
		return nil, err
	}
	hosts, err := config.hosts()
	if err != nil {
		return nil, err
	}
	return &Env{world: check.World{Limits: limits, Host: hosts}}, nil
}

// Limits returns the limits in force, with the defaults filled in.
func (e *Env) Limits() Limits { return Limits(*e.world.Limits) }

// Check resolves a file into a program. The file may use inputs as if it had
// declared them. The error is an [*ast.Error].
//
// Here and in the other methods, the tree may have been built or edited by hand. Then
// it is written out by [ast.Format], and labels, traces and errors refer to that text.
func (e *Env) Check(file *ast.File, inputs ...string) (*Program, error) {
	_, program, err := e.check(file, check.Options{Inputs: inputs})
	return program, err
}

// CheckFormula is Check for a file in which every name that means nothing else is
// an input. The file must have a result or be empty, and then every run fails.
func (e *Env) CheckFormula(file *ast.File) (*Program, error) {
	file, program, err := e.check(file, check.Options{Open: true})
	if err == nil {
		program.formula = val.Formula(e.world.Formula(file), nil)
	}
	return program, err
}

// check also returns the tree that the program was made from.
func (e *Env) check(file *ast.File, opts check.Options) (*ast.File, *Program, error) {
	file, err := e.own(file)
	if err != nil {
		return nil, nil, err
	}
	resolved, notes, err := e.world.File(file, opts)
	if err != nil {
		return nil, nil, err
	}
	return file, newProgram(resolved, e.world.Limits, notes), nil
}

// Load checks a file of rules, and returns e with the file standing above every
// program. It rolls nothing: each run evaluates afresh those of the file's
// top-level lets and inputs that it needs, and passes over the file's results.
func (e *Env) Load(file *ast.File) (*Env, error) {
	file, err := e.own(file)
	if err == nil {
		_, _, err = e.world.File(file, check.Options{})
	}
	if err != nil {
		return nil, err
	}
	var layer check.Layer
	for _, s := range file.Stmts {
		layer.Stmts = append(layer.Stmts, check.Stmt{Stmt: s, File: file})
	}
	next := &Env{world: e.world, trusts: e.trusts}
	next.world.Layers = append(slices.Clip(e.world.Layers), layer)
	return next, nil
}

// Call returns the program whose one result is what the def of that name gives
// for these arguments. Only the first call for a name compiles anything.
func (e *Env) Call(name string, args ...Value) (*Program, error) {
	cached, ok := e.calls.Load(name)
	if !ok {
		resolved, params, err := e.world.Call(name)
		if err != nil {
			return nil, err
		}
		cached, _ = e.calls.LoadOrStore(name, &callable{newProgram(resolved, e.world.Limits, nil), params})
	}
	c := cached.(*callable)
	if len(args) != len(c.params) {
		message := fmt.Sprintf("wrong number of arguments for %s: it takes %d, not %d", name, len(c.params), len(args))
		source := c.program.ir.Main.Source
		return nil, &ast.Error{Diagnostic: source.Diagnose(ast.Span{End: len(name)}, message, ""), Kind: ast.ErrSyntax}
	}
	return &Program{compiled: c.program.compiled, args: unwrap(args)}, nil
}

// Exec rolls a file as a line of an interactive session. It returns e with the
// file's defs, and with the values that its top-level variables were left with,
// in place of any earlier ones of the same names.
func (e *Env) Exec(ctx context.Context, r *Roller, file *ast.File, inputs Inputs) (*Env, Result, error) {
	file, program, err := e.check(file, check.Options{Export: true})
	if err != nil {
		return nil, Result{}, err
	}
	var result Result
	var added check.Layer
	err = r.lend(program, func(r *Roller) (err error) {
		result, err = r.Roll(ctx, program, inputs)
		for _, export := range r.machine.Exports {
			added.Presets = append(added.Presets, newPreset(export.Name, export.Value, export.Mutable))
		}
		return err
	})
	if err != nil {
		return nil, Result{}, err
	}
	for _, s := range file.Stmts {
		if _, ok := s.(*ast.Def); ok {
			added.Stmts = append(added.Stmts, check.Stmt{Stmt: s, File: file})
		}
	}
	return e.with(added), result, nil
}

// Define returns e with a constant, as if let name = v had been given to Exec.
func (e *Env) Define(name string, v Value) *Env {
	return e.with(check.Layer{Presets: []check.Preset{newPreset(name, v.v, false)}})
}

// with adds presets and defs to the open layer, replacing those of their names.
func (e *Env) with(added check.Layer) *Env {
	next := &Env{world: e.world, open: true, trusts: e.trusts}
	layers := e.world.Layers
	var old check.Layer
	if e.open {
		layers, old = layers[:len(layers)-1], layers[len(layers)-1]
	}
	replaced := map[string]bool{}
	for _, preset := range added.Presets {
		replaced[preset.Name] = true
	}
	for _, s := range added.Stmts {
		replaced[s.Stmt.(*ast.Def).Name.Name] = true
	}
	presets := slices.DeleteFunc(slices.Clone(old.Presets), func(p check.Preset) bool { return replaced[p.Name] })
	defs := slices.DeleteFunc(slices.Clone(old.Stmts), func(s check.Stmt) bool { return replaced[s.Stmt.(*ast.Def).Name.Name] })
	next.world.Layers = append(slices.Clip(layers), check.Layer{Presets: append(presets, added.Presets...), Stmts: append(defs, added.Stmts...)})
	return next
}

// MarshalJSON fails, since the host's functions could not be loaded again.
func (*Env) MarshalJSON() ([]byte, error) {
	return nil, errors.New("cannot save an Env: save the sources of its Definitions")
}
