package table

import (
	"math/big"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// powerSums is Σ w, Σ w·v and Σ w·v² over some outcomes v with weights w. They
// are whole numbers over 1, den and den².
type powerSums struct{ mass, first, second, den big.Int }

// Moments returns the mean and the variance of the paths that were followed.
// The outcomes must be numbers, and there must be some.
func (t *Table) Moments(b *work.Budget) (mean, variance *big.Rat, err error) {
	switch {
	case t.Len() == 0:
		return nil, nil, errEmpty
	case !t.Numeric():
		return nil, nil, errNotNumbers
	}
	groups, err := t.sumsByDen(b)
	if err != nil {
		return nil, nil, err
	}
	s, err := mergeSums(b, groups)
	if err != nil {
		return nil, nil, err
	}
	// mean = first/(mass·den), and variance = second/(mass·den²) - mean².
	size := work.Size(&s.second) + work.Size(&s.mass) + 2*work.Size(&s.den)
	if err := b.Spend(work.Mul(size, size)); err != nil {
		return nil, nil, err
	}
	den := new(big.Int).Mul(&s.mass, &s.den)
	if mean, err = fraction(b, &s.first, den); err != nil {
		return nil, nil, err
	}
	spread := new(big.Int).Mul(&s.second, &s.mass)
	variance, err = fraction(b, spread.Sub(spread, new(big.Int).Mul(&s.first, &s.first)), den.Mul(den, den))
	return mean, variance, err
}

// sumsByDen adds up the outcomes that share a denominator, which takes no gcd.
func (t *Table) sumsByDen(b *work.Budget) ([]*powerSums, error) {
	var dens val.Index
	var groups []*powerSums
	var small, first, second big.Int
	size, valueSize := t.size(), max(t.profile.size, 1)
	if t.profile.fractions {
		if err := work.Admit(b, 0, work.Bytes(4*float64(t.Len()), size/2+valueSize)); err != nil {
			return nil, err
		}
	}
	units := findCost + t.profile.orderCost() + work.Add(size) + 2*work.MulAdd(size+valueSize, valueSize)
	err := work.Each(b, t.Len(), units, func(i int) {
		num, den := numAndDen(t.values[i], &small)
		group, added := dens.Add(den)
		if added {
			groups = append(groups, new(powerSums))
			groups[group].den.Set(den.Rat().Num())
		}
		s := groups[group]
		s.mass.Add(&s.mass, &t.weights[i])
		s.first.Add(&s.first, first.Mul(&t.weights[i], num))
		s.second.Add(&s.second, second.Mul(&first, num))
	})
	return groups, err
}

// numAndDen returns the parts of a number, using small to hold a small numerator.
func numAndDen(v val.Value, small *big.Int) (num *big.Int, den val.Value) {
	if n, d, ok := v.Fraction(); ok {
		return small.SetInt64(n), val.Int(d)
	}
	return v.Rat().Num(), val.BigInt(v.Rat().Denom())
}

// mergeSums adds half of the groups to the other half. With many denominators
// their common multiple is huge, and this way only a few sums are that large.
func mergeSums(b *work.Budget, groups []*powerSums) (*powerSums, error) {
	if len(groups) == 1 {
		return groups[0], nil
	}
	x, err := mergeSums(b, groups[:len(groups)/2])
	if err != nil {
		return nil, err
	}
	y, err := mergeSums(b, groups[len(groups)/2:])
	if err != nil {
		return nil, err
	}
	xScale, yScale, err := cancel(b, &y.den, &x.den)
	if err != nil {
		return nil, err
	}
	if err := x.scale(b, xScale); err != nil {
		return nil, err
	}
	if err := y.scale(b, yScale); err != nil {
		return nil, err
	}
	x.mass.Add(&x.mass, &y.mass)
	x.first.Add(&x.first, &y.first)
	x.second.Add(&x.second, &y.second)
	return x, nil
}

// scale multiplies the denominator of s by k.
func (s *powerSums) scale(b *work.Budget, k *big.Int) error {
	for _, z := range []*big.Int{&s.den, &s.first, &s.second, &s.second} {
		if err := poly.MulPower(b, z, k, 1); err != nil {
			return err
		}
	}
	return nil
}

// cancel divides x, of any sign, and y, which is positive, by their gcd.
func cancel(b *work.Budget, x, y *big.Int) (_, _ *big.Int, err error) {
	shared, err := gcd(b, new(big.Int).Abs(x), y)
	if err != nil {
		return nil, nil, err
	}
	if err := b.Spend(objectCost + 2*work.Div(max(work.Size(x), work.Size(y)), work.Size(shared))); err != nil {
		return nil, nil, err
	}
	return new(big.Int).Quo(x, shared), new(big.Int).Quo(y, shared), nil
}

// fraction is big.Rat's SetFrac, with a gcd that pays its way.
func fraction(b *work.Budget, num, den *big.Int) (*big.Rat, error) {
	num, den, err := cancel(b, num, den)
	if err != nil {
		return nil, err
	}
	r := big.NewRat(1, 2) // has a denominator of its own, to set in place
	r.Num().Set(num)
	r.Denom().Set(den)
	return r, nil
}
