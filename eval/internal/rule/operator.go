package rule

import (
	"cmp"
	"fmt"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// An Op is an operation on two values, neither of them a pool.
type Op uint8

// The operations. The comparisons come last.
const (
	Add Op = iota
	Sub
	Mul
	Div
	Mod
	Pow
	RoundDiv
	Min
	Max
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
)

var symbols = [...]string{"+", "-", "*", "/", "%", "^", "//", "min", "max", "==", "!=", "<", "<=", ">", ">="}

// String returns op as it stands between its operands in a listing.
func (op Op) String() string { return symbols[op] }

// IsComparison reports whether op gives a boolean.
func (op Op) IsComparison() bool { return op >= Eq }

// holds has, for each comparison, a bit for less, equal and greater.
var holds = [...]uint8{Eq: 0b010, Ne: 0b101, Lt: 0b001, Le: 0b011, Gt: 0b100, Ge: 0b110}

// Holds reports whether the comparison op is true of operands in this order:
// -1, 0 or 1.
func (op Op) Holds(order int) bool { return holds[op]>>(order+1)&1 != 0 }

// Mirrored returns the comparison that holds of b and a when op holds of a and b.
func (op Op) Mirrored() Op { return [...]Op{Eq: Eq, Ne: Ne, Lt: Gt, Le: Ge, Gt: Lt, Ge: Le}[op] }

// Negated returns the comparison that holds when op does not.
func (op Op) Negated() Op { return [...]Op{Eq: Ne, Ne: Eq, Lt: Ge, Le: Gt, Gt: Le, Ge: Lt}[op] }

// Ints is Apply for machine integers. It declines whatever overflows, fails or
// is not whole.
func (op Op) Ints(a, b int64) (result val.Value, ok bool) {
	var n int64
	switch op {
	case Add:
		n, ok = val.AddInt64(a, b)
	case Sub:
		n, ok = val.SubInt64(a, b)
	case Mul:
		n, ok = val.MulInt64(a, b)
	case Min:
		n, ok = min(a, b), true
	case Max:
		n, ok = max(a, b), true
	case Eq, Ne, Lt, Le, Gt, Ge:
		return val.Bool(op.HoldsInts(a, b)), true
	default:
	}
	return val.Int(n), ok
}

// HoldsInts reports whether the comparison op is true of a and b.
func (op Op) HoldsInts(a, b int64) bool {
	order := 0
	if a > b {
		order = 1
	}
	if a < b {
		order = -1
	}
	return op.Holds(order)
}

// Apply returns a op b.
func (op Op) Apply(m *Meter, a, b val.Value) (val.Value, error) {
	if x, ok := a.Int64(); ok {
		if y, ok := b.Int64(); ok {
			if result, ok := op.Ints(x, y); ok {
				return result, nil
			}
		}
	}
	before := m.Steps()
	err := cmp.Or(Unrolled(a, b), m.arithmetic(op.price(), a, b))
	if err == nil && op == Mul {
		err = m.Use(productBytes(a, b) + productBytes(b, a))
	}
	var result val.Value
	switch {
	case err != nil:
	case op == Pow:
		result, err = power(m, a, b)
	case m.Steps()-before < longSteps:
		result, err = op.apply(a, b)
	default:
		result, err = m.await(func() (val.Value, error) { return op.apply(a, b) })
	}
	if err != nil {
		return a, err
	}
	if result.Kind() == val.KindTuple && sizeOf(result).words > work.Words(m.Limits.NumberBits) {
		return a, m.Limits.numberTooLarge()
	}
	return m.Admit(result)
}

func (op Op) price() price {
	switch op {
	case Mul, Mod:
		return productSteps
	case Div, RoundDiv:
		return fractionSteps
	default:
		return sumSteps
	}
}

// apply is any operation but Pow, which has a price of its own.
func (op Op) apply(a, b val.Value) (val.Value, error) {
	switch op {
	case Add:
		return val.Add(a, b)
	case Sub:
		return val.Sub(a, b)
	case Mul:
		return val.Mul(a, b)
	case Div:
		return val.Div(a, b)
	case Mod:
		return val.Mod(a, b)
	case RoundDiv:
		quotient, err := val.Div(a, b)
		return val.Round(quotient), err
	case Eq, Ne:
		return val.Bool(val.Equal(a, b) == (op == Eq)), nil
	default:
	}
	order, err := val.Compare(a, b)
	switch {
	case op.IsComparison():
		return val.Bool(op.Holds(order)), err
	case (order < 0) == (op == Min):
		return a.AsNumber(), err
	}
	return b.AsNumber(), err
}

// productBytes is the memory that multiplying a tuple adds: the factor, once
// for each member.
func productBytes(tuple, factor val.Value) int64 {
	if tuple.Kind() != val.KindTuple || factor.Kind() != val.KindNumber {
		return 0
	}
	return int64(tuple.Size()) * factor.Bytes()
}

func power(m *Meter, base, exponent val.Value) (val.Value, error) {
	a, b := base.AsNumber(), exponent.AsNumber()
	switch {
	case a.Kind() != val.KindNumber:
		return a, fmt.Errorf("cannot raise %s to a power", base.Describe())
	case !b.IsWhole():
		return a, fmt.Errorf("an exponent must be a whole number, not %s", exponent.Describe())
	case a.IsZero() && val.Sign(b) < 0:
		return a, val.ErrDivisionByZero
	case a.IsWhole() && a.Bits() <= 1 && !b.IsZero():
		// 0, 1 and -1 can take any exponent: only its parity matters.
		parity, _ := val.Modulo(b, val.Int(2)).Int64()
		return val.Power(a, 2-parity), nil
	}
	n, small := val.Abs(b).Int64()
	limit := int64(m.Limits.NumberBits)
	if !small || n > limit || n*int64(a.Bits()-1) > limit {
		return a, m.Limits.numberTooLarge()
	}
	words := n*int64(a.Bits())/64 + 1
	type raised struct {
		base val.Value
		n    int64
	}
	return build(m, productSteps(words, words), raised{a, n * int64(val.Sign(b))}, func(r raised) val.Value { return val.Power(r.base, r.n) })
}

// Truth returns a condition's value.
func Truth(v val.Value) (bool, error) {
	if b, ok := v.Bool(); ok {
		return b, nil
	}
	return false, cmp.Or(Unrolled(v), NotACondition(v.Describe()))
}

// NotACondition is the error of a condition that is the thing described.
func NotACondition(what string) error {
	return &Fault{Kind: ast.ErrRun, Message: "a condition must be true or false, not " + what, Hint: "compare it, as in d6 >= 4"}
}

// Whole returns a value that must be whole and not negative. What names it for
// a message.
func Whole(v val.Value, what string) (val.Value, error) {
	switch n := v.AsNumber(); {
	case n.Kind() == val.KindNumber && !n.IsWhole():
		return n, Hinted(fmt.Sprintf("%s must be a whole number, not %s", what, v.Describe()), "round it with floor, ceil or round")
	case !n.IsWhole():
		return n, cmp.Or(Unrolled(v), fmt.Errorf("%s must be a whole number, not %s", what, v.Describe()))
	case val.Sign(n) < 0:
		return n, fmt.Errorf("%s cannot be negative, and here it is %s", what, v.Describe())
	default:
		return n, nil
	}
}

// Count is Whole for a number of dice. One too large for any pool comes back
// as a smaller one that is still too large.
func (l *Limits) Count(v val.Value, what string) (int, error) {
	v, err := Whole(v, what)
	if n, ok := v.Int64(); ok && n <= int64(l.Dice) {
		return int(n), err
	}
	return l.Dice + 1, err
}

// Number returns a value that must be a number. What names it for a message.
func Number(v val.Value, what string) (val.Value, error) {
	if n := v.AsNumber(); n.Kind() == val.KindNumber {
		return n, nil
	}
	return v, cmp.Or(Unrolled(v), fmt.Errorf("%s must be a number, not %s", what, v.Describe()))
}

// Weight returns the weight of a face.
func Weight(v val.Value) (val.Value, error) {
	n, err := Number(v, "a weight")
	if err == nil && val.Sign(n) < 0 {
		err = fmt.Errorf("a weight cannot be negative, and here it is %s", v.Describe())
	}
	return n, err
}

// Spread returns the first whole number of a range, and how many there are.
func Spread(m *Meter, low, high val.Value) (first, count val.Value, err error) {
	if first, err = First.Call(m, []val.Value{low}); err != nil {
		return first, count, err
	}
	last, err := Last.Call(m, []val.Value{high})
	if err != nil || val.Order(first, last) > 0 {
		return first, count, err
	}
	return first, val.Plus(val.Minus(last, first), val.Int(1)), nil
}
