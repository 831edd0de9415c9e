package val

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The functions of this file take any value but a pool, and count booleans as
// 1 and 0.

// ErrDivisionByZero is the error of a/0, a%0 and 0^-1.
var ErrDivisionByZero = errors.New("division by zero")

// Add returns a+b, for numbers and for tuples of one shape.
func Add(a, b Value) (Value, error) {
	if sum, ok := memberwise(a, b, Plus); ok {
		return sum, nil
	}
	return Value{}, fmt.Errorf("cannot add %s and %s", a.Describe(), b.Describe())
}

// Sub returns a-b, for numbers and for tuples of one shape.
func Sub(a, b Value) (Value, error) {
	if difference, ok := memberwise(a, b, Minus); ok {
		return difference, nil
	}
	if a.IsZero() {
		return Value{}, fmt.Errorf("cannot negate %s", b.Describe())
	}
	return Value{}, fmt.Errorf("cannot subtract %s from %s", b.Describe(), a.Describe())
}

// memberwise applies op to numbers, or to each pair of members. The number 0
// acts as a tuple of zeros.
func memberwise(a, b Value, op func(a, b Value) Value) (Value, bool) {
	switch x, y := a.AsNumber(), b.AsNumber(); {
	case x.Kind() == KindNumber && y.Kind() == KindNumber:
		return op(x, y), true
	case a.IsZero() && b.Kind() == KindTuple:
		return eachNumber(b, func(n Value) Value { return op(a, n) })
	case b.IsZero() && a.Kind() == KindTuple:
		return eachNumber(a, func(n Value) Value { return n })
	case !sameNames(a, b):
		return Value{}, false
	}
	items, ok := make([]Value, len(a.ref.items)), true
	for i := 0; ok && i < len(items); i++ {
		items[i], ok = memberwise(a.ref.items[i], b.ref.items[i], op)
	}
	return Tuple(a.ref.names, items), ok
}

// eachNumber applies op to a number, or to every member of a tuple of numbers.
func eachNumber(v Value, op func(Value) Value) (Value, bool) {
	switch v = v.AsNumber(); v.Kind() {
	case KindNumber:
		return op(v), true
	case KindTuple:
		items, ok := make([]Value, len(v.ref.items)), true
		for i := 0; ok && i < len(items); i++ {
			items[i], ok = eachNumber(v.ref.items[i], op)
		}
		return Tuple(v.ref.names, items), ok
	default:
		return Value{}, false
	}
}

// sameNames reports whether a and b are tuples with the same members, looking
// one level deep.
func sameNames(a, b Value) bool {
	return a.Kind() == KindTuple && b.Kind() == KindTuple &&
		len(a.ref.items) == len(b.ref.items) && slices.Equal(a.ref.names, b.ref.names)
}

// Mul returns a*b, for numbers or for a number and a tuple.
func Mul(a, b Value) (Value, error) {
	factor, other := a.AsNumber(), b.AsNumber()
	if factor.Kind() != KindNumber {
		factor, other = other, factor
	}
	if factor.Kind() == KindNumber {
		if product, ok := eachNumber(other, func(n Value) Value { return Times(factor, n) }); ok {
			return product, nil
		}
	}
	return Value{}, fmt.Errorf("cannot multiply %s by %s", a.Describe(), b.Describe())
}

// Div returns a/b, exactly.
func Div(a, b Value) (Value, error) { return divide(a, b, Over) }

// Mod returns the remainder of a/b, with the sign of b.
func Mod(a, b Value) (Value, error) { return divide(a, b, Modulo) }

func divide(a, b Value, op func(a, b Value) Value) (Value, error) {
	x, y := a.AsNumber(), b.AsNumber()
	switch {
	case x.Kind() != KindNumber || y.Kind() != KindNumber:
		return Value{}, fmt.Errorf("cannot divide %s by %s", a.Describe(), b.Describe())
	case y.IsZero():
		return Value{}, ErrDivisionByZero
	}
	return op(x, y), nil
}

// Equal is the language's ==.
func Equal(a, b Value) bool {
	a, b = a.AsNumber(), b.AsNumber()
	return Same(a, b) || sameNames(a, b) && slices.EqualFunc(a.ref.items, b.ref.items, Equal)
}

// Among reports whether v is Equal to any of some values.
func Among(v Value, values []Value) bool {
	if v.Kind() != KindText {
		return slices.ContainsFunc(values, func(w Value) bool { return Equal(v, w) })
	}
	for _, w := range values {
		if w.ref != nil && w.ref.hash == v.ref.hash && w.ref.kind == KindText && w.ref.text == v.ref.text {
			return true
		}
	}
	return false
}

// Compare is the language's <: it orders numbers, and tuples of one shape.
func Compare(a, b Value) (int, error) {
	if order, ok := compare(a, b); ok {
		return order, nil
	}
	if a.Kind() == KindText && b.Kind() == KindText {
		return 0, errors.New("texts have no order: compare them with == or !=")
	}
	return 0, fmt.Errorf("cannot compare %s with %s", a.Describe(), b.Describe())
}

// compare looks at every member even once the order is known, so that whether
// it fails depends on the shapes alone.
func compare(a, b Value) (order int, ok bool) {
	a, b = a.AsNumber(), b.AsNumber()
	if a.Kind() == KindNumber && b.Kind() == KindNumber {
		return compareNumbers(a, b), true
	}
	if !sameNames(a, b) {
		return 0, false
	}
	for i, x := range a.ref.items {
		y := b.ref.items[i]
		next, ok := compare(x, y)
		if !ok {
			// Texts do no harm unless they would decide the order.
			if x.Kind() != KindText || y.Kind() != KindText || order == 0 && !Same(x, y) {
				return 0, false
			}
		}
		order = cmp.Or(order, next)
	}
	return order, true
}

// Order sorts any values: numbers by size, then false, true, texts by code
// point, tuples by member, formulas, pools, handles. It is 0 only if they are the Same.
func Order(a, b Value) int {
	if a.ref == nil && b.ref == nil {
		return cmp.Compare(a.n, b.n)
	}
	if a.Kind() != b.Kind() || a == b {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	switch a.Kind() {
	case KindNumber:
		return compareNumbers(a, b)
	case KindText:
		return strings.Compare(a.ref.text, b.ref.text)
	case KindTuple:
		if order := slices.CompareFunc(a.ref.items, b.ref.items, Order); order != 0 {
			return order
		}
		return slices.Compare(a.ref.names, b.ref.names)
	case KindFormula:
		return cmp.Or(a.ref.code.order(b.ref.code.CodeName), slices.CompareFunc(a.ref.items, b.ref.items, Order))
	case KindPool:
		return slices.CompareFunc(a.ref.runs, b.ref.runs, func(x, y Run) int {
			return cmp.Or(Order(x.Face, y.Face), cmp.Compare(x.Count, y.Count))
		})
	default:
		return cmp.Compare(a.n, b.n)
	}
}
