package pools

import (
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

// The engines keep a polynomial with whole coefficients as one long number:
// each coefficient has a field of words wide enough for the denominator, which
// no weight exceeds. No carry ever crosses from one field to the next, so adding
// a multiple of one polynomial to another is one pass over the words, and a
// shift is a slice. A plain weight is a polynomial of one coefficient.
type words = []big.Word

// unit is the weight 1.
var unit = big.NewInt(1)

// trim drops the leading zeros of x.
func trim(x words) words {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

// carryInto adds one word to z.
func carryInto(z words, carry uint) {
	for i := 0; carry != 0; i++ {
		var sum uint
		sum, carry = bits.Add(uint(z[i]), carry, 0)
		z[i] = big.Word(sum)
	}
}

// add adds x to z. The loops of this file take four words at a time, which lets
// the compiler keep the carry in the processor's flag.
func add(z, x words) {
	var c uint
	for len(x) >= 4 && len(z) >= 4 {
		var s0, s1, s2, s3 uint
		s0, c = bits.Add(uint(z[0]), uint(x[0]), c)
		s1, c = bits.Add(uint(z[1]), uint(x[1]), c)
		s2, c = bits.Add(uint(z[2]), uint(x[2]), c)
		s3, c = bits.Add(uint(z[3]), uint(x[3]), c)
		z[0], z[1], z[2], z[3] = big.Word(s0), big.Word(s1), big.Word(s2), big.Word(s3)
		z, x = z[4:], x[4:]
	}
	for i, word := range x {
		var sum uint
		sum, c = bits.Add(uint(z[i]), uint(word), c)
		z[i] = big.Word(sum)
	}
	carryInto(z[len(x):], c)
}

// addTimes adds x*m to z.
func addTimes(z, x words, m uint) {
	var carry uint
	for len(x) >= 4 && len(z) >= 4 {
		h0, l0 := bits.Mul(uint(x[0]), m)
		h1, l1 := bits.Mul(uint(x[1]), m)
		h2, l2 := bits.Mul(uint(x[2]), m)
		h3, l3 := bits.Mul(uint(x[3]), m)
		var c uint
		l0, c = bits.Add(l0, carry, 0)
		l1, c = bits.Add(l1, h0, c)
		l2, c = bits.Add(l2, h1, c)
		l3, c = bits.Add(l3, h2, c)
		h3, _ = bits.Add(h3, 0, c)
		l0, c = bits.Add(l0, uint(z[0]), 0)
		l1, c = bits.Add(l1, uint(z[1]), c)
		l2, c = bits.Add(l2, uint(z[2]), c)
		l3, c = bits.Add(l3, uint(z[3]), c)
		carry, _ = bits.Add(h3, 0, c)
		z[0], z[1], z[2], z[3] = big.Word(l0), big.Word(l1), big.Word(l2), big.Word(l3)
		z, x = z[4:], x[4:]
	}
	for i, word := range x {
		hi, lo := bits.Mul(uint(word), m)
		lo, c := bits.Add(lo, uint(z[i]), 0)
		hi, _ = bits.Add(hi, 0, c)
		lo, c = bits.Add(lo, carry, 0)
		carry, _ = bits.Add(hi, 0, c)
		z[i] = big.Word(lo)
	}
	carryInto(z[len(x):], carry)
}

// subtract takes x from z, which is as long, and drops the last borrow.
func subtract(z, x words) {
	var b uint
	for len(x) >= 4 && len(z) >= 4 {
		var d0, d1, d2, d3 uint
		d0, b = bits.Sub(uint(z[0]), uint(x[0]), b)
		d1, b = bits.Sub(uint(z[1]), uint(x[1]), b)
		d2, b = bits.Sub(uint(z[2]), uint(x[2]), b)
		d3, b = bits.Sub(uint(z[3]), uint(x[3]), b)
		z[0], z[1], z[2], z[3] = big.Word(d0), big.Word(d1), big.Word(d2), big.Word(d3)
		z, x = z[4:], x[4:]
	}
	for i, word := range x {
		var difference uint
		difference, b = bits.Sub(uint(z[i]), uint(word), b)
		z[i] = big.Word(difference)
	}
}

// slide returns, in the storage of z, the polynomial p times 1 + x + … + x^(n−1).
// That is p·(1 − x^n) divided by 1 − x, and to divide is to keep a running sum.
// The first step may borrow across fields, but the second pays it all back.
func slide(z, p words, width, n int) words {
	length := len(p) + (n-1)*width
	z = append(append(z[:0], p...), make(words, length-len(p))...)
	if n*width < length {
		subtract(z[n*width:], p[:len(p)-width])
	}
	var carry uint
	ahead := z[width:]
	for i := range ahead {
		var sum uint
		sum, carry = bits.Add(uint(ahead[i]), uint(z[i]), carry)
		ahead[i] = big.Word(sum)
	}
	return z
}

// A multiplier is scratch space for products.
type multiplier struct{ x, y, product big.Int }

// long is the number of word operations from which the assembly loops of
// math/big repay the calls that they need.
const long = 48

// addProduct adds x*y to z. Neither x nor y has leading zeros.
func (m *multiplier) addProduct(z, x, y words) {
	switch {
	case len(y) == 1 && y[0] == 1:
		m.add(z, x)
	case len(y) == 1:
		addTimes(z, x, uint(y[0]))
	case len(x) < long && len(x)*len(y) < long:
		for i := 0; i < len(y) && len(x) > 0; i++ {
			addTimes(z[i:], x, uint(y[i]))
		}
	default:
		m.add(z, m.product.Mul(m.x.SetBits(x), m.y.SetBits(y)).Bits())
	}
}

// add adds x to z. For a long x it lends math/big all but the top word, whose
// place in z takes the carry meanwhile.
func (m *multiplier) add(z, x words) {
	if top := len(x) - 1; top >= long {
		saved := z[top]
		sum := m.x.Add(m.x.SetBits(z[:top:top+1]), m.y.SetBits(x[:top])).Bits()
		copy(z[:top], sum) // nothing to do, unless math/big moved it
		z[top] = saved
		carryInto(z[top:], uint(max(len(sum)-top, 0)))
		z, x = z[top:], x[top:]
	}
	add(z, x)
}

// powerCost is the work of raising a number to a power of so many bits.
func powerCost(bits float64) int64 { return 4*work.Call + work.Power(work.Units(bits)/64+1) }

// weightSize returns the bytes that a weight over den may take.
func weightSize(den *big.Int) int64 { return weightBytes + 8*work.Size(den) }

// unpack appends the fields of a polynomial that are not zero to weights,
// calling found with the exponent of each. They share its storage.
func unpack(weights []big.Int, poly words, width int, found func(exponent int)) []big.Int {
	for i := 0; i*width < len(poly); i++ {
		if field := trim(poly[i*width:][:width]); len(field) > 0 {
			weights = append(weights, big.Int{})
			weights[len(weights)-1].SetBits(field[:len(field):len(field)])
			found(i)
		}
	}
	return weights
}
