package flow

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/internal/core/work"
)

// mostApart bounds the shows that are each analysed alone. The rest stay together.
const mostApart = 32

// Results returns graphs of the top level, which between them find each result once.
//
// One graph serves all the results, unless some of them demand a value that has no
// bound, such as a count of rounds. That would cost the others their exactness. So
// results are found together only if they demand the same such values.
func Results(b *work.Budget, form *normal.Program) ([]*Graph, error) {
	p := newProgram(b, form)
	var labels []ir.Expr // the branches of a top-level if are one result, and share theirs
	seen := map[ir.Expr]bool{}
	ir.Walk(form.Main, func(n ir.Node) {
		if show, ok := n.(*ir.Show); ok && !seen[show.Label] {
			seen[show.Label], labels = true, append(labels, show.Label)
		}
	})
	together := p.topLevel(All, labels...)
	if p.err != nil || len(labels) < 2 || p.unbounded(together) == nil {
		return []*Graph{together}, p.err
	}
	var keys [][]int
	var groups [][]ir.Expr
	for i, label := range labels {
		key := p.unbounded(together)
		if i < mostApart {
			key = p.unbounded(p.topLevel(All, label))
		}
		at := slices.IndexFunc(keys, func(other []int) bool { return slices.Equal(key, other) })
		if at < 0 {
			at, keys, groups = len(keys), append(keys, key), append(groups, nil)
		}
		groups[at] = append(groups[at], label)
	}
	graphs := make([]*Graph, len(groups))
	for i, group := range groups {
		graphs[i] = p.topLevel(All, group...)
	}
	return graphs, p.err
}

// Result returns a graph of the top level that finds the results with one label, as far as
// a demand tells them apart. It does not change the program.
func Result(b *work.Budget, form *normal.Program, label ir.Expr, d *Demand) (*Graph, error) {
	own := *form
	own.Facts = form.Facts.Fork()
	p := newProgram(b, &own)
	return p.topLevel(d, label), p.err
}

// topLevel returns the graph that finds the results with some labels.
func (p *program) topLevel(d *Demand, labels ...ir.Expr) *Graph {
	b := p.newBuilder(p.Main, All)
	b.Results, b.wanted = b.slot(new(ir.Var)), map[ir.Expr]*Demand{}
	for _, label := range labels {
		b.wanted[label] = d
	}
	b.build(p.Main.Body)
	return b.Graph
}

// unbounded returns the places in g that store a value with no bound.
func (p *program) unbounded(g *Graph) (places []int) {
	for pc := range g.Code {
		in := &g.Code[pc]
		if in.Op != Assign || in.Store.Demand == nil {
			continue
		}
		counts := in.While != nil && in.While.Counters.Has(in.Store.Slot)
		if counts || in.X.Unbounded && !leavesFew(in.Store.Demand, p.Facts.Var(g.Vars[in.Store.Slot])) {
			places = append(places, pc)
		}
	}
	return places
}
