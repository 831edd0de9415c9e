package poly

import (
	"github.com/dice/dice/internal/core/work"
)

// slide multiplies p, which ends in enough zeros and has room to grow to the
// given size, by box.Poly, in place.
//
// A box with weight w, stride s and period m is w(1-x^m)/(1-x^s). Dividing by
// 1-x^s is a running sum, and multiplying by 1-x^m takes away what has left the
// window, so the number of sides does not matter.
func slide(b *work.Budget, p Poly, box factor, size int64) error {
	stride, period, weight := box.stride, box.period(), &box.Poly[0]
	if weight.BitLen() > 1 {
		if err := work.Each(b, len(p), work.Mul(size, work.Size(weight)), func(i int) { p[i].Mul(&p[i], weight) }); err != nil {
			return err
		}
	}
	if len(box.Poly) == 1 {
		return nil
	}
	err := work.Each(b, len(p)-stride, work.Add(size), func(i int) { p[i+stride].Add(&p[i+stride], &p[i]) })
	if err != nil {
		return err
	}
	return work.Each(b, len(p)-period, work.Add(size), func(i int) {
		i = len(p) - 1 - i
		p[i].Sub(&p[i], &p[i-period])
	})
}

// slideProduct multiplies p by the boxes, one die at a time.
func slideProduct(b *work.Budget, p Poly, boxes []factor, result shape) (Poly, error) {
	size := result.size()
	q, err := zeros(b, int(result.length), size)
	if err != nil {
		return nil, err
	}
	if err := overwrite(b, q, p, size); err != nil {
		return nil, err
	}
	used := len(p)
	for _, box := range boxes {
		for range box.Count {
			used += len(box.Poly) - 1
			if err := slide(b, q[:used], box, size); err != nil {
				return nil, err
			}
		}
	}
	return q, nil
}

// overwrite copies p into the room that q already has.
func overwrite(b *work.Budget, q, p Poly, size int64) error {
	return work.Each(b, len(p), work.Add(size), func(i int) { q[i].Set(&p[i]) })
}
