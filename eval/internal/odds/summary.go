package odds

import (
	"errors"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A summary solves an if, a loop or a loop's body on its own, once for each set of
// values that it reads, and then stands in for it as a single step.
//
// That pays when the state has passengers: variables that the statement does not
// read, or only adds to. A throw of Risk depends on the dice, not on the armies.
// And a statement that changes only one variable leaves it an unseen draw, so
// variables that have nothing to do with each other never multiply the states.
type summary struct {
	start, end int  // of its instructions
	body       bool // it is the body of a loop

	reads    []int
	outlive  slotSet // what is live where it ends
	adds     []int   // accumulators, which start from 0 and come back as changes
	writes   slotSet
	replaces slotSet // what it writes on every way through
	exit     int     // the only instruction that it leads to, or -1
	only     int     // the only slot that it changes for that one, or -1
	eager    bool
	rolls    bool
	loops    bool // it holds a while
	carrying bool // there are passengers
	disabled bool
	memo     memo
}

func (b *builder) summarised(at ir.Node, body bool, compile func()) {
	s := &summary{body: body}
	b.emit(instr{op: opEnter, at: at, summary: s})
	s.start = len(b.code)
	compile()
	s.end = len(b.code)
}

// leaves reports whether the statement has ended once control is at pc.
func (s *summary) leaves(r *region, pc int) bool {
	return pc < s.start || pc >= s.end || r.code[pc].op == opReturn || r.code[pc].op == opRestart
}

func (b *builder) describeSummaries() error {
	for pc := range b.code {
		if s := b.code[pc].summary; s != nil {
			if err := b.Budget.Spend(int64(s.end-s.start+1)*int64(100+len(b.vars)/16) + 4*int64(len(b.vars))); err != nil {
				return err
			}
			s.describe(b.region)
		}
	}
	return nil
}

func (s *summary) describe(r *region) {
	touched := r.newSet()
	s.outlive, s.writes, s.exit, s.only = r.newSet(), r.newSet(), -1, -1
	var exits []int
	for pc := s.start; pc < s.end; pc++ {
		in := &r.code[pc]
		if s.leaves(r, pc) {
			continue
		}
		s.rolls, s.disabled = s.rolls || in.x.rolls, s.disabled || in.op == opShow
		s.loops = s.loops || in.back && in.while != nil && in.while.start >= s.start
		for _, u := range in.x.uses {
			touched.add(u.slot)
		}
		if in.op == opAssign && in.slot >= 0 {
			touched.add(in.slot)
			s.writes.add(in.slot)
		}
		for _, next := range r.next(pc) {
			if s.leaves(r, next) && !slices.Contains(exits[max(len(exits)-2, 0):], next) {
				exits = append(exits, next)
				s.outlive.addAll(r.code[next].liveSet)
			}
		}
	}
	accumulators := r.accumulators(s.start, s.end)
	for _, slot := range r.code[s.start-1].liveSet.list() {
		switch {
		case accumulators.has(slot):
			s.adds, s.carrying = append(s.adds, slot), true
		case touched.has(slot):
			s.reads = append(s.reads, slot)
		case slot != r.resultSlot:
			s.carrying = true
		}
	}
	if exits = slices.Compact(exits); len(exits) == 1 {
		s.exit, s.replaces = exits[0], r.newSet()
		for pc := s.start; pc < s.end && r.code[pc].op == opAssign; pc++ {
			if slot := r.code[pc].slot; slot >= 0 {
				s.replaces.add(slot)
			}
		}
		if outputs := s.outputs(r, s.exit); len(outputs) == 1 {
			s.only, s.eager = outputs[0], r.isSeenNext(s.exit, outputs[0])
		}
	}
	// A statement that changes nothing only chooses a way out: a match, say.
	s.disabled = s.disabled || len(s.writes.list()) == 0 || s.only < 0 && !s.carrying
}

// outputs returns the slots that the statement may have changed and that are live
// at pc, where it ends.
func (s *summary) outputs(r *region, pc int) []int {
	return slices.DeleteFunc(slices.Clone(r.liveAt(pc)), func(slot int) bool { return !s.writes.has(slot) })
}

// applies reports whether a summary can stand in for its statement in this state.
// It cannot if the statement would learn something about a draw or a pool that is
// still needed afterwards.
func (run *run) applies(s *summary) bool {
	if s.disabled || s.memo.isUseless() && !run.isTrunk() {
		return false
	}
	random := s.rolls
	for _, slot := range s.reads {
		v := run.slots[slot]
		if _, handle := v.Handle(); handle && v != ir.Unset {
			if random = true; run.names(v) != 0 && !run.unname(s.start-1, slot) || s.outlive.has(slot) && !s.givesBack(slot, run.view(v) != nil) {
				return false
			}
		}
	}
	return random && !slices.ContainsFunc(s.adds, func(slot int) bool { return !run.resultOf(run.slots[slot]).isNumeric() })
}

// givesBack reports whether a summary can hand back an unseen value as one of its
// outputs. A pool that may have been asked about could leave only by being seen.
func (s *summary) givesBack(slot int, pool bool) bool {
	return s.replaces.has(slot) || !pool && s.writes.has(slot)
}

// summarise returns the outcomes of a statement, unless it is better run in place.
// They are the values of its only output, or else tuples of an exit and its outputs.
func (run *run) summarise(s *summary) (r result, ok bool, err error) {
	key := run.push(len(s.reads))
	defer run.pop(len(key))
	for i, slot := range s.reads {
		key[i] = run.slots[slot]
	}
	// A loop solved on its own shares nothing with the same loop entered in another
	// state, and a body's summary multiplies out its steps. Those wait until the
	// same values have come twice.
	atOnce := run.isTrunk() && s.only >= 0 || s.carrying && !s.body && !s.loops
	if !atOnce && s.memo.keys.Find(key...) < 0 {
		if !s.carrying {
			return r, false, nil
		}
		if _, first := run.sighted.Add(append(key[:len(key):len(key)], val.Int(int64(s.start)))...); first {
			return r, false, run.holdGraph(val.RowBytes(key))
		}
	}
	r, err = run.recall(&s.memo, key, func() (result, error) {
		slots := run.push(len(run.slots))
		defer run.pop(len(slots))
		clear(slots)
		for i, slot := range s.reads {
			slots[slot] = key[i]
		}
		r, err := run.solve(run.region, &frame{slots: slots}, s)
		if err == nil && (!run.changesAreNumbers(s, r) || run.multipliesOut(s, r)) {
			s.disabled = true
		}
		return r, err
	})
	if len(s.adds) > 0 && errors.Is(err, ast.ErrRun) { // which may come of starting from 0
		s.disabled, err = true, nil
	}
	return r, !s.disabled, err
}

// multipliesOut reports whether the summary of a loop's body, just solved, has far
// more outcomes than any one of its forks. Two blows of 20 outcomes each are 40 steps
// for each state if they are taken in turn, but 400 if they are taken as one.
func (run *run) multipliesOut(s *summary, r result) bool {
	return s.body && s.only < 0 && r.d != nil && r.d.breadth() > 2*int64(run.lastWidest)
}

// changesAreNumbers reports whether starting the accumulators from 0 was harmless,
// as it is unless they were given tuples.
func (run *run) changesAreNumbers(s *summary, r result) bool {
	if len(s.adds) == 0 || r.isEmpty() {
		return true
	}
	if s.only >= 0 {
		return !slices.Contains(s.adds, s.only) || r.isNumeric()
	}
	outcomes := []val.Value{r.v}
	if r.d != nil {
		outcomes = r.d.table.Values()
	}
	for _, outcome := range outcomes {
		items := outcome.Items()
		for i := 1; i < len(items); i += 2 {
			if slot, _ := items[i].Int64(); slices.Contains(s.adds, int(slot)) && !run.resultOf(items[i+1]).isNumeric() {
				return false
			}
		}
	}
	return true
}

// outcome returns the outcome of a summary that has come to its end at pc.
func (run *run) outcome(s *summary, pc int) (result, error) {
	if s.only >= 0 {
		v, err := run.release(run.frame, run.slots[s.only])
		return run.resultOf(v), err
	}
	items := []val.Value{val.Int(int64(pc))}
	for _, slot := range run.liveAt(pc) {
		if !s.writes.has(slot) {
			continue
		}
		v := run.slots[slot]
		if run.names(v) != 0 { // other outputs may share its dice
			view, err := run.detach(run.frame, run.view(v))
			if err != nil {
				return result{}, err
			}
			v = viewValue(view)
		}
		items = append(items, val.Int(int64(slot)), v)
	}
	return certain(val.Tuple(nil, items)), run.meter.Step(10)
}

// resume takes up an outcome of a summary with several outputs, and returns where
// to go on.
func (run *run) resume(s *summary, outcome val.Value) (pc int, err error) {
	items := outcome.Items()
	for i := 1; i < len(items); i += 2 {
		slot, _ := items[i].Int64()
		v := items[i+1]
		if slices.Contains(s.adds, int(slot)) {
			sum, err := run.operate(rule.Add, run.resultOf(run.slots[slot]), run.resultOf(v))
			if v = sum.v; err == nil && sum.d != nil {
				v, _, err = run.unseen(sum)
			}
			if err != nil {
				return 0, err
			}
		}
		run.slots[slot] = v
	}
	exit, _ := items[0].Int64()
	return int(exit), nil
}
