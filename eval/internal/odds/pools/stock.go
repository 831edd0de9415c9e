package pools

import (
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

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

// plus returns s, which may be the zero stock, together with more of its source.
func (s stock) plus(t stock) stock {
	if s.weight == nil {
		return stock{t.weight, s.cards + t.cards}
	}
	return stock{weight: new(big.Int).Add(s.weight, t.weight)}
}

// A spender is a budget or a quota.
type spender interface {
	Spend(units int64) error
	Afford(units int64) error
}

// rolls returns the number of ways for n dice to come from s: weight^n for a
// die, and C(cards, n) for a deck, which has at least n.
func (s stock) rolls(b spender, n int) (*big.Int, error) {
	if s.weight != nil {
		if err := b.Spend(powerCost(float64(n) * float64(s.weight.BitLen()))); err != nil {
			return nil, err
		}
		return new(big.Int).Exp(s.weight, big.NewInt(int64(n)), nil), nil
	}
	// C(cards, k) has about k·log(cards/k) bits, and is half that long on average.
	k := min(n, s.cards-n)
	average := int64(k) * int64(bits.Len(uint(s.cards/max(k, 1)))) / 128
	if err := b.Afford(work.Units(float64(k) * float64(work.Div(average, 1)))); err != nil {
		return nil, err
	}
	z := big.NewInt(1)
	var t tally
	for i := range k {
		if err := b.Spend(scaleCost(work.Size(z))); err != nil {
			return nil, err
		}
		t.scale(z, z, s.cards-i, i+1)
	}
	return z, nil
}

// timesRolls returns a new number: x times the rolls of n dice from s.
func timesRolls(b spender, x *big.Int, s stock, n int) (*big.Int, error) {
	rolls, err := s.rolls(b, n)
	if err != nil || x.Cmp(unit) == 0 {
		return rolls, err
	}
	if err := b.Spend(2*work.Call + work.Mul(work.Size(x), work.Size(rolls))); err != nil {
		return nil, err
	}
	return rolls.Mul(rolls, x), nil
}

// A tally is scratch space for going from one binomial weight to the next.
//
// The ways for k of n dice to come from a stock, leaving the others open, are
// C(n, k)·weight^k for a die and C(cards, k) for a deck. The lowest k that can
// occur is 0 or n for a die, so its ways are the stock's rolls of k in any case.
type tally struct{ small, product, rest big.Int }

// step sets z to the ways for k+1 of n dice to come from s, given x, those for k.
func (t *tally) step(z, x *big.Int, s stock, n, k int) {
	if s.weight == nil {
		n = s.cards
	} else if s.weight.Cmp(unit) != 0 {
		x = t.rest.Mul(x, s.weight)
	}
	t.scale(z, x, n-k, k+1)
}

// scale sets z to x·num/den, which is whole.
func (t *tally) scale(z, x *big.Int, num, den int) {
	t.product.Mul(x, t.small.SetInt64(int64(num)))
	z.QuoRem(&t.product, t.small.SetInt64(int64(den)), &t.rest)
}

// scaleCost is the work of scale on a number of the given size.
func scaleCost(n int64) int64 { return 2*work.Call + work.Mul(n, 1) + work.Div(n, 1) }

func (s stock) stepCost(x *big.Int) int64 {
	if s.weight == nil {
		return scaleCost(work.Size(x))
	}
	return scaleCost(work.Size(x)) + work.Mul(work.Size(x), work.Size(s.weight))
}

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
