package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// An occupancy is the dealer for dice of which the questions ask only which
// faces come up. It has two moves where a countingDealer has one for each count.
//
// The weight of the rolls that show exactly a given set of classes depends only
// on how many classes of each weight are in it, so those numbers are the digit,
// and the weight is left to the last turn. If the set has s[g] classes of weight
// w[g], the rolls that stay within it weigh (Σ s[g]·w[g])^n. By inclusion and
// exclusion, those that miss none of it are the s[g]-th finite difference of
// that along each axis g.
type occupancy struct {
	n      int
	axes   []axis
	axisOf []int // for each class
	radix  int
	exact  []big.Int // by digit

	class   int
	scratch [2]move
}

// An axis counts the occupied classes of one weight.
type axis struct {
	weight       *big.Int
	most, stride int
}

func (a axis) at(digit int) int { return digit / a.stride % (a.most + 1) }

// occupancy returns that dealer for s, if it applies and has fewer moves in all
// than the n²/2 of counting.
func (s *source) occupancy() *occupancy {
	if s.view.kind != kindDice || len(s.guests) > 0 || len(s.dealt) < 2 ||
		slices.ContainsFunc(s.taps, func(t *tap) bool { return !t.feed.presence }) {
		return nil
	}
	o := &occupancy{n: s.view.n, radix: 1}
	limit := min(int64(o.n+1)*int64(o.n+1)/4, plenty)
	for _, c := range s.dealt {
		i := slices.IndexFunc(o.axes, func(a axis) bool { return a.weight.Cmp(c.weight) == 0 })
		if i < 0 {
			i, o.axes = len(o.axes), append(o.axes, axis{weight: c.weight})
		}
		if a := &o.axes[i]; a.most < o.n {
			a.most++
			o.radix += o.radix / a.most
		}
		o.axisOf = append(o.axisOf, i)
		if int64(o.radix) > limit {
			return nil
		}
	}
	stride := 1
	for i := range o.axes {
		o.axes[i].stride, stride = stride, stride*(o.axes[i].most+1)
	}
	return o
}

func (o *occupancy) tabulate(quota *quota) error {
	within := func(digit int) stock {
		var total, term big.Int
		for _, a := range o.axes {
			total.Add(&total, term.Mul(a.weight, big.NewInt(int64(a.at(digit)))))
		}
		return stock{weight: &total}
	}
	bits := float64(o.n) * float64(within(o.radix-1).weight.BitLen())
	length := int64(bits)/64 + 1
	if err := quota.Afford(work.Units(float64(o.radix) * float64(powerCost(bits)))); err != nil {
		return err
	}
	if err := quota.hold(int64(o.radix) * (weightBytes + 8*length)); err != nil {
		return err
	}
	o.exact = make([]big.Int, o.radix)
	for digit := range o.exact {
		rolls, err := within(digit).rolls(quota, o.n)
		if err != nil {
			return err
		}
		o.exact[digit].SetBits(rolls.Bits())
	}
	for _, a := range o.axes {
		for order := 1; order <= a.most; order++ {
			if err := quota.Spend(int64(o.radix) * (work.Call + length) / 2); err != nil {
				return err
			}
			for digit := o.radix - 1; digit > 0; digit-- {
				if a.at(digit) >= order {
					o.exact[digit].Sub(&o.exact[digit], &o.exact[digit-a.stride])
				}
			}
		}
	}
	return nil
}

func (o *occupancy) begin(class int) error {
	o.class = class
	return nil
}

func (o *occupancy) last() bool { return o.class == len(o.axisOf)-1 }

func (o *occupancy) counts(digit int) span {
	occupied := 0
	for _, a := range o.axes {
		occupied += a.at(digit)
	}
	switch {
	case occupied == o.n:
		return span{0, 0}
	case occupied == 0 && o.last():
		return span{1, 1}
	}
	return span{0, 1}
}

func (o *occupancy) moves(digit, _ int) ([]move, error) {
	counts, moves := o.counts(digit), o.scratch[:0]
	for count := counts.lo; count <= counts.hi; count++ {
		change := count * o.axes[o.axisOf[o.class]].stride
		if o.last() {
			moves = append(moves, newMove(&o.exact[digit+change], -digit))
		} else {
			moves = append(moves, move{unit.Bits(), 1, change})
		}
	}
	return moves, nil
}
