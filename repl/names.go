package repl

import (
	"context"
	"slices"
	"strings"

	"github.com/dice/dice/runtime"
)

// added returns the definitions of after that before lacks, or has in another form.
func added(before, after *runtime.Env) []runtime.Definition {
	old := map[runtime.Definition]bool{}
	for _, d := range before.Definitions() {
		old[d] = true
	}
	return slices.DeleteFunc(after.Definitions(), func(d runtime.Definition) bool { return old[d] })
}

func isDef(d runtime.Definition) bool { return strings.HasPrefix(strings.ToLower(d.Source), "def") }

// variables returns the totals, in env, of the variables that an entry named or
// changed. One that has no total, such as a pool of mixed kinds, is left out.
func (s *session) variables(ctx context.Context, env *runtime.Env, named []string) (outputs []runtime.Output) {
	for _, d := range added(s.env, env) {
		named = append(named, d.Name)
	}
	current := map[string]runtime.Definition{}
	for _, d := range env.Definitions() {
		current[d.Name] = d
	}
	for _, name := range named {
		d, ok := current[name]
		if delete(current, name); !ok || isDef(d) {
			continue
		}
		if p, err := env.Compile(name); err == nil {
			if v, err := s.roller.Value(ctx, p, s.opts.Inputs); err == nil {
				outputs = append(outputs, runtime.Output{Label: name, Value: v})
			}
		}
	}
	return outputs
}

// script returns a program that defines again what the session has defined. It
// has the last result only if a def needs it.
func (s *session) script() (text string, names []string) {
	own := added(s.base, s.env)
	needed := slices.ContainsFunc(own, func(d runtime.Definition) bool { return isDef(d) && mentions(d.Source, lastResult) })
	var script strings.Builder
	for _, d := range own {
		if d.Name != lastResult || needed {
			script.WriteString(d.Source + "\n")
			names = append(names, d.Name)
		}
	}
	return script.String(), names
}
