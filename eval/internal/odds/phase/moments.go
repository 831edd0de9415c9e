package phase

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

type moments struct{ mean, variance val.Value }

// Moments returns the mean and the variance of l. Those of its terms add up.
func (l *Law) Moments(b *work.Budget) (mean, variance *big.Rat, _ error) {
	sum := moments{mean: l.offset}
	for _, t := range l.terms {
		if t.source.moments == nil {
			if err := t.source.findMoments(b); err != nil {
				return nil, nil, err
			}
		}
		each, scale := t.source.moments, val.Times(t.factor, val.Int(int64(t.count)))
		if err := b.Spend(4 * fractionWork(sum.variance.Bits()+each.variance.Bits()+each.mean.Bits())); err != nil {
			return nil, nil, err
		}
		sum.mean = val.Plus(sum.mean, val.Times(each.mean, scale))
		sum.variance = val.Plus(sum.variance, val.Times(each.variance, val.Times(scale, t.factor)))
	}
	return sum.mean.Rat(), sum.variance.Rat(), nil
}

// fractionWork is that of an operation on fractions of so many bits.
func fractionWork(bits int) int64 {
	return 10*work.Call + work.GCD(work.Words(bits), work.Words(bits))
}

func (s *Source) findMoments(b *work.Budget) error {
	if s.table != nil {
		mean, variance, err := s.table.Moments(b)
		if err == nil {
			s.moments = &moments{val.Rat(mean), val.Rat(variance)}
		}
		return err
	}
	c, err := s.build(b)
	if err == nil {
		s.moments, err = c.moments(b)
	}
	return err
}

// moments has the solver collect the gains, each at a node of its own on the way to a state.
func (c chain) moments(b *work.Budget) (*moments, error) {
	const entry, end, first = 0, 1, 2 // nodes
	nodes := make([]solve.Node, first+len(c.states))
	nodes[entry].Next = []int32{first}
	var payments val.Index
	var paying []int32
	var gains solve.Reward
	for at, s := range c.states {
		if err := b.Spend(stateWork + int64(len(s.Next))*2*stepWork); err != nil {
			return nil, err
		}
		node := retargeted(s.Node)
		for i, gain := range s.Gains {
			node.Next[i] = first + s.Next[i]
			if gain.IsZero() { // End + first is end
				continue
			}
			n, added := payments.Add(number(s.Next[i]), gain)
			if added {
				paying, nodes = append(paying, int32(len(nodes))), append(nodes, solve.Node{Next: []int32{node.Next[i]}})
				gains.Means, gains.Squares = append(gains.Means, gain.Rat()), append(gains.Squares, val.Times(gain, gain).Rat())
			}
			node.Next[i] = paying[n]
		}
		nodes[first+at] = node
	}
	if paying == nil {
		return &moments{mean: c.offset}, nil
	}
	_, sums, err := solve.Collect(b, nodes, []int32{end}, paying, []solve.Reward{gains})
	if err == nil {
		err = b.Spend(4 * fractionWork(sums[0].Square.Den.BitLen()))
	}
	if err != nil {
		return nil, err
	}
	only := func(x solve.Vector) val.Value { return val.Rat(new(big.Rat).SetFrac(&x.Nums[0], x.Den)) }
	mean := only(sums[0].Total)
	return &moments{val.Plus(mean, c.offset), val.Minus(only(sums[0].Square), val.Times(mean, mean))}, nil
}
