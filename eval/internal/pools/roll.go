package pools

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/dice/dice/internal/work"
)

// A roll is some questions and the distinct sources that they ask about.
type roll struct {
	questions []Question
	sources   []*View
	places    []int // the source at each place where one occurs, left to right
	nodes     int   // of all the questions' views
	den       *big.Int
}

func (s *Store) newRoll(questions []Question) (*roll, error) {
	r := &roll{questions: questions, den: big.NewInt(1)}
	for _, q := range questions {
		r.nodes = addCounts(r.nodes, q.Of.nodes)
	}
	if err := s.budget.Spend(100 * int64(r.nodes)); err != nil {
		return nil, err
	}
	if err := s.budget.Fits(viewBytes * int64(r.nodes)); err != nil {
		return nil, err
	}
	var named [64]int // a source's number plus one
	for _, q := range questions {
		r.gather(q.Of, &named)
	}
	for _, v := range r.sources {
		rolls, err := v.stock().rolls(s.budget, v.n)
		if err == nil {
			err = s.budget.Spend(productCost(size(r.den), size(rolls)))
		}
		if err != nil {
			return nil, err
		}
		r.den.Mul(r.den, rolls)
	}
	return r, nil
}

func (r *roll) gather(v *View, named *[64]int) {
	for _, p := range v.operands {
		r.gather(p, named)
	}
	if !v.IsSource() {
		return
	}
	if v.name != 0 {
		number := &named[bits.TrailingZeros64(uint64(v.name))]
		if *number != 0 {
			r.places = append(r.places, *number-1)
			return
		}
		*number = len(r.sources) + 1
	}
	r.places, r.sources = append(r.places, len(r.sources)), append(r.sources, v)
}

// A stock is some of the faces of a source: their weight on a die, or else
// their number of cards in a deck.
type stock struct {
	weight *big.Int
	cards  int
}

// stock returns all of a source, with the weight that its die does not follow.
func (v *View) stock() stock {
	if v.kind == kindDice {
		return stock{weight: v.die.Den()}
	}
	return stock{cards: v.known.Size()}
}

// faces returns the number of different faces of a source or of known dice.
func (v *View) faces() int {
	if v.kind == kindDice {
		return v.die.Len()
	}
	return len(v.known.Runs())
}

// face returns the stock of one of those faces.
func (v *View) face(i int) stock {
	if v.kind == kindDice {
		return stock{weight: &v.die.Weights()[i]}
	}
	return stock{cards: v.known.Runs()[i].Count}
}

// plus returns both stocks together. The zero stock is empty.
func (s stock) plus(t stock) stock {
	switch {
	case s.weight == nil:
		return stock{t.weight, s.cards + t.cards}
	case t.weight == nil:
		return s
	}
	return stock{weight: new(big.Int).Add(s.weight, t.weight)}
}

// A spender is a budget, or a share of one.
type spender interface{ Spend(units int64) error }

// rolls returns the number of ways for n dice to come from s.
func (s stock) rolls(b spender, n int) (*big.Int, error) {
	return s.ways(b, n, n)
}

// ways returns the number of ways for k of n dice to come from s, leaving the
// others open: C(n, k)·weight^k for a die, and C(cards, k) for a deck.
func (s stock) ways(b spender, n, k int) (*big.Int, error) {
	if s.weight == nil {
		n = s.cards
	}
	z := big.NewInt(1)
	if k > n {
		return z.SetInt64(0), nil
	}
	var t tally
	for i := range min(k, n-k) {
		if err := b.Spend(stock{}.stepCost(z)); err != nil {
			return nil, err
		}
		t.step(z, z, stock{cards: n}, n, i)
	}
	if s.weight == nil {
		return z, nil
	}
	if err := b.Spend(powerCost(float64(k) * float64(s.weight.BitLen()))); err != nil {
		return nil, err
	}
	power := new(big.Int).Exp(s.weight, t.small.SetInt64(int64(k)), nil)
	if k == n {
		return power, nil
	}
	return z.Mul(z, power), b.Spend(productCost(size(z), size(power)))
}

// A tally is scratch space for going from the ways of one count to the next.
type tally struct{ small, product, rest big.Int }

// step sets z to s.ways(n, k+1), given x, which is s.ways(n, k).
func (t *tally) step(z, x *big.Int, s stock, n, k int) {
	if s.weight == nil {
		n = s.cards
	} else if s.weight.Cmp(unit) != 0 {
		x = t.rest.Mul(x, s.weight)
	}
	t.product.Mul(x, t.small.SetInt64(int64(n-k)))
	z.QuoRem(&t.product, t.small.SetInt64(int64(k+1)), &t.rest)
}

// stepCost is the work of a step from x.
func (s stock) stepCost(x *big.Int) int64 {
	cost := 3*callCost + (1+divideCost)*size(x)
	if s.weight != nil {
		cost += productCost(size(x), size(s.weight))
	}
	return cost
}

// weightSize returns the bytes that a weight over den may take.
func weightSize(den *big.Int) int64 { return weightBytes + 8*work.Words(den.BitLen()) }

// counts returns how many of n dice can come from s, if the faces after it have
// so many cards, or if it is the last.
func (s stock) counts(n, cardsAfter int, last bool) span {
	switch {
	case last:
		return span{n, n}
	case s.weight != nil:
		return span{0, n}
	}
	return span{max(n-cardsAfter, 0), min(n, s.cards)}
}

// A span is the whole numbers from lo to hi.
type span struct{ lo, hi int }

// nowhere is the empty span.
var nowhere = span{math.MaxInt32, math.MinInt32}

func (s span) empty() bool { return s.lo > s.hi }

// cover widens s to include t.
func (s *span) cover(t span) { s.lo, s.hi = min(s.lo, t.lo), max(s.hi, t.hi) }

// emptySpans returns n empty spans, in the storage of spans if it has room.
func emptySpans(spans []span, n int) []span {
	spans = slices.Grow(spans[:0], n)[:n]
	for i := range spans {
		spans[i] = nowhere
	}
	return spans
}
