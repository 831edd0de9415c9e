package phase

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// The questions of this file are for a law that is known. Their error is the budget's,
// and ErrMemory also stands for a chain with too many states.

// Clamped returns the table of the nearest number to l from low to high.
func (l *Law) Clamped(b *work.Budget, low, high val.Value) (*table.Table, error) {
	if !l.rises() { // which would hide when it has passed high for good
		if l = l.Minus(Constant(low)).margins(false).Plus(Constant(low)); l == nil {
			return nil, work.ErrMemory
		}
	}
	return l.tabulate(b, func(total val.Value, ended bool) (val.Value, bool) {
		switch {
		case val.Order(total, high) >= 0:
			return high, true
		case ended && val.Order(total, low) < 0:
			return low, true
		}
		return total, ended
	})
}

// Modulo returns the table of the remainder of l by a number that is not 0.
func (l *Law) Modulo(b *work.Budget, m val.Value) (*table.Table, error) {
	return l.tabulate(b, func(total val.Value, ended bool) (val.Value, bool) { return val.Modulo(total, m), ended })
}

// A Solver finds the visits to the wanted nodes.
type Solver func(nodes []solve.Node, wanted []int32) (solve.Vector, error)

// A narrowing leaves a total finitely many values, and says when it is final.
type narrowing func(total val.Value, ended bool) (_ val.Value, final bool)

func (l *Law) tabulate(b *work.Budget, narrow narrowing) (*table.Table, error) {
	c, err := l.chain(b)
	if err != nil {
		return nil, err
	}
	t, err := c.tabulate(b, mostStates, narrow, func(nodes []solve.Node, ends []int32) (x solve.Vector, err error) {
		x.Nums, x.Den, err = solve.Visits(b, nodes, ends)
		return x, err
	})
	if err != nil {
		return nil, err
	}
	return table.Reduce(b, t)
}

// tabulate puts the total in the state.
func (c chain) tabulate(b *work.Budget, most int, narrow narrowing, visit Solver) (*table.Table, error) {
	var d derivation
	d.state(number(0), c.offset)
	var nodes []solve.Node
	var ends []int32
	_, err := d.all(b, most, func(key []val.Value) (s State) {
		if at, soFar := stateOf(key[0]), key[1]; at == End {
			ends = append(ends, int32(len(nodes)))
		} else {
			s.Node = retargeted(c.states[at].Node)
			for i, next := range c.states[at].Next {
				total, final := narrow(val.Plus(soFar, c.states[at].Gains[i]), next == End)
				if final {
					next = End
				}
				s.Next[i] = d.state(number(next), total)
			}
		}
		nodes = append(val.Roomy(nodes, 1), s.Node)
		return s
	})
	if err != nil {
		return nil, err
	}
	visits, err := visit(nodes, ends)
	if err != nil {
		return nil, err
	}
	var outcomes table.Builder
	for i, end := range ends {
		outcomes.Add(d.keys.Row(int(end))[1], &visits.Nums[i])
	}
	return outcomes.Table(visits.Den), b.Spend(int64(len(ends)) * (stateWork + work.Add(work.Size(visits.Den))))
}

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
			if node.Next[i] = first + s.Next[i]; gain.IsZero() { // End + first is end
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
