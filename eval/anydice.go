package eval

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"weak"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/anydice"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/anydice/syntax"
)

// An anyDiceProgram is what a Program has in place of statements if it is AnyDice's. It is run
// when it is first needed, under the limits of the odds, and again only for other inputs.
type anyDiceProgram struct {
	tree   *syntax.Program
	from   anydice.State
	latest atomic.Pointer[anyDiceRun]
	notes  atomic.Pointer[[]ast.Diagnostic] // of the first run that had any
}

// anyDiceEnv is the part of an Env that AnyDice programs see.
type anyDiceEnv struct {
	state anydice.State
	// last spares a second run to a session that asks for a line's odds and then executes it.
	last atomic.Pointer[weak.Pointer[Program]]
}

// withAnyDiceHint names the dialect if that is why a standard program has been refused.
func (e *Env) withAnyDiceHint(file *ast.File, err error) error {
	if fault, ok := errors.AsType[*ast.Error](err); ok && file.Dialect == ast.Standard {
		return syntax.Suggest(file.Source, e.world.Limits.Nesting, fault)
	}
	return err
}

// compileAnyDice takes as inputs those offered that it may read and its top level does not assign.
func (u unit) compileAnyDice() (*Program, error) {
	src, limits := u.file.Source, u.env.world.Limits
	at := ir.At{Source: src}
	if u.opts.Open {
		return nil, at.Error(&rule.Fault{Kind: ast.ErrSyntax, Message: "an AnyDice program cannot be a formula", Hint: "compile it as a program"})
	}
	if last := u.env.anyDice.last.Load(); last != nil && u.opts.Export {
		if p := last.Value(); p != nil && *p.anyDice.tree.Source == *src && p.ir.Inputs == nil {
			return p, nil
		}
	}
	tree, err := syntax.Parse(src, limits.Nesting)
	if err != nil {
		return nil, err
	}
	resolved := &ir.Program{Main: &ir.Func{At: at}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(u.opts.Inputs))) {
		if span, ok := u.env.anyDice.state.Input(tree, name); ok {
			resolved.Inputs = append(resolved.Inputs, &ir.Input{At: ir.At{Source: src, Span: span}, Name: name})
		}
	}
	slices.SortStableFunc(resolved.Inputs, func(a, b *ir.Input) int { return a.Span.Start - b.Span.Start })
	p := newProgram(resolved, limits, nil)
	p.anyDice, p.bytes = &anyDiceProgram{tree: tree, from: u.env.anyDice.state}, ir.NodeBytes*int64(len(src.Text))
	u.env.anyDice.last.Store(new(weak.Make(p)))
	return p, nil
}

// loadAnyDice runs a file without the outputs of its top level.
func (e *Env) loadAnyDice(file *ast.File) (*Env, error) {
	p, err := unit{env: e.withState(e.anyDice.state), file: file}.compileAnyDice() // so that no line finds the tree
	if err != nil {
		return nil, err
	}
	tree := p.anyDice.tree
	tree.Statements = slices.DeleteFunc(tree.Statements, func(s *syntax.Statement) bool { return s.Output != nil })
	run, err := p.runAnyDice(context.Background(), nil, nil)
	if err != nil {
		return nil, err
	}
	return e.withState(run.State), nil
}

// execAnyDice is Exec, which keeps the program's variables, functions and settings.
func (e *Env) execAnyDice(ctx context.Context, r *Roller, p *Program) (*Env, Result, error) {
	run, err := p.runAnyDice(ctx, nil, nil)
	if err != nil {
		return nil, Result{}, err
	}
	result, err := r.Roll(ctx, run.draws, nil)
	if err != nil {
		return nil, Result{}, err
	}
	return e.withState(run.State), result, nil
}

func (e *Env) withState(state anydice.State) *Env {
	next := e.clone()
	next.anyDice = &anyDiceEnv{state: state}
	return next
}
