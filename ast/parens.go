package ast

// A parsed tree has a [Paren] wherever it needs one. This file finds where a tree
// that was built or edited lacks them.

// A binding is how tightly an expression holds together.
type binding uint8

const (
	bindsBound binding = iota
	bindsOr
	bindsAnd
	bindsNot
	bindsCompare
	bindsRange
	bindsAdd
	bindsRoundDiv
	bindsMul
	bindsSign
	bindsRepeat
	bindsPower
	bindsOperand
)

var bindings = [...]binding{
	Or: bindsOr, And: bindsAnd, Not: bindsNot,
	Eq: bindsCompare, Ne: bindsCompare, Lt: bindsCompare, Le: bindsCompare, Gt: bindsCompare, Ge: bindsCompare, In: bindsCompare, Has: bindsCompare,
	Add: bindsAdd, Sub: bindsAdd, RoundDiv: bindsRoundDiv, Mul: bindsMul, Div: bindsMul, Mod: bindsMul,
	Times: bindsRepeat, Repeat: bindsRepeat, SignedRepeat: bindsRepeat, Pow: bindsPower,
}

func bindingOf(x Expr) binding {
	switch x := x.(type) {
	case *Bound:
		return bindsBound
	case *Range:
		return bindsRange
	case *Chain:
		return bindings[x.Links[len(x.Links)-1].Op]
	case *Unary:
		if x.Op == Not {
			return bindsNot
		}
		return bindsSign
	default:
		return bindsOperand
	}
}

// fitsLeft reports whether what binds so tightly can stand to the left of op.
func fitsLeft(b binding, op Op) bool {
	return b > bindings[op] || b == bindings[op] && b != bindsCompare && b != bindsPower
}

// fitsRight reports whether x can stand to the right of op.
func fitsRight(op Op, x Expr) bool {
	if prefix, ok := x.(*Unary); ok && (op == Pow && prefix.Op != Not || op == Has && prefix.Op == Not) {
		return fitsRight(op, prefix.X)
	}
	return bindingOf(x) > bindings[op] || op == Pow && bindingOf(x) == bindsPower
}

func fitsCount(x Expr) bool {
	switch x := x.(type) {
	case *Number, *Paren, *Name, *Face, *Call:
		return true
	case *Dice:
		return x.Count == nil && len(x.Mods) == 0
	default:
		return false
	}
}

// fitsNotation reports whether x can be the sides of a die or follow a modifier.
func fitsNotation(x Expr) bool {
	switch x := x.(type) {
	case *Number, *Paren:
		return true
	case *Bound:
		limit := x.X
		if negated, ok := limit.(*Unary); ok && negated.Op == Sub {
			limit = negated.X
		}
		number, ok := limit.(*Number)
		return ok && isDecimal(number)
	default:
		return false
	}
}

func fitsLabel(x Expr) bool {
	switch x.(type) {
	case *Number, *Paren, *Group, *Dice:
		return true
	default:
		return false
	}
}

// isDecimal reports whether a number can be written as one literal.
func isDecimal(n *Number) bool {
	if n.Value.IsInt() {
		return n.Value.Sign() >= 0
	}
	_, exact := n.Value.FloatPrec()
	return exact && n.Value.Sign() > 0
}

// operand writes x, in parentheses unless it fits without.
func (p *printer) operand(x Expr, fits bool) {
	if fits {
		p.expr(x)
		return
	}
	p.write("(")
	p.expr(x)
	p.write(")")
}
