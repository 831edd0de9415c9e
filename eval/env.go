// Package eval gives a syntax tree its meaning: it checks the tree, and then
// rolls it or computes its odds.
//
// A game imports package runtime instead, which offers these types under the
// same names and starts from text. Use eval to run a tree from package grammar.
package eval

import (
	"errors"
	"slices"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
)

// An Env is what programs are checked against: limits, the host's functions, and
// definitions. It is immutable and safe for concurrent use. Make one with [NewEnv].
type Env struct {
	world   check.World
	library library
	anyDice *anyDiceEnv
	trusts  bool     // see trustTrees
	calls   sync.Map // the *Rule for each def that has been called, by name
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
	return &Env{world: check.World{Limits: limits, Host: hosts}, anyDice: new(anyDiceEnv)}, nil
}

// Limits returns the limits in force, with the defaults filled in.
func (e *Env) Limits() Limits { return Limits(*e.world.Limits) }

// Check resolves a file into a program. The file may use inputs as if it had
// declared them. The error is an [*ast.Error].
//
// Here and in the other methods, the tree may have been built or edited by hand. Then
// it is written out by [ast.Format], and labels, traces and errors refer to that text.
func (e *Env) Check(file *ast.File, inputs ...string) (*Program, error) {
	if isChat(file) {
		return e.checkChat(file, check.Options{})
	}
	u, err := e.prepare(file, check.Options{Inputs: inputs})
	if err != nil {
		return nil, err
	}
	program, err := u.compile()
	return program, e.withAnyDiceHint(u.file, err)
}

// CheckFormula is Check for a file in which every name that means nothing else is
// an input. The file must have a result or be empty, and then every run fails.
func (e *Env) CheckFormula(file *ast.File) (*Program, error) {
	if isChat(file) {
		return e.checkChat(file, check.Options{Open: true})
	}
	u, err := e.prepare(file, check.Options{Open: true})
	if err != nil {
		return nil, err
	}
	return u.compile()
}

// A unit is a file with all that it takes to check it.
type unit struct {
	env  *Env // with the files that it imports
	file *ast.File
	opts check.Options
}

// prepare reads what a file imports. In a session, that joins what was imported before.
func (e *Env) prepare(file *ast.File, opts check.Options) (unit, error) {
	file, err := e.own(file)
	if err == nil {
		e, opts.Fresh, err = e.readImports(file)
	}
	if err != nil {
		return unit{}, err
	}
	if imports := importsOf(file); imports != nil && (opts.Export || e.inSession()) {
		e, opts.Imported = e.with(check.Layer{Stmts: imports}), true
	}
	return unit{e, file, opts}, nil
}

func (u unit) compile() (*Program, error) {
	if u.file.Dialect == ast.AnyDice {
		return u.compileAnyDice()
	}
	world := &u.env.world
	resolved, notes, err := world.File(u.file, u.opts)
	if err != nil {
		return nil, err
	}
	program := newProgram(resolved, world.Limits, notes)
	for _, id := range u.opts.Fresh {
		program.bytes += int64(len(world.Files[id].Source.Text))
	}
	if u.opts.Open {
		program.unit = new(u)
		program.standAs(world.Formula(u.file, u.opts))
	}
	return program, nil
}

// Load checks a file of rules, and returns e with the file standing above every
// program. It rolls nothing: each run evaluates afresh those of the file's
// top-level lets and inputs that it needs, and passes over the file's results.
func (e *Env) Load(file *ast.File) (*Env, error) {
	if isChat(file) {
		return e, nil // it defines nothing
	}
	file, err := e.own(file)
	if err == nil && file.Dialect == ast.AnyDice {
		return e.loadAnyDice(file)
	}
	var opts check.Options
	if err == nil {
		e, opts.Fresh, err = e.readImports(file)
	}
	if err == nil {
		_, _, err = e.world.File(file, opts)
	}
	if err != nil {
		return nil, err
	}
	var layer check.Layer
	for _, s := range file.Stmts {
		layer.Stmts = append(layer.Stmts, check.Stmt{Stmt: s, File: file})
	}
	next := e.above(layer)
	next.library.keep(next.world.Files)
	return next, nil
}

func (e *Env) clone() *Env {
	return &Env{world: e.world, library: e.library, anyDice: e.anyDice, trusts: e.trusts}
}

// above returns e with one more layer.
func (e *Env) above(layer check.Layer) *Env {
	next := e.clone()
	next.world.Layers = append(slices.Clip(e.world.Layers), layer)
	return next
}

// MarshalJSON fails, since the host's functions could not be loaded again.
func (*Env) MarshalJSON() ([]byte, error) {
	return nil, errors.New("cannot save an Env: save the sources of its Definitions")
}
