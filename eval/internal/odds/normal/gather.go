package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
)

// Six scores that are each read twice would all have to be known at once. But if they are
// read only as the terms of sums, extremes, conjunctions and pools, each can be added to
// those as soon as it is rolled, and then be forgotten:
//
//	a = …; b = …; c = …; given max(a, b, c) > 14; show a + b + c
//	a = …; m = a; s = a; b = …; m = max(m, b); s = s + b; c = …; …; given m > 14; show s
//
// The running results are functions of the scores, so they never have more states.
func (n *normaliser) gatherEarly() error {
	_, err := n.rewriteBodies(func(body []ir.Stmt, _ []*ir.Var) []ir.Stmt {
		g := gatherer{normaliser: n, scores: map[*ir.Var]bool{}, updates: map[*ir.Var][]ir.Stmt{}}
		return g.rewrite(body)
	})
	return err
}

// fewestScores is how many are worth it, and mostScores keeps the pass linear.
const fewestScores, mostScores = 3, 64

type gatherer struct {
	*normaliser
	scores  map[*ir.Var]bool
	order   []*ir.Var
	updates map[*ir.Var][]ir.Stmt // to follow each score
}

func (g *gatherer) rewrite(body []ir.Stmt) (stmts []ir.Stmt) {
	var rolled []*ir.Var
	for _, s := range body {
		if let := g.let(s); let != nil && ir.TraitsOf(let)&ir.Rolls != 0 && g.Facts.Var(let.Var).Is(facts.Numeric) {
			rolled = append(rolled, let.Var)
		}
	}
	if len(rolled) < fewestScores || len(rolled) > mostScores {
		return nil
	}
	for _, v := range rolled {
		if g.jointReads(body, v) > 1 {
			g.scores[v], g.order = true, append(g.order, v)
		}
	}
	if len(g.order) < fewestScores {
		return nil
	}
	rewritten := rewriterOf(g.scores, g.gather).Body(body)
	freed := slices.DeleteFunc(slices.Clone(g.order), func(v *ir.Var) bool { return g.jointReads(rewritten, v) > 0 })
	if len(freed) < fewestScores {
		return nil
	}
	for _, s := range rewritten {
		if stmts = append(stmts, s); g.let(s) != nil {
			stmts = append(stmts, g.updates[g.let(s).Var]...)
		}
	}
	return stmts
}

// jointReads returns how often one run may read v on its way to any one result.
func (g *gatherer) jointReads(body []ir.Stmt, v *ir.Var) int {
	times, shown := 0, 0
	for _, s := range body {
		if _, ok := s.(*ir.Show); ok {
			shown = max(shown, g.readsIn(s, v))
		} else {
			times += g.readsIn(s, v)
		}
	}
	return times + shown
}

func (g *gatherer) readsIn(n ir.Node, v *ir.Var) (times int) {
	g.work += nodeWork / 8
	switch n := n.(type) {
	case *ir.Read:
		if n.Var == v {
			times = 1
		}
	case *ir.If:
		taken := g.jointReads(n.Else, v)
		for _, arm := range n.Arms {
			times, taken = times+g.readsIn(arm.Cond, v), max(taken, g.jointReads(arm.Body, v))
		}
		times += taken
	default:
		ir.Children(n, func(child ir.Node) { times += g.readsIn(child, v) })
	}
	return times
}

// gather puts a running result in place of the terms of x that each read one score.
func (g *gatherer) gather(x ir.Expr, r ir.Rewriter) ir.Expr {
	g.work += nodeWork
	at := x.Pos()
	switch x := x.(type) {
	case *ir.Fold:
		parts, rest := g.leadingRun(x)
		if whole, others := g.running(parts, func(parts []ir.Step) ir.Expr { return sumOf(at, parts) }); whole != nil {
			return r.Operands(then(at, whole, slices.Concat(others, rest)))
		}
	case *ir.Logic:
		join := func(parts []ir.Step) ir.Expr { return &ir.Logic{At: at, And: x.And, Operands: operandsOf(parts)} }
		if !g.Facts.Harmless(x) {
			break
		}
		if whole, others := g.running(stepsOf(x.Operands), join); whole != nil {
			return r.Operands(join(append([]ir.Step{{X: whole}}, others...)))
		}
	case *ir.Apply, *ir.Group:
		join := func(parts []ir.Step) ir.Expr { return &ir.Apply{At: at, Fn: rule.Union, Args: operandsOf(parts)} }
		if whole, others := g.running(stepsOf(g.pooled(x)), join); whole != nil {
			return r.Operands(join(append([]ir.Step{{X: whole}}, others...)))
		}
	}
	return r.Operands(x)
}

// leadingRun splits a fold into operands that can be taken in any order, and the rest.
func (g *gatherer) leadingRun(x *ir.Fold) (run, rest []ir.Step) {
	op := x.Steps[0].Op
	if op != rule.Min && op != rule.Max {
		return g.leadingSum(x)
	}
	all := terms(x)
	all[0].Op = op
	end := 0
	for end < len(all) && all[end].Op == op && g.Facts.Of(all[end].X).Is(facts.Number) {
		end++
	}
	return all[:end:end], all[end:]
}

// pooled returns the parts of pool(…), or of a plain group of numbers.
func (g *gatherer) pooled(x ir.Expr) (parts []ir.Expr) {
	if union, ok := x.(*ir.Apply); ok && union.Fn == rule.Union {
		return union.Args
	}
	group, ok := x.(*ir.Group)
	if !ok || group.Cuts != nil || group.Hits != nil {
		return nil
	}
	for _, item := range group.Items {
		if item.Spreads() || item.N != nil || !g.Facts.Of(item.X).Is(facts.Numeric) {
			return nil
		}
		parts = append(parts, item.X)
	}
	return parts
}

func stepsOf(operands []ir.Expr) (steps []ir.Step) {
	for _, x := range operands {
		steps = append(steps, ir.Step{X: x})
	}
	return steps
}

func operandsOf(steps []ir.Step) (operands []ir.Expr) {
	for _, step := range steps {
		operands = append(operands, step.X)
	}
	return operands
}

// running joins the parts that each read one score, score by score. It returns a read of
// the last result and the other parts, or nil if too few scores are read.
func (g *gatherer) running(parts []ir.Step, join func([]ir.Step) ir.Expr) (whole ir.Expr, others []ir.Step) {
	byScore := map[*ir.Var][]ir.Step{}
	for _, part := range parts {
		if free := ir.Free(part.X); len(free) == 1 && g.scores[free[0]] && g.isPure(part.X) {
			byScore[free[0]] = append(byScore[free[0]], part)
		} else {
			others = append(others, part)
		}
	}
	if len(byScore) < fewestScores {
		return nil, nil
	}
	for _, score := range g.order {
		steps := byScore[score]
		if steps == nil {
			continue
		}
		at := steps[0].X.Pos()
		if whole != nil {
			steps = slices.Insert(steps, 0, ir.Step{X: whole})
		}
		update := &ir.Assign{At: at, Var: new(ir.Var), X: join(steps)}
		g.updates[score], whole = append(g.updates[score], update), read(at, update.Var)
	}
	return whole, others
}
