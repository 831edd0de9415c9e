package odds

import (
	"math/bits"
	"slices"
)

// A slotSet is a set of slots. All those of a region have the same length.
type slotSet []uint64

func (r *region) newSet() slotSet { return make(slotSet, len(r.vars)/64+1) }

func (s slotSet) has(slot int) bool { return s != nil && s[slot/64]>>(slot%64)&1 != 0 }
func (s slotSet) add(slot int)      { s[slot/64] |= 1 << (slot % 64) }
func (s slotSet) remove(slot int)   { s[slot/64] &^= 1 << (slot % 64) }

func (s slotSet) addAll(t slotSet) {
	for i, word := range t {
		s[i] |= word
	}
}

func (s slotSet) list() []int {
	list := []int{}
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			list = append(list, 64*i+bits.TrailingZeros64(word))
		}
	}
	return list
}

// next returns the instructions that may follow the one at pc.
func (r *region) next(pc int) []int {
	switch in := &r.code[pc]; in.op {
	case opBranch:
		return []int{pc + 1, in.target}
	case opJump:
		return []int{in.target}
	case opReturn, opRestart:
		return nil
	default:
		return []int{pc + 1}
	}
}

// liveAt returns the slots whose values may still be read at pc.
func (r *region) liveAt(pc int) []int {
	in := &r.code[pc]
	if in.live == nil {
		in.live = in.liveSet.list()
	}
	return in.live
}

// liveAfter fills set with the slots whose present values outlive the
// instruction at pc.
func (r *region) liveAfter(pc int, set slotSet) {
	clear(set)
	for _, next := range r.next(pc) {
		set.addAll(r.code[next].liveSet)
	}
	if in := &r.code[pc]; in.op == opAssign && in.slot >= 0 {
		set.remove(in.slot)
	}
}

// analyse finds the live slots, and what follows from them.
func (b *builder) analyse() error {
	set := b.newSet()
	size := int64(len(b.code)) * int64(len(set))
	if err := b.hold(8*size + 1024*int64(len(b.code))); err != nil {
		return err
	}
	sets := make(slotSet, size)
	for pc := range b.code {
		b.code[pc].liveSet, sets = sets[:len(set)], sets[len(set):]
	}
	// A counter that is only ever added to is live by its own account. Leaving those
	// reads out at first shows which they are.
	if slices.ContainsFunc(b.code, func(in instr) bool { return in.adds }) {
		if err := b.findLive(set, false); err != nil {
			return err
		}
		for pc := range b.code {
			if in := &b.code[pc]; in.adds {
				in.faint = !b.code[pc+1].liveSet.has(in.slot)
			}
		}
	}
	if err := b.findLive(set, true); err != nil {
		return err
	}
	for pc := range b.code {
		b.findSeen(pc, set)
	}
	for pc := range b.code {
		b.findEager(pc)
	}
	for _, l := range b.loops {
		l.counters = b.accumulators(l.start, l.end)
	}
	return b.describeSummaries()
}

// findLive goes backwards through the code until no set of live slots grows.
func (b *builder) findLive(set slotSet, counters bool) error {
	for changed := true; changed; {
		if err := b.Budget.Spend(int64(len(b.code)) * (200 + 4*int64(len(set)))); err != nil {
			return err
		}
		changed = false
		for pc := len(b.code) - 1; pc >= 0; pc-- {
			in := &b.code[pc]
			b.liveAfter(pc, set)
			for _, u := range in.x.uses {
				if counters || !in.adds || u.slot != in.slot || b.code[pc+1].liveSet.has(in.slot) {
					set.add(u.slot)
				}
			}
			if in.op == opShow {
				set.add(b.resultSlot)
			}
			changed = changed || !slices.Equal(set, in.liveSet)
			copy(in.liveSet, set)
		}
	}
	return nil
}

func (b *builder) findSeen(pc int, after slotSet) {
	in := &b.code[pc]
	b.liveAfter(pc, after)
	uses := in.x.uses
	if in.op == opShow {
		uses = in.label.repeated().uses
	}
	for _, u := range uses {
		if !u.once || after.has(u.slot) {
			in.seen = append(in.seen, u.slot)
		}
	}
	if in.op == opAssign && in.slot >= 0 && !b.code[pc+1].liveSet.has(in.slot) {
		in.slot = -1
	}
}

// lookAhead bounds the jumps that findEager follows.
const lookAhead = 8

func (b *builder) findEager(pc int) {
	if in := &b.code[pc]; in.op == opAssign && in.slot >= 0 {
		in.eager = b.isSeenNext(pc+1, in.slot)
	}
}

// isSeenNext reports whether the next instruction that does anything sees a slot.
func (r *region) isSeenNext(pc, slot int) bool {
	for range lookAhead {
		switch in := &r.code[pc]; in.op {
		case opJump:
			pc = in.target
		case opEnter:
			pc++
		default:
			return slices.Contains(in.seen, slot)
		}
	}
	return false
}

// accumulators returns the slots that the instructions from start up to end only
// add to. A return among them does not count: it has left.
func (r *region) accumulators(start, end int) slotSet {
	added, other := r.newSet(), r.newSet()
	for _, in := range r.code[start:end] {
		if in.op == opReturn {
			continue
		}
		adds := in.op == opAssign && in.adds && in.slot >= 0
		if adds {
			added.add(in.slot)
		} else if in.op == opAssign && in.slot >= 0 {
			other.add(in.slot)
		}
		for _, u := range in.x.uses {
			if !adds || u.slot != in.slot {
				other.add(u.slot)
			}
		}
	}
	for i := range added {
		added[i] &^= other[i]
	}
	return added
}
