package game

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Some expressions evaluate a part only sometimes, or many times. If that part may choose, they
// are spelled out as blocks.

// A speller makes nodes at one place.
type speller struct{ ir.At }

func (s speller) constant(v val.Value) ir.Expr { return &ir.Const{At: s.At, Value: v} }
func (s speller) number(n int64) ir.Expr       { return s.constant(val.Int(n)) }
func (s speller) read(v *ir.Var) ir.Expr       { return &ir.Read{At: s.At, Var: v} }
func (s speller) give(x ir.Expr) ir.Stmt       { return &ir.Return{At: s.At, X: x} }

func (s speller) set(v *ir.Var, x ir.Expr) ir.Stmt { return &ir.Assign{At: s.At, Var: v, X: x} }

func (s speller) apply(fn *rule.Func, args ...ir.Expr) ir.Expr {
	return &ir.Apply{At: s.At, Fn: fn, Args: args}
}

func (s speller) binary(x ir.Expr, op rule.Op, y ir.Expr) ir.Expr {
	return &ir.Fold{At: s.At, First: x, Steps: []ir.Step{{At: s.At, Op: op, X: y}}}
}

// sum returns first plus some terms, or less them.
func (s speller) sum(first ir.Expr, terms []ir.Summand, less bool) ir.Expr {
	if len(terms) == 0 {
		return first
	}
	fold := &ir.Fold{At: s.At, First: first}
	for _, term := range terms {
		step := ir.Step{At: s.At, Op: rule.Add, X: term.X}
		if term.Negative != less {
			step.Op = rule.Sub
		}
		fold.Steps = append(fold.Steps, step)
	}
	return fold
}

// repeat runs a body so many times.
func (s speller) repeat(times ir.Expr, body ...ir.Stmt) []ir.Stmt {
	count := new(ir.Var)
	return []ir.Stmt{s.set(count, s.number(1)), &ir.Loop{
		At: s.At, Cond: s.binary(s.read(count), rule.Le, times), Body: body,
		Tail: []ir.Stmt{s.set(count, s.binary(s.read(count), rule.Add, s.number(1)))},
	}}
}

// logicBlock spells out an and or an or.
func logicBlock(x *ir.Logic) *ir.Block {
	block := &ir.Block{At: x.At, Result: new(ir.Var)}
	s, last := speller{x.At}, x.Operands[len(x.Operands)-1]
	decided := []ir.Stmt{s.give(s.constant(val.Bool(!x.And)))}
	for _, operand := range x.Operands[:len(x.Operands)-1] {
		test := &ir.If{At: x.At, Arms: []ir.Arm{{Cond: operand, Body: decided}}}
		if x.And {
			test.Arms[0].Body, test.Else = nil, decided
		}
		block.Body = append(block.Body, test)
	}
	block.Body = append(block.Body, s.give(speller{last.Pos()}.apply(rule.Condition, last)))
	return block
}

// mapBlock spells out a map as a loop that moves the dice from one pool to another, lowest first.
func mapBlock(x *ir.Map) *ir.Block {
	s, left, done, dice := speller{x.At}, &ir.Var{Pooled: true}, &ir.Var{Pooled: true}, new(ir.Var)
	size := s.apply(rule.Size, s.read(left))
	return &ir.Block{At: x.At, Result: &ir.Var{Pooled: true}, Body: slices.Concat(
		[]ir.Stmt{s.set(left, x.X), s.set(dice, size), s.set(done, s.constant(val.Pool(nil)))},
		s.repeat(s.read(dice),
			s.set(x.Face, &ir.Total{At: x.At, X: s.apply(rule.Lowest, s.read(left), s.number(1))}),
			s.set(left, s.apply(rule.Highest, s.read(left), s.binary(size, rule.Sub, s.number(1)))),
			s.set(done, s.apply(rule.Union, s.read(done), x.Body))),
		[]ir.Stmt{s.give(s.read(done))},
	)}
}

// choosingItems returns the items of a group if one may choose. Dice that have one face and are
// just rolled, as in 3d{turn}, are so many copies of that.
func choosingItems(x ir.Expr) (items []ir.Item, tail ir.Tail) {
	switch x := x.(type) {
	case *ir.Group:
		items, tail = x.Items, x.Tail
	case *ir.Dice:
		if len(x.Faces) == 1 && x.Faces[0].N == nil && !x.Lone && x.Rerolls == nil && x.Explosion == nil && x.Clamps == nil {
			items, tail = []ir.Item{x.Faces[0]}, x.Tail
			items[0].N = x.Count
		}
	}
	if !slices.ContainsFunc(items, func(item ir.Item) bool { return !item.Spreads() && chooses(item.X) }) {
		return nil, tail
	}
	return items, tail
}

// term spells out such a group, or its total, as loops that gather its items.
func (in *instance) term(x ir.Expr, totalled bool) ir.Expr {
	s, done, what := speller{x.Pos()}, &ir.Var{Pooled: !totalled}, rule.Copies
	if _, isDice := x.(*ir.Dice); isDice {
		what = rule.DiceToRoll
	}
	items, tail := choosingItems(in.operands(x))
	gather := func(x ir.Expr) ir.Stmt { return s.set(done, s.apply(rule.Union, s.read(done), x)) }
	body := []ir.Stmt{s.set(done, s.constant(val.Pool(nil)))}
	if totalled {
		gather = func(x ir.Expr) ir.Stmt {
			return s.set(done, s.binary(s.read(done), rule.Add, &ir.Total{At: s.At, X: x}))
		}
		body[0] = s.set(done, s.number(0))
	}
	for _, item := range items {
		switch {
		case item.Spreads() || !chooses(item.X):
			body = append(body, gather(&ir.Group{At: s.At, Items: []ir.Item{item}}))
		case item.N == nil:
			body = append(body, gather(item.X))
		default:
			body = append(body, s.repeat(in.named(s.apply(rule.Times(what), item.N)), gather(item.X))...)
		}
	}
	value := s.read(done)
	if tail.Cuts != nil || tail.Hits != nil {
		value = &ir.Group{At: s.At, Tail: tail, Items: []ir.Item{{X: s.apply(rule.Faces, value), Each: true}}}
	}
	block := &ir.Block{At: s.At, Result: &ir.Var{Pooled: !totalled}, Body: append(body, s.give(value))}
	if tail.Label != "" {
		return &ir.Label{At: s.At, Label: tail.Label, X: in.block(block)}
	}
	return in.block(block)
}
