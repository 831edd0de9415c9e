package check

import (
	"fmt"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
)

// A hoist arranges for a value in a test to be evaluated only once.
type hoist func(ir.Expr) ir.Expr

func (c *checker) newFace() *ir.Var {
	face := &ir.Var{Name: "face"}
	c.demand.setShape(face, plainShape)
	return face
}

// test checks a test that will be put to many faces.
func (c *checker) test(e ast.Expr) *ir.Test {
	t := &ir.Test{At: c.at(e), Face: c.newFace()}
	t.Cond = c.matches(e, t.Face, func(x ir.Expr) ir.Expr {
		if _, ok := x.(*ir.Const); ok {
			return x
		}
		v := &ir.Var{}
		t.Args = append(t.Args, ir.Operand{X: x, Bind: v})
		return &ir.Read{At: x.Pos(), Var: v}
	})
	return t
}

// matches returns the condition that the variable face passes the test e.
func (c *checker) matches(e ast.Expr, face *ir.Var, once hoist) ir.Expr {
	return c.tryExpr(e, func() ir.Expr { return c.lowerTest(unparen(e), face, once) })
}

func (c *checker) lowerTest(e ast.Expr, face *ir.Var, once hoist) ir.Expr {
	at := c.at(e)
	subject := &ir.Read{At: at, Var: face}
	var x ir.Expr
	switch e := e.(type) {
	case *ast.Bound:
		return c.binary(at, operations[e.Op], subject, once(c.value(e.X)))
	case *ast.Range:
		return c.within(at, subject, e, once)
	case *ast.Group:
		if len(e.Mods) == 0 {
			return c.within(at, subject, e, once)
		}
	case *ast.Chain:
		if link := e.Links[0]; len(e.Links) == 1 && link.Op == ast.Sub && isNumber(e.First) && isNumber(link.X) {
			c.refuse(c.at(link.At), fmt.Sprintf("for a range, write %s..%s", c.text(e.First), c.text(link.X)), "%s is a subtraction, not a range", c.text(e))
		}
	}
	if chain, ok := e.(*ast.Chain); ok && isLogic(e) && literal(chain.First) != nil {
		c.refuse(at, "to match any of some values, write them as a group: {1, 2}", "%s joins conditions, not values", chain.Links[0].Op)
	}
	always, maybe := c.isCondition(e)
	if !always && !maybe {
		x = c.expr(e)
	} else {
		outer, use := c.face, &faceUse{v: face}
		c.face = use
		x = c.expr(e)
		c.face = outer
		if use.used {
			c.later = append(c.later, func() {
				if ir.TraitsOf(x)&(ir.Rolls|ir.Effects) != 0 {
					c.refuse(at, "roll first, with let, and use the name in the test", "a test that is a condition may not roll dice or choose")
				}
			})
			return c.total(x)
		}
		if always {
			c.refuse(at, "write face for the value being tested, as in face < 5, or just <5", "this condition is not a test: it does not mention face")
		}
	}
	return c.binary(at, rule.Eq, subject, once(c.single(x, rule.TestValue)))
}

// single gives the total of x, which the function check refuses if it is several dice.
func (c *checker) single(x ir.Expr, check *rule.Func) ir.Expr {
	if dice, ok := x.(*ir.Dice); c.demand.shapeOf(x) == plainShape || ok && isOneDie(dice) {
		return c.total(x)
	}
	return c.apply(x.Pos(), check, x)
}

func isOneDie(dice *ir.Dice) bool {
	n, small := ir.SmallConstant(dice.Count)
	return small && n == 1 && (dice.Explosion == nil || dice.Explosion.Compound)
}

// within returns the condition that x is in a range, a pool or a tuple.
func (c *checker) within(at ir.At, x ir.Expr, e ast.Expr, once hoist) ir.Expr {
	if r, ok := unparen(e).(*ast.Range); ok {
		return c.apply(at, rule.Within, x, once(c.value(r.Low)), once(c.value(r.High)))
	}
	in := c.collection(e, "in")
	if _, rolled := in.(*ir.Dice); !rolled {
		return c.apply(at, rule.Contains, x, once(in))
	}
	// As a count, it has exact odds even if the dice explode.
	return c.share(x, func(x ir.Expr) ir.Expr {
		face := c.newFace()
		test := &ir.Test{At: at, Face: face, Cond: c.binary(at, rule.Eq, &ir.Read{At: at, Var: face}, x)}
		return c.binary(at, rule.Ge, c.apply(at, rule.Size, &ir.Filter{At: at, X: in, Test: test, Keep: true}), number(at, 1))
	})
}

// isCondition reports whether a test is a condition by its form alone, or else
// whether it is one if it mentions face.
func (c *checker) isCondition(e ast.Expr) (always, maybe bool) {
	switch e := c.qualified(e).(type) {
	case *ast.Chain:
		return e.Links[0].Op <= ast.Has, false
	case *ast.Unary:
		return e.Op == ast.Not, false
	case *ast.Member, *ast.Index, *ast.If, *ast.Match:
		return false, true
	case *ast.Call:
		if c.scope.findDef(e.Name.Name) != nil {
			return false, true
		}
		if host := c.Host[e.Name.Name]; host != nil {
			return host.Event, true
		}
		b := findBuiltin(e.Name.Name)
		return b != nil && b.event, false
	case *ast.Number, *ast.Bool, *ast.Text, *ast.Name, *ast.Face, *ast.Paren, *ast.Tuple,
		*ast.Range, *ast.Bound, *ast.Labelled, *ast.Block, *ast.Dice, *ast.Group, *ast.Bad:
		return false, false
	default:
		panic(unknownNode(e))
	}
}

func isNumber(e ast.Expr) bool {
	_, ok := e.(*ast.Number)
	return ok
}
