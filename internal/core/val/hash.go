package val

import (
	"hash/maphash"
	"math/big"
	"math/bits"
	"slices"
)

// Hash returns a hash that agrees with Same. It differs from run to run, so no
// order may depend on it.
func (v Value) Hash() uint64 {
	if v.ref == nil {
		return uint64(v.n)
	}
	return uint64(v.n) ^ v.ref.hash
}

// Mix folds x into the hash h.
func Mix(h, x uint64) uint64 {
	hi, lo := bits.Mul64(h^0x2d358dccaa6c78a5, x^0x8bb84b93962eacc9)
	return hi ^ lo
}

var textSeed = maphash.MakeSeed()

func hashText(s string) uint64 { return maphash.String(textSeed, s) }

func hashInt(h uint64, n *big.Int) uint64 {
	for _, word := range n.Bits() {
		h = Mix(h, uint64(word))
	}
	return h
}

// Same reports whether a and b are one value. Unlike Equal, it tells true from 1.
func Same(a, b Value) bool {
	return a == b || a.ref != nil && b.ref != nil && a.ref != b.ref && sameObject(a.ref, b.ref)
}

func sameObject(a, b *object) bool {
	if a.hash != b.hash || a.kind != b.kind {
		return false
	}
	switch a.kind {
	case KindNumber:
		return a.rat != nil && b.rat != nil && sameRat(a.rat, b.rat)
	case KindText:
		return a.text == b.text
	case KindTuple:
		return slices.Equal(a.names, b.names) && slices.EqualFunc(a.items, b.items, Same)
	case KindFormula:
		return a.code.CodeName == b.code.CodeName && slices.EqualFunc(a.items, b.items, Same)
	default:
		return slices.EqualFunc(a.runs, b.runs, func(x, y Run) bool { return x.Count == y.Count && Same(x.Face, y.Face) })
	}
}

// sameRat compares parts, where Cmp would multiply them.
func sameRat(a, b *big.Rat) bool {
	return a.IsInt() == b.IsInt() && a.Num().Cmp(b.Num()) == 0 && (a.IsInt() || a.Denom().Cmp(b.Denom()) == 0)
}
