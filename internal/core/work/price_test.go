package work

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestPricesDoNotOverflow(t *testing.T) {
	for _, n := range []int64{1 << 30, 1 << 45, 1 << 50} {
		for _, cost := range []int64{Mul(n, n), MulAdd(n, n), Div(2*n, n), GCD(n, n), Power(n), Decimal(n)} {
			if cost < n {
				t.Errorf("size %d costs %d", n, cost)
			}
		}
	}
}

// number returns a random number of the given size.
func number(random *rand.ChaCha8, size int64) *big.Int {
	digits := make([]byte, 8*size)
	_, _ = random.Read(digits) // which never fails
	digits[0] = digits[0]>>2 | 1<<6
	return new(big.Int).SetBytes(digits)
}

// BenchmarkPrices calibrates the list: every ns/unit should be near 1.
func BenchmarkPrices(b *testing.B) {
	random := rand.NewChaCha8([32]byte{})
	var z, scratch big.Int
	measure := func(name string, units int64, operation func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				operation()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(units), "ns/unit")
		})
	}
	for _, n := range []int64{1, 8, 64, 512, 4096} {
		x, y, double, word := number(random, n), number(random, n), number(random, 2*n), number(random, 1)
		six, exponent := big.NewInt(6), big.NewInt(n*64*100/259) // 6 takes 2.59 bits
		measure(fmt.Sprint("Add/", n), Add(n), func() { z.Add(x, y) })
		measure(fmt.Sprint("AddAnew/", n), Call+Alloc(n)+Add(n), func() { z = *new(big.Int).Add(x, y) })
		measure(fmt.Sprint("Mul/", n), Mul(n, n), func() { z.Mul(x, y) })
		measure(fmt.Sprint("MulByWord/", n), Mul(n, 1), func() { z.Mul(x, word) })
		measure(fmt.Sprint("MulAdd/", n), MulAdd(n, n), func() { z.Add(double, scratch.Mul(x, y)) })
		measure(fmt.Sprint("Div/", n), Div(2*n, n), func() { z.QuoRem(double, y, &scratch) })
		measure(fmt.Sprint("DivByWord/", n), Div(n, 1), func() { z.QuoRem(x, word, &scratch) })
		measure(fmt.Sprint("GCD/", n), GCD(n, n), func() { z.GCD(nil, nil, x, y) })
		measure(fmt.Sprint("Power/", n), Power(n), func() { z.Exp(six, exponent, nil) })
		measure(fmt.Sprint("Decimal/", n), Decimal(n), func() { _ = x.String() })
	}
}
