package explore

import (
	"math"
	"math/big"

	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/phase"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/val"
)

// A while whose only output is a count has no end of states, so it is truncated. But with
// the count as a reward it may have few, and that chain is the law of the count.

// withLaw returns the truncated odds of such a count with their law, if that takes no more
// work than they did.
func (r *run) withLaw(odds outcome.Dist, s *flow.Summary, key []val.Value, work int64) (outcome.Dist, error) {
	if s.Only == nil || !s.Only.Adds || !s.Loops || odds.Tail().Kind != outcome.Lost || !odds.IsNumeric() || odds.OnlyMoments() || r.config.Depth != nil {
		return odds, nil
	}
	rewarded := *s
	rewarded.Only, rewarded.Rewards = nil, []flow.Need{{Slot: s.Only.Slot, Demand: flow.RewardOf(1)}}
	f := r.frameFor(s, key)
	defer r.Stack.Pop(f.slots)
	defer r.Budget.Restrict(work)()
	counting := run{Explorer: r.Explorer, frame: &f, graph: r.graph, within: &rewarded}
	law, err := counting.law()
	r.Budget.Release(counting.held)
	switch {
	case isOverLimit(err):
		return odds, nil
	case err != nil || law == nil:
		return odds, err
	}
	return outcome.Endless(odds, law, interval.New(0, interval.Inf)), nil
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
