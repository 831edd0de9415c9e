package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/work"
)

// orderStatistic returns the distribution of one of n dice, by its rank from 0
// at the lowest.
//
// Say d dice rank above it. It shows at most the face f just when at most d
// dice are above f. If the faces above f weigh A and the others B, that is
//
//	Σ C(n, i)·A^i·B^(n−i), for i from 0 to d,
//
// and the weight of f is the difference from the face before. Counting from the
// nearer end keeps d under n/2.
func (s *Store) orderStatistic(die *table.Table, n, rank int) (*table.Table, error) {
	faces, d := identity(die.Len()), n-1-rank
	if rank < d {
		slices.Reverse(faces)
		d = rank
	}
	den, err := stock{weight: die.Den()}.rolls(s.budget, n)
	if err != nil {
		return nil, err
	}
	// The sum grows evenly to its share of the denominator's length.
	partial := work.Size(den)*int64(d)/int64(n) + work.Words(n)*int64(min(d, 1))
	termCost := 3*work.Call + scaleCost(partial/2) + work.MulAdd(partial, work.Size(die.Den()))
	endCost := powerCost(float64(den.BitLen())) + work.Mul(partial, work.Size(den))
	if err := s.budget.Afford(work.Units(float64(len(faces)) * (float64(d)*float64(termCost) + float64(endCost)))); err != nil {
		return nil, err
	}
	if err := s.budget.Fits(int64(len(faces)) * weightSize(den)); err != nil {
		return nil, err
	}
	weights, above := make([]big.Int, len(faces)), new(big.Int).Set(die.Mass())
	var below, before, term, sum big.Int
	var t tally
	for _, f := range faces {
		above.Sub(above, &die.Weights()[f])
		below.Add(&below, &die.Weights()[f])
		term.SetInt64(1)
		sum.SetInt64(1)
		for i := range d {
			if err := s.budget.Spend(termCost); err != nil {
				return nil, err
			}
			t.step(&term, &term, stock{weight: above}, n, i)
			sum.Add(t.product.Mul(&sum, &below), &term)
		}
		if err := s.budget.Spend(endCost); err != nil {
			return nil, err
		}
		t.product.Mul(&sum, term.Exp(&below, t.small.SetInt64(int64(n-d)), nil))
		weights[f].Sub(&t.product, &before)
		before.Set(&t.product)
	}
	return table.New(die.Values(), weights, den), nil
}
