package poly

import (
	"math"
	"math/big"

	"github.com/dice/dice/internal/core/work"
)

// mul returns p*q by whichever method costs least.
func mul(b *work.Budget, p, q Poly) (Poly, error) {
	if len(p) < len(q) {
		p, q = q, p
	}
	pair, result, err := examineAll(b, []Factor{{p, 1}, {q, 1}})
	if err != nil {
		return nil, err
	}
	x, y := pair[0], pair[1]
	least := mulCost(x.base, y.base)
	if err := work.Admit(b, least, result.bytes()); err != nil {
		return nil, err
	}
	switch least {
	case wordMulCost(x.base, y.base):
		return wordProduct(b, pair, result)
	case schoolCost(x.base, y.base):
		return schoolMul(b, x, y)
	default:
		return transformMul(b, x, y)
	}
}

func mulCost(x, y shape) float64 {
	return min(wordMulCost(x, y), schoolCost(x, y), newLayout(x, y).cost())
}

func wordMulCost(x, y shape) float64 {
	result := x.times(y)
	if !result.fitsWord() {
		return math.Inf(1)
	}
	return x.terms*y.terms + result.length*float64(KeepCost(1))
}

func schoolCost(x, y shape) float64 {
	result := x.times(y)
	return x.terms*y.terms*float64(work.MulAdd(x.size(), y.size())) + result.length*float64(KeepCost(result.size()))
}

// schoolMul multiplies every term of x by every term of y.
func schoolMul(b *work.Budget, x, y factor) (Poly, error) {
	result := x.base.times(y.base)
	p, err := zeros(b, int(result.length), result.size())
	if err != nil {
		return nil, err
	}
	var product big.Int
	places, cost := y.places(), work.MulAdd(x.base.size(), y.base.size())
	for i := range x.Poly {
		if x.Poly[i].Sign() == 0 {
			continue
		}
		err := work.Each(b, len(places), cost, func(term int) {
			j := places[term]
			p[i+j].Add(&p[i+j], product.Mul(&x.Poly[i], &y.Poly[j]))
		})
		if err != nil {
			return nil, err
		}
	}
	return p, nil
}

// places returns the exponents of the terms of f.Poly.
func (f factor) places() []int {
	places := make([]int, 0, int(f.base.terms))
	for i := range f.Poly {
		if f.Poly[i].Sign() != 0 {
			places = append(places, i)
		}
	}
	return places
}
