package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

func (c *checker) input(s *ast.Input) ir.Stmt {
	input := &ir.Input{At: c.at(s.Name), Name: s.Name.Name}
	if s.Default != nil {
		input.Default, input.Written = c.value(s.Default), c.plain(s.Default)
		c.fix(input.Default, "the default of an input may not roll dice", "roll it in a let, below the input")
	}
	if known, ok := input.Default.(*ir.Const); ok {
		if c.defaults == nil {
			c.defaults = map[string]val.Value{}
		}
		c.defaults[input.Name] = known.Value
	}
	b := c.declare(s.Name, "input", false)
	return &ir.Assign{At: input.At, Var: b.v, X: input}
}

// declareInput declares an input of the host, in a scope above the program's.
func (c *checker) declareInput(s *scope, name string) *binding {
	if s.vars[name] == nil {
		if s.vars == nil {
			s.vars = map[string]*binding{}
		}
		s.vars[name] = &binding{v: &ir.Var{Name: name}, kind: "input"}
		c.inputs = append(c.inputs, s.vars[name])
	}
	return s.vars[name]
}

// readInputs returns the statements that read those of the host's inputs that
// the program uses.
func (c *checker) readInputs() (stmts []ir.Stmt) {
	for _, b := range c.inputs {
		if at := b.firstUse; at.Source != nil {
			stmts = append(stmts, &ir.Assign{At: at, Var: b.v, X: &ir.Input{At: at, Name: b.v.Name}})
		}
	}
	return stmts
}

// exports hands over the program's top-level variables, and the presets that it
// may have assigned.
func (c *checker) exports() (stmts []ir.Stmt) {
	seen := map[string]bool{}
	for s := c.scope; s != nil; s = s.parent {
		names := slices.Sorted(maps.Keys(s.vars))
		slices.SortStableFunc(names, func(a, b string) int { return s.vars[a].order - s.vars[b].order })
		for _, name := range names {
			if b := s.vars[name]; !seen[name] && (s == c.scope || b.assigned) {
				x := c.read(b, c.main.At)
				c.demand.need(x)
				stmts = append(stmts, &ir.Export{At: c.main.At, Name: name, Mutable: b.mutable, X: x})
			}
			seen[name] = true
		}
	}
	return stmts
}

// need returns the function of a def, whose body checkDefs will fill in.
func (c *checker) need(d *def) *ir.Func {
	if d.fn == nil {
		d.fn = &ir.Func{At: ir.At{Source: d.file.Source, Span: d.Name.Span}, Name: d.Name.Name, Result: &ir.Var{}}
		for _, param := range d.Params {
			d.fn.Params = append(d.fn.Params, &ir.Var{Name: param.Name})
		}
		c.funcs = append(c.funcs, d)
	}
	return d.fn
}

func (c *checker) checkDefs() {
	saved := c.frame
	for checked := 0; checked != len(c.funcs); checked++ { // checking one may need more
		d := c.funcs[checked]
		c.frame = frame{file: d.file, fn: d.fn, def: d, scope: d.scope}
		c.order = d.order
		c.enter()
		for i, param := range d.Params {
			c.declare(param, "parameter", true).v = d.fn.Params[i]
		}
		result := &tail{result: d.fn.Result}
		if block, ok := d.Body.(*ast.Block); ok {
			d.fn.Body = c.stmts(block, result)
		} else {
			d.fn.Body = c.tailExpr(d.Body, result)
		}
	}
	c.frame = saved
}

// fallOff is what follows a loop that ends a def: reaching it is an error.
func (c *checker) fallOff() ir.Stmt {
	at := c.fn.At
	message := "reached the end of " + c.fn.Name + " without a value"
	if !c.def.returns {
		c.refuse(at, "end it with an expression, or use return", "the def %q never gives a value", c.fn.Name)
	}
	return &ir.Return{At: at, X: &ir.Apply{At: at, Fn: rule.Fail(message)}}
}

// spreadTraits gives each function the traits of all that it calls outside a figure or a formula.
func (c *checker) spreadTraits() {
	callers := map[*ir.Func][]*ir.Func{}
	var queue []*ir.Func
	for _, d := range c.funcs {
		var visit func(ir.Node)
		visit = func(n ir.Node) {
			if call, ok := n.(*ir.Call); ok {
				callers[call.Func] = append(callers[call.Func], d.fn)
			}
			if !ir.Quotes(n) {
				ir.Children(n, visit)
			}
		}
		visit(d.fn)
		d.fn.Traits, queue = ir.TraitsOf(d.fn), append(queue, d.fn)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if traits := caller.Traits | queue[0].Traits; traits != caller.Traits {
				caller.Traits, queue = traits, append(queue, caller)
			}
		}
	}
}

// inputsOf returns the inputs that some top-level statements read.
func inputsOf(stmts ...ir.Stmt) (inputs []*ir.Input) {
	for _, s := range stmts {
		if assign, ok := s.(*ir.Assign); ok {
			if input, ok := assign.X.(*ir.Input); ok {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

// shareDefaults gives an input one value in a run, though a module and other files declare it.
// A constant default of the program's own holds for all. Any others must agree, or not be used.
func (c *checker) shareDefaults() {
	ofModules := map[*ir.Input]bool{}
	for _, s := range c.prelude {
		for _, input := range inputsOf(s.Stmt) {
			ofModules[input] = s.module != nil
		}
	}
	declarations := map[string][]*ir.Input{}
	for _, input := range inputsOf(c.main.Body...) {
		declarations[input.Name] = append(declarations[input.Name], input)
	}
	for _, all := range declarations {
		if !slices.ContainsFunc(all, func(input *ir.Input) bool { return ofModules[input] }) {
			continue
		}
		last := all[len(all)-1]
		if _, known := last.Default.(*ir.Const); known && last.Source == c.main.Source {
			for _, input := range all {
				input.Default, input.Written = last.Default, last.Written
			}
			continue
		}
		c.requireIfDiffering(slices.DeleteFunc(all, func(input *ir.Input) bool { return input.Default == nil }))
	}
}

// requireIfDiffering has a run fail for want of an input, unless its defaults are one constant.
func (c *checker) requireIfDiffering(declarations []*ir.Input) {
	for i := 1; i < len(declarations); i++ {
		a, b := declarations[0], declarations[i]
		x, known := a.Default.(*ir.Const)
		y, both := b.Default.(*ir.Const)
		if known && both && val.Same(x.Value, y.Value) {
			continue
		}
		fail := rule.Fail(fmt.Sprintf("the input %q has no value, and its default is %s in %s but %s in %s: set it, or declare it in the program with a constant default",
			a.Name, a.Written, a.Source.Name, b.Written, b.Source.Name))
		for _, input := range declarations {
			input.Default, input.Written = &ir.Apply{At: input.At, Fn: fail}, ""
		}
		delete(c.defaults, a.Name)
		return
	}
}

// noteHidden notes an input of the host that hides what an import gives.
func (c *checker) noteHidden(name string, imports *imports) {
	if m := imports.find(name).module; m != nil && !isInput(m.gives[name]) {
		program := c.file
		c.file = m.file
		c.note(m.gives[name], fmt.Sprintf("the input %q does not change this, which the defs of this file still use", name), "to set it from outside, declare it with input")
		c.file = program
	}
}
