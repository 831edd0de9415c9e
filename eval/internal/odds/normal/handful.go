package normal

import (
	"slices"
	"strconv"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// At the table, a volley is rolled in handfuls: the dice that hit say how many roll to
// wound. Each handful has as many states as pairs of counts, but no die looks at any other.
// Counts and totals of n such dice are the sum of n draws of what one die leads to:
//
//	hit = (n)d6; wound = (count(hit, >=4))d6; show count(wound, >=5) + count(hit, 6)
//	show n x { hit = d6; wound = (count(hit, >=4))d6; count(wound, >=5) + count(hit, 6) }
//
// Call an expression additive if it is the sum, or the union, of what it would be for each
// die of the first handful alone.
func (n *normaliser) rollOneByOne() error {
	_, err := n.rewriteBodies(func(body []ir.Stmt, _ []*ir.Var) (changed []ir.Stmt) {
		for i := 0; i < len(body); i++ {
			if rest := n.volleyAt(body[i:]); rest != nil {
				body = slices.Concat(body[:i], rest)
				changed = body
			}
		}
		return changed
	})
	return err
}

// longestVolley bounds the statements that are searched, so that the pass stays linear.
const longestVolley = 64

// A volley is some additive lets.
type volley struct {
	*normaliser
	first *ir.Dice // the first handful
	vars  map[*ir.Var]bool
	feeds bool // the count of some dice is additive

	count *ir.Assign // of the first handful
	lets  []ir.Stmt  // for one die of it

	outputs []*ir.Assign     // what the code that follows needs of them
	later   map[*ir.Var]bool // what that code assigns
	strict  map[ir.Expr]bool // what it may evaluate ahead of time, though that rolls
	broken  bool             // it needs something else
}

// volleyAt rewrites some statements that start with a volley, or returns nil.
func (n *normaliser) volleyAt(body []ir.Stmt) []ir.Stmt {
	start, v := n.let(body[0]), &volley{normaliser: n, vars: map[*ir.Var]bool{}}
	if start == nil || len(body) > longestVolley || !v.isAdditive(start.X) || v.first == nil {
		return nil
	}
	at, first := v.first.At, *v.first
	v.count = &ir.Assign{At: at, Var: new(ir.Var), X: first.Count}
	first.Count = constant(at, val.Int(1))
	v.lets = []ir.Stmt{&ir.Assign{At: start.At, Var: start.Var, X: replaced(start.X, v.first, &first)}}
	before := []ir.Stmt{v.count}
	v.vars[start.Var] = true
	for body = body[1:]; len(body) > 0 && n.let(body[0]) != nil; body = body[1:] {
		if let := n.let(body[0]); !readsAny(let, v.vars) {
			before = append(before, let)
		} else if v.isAdditive(let.X) {
			v.vars[let.Var], v.lets = true, append(v.lets, let)
		} else {
			break
		}
	}
	after := v.readers(body)
	if v.broken || !v.feeds {
		return nil
	}
	return append(before, after...)
}

// readers rewrites the statements that follow a volley. Results are each found alone, so if
// only those read it, each has a roll of its own.
func (v *volley) readers(body []ir.Stmt) (stmts []ir.Stmt) {
	apart := true
	v.later, v.strict = map[*ir.Var]bool{}, map[ir.Expr]bool{}
	for _, s := range body {
		_, isShow := s.(*ir.Show)
		apart = apart && isShow
		ir.Walk(s, func(n ir.Node) { ir.Binds(n, func(bound *ir.Var) { v.later[bound] = true }) })
	}
	r := rewriterOf(v.vars, v.rewrite)
	for i, s := range body {
		if apart || i == 0 {
			v.markStrict(s)
		}
		rewritten := r.Body(body[i : i+1])[0]
		if show, ok := rewritten.(*ir.Show); ok && apart && v.outputs != nil {
			show.X = &ir.Block{At: show.At, Result: new(ir.Var), Body: append(v.roll(), &ir.Return{At: show.At, X: show.X})}
			v.broken = v.broken || ir.ContainsFunc(s, func(x *ir.Figure) bool { return x.Whole })
		}
		stmts = append(stmts, rewritten)
	}
	v.broken = v.broken || slices.Equal(stmts, body)
	if apart || v.broken {
		return stmts
	}
	return append(v.roll(), stmts...)
}

func (v *volley) markStrict(n ir.Node) {
	for _, operand := range strictOperands(n) {
		v.strict[*operand] = true
		v.markStrict(*operand)
	}
}

// roll returns the statements that give the outputs so far their values.
func (v *volley) roll() []ir.Stmt {
	at, outputs := v.count.At, v.outputs
	v.outputs = nil
	sum := func(each ir.Expr) ir.Expr {
		one := &ir.Block{At: at, Result: new(ir.Var), Body: append(slices.Clone(v.lets), &ir.Return{At: at, X: each})}
		return &ir.Total{At: at, X: &ir.Dice{At: at, Count: read(at, v.count.Var), Faces: []ir.Item{{X: one}}}}
	}
	if len(outputs) == 1 {
		return []ir.Stmt{&ir.Assign{At: at, Var: outputs[0].Var, X: sum(outputs[0].X)}}
	}
	all := &ir.Assign{At: at, Var: new(ir.Var)}
	stmts, each := []ir.Stmt{all}, &ir.Apply{At: at}
	var names []string // since the sum of no tuples is 0, which has members only by name
	for i, output := range outputs {
		names, each.Args = append(names, "n"+strconv.Itoa(i+1)), append(each.Args, output.X)
		member := &ir.Apply{At: at, Fn: rule.Member(names[i]), Args: []ir.Expr{read(at, all.Var)}}
		stmts = append(stmts, &ir.Assign{At: at, Var: output.Var, X: member})
	}
	each.Fn = rule.Tuple(names)
	all.X = sum(each)
	return stmts
}

// rewrite puts an output in place of each largest additive number in x.
func (v *volley) rewrite(x ir.Expr, r ir.Rewriter) ir.Expr {
	v.work += nodeWork * int64(1+size(x)/8)
	if v.isOutput(x) {
		return v.output(x)
	}
	switch x := x.(type) {
	case *ir.Read:
		v.broken = v.broken || v.vars[x.Var]
	case *ir.Fold:
		sum, rest := v.leadingSum(x)
		var additive, others []ir.Step
		for _, term := range sum {
			if v.isOutput(term.X) {
				additive = append(additive, term)
			} else {
				others = append(others, term)
			}
		}
		if len(additive) > 1 {
			steps := slices.Concat(others, rest)
			for i := range steps {
				steps[i].X = r.Expr(steps[i].X)
			}
			return then(x.At, v.output(sumOf(x.At, additive)), steps)
		}
	}
	return r.Operands(x)
}

func (v *volley) isOutput(x ir.Expr) bool {
	isLater := func(free *ir.Var) bool { return v.later[free] }
	return v.Facts.Of(x).Is(facts.Number) && readsAny(x, v.vars) && (v.strict[x] || v.isPure(x)) && !slices.ContainsFunc(ir.Free(x), isLater) && v.isAdditive(x)
}

func (v *volley) output(x ir.Expr) ir.Expr {
	output := &ir.Assign{Var: new(ir.Var), X: x}
	v.outputs = append(v.outputs, output)
	return read(x.Pos(), output.Var)
}

// isAdditive also takes the first dice that it meets for the first handful.
func (v *volley) isAdditive(x ir.Expr) bool {
	v.work += nodeWork
	switch x := x.(type) {
	case *ir.Read:
		return v.vars[x.Var]
	case *ir.Total:
		return v.Facts.Of(x).Is(facts.Number) && v.isAdditive(x.X)
	case *ir.Fold:
		return v.isAdditiveFold(x)
	case *ir.Apply:
		isPart := func(arg ir.Expr) bool { return v.Facts.Of(arg).Is(facts.Pool) && v.isAdditive(arg) }
		return (x.Fn == rule.Size || x.Fn == rule.Union) && len(x.Args) > 0 && !slices.ContainsFunc(x.Args, func(arg ir.Expr) bool { return !isPart(arg) })
	case *ir.Filter:
		return v.areFixed(x.Test.Args) && v.isApart(x.Test.Cond) && v.isAdditive(x.X)
	case *ir.Map:
		return v.isApart(x.Body) && v.isAdditive(x.X)
	case *ir.Dice:
		return v.isAdditiveDice(x)
	}
	return false
}

func (v *volley) isAdditiveFold(x *ir.Fold) bool {
	if !v.Facts.Of(x.First).Is(facts.Number) || !v.isAdditive(x.First) {
		return false
	}
	return !slices.ContainsFunc(x.Steps, func(step ir.Step) bool {
		if step.Op == rule.Mul {
			return !v.Facts.Of(step.X).Is(facts.Number) || !v.areFixed([]ir.Operand{{X: step.X}})
		}
		return step.Op != rule.Add && step.Op != rule.Sub || !v.Facts.Of(step.X).Is(facts.Number) || !v.isAdditive(step.X)
	})
}

func (v *volley) isAdditiveDice(x *ir.Dice) bool {
	if x.Cuts != nil || x.Lone || !v.areFixed(x.Operands()[1:]) {
		return false
	}
	if slices.ContainsFunc(x.Faces, func(item ir.Item) bool { return !v.isApart(item.X) }) ||
		slices.ContainsFunc(x.Tests(), func(test *ir.Test) bool { return !v.isApart(test.Cond) }) {
		return false
	}
	if v.first == nil {
		v.first = x
		return true
	}
	fed := v.isCount(x.Count) && v.isAdditive(x.Count)
	v.feeds = v.feeds || fed
	return fed
}

// isCount reports whether an additive x is a number of dice for each die alone, too.
func (v *volley) isCount(x ir.Expr) bool {
	fold, ok := x.(*ir.Fold)
	return v.Facts.Of(x).IsCount() && (!ok || !slices.ContainsFunc(terms(fold), func(term ir.Step) bool { return term.Op == rule.Sub || !v.isCount(term.X) }))
}

// isApart reports whether x means the same for each die, wherever the volley is rolled.
func (v *volley) isApart(x ir.Expr) bool {
	v.work += nodeWork * int64(size(x))
	return !slices.ContainsFunc(ir.Free(x), func(free *ir.Var) bool { return v.vars[free] })
}

// areFixed reports whether operands that are evaluated once may be evaluated for each die.
func (v *volley) areFixed(operands []ir.Operand) bool {
	return !slices.ContainsFunc(operands, func(operand ir.Operand) bool { return !v.isPure(operand.X) || !v.isApart(operand.X) })
}

// replaced returns a copy of x with one of its parts replaced.
func replaced(x, old, replacement ir.Expr) ir.Expr {
	r := ir.Rewriter{Body: func(body []ir.Stmt) []ir.Stmt { return body }}
	r.Expr = func(part ir.Expr) ir.Expr {
		if part == old {
			return replacement
		}
		return r.Operands(part)
	}
	return r.Expr(x)
}
