package solve

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dice/dice/internal/core/work"
)

// checkLowerBounds requires that no end gets too much, and that little is lost in all.
func checkLowerBounds(t *testing.T, name string, got []big.Int, den *big.Int, want []*big.Rat, most float64) {
	t.Helper()
	lost := new(big.Rat)
	for i := range got {
		short := new(big.Rat).Sub(want[i], new(big.Rat).SetFrac(&got[i], den))
		if lost.Add(lost, short); short.Sign() < 0 {
			t.Errorf("%s: end %d has too much", name, i)
		}
	}
	if f, _ := lost.Float64(); f > most {
		t.Errorf("%s: %v was lost", name, f)
	}
}

func exactEnds(t *testing.T, nodes []Node) (ends []int32, chances []*big.Rat) {
	t.Helper()
	ends = absorbing(nodes)
	visits, den, err := Visits(nil, nodes, ends)
	if err != nil {
		t.Fatal(err)
	}
	for i := range visits {
		chances = append(chances, new(big.Rat).SetFrac(&visits[i], den))
	}
	return ends, chances
}

func TestAtLeastIsJustUnderVisits(t *testing.T) {
	for _, s := range shapes {
		for seed := range uint64(40) {
			nodes := s.chain(rand.New(rand.NewPCG(seed, 0)))
			if Trap(nodes) >= 0 {
				continue
			}
			ends, want := exactEnds(t, nodes)
			got, den, err := AtLeast(nil, nodes, ends, 40, 40)
			if err != nil {
				t.Fatal(err)
			}
			checkLowerBounds(t, s.name, got, den, want, 0x1p-30)
		}
	}
}

func TestAtLeastKeepsNumbersShort(t *testing.T) {
	tangle := scattered(400, 6, 8, 40, func(r *rand.Rand, _, _ int) int { return r.IntN(440) })
	for name, nodes := range map[string][]Node{"a duel": duel(60), "a tangle, which is circulated": tangle} {
		ends, want := exactEnds(t, nodes)
		got, den, err := AtLeast(work.New(t.Context(), 1<<40, 1<<40, 1, nil), nodes, ends, 80, 50)
		if err != nil || den.BitLen() > 100 {
			t.Fatalf("%s: a denominator of %d bits, %v", name, den.BitLen(), err)
		}
		checkLowerBounds(t, name, got, den, want, 0x1p-49)
	}
}
