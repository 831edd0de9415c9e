package solve

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dice/dice/internal/core/work"
)

// step returns a node with the given denominator and pairs of target and weight.
func step(den int64, pairs ...int64) Node {
	n := Node{Den: big.NewInt(den)}
	for i := 0; i < len(pairs); i += 2 {
		n.Next, n.Weights = append(n.Next, int32(pairs[i])), append(n.Weights, *big.NewInt(pairs[i+1]))
	}
	return n
}

func certain(to int32) Node { return Node{Next: []int32{to}} }

// craps wins at node 1 and loses at node 2. Each point is a cycle of two nodes.
func craps() []Node {
	nodes := []Node{step(36, 1, 8, 2, 4, 3, 3, 5, 4, 7, 5, 9, 5, 11, 4, 13, 3), {}, {}}
	for _, ways := range []int64{3, 4, 5, 5, 4, 3} {
		at := int64(len(nodes))
		nodes = append(nodes, certain(int32(at+1)), step(36, 1, ways, 2, 6, at, 30-ways))
	}
	return nodes
}

// ruin bets from 1 until it has 0 or n, at nodes n-1 and n.
func ruin(n, up, down int64) []Node {
	nodes := make([]Node, n+1)
	for i := range n - 1 {
		higher, lower := i+1, i-1
		if i == 0 {
			lower = n - 1
		}
		if i == n-2 {
			higher = n
		}
		nodes[i] = step(up+down, higher, up, lower, down)
	}
	return nodes
}

// duel has two fighters strike in turn, for 1 to 19 damage or none.
func duel(hp int64) []Node {
	nodes := make([]Node, 2*hp*hp+2)
	for lost := range hp * hp {
		for turn, stride := range []int64{1, hp} {
			pairs := []int64{2*lost + 1 - int64(turn), 531 + 100*int64(turn)}
			den := pairs[1]
			for damage := int64(1); damage < 20; damage++ {
				to := 2*(lost+damage*stride) + 1 - int64(turn)
				if lost/stride%hp+damage >= hp {
					to = 2*hp*hp + int64(turn)
				}
				pairs, den = append(pairs, to, 5*min(damage, 20-damage)+1), den+5*min(damage, 20-damage)+1
			}
			nodes[2*lost+int64(turn)] = step(den, pairs...)
		}
	}
	return nodes
}

// scattered has n nodes that each step to so many targets, at random, with
// weights of so many bits. It ends in the given number of absorbing nodes.
func scattered(n, steps, bits, ends int, target func(r *rand.Rand, from, step int) int) []Node {
	r := rand.New(rand.NewPCG(1, 1))
	nodes := make([]Node, n+ends)
	for i := range n {
		var pairs []int64
		left := int64(steps) << bits
		for e := range steps {
			w := 1 + r.Int64N(1<<bits)
			if e == steps-1 {
				w = left
			}
			pairs, left = append(pairs, int64(target(r, i, e)), w), left-w
		}
		nodes[i] = step(int64(steps)<<bits, pairs...)
	}
	return nodes
}

func layers(count, width int) []Node {
	return scattered(count*width, 50, 24, width, func(r *rand.Rand, from, _ int) int {
		return (from/width+1)*width + r.IntN(width)
	})
}

func dense(n int) []Node {
	return scattered(n, n+2, 10, 2, func(_ *rand.Rand, _, step int) int { return step })
}

func snakes(n int) []Node {
	return scattered(n, 6, 0, 1, func(_ *rand.Rand, from, step int) int {
		to := min(from+step+1, n)
		if to%7 == 3 && to < n {
			return to * to % n
		}
		return to
	})
}

// lattice walks from the middle of a square until it falls off one of the sides.
func lattice(side int) []Node {
	return scattered(side*side, 4, 1, 4, func(_ *rand.Rand, from, step int) int {
		x := (from%side+side/2)%side + []int{1, -1, 0, 0}[step]
		y := (from/side+side/2)%side + []int{0, 0, 1, -1}[step]
		if min(x, y) < 0 || max(x, y) == side {
			return side*side + step
		}
		return (y+side-side/2)%side*side + (x+side-side/2)%side
	})
}

func corridor(n int) []Node {
	nodes := make([]Node, n+1)
	for i := range n {
		nodes[i] = certain(int32(i + 1))
	}
	return nodes
}

// hub is one loop whose body has n branches.
func hub(n int64) []Node {
	nodes, pairs := make([]Node, n+2), []int64{n + 1, 1}
	for i := range n {
		nodes[i+1], pairs = certain(0), append(pairs, i+1, 1)
	}
	nodes[0] = step(n+1, pairs...)
	return nodes
}

func absorbing(nodes []Node) (ends []int32) {
	for i, n := range nodes {
		if n.Den == nil && len(n.Next) == 0 {
			ends = append(ends, int32(i))
		}
	}
	return ends
}

func TestKnownAnswers(t *testing.T) {
	mersenne := new(big.Int).Lsh(big.NewInt(1), 300)
	mersenne.Sub(mersenne, big.NewInt(1))
	unlucky := hub(40)
	unlucky[1] = step(firstPrime, 0, firstPrime)
	for _, test := range []struct {
		name  string
		nodes []Node
		node  int32
		want  string
	}{
		{"the whole first denominator", []Node{step(216, 1, 108, 2, 108), {}, {}}, 1, "108/216"},
		{"a denominator that divides its mass", []Node{step(36, 1, 7, 2, 29), step(7, 2, 3, 3, 4), {}, {}}, 3, "4/36"},
		{"an unreachable trap", []Node{{}, certain(1)}, 1, "0/1"},
		{"craps", craps(), 1, "2928/5940"},
		{"a fair ruin", ruin(5000, 1, 1), 5000, "1/5000"},
		{"a biased ruin", ruin(300, 1, 2), 300, "1/" + mersenne.String()},
		{"a deep graph", corridor(300_000), 300_000, "1/1"},
		{"a hub", hub(20_000), 0, "20001/1"},
		{"a pivot that the first prime divides", unlucky, 0, "41/1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			visits, den, err := Visits(nil, test.nodes, []int32{test.node})
			if err != nil {
				t.Fatal(err)
			}
			got := new(big.Rat).SetFrac(&visits[0], den)
			want, _ := new(big.Rat).SetString(test.want)
			if got.Cmp(want) != 0 || len(test.nodes) < 5 && visits[0].String()+"/"+den.String() != test.want {
				t.Errorf("visits = %v/%v, want %s", &visits[0], den, test.want)
			}
		})
	}
}

func TestGamesEnd(t *testing.T) {
	for name, nodes := range map[string][]Node{
		"duel": duel(15), "layers": layers(20, 10), "dense": dense(70), "snakes": snakes(100),
		"lattice": lattice(15), "ruin": ruin(200, 18, 20),
	} {
		t.Run(name, func(t *testing.T) {
			ends := absorbing(nodes)
			visits, den, err := Visits(nil, nodes, ends)
			rough, roughErr := Approximate(nil, nodes)
			if err != nil || roughErr != nil {
				t.Fatal(err, roughErr)
			}
			var total big.Int
			for i, v := range ends {
				total.Add(&total, &visits[i])
				if exact, _ := new(big.Rat).SetFrac(&visits[i], den).Float64(); !(math.Abs(rough[v]-exact) <= 1e-12*exact) {
					t.Errorf("node %d: about %g, but exactly %g", v, rough[v], exact)
				}
			}
			if total.Cmp(den) != 0 {
				t.Errorf("the ends add up to %v/%v", &total, den)
			}
		})
	}
}

// Every platform must give these figures, or programs would get different odds.
func TestSameEverywhere(t *testing.T) {
	for _, test := range []struct {
		nodes []Node
		spent int64
		hash  uint64
	}{
		{duel(12), 745764, 0xfc0e6b3126b8d373},
		{lattice(12), 2168551, 0x7c3cef4685187c8d},
	} {
		b := work.New(t.Context(), math.MaxInt64, math.MaxInt64, 1, nil)
		_, _, err := Visits(b, test.nodes, absorbing(test.nodes))
		rough, roughErr := Approximate(b, test.nodes)
		var hash uint64
		for _, x := range rough {
			hash = 31*hash + math.Float64bits(x)
		}
		if err != nil || roughErr != nil || b.Spent() != test.spent || hash != test.hash {
			t.Errorf("spent %d, hash %#x, errors %v, %v; want %d, %#x", b.Spent(), hash, err, roughErr, test.spent, test.hash)
		}
	}
}

func TestApproximateStaysFinite(t *testing.T) {
	nodes := ruin(3000, 9, 1)
	nodes[3000] = certain(2998)
	visits, err := Approximate(nil, nodes)
	if err != nil {
		t.Fatal(err)
	}
	for v, x := range visits {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			t.Fatalf("visits to %d = %g", v, x)
		}
	}
}

// A budget may give out at any point, and must be reported wherever it does.
func TestBudget(t *testing.T) {
	for _, nodes := range [][]Node{duel(8), dense(12), snakes(60), layers(8, 4)} {
		for _, solve := range []func(*work.Budget) error{
			func(b *work.Budget) error { _, _, err := Visits(b, nodes, absorbing(nodes)); return err },
			func(b *work.Budget) error { _, err := Approximate(b, nodes); return err },
		} {
			ample := work.New(t.Context(), 1<<40, 1<<30, 1, nil)
			if err := solve(ample); err != nil {
				t.Fatal(err)
			}
			for units := int64(0); units < ample.Spent(); units += ample.Spent()/200 + 1 {
				if err := solve(work.New(t.Context(), units, 1<<30, 1, nil)); !errors.Is(err, work.ErrWork) {
					t.Fatalf("with %d of %d units: %v", units, ample.Spent(), err)
				}
			}
			for bytes := int64(0); ; bytes += bytes/16 + 64 {
				err := solve(work.New(t.Context(), 1<<40, bytes, 1, nil))
				if err == nil && bytes > 0 {
					break
				}
				if !errors.Is(err, work.ErrMemory) {
					t.Fatalf("with %d bytes: %v", bytes, err)
				}
			}
		}
	}
}

func TestCancel(t *testing.T) {
	for _, nodes := range [][]Node{dense(150), layers(100, 30), ruin(2000, 18, 20)} {
		ctx, cancel := context.WithCancel(t.Context())
		b := work.New(ctx, 1<<40, 1<<30, 1, func(spent int64) {
			if spent > 5e6 {
				cancel()
			}
		})
		if _, _, err := Visits(b, nodes, absorbing(nodes)); !errors.Is(err, context.Canceled) || b.Spent() > 1e7 {
			t.Errorf("after %d units: %v", b.Spent(), err)
		}
		cancel()
	}
}

func TestHopelessWorkIsRefusedEarly(t *testing.T) {
	const limit = 1_000_000_000
	nodes := ruin(30_000, 18, 20)
	b := work.New(t.Context(), limit, 1<<30, 1, nil)
	if _, _, err := Visits(b, nodes, absorbing(nodes)); !errors.Is(err, work.ErrWork) || b.Spent() > limit/3 {
		t.Errorf("after %d units: %v", b.Spent(), err)
	}
}

func benchmark(b *testing.B, solve func(*work.Budget, []Node, []int32) error) {
	for _, game := range []struct {
		name  string
		nodes func() []Node
	}{
		{"branch", func() []Node { return []Node{step(20, 1, 9, 2, 11), step(6, 2, 3, 3, 3), {}, {}} }},
		{"craps", craps},
		{"hub-20", func() []Node { return hub(20) }},
		{"hub-100000", func() []Node { return hub(100_000) }},
		{"corridor-1000000", func() []Node { return corridor(1_000_000) }},
		{"duel-60", func() []Node { return duel(60) }},
		{"layers-400x84", func() []Node { return layers(400, 84) }},
		{"ruin-1000", func() []Node { return ruin(1000, 18, 20) }},
		{"snakes-100", func() []Node { return snakes(100) }},
		{"lattice-50x50", func() []Node { return lattice(50) }},
		{"dense-30", func() []Node { return dense(30) }},
		{"dense-40", func() []Node { return dense(40) }},
		{"dense-500", func() []Node { return dense(500) }},
	} {
		b.Run(game.name, func(b *testing.B) {
			nodes := game.nodes()
			ends, budget := absorbing(nodes), work.New(b.Context(), math.MaxInt64, 1<<30, 1, nil)
			for b.Loop() {
				if err := solve(budget, nodes, ends); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(budget.Spent()), "ns/unit")
		})
	}
}

func BenchmarkVisits(b *testing.B) {
	benchmark(b, func(budget *work.Budget, nodes []Node, ends []int32) error {
		_, _, err := Visits(budget, nodes, ends)
		return err
	})
}

func BenchmarkApproximate(b *testing.B) {
	benchmark(b, func(budget *work.Budget, nodes []Node, _ []int32) error {
		_, err := Approximate(budget, nodes)
		return err
	})
}
