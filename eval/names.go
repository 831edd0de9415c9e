package eval

import (
	"maps"
	"slices"
	"strings"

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
			keyword := map[bool]string{false: "let ", true: "var "}[preset.Mutable]
			list = append(list, Definition{preset.Name, keyword + preset.Name + " = " + literal(preset.Value)})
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

var escapes = []string{`\`, `\\`, `"`, `\"`, "\n", `\n`, "{", `\{`}

// literal returns an expression whose value is v.
func literal(v val.Value) string {
	var parts []string
	switch v.Kind() {
	case val.KindText:
		return `"` + strings.NewReplacer(escapes...).Replace(v.Text()) + `"`
	case val.KindTuple:
		for i, item := range v.Items() {
			if parts = append(parts, literal(item)); v.Names() != nil {
				parts[i] = v.Names()[i] + ": " + parts[i]
			}
		}
		if len(parts) < 2 && v.Names() == nil { // parentheses alone make no tuple
			return "faces({" + strings.Join(parts, "") + "})"
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case val.KindPool:
		for i, run := range v.Runs() {
			if parts = append(parts, literal(run.Face)); run.Face.Kind() == val.KindBool {
				return "d{" + parts[i] + "}" // the one way to a boolean face
			} else if run.Count > 1 {
				parts[i] += ": " + val.Int(int64(run.Count)).String()
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		return v.String()
	}
}
