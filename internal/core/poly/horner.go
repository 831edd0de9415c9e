package poly

import (
	"math/big"

	"github.com/dice/dice/internal/core/work"
)

// A Compound is the sum of a random number of dice:
//
//	Σ Weights[i] · (x^Shift·Die)^Counts[i] · Den^(n-Counts[i])
//
// where Counts ascend to n and Weights are positive. Shift may be negative. The
// first and last coefficients of Die are not 0, and all add up to at most Den.
type Compound struct {
	Counts  []int
	Weights []big.Int
	Die     Poly
	Shift   int64
	Den     *big.Int
}

// Span returns the lowest exponent of c and the number of places from there to
// the highest.
func (c Compound) Span() (low, length float64) {
	fewest, most := float64(c.Counts[0]), float64(c.Counts[len(c.Counts)-1])
	bottom, top := float64(c.Shift), float64(c.Shift)+float64(len(c.Die)-1)
	low = min(fewest*bottom, most*bottom)
	return low, max(fewest*top, most*top) - low + 1
}

// Expand returns the coefficients of c from its lowest exponent up.
//
// This is Horner's rule: from the highest count down, add a weight, then
// multiply everything so far by the dice between this count and the next. Each
// weight is added at the place to which its dice will shift it, so that all the
// multiplying is by Die alone, in one buffer.
func (c Compound) Expand(b *work.Budget) (Poly, error) {
	die, err := examine(b, Factor{c.Die, 1})
	if err != nil {
		return nil, err
	}
	var mass big.Int
	for i := range c.Weights {
		mass.Add(&mass, &c.Weights[i])
	}
	most := c.Counts[len(c.Counts)-1]
	sizeAt := func(count int) int64 { return shape{bits: log2(&mass) + float64(most-count)*log2(c.Den)}.size() }
	low, length := c.Span()
	if err := work.Admit(b, c.leastCost(die, sizeAt), work.Bytes(length, sizeAt(0))); err != nil {
		return nil, err
	}
	p, err := zeros(b, int(length), sizeAt(0))
	if err != nil {
		return nil, err
	}
	var weight big.Int
	scale, from, to := big.NewInt(1), len(p), 0
	for i := len(c.Counts) - 1; i >= 0; i-- {
		count, next := c.step(i)
		if err := b.Spend(work.MulAdd(work.Size(scale), work.Size(&c.Weights[i]))); err != nil {
			return nil, err
		}
		at := int(int64(count)*c.Shift - int64(low))
		p[at].Add(&p[at], weight.Mul(&c.Weights[i], scale))
		die.Count = count - next
		from, to = min(from, at), max(to, at+1)+die.Count*(len(c.Die)-1)
		if err := mulInPlace(b, p[from:to], die, sizeAt(next)); err != nil {
			return nil, err
		}
		if err := MulPower(b, scale, c.Den, die.Count); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// step returns count i and the one below it.
func (c Compound) step(i int) (count, next int) {
	if i > 0 {
		next = c.Counts[i-1]
	}
	return c.Counts[i], next
}

// leastCost returns a low estimate of the work of Expand.
func (c Compound) leastCost(die factor, sizeAt func(count int) int64) float64 {
	passes, cost := 2.0, 0.0
	if !die.isBox() {
		passes = min(die.base.terms, maxSlides)
	}
	for i := range c.Counts {
		_, next := c.step(i)
		length := die.base.power(c.Counts[len(c.Counts)-1] - next).length
		cost += length * passes * float64(work.Add(sizeAt(next)))
	}
	return cost
}

// mulInPlace multiplies p, which ends in enough zeros and has room to grow to
// the given size, by f, whose count may be 0.
func mulInPlace(b *work.Budget, p Poly, f factor, size int64) error {
	degree := len(f.Poly) - 1
	used := len(p) - f.Count*degree
	if f.Count == 0 || f.isBox() && f.Count <= min(maxSlides, used) {
		for range f.Count {
			used += degree
			if err := slide(b, p[:used], f, size); err != nil {
				return err
			}
		}
		return nil
	}
	q, err := Product(b, Factor{p[:used], 1}, f.Factor)
	if err != nil {
		return err
	}
	return overwrite(b, p, q, size)
}
