package check

import (
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A quotation is a formula that is being checked.
type quotation struct {
	ir.Wording
	start, depth int // of its source, and of the scope around it
	face         *faceUse
}

func (c *checker) formula(s site) ir.Expr {
	q := &quotation{start: s.args[0].Extent().Start, depth: c.scope.depth, face: c.face}
	q.Limits = c.Limits
	c.quotations = append(c.quotations, q)
	x := c.expr(s.args[0])
	c.quotations = c.quotations[:len(c.quotations)-1]
	c.demand.need(x) // for whoever rolls it
	slices.SortFunc(q.Holes, func(a, b ir.Hole) int { return a.Start - b.Start })
	at := c.at(s.name)
	c.later = append(c.later, func() { ir.Reach(x, func(ir.Node) { c.countQuoted(at) }) })
	return ir.NewFormula(at, x, c.at(s.args[0]).Text(), q.Wording)
}

// countQuoted counts a node for one of the formulas that it is part of. Each is compiled by
// itself, with all that it calls, when it is first rolled, and no run is charged for that.
func (c *checker) countQuoted(at ir.At) {
	if c.quoted++; c.quoted*ir.NodeBytes > c.Limits.Memory {
		panic(refusal{at.Error(&rule.Fault{
			Kind: ast.ErrLimit, Message: "these formulas, each with all that it calls, pass the limit on memory",
			Hint: "have one def make them, from its arguments",
		})})
	}
}

// quoteRead notes a read in each formula that it is in, if its variable is from outside that.
func (c *checker) quoteRead(x ir.Expr, outside func(*quotation) bool) ir.Expr {
	for _, q := range c.quotations {
		if span := x.Pos().Span; outside(q) {
			c.countQuoted(x.Pos())
			q.Holes = append(q.Holes, ir.Hole{Start: span.Start - q.start, End: span.End - q.start, Value: x})
		}
	}
	return x
}

func (c *checker) quoteCall() {
	for _, q := range c.quotations {
		q.Calls = true
	}
}

func (c *checker) roll(s site) ir.Expr {
	x := &ir.Roll{At: c.at(s.name), X: c.expr(s.args[0])}
	c.demand.need(x.X)
	if len(s.args) == 2 {
		x.Sheet = c.apply(c.at(s.args[1]), rule.Sheet, c.value(s.args[1]))
	}
	return x
}

// Formula returns the code of a host's formula: a file that has been checked as Open.
func (w *World) Formula(file *ast.File, opts Options) *val.Code {
	opts.Fresh, opts.pooled = nil, true
	wording := ir.Wording{Calls: w.defines() || len(w.Host) > 0 || len(opts.Inputs) > 0 || file.Dialect != ast.Standard}
	return ir.NewCode(file.Source.Text, wording, func() (*ir.Func, error) {
		program, _, err := w.File(file, opts)
		if err != nil {
			return nil, err
		}
		return Returning(program.Main, "formula"), nil
	})
}

// defines reports whether the layers or the files give any name a meaning.
func (w *World) defines() bool {
	return len(w.Files) > 0 || slices.ContainsFunc(w.Layers, func(l Layer) bool { return len(l.Presets)+len(l.Stmts) > 0 })
}

// Returning changes the top level of a program or a formula to return its last result.
func Returning(main *ir.Func, what string) *ir.Func {
	main.Body, main.Result = returning(main.Body, true), new(ir.Var)
	main.Body = append(main.Body, &ir.Return{At: main.At, X: &ir.Apply{At: main.At, Fn: rule.Fail("this " + what + " does not end in a result")}})
	return main
}

// returning makes a top level return its last result, and only evaluate the others.
func returning(body []ir.Stmt, last bool) []ir.Stmt {
	body = slices.Clone(body)
	for i, s := range body {
		_, loops := s.(*ir.Loop)
		ends := last && i == len(body)-1 && !loops
		if show, ok := s.(*ir.Show); ok && ends {
			body[i] = &ir.Return{At: show.At, X: show.X}
		} else if ok {
			body[i] = &ir.Assign{At: show.At, X: show.X}
		} else {
			body[i] = ir.Rewriter{Expr: func(x ir.Expr) ir.Expr { return x }, Body: func(inner []ir.Stmt) []ir.Stmt { return returning(inner, ends) }}.Parts(s)
		}
	}
	return body
}

// result returns x as a top level gives it: a total, unless it is to be rolled as a value.
func (c *checker) result(x ir.Expr) ir.Expr {
	if !c.pooled {
		return c.total(x)
	}
	c.demand.need(x)
	return x
}
