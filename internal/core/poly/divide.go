package poly

import (
	"math/big"
	"math/bits"
)

// wordInverse returns 1/x modulo 2^64, where x is odd.
func wordInverse(x uint64) uint64 {
	inverse := 3*x ^ 2 // right to 5 bits, which each step of Newton's method doubles
	for range 4 {
		inverse *= 2 - x*inverse
	}
	return inverse
}

// divideExactly sets z to x/d, where d is positive and divides x, which is not
// negative.
//
// With no remainder, a quotient by an odd word can be found from its low end, by
// multiplying each digit by the inverse of d and borrowing what that overshoots.
// That is twice as quick as long division.
func divideExactly(z, x, d *big.Int) {
	if len(d.Bits()) > 1 {
		z.Quo(x, d)
		return
	}
	twos := d.TrailingZeroBits()
	digits, odd := z.Rsh(x, twos).Bits(), uint(d.Bits()[0])>>twos
	inverse, borrow := uint(wordInverse(uint64(odd))), uint(0)
	for i, digit := range digits {
		rest, short := bits.Sub(uint(digit), borrow, 0)
		quotient := rest * inverse
		digits[i] = big.Word(quotient)
		borrow, _ = bits.Mul(quotient, odd)
		borrow += short
	}
	z.SetBits(digits)
}
