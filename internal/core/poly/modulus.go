package poly

import "math/bits"

const (
	// A residue has 52 bits, the most that vector instructions multiply, which
	// leaves the rest of a word spare.
	residueBits, spareBits = 52, 12

	// primeBits is the length of each prime, so that four times it is a residue.
	primeBits = 50
)

// A modulus is a prime with Montgomery's arithmetic: mul divides by R = 2^52,
// which takes no division. The Montgomery form of x is xR, so multiplying by a
// number in that form is plain multiplication.
type modulus struct {
	p          uint64
	inverse    uint64 // 1/p modulo 2^64, and so modulo R
	square     uint64 // R² modulo p
	nonResidue uint64
}

// moduli are the largest primes of their length that are one more than a multiple
// of 2^28, so they have roots of unity for any transform that fits in memory.
var moduli = [...]modulus{
	newModulus(0x3fff990000001, 5),
	newModulus(0x3fff960000001, 7),
	newModulus(0x3fff6d0000001, 3),
	newModulus(0x3fff340000001, 3),
}

func newModulus(p, nonResidue uint64) modulus {
	return modulus{p, wordInverse(p), bits.Rem64(1<<(2*residueBits-64), 0, p), nonResidue}
}

// below subtracts limit from x if x has reached it.
func below(x, limit uint64) uint64 { return min(x, x-limit) }

// residue reduces any word to below 4p, as p is within 2^37 of 2^primeBits.
func (m *modulus) residue(x uint64) uint64 { return x - x>>primeBits*m.p }

// A twiddle is a number w below p, and w/p modulo R, each at the top of its word.
type twiddle struct{ w, quotient uint64 }

func (m *modulus) twiddle(w uint64) twiddle {
	return twiddle{w << spareBits, w << spareBits * m.inverse}
}

// times returns xw/R modulo p, between 0 and 2p, where x < R. It takes from xw the
// multiple of p that ends in the same bits.
func (t twiddle) times(x, p uint64) uint64 {
	product, _ := bits.Mul64(x, t.w)
	multiple, _ := bits.Mul64(x*t.quotient, p)
	return product - multiple + p
}

// mul returns xw/R modulo p, where x < R and w < p.
func (m *modulus) mul(x, w uint64) uint64 { return below(m.twiddle(w).times(x, m.p), m.p) }

// form returns the Montgomery form of x.
func (m *modulus) form(x uint64) uint64 { return m.mul(x, m.square) }

// pow returns x^n. Both it and x are in Montgomery form.
func (m *modulus) pow(x, n uint64) uint64 {
	result := m.form(1)
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			result = m.mul(result, x)
		}
		x = m.mul(x, x)
	}
	return result
}

// reciprocal returns the Montgomery form of 1/x.
func (m *modulus) reciprocal(x uint64) uint64 { return m.pow(m.form(x), m.p-2) }

// fillRoots sets roots, whose length is a power of two, to the powers of a root
// of unity in bit-reversed order: roots[0] is 1, and roots[2k] and roots[2k+1]
// are square roots of roots[k] and of -roots[k]. All are in Montgomery form, as
// is the non-residue g.
func (m *modulus) fillRoots(roots []uint64, g uint64) {
	roots[0] = m.form(1)
	for n := 1; n < len(roots); n *= 2 {
		root := m.pow(g, (m.p-1)/uint64(4*n))
		for i, w := range roots[:n] {
			roots[n+i] = m.mul(w, root)
		}
	}
}
