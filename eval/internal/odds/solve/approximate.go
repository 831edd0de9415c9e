package solve

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

// maxVisits keeps sums of visits finite.
const maxVisits = 1e290

// Approximate returns the expected number of visits to every node, in floating
// point. Nothing is ever subtracted, so small figures are as accurate as large
// ones; and every product is rounded before it is added, so all machines give the
// same bits. Visits are capped at 1e290, and the figures beyond a node that
// reaches the cap mean little.
//
// The error is ErrTrapped or the budget's.
func Approximate(b *work.Budget, nodes []Node) ([]float64, error) {
	if err := b.Fits(int64(len(nodes)) * (graphBytes + 8)); err != nil {
		return nil, err
	}
	a := approximation{budget: b}
	if err := a.prepare(b, nodes); err != nil {
		return nil, err
	}
	a.visits = make([]float64, len(nodes))
	if len(nodes) > 0 {
		a.visits[0] = 1
	}
	for c := range a.classes() {
		if err := a.cross(c); err != nil {
			return nil, err
		}
	}
	return a.visits, nil
}

// An approximation is a sweep in floating point.
type approximation struct {
	graph
	budget *work.Budget
	visits []float64 // or, until a node's class is crossed, the mass that has entered it
	leak   big.Int
}

func (a *approximation) cross(c class) error {
	if a.cyclic(c) {
		if err := a.solve(c); err != nil {
			return err
		}
	}
	for _, v := range a.members(c) {
		n := &a.nodes[v]
		if err := a.budget.Spend(nodeWork + 2*wordWork*int64(len(n.Next))); err != nil {
			return err
		}
		visits, den := a.visits[v], leading(n.den())
		for e, to := range n.Next {
			if _, inside := a.index(c, to); !inside {
				a.visits[to] += float64(visits * leading(n.weight(e)).over(den))
			}
		}
	}
	return nil
}

// solve turns the masses that have entered a class into visits, by the method of
// Grassmann, Taksar and Heyman.
//
// To eliminate a node is to short-circuit it: a step into it becomes steps to
// wherever the walk goes on leaving it. Its pivot is the chance of leaving it,
// taken not as 1 less the chance of staying but as the sum of the ways to go.
// Mass is carried forwards to the last node, whose visits are its mass over its
// pivot; each earlier node then gains what the later ones send back to it.
func (a *approximation) solve(c class) error {
	members := a.members(c)
	if len(members) == 1 {
		var stay [1]float64
		escape, err := a.scatter(c, members[0], stay[:])
		a.visits[members[0]] = stays(a.visits[members[0]], escape)
		return err
	}
	p, err := a.plan(c)
	if err != nil {
		return err
	}
	type factors struct {
		back, on      []float64 // by p.earlier; by p.later, over the pivot
		escape, pivot float64   // the first over the second
	}
	rows, row, slab := make([]factors, len(members)), make([]float64, len(members)), make([]float64, p.entries)
	for _, i := range p.order {
		f := &rows[i]
		f.back, slab = cut(slab, len(p.earlier[i]))
		f.on, slab = cut(slab, len(p.later[i]))
		f.escape, err = a.scatter(c, members[i], row)
		if err != nil {
			return err
		}
		for at, k := range p.earlier[i] {
			if err := a.budget.Spend(wordWork + int64(len(p.later[k]))); err != nil {
				return err
			}
			into, on := row[k], rows[k].on
			f.back[at], row[k] = into, 0
			f.escape += float64(into * rows[k].escape)
			for e, j := range p.later[k] {
				row[j] += float64(into * on[e])
			}
		}
		f.pivot, row[i] = f.escape, 0
		for _, j := range p.later[i] {
			f.pivot += row[j]
		}
		f.pivot = max(f.pivot, math.SmallestNonzeroFloat64)
		f.escape /= f.pivot
		for e, j := range p.later[i] {
			f.on[e], row[j] = row[j]/f.pivot, 0
			a.visits[members[j]] += float64(a.visits[members[i]] * f.on[e])
		}
	}
	for at := len(members) - 1; at >= 0; at-- {
		i := p.order[at]
		visits := stays(a.visits[members[i]], rows[i].pivot)
		a.visits[members[i]] = visits
		for e, k := range p.earlier[i] {
			a.visits[members[k]] += float64(visits * rows[i].back[e])
		}
	}
	return nil
}

// stays returns the visits that a mass pays to a node, given the chance of leaving it.
func stays(mass, leave float64) float64 {
	return min(mass/max(leave, math.SmallestNonzeroFloat64), maxVisits)
}

// plan returns the pattern for a matrix with a row for the steps of each member.
func (a *approximation) plan(c class) (*pattern, error) {
	if err := a.budget.Fits(int64(c.size())*planBytes + a.steps(c)*entryBytes); err != nil {
		return nil, err
	}
	rows := make([][]int32, c.size())
	for i, v := range a.members(c) {
		if err := a.budget.Spend(planWork + edgeWork*int64(len(a.nodes[v].Next))); err != nil {
			return nil, err
		}
		for _, to := range a.nodes[v].Next {
			if j, inside := a.index(c, to); inside {
				rows[i] = append(rows[i], int32(j))
			}
		}
	}
	return plan(a.budget, rows)
}

// scatter adds to row the chance that v steps to each member of its class, and
// returns the chance that it does anything else.
func (a *approximation) scatter(c class, v int32, row []float64) (escape float64, err error) {
	n := &a.nodes[v]
	if err := a.budget.Spend(int64(len(n.Next)+1) * (work.Call + n.den().words())); err != nil {
		return 0, err
	}
	den := leading(n.den())
	escape = leading(view(n.Leak(&a.leak))).over(den)
	for e, to := range n.Next {
		chance := leading(n.weight(e)).over(den)
		if j, inside := a.index(c, to); inside {
			row[j] += chance
		} else {
			escape += chance
		}
	}
	return escape, nil
}

// A scaled is the number head·2^shift, which may be far too large for a float64.
type scaled struct {
	head  float64
	shift int
}

// leading returns x, cut to its first 63 bits whatever the size of a word, and
// then rounded.
func leading(x nat) scaled {
	if x.big == nil {
		shift := int(x.word >> 63)
		return scaled{float64(int64(x.word >> shift)), shift}
	}
	shift := x.big.BitLen() - 63
	words, skip := x.big.Bits()[shift/bits.UintSize:], shift%bits.UintSize
	head := uint64(words[0]) >> skip
	for i, w := range words[1:] {
		head |= uint64(w) << ((i+1)*bits.UintSize - skip)
	}
	return scaled{float64(int64(head)), shift}
}

func (x scaled) over(y scaled) float64 {
	if x.shift == y.shift {
		return x.head / y.head
	}
	return math.Ldexp(x.head/y.head, x.shift-y.shift)
}
