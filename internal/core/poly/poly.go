// Package poly multiplies polynomials whose coefficients are whole numbers, not
// negative, of any size. With the weight of outcome i as the coefficient of x^i,
// the product of two polynomials is the distribution of a sum.
//
// Every function pays its budget as it goes, and refuses at once what it can
// tell that it could not finish.
package poly

import (
	"math"
	"math/big"

	"github.com/dice/dice/internal/core/work"
)

// A Poly is a list of coefficients, from that of x^0 up. Results may share
// storage with arguments and within themselves, so none may be changed.
type Poly []big.Int

// A Factor is a Poly, whose first and last coefficients are not 0, to the power
// Count, which is positive.
type Factor struct {
	Poly  Poly
	Count int
}

// A shape is what the cost of working with a polynomial depends on. It can
// describe one that is far too large to compute.
type shape struct {
	length float64
	terms  float64 // at least the number of coefficients that are not 0
	bits   float64 // at least log2 of the sum of the coefficients
}

// unit is the shape of the polynomial 1.
var unit = shape{length: 1, terms: 1}

// size returns a size that holds any coefficient.
func (s shape) size() int64 { return work.Units(s.bits)/64 + 1 }

// fitsWord reports whether the sum of the coefficients fits a uint64.
func (s shape) fitsWord() bool { return s.bits <= 63 }

func (s shape) bytes() float64 { return work.Bytes(s.length, s.size()) }

func (s shape) times(t shape) shape {
	length := s.length + t.length - 1
	return shape{length, min(length, s.terms*t.terms), s.bits + t.bits}
}

func (s shape) power(n int) shape {
	if n == 1 {
		return s
	}
	length := (s.length-1)*float64(n) + 1
	return shape{length, length, s.bits * float64(n)}
}

// log2 returns an upper bound on the logarithm of x. It is a multiple of 1/256,
// found without math.Log, whose last digit differs between machines.
func log2(x *big.Int) float64 {
	switch {
	case x.BitLen() <= 1:
		return 0
	case !x.IsUint64():
		return float64(x.BitLen())
	}
	fraction, whole := math.Frexp(float64(x.Uint64()))
	for range 8 {
		fraction *= fraction
	}
	_, parts := math.Frexp(fraction)
	return float64(whole) + float64(parts)/256
}

// A factor is a Factor that has been looked at.
type factor struct {
	Factor
	base shape // of Poly
	// A box is a polynomial whose terms are equal and evenly spaced: a fair die.
	// Its stride is that spacing. Any other polynomial has stride 0.
	stride int
}

func (f factor) isBox() bool { return f.stride > 0 }

// period returns the stride of a box times its number of terms.
func (f factor) period() int { return len(f.Poly) - 1 + f.stride }

func (f factor) shape() shape { return f.base.power(f.Count) }

func examine(b *work.Budget, f Factor) (factor, error) {
	var mass big.Int
	p, terms, stride, box := f.Poly, 0, 1, true
	err := work.Each(b, len(p), work.Add(work.Size(&p[len(p)/2])), func(i int) {
		if p[i].Sign() == 0 {
			return
		}
		if terms == 1 {
			stride = i
		}
		box = box && i == terms*stride && p[i].Cmp(&p[0]) == 0
		mass.Add(&mass, &p[i])
		terms++
	})
	if !box {
		stride = 0
	}
	return factor{f, shape{float64(len(p)), float64(terms), log2(&mass)}, stride}, err
}

// examineAll also returns the shape of the product.
func examineAll(b *work.Budget, factors []Factor) ([]factor, shape, error) {
	examined, product := make([]factor, len(factors)), unit
	for i, f := range factors {
		var err error
		if examined[i], err = examine(b, f); err != nil {
			return nil, shape{}, err
		}
		product = product.times(examined[i].shape())
	}
	return examined, product, nil
}

// mirror fills the upper half of p, which reads the same in both directions,
// from the lower.
func mirror(b *work.Budget, p Poly) error {
	return work.Each(b, len(p)/2, headerCost, func(i int) { p[len(p)-1-i] = p[i] })
}
