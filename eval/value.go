package eval

import (
	"errors"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// A Kind is a kind of [Value].
type Kind uint8

// The kinds of value. A result is never a pool: it is the total of one.
const (
	KindNumber  = Kind(val.KindNumber)
	KindBool    = Kind(val.KindBool)
	KindText    = Kind(val.KindText)
	KindTuple   = Kind(val.KindTuple)
	KindFormula = Kind(val.KindFormula)
	KindPool    = Kind(val.KindPool)
)

// A Value is an exact number, a boolean, a text, a tuple, a formula or a pool. It
// is immutable, and its zero is the number 0. Compare values with [Value.Equal], not ==.
type Value struct {
	_ [0]func() // so that == does not compile
	v val.Value
}

// Int returns the number n.
func Int(n int) Value { return Value{v: val.Int(int64(n))} }

// Rat returns the number r, which it copies. Nil is 0.
func Rat(r *big.Rat) Value {
	if r == nil {
		return Value{}
	}
	return Value{v: val.Rat(r)}
}

// Bool returns true or false.
func Bool(b bool) Value { return Value{v: val.Bool(b)} }

// Text returns the text s.
func Text(s string) Value { return Value{v: val.Text(s)} }

// Tuple returns a tuple whose members have no names.
func Tuple(members ...Value) Value { return Value{v: val.Tuple(nil, asMembers(members))} }

// NamedTuple returns a tuple with a name for each member. It is an error if the
// counts differ or a name repeats.
func NamedTuple(names []string, members ...Value) (Value, error) {
	if len(names) != len(members) || len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(names) {
		return Value{}, errors.New("a named tuple needs a different name for each member")
	}
	return Value{v: val.Tuple(append([]string(nil), names...), asMembers(members))}, nil
}

// Pool returns dice that show these faces, such as a deck. It is a pool to a script that
// gets it as an input, an argument, a constant or a function's result. No member or face
// can be a pool, so there it becomes the tuple of its faces, which members(t) opens again.
func Pool(faces ...Value) Value { return Value{v: NewFaces(faces...).pool} }

// asMember returns v as a tuple or a pool can hold it.
func (v Value) asMember() val.Value {
	if v.Kind() == KindPool {
		return val.Faces(v.v)
	}
	return v.v
}

func asMembers(values []Value) []val.Value {
	members := make([]val.Value, len(values))
	for i, v := range values {
		members[i] = v.asMember()
	}
	return members
}

func unwrap(values []Value) []val.Value {
	return appendInner(make([]val.Value, 0, len(values)), values)
}

func appendInner(inner []val.Value, values []Value) []val.Value {
	for _, v := range values {
		inner = append(inner, v.v)
	}
	return inner
}

func wrap(inner []val.Value) []Value {
	values := make([]Value, len(inner))
	for i, v := range inner {
		values[i].v = v
	}
	return values
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return Kind(v.v.Kind()) }

// Int returns v if it is a whole number that fits an int. It never rounds.
func (v Value) Int() (n int, ok bool) {
	if wide, ok := v.v.Int64(); ok && int64(int(wide)) == wide {
		return int(wide), true
	}
	return 0, false
}

// Rat returns a copy of v if it is a number.
func (v Value) Rat() (r *big.Rat, ok bool) {
	if v.Kind() != KindNumber {
		return nil, false
	}
	return new(big.Rat).Set(v.v.Rat()), true
}

// Bool returns v if it is a boolean.
func (v Value) Bool() (b, ok bool) {
	b, ok = v.v.Bool()
	return b && ok, ok
}

// Text returns v if it is a text.
func (v Value) Text() (s string, ok bool) {
	if v.Kind() != KindText {
		return "", false
	}
	return v.v.Text(), true
}

// Members returns the members of v in order, or nil if it is no tuple.
func (v Value) Members() []Value {
	if v.Kind() != KindTuple {
		return nil
	}
	return wrap(v.v.Items())
}

// Names returns the names of the members of v, or nil if it is no named tuple.
func (v Value) Names() []string {
	if v.Kind() != KindTuple {
		return nil
	}
	return slices.Clone(v.v.Names())
}

// Member returns what v.name gives in a script, where the number 0 acts as a
// tuple of zeros.
func (v Value) Member(name string) (member Value, ok bool) {
	member.v, ok = v.v.Member(name)
	return member, ok
}

// Input implements [Inputs], so that a named tuple can be the inputs of a run.
func (v Value) Input(name string) (Value, bool) {
	if v.Kind() != KindTuple {
		return Value{}, false
	}
	return v.Member(name)
}

// Faces returns the dice of v if it is a pool.
func (v Value) Faces() (faces Faces, ok bool) {
	if v.Kind() != KindPool {
		return Faces{}, false
	}
	return Faces{v.v}, true
}

// Equal reports whether v and w are the same value. It tells true from 1.
func (v Value) Equal(w Value) bool { return val.Same(v.v, w.v) }

// Compare returns -1, 0 or 1 as v sorts before, with or after w: numbers by
// size, then false, true, texts by code point, and tuples by member.
func (v Value) Compare(w Value) int { return val.Order(v.v, w.v) }

// String returns v as it prints: 7/2, true, miss, (hits: 3, ones: 0).
func (v Value) String() string { return v.v.String() }
