// Package facts finds what holds of every value of each variable and expression:
// its kinds, its bounds and its shape. That tells the later stages which
// operations cannot fail, and which way a counter moves.
//
// It is abstract interpretation that ignores the order of statements. A variable
// has one fact, the join of all that is ever assigned to it, and a def has one for
// all its calls. The program is gone through until no fact grows; a bound that
// keeps moving is given up.
package facts

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Facts is what holds in one program.
type Facts struct {
	vars     map[*ir.Var]*variable
	exprs    map[ir.Expr]*finding
	values   map[val.Value]Fact
	varied   map[*rule.Func]bool
	harmless map[*ir.Func]bool
	pass     int // the number of the latest, from 1
}

type variable struct {
	Fact
	grewIn, growths int // the last pass in which it grew, and in how many it has
}

type finding struct {
	Fact
	safe bool
	pass int // in which it was found
}

const (
	// patience is in how many passes a fact may grow before it is widened.
	patience = 3
	nodeWork = 400
)

// Infer returns the facts of a program whose inputs are bound. It takes a host's
// function to give numbers unless it is one of those that are varied, so whoever
// calls one must see that it does: see [Facts.Expects].
func Infer(b *work.Budget, main *ir.Func, varied map[*rule.Func]bool) (*Facts, error) {
	f := (&Facts{vars: map[*ir.Var]*variable{}, varied: varied}).Fork()
	for {
		f.pass++
		p := pass{Facts: f, entered: map[*ir.Func]bool{}, result: main.Result}
		p.visit(main)
		if err := b.Spend(p.work); err != nil || !p.grew {
			return f, err
		}
	}
}

// Fork returns the same facts for another goroutine. They are needed for asking about
// expressions, since the answers are remembered.
func (f *Facts) Fork() *Facts {
	return &Facts{
		vars: f.vars, varied: f.varied, pass: f.pass,
		exprs: map[ir.Expr]*finding{}, values: map[val.Value]Fact{}, harmless: map[*ir.Func]bool{},
	}
}

// Expects reports whether the facts allow for v as a result of a host's function.
func (f *Facts) Expects(fn *rule.Func, v val.Value) bool {
	return f.varied[fn] || fn.Event || v.Kind() == val.KindNumber
}

// A pass goes once through the program, operands first.
type pass struct {
	*Facts
	entered map[*ir.Func]bool
	result  *ir.Var // of the function or block that it is in
	grew    bool
	work    int64
}

func (p *pass) assign(v *ir.Var, f Fact) {
	old := p.vars[v]
	if old == nil {
		old = new(variable)
		p.vars[v] = old
	}
	joined := old.Join(f)
	p.work += nodeWork * int64(len(joined.Members))
	if joined.equal(old.Fact) {
		return
	}
	if old.grewIn != p.pass {
		old.grewIn, old.growths = p.pass, old.growths+1
	}
	if old.growths > patience {
		joined = old.merge(f, interval.Interval.Widen)
	}
	old.Fact, p.grew = joined, true
}

func (p *pass) visit(n ir.Node) {
	p.work += nodeWork
	switch n := n.(type) {
	case *ir.Block:
		p.body(n, n.Result)
	case *ir.Filter:
		p.visit(n.X)
		p.test(n.Test, p.Of(n.X).Item())
	case *ir.Map:
		p.visit(n.X)
		p.assign(n.Face, p.Of(n.X).Item())
		p.visit(n.Body)
	case *ir.Dice:
		p.term(n.Operands(), n.Faces)
		for _, t := range n.Tests() {
			p.test(t, p.sides(n).Join(p.Face(n)))
		}
	case *ir.Group:
		p.term(n.Operands(), n.Items)
		for _, t := range n.Tests() {
			p.test(t, p.Faces(n.Items).asNumber())
		}
	case *ir.Loop:
		p.loop(n)
	default:
		ir.Children(n, p.visit)
		p.flow(n)
	}
}

// flow passes on the values that n hands to variables.
func (p *pass) flow(n ir.Node) {
	switch n := n.(type) {
	case *ir.Assign:
		if n.Var != nil {
			p.assign(n.Var, p.Of(n.X))
		}
	case *ir.Return:
		p.assign(p.result, p.Of(n.X))
	case *ir.Call:
		for i, arg := range n.Args {
			p.assign(n.Func.Params[i], p.Of(arg))
		}
		if !p.entered[n.Func] {
			p.entered[n.Func] = true
			p.body(n.Func, n.Func.Result)
		}
	}
}

func (p *pass) body(n ir.Node, result *ir.Var) {
	outer := p.result
	p.result = result
	ir.Children(n, p.visit)
	p.result = outer
}

// loop knows that the counter of a for stops just past its last value.
func (p *pass) loop(l *ir.Loop) {
	p.visit(l.Cond)
	for _, body := range [][]ir.Stmt{l.Head, l.Body} {
		for _, s := range body {
			p.visit(s)
		}
	}
	if l.IsWhile() {
		return
	}
	counter := l.Tail[0].(*ir.Assign).Var
	first, last := p.Var(counter).Bounds(), p.Of(l.Cond.(*ir.Fold).Steps[0].X).Bounds()
	if first.Low <= last.High {
		p.assign(counter, whole(interval.New(first.Low, last.High).Add(interval.New(0, 1))))
	}
}

func (p *pass) term(operands []ir.Operand, items []ir.Item) {
	for _, operand := range operands {
		if operand.Bind == nil {
			p.visit(operand.X)
		}
	}
	for _, item := range items {
		if !item.Spreads() {
			p.visit(item.X)
		}
	}
}

func (p *pass) test(t *ir.Test, face Fact) {
	for _, arg := range t.Args {
		p.visit(arg.X)
		p.assign(arg.Bind, p.Of(arg.X))
	}
	p.assign(t.Face, face)
	p.visit(t.Cond)
}

// Var returns what holds of a variable.
func (f *Facts) Var(v *ir.Var) Fact {
	if found := f.vars[v]; found != nil {
		return found.Fact
	}
	return Fact{}
}
