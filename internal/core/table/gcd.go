package table

import (
	"math/big"

	"github.com/dice/dice/internal/core/work"
)

// gcdBits is the size of the largest numbers left to one call of math/big's
// GCD, which cannot be cancelled: a few milliseconds of work.
const gcdBits = 1 << 16

// gcd returns the greatest common divisor of x and y, which are not negative.
//
// Numbers too large for one call are first shortened in steps, as in Lehmer's
// method: the quotients of Euclid's algorithm on their leading bits give a
// matrix of determinant ±1, which keeps the gcd of any pair, and which cancels
// about half of those bits.
func gcd(b *work.Budget, x, y *big.Int) (*big.Int, error) {
	for {
		if x.Cmp(y) < 0 {
			x, y = y, x
		}
		m, n := work.Size(x), work.Size(y)
		if y.BitLen() <= gcdBits {
			if err := b.Spend(work.GCD(m, n)); err != nil {
				return nil, err
			}
			return new(big.Int).GCD(nil, nil, x, y), nil
		}
		if err := b.Spend(shortenCost + work.Div(m, n) + 4*work.Mul(n, leadingBits/128)); err != nil {
			return nil, err
		}
		x, y = shorten(y, new(big.Int).Rem(x, y))
	}
}

// leadingBits balances the work on the leading bits, shortenCost, with that of
// applying the matrix to the smallest numbers that are shortened.
const leadingBits, shortenCost = 1 << 10, 50_000

// shorten returns a pair with the same gcd as x > y, and about leadingBits/2
// shorter if they are of about the same length.
func shorten(x, y *big.Int) (_, _ *big.Int) {
	shift := uint(x.BitLen() - leadingBits)
	// Each row is a remainder, and the multiples of x and of y that give it.
	upper := [3]*big.Int{new(big.Int).Rsh(x, shift), big.NewInt(1), new(big.Int)}
	lower := [3]*big.Int{new(big.Int).Rsh(y, shift), new(big.Int), big.NewInt(1)}
	var quotient, remainder, product big.Int
	// The margin keeps the multiples, times the bits cut off, far below x.
	for lower[0].BitLen() > leadingBits/2+64 {
		quotient.QuoRem(upper[0], lower[0], &remainder)
		for i := range upper {
			upper[i].Sub(upper[i], product.Mul(&quotient, lower[i]))
		}
		upper, lower = lower, upper
	}
	apply := func(row [3]*big.Int) *big.Int {
		z := new(big.Int).Mul(x, row[1])
		return z.Abs(z.Add(z, product.Mul(y, row[2])))
	}
	return apply(upper), apply(lower)
}
