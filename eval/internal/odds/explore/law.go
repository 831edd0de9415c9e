package explore

import (
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/phase"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/val"
)

// A while whose only output is a count need not have the count in its states. With that as a
// reward it may have few, and their chain is the law of the count.

// searchWork bounds the search for an end to those states.
const searchWork = 1 << 25

// solveAlone returns the effect of a summary that starts with some values.
func (r *run) solveAlone(s *flow.Summary, key []val.Value) (effect, error) {
	if s.Only != nil && s.Only.Adds && s.Loops && r.config.Depth == nil && !slices.Contains(r.results.lawless, s) {
		law, err := r.lawOf(s, key)
		if err != nil && !isOverLimit(err) {
			return effect{}, err
		}
		if law != nil {
			odds, err := r.OfLaw(law, 0)
			return effect{odds: odds}, err
		}
		r.results.lawless = append(r.results.lawless, s)
	}
	f := r.frameFor(s, key)
	defer r.Stack.Pop(f.slots)
	return r.run(r.graph, &f, s)
}

// frameFor pushes the variables with which a summary starts, which its user must pop.
func (r *run) frameFor(s *flow.Summary, key []val.Value) frame {
	f := frame{slots: r.Stack.Push(len(r.slots))}
	clear(f.slots)
	for i, slot := range s.Reads {
		f.slots[slot] = key[i]
	}
	return f
}

func (r *run) lawOf(s *flow.Summary, key []val.Value) (*phase.Law, error) {
	rewarded := *s
	rewarded.Only, rewarded.Rewards = nil, []flow.Need{{Slot: s.Only.Slot, Demand: flow.RewardOf(1)}}
	f := r.frameFor(s, key)
	defer r.Stack.Pop(f.slots)
	defer r.Budget.Restrict(min(searchWork, r.Budget.Left()/8))()
	counting := run{Explorer: r.Explorer, frame: &f, graph: r.graph, within: &rewarded}
	defer counting.close(r.config.Profile.working())
	return counting.law()
}

// law builds the whole chain, and returns the law of its one reward, or nil.
func (r *run) law() (*phase.Law, error) {
	var m move
	pc, err := r.advance(r.within.Start, true, &m)
	if err != nil || m.kind == finish || m.kind == restart {
		return nil, err
	}
	if err = r.begin(pc, &m); err == nil {
		_, err = r.expandUntil(math.MaxInt64)
	}
	if err != nil || r.isBlocked() {
		return nil, err
	}
	if trapped := solve.Trap(r.nodes); trapped >= 0 {
		return nil, r.endless(trapped)
	}
	states := make([]phase.State, len(r.nodes))
	for i, node := range r.nodes {
		if r.isEnd(i) {
			node.Next = []int32{phase.End}
		}
		if node.Leak(new(big.Int)).Sign() != 0 {
			return nil, nil
		}
		states[i] = phase.State{Node: node, Gains: make([]val.Value, len(node.Next))}
	}
	detours := make([]phase.Detour, len(r.paying))
	for i, node := range r.paying {
		pay := r.paid(node, 0)
		if !pay.IsNumeric() || pay.Bounds().Low < 0 {
			return nil, nil
		}
		detours[i] = phase.Detour{From: node, Gain: pay.Law()}
	}
	return phase.Walk(states, detours...), r.Meter.Step(10 * int64(len(states)))
}
