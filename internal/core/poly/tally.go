package poly

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// A Tally is a row of running sums, none negative. Each is a machine word, which
// takes whatever fits, plus a big number for the rest. The zero Tally is empty.
type Tally struct {
	small   []uint64
	large   []big.Int // as long as small, or shorter if the rest would be 0
	slab    Slab
	scratch big.Int
}

// TallyCost returns the work of adding a product of numbers of sizes m and n.
func TallyCost(m, n int64) int64 {
	if m == 1 && n == 1 {
		return 12
	}
	return 12 + work.MulAdd(m, n)
}

// Extend appends n sums of 0.
func (t *Tally) Extend(n int) { t.small = extended(t.small, len(t.small)+n) }

// extended pads s with zeros to length n. It doubles a full slice, where append
// would grow a large one by only a quarter.
func extended[T uint64 | big.Int](s []T, n int) []T {
	if n > cap(s) {
		s = slices.Grow(s, max(n-len(s), len(s), 16))
	}
	return s[:n]
}

// Add adds w to sum i.
func (t *Tally) Add(i int, w *big.Int) {
	if !w.IsUint64() || !t.addSmall(i, w.Uint64()) {
		t.addLarge(i, w)
	}
}

// AddProduct adds x*y to sum i.
func (t *Tally) AddProduct(i int, x, y *big.Int) {
	if x.IsUint64() && y.IsUint64() {
		if hi, lo := bits.Mul64(x.Uint64(), y.Uint64()); hi == 0 && t.addSmall(i, lo) {
			return
		}
	}
	t.addLarge(i, t.scratch.Mul(x, y))
}

func (t *Tally) addSmall(i int, w uint64) bool {
	sum := t.small[i] + w
	if sum < w {
		return false
	}
	t.small[i] = sum
	return true
}

func (t *Tally) addLarge(i int, w *big.Int) {
	if i >= len(t.large) {
		t.large = extended(t.large, len(t.small))
	}
	sum := &t.large[i]
	if old, need := sum.Bits(), max(len(sum.Bits()), len(w.Bits()))+1; need > cap(old) {
		// Outgrown room is never reused, so a sum that grows does so by leaps.
		room := t.slab.take(need + len(old)/2)
		sum.SetBits(room[:copy(room, old)])
	}
	sum.Add(sum, w)
}

// IsZero reports whether sum i is 0.
func (t *Tally) IsZero(i int) bool {
	return t.small[i] == 0 && (i >= len(t.large) || t.large[i].Sign() == 0)
}

// Sum returns sum i, which is valid until the next use of t.
func (t *Tally) Sum(i int) *big.Int {
	sum := t.scratch.SetUint64(t.small[i])
	if i < len(t.large) {
		sum.Add(sum, &t.large[i])
	}
	return sum
}
