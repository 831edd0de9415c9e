package work

import (
	"math/big"
	"math/bits"
)

// The prices of arithmetic on long numbers, for both readings. A unit is about a
// nanosecond; BenchmarkPrices shows how near each price comes.
//
// Sizes are in 64-bit words on every machine. Totals are float64, so that a
// hopeless estimate cannot overflow. They are whole numbers, which float64
// holds exactly far beyond any limit, so every machine agrees on them.

// karatsuba is the size up to which math/big multiplies as taught at school.
const karatsuba = 40

// capped limits a cost to about two years, so that a few can be added up safely.
func capped(units float64) int64 { return int64(min(units, 1<<56)) }

// Size returns the size of x.
func Size(x *big.Int) int64 { return Words(len(x.Bits())*bits.UintSize - 1) }

// Call is the work around a call to math/big that the prices below leave out:
// finding its operands, and a place for its result.
const Call = 25

// Alloc returns the work of allocating a number of size n, and of collecting it.
func Alloc(n int64) int64 { return 3 * n }

// Add returns the work of adding, comparing or copying numbers of size n.
func Add(n int64) int64 { return 10 + n/2 }

// Mul returns the work of multiplying numbers of sizes m and n.
func Mul(m, n int64) int64 {
	long, short := float64(max(m, n)), min(m, n)
	for ; short > karatsuba; short = (short + 1) / 2 {
		long *= 1.625 // three products of half the size, and their sums
	}
	return capped(long*float64(short))/2 + 14
}

// MulAdd returns the work of adding a product to a sum.
func MulAdd(m, n int64) int64 { return Mul(m, n) + Add(m+n) }

// Div returns the work of dividing a number of size m by one of size n.
func Div(m, n int64) int64 {
	quotient := max(m-n, 0) + 1
	if n == 1 {
		return 15 + 5*quotient
	}
	return 60 + 20*quotient + 2*Mul(quotient, n)
}

// GCD returns the work of finding the greatest common divisor of numbers of
// sizes m and n.
func GCD(m, n int64) int64 {
	short := min(m, n)
	return Div(max(m, n), short) + capped(float64(short)*float64(180+4*short))
}

// Power returns the work of raising a number to a power whose result has size n.
// The last squaring is most of it.
func Power(n int64) int64 { return 200 + 4*n + Mul(n/2+1, n/2+1) }

// Decimal returns the work of writing a number of size n in decimal. math/big
// divides it by a power of ten of half its size, and does likewise with both parts.
func Decimal(n int64) int64 { return 100 + 100*n + 2*Mul(n, n) }

// Bytes returns the memory of n numbers of the given size.
func Bytes(n float64, size int64) float64 { return n * (32 + 8*float64(size)) }
