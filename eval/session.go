package eval

import (
	"context"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
)

// Exec rolls a file as a line of an interactive session. It returns e with the
// file's imports and defs, and with the values that its top-level variables were left with,
// in place of any earlier ones of the same names.
func (e *Env) Exec(ctx context.Context, r *Roller, file *ast.File, inputs Inputs) (*Env, Result, error) {
	if isChat(file) {
		return e.execChat(ctx, r, file, inputs)
	}
	u, err := e.prepare(file, check.Options{Export: true})
	if err != nil {
		return nil, Result{}, err
	}
	program, err := u.compile()
	if err != nil {
		return nil, Result{}, err
	}
	if program.anyDice != nil {
		return e.execAnyDice(ctx, r, program)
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
	for _, s := range u.file.Stmts {
		if _, ok := s.(*ast.Def); ok {
			added.Stmts = append(added.Stmts, check.Stmt{Stmt: s, File: u.file})
		}
	}
	return u.env.with(added), result, nil
}

// Define returns e with a constant, as if let name = v had been given to Exec.
func (e *Env) Define(name string, v Value) *Env {
	state, _ := e.anyDice.state.With(name, v.v)
	return e.withState(state).with(check.Layer{Presets: []check.Preset{newPreset(name, v.v, false)}})
}

// undefine returns e without the variable of that name which Define or Exec gave it, if there is
// one. Any name which that hid, such as an imported one, is seen again.
func (e *Env) undefine(name string) *Env {
	if !e.inSession() {
		return e
	}
	next := e.clone()
	next.world.Layers = slices.Clone(e.world.Layers)
	last := &next.world.Layers[len(next.world.Layers)-1]
	last.Presets = slices.DeleteFunc(slices.Clone(last.Presets), func(p check.Preset) bool { return p.Name == name })
	return next
}

// inSession reports whether the last layer came from Exec or Define, which add to it.
func (e *Env) inSession() bool {
	layers := e.world.Layers
	return len(layers) > 0 && layers[len(layers)-1].Session
}

// with adds presets, defs and imports to the session, in place of any like them.
func (e *Env) with(added check.Layer) *Env {
	layers := e.world.Layers
	var old check.Layer
	if e.inSession() {
		layers, old = layers[:len(layers)-1], layers[len(layers)-1]
	}
	replaced := map[slot]bool{}
	for _, preset := range added.Presets {
		replaced[slot{name: preset.Name}] = true
	}
	for _, s := range added.Stmts {
		replaced[e.slotOf(s)] = true
	}
	presets := slices.DeleteFunc(slices.Clone(old.Presets), func(p check.Preset) bool { return replaced[slot{name: p.Name}] })
	stmts := slices.DeleteFunc(slices.Clone(old.Stmts), func(s check.Stmt) bool { return replaced[e.slotOf(s)] })
	next := e.clone()
	next.world.Layers = append(slices.Clip(layers), check.Layer{Presets: append(presets, added.Presets...), Stmts: append(stmts, added.Stmts...), Session: true})
	return next
}

// A slot is what a session has only one of. Just one of its fields is set.
type slot struct {
	name, qualifier string
	file            check.FileID
}

func (e *Env) slotOf(stmt check.Stmt) slot {
	switch s, ok := stmt.Stmt.(*ast.Import); {
	case !ok:
		return slot{name: stmt.Stmt.(*ast.Def).Name.Name}
	case s.As != nil:
		return slot{qualifier: s.As.Name}
	default:
		return slot{file: e.world.Targets[s]}
	}
}
