package poly

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestCutPowerAgainstProduct(t *testing.T) {
	taken := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		f := Factor{Poly: make(Poly, 1+r.IntN(4)), Count: 1 + r.IntN(30)}
		for i := range f.Poly {
			if f.Poly[i].SetUint64(r.Uint64() >> r.IntN(70)); i == 0 || i == len(f.Poly)-1 {
				f.Poly[i].Add(&f.Poly[i], big.NewInt(1))
			}
		}
		whole, err := Product(nil, f)
		if err != nil {
			t.Fatal(err)
		}
		k := r.IntN(len(whole))
		got, ok, err := CutPower(nil, f, int64(k))
		if err != nil {
			t.Fatal(err)
		}
		if !ok {
			continue
		}
		taken++
		var below, above big.Int
		for i := range whole {
			if i < k {
				below.Add(&below, &whole[i])
			} else if i > k {
				above.Add(&above, &whole[i])
			}
		}
		if got.Below.Cmp(&below) != 0 || got.At.Cmp(&whole[k]) != 0 || got.Above.Cmp(&above) != 0 {
			t.Errorf("seed %d: cut %v at %d gave %v", seed, f, k, got)
		}
	}
	if taken < 200 {
		t.Errorf("it took only %d", taken)
	}
}
