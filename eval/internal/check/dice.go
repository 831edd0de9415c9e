package check

import (
	"fmt"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

func (c *checker) dice(e *ast.Dice) ir.Expr {
	at := c.at(e)
	x := &ir.Dice{At: at, Count: c.valueOr(e.Count, at, 1)}
	switch e.Die {
	case ast.Numbered:
		x.Sides = c.valueOr(e.Sides, at, 6)
	case ast.Percentile:
		x.Sides = number(at, 100)
	case ast.Fate:
		x.Sides, x.Shift = number(at, 3), -2
	case ast.Listed:
		c.refuseRolledFace(e)
		x.Faces = c.items(e.Faces, c.value)
		if die := namedDie(e, x); die != nil {
			x.Sides, x.Shift, x.Faces = die.Sides, die.Shift, die.Faces
		}
	default:
		panic(fmt.Sprintf("check: unknown %T %[1]d", e.Die))
	}
	for _, mod := range e.Mods {
		c.modifier(e, x, mod)
	}
	x.Lone = e.Count == nil && x.Explosion == nil
	c.checkLiteralTests(e, x)
	return x
}

// namedDie returns the die of 5d{coin} or 5d{rune}, which are five of that die
// rather than five dice that each hold one.
func namedDie(e *ast.Dice, x *ir.Dice) *ir.Dice {
	if len(e.Faces) != 1 || e.Faces[0].N != nil {
		return nil
	}
	total, isTotal := x.Faces[0].X.(*ir.Total)
	if _, isName := e.Faces[0].X.(*ast.Name); !isName || !isTotal {
		return nil
	}
	die, _ := total.X.(*ir.Dice)
	return die
}

func (c *checker) valueOr(e ast.Expr, at ir.At, absent int64) ir.Expr {
	if e == nil {
		return number(at, absent)
	}
	return c.value(e)
}

func (c *checker) items(list []ast.Item, item func(ast.Expr) ir.Expr) []ir.Item {
	items := make([]ir.Item, len(list))
	for i, it := range list {
		if r, ok := unparen(it.X).(*ast.Range); ok {
			items[i] = ir.Item{X: c.value(r.Low), High: c.value(r.High)}
		} else if spreads(it.X) {
			items[i] = ir.Item{X: c.choices(it.X), Each: true}
		} else {
			items[i] = ir.Item{X: item(it.X)}
		}
		if it.N != nil {
			items[i].N = c.value(it.N)
		}
	}
	return items
}

func (c *checker) refuseRolledFace(e *ast.Dice) {
	if len(e.Faces) != 1 {
		return
	}
	name, ok := c.qualified(e.Faces[0].X).(*ast.Name)
	if !ok {
		return
	}
	if b, _ := c.findVar(name.Name); b != nil && b.known != nil && c.isTuple(b.known) {
		c.refuse(c.at(name), fmt.Sprintf("write %s[d(size(%[1]s))] to pick one of its members", name.Name),
			"%q is one tuple, so every die would show the whole of it", name.Name)
	} else if b != nil {
		times := "3"
		if e.Count != nil {
			times = c.text(e.Count)
		}
		c.refuse(c.at(name), fmt.Sprintf("write def %[1]s = … to roll it afresh, %[2]s * %[1]s to multiply it, or draw(1, %[1]s) to pick one of its dice", name.Name, times),
			"%q is a variable, so it is already rolled and every die would show the same", name.Name)
	}
}

func (c *checker) modifier(e *ast.Dice, x *ir.Dice, mod ast.Modifier) {
	at := c.at(mod)
	switch mod.Kind {
	case ast.Reroll, ast.RerollOnce:
		x.Rerolls, x.Once = append(x.Rerolls, c.test(mod.Arg)), mod.Kind == ast.RerollOnce
	case ast.Explode, ast.ExplodeOnce, ast.Penetrate, ast.Compound, ast.CompoundPenetrate:
		x.Explosion = &ir.Explosion{
			At:        at,
			Once:      mod.Kind == ast.ExplodeOnce,
			Compound:  mod.Kind == ast.Compound || mod.Kind == ast.CompoundPenetrate,
			Penetrate: mod.Kind == ast.Penetrate || mod.Kind == ast.CompoundPenetrate,
		}
		if mod.Arg != nil {
			x.Explosion.Test = c.test(mod.Arg)
		} else if e.Die == ast.Listed {
			face := c.newFace()
			top := &ir.Const{At: at, Value: c.topFace(e, mod)}
			x.Explosion.Test = &ir.Test{At: at, Face: face, Cond: c.binary(at, rule.Eq, &ir.Read{At: at, Var: face}, top)}
		}
	case ast.AtLeast:
		x.Clamps = append(x.Clamps, ir.Step{At: at, Op: rule.Max, X: c.value(mod.Arg)})
	case ast.AtMost:
		x.Clamps = append(x.Clamps, ir.Step{At: at, Op: rule.Min, X: c.value(mod.Arg)})
	default:
		c.tailModifier(&x.Tail, mod)
	}
}

func (c *checker) tailModifier(t *ir.Tail, mod ast.Modifier) {
	switch mod.Kind {
	case ast.CountSuccesses:
		t.Hits = c.test(mod.Arg)
	case ast.CountFailures:
		t.Misses = c.test(mod.Arg)
	case ast.KeepHighest, ast.KeepLowest, ast.DropHighest, ast.DropLowest:
		t.Cuts = append(t.Cuts, ir.Cut{Keep: keeps(mod), High: mod.Kind == ast.KeepHighest || mod.Kind == ast.DropHighest, N: c.valueOr(mod.Arg, c.at(mod), 1)})
	default:
		panic(fmt.Sprintf("check: unknown %T %[1]d", mod.Kind))
	}
}

func keeps(mod ast.Modifier) bool { return mod.Kind == ast.KeepHighest || mod.Kind == ast.KeepLowest }

// topFace returns the face that a bare ! explodes on in a face list.
func (c *checker) topFace(e *ast.Dice, mod ast.Modifier) (top val.Value) {
	found := false
	for _, item := range e.Faces {
		low, high := literal(item.X), literal(item.X)
		r, isRange := unparen(item.X).(*ast.Range)
		if isRange {
			low, high = literal(r.Low), literal(r.High)
		}
		if low == nil || high == nil {
			c.refuse(c.at(mod), "say which faces explode, as in !6 or !(>=n)", "a bare ! needs faces that are all written as numbers")
		}
		face := *high
		if isRange {
			face = val.Floor(face)
		}
		if val.Order(*low, face) <= 0 && (!found || val.Order(face, top) > 0) {
			top, found = face, true
		}
	}
	return top
}

func (c *checker) group(e *ast.Group) ir.Expr {
	if c.isRecord(e) {
		c.refuse(c.at(e), "a tuple with names goes in parentheses, as (hp: 10, ac: 12) does", "braces hold a group of dice, whose items have no names")
	}
	c.noteLookup(e)
	x := &ir.Group{At: c.at(e)}
	x.Items = c.items(e.Items, func(item ast.Expr) ir.Expr {
		if len(e.Mods) > 0 {
			return c.value(item)
		}
		if mayBeSeveral(item) {
			c.refuse(c.at(item), fmt.Sprintf("write pool(…) in place of the braces to put all the dice together, or sum(%s) to make it one face", c.text(item)),
				"this item of a group may be several dice")
		}
		return c.single(c.expr(item), rule.GroupItem)
	})
	for _, mod := range e.Mods {
		c.tailModifier(&x.Tail, mod)
	}
	if pool, ok := c.foldGroup(x); ok {
		return &ir.Const{At: x.At, Value: pool}
	}
	return x
}

// foldGroup builds a group of constants, such as a deck, ahead of time.
func (c *checker) foldGroup(x *ir.Group) (pool val.Value, ok bool) {
	operands, ok := ir.ConstantOperands(x.Operands())
	var s ir.Setting
	if !ok || x.Cuts != nil || x.Hits != nil || x.Settle(&c.folder, operands, &s) != nil {
		return pool, false
	}
	var runs []val.Run
	for i, item := range x.Items {
		known, ok := item.X.(*ir.Const)
		if !ok {
			return pool, false
		}
		var err error
		if runs, err = s.Spans[i].AppendRuns(&c.folder, runs, item, known.Value); err != nil {
			return pool, false
		}
	}
	pool, err := rule.NewPool(&c.folder, runs)
	return pool, err == nil
}
