package repl

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/internal/core/disk"
	"github.com/dice/dice/runtime"
)

func isImport(d runtime.Definition) bool { return strings.HasPrefix(d.Source, "import ") }

// imported returns the names that imports give in after, and did not in before.
func imported(before, after *runtime.Env) (names []string) {
	current := definitions(after)
	for _, d := range added(before, after) {
		if isImport(d) && d.Name != "" && current[d.Name] == d {
			names = append(names, d.Name)
		}
	}
	return slices.Compact(names)
}

// importFrom returns a session's import as it must be written in a file, whose folder
// its path is then relative to, and that path.
func importFrom(file, source string) (line, path string) {
	tree, err := grammar.Parse(typed, source, grammar.Options{})
	if err != nil {
		return source, source
	}
	text := tree.Stmts[0].(*ast.Import).Path
	path = filepath.FromSlash(text.Parts[0])
	// Links are spelled out only if they have to be.
	for _, ends := range [][2]string{{filepath.Dir(file), path}, {filepath.Dir(disk.Real(file)), disk.Real(path)}} {
		if relative, err := filepath.Rel(ends[0], ends[1]); err == nil && disk.Real(disk.Beside(file, relative)) == disk.Real(path) {
			text.Parts[0] = filepath.ToSlash(relative)
			break
		}
	}
	return strings.TrimSpace(ast.Format(&ast.File{Stmts: tree.Stmts})), text.Parts[0]
}
