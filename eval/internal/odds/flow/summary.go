package flow

import "slices"

// A Summary describes an if, a loop or the body of one that can be solved on its own,
// once for each set of values that it reads, and then be taken as a single step.
//
// That pays when the state has variables that the statement does not read, or only
// adds to. A throw of Risk depends on the dice, not on the armies. And a statement that
// changes only one variable can leave it an unseen draw, so variables that have nothing
// to do with each other never multiply the states.
type Summary struct {
	ID         int
	Start, End int
	Body       bool // it is the body of a loop, or of an arm of an if
	Rolls      bool
	Loops      bool // it holds a while
	Spares     bool // some live variable need not be in its states

	Reads []int // the slots that it takes
	// Adds are slots that it only adds to. They start from 0, and come back as changes, to
	// which the demand on the slot does not apply.
	// Those that are also Rewards are in none of its states: the solver adds them up.
	Adds    []int
	Rewards []Need
	// Owns has the other slots that it writes. Only those may be narrowed within it.
	Owns, Writes Set
	Replaces     Set // what it writes before anything else
	Outlives     Set // what is live where it ends

	// If it leads to only one place and changes only one slot, Only is that.
	Only *Store
	Exit int

	inside []bool
}

// Leaves reports whether the statement has ended once control is at pc.
func (s *Summary) Leaves(pc int) bool { return pc < s.Start || pc >= s.End || !s.inside[pc-s.Start] }

// findInside leaves out the code that can only return or start again.
func (s *Summary) findInside(g *Graph) {
	s.inside = make([]bool, s.End-s.Start)
	for pc := s.End - 1; pc >= s.Start; pc-- {
		s.inside[pc-s.Start] = slices.ContainsFunc(g.next(pc), func(next int) bool {
			return next <= pc || next >= s.End || s.inside[next-s.Start]
		})
	}
}

// A survey is what the instructions of a statement do with each slot.
type survey struct {
	added, touched Set // touched is in any other way
	narrowed       Set
	exits          []int
	shows          bool
}

func (b *builder) survey(s *Summary) (found survey) {
	for pc := s.Start; pc < s.End; pc++ {
		in := &b.Code[pc]
		if s.Leaves(pc) {
			continue
		}
		s.Loops = s.Loops || in.Loop != nil && in.Loop.Start >= s.Start && in.Loop.At.IsWhile()
		if in.Op == Show {
			found.shows = true
		} else if in.X != nil {
			s.Rolls = s.Rolls || in.X.Rolls
			for _, use := range in.X.Uses {
				if !in.Store.Adds || use.Slot != in.Store.Slot {
					found.touched.add(use.Slot)
				}
			}
		}
		if in.Store.Demand != nil {
			b.surveyStore(s, in.Store, &found)
		}
		for _, next := range b.next(pc) {
			if s.Leaves(next) {
				found.exits = append(found.exits, next)
			}
		}
	}
	slices.Sort(found.exits)
	found.exits = slices.Compact(found.exits)
	return found
}

func (b *builder) surveyStore(s *Summary, store Store, found *survey) {
	s.Writes.add(store.Slot)
	if store.Adds {
		found.added.add(store.Slot)
	} else {
		found.touched.add(store.Slot)
	}
	if b.isNarrowedToFew(store.Need) {
		found.narrowed.add(store.Slot)
	}
}

// describe fills in a summary, and reports whether it can be of use.
func (b *builder) describe(s *Summary) bool {
	enter := &b.Code[s.Start-1]
	b.spend(instrWork*int64(s.End-s.Start)+needWork*int64(len(b.Vars)), int64(s.End-s.Start+len(b.Vars)))
	s.findInside(b.Graph)
	found := b.survey(s)
	for _, need := range enter.Needs {
		// A while has few states only if it narrows the counters that it can.
		switch slot := need.Slot; {
		case found.touched.Has(slot) || s.Loops && found.narrowed.Has(slot):
			s.Reads = append(s.Reads, slot)
		case found.added.Has(slot):
			s.Adds, s.Spares = append(s.Adds, slot), true
		case b.wanted == nil || slot != b.Results:
			s.Spares = true
		}
	}
	for slot := range b.Vars {
		if s.Writes.Has(slot) && !slices.Contains(s.Adds, slot) {
			s.Owns.add(slot)
		}
	}
	if first := &b.Code[s.Start]; !s.Body && first.While != nil && first.While.Start == s.Start {
		for _, slot := range s.Adds {
			first.While.Counters.add(slot)
		}
	}
	b.findRewards(s)
	b.describeExits(s, found.exits)
	// A statement that changes nothing only chooses a way out: a match, say.
	return !s.Leaves(s.Start) && !found.shows && s.Writes != nil && (s.Only != nil || s.Spares)
}

// findRewards leaves out rewards whose variance is wanted, if there are several: that of
// their sum depends on how they vary together.
func (b *builder) findRewards(s *Summary) {
	for _, slot := range s.Adds {
		if d := DemandOn(b.Code[s.Start].Needs, slot); s.Loops && d.Is(Reward) {
			s.Rewards = append(s.Rewards, Need{slot, d})
		}
	}
	if len(s.Rewards) > 1 && slices.ContainsFunc(s.Rewards, func(n Need) bool { return n.Demand.Order > 1 }) {
		s.Rewards = nil
	}
}

func (b *builder) describeExits(s *Summary, exits []int) {
	var outputs []int
	for _, exit := range exits {
		b.spend(needWork*int64(len(b.Code[exit].Needs)), 0)
		for _, need := range b.Code[exit].Needs {
			s.Outlives.add(need.Slot)
			if s.Writes.Has(need.Slot) {
				outputs = append(outputs, need.Slot)
			}
		}
	}
	if len(exits) != 1 {
		return
	}
	for pc := s.Start; pc < s.End && b.Code[pc].Op == Assign; pc++ {
		if store := b.Code[pc].Store; store.Demand != nil {
			s.Replaces.add(store.Slot)
		}
	}
	if len(outputs) == 1 && s.Rewards == nil {
		s.Exit, s.Only = exits[0], new(b.store(s.Start-1, exits[0], outputs[0], slices.Contains(s.Adds, outputs[0])))
	}
}
