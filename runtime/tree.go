package runtime

import "github.com/dice/dice/ast"

// CompileTree is [Env.Compile] for a syntax tree, which may have been built or edited
// by hand. Such a tree is written out by [ast.Format], and labels, traces and errors
// refer to that text. The program does not keep the tree.
func (e *Env) CompileTree(file *ast.File, inputs ...string) (*Program, error) {
	for _, input := range inputs {
		if err := checkName(input); err != nil {
			return nil, err
		}
	}
	return e.env.CheckEdited(file, inputs...)
}
