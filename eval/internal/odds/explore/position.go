package explore

import (
	"cmp"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A run of the rules of a game differs from any other in two ways. At a choice, every die
// that still matters is seen, and the state then gets a node with a step for each option. And
// payoffs are in no state: a step that has made some goes through a paying node.
type game struct {
	decisions []int32
	// opening has the options of the decisions that come before any fork.
	opening map[int32]val.Value
	means   map[val.Value]val.Value // of draws
}

// incomplete is the error of a step of a game whose odds are not all known.
func (r *run) incomplete() error {
	if r.config.Games.HasNear(r.graph.Node) {
		return &rule.Fault{
			Kind: ast.ErrInexact, Cause: ast.ErrLimit, Message: "best play cannot be found, since a game within this one has too many positions for exact play",
			Hint: "make that game smaller, or raise the limit on work",
		}
	}
	return &rule.Fault{
		Kind: ast.ErrInexact, Message: "best play cannot be found, since there is no bound on what this can give",
		Hint: "put a bound on it, with min; or only add it to the aim\nof a pool that explodes, take the count or the total before the choice",
	}
}

// choice returns the next move at a choice: a fork on something that is not seen yet, or the options.
func (r *run) choice(pc int) (move, error) {
	in := &r.graph.Code[pc]
	for _, need := range in.Needs {
		if v := r.slots[need.Slot]; v.Kind() == val.KindHandle && v != ir.Unset && !need.Demand.IsPayoff() {
			d, err := r.reveal(v, need.Demand)
			return move{kind: forkStore, pc: pc, odds: d, slot: need.Slot}, err
		}
	}
	d, err := r.remembered(r.frame, in.X)
	return move{kind: choose, pc: pc + 1, odds: d, slot: in.Store.Slot}, err
}

// reveal returns the odds of a draw or of an unseen pool, as far as a demand tells them apart.
func (r *run) reveal(v val.Value, demand *flow.Demand) (outcome.Dist, error) {
	if !unseen.Is(v) {
		d, err := r.settled(r.Open(v), demand)
		if err != nil {
			return d, err
		}
		return r.lumped(d, demand)
	}
	if demand.Is(flow.Faces) && r.pools.Names(v) == 0 {
		var err error
		if v, err = r.narrowedPool(v, demand); err != nil {
			return outcome.Dist{}, err
		}
	}
	return r.pools.See(r.known, v)
}

// decision gives a node a step for each option of the choice at pc.
func (r *run) decision(node, pc int, m *move) error {
	in := &r.graph.Code[pc]
	options, _ := m.odds.Value()
	if r.isAlone() {
		r.game.opening[int32(node)] = options
	}
	if err := r.hold(4 * int64(1+len(options.Items()))); err != nil {
		return r.placedAt(in, err)
	}
	next, err := r.branches(in, m, options.Items(), val.Value{})
	r.nodes[node], r.game.decisions = solve.Node{Next: next}, append(val.Roomy(r.game.decisions, 1), int32(node))
	return err
}

// position returns the node for going to the present state, by way of its payoffs.
func (r *run) position(pc int) (node int32, err error) {
	in := &r.graph.Code[pc]
	var paid val.Value
	for _, need := range in.Payoffs {
		r.slots[need.Slot] = need.Demand.Pay(r.slots[need.Slot], func(v, worth val.Value) {
			if err == nil && !v.IsZero() {
				paid, err = r.plusPayoff(paid, v, worth)
			}
		})
	}
	if err != nil {
		return 0, r.placedAt(in, err)
	}
	if node, err = r.nodeAt(pc); err != nil || paid.IsZero() {
		return node, err
	}
	return r.node([]cell{paying, cell(node), r.states.pack(paid)})
}

func (r *run) plusPayoff(paid, v, worth val.Value) (_ val.Value, err error) {
	if outcome.IsDraw(v) {
		if _, known := r.game.means[v]; !known {
			mean, err := r.meanOf(r.Open(v))
			if err != nil {
				return paid, err
			}
			r.game.means[v], _ = mean.Value()
		}
		v = r.game.means[v]
	}
	if v, err = rule.Mul.Apply(r.Meter, v, worth); err != nil {
		return paid, err
	}
	return rule.Add.Apply(r.Meter, paid, v)
}

// meanOf returns the exact mean of d, for certain.
func (r *run) meanOf(d outcome.Dist) (outcome.Dist, error) {
	if v, certain := d.Value(); certain {
		return outcome.Certain(v.AsNumber()), nil
	}
	m, err := r.Moments(d)
	if err != nil || m.Missing() > 0 {
		return d, cmp.Or(err, r.incomplete())
	}
	return outcome.Certain(val.Rat(m.Mean)), nil
}
