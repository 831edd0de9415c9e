// Package val is the values of the dice language and what can be done with
// them. It knows no syntax and no limits: callers charge for large operands
// before they call.
package val

import (
	"math"
	"math/big"
	"slices"
)

// A Kind is a kind of value. Kinds are listed in the order that values sort in.
type Kind uint8

// The kinds.
const (
	KindNumber Kind = iota
	KindBool
	KindText
	KindTuple
	KindFormula
	KindPool
	// KindHandle is no value of the language. An engine uses it to keep a
	// reference to its own data where a value would stand.
	KindHandle
)

// A Value is immutable, and its zero is the number 0. Numbers are always in
// their simplest form, so machine integers, small fractions, booleans and
// handles never allocate.
type Value struct {
	n   int64   // the integer, the packed fraction, the boolean or the handle
	ref *object // nil for an integer
}

type object struct {
	kind  Kind
	depth int32  // of tuples within tuples
	size  int    // the dice of a pool; the members of a tuple, nested ones included
	bytes int64  // memory in use, counting shared parts each time
	hash  uint64 // of the contents
	rat   *big.Rat
	text  string
	names []string
	items []Value
	runs  []Run
	code  *Code
}

// objectBytes is about the size of an object on a 64-bit machine. Limits use it on
// every machine, so that they agree.
const objectBytes = 128

// The values whose contents are all in n.
var (
	fractionTag = &object{kind: KindNumber, hash: 0x243f6a8885a308d3}
	boolTag     = &object{kind: KindBool, hash: 0x13198a2e03707344}
	handleTag   = &object{kind: KindHandle, hash: 0xa4093822299f31d0}
)

// Int returns the number n.
func Int(n int64) Value { return Value{n: n} }

// BigInt returns the number n, which it does not keep.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return ownRat(new(big.Rat).SetInt(n))
}

// Rat returns the number r, which it does not keep.
func Rat(r *big.Rat) Value {
	if v, ok := shrink(r); ok {
		return v
	}
	return ownRat(new(big.Rat).Set(r))
}

func shrink(r *big.Rat) (Value, bool) {
	switch {
	case !r.Num().IsInt64():
		return Value{}, false
	case r.IsInt():
		return Int(r.Num().Int64()), true
	case !r.Denom().IsInt64():
		return Value{}, false
	}
	return pack(r.Num().Int64(), r.Denom().Int64())
}

// pack holds a fraction in lowest terms in one word, if both parts fit 32 bits.
func pack(num, den int64) (Value, bool) {
	if den == 1 {
		return Int(num), true
	}
	if num < -math.MaxInt32 || num > math.MaxInt32 || den > math.MaxInt32 {
		return Value{}, false
	}
	return Value{n: num<<32 | den, ref: fractionTag}, true
}

func ownRat(r *big.Rat) Value {
	if v, ok := shrink(r); ok {
		return v
	}
	bits, hash := r.Num().BitLen(), hashInt(uint64(r.Sign()), r.Num())
	if !r.IsInt() {
		bits, hash = bits+r.Denom().BitLen(), hashInt(hash, r.Denom())
	}
	return Value{ref: &object{kind: KindNumber, rat: r, hash: hash, bytes: objectBytes + 64 + int64(bits/8)}}
}

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{n: 1, ref: boolTag}
	}
	return Value{ref: boolTag}
}

// Text returns the text s.
func Text(s string) Value {
	return Value{ref: &object{kind: KindText, text: s, hash: hashText(s), bytes: objectBytes + int64(len(s))}}
}

// Tuple returns a tuple, and keeps both slices. Names is nil or as long as
// items, none of which is a pool.
func Tuple(names []string, items []Value) Value {
	o := &object{kind: KindTuple, names: names, items: items, depth: 1, size: len(items), hash: uint64(KindTuple)}
	o.bytes = objectBytes + 16*int64(len(items))
	for _, item := range items {
		o.hash = Mix(o.hash, item.Hash())
		o.bytes += item.Bytes()
		if kind := item.Kind(); kind == KindTuple || kind == KindFormula {
			o.size += item.ref.size
			o.depth = max(o.depth, item.ref.depth+1)
		}
	}
	return Value{ref: o}
}

// Handle returns a reference to an engine's own data.
func Handle(id int64) Value { return Value{n: id, ref: handleTag} }

// Kind returns the kind of v.
func (v Value) Kind() Kind {
	if v.ref == nil {
		return KindNumber
	}
	return v.ref.kind
}

// IsPlain reports whether v is neither a pool nor a handle, and so is its own total.
func (v Value) IsPlain() bool { return v.ref == nil || v.ref.kind < KindPool }

// Int64 returns v if it is a whole number that fits.
func (v Value) Int64() (int64, bool) { return v.n, v.ref == nil }

// Bool returns v if it is a boolean.
func (v Value) Bool() (b, ok bool) { return v.n != 0, v.ref == boolTag }

// Handle returns the id of v if it is a handle.
func (v Value) Handle() (int64, bool) { return v.n, v.ref == handleTag }

// Fraction returns a number in lowest terms, if it is a machine integer or both
// parts fit 32 bits.
func (v Value) Fraction() (num, den int64, ok bool) {
	switch v.ref {
	case nil:
		return v.n, 1, true
	case fractionTag:
		return v.n >> 32, v.n & math.MaxUint32, true
	}
	return 0, 0, false
}

// Rat returns the number v. The result may be shared and must not be changed.
func (v Value) Rat() *big.Rat {
	if num, den, ok := v.Fraction(); ok {
		if den == 1 {
			return new(big.Rat).SetInt64(num)
		}
		return big.NewRat(num, den)
	}
	return v.ref.rat
}

// IsWhole reports whether v is a whole number, of any size.
func (v Value) IsWhole() bool {
	return v.ref == nil || v.ref.rat != nil && v.ref.rat.IsInt()
}

// IsZero reports whether v is the number 0.
func (v Value) IsZero() bool { return v == Value{} }

// Bits returns the length of the longer part of the number v.
func (v Value) Bits() int {
	if num, den, ok := v.Fraction(); ok {
		return max(bitLen(num), bitLen(den))
	}
	if r := v.ref.rat; !r.IsInt() {
		return max(r.Num().BitLen(), r.Denom().BitLen())
	}
	return v.ref.rat.Num().BitLen()
}

// Text returns the contents of the text v.
func (v Value) Text() string { return v.ref.text }

// Items returns the members of the tuple v, which must not be changed.
func (v Value) Items() []Value { return v.ref.items }

// Names returns the names of the members of the tuple v, or nil. They must not
// be changed.
func (v Value) Names() []string { return v.ref.names }

// Member returns the member of v with the given name. The number 0 acts as a
// tuple of zeros.
func (v Value) Member(name string) (Value, bool) {
	if v.Kind() == KindTuple {
		if i := slices.Index(v.ref.names, name); i >= 0 {
			return v.ref.items[i], true
		}
	}
	return Value{}, v.IsZero()
}

// A Place is where a member is in all the tuples that share one list of names.
type Place struct {
	names        *string // the start of the list
	count, index int
}

// Place returns that of member i of the named tuple v.
func (v Value) Place(i int) *Place { return &Place{&v.ref.names[0], len(v.ref.names), i} }

// At returns the member of v at p, which must not be changed. It is nil if p is, or if v is not
// one of the tuples that p is for.
func (v Value) At(p *Place) *Value {
	if o := v.ref; p != nil && o != nil && len(o.names) == p.count && &o.names[0] == p.names {
		return &o.items[p.index]
	}
	return nil
}

// Size returns the number of dice in the pool v, or of members in the tuple v,
// nested ones included.
func (v Value) Size() int { return v.ref.size }

// Depth returns how deeply tuples nest in the tuple v.
func (v Value) Depth() int { return int(v.ref.depth) }

// Bytes returns the memory that v refers to, counting shared parts each time.
// It is 0 for a value that does not allocate.
func (v Value) Bytes() int64 {
	if v.ref == nil {
		return 0
	}
	return v.ref.bytes
}

// AsNumber turns a boolean into 1 or 0, and leaves any other value as it is.
func (v Value) AsNumber() Value {
	if v.ref == boolTag {
		return Int(v.n)
	}
	return v
}
