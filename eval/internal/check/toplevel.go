package check

import (
	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
)

// A def is checked only once something needs it, and after the top level, by
// when the names that it may see are all known.
type def struct {
	*ast.Def
	file    *ast.File
	scope   *scope
	order   int
	fn      *ir.Func // nil until it is needed
	returns bool
	origin  origin // of a name that two imports give, which has nothing else
}

// topLevel opens the scope of a program or layer, and checks its statements.
func (c *checker) topLevel(stmts []Stmt) (body []ir.Stmt) {
	c.declareDefs(stmts)
	for _, s := range stmts {
		c.file, c.showing = s.File, true
		c.order++
		body = append(body, c.topStmt(s.Stmt)...)
	}
	return body
}

// declareDefs opens the scope of a top level, whose first statement will be the next in order.
func (c *checker) declareDefs(stmts []Stmt) {
	c.scope = &scope{parent: c.scope, top: true}
	for i, s := range stmts {
		d, ok := s.Stmt.(*ast.Def)
		if !ok {
			continue
		}
		c.file = s.File
		if c.scope.defs[d.Name.Name] != nil {
			c.refuse(c.at(d.Name), "choose another name", "there is already a def named %q", d.Name.Name)
		}
		if c.scope.defs == nil {
			c.scope.defs = map[string]*def{}
		}
		c.scope.defs[d.Name.Name] = &def{Def: d, file: s.File, scope: c.scope, order: c.order + i + 1}
	}
}

func (c *checker) topStmt(s ast.Stmt) []ir.Stmt {
	switch s := s.(type) {
	case *ast.Def, *ast.Import: // which hold throughout
		return nil
	case *ast.Input:
		return []ir.Stmt{c.input(s)}
	case *ast.ExprStmt:
		return c.topExpr(s.X)
	}
	return c.stmt(s, nil)
}

// layer adds a layer to the scope and to the prelude.
func (c *checker) layer(layer Layer) {
	below := c.scope
	c.below = append(c.below, below)
	if layer.Set != nil {
		c.loadSet(layer.Set)
		return
	}
	c.openImports(layer.Stmts)
	c.finish()
	c.scope = &scope{parent: c.scope, top: true}
	for _, preset := range layer.Presets {
		b := c.declare(&ast.Name{Name: preset.Name}, Keyword(preset.Mutable), preset.Mutable)
		value := &ir.Const{At: c.main.At, Value: preset.Value}
		b.early = false
		if preset.Mutable {
			c.prelude = append(c.prelude, step{Stmt: &ir.Assign{At: value.At, Var: b.v, X: value}})
		} else {
			b.known = value
		}
	}
	c.silent = true
	for _, s := range c.topLevel(layer.Stmts) {
		c.prelude = append(c.prelude, step{Stmt: s})
	}
	c.silent = false
	if !layer.Session { // what a file imports is its own
		c.scope = &scope{parent: below, top: true, vars: c.scope.vars, defs: c.scope.defs}
	}
}
