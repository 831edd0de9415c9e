package normal

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A simplifier rewrites each node once its operands are simple. It goes in the order
// of a run, so it has met the one assignment of a constant before any read of it.
type simplifier struct {
	*normaliser
	ir.Rewriter
	assignments map[*ir.Var]int
	entered     map[*ir.Func]bool
	small       map[*ir.Func]ir.Expr // the defs that can be seen through
}

func (n *normaliser) simplify() error {
	s := &simplifier{
		normaliser: n, assignments: map[*ir.Var]int{},
		entered: map[*ir.Func]bool{}, small: map[*ir.Func]ir.Expr{},
	}
	ir.Reach(n.Main, func(node ir.Node) { ir.Binds(node, func(v *ir.Var) { s.assignments[v]++ }) })
	s.Rewriter = n.rewriter(func(x ir.Expr) ir.Expr { return s.expr(s.Operands(x)) }, s.add)
	n.Main.Body = s.Body(n.Main.Body)
	return nil
}

func (s *simplifier) add(body []ir.Stmt, stmt ir.Stmt) []ir.Stmt {
	switch stmt := stmt.(type) {
	case *ir.Assign:
		if known, ok := stmt.X.(*ir.Const); ok && s.assignments[stmt.Var] == 1 && known.Value != ir.Unset {
			s.constants[stmt.Var] = known.Value
			return body
		}
	case *ir.If:
		return append(body, decided(stmt)...)
	}
	return append(body, stmt)
}

// decided drops the arms of an if that constants rule out.
func decided(s *ir.If) []ir.Stmt {
	s.Arms = slices.DeleteFunc(s.Arms, func(arm ir.Arm) bool { return is(arm.Cond, false) })
	if i := slices.IndexFunc(s.Arms, func(arm ir.Arm) bool { return is(arm.Cond, true) }); i >= 0 {
		s.Arms, s.Else = s.Arms[:i], s.Arms[i].Body
	}
	if len(s.Arms) == 0 {
		return s.Else
	}
	return []ir.Stmt{s}
}

func is(x ir.Expr, truth bool) bool {
	known, ok := x.(*ir.Const)
	return ok && known.Value == val.Bool(truth)
}

func (s *simplifier) expr(x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case *ir.Read:
		if v, ok := s.constants[x.Var]; ok {
			return constant(x.At, v)
		}
	case *ir.Total:
		return s.total(x)
	case *ir.Fold:
		folded := s.fold(x)
		if sum, ok := folded.(*ir.Fold); ok && sum.Steps[0].Adds() {
			return s.addRanks(sum)
		}
		return folded
	case *ir.Logic:
		return s.logic(x)
	case *ir.Apply:
		return s.apply(x)
	case *ir.Call:
		return s.call(x)
	case *ir.Block:
		return opened(x)
	}
	return x
}

// opened returns what a block gives, if that is all that it does.
func opened(x *ir.Block) ir.Expr {
	if only, ok := x.Body[0].(*ir.Return); ok {
		return only.X
	}
	return x
}

func (s *simplifier) total(x *ir.Total) ir.Expr {
	if known, ok := x.X.(*ir.Const); ok && (!x.Optional || rule.Summable(known.Value)) {
		if v, err := rule.Total(&s.folder, known.Value); err == nil {
			return constant(x.At, v)
		}
	}
	if !s.Facts.Of(x.X).May(facts.Pool) {
		return x.X
	}
	return x
}

func (s *simplifier) fold(x *ir.Fold) ir.Expr {
	if first, ok := x.First.(*ir.Fold); ok {
		x.First, x.Steps = first.First, slices.Concat(first.Steps, x.Steps)
		s.work += int64(len(x.Steps))
	}
	for len(x.Steps) > 0 {
		known, ok := ir.Constants([]ir.Expr{x.First, x.Steps[0].X})
		if !ok {
			break
		}
		v, err := x.Steps[0].Op.Apply(&s.folder, known[0], known[1])
		if err != nil {
			break
		}
		x.First, x.Steps = constant(x.At, v), x.Steps[1:]
	}
	if len(x.Steps) == 0 {
		return x.First
	}
	if step := &x.Steps[0]; isConstant(x.First) && !isConstant(step.X) && s.commutes(step.Op, x.First, step.X) {
		x.First, step.X = step.X, x.First
		if step.Op.IsComparison() {
			step.Op = step.Op.Mirrored()
		}
		return s.fold(x)
	}
	return x
}

// commutes holds only where op cannot fail, since its message would name the operands
// in their order.
func (s *simplifier) commutes(op rule.Op, a, b ir.Expr) bool {
	_, safe := facts.Operate(op, s.Facts.Of(a), s.Facts.Of(b))
	return safe && (op.IsComparison() || op == rule.Add || op == rule.Mul || op == rule.Min || op == rule.Max)
}

func (s *simplifier) logic(x *ir.Logic) ir.Expr {
	x.Operands = slices.DeleteFunc(x.Operands, func(operand ir.Expr) bool { return is(operand, x.And) })
	switch {
	case len(x.Operands) == 0:
		return constant(x.At, val.Bool(x.And))
	case is(x.Operands[0], !x.And), len(x.Operands) == 1:
		return x.Operands[0]
	}
	return x
}

func (s *simplifier) apply(x *ir.Apply) ir.Expr {
	if values, ok := ir.Constants(x.Args); ok && !x.Fn.Host {
		if v, err := x.Fn.Call(&s.folder, values); err == nil {
			return constant(x.At, v)
		}
		return x
	}
	switch {
	case x.Fn.Identity && s.Facts.Of(x.Args[0]).Is(facts.Pool):
		return x.Args[0]
	case x.Fn == rule.Not:
		return negated(x)
	case x.Fn == rule.Size:
		if t := s.Facts.Of(x.Args[0]); t.Is(facts.Tuple) && t.Members != nil && s.Facts.Harmless(x.Args[0]) {
			return constant(x.At, val.Int(int64(len(t.Members))))
		}
		return counted(x)
	case x.Fn == rule.Highest || x.Fn == rule.Lowest || x.Fn == rule.Nth:
		return s.kept(x)
	case x.Fn.Form == rule.FormMember:
		return s.member(x)
	case x.Fn == rule.Index || x.Fn == rule.Put:
		return s.byName(x)
	}
	return x
}

// byName spells t["hp"] as t.hp, where t is sure to have that member.
func (s *simplifier) byName(x *ir.Apply) ir.Expr {
	t := s.Facts.Of(x.Args[0])
	key, known := x.Args[1].(*ir.Const)
	if !known || key.Value.Kind() != val.KindText || !t.Is(facts.Tuple) || !slices.Contains(t.Names, key.Value.Text()) {
		return x
	}
	if x.Fn == rule.Put {
		return &ir.Apply{At: x.At, Fn: rule.With(key.Value.Text()), Args: []ir.Expr{x.Args[0], x.Args[2]}}
	}
	return s.member(&ir.Apply{At: x.At, Fn: rule.Member(key.Value.Text()), Args: x.Args[:1]})
}

// negated spells not (a < b) as a >= b.
func negated(not *ir.Apply) ir.Expr {
	fold, ok := not.Args[0].(*ir.Fold)
	if !ok || !fold.Steps[len(fold.Steps)-1].Op.IsComparison() {
		return not
	}
	steps := slices.Clone(fold.Steps)
	steps[len(steps)-1].Op = steps[len(steps)-1].Op.Negated()
	return &ir.Fold{At: fold.At, First: fold.First, Steps: steps}
}

// counted spells count(6d10!, >=8) as 6d10!c>=8, which is a sum over the dice.
func counted(size *ir.Apply) ir.Expr {
	filter, ok := size.Args[0].(*ir.Filter)
	if !ok {
		return size
	}
	dice, ok := filter.X.(*ir.Dice)
	if !ok {
		return size
	}
	counting := *dice
	counting.Hits = new(*filter.Test)
	if !filter.Keep {
		counting.Hits.Cond = negated(&ir.Apply{At: filter.Test.Cond.Pos(), Fn: rule.Not, Args: []ir.Expr{filter.Test.Cond}})
	}
	return &counting
}

// kept spells highest(4d6!!, 1) as 4d6!!kh1, and so its first die too.
func (s *simplifier) kept(x *ir.Apply) ir.Expr {
	dice, ok := x.Args[0].(*ir.Dice)
	n, known := ir.SmallConstant(x.Args[1])
	if !ok || !known || !s.Facts.Safe(x) || x.Fn == rule.Nth && n != 1 {
		return x
	}
	cut := *dice
	cut.Cuts = append(slices.Clip(cut.Cuts), ir.Cut{Keep: true, High: x.Fn != rule.Lowest, N: x.Args[1]})
	if x.Fn == rule.Nth {
		return &ir.Total{At: x.At, X: &cut}
	}
	return &cut
}

// member sees through a tuple that is written where one member of it is read.
func (s *simplifier) member(x *ir.Apply) ir.Expr {
	tuple, ok := x.Args[0].(*ir.Apply)
	if !ok || tuple.Fn.Form != rule.FormTuple {
		return x
	}
	wanted := slices.Index(tuple.Fn.Names, x.Fn.Names[0])
	for i, member := range tuple.Args {
		if wanted < 0 || i != wanted && !s.Facts.Harmless(member) {
			return x
		}
	}
	return tuple.Args[wanted]
}
