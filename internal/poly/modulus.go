package poly

import "math/bits"

// A modulus is a prime just below 2^62, so that four times it fits a word, with
// Montgomery's arithmetic: mul divides by R = 2^64, which takes no division. The
// Montgomery form of x is xR, so multiplying by a number in that form is plain
// multiplication.
type modulus struct {
	p          uint64
	inverse    uint64 // 1/p modulo R
	square     uint64 // R² modulo p
	nonResidue uint64
}

// primeBits is the number of bits that each prime can certainly tell apart.
const primeBits = 61

// moduli are one more than multiples of 2^32, so they have roots of unity for
// any transform that fits in memory. Each is less than twice any other.
var moduli = [...]modulus{
	newModulus(0x3fffffee00000001, 3),
	newModulus(0x3fffffb400000001, 17),
	newModulus(0x3fffffa000000001, 3),
}

func newModulus(p, nonResidue uint64) modulus {
	inverse := p // right to 3 bits, which each step of Newton's method doubles
	for range 5 {
		inverse *= 2 - p*inverse
	}
	return modulus{p, inverse, bits.Rem64(-p%p, 0, p), nonResidue}
}

// below subtracts limit from x if x has reached it.
func below(x, limit uint64) uint64 { return min(x, x-limit) }

// twist returns xw/R modulo p, between 0 and 2p, for any x, where w < p and
// wInverse is w/p modulo R. The low words of the two products cancel.
func twist(x, w, wInverse, p uint64) uint64 {
	product, _ := bits.Mul64(x, w)
	multiple, _ := bits.Mul64(x*wInverse, p)
	return product - multiple + p
}

// mul returns xw/R modulo p, for any x, where w < p.
func (m *modulus) mul(x, w uint64) uint64 { return below(twist(x, w, w*m.inverse, m.p), m.p) }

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
