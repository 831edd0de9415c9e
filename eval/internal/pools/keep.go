package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/table"
	"github.com/dice/dice/internal/val"
	"github.com/dice/dice/internal/work"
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
// Multiplying by a stretch of consecutive faces of equal weight is a sliding
// window, whatever its length. So for a die of few stretches, Horner's rule in
// A(t) for each t is quick: about k²·faces²·stretches/4 operations.
//
// For a die of many stretches it is better to let every t share the work. Keep
// S(u) = Σ S[j]·u^j, where u stands for a die that is yet to be given a face.
// Going up through the faces, each stretch R turns S(u) into S(u+R), a Taylor
// shift, and each t adds its own terms; the answer is S(0). That is about
// k³·faces·stretches/12 operations.
type keeper struct {
	lattice
	budget    *work.Budget
	n, k      int
	mirrored  bool       // the lowest are the highest of the die turned over
	ways      []*big.Int // the weight of each point
	stretches []stretch
	den       *big.Int
	width     int   // of a coefficient, in words
	size      int64 // the same in 64-bit words

	below      big.Int   // the weight of the faces that have had their terms
	binomials  []big.Int // C(n, j)
	corner     []big.Int // C(n−k+i, i)
	terms      []big.Int // c(t, j)
	sums       words
	multiplier multiplier
}

// A stretch is consecutive faces of one weight.
type stretch struct {
	first, point, faces int // the index and the point of its lowest face; how many
	weight              *big.Int
}

// keptTotal returns the total of a window that reaches one end, or nil if the
// faces lie on no lattice.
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
	faces := w.die.Values()
	if err := b.Spend(latticeCost * int64(len(faces))); err != nil {
		return nil, err
	}
	p := &keeper{budget: b, n: w.n, k: w.high - w.low, mirrored: w.low == 0}
	var ok bool
	if p.lattice, ok = newLattice(faces, faces[0], p.k); !ok {
		return nil, nil
	}
	var err error
	if p.den, err = (stock{weight: w.die.Den()}).rolls(b, w.n); err != nil {
		return nil, err
	}
	p.width, p.size = len(p.den.Bits()), size(p.den)
	for i := range faces {
		p.ways = append(p.ways, &w.die.Weights()[i])
	}
	if top := p.top(); p.mirrored {
		slices.Reverse(p.ways)
		slices.Reverse(p.points)
		for i := range p.points {
			p.points[i] = top - p.points[i]
		}
	}
	for i, point := range p.points {
		if i > 0 && point == p.points[i-1]+1 && p.ways[i].Cmp(p.ways[i-1]) == 0 {
			p.stretches[len(p.stretches)-1].faces++
		} else {
			p.stretches = append(p.stretches, stretch{i, point, 1, p.ways[i]})
		}
	}
	return p, nil
}

func (p *keeper) top() int { return p.points[len(p.points)-1] }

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
	k, field := float64(p.k), float64(8*p.size)
	var horner, taylor, above float64
	for _, r := range slices.Backward(p.stretches) {
		faces, each := float64(r.faces), float64(p.fieldCost(r))
		above += each
		horner += k * k / 2 * faces * (float64(p.top()-r.point) - (faces-1)/2) * above
		taylor += k * k * k / 6 * (float64(r.point) + faces*faces/4) * each
	}
	method, cost, bytes := p.horner, horner, 4*k*float64(p.top()+1)*field
	if more := k * k * float64(p.top()+1) * field; taylor < horner && p.budget.Fits(work.Units(bytes+more)) == nil {
		method, cost, bytes = p.taylor, taylor, bytes+more
	}
	if err := p.budget.Afford(work.Units(cost + k*float64(len(p.points))*float64(p.termCost()))); err != nil {
		return nil, err
	}
	if err := p.budget.Fits(work.Units(bytes + 3*k*field)); err != nil {
		return nil, err
	}
	if err := p.prepare(); err != nil {
		return nil, err
	}
	return method()
}

func (p *keeper) prepare() error {
	p.binomials, p.corner, p.terms = make([]big.Int, p.k), make([]big.Int, p.k), make([]big.Int, p.k)
	p.binomials[0].SetInt64(1)
	p.corner[0].SetInt64(1)
	var t tally
	for j := 1; j < p.k; j++ {
		if err := p.budget.Spend(2 * stock{}.stepCost(&p.binomials[j-1])); err != nil {
			return err
		}
		t.step(&p.binomials[j], &p.binomials[j-1], stock{cards: p.n}, p.n, j-1)
		// One step multiplies by cards-(j-1), which is n-k+j, and divides by j.
		t.step(&p.corner[j], &p.corner[j-1], stock{cards: p.n - p.k + 2*j - 1}, p.n, j-1)
	}
	return nil
}

func (p *keeper) termCost() int64 {
	return 6*callCost + 2*productCost(p.size, work.Words(min(p.n, 8*p.k)))
}

// findTerms returns c(t, j) for the next face t, for each j that can occur.
//
// Let the faces below t weigh L, let t weigh w, and let T(m) be the weight of m
// dice that are at most t, with at most d = n−k below it. One more die spoils
// that only if it is the (d+1)-th below t, so from T(d) = (L+w)^d,
//
//	T(m+1) = (L+w)·T(m) − C(m, d)·L^(d+1)·w^(m−d).
func (p *keeper) findTerms(t int) ([]big.Int, error) {
	d, w := p.n-p.k, p.ways[t]
	spoilt, err := stock{weight: &p.below}.rolls(p.budget, d+1)
	if err != nil {
		return nil, err
	}
	within, err := stock{weight: p.below.Add(&p.below, w)}.rolls(p.budget, d)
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
	if t == len(p.points)-1 {
		return p.terms[:1], nil
	}
	return p.terms, nil
}

// polynomial returns zero, with room for the total of so many dice that are
// each at most reach.
func (p *keeper) polynomial(dice, reach int) words {
	return make(words, 0, (dice*reach+1)*p.width)
}

// addAt adds x, shifted up by so many fields, to z.
func (p *keeper) addAt(z, x words, shift int) words {
	z = p.widen(z, shift*p.width+len(x))
	add(z[shift*p.width:], x)
	return z
}

// widen pads z with zeros to a whole number of fields and at least n words.
func (p *keeper) widen(z words, n int) words {
	if n <= len(z) {
		return z
	}
	return append(z, make(words, (n+p.width-1)/p.width*p.width-len(z))...)
}

// fieldCost is the work of addProduct for one field.
func (p *keeper) fieldCost(r stretch) int64 {
	return p.size * (size(r.weight) + int64(min(r.faces-1, 1)))
}

// addProduct adds x times a stretch to z, counting points from the origin.
func (p *keeper) addProduct(z, x words, r stretch, origin int) (words, error) {
	if len(x) == 0 {
		return z, nil
	}
	if err := p.budget.Spend(2*callCost + int64(len(x)/p.width+r.faces)*p.fieldCost(r)); err != nil {
		return nil, err
	}
	if r.faces > 1 {
		p.sums = slide(p.sums, x, p.width, r.faces)
		x = p.sums
	}
	at := (r.point - origin) * p.width
	z = p.widen(z, at+len(x))
	if x = trim(x); len(x) > 0 {
		p.multiplier.addProduct(z[at:], x, r.weight.Bits())
	}
	return z, nil
}

func (p *keeper) horner() (words, error) {
	stretches := slices.Clone(p.stretches) // those above t
	total, sum, next := p.polynomial(p.k, p.top()), p.polynomial(p.k, p.top()), p.polynomial(p.k, p.top())
	for t, point := range p.points {
		terms, err := p.findTerms(t)
		if err != nil {
			return nil, err
		}
		if r := &stretches[0]; r.faces == 1 {
			stretches = stretches[1:]
		} else {
			r.point, r.faces = r.point+1, r.faces-1
		}
		sum = sum[:0]
		for j := len(terms) - 1; j >= 0; j-- {
			next = p.addAt(next[:0], terms[j].Bits(), 0)
			for _, r := range stretches {
				if next, err = p.addProduct(next, sum, r, point); err != nil {
					return nil, err
				}
			}
			sum, next = next, sum
		}
		total = p.addAt(total, sum, p.k*point)
	}
	return total, nil
}

// taylor gathers the terms of each stretch apart, face by face, while their
// polynomials are short, and shifts all the earlier ones by the whole stretch.
func (p *keeper) taylor() (words, error) {
	all, own := make([]words, p.k), make([]words, p.k)
	for j := range all {
		all[j] = p.polynomial(p.k-j, p.top())
	}
	for _, r := range p.stretches {
		if err := p.shift(all, r, 0); err != nil {
			return nil, err
		}
		for i := range r.faces {
			if err := p.shift(own, stretch{r.first + i, r.point + i, 1, r.weight}, r.point); err != nil {
				return nil, err
			}
			terms, err := p.findTerms(r.first + i)
			if err != nil {
				return nil, err
			}
			for j := range terms {
				own[j] = p.addAt(own[j], terms[j].Bits(), (p.k-j)*i)
			}
		}
		for j := range p.needed(r) {
			all[j], own[j] = p.addAt(all[j], own[j], (p.k-j)*r.point), own[j][:0]
		}
	}
	return all[0], nil
}

// needed returns how many of the S[j] matter after a stretch. Past the top face
// only S[0] does, and the others might overflow their fields.
func (p *keeper) needed(r stretch) int {
	if r.first+r.faces == len(p.points) {
		return 1
	}
	return p.k
}

// shift turns S(u) into S(u+r). Each round of Horner's rule settles one S[j].
func (p *keeper) shift(s []words, r stretch, origin int) (err error) {
	for settled := range p.needed(r) {
		for j := p.k - 2; j >= settled; j-- {
			if s[j], err = p.addProduct(s[j], s[j+1], r, origin); err != nil {
				return err
			}
		}
	}
	return nil
}
