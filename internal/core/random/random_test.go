package random_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/internal/core/random"
)

func seeded() *random.Stream {
	s := new(random.Stream)
	s.Seed(1, 0)
	return s
}

// even fails unless every count is within five deviations of an equal share.
func even(t *testing.T, counts []int, draws int) {
	t.Helper()
	p := 1 / float64(len(counts))
	for i, count := range counts {
		if math.Abs(float64(count)-p*float64(draws)) > 5*math.Sqrt(p*(1-p)*float64(draws)) {
			t.Fatalf("outcome %d of %d came %d times in %d", i, len(counts), count, draws)
		}
	}
}

func TestTheLastDiceOfABatchAreFairAndIndependent(t *testing.T) {
	const draws = 100_000
	s, plan, counts := seeded(), random.NewPlan(21, 6), make([]int, 36)
	var sides []uint64
	for range draws {
		sides = s.Append(sides[:0], &plan)
		counts[6*sides[19]+sides[20]]++
	}
	even(t, counts, draws)
}

func TestHugeDiceAreFair(t *testing.T) {
	// Without rejection, a die of 3 × 2^62 sides would show one residue twice as often.
	const draws = 30_000
	s, residues, thirds := seeded(), make([]int, 3), make([]int, 3)
	for range draws {
		residues[s.Below(3<<62)%3]++
		side := s.BigBelow(new(big.Int).Lsh(big.NewInt(3), 100))
		thirds[side.Rsh(side, 100).Int64()]++
	}
	even(t, residues, draws)
	even(t, thirds, draws)
}

func TestChunksDrawTheSameDice(t *testing.T) {
	for _, sides := range []uint64{1, 6, 1000, 1 << 40} {
		const count = 20_001
		whole := random.NewPlan(count, sides)
		want := seeded().Append(nil, &whole)
		var got []uint64
		for s := seeded(); len(got) < count; {
			plan := random.NewPlan(random.Chunk(count-len(got), sides), sides)
			got = s.Append(got, &plan)
		}
		if !cmp.Equal(want, got) {
			t.Errorf("chunks of d%d differ from one plan", sides)
		}
	}
}
