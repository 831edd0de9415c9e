package explore

import (
	"cmp"
	"slices"

	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// An effect is what a summarised statement comes to: the odds of its only output, or else
// of the number of an exit.
type effect struct {
	odds  outcome.Dist
	exits []exit
}

// An exit is a way in which a statement ends.
type exit struct {
	pc      int
	outputs []output
}

type output struct {
	slot  int
	value val.Value
}

func (x exit) set(slot int, v val.Value) {
	if i := slices.IndexFunc(x.outputs, func(o output) bool { return o.slot == slot }); i >= 0 {
		x.outputs[i].value = v
	}
}

// exits numbers the exits of a run.
type exits struct {
	keys val.Index
	list []exit
}

// applies reports whether a summary can stand in for its statement in this state. It
// cannot if the statement would learn something about a draw or a pool that is still
// needed afterwards.
func (r *run) applies(in *flow.Instr) bool {
	s := in.Summary
	if s == nil {
		return false
	}
	if n := r.note(s.ID); s.Rewards == nil && (n.inPlace || n.effects.IsUseless() && !r.isAlone()) {
		return false
	}
	random := s.Rolls
	for _, slot := range s.Reads {
		v := r.slots[slot]
		if !outcome.IsDraw(v) && !unseen.Is(v) {
			continue
		}
		// A pool that may have been asked about could be given back only by being seen.
		givesBack := s.Replaces.Has(slot) || outcome.IsDraw(v) && s.Writes.Has(slot)
		if s.Outlives.Has(slot) && !givesBack || r.pools.Names(v) != 0 && !r.unname(in, slot) {
			return false
		}
		random = true
	}
	return random
}

func (r *run) unname(in *flow.Instr, slot int) (ok bool) {
	r.slots[slot], ok = r.pools.Unname(r.known, r.slots[slot], r.namesBut(in, slot))
	return ok
}

// summary takes the statement at pc as one step, unless it is better run in place.
func (r *run) summary(pc int) (move, error) {
	in, inPlace := &r.graph.Code[pc], move{pc: pc + 1}
	s := in.Summary
	if !r.applies(in) {
		if s.Rewards != nil { // which are worth a fork
			if i := slices.IndexFunc(s.Reads, func(slot int) bool { return outcome.IsDraw(r.slots[slot]) }); i >= 0 {
				return r.expose(pc, s.Reads[i])
			}
		}
		return inPlace, nil
	}
	key := r.Stack.Push(len(s.Reads) + 1)
	defer r.Stack.Pop(key)
	for i, slot := range s.Reads {
		key[i] = r.narrow(flow.DemandOn(in.Needs, slot), r.slots[slot])
	}
	key[len(s.Reads)] = r.fuel(r.graph.Traits)
	if due, err := r.isDue(s, key); !due || err != nil {
		return inPlace, err
	}
	found, err := r.effectOf(s, key)
	switch {
	case err != nil || r.note(s.ID).inPlace:
		return inPlace, err
	case s.Only == nil:
		return move{kind: forkLeave, pc: pc, odds: found.odds, exits: found.exits}, nil
	case s.Only.Adds:
		found.odds, err = r.Operate(rule.Add, r.Open(r.slots[s.Only.Slot]), found.odds)
		if err != nil {
			return inPlace, err
		}
	}
	return r.assign(in, found.odds, *s.Only, s.Exit)
}

// isDue reports whether to solve a statement on its own now. A loop that is solved so
// shares nothing with the same loop entered in another state, and a body's summary
// multiplies out its steps. Those wait until the same values have come twice.
func (r *run) isDue(s *flow.Summary, key []val.Value) (bool, error) {
	switch {
	case s.Rewards != nil, r.isAlone() && s.Only != nil, s.Spares && !s.Body && !s.Loops, r.note(s.ID).effects.Has(key):
		return true, nil
	case !s.Spares:
		return false, nil
	}
	if _, first := r.entered.Add(append(key[:len(key):len(key)], val.Int(int64(s.ID)))...); first {
		return false, r.hold(val.RowBytes(key))
	}
	return true, nil
}

func (r *run) effectOf(s *flow.Summary, key []val.Value) (effect, error) {
	n := r.note(s.ID)
	found, known, err := n.effects.Find(r.Meter, key)
	if known || err != nil {
		return found, err
	}
	if found, err = r.solveAlone(s, key); err != nil || found.odds.Obstacle() != nil || r.IsFull() {
		return found, err
	}
	// Two blows of 20 outcomes each are 40 steps for each state if they are taken in turn,
	// but 400 if they are taken as one.
	if s.Body && s.Only == nil && s.Rewards == nil && found.odds.Breadth() > 2*int64(max(r.Explorer.widest, 1)) {
		n.inPlace = true
	}
	var bytes int64
	for _, x := range found.exits {
		bytes += 32 + 24*int64(len(x.outputs))
		for _, o := range x.outputs {
			bytes += o.value.Bytes()
		}
	}
	return found, cmp.Or(r.Keep(found.odds), r.Budget.Hold(bytes), n.effects.Add(r.Meter, key, found))
}

// leave returns the outcome of a summary that has come to its end at pc.
func (r *run) leave(pc int) (outcome.Dist, error) {
	s := r.within
	if s.Only != nil {
		d := r.pools.Release(r.known, r.kept(s.Only.Need), 0)
		if v, certain := d.Value(); certain {
			return r.Open(v), nil
		}
		return d, nil
	}
	x, key := exit{pc: pc}, []val.Value{val.Int(int64(pc))}
	for _, need := range r.graph.Code[pc].Needs {
		if !s.Writes.Has(need.Slot) {
			continue
		}
		v := r.slots[need.Slot]
		if r.hasChain() {
			v = r.kept(need)
		}
		d := r.pools.Detach(r.known, v) // other outputs may share its dice
		if d.Stopped() {
			return d, nil
		}
		v, _ = d.Value()
		x.outputs, key = append(x.outputs, output{need.Slot, v}), append(key, v)
	}
	number, added := r.exits.keys.Add(key...)
	err := r.Meter.Step(10)
	if added && err == nil {
		r.exits.list = append(r.exits.list, x)
		err = r.hold(2 * val.RowBytes(key))
	}
	return outcome.Certain(val.Int(int64(number))), err
}

// resume takes up the outputs of an exit.
func (r *run) resume(s *flow.Summary, x exit) error {
	for _, o := range x.outputs {
		v := o.value
		if slices.Contains(s.Adds, o.slot) {
			sum, err := r.Operate(rule.Add, r.Open(r.slots[o.slot]), r.Open(v))
			if err == nil {
				sum, _, err = r.Defer(sum)
			}
			if err != nil {
				return err
			}
			v, _ = sum.Value()
		}
		r.slots[o.slot] = v
	}
	return nil
}
