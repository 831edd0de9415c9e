package poly

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// A box with stride s and period m is a constant times (1-x^m)/(1-x^s), so a
// product of boxes is P = p[0]·∏ (1-x^m)^e for a few periods m, each with an
// exponent e of either sign. Its logarithmic derivative is
//
//	xP'/P = Σ -em·x^m/(1-x^m) = Σ -em·(x^m + x^2m + …)
//
// and multiplying by P and reading off the coefficient of x^k gives
//
//	k·p[k] = Σ -em·(p[k-m] + p[k-2m] + …).
//
// Each bracket is a running sum over one residue of k modulo m. So a coefficient
// costs a few passes over one number for each kind of die, however many dice
// and sides there are, and no coefficient needs to be kept.

// A binomial is one (1-x^m)^e.
type binomial struct {
	period   int
	exponent int64
	multiple big.Int // -em
	sums     Poly    // of the coefficients so far, by residue
}

// binomials returns those that bear on the first n coefficients.
func binomials(boxes []factor, n int) []binomial {
	all := make([]binomial, 0, 2*len(boxes))
	for _, box := range boxes {
		e := int64(box.Count)
		all = append(all, binomial{period: box.period(), exponent: e}, binomial{period: box.stride, exponent: -e})
	}
	slices.SortFunc(all, func(x, y binomial) int { return cmp.Compare(x.period, y.period) })
	merged := all[:0]
	for _, next := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].period == next.period {
			merged[last].exponent += next.exponent
		} else {
			merged = append(merged, next)
		}
	}
	return slices.DeleteFunc(merged, func(x binomial) bool { return x.exponent == 0 || x.period >= n })
}

// streamBoxes hands the first n coefficients of the product of the boxes to use,
// which must not keep them, and which costs useCost each time.
func streamBoxes(b *work.Budget, boxes []factor, n int, size, useCost int64, use func(k int, p *big.Int)) error {
	parts, residues := binomials(boxes, n), 0.0
	for _, part := range parts {
		residues += float64(part.period)
	}
	cost := int64(len(parts))*(work.MulAdd(size, 1)+work.Add(size)) + work.Div(size, 1) + useCost
	if err := work.Admit(b, float64(n)*float64(cost), work.Bytes(residues, size+1)); err != nil {
		return err
	}
	p, err := powerProduct(b, boxes, func(f factor) *big.Int { return &f.Poly[0] })
	if err != nil {
		return err
	}
	for i := range parts {
		part := &parts[i]
		part.multiple.SetInt64(-part.exponent * int64(part.period))
		if part.sums, err = zeros(b, part.period, size); err != nil {
			return err
		}
	}
	var total, term, divisor big.Int
	return work.Each(b, n, cost, func(k int) {
		use(k, p)
		total.SetInt64(0)
		for i := range parts {
			part := &parts[i]
			sum := &part.sums[k%part.period]
			sum.Add(sum, p)
			total.Add(&total, term.Mul(&part.sums[(k+1)%part.period], &part.multiple))
		}
		divideExactly(p, &total, divisor.SetInt64(int64(k+1)))
	})
}

// powerProduct returns the product of of(f) to the power f.Count.
func powerProduct(b *work.Budget, factors []factor, of func(factor) *big.Int) (*big.Int, error) {
	product := big.NewInt(1)
	for _, f := range factors {
		if err := MulPower(b, product, of(f), f.Count); err != nil {
			return nil, err
		}
	}
	return product, nil
}

// boxProduct returns the product of the boxes, which is symmetric as they are.
func boxProduct(b *work.Budget, boxes []factor, result shape) (Poly, error) {
	n, size := int(result.length), result.size()
	half := (n + 1) / 2
	if err := work.Admit(b, 0, work.Bytes(float64(half), size)+work.Bytes(float64(n-half), 0)); err != nil {
		return nil, err
	}
	var slab Slab
	p := make(Poly, n)
	if err := streamBoxes(b, boxes, half, size, KeepCost(size), func(k int, c *big.Int) { slab.Keep(&p[k], c) }); err != nil {
		return nil, err
	}
	return p, mirror(b, p)
}

// A Cut is the sums of the coefficients below, at and above one exponent.
type Cut struct{ Below, At, Above *big.Int }

// CutBoxes cuts the product of the factors at x^k, one of its places, without
// storing it. It declines unless each factor is a fair die: equal terms, evenly
// spaced.
func CutBoxes(b *work.Budget, factors []Factor, k int64) (cut Cut, ok bool, err error) {
	boxes, result, err := examineAll(b, factors)
	if err != nil || slices.ContainsFunc(boxes, func(f factor) bool { return !f.isBox() }) {
		return Cut{}, false, err
	}
	// By symmetry, the nearer end will do.
	near, size := min(k, int64(result.length)-1-k), result.size()
	if err := work.Admit(b, 0, max(float64(near), work.Bytes(4, size))); err != nil {
		return Cut{}, false, err
	}
	tail, at := new(big.Int), new(big.Int)
	err = streamBoxes(b, boxes, int(near)+1, size, work.Add(size), func(i int, c *big.Int) {
		if int64(i) < near {
			tail.Add(tail, c)
		} else {
			at.Set(c)
		}
	})
	if err != nil {
		return Cut{}, false, err
	}
	rest, err := powerProduct(b, boxes, func(f factor) *big.Int {
		return new(big.Int).Mul(&f.Poly[0], big.NewInt(int64(f.base.terms)))
	})
	if err != nil {
		return Cut{}, false, err
	}
	rest.Sub(rest, tail).Sub(rest, at)
	if near < k {
		return Cut{rest, at, tail}, true, nil
	}
	return Cut{tail, at, rest}, true, nil
}
