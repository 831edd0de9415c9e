package poly

import (
	"github.com/dice/dice/internal/core/work"
)

const (
	// maxSlides is the number of sliding windows, at two additions for each
	// coefficient, that cost as much as one multiplication by transform.
	maxSlides = 32

	// minCost is the least that any method on big numbers spends on one
	// coefficient. Machine words are used outright if they need no more.
	minCost = 60
)

// Product returns the product of one or more factors.
func Product(b *work.Budget, factors ...Factor) (Poly, error) {
	all, result, err := examineAll(b, factors)
	if err != nil {
		return nil, err
	}
	// A symmetric result needs only half of its digits.
	if err := work.Admit(b, result.length*float64(KeepCost(result.size()))/2, result.bytes()/2); err != nil {
		return nil, err
	}
	if result.fitsWord() && wordsCost(all) <= minCost*result.length {
		return wordProduct(b, all, result)
	}
	var boxes, others []factor
	dice := 0.0
	for _, f := range all {
		if f.isBox() {
			boxes, dice = append(boxes, f), dice+float64(f.Count)
		} else {
			others = append(others, f)
		}
	}
	if len(others) == 0 {
		return boxProduct(b, boxes, result)
	}
	p, err := treeProduct(b, others)
	switch {
	case err != nil || len(boxes) == 0:
		return p, err
	case dice <= float64(min(maxSlides, len(p))):
		return slideProduct(b, p, boxes, result)
	}
	q, err := boxProduct(b, boxes, productShape(boxes))
	if err != nil {
		return nil, err
	}
	return mul(b, p, q)
}

func productShape(factors []factor) shape {
	product := unit
	for _, f := range factors {
		product = product.times(f.shape())
	}
	return product
}

// treeProduct multiplies half of the factors by the other half, so that the
// large products are few and balanced.
func treeProduct(b *work.Budget, factors []factor) (Poly, error) {
	if len(factors) == 1 {
		return power(b, factors[0])
	}
	p, err := treeProduct(b, factors[:len(factors)/2])
	if err != nil {
		return nil, err
	}
	q, err := treeProduct(b, factors[len(factors)/2:])
	if err != nil {
		return nil, err
	}
	return mul(b, p, q)
}
