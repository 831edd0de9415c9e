package solve

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/dice/dice/internal/core/work"
)

// A sweep moves the probability through a graph, exactly, one class at a time.
//
// Let x(v) be the visits to node v, and call y(v) = x(v)/Den(v) its share: a
// step of weight w carries the mass w·y(v). A node is visited as often as mass
// arrives, so if m(v) has come from earlier classes, the shares of a class obey
//
//	Den(v)·y(v) − Σ w(u→v)·y(u) = m(v)
//
// summed over its members u. That system has whole coefficients. The running
// denominator grows by the least factor that makes the shares whole too, and
// after that every step costs one multiplication and one addition.
type sweep struct {
	graph
	ledger
	shares     []nat // of the members of the class in hand
	edgesLeft  int64
	smallClass int // the most members that eliminate is used for

	longest, precision int // of AtLeast, or 0

	// Scratch space for eliminate.
	matrix, minors []nat
	levels         []int
}

// smallClass is where lifting takes over from elimination. It is a compromise:
// lifting is already three times faster here if every member steps to every
// other, and still several times slower on the sparse classes that loops make.
const smallClass = 32

const (
	sweepBytes  = graphBytes + 24 // for each node: the graph and a mass
	epochBytes  = 56
	bufferBytes = 64 // a big.Int and its spare capacity

	// Tiny chains are solved in great numbers, and would spend most of their time
	// allocating. Past these sizes that is not so, and a pool would hoard memory.
	maxPooledNodes = 1024
	maxPooledWords = 64
)

var sweeps sync.Pool

func newSweep(b *work.Budget) *sweep {
	s, ok := sweeps.Get().(*sweep)
	if !ok {
		s = new(sweep)
	}
	s.budget, s.live, s.smallClass, s.longest = b, 0, smallClass, 0
	return s
}

func (s *sweep) recycle() {
	if s.err == nil && len(s.nodes) <= maxPooledNodes && s.den().words() <= maxPooledWords {
		s.nodes, s.budget = nil, nil
		sweeps.Put(s)
	}
}

func (s *sweep) visits(nodes []Node, wanted []int32) ([]big.Int, *big.Int, error) {
	s.err = s.budget.Fits(int64(len(nodes)) * sweepBytes)
	if s.err != nil {
		return nil, nil, s.err
	}
	s.err = s.prepare(s.budget, nodes)
	if s.err != nil {
		return nil, nil, s.err
	}
	s.open(len(nodes))
	for _, v := range wanted {
		s.masses[v].wanted = true
	}
	s.edgesLeft = s.edges
	for c := range s.classes() {
		s.cross(c)
		if s.err != nil {
			return nil, nil, s.err
		}
	}
	return s.results(wanted)
}

// cross moves the mass that has entered a class to the nodes beyond it. Wanted
// members are left holding their visits.
func (s *sweep) cross(c class) {
	if c.size() == 1 {
		s.crossNode(c)
		return
	}
	s.shares = zeroed(s.shares, c.size())
	switch {
	case c.size() <= s.smallClass:
		s.settle(c, s.eliminate(c))
	case s.longest == 0:
		s.settle(c, s.lift(c))
	default:
		s.liftOrCirculate(c)
	}
	for i, v := range s.members(c) {
		s.push(c, v, &s.shares[i])
	}
}

// crossNode is cross for a class of one, whose system is a single division.
func (s *sweep) crossNode(c class) {
	v := s.order[c.start]
	n := &s.nodes[v]
	if len(n.Next) == 0 && s.masses[v].wanted {
		return
	}
	var pivot, share, rem nat
	m := s.take(v)
	s.diagonal(&pivot, v)
	if pivot == one || len(n.Next) == 0 {
		s.release(&pivot)
		s.push(c, v, &m)
		return
	}
	if by, ok := s.rounds(c, pivot); ok {
		s.shares = append(s.shares[:0], m)
		s.roundDown(s.shares, pivot, by)
		s.push(c, v, &s.shares[0])
		return
	}
	s.quoRem(&share, &rem, m, pivot)
	if !rem.isZero() {
		// With g = gcd(rem, pivot), m/pivot = (m/g) / (pivot/g) in lowest terms.
		s.gcd(&rem, rem, pivot)
		s.divide(&m, rem)
		s.divide(&pivot, rem)
		s.rescale(pivot)
		share, m, pivot = m, share, nat{}
	}
	s.release(&m)
	s.release(&rem)
	s.release(&pivot)
	s.push(c, v, &share)
}

// diagonal sets z to the coefficient of a node's share in its own equation.
func (s *sweep) diagonal(z *nat, v int32) {
	n := &s.nodes[v]
	s.mul(z, n.den(), one)
	for i, to := range n.Next {
		if to == v {
			s.subMul(z, n.weight(i), one)
		}
	}
}

// matters reports whether a member's share will be used.
func (s *sweep) matters(c class, v int32) bool { return s.masses[v].wanted || s.leaves(c, v) }

// settle makes the shares whole, given that they are over den, which it keeps.
func (s *sweep) settle(c class, den nat) {
	if by, ok := s.rounds(c, den); ok {
		s.roundDown(s.shares, den, by)
		return
	}
	var common, quo, rem nat
	s.mul(&common, den, one)
	for i := 0; i < len(s.shares) && common != one; i++ {
		s.quoRem(&quo, &rem, s.shares[i], common)
		s.gcd(&common, rem, common)
	}
	for i := range s.shares {
		s.divide(&s.shares[i], common)
	}
	s.divide(&den, common)
	if den != one {
		s.rescale(den)
	}
	s.release(&common)
	s.release(&quo)
	s.release(&rem)
}

// push sends a member's share along its steps out of the class, and releases it.
func (s *sweep) push(c class, v int32, share *nat) {
	n := &s.nodes[v]
	steps := int64(len(n.Next))
	s.spend(nodeWork + wordWork*steps)
	if share.big != nil || s.den().big != nil {
		s.lookAhead(share.words(), steps)
	}
	s.edgesLeft -= steps
	for i, to := range n.Next {
		if s.err != nil {
			return
		}
		if _, inside := s.index(c, to); !inside {
			s.addMul(s.at(to), *share, n.weight(i))
		}
	}
	if s.masses[v].wanted {
		s.mul(s.at(v), *share, n.den())
	}
	s.release(share)
}

// lookAhead fails if there is no room to push a share of so many words, or no
// hope of finishing. Masses grow with the denominator, so the steps that are left
// will hardly cost less than a quarter of what this one does.
func (s *sweep) lookAhead(words, steps int64) {
	s.reserve(min(steps, int64(len(s.nodes))), words, 0)
	if s.err == nil {
		s.err = s.budget.Afford(s.edgesLeft * words / 4)
	}
}

// reserve reports whether there is room for so many more numbers, of so many
// words or the size of the denominator, and so many bytes besides.
func (s *sweep) reserve(numbers, words, bytes int64) bool {
	if s.err == nil {
		each := bufferBytes + 8*max(words, s.den().words())
		bytes += int64(len(s.nodes))*sweepBytes + int64(len(s.epochs))*epochBytes
		s.err = s.budget.Fits(bytes + (s.live+numbers)*each)
	}
	return s.err == nil
}

// results hands over the masses of the wanted nodes, and the denominator. Those
// that fit a word share one allocation. There must be room for the caller to make a table of them.
func (s *sweep) results(wanted []int32) ([]big.Int, *big.Int, error) {
	count := len(wanted)
	if !s.reserve(3*int64(count), 0, 0) || !s.spend(nodeWork*int64(count)) {
		return nil, nil, s.err
	}
	const perWord = 64 / bits.UintSize
	out, slab := make([]big.Int, count+1), make([]big.Word, (count+1)*perWord)
	set := func(i int, x nat) {
		if x.big == nil {
			out[i].SetBits(slab[i*perWord : i*perWord : (i+1)*perWord]).SetUint64(x.word)
		} else if s.spend(work.Call + 2*x.words()) {
			out[i].Set(x.big)
		}
	}
	if s.den().big != nil {
		s.updateRatios()
	}
	for i, v := range wanted {
		set(i, *s.at(v))
	}
	set(count, s.den())
	if s.err != nil {
		return nil, nil, s.err
	}
	return out[:count:count], &out[count], nil
}
