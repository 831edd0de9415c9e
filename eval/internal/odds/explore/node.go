package explore

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// nodeSteps is the cost of finding a node, and newNodeSteps of adding one.
const (
	nodeSteps    = 3
	newNodeSteps = 20
	nodeBytes    = 240 // with the room that its lists grow into, and its share of a solver
)

func (r *run) node(row []cell) (int32, error) {
	i, added := r.states.add(row)
	if !added {
		return int32(i), r.Meter.Step(nodeSteps + int64(len(row))/2)
	}
	r.nodes = append(val.Roomy(r.nodes, 1), solve.Node{})
	r.parents = append(val.Roomy(r.parents, 1), int32(r.expanded-1))
	switch row[0] {
	case valueEnd, restartEnd:
		r.ends = append(r.ends, int32(i))
	case paying:
		r.paying = append(r.paying, int32(i))
	}
	bytes := nodeBytes + 8*int64(len(row)) + r.states.bytes
	r.states.bytes = 0
	return int32(i), cmp.Or(r.Meter.Step(newNodeSteps+int64(len(row))), r.hold(bytes))
}

// instrOf returns the instruction of a node, or nil if it is no state.
func (r *run) instrOf(node int) *flow.Instr {
	if place := r.states.row(node)[0]; place < entry {
		return &r.graph.Code[place]
	}
	return nil
}

func (r *run) isEnd(node int) bool { return r.states.row(node)[0] >= restartEnd }

// owns reports whether a slot has its true value, and any change to it will last. Only
// then may it be narrowed.
func (r *run) owns(slot int) bool { return r.within == nil || r.within.Owns.Has(slot) }

// kept returns as much of a slot as a state keeps.
func (r *run) kept(need flow.Need) val.Value {
	switch v := r.slots[need.Slot]; {
	case r.owns(need.Slot):
		return r.narrow(need.Demand, v)
	case r.collects(need.Slot):
		return val.Value{}
	default:
		return v
	}
}

// nodeAt returns the node of the present state.
func (r *run) nodeAt(pc int) (int32, error) {
	in := &r.graph.Code[pc]
	if r.known != 0 {
		if err := r.lumpPools(in); err != nil {
			return 0, err
		}
		if _, err := r.forgetDead(in); err != nil {
			return 0, err
		}
	}
	r.row = append(r.row[:0], cell(pc), cell(r.known))
	for _, need := range in.Needs {
		r.row = append(r.row, r.states.pack(r.kept(need)))
	}
	for _, group := range in.Shifts {
		r.shift(in, group)
	}
	return r.node(r.row)
}

// lumpPools lets each unseen pool forget its faces past an end of what is demanded of them.
func (r *run) lumpPools(in *flow.Instr) (err error) {
	for _, need := range in.Needs {
		slot := need.Slot
		if !need.Demand.Is(flow.Faces) || !need.Demand.Parts[0].Is(flow.Window) || !r.owns(slot) {
			continue
		}
		window := need.Demand.Parts[0].Range
		for _, end := range []float64{window.Low, window.High} {
			names := r.pools.Names(r.slots[slot])
			if math.IsInf(end, 0) || names == 0 || names&r.namesBut(in, slot) != 0 {
				continue
			}
			face := val.Int(int64(end))
			r.slots[slot], err = r.pools.Lump(r.known, r.slots[slot], face, func(v val.Value) bool { return window.Clamp(v) == face })
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// shift lowers a group of differences in the row, until one of them is at its floor.
func (r *run) shift(in *flow.Instr, group []flow.Need) {
	amount := flow.Lowering(group, r.slots)
	if amount.IsZero() || slices.ContainsFunc(group, func(need flow.Need) bool { return !r.owns(need.Slot) }) {
		return
	}
	for i, need := range in.Needs {
		if flow.DemandOn(group, need.Slot) != nil {
			r.row[2+i] = r.states.pack(val.Minus(r.slots[need.Slot], amount))
		}
	}
}

// restore makes a row the present state, and returns its place.
func (r *run) restore(row []cell) (pc int) {
	r.known = unseen.Knowledge(row[1])
	for i, need := range r.graph.Code[row[0]].Needs {
		r.slots[need.Slot] = r.states.unpack(row[2+i])
	}
	return int(row[0])
}

// forgetDead forgets the dice that no live slot refers to, and returns the names that
// are still in use.
func (r *run) forgetDead(in *flow.Instr) (inUse unseen.Names, err error) {
	r.known, inUse, err = r.pools.About(r.known, r.namesBut(in, -1))
	return inUse, err
}

// namesBut returns the dice that a caller or a live slot refers to, leaving out one slot.
func (r *run) namesBut(in *flow.Instr, slot int) unseen.Names {
	names := r.borrowed
	for _, need := range in.Needs {
		if need.Slot != slot {
			names |= r.pools.Names(r.slots[need.Slot])
		}
	}
	return names
}

// solve returns what the chain comes to.
func (r *run) solve() (outcome.Dist, error) {
	r.config.Profile.solving(r)
	wanted := slices.Clone(r.ends)
	for _, o := range r.observed {
		wanted = append(wanted, o.node)
	}
	var visits solve.Vector
	var err error
	if r.rewards() != nil {
		visits, err = r.collect()
	} else {
		visits, err = r.Visits(r.partial, r.nodes, wanted)
	}
	if errors.Is(err, solve.ErrTrapped) {
		err = r.endless(solve.Trap(r.nodes))
	}
	if err != nil {
		return outcome.Dist{}, err
	}
	var outcomes table.Builder
	den := visits.Den
	for i, node := range r.ends {
		if row := r.states.row(int(node)); row[0] == valueEnd {
			outcomes.Add(r.states.unpack(row[1]), &visits.Nums[i])
		} else { // starting again is the same as leaving those paths out
			den = new(big.Int).Sub(den, &visits.Nums[i])
		}
	}
	if den.Sign() == 0 {
		return outcome.Dist{}, neverHolds(r.graph.Given)
	}
	if err := cmp.Or(r.Meter.Step(50+10*int64(len(r.ends))), r.report(visits.Nums[len(r.ends):], den)); err != nil {
		return outcome.Dist{}, err
	}
	odds := outcome.Listed(outcomes.Table(den))
	if slices.ContainsFunc(odds.Handles(), outcome.IsDraw) {
		return r.Bind(odds, func(v val.Value) (outcome.Dist, error) { return r.Open(v), nil })
	}
	return odds, nil
}

func neverHolds(given *ir.Given) error {
	return given.Error(rule.Hinted("this given can never hold, so the run would never end", "no roll meets its condition"))
}
