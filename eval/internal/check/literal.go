package check

import (
	"fmt"
	"math"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// This file holds the refusals and notes that depend on numbers being written
// out. They go by the text, not by folded constants, so that naming a number
// never turns a working rule into a refused one.

// literal returns the value of a number with an optional sign, or nil.
func literal(e ast.Expr) *val.Value {
	switch e := e.(type) {
	case *ast.Number:
		v := val.Rat(e.Value)
		return &v
	case *ast.Paren:
		return literal(e.X)
	case *ast.Unary:
		if v := literal(e.X); v != nil && e.Op != ast.Not {
			if e.Op == ast.Sub {
				*v = val.Negative(*v)
			}
			return v
		}
	}
	return nil
}

// A comparison is one condition of a literal test.
type comparison struct {
	op   rule.Op
	with val.Value
}

// A literalTest matches the faces that meet all of its comparisons.
type literalTest []comparison

func readTest(e ast.Expr) literalTest {
	switch e := unparen(e).(type) {
	case *ast.Bound:
		if v := literal(e.X); v != nil {
			return literalTest{{operations[e.Op], *v}}
		}
	case *ast.Range:
		if low, high := literal(e.Low), literal(e.High); low != nil && high != nil {
			return literalTest{{rule.Ge, *low}, {rule.Le, *high}}
		}
	default:
		if v := literal(e); v != nil {
			return literalTest{{rule.Eq, *v}}
		}
	}
	return nil
}

func (t literalTest) matches(face val.Value) bool {
	return !slices.ContainsFunc(t, func(c comparison) bool { return !c.op.Holds(val.Order(face, c.with)) })
}

// probes returns a face from every stretch of low..high on which the tests do
// not change: the ends, and the neighbours of each number that they mention.
func probes(low, high val.Value, tests ...literalTest) []val.Value {
	faces := []val.Value{low, high}
	for _, c := range slices.Concat(tests...) {
		for step := int64(-1); step <= 1; step++ {
			if face := val.Plus(val.Floor(c.with), val.Int(step)); val.Order(low, face) <= 0 && val.Order(face, high) <= 0 {
				faces = append(faces, face)
			}
		}
	}
	return faces
}

// mostLiteralTests bounds a check that is quadratic in them. The run catches the rest.
const mostLiteralTests = 64

// checkLiteralTests refuses a reroll or explosion that does nothing or never stops.
func (c *checker) checkLiteralTests(e *ast.Dice, x *ir.Dice) {
	sides, ok := x.Sides.(*ir.Const)
	if !ok || len(e.Mods) == 0 || e.Die == ast.Listed || e.Sides != nil && literal(e.Sides) == nil || !sides.Value.IsWhole() || val.Sign(sides.Value) <= 0 {
		return
	}
	low, high := val.Int(1+x.Shift), val.Plus(sides.Value, val.Int(x.Shift))
	var endless []literalTest // a face that matches any of these leads to another roll
	for _, mod := range e.Mods[:min(len(e.Mods), mostLiteralTests)] {
		if mod.Kind > ast.CompoundPenetrate {
			break
		}
		test := literalTest{{rule.Eq, high}}
		if mod.Arg != nil {
			test = readTest(mod.Arg)
		}
		if test == nil {
			continue
		}
		if !slices.ContainsFunc(probes(low, high, test), test.matches) {
			c.refuse(c.at(mod), c.idleHint(e, mod), "%s matches no face: they run from %s to %s", c.text(mod), low, high)
		}
		c.noteStrictTest(mod, low, high)
		if mod.Kind == ast.RerollOnce || mod.Kind == ast.ExplodeOnce {
			continue
		}
		endless = append(endless, test)
		stops := func(face val.Value) bool {
			return !slices.ContainsFunc(endless, func(t literalTest) bool { return t.matches(face) })
		}
		switch {
		case slices.ContainsFunc(probes(low, high, endless...), stops):
		case mod.Kind == ast.Reroll:
			c.refuseAs(c.at(mod), rule.ErrEndlessReroll)
		default:
			c.refuseAs(c.at(mod), rule.ErrEndlessExplosion)
		}
	}
}

func (c *checker) idleHint(e *ast.Dice, mod ast.Modifier) string {
	bound, ok := mod.Arg.(*ast.Bound)
	if !ok || mod.Kind < ast.Explode {
		return "name a face that the die has, or leave the modifier out"
	}
	return fmt.Sprintf("to compare the total, leave spaces: %s %s %s", c.text(ast.Span{Start: e.Start, End: bound.Start}), bound.Op, c.text(bound.X))
}

func unlabel(e ast.Expr) ast.Expr {
	for {
		labelled, ok := e.(*ast.Labelled)
		if !ok {
			return e
		}
		e = labelled.X
	}
}

func isDiceTerm(e ast.Expr) bool {
	_, ok := unlabel(e).(*ast.Dice)
	return ok
}

func addsDice(mod ast.Modifier) bool {
	return mod.Kind == ast.Explode || mod.Kind == ast.ExplodeOnce || mod.Kind == ast.Penetrate
}

// mayBeSeveral reports whether e is a dice term that may keep two or more dice.
func mayBeSeveral(e ast.Expr) bool {
	dice, ok := unlabel(unparen(unlabel(e))).(*ast.Dice)
	if !ok {
		return false
	}
	const many = math.MaxInt32
	count := func(e ast.Expr, unknown int) int {
		if e == nil {
			return 1
		}
		if v := literal(e); v != nil {
			if n, ok := v.Int64(); ok && n >= 0 && n < many {
				return int(n)
			}
		}
		return unknown
	}
	most := count(dice.Count, many)
	for _, mod := range dice.Mods {
		switch {
		case addsDice(mod):
			most = many
		case keeps(mod):
			most = min(most, count(mod.Arg, many))
		case mod.Kind == ast.DropHighest || mod.Kind == ast.DropLowest:
			most -= count(mod.Arg, 0)
		case mod.Kind == ast.CountSuccesses:
			return false
		}
		most = max(most, 0)
	}
	return most > 1
}

// noteExtraDice warns of an exploding term that gives its dice to highest.
func (c *checker) noteExtraDice(e ast.Expr) {
	switch e := unlabel(unparen(e)).(type) {
	case *ast.Dice:
		if i := slices.IndexFunc(e.Mods, addsDice); i >= 0 {
			c.note(e.Mods[i], "the extra dice of ! compete in highest as dice of their own", "write !! to add each chain up first")
		}
	case *ast.Call:
		if b := findBuiltin(e.Name.Name); b != nil && b.name == "pool" {
			for _, arg := range e.Args {
				c.noteExtraDice(arg)
			}
		}
	}
}
