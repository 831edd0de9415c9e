package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A keeper finds the total of the highest k of n dice, as a polynomial in x.
//
// Let t be the lowest kept face, and say j < k dice are above it. The other n−j
// are all at most t, and at most n−k of them are below it: let c(t, j) be the
// weight of that, times C(n, j). With A(t) = Σ weight(f)·x^f over the faces
// above t, the answer is
//
//	Σ c(t, j)·x^((k−j)·t)·A(t)^j, over t and j.
//
// The methods horner and taylor are two ways to add that up. The second also
// allows dice that stop short of the top face, as a d6 does beside a d8: then n
// is the number of dice that have the face t.
type keeper struct {
	lattice
	budget    *work.Budget
	k         int
	mirrored  bool       // the lowest are the highest of the die turned over
	ways      []*big.Int // the weight of each face
	dice      []int      // how many have each face, and then 0
	stretches []stretch
	den       *big.Int
	width     int   // of a coefficient, in words
	size      int64 // the same in 64-bit words

	below     big.Int   // the weight of the faces that have had their terms
	short     *big.Int  // the rolls of the dice that have no other faces
	binomials []big.Int // C(n, j)
	corner    []big.Int // C(n−k+j, j)
	terms     []big.Int // c(t, j)

	sums       words
	multiplier multiplier
}

// A stretch is consecutive faces of one weight, on the same dice.
type stretch struct {
	first, point, faces int // the index and the point of its lowest face; how many
	weight              *big.Int
}

// keptTotal returns the total of a window that reaches one end. It returns nil
// if the faces lie on no lattice, or the dice differ in more than their length.
func (s *Store) keptTotal(w window) (*table.Table, error) {
	p, err := newKeeper(s.budget, w)
	if p == nil {
		return nil, err
	}
	poly, err := p.solve()
	if err != nil {
		return nil, err
	}
	return p.table(poly), nil
}

func newKeeper(b *work.Budget, w window) (*keeper, error) {
	longest := slices.MaxFunc(w.terms, func(x, y table.Term) int { return x.Die.Len() - y.Die.Len() }).Die
	faces := longest.Values()
	if err := b.Spend(int64(latticeCost+20*len(w.terms)) * int64(len(faces))); err != nil {
		return nil, err
	}
	p := &keeper{budget: b, k: w.high - w.low, mirrored: w.low == 0, dice: make([]int, len(faces)+1), short: unit}
	for _, term := range w.terms {
		if !begins(longest, term.Die) || p.mirrored && term.Die.Len() < len(faces) {
			return nil, nil
		}
		for i := range term.Die.Len() {
			p.dice[i] += term.Count
		}
	}
	var ok bool
	p.lattice, ok = newLattice(faces, faces[0], p.k)
	if !ok {
		return nil, nil
	}
	for i := range faces {
		p.ways = append(p.ways, &longest.Weights()[i])
	}
	if top := p.top(); p.mirrored {
		slices.Reverse(p.ways)
		slices.Reverse(p.points)
		for i := range p.points {
			p.points[i] = top - p.points[i]
		}
	}
	for i, point := range p.points {
		if i > 0 && point == p.points[i-1]+1 && p.dice[i] == p.dice[i-1] && p.ways[i].Cmp(p.ways[i-1]) == 0 {
			p.stretches[len(p.stretches)-1].faces++
		} else {
			p.stretches = append(p.stretches, stretch{i, point, 1, p.ways[i]})
		}
	}
	if err := p.measure(w.terms); err != nil {
		return nil, err
	}
	return p, nil
}

// begins reports whether a die has some faces, and they are the first faces of
// the longer one, with the same weights.
func begins(longer, die *table.Table) bool {
	for i, face := range die.Values() {
		if !val.Same(face, longer.Values()[i]) || die.Weights()[i].Cmp(&longer.Weights()[i]) != 0 {
			return false
		}
	}
	return die.Len() > 0
}

// measure finds the denominator and the width of a coefficient. Just before
// some dice run out of faces, the terms count them as if they had one more, and
// can pass the denominator.
func (p *keeper) measure(terms []table.Term) (err error) {
	p.den = unit
	for _, term := range terms {
		p.den, err = timesRolls(p.budget, p.den, stock{weight: term.Die.Den()}, term.Count)
		if err != nil {
			return err
		}
	}
	widest, short, below := p.den, unit, new(big.Int)
	for t, w := range p.ways[:len(p.ways)-1] {
		below.Add(below, w)
		if p.dice[t+1] == p.dice[t] {
			continue
		}
		bound, err := timesRolls(p.budget, short, stock{weight: new(big.Int).Add(below, unit)}, p.dice[t])
		if err != nil {
			return err
		}
		if bound.Cmp(widest) > 0 {
			widest = bound
		}
		if short, err = timesRolls(p.budget, short, stock{weight: below}, p.dice[t]-p.dice[t+1]); err != nil {
			return err
		}
	}
	p.width, p.size = len(widest.Bits()), work.Size(widest)
	return nil
}

func (p *keeper) top() int { return p.points[len(p.points)-1] }

// uniform reports whether every die has every face.
func (p *keeper) uniform() bool { return p.dice[0] == p.dice[len(p.points)-1] }

// above returns how many values j can have above the face t.
func (p *keeper) above(t int) int { return min(p.k, p.dice[t+1]+1) }

func (p *keeper) table(poly words) *table.Table {
	highest := p.k * p.top()
	totals := make([]val.Value, 0, highest+1)
	weights := unpack(make([]big.Int, 0, highest+1), poly, p.width, func(exponent int) {
		if p.mirrored {
			exponent = highest - exponent
		}
		totals = append(totals, p.total(p.k, exponent))
	})
	if p.mirrored {
		slices.Reverse(totals)
		slices.Reverse(weights)
	}
	return table.New(totals, weights, p.den)
}

// solve takes the cheaper method.
func (p *keeper) solve() (words, error) {
	k := float64(p.k)
	var horner, taylor, above float64
	for _, r := range slices.Backward(p.stretches) {
		faces, each := float64(r.faces), float64(p.fieldCost(r))
		above += each
		horner += k * k / 2 * faces * (float64(p.top()-r.point) - (faces-1)/2) * above
		taylor += k * k * k / 6 * (float64(r.point) + faces*faces/4) * each
	}
	polynomial := k * float64(p.top()+1) * float64(8*p.size)
	method, cost, bytes := p.horner, horner, 8*polynomial
	if more := bytes + k*polynomial; !p.uniform() || taylor < horner && p.budget.Fits(work.Units(more)) == nil {
		method, cost, bytes = p.taylor, taylor, more
	}
	if err := p.budget.Afford(work.Units(cost + k*float64(len(p.points))*float64(p.termCost()))); err != nil {
		return nil, err
	}
	if err := p.budget.Fits(work.Units(bytes)); err != nil {
		return nil, err
	}
	return method()
}

// termCost is the work of one c(t, j). Its binomials have at most n bits, and
// seldom more than 8 for each kept die.
func (p *keeper) termCost() int64 {
	return 6*work.Call + 2*work.Mul(p.size, work.Words(min(p.dice[0], 8*p.k)))
}

// findTerms returns c(t, j) for each j that can occur. Faces come in order.
//
// Let the faces below t weigh L, let t weigh w, and let T(m) be the weight of m
// dice that are at most t, with at most d = n−k below it. One more die spoils
// that only if it is the (d+1)-th below t, so from T(d) = (L+w)^d,
//
//	T(m+1) = (L+w)·T(m) − C(m, d)·L^(d+1)·w^(m−d).
func (p *keeper) findTerms(t int) ([]big.Int, error) {
	d, w := p.dice[t]-p.k, p.ways[t]
	if d < 0 {
		return nil, nil
	}
	if t == 0 || p.dice[t] != p.dice[t-1] {
		if err := p.recount(t); err != nil {
			return nil, err
		}
	}
	spoilt, err := timesRolls(p.budget, p.short, stock{weight: &p.below}, d+1)
	if err != nil {
		return nil, err
	}
	within, err := timesRolls(p.budget, p.short, stock{weight: p.below.Add(&p.below, w)}, d)
	if err != nil {
		return nil, err
	}
	x, y := new(big.Int), new(big.Int)
	for i := range p.k {
		if err := p.budget.Spend(p.termCost()); err != nil {
			return nil, err
		}
		within.Sub(x.Mul(within, &p.below), y.Mul(spoilt, &p.corner[i]))
		spoilt, x = x.Mul(spoilt, w), spoilt
		j := p.k - 1 - i
		p.terms[j].Mul(within, &p.binomials[j])
	}
	return p.terms[:p.above(t)], nil
}

// recount works out what depends on the number of dice that have the face t.
func (p *keeper) recount(t int) (err error) {
	n := p.dice[t]
	if t == 0 {
		p.binomials, p.corner, p.terms = make([]big.Int, p.k), make([]big.Int, p.k), make([]big.Int, p.k)
		p.binomials[0].SetInt64(1)
		p.corner[0].SetInt64(1)
	} else {
		p.short, err = timesRolls(p.budget, p.short, stock{weight: &p.below}, p.dice[t-1]-n)
		if err != nil {
			return err
		}
	}
	var scratch tally
	for j := 1; j < p.k; j++ {
		if err := p.budget.Spend(2 * scaleCost(work.Size(&p.binomials[j-1]))); err != nil {
			return err
		}
		scratch.scale(&p.binomials[j], &p.binomials[j-1], n-j+1, j)
		scratch.scale(&p.corner[j], &p.corner[j-1], n-p.k+j, j)
	}
	return nil
}
