package explore

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A while may have no end of states. Each time the work doubles, search solves the chain
// so far in floats. Once the states that it has not expanded are unlikely enough, the
// rest can be left out: the floats only choose what to follow, and what remains is then
// found exactly.
//
// Exact odds are better, though. So unless the states plainly go on for ever, it first
// spends a little more in the hope of reaching their end. A number that has outgrown
// a machine word ends that hope.
const (
	firstLook = 1 << 21 // units of work
	trapLook  = 1 << 24
	hopeShare = 40       // of the work limit
	likely    = 1.0 / 16 // while so much is unexpanded, the next look can wait
)

func (r *run) search() error {
	if !r.hasWhile() {
		_, err := r.expandUntil(math.MaxInt64)
		return err
	}
	start := r.Budget.Spent()
	look := int64(firstLook)
	if r.hasFewStates() && !r.config.Endless[r.graph.Node] { // which are worth the hope from the start
		look = max(look, r.Meter.Limits.OddsWork/hopeShare)
	}
	for {
		done, failed := r.expandUntil(start + look)
		if done || failed != nil && !isOverLimit(failed) {
			return failed
		}
		visits, err := solve.Approximate(r.Budget, r.nodes)
		if errors.Is(err, solve.ErrTrapped) {
			return r.endless(solve.Trap(r.nodes))
		}
		if err == nil && r.unexpanded(visits) <= r.tolerance()/2 {
			return r.truncate(visits, failed == nil, r.Budget.Spent()-start)
		}
		if err = cmp.Or(failed, err); err == nil && r.Budget.Spent()-start > min(trapLook, r.Meter.Limits.OddsWork/8) {
			err = r.findTrap()
		}
		if err == nil {
			err = r.config.Probe()
		}
		if err != nil {
			return err
		}
		if look = 2 * (r.Budget.Spent() - start); r.unexpanded(visits) > likely {
			look *= 2
		}
	}
}

// hasFewStates reports whether the facts leave each while finitely many.
func (r *run) hasFewStates() bool {
	return !slices.ContainsFunc(r.graph.Loops, func(l *flow.Loop) bool {
		return l.At.IsWhile() && !l.Finite && (r.within == nil || !r.within.Leaves(l.Start))
	})
}

func (r *run) hasWhile() bool {
	if r.within != nil {
		return r.within.Loops
	}
	return slices.ContainsFunc(r.graph.Loops, func(l *flow.Loop) bool { return l.At.IsWhile() })
}

// isOverLimit reports whether err comes of the size of a state, which an unlikely one may
// be forgiven.
func isOverLimit(err error) bool {
	return work.Spent(err) || errors.Is(err, ast.ErrLimit) && !errors.Is(err, ast.ErrRun)
}

// expandUntil expands nodes until the work reaches a mark, and reports whether there is no
// more to do. A node that fails stays unexpanded.
func (r *run) expandUntil(mark int64) (done bool, err error) {
	for r.expanded < len(r.nodes) && !r.isBlocked() {
		if r.Budget.Spent() >= mark {
			return false, nil
		}
		if err := r.expandNext(); err != nil {
			r.expanded--
			r.nodes[r.expanded] = solve.Node{}
			return false, err
		}
	}
	return true, nil
}

// unexpanded returns the probability of reaching a node that has no steps yet.
func (r *run) unexpanded(visits []float64) (p float64) {
	for node := r.expanded; node < len(visits); node++ {
		if !r.isEnd(node) {
			p += visits[node]
		}
	}
	return p
}

func (r *run) truncate(visits []float64, hopeful bool, spent int64) error {
	expanded, last := r.expanded, r.Budget.Spent()+spent+r.Meter.Limits.OddsWork/hopeShare
	for hopeful = hopeful && !r.config.Endless[r.graph.Node] && !r.counts(); hopeful; {
		done, err := r.expandUntil(min(r.Budget.Spent()+firstLook, last))
		if done || err != nil && !isOverLimit(err) {
			return err
		}
		hopeful = err == nil && r.Budget.Spent() < last && !r.states.hasHuge
		r.config.Endless[r.graph.Node] = !hopeful
	}
	for node := expanded; node < len(r.nodes); node++ {
		if !r.isEnd(node) {
			r.nodes[node] = solve.Cut()
		}
	}
	r.partial = true
	solve.Prune(r.nodes, visits, r.tolerance()/2)
	return nil
}

// control returns the row of a node without the counters of its loop.
func (r *run) control(node int) []cell {
	r.row = append(r.row[:0], r.states.row(node)...)
	if in := r.instrOf(node); in != nil && in.While != nil {
		for i, need := range in.Needs {
			if in.While.Counters.Has(need.Slot) {
				r.row[2+i] = 0
			}
		}
	}
	return r.row
}

// counts reports whether the states plainly have no end: one of the newest was reached
// from another that differs only in its counters, so the same rolls would go on doing that.
func (r *run) counts() bool {
	const tried = 8
	for newest := len(r.nodes) - 1; newest >= max(len(r.nodes)-tried, 0); newest-- {
		var path states
		for node := newest; node >= 0; node = int(r.parents[node]) {
			if _, added := path.add(r.control(node)); !added {
				return true
			}
		}
	}
	return false
}

// findTrap looks for states that a loop cannot leave while its counters run on. It merges
// the states that differ only in those, and looks for a trap in what is left.
func (r *run) findTrap() error {
	if !slices.ContainsFunc(r.graph.Loops, func(l *flow.Loop) bool { return l.Counters != nil }) {
		return nil
	}
	var classes states
	var first []int
	class := make([]int32, len(r.nodes))
	for node := range r.nodes {
		i, added := classes.add(r.control(node))
		class[node] = int32(i)
		if added {
			first = append(first, node)
		}
	}
	merged, steps := make([]solve.Node, len(first)), len(r.nodes)
	for i, node := range first {
		merged[i] = r.nodes[node]
		merged[i].Next = make([]int32, len(merged[i].Next))
		for j, next := range r.nodes[node].Next {
			merged[i].Next[j] = class[next]
		}
		steps += len(merged[i].Next)
	}
	if trapped := solve.Trap(merged); trapped >= 0 {
		return r.endless(first[trapped])
	}
	return r.Meter.Step(2 * int64(steps))
}

// A watch notices a run of certain steps that has come back to where it was. It compares
// each turn with the last one whose number was a power of two (Brent).
type watch struct {
	turns int
	pc    int
	state []val.Value
}

// turn is called at each jump back. In a game, calls and givens jump too.
func (r *run) turn(w *watch, pc int) error {
	const unwatched = 8
	w.turns++
	if w.turns < unwatched {
		return nil
	}
	in := &r.graph.Code[pc]
	if err := r.config.Probe(); err != nil || in.While == nil && r.game == nil {
		return err
	}
	same := w.state != nil && w.pc == pc
	for i := 0; same && i < len(in.Needs); i++ {
		same = in.While != nil && in.While.Counters.Has(in.Needs[i].Slot) || val.Same(w.state[i], r.kept(in.Needs[i]))
	}
	if same {
		return r.endlessAt(in)
	}
	if w.turns&(w.turns-1) == 0 {
		w.pc, w.state = pc, make([]val.Value, len(in.Needs))
		for i, need := range in.Needs {
			w.state[i] = r.kept(need)
		}
	}
	return nil
}

// endless is the error of a chain that can get stuck at a node.
func (r *run) endless(node int) error {
	for r.instrOf(node) == nil {
		node = int(r.nodes[node].Next[0])
	}
	return r.endlessAt(r.instrOf(node))
}

func (r *run) endlessAt(in *flow.Instr) error {
	if given, ok := in.At.(*ir.Given); ok {
		return neverHolds(given)
	}
	if r.game != nil {
		return endlessGame(in, "")
	}
	at := in.At
	if in.While != nil {
		at = in.While.At
	}
	if !ir.Contains[*ir.Again](at) {
		return at.Pos().Error(rule.Hinted("this loop may never end", "it can reach a state that no roll leads out of"))
	}
	return at.Pos().Error(&rule.Fault{
		Kind: ast.ErrRun, Cause: ast.ErrLimit, Hint: "it can reach a call from which no roll leads to a result",
		Message: fmt.Sprintf("this recursion may never end, and so pass the limit of %s calls in progress", rule.Thousands(int64(r.Meter.Limits.Calls))),
	})
}
