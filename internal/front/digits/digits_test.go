package digits

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomInt(r *rand.Rand, bitLen int) *big.Int {
	bytes := make([]byte, bitLen/8+1)
	for i := range bytes {
		bytes[i] = byte(r.Uint32())
	}
	x := new(big.Int).SetBytes(bytes)
	return x.Rsh(x, uint(8*len(bytes)-bitLen))
}

func TestAppendAgreesWithMathBig(t *testing.T) {
	r, one := rand.New(rand.NewPCG(1, 2)), big.NewInt(1)
	for _, size := range []int{1, 64, 65, 128, 1000, 64 * 71, 64 * 145, 64 * mostWords, 64*mostWords + 1, 64 * 900} {
		table := NewTable(size, leastNumbers)
		for n := size + 70; n >= 0; n -= 1 + size/150 {
			two, ten := new(big.Int).Lsh(one, uint(n)), new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n*3/10)), nil)
			full := new(big.Int).Lsh(one, uint(n/64*64))
			for _, x := range []*big.Int{two, ten, new(big.Int).Sub(ten, one), full.Sub(full, one), randomInt(r, n)} {
				if got, want := string(table.Append([]byte("0x"), x)), "0x"+x.String(); got != want {
					t.Fatalf("table of %d bits: got %.60s, want %.60s", size, got, want)
				}
			}
		}
	}
}

func TestEightDigits(t *testing.T) {
	for n := range uint64(1e4) { // its halves are independent
		var got [baseDigits]byte
		whole := n*1e15 + n*1e8 + (9999-n)*1e4 + n
		if putGroup(got[:], whole); string(got[:]) != fmt.Sprintf("%019d", whole) {
			t.Fatalf("%d: got %s", whole, got)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	for _, words := range []int{2, 8, 40, mostWords, mostWords + 1, 400} {
		x, table := randomInt(rand.New(rand.NewPCG(1, 2)), 64*words), NewTable(64*words, leastNumbers)
		var buf []byte
		b.Run(fmt.Sprintf("words=%d/table", words), func(b *testing.B) {
			for b.Loop() {
				buf = table.Append(buf[:0], x)
			}
		})
		b.Run(fmt.Sprintf("words=%d/big", words), func(b *testing.B) {
			for b.Loop() {
				buf = x.Append(buf[:0], 10)
			}
		})
	}
}
