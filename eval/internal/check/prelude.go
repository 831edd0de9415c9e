package check

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
)

// A step is a statement of the prelude: all that may run before the program's own.
type step struct {
	ir.Stmt
	module *module // nil if it is a layer's own
	index  int     // among the module's steps
}

// orderedPrelude returns the prelude with each line after those that it needs. Only a set
// of files can be out of order, when a line calls a def that reads a let of another file.
func (c *checker) orderedPrelude() (stmts []ir.Stmt) {
	if !c.tangled {
		for _, s := range c.prelude {
			stmts = append(stmts, s.Stmt)
		}
		return stmts
	}
	o := orderer{checker: c, setters: map[*ir.Var]step{}, placed: map[*module]int{}, busy: map[*module]bool{}, entered: map[use]bool{}}
	for _, s := range c.prelude {
		if assign, ok := s.Stmt.(*ir.Assign); ok && s.module != nil {
			o.setters[assign.Var] = s
		}
	}
	for _, s := range c.prelude {
		if s.module == nil {
			o.stmts = append(o.stmts, s.Stmt)
		} else {
			o.place(s)
		}
	}
	return o.stmts
}

type orderer struct {
	*checker
	stmts   []ir.Stmt
	setters map[*ir.Var]step
	placed  map[*module]int // how many of its steps
	busy    map[*module]bool
	entered map[use]bool
}

// A use is a def that a module's steps call.
type use struct {
	fn *ir.Func
	by *module
}

// place adds a module's steps up to last.
func (o *orderer) place(last step) {
	m := last.module
	for o.busy[m] = true; o.placed[m] <= last.index; o.placed[m]++ {
		s := m.steps[o.placed[m]]
		o.placeNeeds(s.Stmt, m)
		o.stmts = append(o.stmts, s.Stmt)
	}
	o.busy[m] = false
}

// placeNeeds adds the steps of other modules that set what n reads.
func (o *orderer) placeNeeds(n ir.Node, m *module) {
	switch n := n.(type) {
	case *ir.Read:
		if s, ok := o.setters[n.Var]; ok && s.module != m && s.index >= o.placed[s.module] {
			if o.busy[s.module] {
				o.refuseKnot(s.Pos(), n.Var.Name, m.file)
			}
			o.deeper(s.Pos(), func() { o.place(s) })
		}
	case *ir.Call:
		if !o.entered[use{n.Func, m}] {
			o.entered[use{n.Func, m}] = true
			o.placeNeeds(n.Func, m)
		}
	}
	ir.Children(n, func(child ir.Node) { o.placeNeeds(child, m) })
}

// needed returns the statements of a prelude that main depends on.
func needed(prelude []ir.Stmt, main *ir.Func) []ir.Stmt {
	if len(prelude) == 0 {
		return nil
	}
	wanted := map[*ir.Var]bool{}
	want := ir.Reacher(func(n ir.Node) {
		if read, ok := n.(*ir.Read); ok {
			wanted[read.Var] = true
		}
	})
	want(main)
	var kept []ir.Stmt
	for _, s := range slices.Backward(prelude) {
		if bearsOn(s, wanted) {
			kept = append(kept, s)
			want(s)
		}
	}
	slices.Reverse(kept)
	return kept
}

// bearsOn reports whether s assigns a wanted variable, or holds a given, which
// may bear on anything that was rolled.
func bearsOn(s ir.Stmt, wanted map[*ir.Var]bool) (bears bool) {
	ir.Walk(s, func(n ir.Node) {
		_, given := n.(*ir.Given)
		bears = bears || given
		ir.Binds(n, func(v *ir.Var) { bears = bears || wanted[v] })
	})
	return bears
}
