package solve

import (
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// An iteration finds best play in floats, with a bound on how far it is out.
//
// The value of a node of chance is its pay plus the mean of the next values, and that of a
// player's node is the best of them. Within a class, those equations are applied over and
// over (value iteration). The game ends whatever is chosen, so they converge.
//
// What is left is a residual of at most r in each equation, rounding included. At a player's
// node v, let gap(u) be how far the value of an option u is from that of v, and m be the move.
// Suppose that
//
//	e(v) ≥ r + Σ P(v→u)·e(u)                      at a node of chance
//	e(v) ≥ max (e(u) − gap(u)) + 2·r + 2·gap(m)   at a player's
//
// An option looks better than v by at most r, so it looks worse by at least gap(u) − 2·r, and
// e(v) covers what any option may truly gain. It is also at least e(m) + gap(m), which covers
// what the move may truly lose. So the values plus e are above their own equations and the
// values less e are below, and both the true values and those of the moves lie between.
//
// Such bounds e are found by the same iteration: with some slack added to each right-hand
// side, the inequalities hold once no e changes by more than the slack.
//
// Every product is rounded before it is added, so all machines give the same bits.
type iteration struct {
	game           *Game
	graph          *graph
	budget         *work.Budget
	passes         int // the most for one class
	values, bounds []float64
	moves          []int32

	// The equations of the class in hand, and their unknowns.
	rows     []row
	terms    []floatTerm
	x        []float64
	previous []float64 // x before the last pass
	leaves   []bool
}

// A row is an equation: its base, plus the sum or the best of its terms and its exits.
type row struct {
	base  float64
	exits float64 // the sum or the best of the steps that leave the class
	end   int32   // of its terms
	mover Mover
}

// A floatTerm is an unknown with a constant: a factor in a row of chance, and a summand in a player's.
type floatTerm struct {
	constant float64
	col      int32
}

// A magnitude is what the rounding in the equations of a class depends on, besides their unknowns.
type magnitude struct {
	widest     int     // the most steps from a node of chance
	known, pay float64 // the largest value beyond the class, and the largest pay
}

// rounding bounds that of one equation of chance, at the unknowns x.
func (m magnitude) rounding(x []float64) float64 {
	size := m.known
	for _, unknown := range x {
		size = max(size, math.Abs(unknown))
	}
	return float64(float64(m.widest+4) * roundoff * (size + m.pay))
}

const (
	iterationBytes = 20 + 48 // for each node, and for each member of a class
	floatTermBytes = 32      // with room for append
	roundoff       = 0x1p-53
	// tie is how near the best, as a share of it, an earlier option is taken to be as good.
	tie = 0x1p-48
)

func (g *Game) iterate(b *work.Budget, classes *graph, wanted []int32, passes int) (Play, error) {
	n := len(g.Nodes)
	it := iteration{game: g, graph: classes, budget: b, passes: passes, values: make([]float64, n), bounds: make([]float64, n), moves: make([]int32, n)}
	for v, pay := range g.Pays {
		it.values[v], _ = pay.Float64()
	}
	for c := range classes.backwards() {
		if err := it.cross(c); err != nil {
			return Play{}, err
		}
	}
	play := Play{Moves: it.moves, Error: math.SmallestNonzeroFloat64}
	for _, v := range wanted {
		mean := new(big.Rat)
		if mean.SetFloat64(it.values[v]) == nil || math.IsNaN(it.bounds[v]) {
			play.Error = math.Inf(1)
		} else {
			play.Error = max(play.Error, it.bounds[v])
		}
		play.Means = append(play.Means, mean)
	}
	return play, nil
}

// cross finds the values, moves and bounds of a class. Until then, a value is the node's pay.
func (it *iteration) cross(c class) error {
	steps := it.graph.steps(c)
	if err := it.budget.Spend(2*nodeWork*int64(c.size()) + 4*wordWork*steps); err != nil {
		return err
	}
	if it.graph.cyclic(c) {
		if err := it.checkCycle(c, steps); err != nil {
			return err
		}
	}
	size := it.writeValues(c)
	// Passes are of no use once they change less than they round, or go round in their last few bits.
	residual, err := it.relax(c, it.values, func(stuck bool) float64 {
		if stuck {
			return 8 * size.rounding(it.x)
		}
		return size.rounding(it.x) / 2
	})
	if err != nil {
		return err
	}
	rounding, slack := size.rounding(it.x), 0.0
	if len(it.terms) > 0 { // otherwise one pass settles the bounds
		slack = rounding / 4 // any will do: more takes fewer passes, and gives looser bounds
	}
	it.writeBounds(c, residual, rounding, slack)
	change, err := it.relax(c, it.bounds, func(bool) float64 { return slack })
	if settled := change <= slack; !settled { // nor is NaN
		for _, v := range it.graph.members(c) {
			it.bounds[v] = math.Inf(1)
		}
	}
	return err
}

// checkCycle fails if there is no room for the equations of a cycle, or if play may never leave it.
func (it *iteration) checkCycle(c class, steps int64) error {
	if err := it.budget.Fits(int64(len(it.game.Nodes))*(graphBytes+iterationBytes) + steps*floatTermBytes); err != nil {
		return err
	}
	it.leaves = zeroed(it.leaves, c.size())
	return it.game.stall(it.budget, it.graph, c, it.leaves)
}

// writeValues writes the equations of the values.
func (it *iteration) writeValues(c class) (size magnitude) {
	it.rows, it.terms = it.rows[:0], it.terms[:0]
	for _, v := range it.graph.members(c) {
		n, mover := &it.game.Nodes[v], it.game.Movers[v]
		if mover == Chance {
			size.widest, size.pay = max(size.widest, len(n.Next)), max(size.pay, math.Abs(it.values[v]))
			it.writeMean(c, n, it.values[v], it.values)
		} else {
			r := row{exits: math.Inf(-int(mover)), mover: mover}
			for _, to := range n.Next {
				it.addOption(c, &r, to, 0, it.values)
			}
			it.end(r)
		}
		for _, to := range n.Next {
			if _, inside := it.graph.index(c, to); !inside {
				size.known = max(size.known, math.Abs(it.values[to]))
			}
		}
	}
	return size
}

// writeBounds picks the moves, and writes the equations of the bounds. Only those of chance
// have rounding in their residual, since a player's value is a copy of another.
func (it *iteration) writeBounds(c class, residual, rounding, slack float64) {
	it.rows, it.terms = it.rows[:0], it.terms[:0]
	for _, v := range it.graph.members(c) {
		n := &it.game.Nodes[v]
		if it.game.Movers[v] == Chance {
			it.writeMean(c, n, residual+slack+rounding, it.bounds)
			continue
		}
		r, tied := row{mover: Most}, residual+slack+float64(tie*math.Abs(it.values[v]))
		for e, to := range slices.Backward(n.Next) { // so that the first of equals is the move
			gap := math.Abs(it.values[v] - it.values[to])
			if gap <= tied {
				it.moves[v], r.base = int32(e), 2*(residual+gap)+slack
			}
			it.addOption(c, &r, to, -gap, it.bounds)
		}
		it.end(r)
	}
}

// writeMean writes the row of a node of chance. Known has the unknowns beyond the class.
func (it *iteration) writeMean(c class, n *Node, base float64, known []float64) {
	r, den := row{base: base}, leading(n.den())
	for e, to := range n.Next {
		chance := leading(n.weight(e)).over(den)
		if col, inside := it.graph.index(c, to); inside {
			it.terms = append(it.terms, floatTerm{chance, int32(col)})
		} else {
			r.exits += float64(chance * known[to])
		}
	}
	it.end(r)
}

// addOption adds to a player's row the unknown of a node, plus a summand.
func (it *iteration) addOption(c class, r *row, to int32, summand float64, known []float64) {
	switch col, inside := it.graph.index(c, to); {
	case inside:
		it.terms = append(it.terms, floatTerm{summand, int32(col)})
	case r.mover == Most:
		r.exits = max(r.exits, summand+known[to])
	default:
		r.exits = min(r.exits, summand+known[to])
	}
}

func (it *iteration) end(r row) {
	r.end = int32(len(it.terms))
	it.rows = append(it.rows, r)
}

// relax applies the equations until a pass changes nothing by more than enough. It stores
// the unknowns, and returns the largest change in the last pass, which bounds the residuals.
// The passes are stuck if the later half of them has brought the change no lower.
func (it *iteration) relax(c class, into []float64, enough func(stuck bool) float64) (change float64, err error) {
	const look = 4 // passes between looks at the change
	it.x = zeroed(it.x, c.size())
	it.pass()
	if len(it.terms) > 0 {
		change = math.Inf(1)
	}
	var changes [look]float64
	mayLeap, least, leastAt := true, change, 0
	for passes := 0; passes < it.passes && change > enough(passes > 2*leastAt+4*look) && err == nil; passes += look {
		before, leapt := change, mayLeap && it.leap(changes[look-3:])
		for i := range changes {
			if i == look-1 {
				it.previous = append(it.previous[:0], it.x...)
			}
			changes[i] = it.pass()
		}
		change = changes[look-1]
		if change < least {
			least, leastAt = change, passes
		}
		mayLeap = mayLeap && (!leapt || change < before)
		err = it.budget.Spend(look * int64(3*len(it.rows)+len(it.terms)))
	}
	for i, v := range it.graph.members(c) {
		into[v] = it.x[i]
	}
	return change, err
}

// leap guesses where the passes lead, given the changes in the last three (Aitken). Once each is a
// steady share r of the one before, all that is to come is r/(1−r) times the last. A guess is
// only a start for more passes, so a bad one costs time and nothing else.
func (it *iteration) leap(changes []float64) bool {
	r, earlier := changes[2]/changes[1], changes[1]/changes[0]
	if steady := math.Abs(r-earlier) < (1-r)/16; !steady { // nor is NaN
		return false
	}
	rest := r / (1 - r)
	for i, was := range it.previous {
		it.x[i] += float64((it.x[i] - was) * rest)
	}
	return true
}

// pass applies each equation once, from the last, since most steps lead forwards.
func (it *iteration) pass() (change float64) {
	x, terms := it.x, it.terms
	for i := len(it.rows) - 1; i >= 0; i-- {
		r, start := &it.rows[i], int32(0)
		if i > 0 {
			start = it.rows[i-1].end
		}
		sum := r.exits
		switch terms := terms[start:r.end]; r.mover {
		case Chance:
			for _, t := range terms {
				sum += float64(t.constant * x[t.col])
			}
		case Most:
			for _, t := range terms {
				sum = max(sum, t.constant+x[t.col])
			}
		case Least:
			for _, t := range terms {
				sum = min(sum, t.constant+x[t.col])
			}
		}
		sum += r.base
		if by := sum - x[i]; !(by <= change && -by <= change) {
			change = math.Abs(by)
		}
		x[i] = sum
	}
	return change
}
