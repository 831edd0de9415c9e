package solve

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dice/dice/internal/core/work"
)

// randomGame has cycles, two players, ties, and pays of both signs. Its last node ends it.
func randomGame(r *rand.Rand, size int) *Game {
	g := &Game{Nodes: make([]Node, size), Movers: make([]Mover, size), Pays: map[int32]*big.Rat{}}
	for v := range int32(size - 1) {
		n := &g.Nodes[v]
		switch kind := r.IntN(8); {
		case kind < 2:
			n.Next, g.Pays[v] = []int32{v + 1}, big.NewRat(r.Int64N(5)-1, 1+r.Int64N(2))
		case kind < 5:
			n.Den = new(big.Int)
			for _, to := range []int32{v + 1, r.Int32N(int32(size)), r.Int32N(int32(size))} {
				weight := big.NewInt(1 + r.Int64N(3))
				n.Next, n.Weights = append(n.Next, to), append(n.Weights, *weight)
				n.Den.Add(n.Den, weight)
			}
		default:
			n.Next, g.Movers[v] = []int32{r.Int32N(int32(size)), v + 1}, []Mover{Most, Most, Least}[kind-5]
		}
	}
	return g
}

// valuesUnder solves the equations of some moves by Gauss and Jordan, or returns nil if they
// may never end.
func valuesUnder(g *Game, moves []int32) []*big.Rat {
	size := len(g.Nodes)
	rows := make([][]big.Rat, size)
	for v, n := range g.Nodes {
		row := make([]big.Rat, size+1)
		rows[v] = row
		row[v].SetInt64(1)
		if pay := g.Pays[int32(v)]; pay != nil {
			row[size].Set(pay)
		}
		for e, to := range n.Next {
			if n.Den != nil {
				row[to].Sub(&row[to], new(big.Rat).SetFrac(&n.Weights[e], n.Den))
			} else if e == int(moves[v]) {
				row[to].Sub(&row[to], big.NewRat(1, 1))
			}
		}
	}
	for v, top := range rows {
		if top[v].Sign() == 0 {
			return nil
		}
		for u, row := range rows {
			factor := new(big.Rat).Quo(&row[v], &top[v])
			for j := 0; u != v && j <= size; j++ {
				row[j].Sub(&row[j], new(big.Rat).Mul(factor, &top[j]))
			}
		}
	}
	values := make([]*big.Rat, size)
	for v, row := range rows {
		values[v] = new(big.Rat).Quo(&row[size], &row[v])
	}
	return values
}

// alwaysEnds tries every way of playing.
func alwaysEnds(g *Game, moves []int32, from int) bool {
	v := from + slices.IndexFunc(g.Movers[from:], func(m Mover) bool { return m != Chance })
	if v < from {
		return valuesUnder(g, moves) != nil
	}
	for move := range g.Nodes[v].Next {
		if moves[v] = int32(move); !alwaysEnds(g, moves, v+1) {
			return false
		}
	}
	return true
}

func everyNode(g *Game) (nodes []int32) {
	for v := range g.Nodes {
		nodes = append(nodes, int32(v))
	}
	return nodes
}

// checkBest checks that the means are those of the moves, and that each move is the first best by them.
func checkBest(t *testing.T, seed int, g *Game, play Play) {
	t.Helper()
	for v, value := range valuesUnder(g, play.Moves) {
		if value.Cmp(play.Means[v]) != 0 {
			t.Fatalf("game %d: node %d has the mean %v, but its moves give %v", seed, v, play.Means[v], value)
		}
		for e, to := range g.Nodes[v].Next {
			order := play.Means[to].Cmp(value) * int(g.Movers[v])
			if g.Movers[v] != Chance && (order > 0 || order == 0 && e < int(play.Moves[v])) {
				t.Fatalf("game %d: node %d takes option %d rather than %d", seed, v, play.Moves[v], e)
			}
		}
	}
}

func TestBestPlayOfRandomGames(t *testing.T) {
	const games = 400
	solved := 0
	for seed := range games {
		g := randomGame(rand.New(rand.NewPCG(uint64(seed), 0)), 3+seed%9)
		play, err := g.Best(nil, everyNode(g))
		if _, endless := errors.AsType[*Endless](err); endless == alwaysEnds(g, make([]int32, len(g.Nodes)), 0) {
			t.Fatalf("game %d: the error is %v", seed, err)
		}
		if err != nil {
			continue
		}
		solved++
		checkBest(t, seed, g, play)

		var classes graph
		_ = classes.split(nil, g.Nodes)
		improved, _ := g.induce(nil, &classes, everyNode(g), make([]int32, len(g.Nodes))) // with no help from floats
		checkBest(t, seed, g, improved)
		near, _ := g.iterate(nil, &classes, everyNode(g), math.MaxInt)
		bound := new(big.Rat).SetFloat64(near.Error)
		for v, value := range valuesUnder(g, near.Moves) {
			for _, truth := range []*big.Rat{value, play.Means[v]} {
				if off := new(big.Rat).Sub(truth, near.Means[v]); !near.isNear() || off.Abs(off).Cmp(bound) > 0 {
					t.Fatalf("game %d: node %d is out by %s, with a bound of %g", seed, v, off.FloatString(20), near.Error)
				}
			}
		}
	}
	if solved < games/4 || solved > games*3/4 {
		t.Errorf("%d of %d games end, which leaves too few of one kind", solved, games)
	}
}

// lopsidedGame is a random game that is slow to leave its cycles, and seldom endless.
func lopsidedGame(r *rand.Rand, heaviest int64) *Game {
	size := 4 + r.IntN(25)
	g := randomGame(r, size)
	for v := range g.Nodes {
		n := &g.Nodes[v]
		for e := 1; e < len(n.Weights); e++ {
			if r.IntN(2) == 0 {
				n.Den.Sub(n.Den, &n.Weights[e])
				n.Den.Add(n.Den, n.Weights[e].SetInt64(1+r.Int64N(heaviest)))
			}
		}
		if g.Movers[v] != Chance && r.IntN(3) > 0 {
			n.Next[0] = int32(v + 1 + r.IntN(size-v-1))
		}
	}
	return g
}

// After a leap, the values of these games go round for ever in their last bits.
func TestIterationEndsWhereFloatsNeverSettle(t *testing.T) {
	for seed, heaviest := range map[uint64]int64{1197: 3, 9342: 3, 38612: 200, 55040: 200} {
		g := lopsidedGame(rand.New(rand.NewPCG(seed, 9)), heaviest)
		var classes graph
		_ = classes.split(nil, g.Nodes)
		near, err := g.iterate(work.New(t.Context(), 1e6, 1<<30, 1, nil), &classes, everyNode(g), math.MaxInt)
		if err != nil || !near.isNear() {
			t.Errorf("game %d: the bound is %g, and the error %v", seed, near.Error, err)
		}
	}
}

// ladder is a walk that falls to the bottom unless it rolls a 1, and may pay to climb for certain.
func ladder(rungs, sides int32, price int64) *Game {
	g := &Game{Pays: map[int32]*big.Rat{}}
	for v := int32(0); v < 4*rungs; v += 4 {
		g.Nodes = append(g.Nodes, Node{Next: []int32{v + 1, v + 2}}, Node{Next: []int32{v + 4}}, Node{Next: []int32{v + 3}},
			Node{Next: []int32{v + 4, 0}, Weights: []big.Int{*big.NewInt(1), *big.NewInt(int64(sides - 1))}, Den: big.NewInt(int64(sides))})
		g.Movers = append(g.Movers, Least, Chance, Chance, Chance)
		g.Pays[v+1], g.Pays[v+2] = big.NewRat(price, 1), big.NewRat(1, 1)
	}
	g.Nodes, g.Movers = append(g.Nodes, Node{}), append(g.Movers, Chance)
	return g
}

func TestASlowCycleIsStillExact(t *testing.T) {
	g := ladder(12, 10, 1e9) // floats get nowhere in their first passes
	play, err := g.Best(work.New(t.Context(), 1e8, 1<<30, 1, nil), everyNode(g))
	if err != nil || play.Error != 0 {
		t.Fatalf("the error is %v, and the play is out by %g", err, play.Error)
	}
	checkBest(t, 0, g, play)
}

func TestEveryBudgetGivesPlayOrRunsOut(t *testing.T) {
	for _, g := range []*Game{ladder(0, 2, 1), ladder(1, 2, 1)} {
		for units := int64(0); units < 5000; units += 7 {
			if _, err := g.Best(work.New(t.Context(), units, 1<<30, 1, nil), everyNode(g)); err != nil && !work.Spent(err) {
				t.Fatalf("with %d units: %v", units, err)
			}
		}
	}
}
