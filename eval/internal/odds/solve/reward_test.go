package solve

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// behind returns a chain with a new node 0, which steps to one of the others.
func behind(nodes []Node, start int32) []Node {
	moved := []Node{certain(start + 1)}
	for _, n := range nodes {
		n.Next = slices.Clone(n.Next)
		for i := range n.Next {
			n.Next[i]++
		}
		moved = append(moved, n)
	}
	return moved
}

func product(factors ...*big.Rat) *big.Rat {
	p := big.NewRat(1, 1)
	for _, f := range factors {
		p.Mul(p, f)
	}
	return p
}

// naiveSums looks forwards from each payment, where Collect looks back. A payment counts
// if the walk goes on to the end, and the square of a total is the squares of its payments
// and twice each one times all that are later. Visits has a row for each start.
func naiveSums(visits map[int32][]*big.Rat, end int32, paying []int32, r Reward) (total, square *big.Rat) {
	from := func(start int32) *big.Rat {
		sum := new(big.Rat)
		for i, v := range paying {
			if visits[v] != nil {
				sum.Add(sum, product(visits[start][v], r.Means[i], visits[v][end]))
			}
		}
		return sum
	}
	square = new(big.Rat)
	for i, v := range paying {
		if visits[v] != nil {
			later := new(big.Rat).Sub(from(v), product(r.Means[i], visits[v][end]))
			square.Add(square, product(visits[0][v], r.Squares[i], visits[v][end]))
			square.Add(square, product(visits[0][v], r.Means[i], later, big.NewRat(2, 1)))
		}
	}
	return from(0), square
}

func TestCollectAgainstNaive(t *testing.T) {
	solved := 0
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := behind(shape{least: 2, most: 7, steps: 3, bits: 3, back: 7, ends: 3}.chain(r), 0)
		var ends, paying []int32
		reward := Reward{Squares: []*big.Rat{}}
		for v := int32(1); int(v) < len(nodes); v++ {
			if nodes[v].Next == nil && nodes[v].Den == nil {
				ends = append(ends, v)
			} else if r.IntN(3) > 0 {
				mean := big.NewRat(r.Int64N(11)-5, 1+r.Int64N(3))
				paying, reward.Means = append(paying, v), append(reward.Means, mean)
				reward.Squares = append(reward.Squares, new(big.Rat).Add(product(mean, mean), big.NewRat(r.Int64N(3), 2)))
			}
		}
		chances, sums, err := Collect(nil, nodes, ends, paying, []Reward{reward, {Means: reward.Means}})
		if trapped := naive(nodes) == nil; trapped && errors.Is(err, ErrTrapped) {
			continue
		} else if trapped || err != nil {
			t.Fatalf("seed %d: error = %v, and trapped is %t", seed, err, trapped)
		}
		visits := map[int32][]*big.Rat{}
		for v := range reachable(nodes, 0) {
			visits[v] = naive(behind(nodes, v))[1:]
		}
		for i, end := range ends {
			total, square := naiveSums(visits, end, paying, reward)
			want := []*big.Rat{visits[0][end], total, square, total}
			for j, x := range []Vector{chances, sums[0].Total, sums[0].Square, sums[1].Total} {
				if got := new(big.Rat).SetFrac(x.At(i).Num, x.At(i).Den); got.Cmp(want[j]) != 0 {
					t.Fatalf("seed %d: %s at %d = %v, want %v", seed, [...]string{"chance", "total", "square", "total alone"}[j], end, got, want[j])
				}
			}
			if total.Sign() != 0 {
				solved++
			}
		}
	}
	if solved < 100 {
		t.Errorf("only %d ends had a reward", solved)
	}
}

// The rolls of a die up to its first 6 have the mean 6 and the variance 30.
func TestCollectCountsRolls(t *testing.T) {
	each := []*big.Rat{big.NewRat(1, 1)}
	_, sums, err := Collect(nil, []Node{certain(1), step(6, 1, 5, 2, 1), {}}, []int32{2}, []int32{1}, []Reward{{each, each}})
	if err != nil {
		t.Fatal(err)
	}
	for want, x := range map[string]Vector{"6": sums[0].Total, "66": sums[0].Square} {
		if got := new(big.Rat).SetFrac(x.At(0).Num, x.At(0).Den).RatString(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPruneLosesNoMoreThanItMay(t *testing.T) {
	ending := func(nodes []Node, ends []int32) *big.Rat {
		sum, visits := new(big.Rat), naive(nodes)
		for _, v := range ends {
			sum.Add(sum, visits[v])
		}
		return sum
	}
	lossy := 0
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := shape{least: 8, most: 16, steps: 4, bits: 6, back: 2, ends: 4}.chain(r)
		visits, err := Approximate(nil, nodes)
		if errors.Is(err, ErrTrapped) {
			continue
		}
		ends, most := absorbing(nodes), math.Ldexp(1, -1-r.IntN(5))
		before := ending(nodes, ends)
		Prune(nodes, visits, most)
		lost, _ := before.Sub(before, ending(nodes, ends)).Float64()
		if lost > most {
			t.Fatalf("seed %d: %g is lost, of at most %g", seed, lost, most)
		}
		if lost > 0 {
			lossy++
		}
	}
	if lossy < 20 {
		t.Errorf("only %d chains were pruned", lossy)
	}
}
