package poly

import (
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

// digitRows holds numbers in the mixed radix of the moduli, a row for each digit:
//
//	d[0] + p[0]·(d[1] + p[1]·(…))
//
// Garner's method finds digit i from the number's residue modulo p[i], by taking
// away each earlier digit in turn and dividing by its prime.
type digitRows [][]uint64

// add turns a row into the next digits, in place. Multiplying it by the correction
// gives the residues for the next modulus.
func (r digitRows) add(b *work.Budget, row []uint64, correction uint64) (digitRows, error) {
	m := &moduli[len(r)]
	reciprocals := make([]uint64, len(r))
	for j := range r {
		reciprocals[j] = m.reciprocal(moduli[j].p)
	}
	return append(r, row), inStretches(b, len(row), maxBlock, func(from, to int) {
		digits, p, scale := row[from:to], m.p, m.twiddle(correction)
		for at, x := range digits {
			digits[at] = below(scale.times(x, p), p)
		}
		for j, earlier := range r {
			scale = m.twiddle(reciprocals[j])
			for at, d := range earlier[from:to] {
				digits[at] = below(scale.times(digits[at]+2*p-d, p), p)
			}
		}
	})
}

// entry returns the limbs of one number, which has at most three.
func (r digitRows) entry(at int) (e0, e1, e2 uint64) {
	e0 = r[len(r)-1][at]
	for i := len(r) - 2; i >= 0; i-- {
		var carry uint64
		p := moduli[i].p
		carry, e0 = mulAdd(e0, p, r[i][at])
		carry, e1 = mulAdd(e1, p, carry)
		e2 = e2*p + carry
	}
	return e0, e1, e2
}

func mulAdd(x, y, z uint64) (hi, lo uint64) {
	hi, lo = bits.Mul64(x, y)
	lo, carry := bits.Add64(lo, z, 0)
	return hi + carry, lo
}
