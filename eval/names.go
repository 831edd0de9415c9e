package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
	"github.com/dice/dice/internal/core/val"
)

// A Definition is a name that means something in an [Env].
type Definition struct {
	Name string
	// Source is the statement that defines it, with the present value in place of
	// whatever was rolled. It is empty for a name that is built in or the host's.
	Source string
}

// Definitions lists the built-in names, the host's, and then those that were
// loaded or defined, in an order in which their sources can be read back.
// A later one hides an earlier one of the same name.
func (e *Env) Definitions() []Definition {
	var list []Definition
	for _, name := range append(check.Builtins(), slices.Sorted(maps.Keys(e.world.Host))...) {
		list = append(list, Definition{Name: name})
	}
	for _, layer := range e.world.Layers {
		for _, preset := range layer.Presets {
			list = append(list, Definition{preset.Name, preset.Source()})
		}
		for _, s := range layer.Stmts {
			var names []*ast.Name
			switch s := s.Stmt.(type) {
			case *ast.Def:
				names = []*ast.Name{s.Name}
			case *ast.Input:
				names = []*ast.Name{s.Name}
			case *ast.Let:
				names = s.Pattern.Names
			}
			for _, name := range names {
				list = append(list, Definition{name.Name, s.File.Source.Text[s.Extent().Start:s.Extent().End]})
			}
		}
	}
	return list
}

// newPreset returns a variable with its value. Writing that out may take long, so
// it is done once, if at all.
func newPreset(name string, v val.Value, mutable bool) check.Preset {
	return check.Preset{Name: name, Value: v, Mutable: mutable, Source: sync.OnceValue(func() string {
		keyword := "let "
		if mutable {
			keyword = "var "
		}
		return string(appendLiteral([]byte(keyword+name+" = "), v))
	})}
}
