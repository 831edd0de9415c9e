package solve

import (
	"errors"
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	// The same cases every time, unless the command line gives another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// naive returns the visits to every node by Gauss–Jordan elimination in
// fractions, or nil if the system of the reachable nodes is singular.
func naive(nodes []Node) []*big.Rat {
	n := len(nodes)
	a := make([][]big.Rat, n)
	for i := range a {
		a[i] = make([]big.Rat, n+1)
		a[i][i].SetInt64(1)
	}
	a[0][n].SetInt64(1)
	for i := range reachable(nodes, 0) {
		for e, j := range nodes[i].Next {
			p := big.NewRat(1, 1)
			if nodes[i].Den != nil {
				p.SetFrac(&nodes[i].Weights[e], nodes[i].Den)
			}
			a[j][i].Sub(&a[j][i], p)
		}
	}
	for k := range n {
		if a[k][k].Sign() == 0 {
			return nil
		}
		for i := range n {
			if i == k || a[i][k].Sign() == 0 {
				continue
			}
			f := new(big.Rat).Quo(&a[i][k], &a[k][k])
			for j := k; j <= n; j++ {
				if a[k][j].Sign() != 0 {
					a[i][j].Sub(&a[i][j], new(big.Rat).Mul(f, &a[k][j]))
				}
			}
		}
	}
	visits := make([]*big.Rat, n)
	for i := range visits {
		visits[i] = new(big.Rat).Quo(&a[i][n], &a[i][i])
	}
	return visits
}

func reachable(nodes []Node, from int32) map[int32]bool {
	seen := map[int32]bool{from: true}
	for queue := []int32{from}; len(queue) > 0; queue = queue[1:] {
		for _, to := range nodes[queue[0]].Next {
			if !seen[to] {
				seen[to], queue = true, append(queue, to)
			}
		}
	}
	return seen
}

// A shape describes a family of random chains.
type shape struct {
	name               string
	least, most, steps int // nodes; steps from each
	bits               int // of a weight
	back               int // how far back a step may lead, or -1 if only forwards
	ends               int // one node in so many absorbs or leaks
}

var shapes = []shape{
	{"acyclic", 1, 30, 4, 3, -1, 8},
	{"acyclic, long weights", 1, 30, 4, 100, -1, 8},
	{"self-loops", 1, 30, 4, 20, 0, 8},
	{"short cycles", 1, 30, 3, 12, 2, 8},
	{"tiny, with traps", 1, 6, 2, 2, 6, 6},
	{"weights near a word", 1, 6, 3, 64, 6, 6},
	{"tangled", 5, 16, 5, 4, 16, 12},
	{"tangled, long weights", 2, 8, 4, 200, 8, 12},
	{"large and sparse", 34, 50, 3, 2, 50, 40},
}

func (s shape) chain(r *rand.Rand) []Node {
	weight := func() *big.Int {
		w := new(big.Int)
		for range s.bits - r.IntN(2) {
			w.Lsh(w, 1).SetBit(w, 0, r.UintN(2))
		}
		return w.Add(w, big.NewInt(1))
	}
	nodes := make([]Node, s.least+r.IntN(s.most-s.least+1))
	for i := range nodes {
		n := &nodes[i]
		from := max(i-s.back, 0)
		if from == len(nodes) || i > 0 && r.IntN(s.ends) == 0 {
			continue
		}
		target := func() int32 { return int32(from + r.IntN(min(len(nodes)-from, 2*s.back+8))) }
		if r.IntN(5) == 0 {
			n.Next = []int32{target()}
			continue
		}
		n.Den = new(big.Int)
		steps := 1 + r.IntN(s.steps)
		if r.IntN(s.ends) == 0 {
			n.Den, steps = weight(), r.IntN(s.steps)
		}
		for range steps {
			w := weight()
			n.Next, n.Weights = append(n.Next, target()), append(n.Weights, *w)
			n.Den.Add(n.Den, w)
		}
	}
	return nodes
}

func TestAgainstNaive(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, rapid.MakeCheck(func(t *rapid.T) {
			r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
			nodes := s.chain(r)
			wanted := make([]int32, r.IntN(2*len(nodes)))
			for i := range wanted {
				wanted[i] = r.Int32N(int32(len(nodes)))
			}
			want := naive(nodes)
			checkTrap(t, nodes, want == nil)
			if want != nil {
				checkVisits(t, nodes, wanted, want)
				checkApproximate(t, nodes, want)
			}
		}))
	}
}

func checkTrap(t rapid.TB, nodes []Node, trapped bool) {
	trap := Trap(nodes)
	if trapped != (trap >= 0) {
		t.Fatalf("Trap = %d, but trapped is %t", trap, trapped)
	}
	if !trapped {
		return
	}
	for v := range reachable(nodes, int32(trap)) {
		if !reachable(nodes, v)[int32(trap)] || nodes[v].Leak(new(big.Int)).Sign() != 0 {
			t.Fatalf("trap %d can be left by %d", trap, v)
		}
	}
	_, _, exact := Visits(nil, nodes, nil)
	_, rough := Approximate(nil, nodes)
	if !errors.Is(exact, ErrTrapped) || !errors.Is(rough, ErrTrapped) {
		t.Fatalf("errors = %v and %v, want ErrTrapped", exact, rough)
	}
}

// checkVisits solves every cycle by lifting, and then every one by elimination.
func checkVisits(t rapid.TB, nodes []Node, wanted []int32, want []*big.Rat) {
	for _, small := range []int{0, len(nodes)} {
		s := newSweep(nil)
		s.smallClass = small
		visits, den, err := s.visits(nodes, wanted)
		s.recycle()
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range wanted {
			if got := new(big.Rat).SetFrac(&visits[i], den); got.Cmp(want[v]) != 0 {
				t.Fatalf("eliminating up to %d: visits to %d = %v, want %v", small, v, got, want[v])
			}
		}
	}
}

func checkApproximate(t rapid.TB, nodes []Node, want []*big.Rat) {
	visits, err := Approximate(nil, nodes)
	if err != nil {
		t.Fatal(err)
	}
	for v, got := range visits {
		if exact, _ := want[v].Float64(); !(math.Abs(got-exact) <= 1e-13*exact) {
			t.Fatalf("approximate visits to %d = %g, want %g", v, got, exact)
		}
	}
}
