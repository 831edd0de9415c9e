package solve

import (
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

// Exact masses grow longer with each step. Rounded down, they stay short, and the visits
// that come of them are lower bounds: what is rounded away has only leaked. So the sweep
// lets its denominator grow until it is long enough, and from then on drops remainders.
// The visits to the nodes before that are still exact.

// AtLeast is Visits, but gives lower bounds where exact numbers would be longer than about
// longest bits. Each node may then leak 2^-longest, and each large class 2^-precision.
func AtLeast(b *work.Budget, nodes []Node, wanted []int32, longest, precision int) (visits []big.Int, den *big.Int, err error) {
	s := newSweep(b)
	defer s.recycle()
	s.longest, s.precision = longest, precision
	return s.visits(nodes, wanted)
}

// rounds reports whether to round the shares of a class rather than multiply the
// denominator by a factor. If so, it returns by how much the denominator must still grow.
func (s *sweep) rounds(c class, factor nat) (by nat, ok bool) {
	if s.longest == 0 {
		return by, false
	}
	needed := s.needed(c)
	if s.den().bitLen()+factor.bitLen() <= needed {
		return by, false
	}
	return s.shortfall(needed), true
}

// needed returns the bits of a denominator at which one share of any member is negligible.
func (s *sweep) needed(c class) (n int) {
	for _, v := range s.members(c) {
		n = max(n, s.nodes[v].den().bitLen())
	}
	return n + s.longest
}

// shortfall returns a power of two that brings the denominator to so many bits.
func (s *sweep) shortfall(n int) (factor nat) {
	if n <= s.den().bitLen() {
		return one
	}
	s.store(&factor, s.buffer().Lsh(s.x.SetInt64(1), uint(n-s.den().bitLen())))
	return factor
}

// roundDown divides some shares by den, which it keeps, in a denominator that grows by a factor.
func (s *sweep) roundDown(shares []nat, den, factor nat) {
	var rem nat
	for i := range shares {
		if factor != one {
			s.mul(&shares[i], shares[i], factor)
		}
		s.quoRem(&shares[i], &rem, shares[i], den)
	}
	s.release(&rem)
	s.release(&den)
	if factor != one {
		s.rescale(factor)
	}
}

// liftPasses is how many passes of circulate are worth risking on a lift.
const liftPasses = 200

// liftOrCirculate sets the shares of a large class, if they may be rounded. Lifting suits a
// long, thin class, in which a walk stays long; circulating suits one that is soon left.
func (s *sweep) liftOrCirculate(c class) {
	entered := make([]nat, c.size())
	for i, v := range s.members(c) {
		s.mul(&entered[i], *s.at(v), one)
	}
	restore := s.budget.Restrict(liftPasses * s.steps(c) * 2 * work.Call)
	den := s.lift(c)
	restore()
	if work.Spent(s.err) {
		s.err = nil
		for i, v := range s.members(c) {
			s.release(&s.shares[i])
			s.mul(s.at(v), entered[i], one)
		}
		s.circulate(c)
	} else {
		s.settle(c, den)
	}
	for i := range entered {
		s.release(&entered[i])
	}
}

// circulate passes the mass of each member on to the others in turn, as Gauss and Seidel
// would, until next to none is left. What is too little for a whole share waits for more.
func (s *sweep) circulate(c class) {
	if factor := s.shortfall(s.needed(c)); factor != one {
		s.rescale(factor)
	}
	negligible := s.den().bitLen() - s.precision - bits.Len(uint(c.size())) - 1
	var share nat
	for busy := true; busy && s.err == nil; {
		busy = false
		for i, v := range s.members(c) {
			n, m := &s.nodes[v], s.at(v)
			s.spend(nodeWork)
			if m.bitLen() <= negligible {
				continue
			}
			s.quoRem(&share, m, *m, n.den())
			s.addMul(&s.shares[i], share, one)
			busy = busy || !share.isZero()
			s.spend(wordWork * int64(len(n.Next)))
			for e, to := range n.Next {
				if _, inside := s.index(c, to); inside {
					s.addMul(s.at(to), share, n.weight(e))
				}
			}
		}
	}
	s.release(&share)
	for _, v := range s.members(c) {
		left := s.take(v)
		s.release(&left)
	}
}
