package explore

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/val"
)

// A summary's rewards are in none of its states. They are 0 at each node, and a step
// that has added to them goes through a paying node, where the solver collects them.

func (r *run) rewards() []flow.Need {
	if r.within == nil {
		return nil
	}
	return r.within.Rewards
}

func (r *run) collects(slot int) bool { return flow.DemandOn(r.rewards(), slot) != nil }

// pay returns the node for going to another with the rewards that are live at pc.
func (r *run) pay(pc int, to int32) (int32, error) {
	r.row = append(r.row[:0], paying, cell(to))
	pays := false
	for _, reward := range r.rewards() {
		var amount val.Value
		if flow.DemandOn(r.graph.Code[pc].Needs, reward.Slot) != nil {
			amount = r.slots[reward.Slot]
		}
		r.row, pays = append(r.row, r.states.pack(amount)), pays || !amount.IsZero()
	}
	if !pays {
		return to, nil
	}
	return r.node(r.row)
}

// paid returns one of the rewards of a paying node.
func (r *run) paid(node int32, reward int) outcome.Dist {
	return r.Open(r.states.unpack(r.states.row(int(node))[2+reward]))
}

// expandPaying loses the paths on which a reward was not followed.
func (r *run) expandPaying(node int) error {
	step := solve.Node{Next: []int32{int32(r.states.row(node)[1])}}
	mass := big.NewRat(1, 1)
	for i := range r.rewards() {
		if paid := r.paid(int32(node), i); paid.Tail().Kind != outcome.None {
			m, err := r.Moments(paid)
			if err != nil {
				return err
			}
			mass.Mul(mass, m.Mass)
			step.Weights, step.Den = []big.Int{*mass.Num()}, mass.Denom()
		}
	}
	r.nodes[node] = step
	return nil
}

// collect returns the chance of each end, and gives each exit its rewards.
func (r *run) collect() (solve.Vector, error) {
	rewards := make([]solve.Reward, len(r.rewards()))
	for i, need := range r.rewards() {
		for _, node := range r.paying {
			m, err := r.Moments(r.paid(node, i))
			if err != nil {
				return solve.Vector{}, err
			}
			rewards[i].Means = append(rewards[i].Means, m.Mean)
			if need.Demand.Order > 1 {
				square := new(big.Rat).Mul(m.Mean, m.Mean)
				rewards[i].Squares = append(rewards[i].Squares, square.Add(square, m.Variance))
			}
		}
	}
	chances, sums, err := solve.Collect(r.Budget, r.nodes, r.ends, r.paying, rewards)
	for end := 0; end < len(r.ends) && err == nil; end++ {
		number, _ := r.states.unpack(r.states.row(int(r.ends[end]))[1]).Int64()
		for i := 0; i < len(sums) && err == nil; i++ {
			var total outcome.Dist
			if total, err = r.Given(chances.At(end), sums[i].Total.At(end), sums[i].Square.At(end)); err == nil {
				total, _, err = r.Defer(total)
			}
			handle, _ := total.Value()
			r.exits.list[number].set(r.rewards()[i].Slot, handle)
		}
	}
	return chances, err
}
