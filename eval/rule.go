package eval

import (
	"context"
	"fmt"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/val"
)

// A Rule is a def, compiled once for any arguments. Any number of goroutines may share one.
type Rule struct {
	compiled *compiled
	params   int
}

// Rule returns the def of that name. Only the first call for a name compiles anything.
func (e *Env) Rule(name string) (*Rule, error) {
	cached, ok := e.calls.Load(name)
	if !ok {
		resolved, params, err := e.world.Call(name)
		if err != nil {
			return nil, err
		}
		cached, _ = e.calls.LoadOrStore(name, &Rule{newProgram(resolved, e.world.Limits, nil).compiled, len(params)})
	}
	return cached.(*Rule), nil
}

// Call returns the program whose one result is what the def of that name gives
// for these arguments. Only the first call for a name compiles anything.
func (e *Env) Call(name string, args ...Value) (*Program, error) {
	def, err := e.Rule(name)
	if err == nil {
		err = def.accept(args)
	}
	if err != nil {
		return nil, err
	}
	return &Program{compiled: def.compiled, args: unwrap(args)}, nil
}

func (def *Rule) accept(args []Value) error {
	if def != nil && def.compiled != nil && len(args) == def.params {
		return nil
	}
	return def.refusal(len(args))
}

func (def *Rule) refusal(args int) error {
	if def == nil || def.compiled == nil {
		return new(*errNoProgram)
	}
	name := def.compiled.ir.Main.Source
	message := fmt.Sprintf("wrong number of arguments for %s: it takes %d, not %d", name.Text, def.params, args)
	return &ast.Error{Diagnostic: name.Diagnose(ast.Span{End: len(name.Text)}, message, ""), Kind: ast.ErrSyntax}
}

// Value is [Roller.Value] for a call of the def. Making the call allocates nothing.
func (def *Rule) Value(ctx context.Context, r *Roller, inputs Inputs, args ...Value) (Value, error) {
	if err := def.accept(args); err != nil {
		return Value{}, err
	}
	return r.Value(ctx, r.callOf(def, args), inputs)
}

// Roll is [Roller.Roll] for a call of the def.
func (def *Rule) Roll(ctx context.Context, r *Roller, inputs Inputs, args ...Value) (Result, error) {
	if err := def.accept(args); err != nil {
		return Result{}, err
	}
	return r.Roll(ctx, r.callOf(def, args), inputs)
}

// callOf returns a program that is good until r's next run at the same depth.
func (r *Roller) callOf(def *Rule, args []Value) *Program {
	var p *Program
	switch {
	case r == nil:
		p = new(Program)
	case r.machine.Running:
		p = &r.current().nested().call
	default:
		p = &r.call
	}
	if cap(p.args) < len(args) {
		p.args = make([]val.Value, len(args))
	}
	own := p.args[:len(args)]
	for i := range args {
		own[i] = args[i].v
	}
	p.compiled, p.args = def.compiled, own
	return p
}

// Chance is [Program.Chance] for a call of the def.
func (def *Rule) Chance(ctx context.Context, inputs Inputs, args ...Value) (float64, error) {
	return def.statistic(ctx, chance, inputs, args)
}

// Mean is [Program.Mean] for a call of the def.
func (def *Rule) Mean(ctx context.Context, inputs Inputs, args ...Value) (float64, error) {
	return def.statistic(ctx, mean, inputs, args)
}

func (def *Rule) statistic(ctx context.Context, q question, inputs Inputs, args []Value) (float64, error) {
	if err := def.accept(args); err != nil {
		return 0, err
	}
	var room [16]val.Value
	return def.compiled.statistic(ctx, q, inputs, appendInner(room[:0], args))
}
