package odds

import (
	"cmp"
	"errors"
	"math"
	"math/big"

	"github.com/dice/dice/ast"
	markov "github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/val"
)

// A while may have no end of states. Each time the work doubles, explore solves
// the graph so far in floats. Once the states that it has not expanded are
// unlikely enough, the rest can be left out: the floats only choose what to
// follow, and what remains is then found exactly.
//
// Exact odds are better, though. So unless the states plainly go on for ever, it
// first spends a little more in the hope of reaching their end.
const (
	firstLook = 1 << 21 // units of work
	trapLook  = 1 << 24
	hopeShare = 40 // of the work limit
)

func (run *run) explore() error {
	start := run.Budget.Spent()
	for look := start + firstLook; ; look = start + 2*(run.Budget.Spent()-start) {
		if !run.unbounded {
			look = math.MaxInt64
		}
		done, failed := run.exploreUntil(look)
		if done || failed != nil && (!run.unbounded || !isOverLimit(failed)) {
			return failed
		}
		visits, err := markov.Approximate(run.Budget, run.nodes)
		if errors.Is(err, markov.ErrTrapped) {
			return run.endless(run.pcOf(markov.Trap(run.nodes)))
		}
		if err == nil && run.unexpanded(visits) <= run.tolerance()/2 {
			return run.truncate(visits, failed == nil, run.Budget.Spent()-start)
		}
		if err = cmp.Or(failed, err); err == nil && run.Budget.Spent()-start > min(trapLook, run.Limits.OddsWork/8) {
			err = run.findTrap()
		}
		if err == nil {
			err = run.probe()
		}
		if err != nil {
			return err
		}
	}
}

// isOverLimit reports whether err comes of the size of a state, which an unlikely
// one may be forgiven.
func isOverLimit(err error) bool { return Spent(err) || errors.Is(err, ast.ErrLimit) }

func (e *Engine) tolerance() float64 { return math.Ldexp(1, -e.precision) }

// exploreUntil expands nodes until the work reaches a mark, and reports whether
// none is left. A node that fails stays unexpanded.
func (run *run) exploreUntil(mark int64) (done bool, err error) {
	for run.expanded < len(run.nodes) {
		if run.Budget.Spent() >= mark {
			return false, nil
		}
		if err := run.expandNext(); err != nil {
			run.expanded--
			run.nodes[run.expanded] = markov.Node{}
			return false, err
		}
	}
	return true, nil
}

// unexpanded returns the probability of reaching a node that has no steps yet.
func (run *run) unexpanded(visits []float64) (p float64) {
	for node := run.expanded; node < len(visits); node++ {
		if !run.isEnd(node) {
			p += visits[node]
		}
	}
	return p
}

func (run *run) truncate(visits []float64, hopeful bool, spent int64) error {
	expanded := run.expanded
	if hopeful && !run.gaveUpOn[run.root] && !run.counts() {
		done, err := run.exploreUntil(run.Budget.Spent() + spent + run.Limits.OddsWork/hopeShare)
		if done || err != nil && !isOverLimit(err) {
			return err
		}
		run.gaveUpOn[run.root] = true
	}
	if run.onlyIfExact {
		return errTruncating
	}
	// A path is lost where it first comes to a node that is cut, which is no likelier
	// than the visits to that node. So cut the least visited, while those add up to
	// little enough. They are sorted by their binary exponent.
	const exponents = 1100
	var sums [exponents]float64
	rank := func(p float64) int {
		if _, exponent := math.Frexp(p); p > 0 {
			return min(exponent+exponents-2, exponents-1)
		}
		return 0
	}
	for node, p := range visits[:expanded] {
		if !run.isEnd(node) {
			sums[rank(p)] += p
		}
	}
	kept := 0
	for lost := sums[0]; lost <= run.tolerance()/2 && kept < exponents-1; lost += sums[kept] {
		kept++
	}
	one := big.NewInt(1)
	for node := range run.nodes {
		if !run.isEnd(node) && (node >= expanded || rank(visits[node]) < kept) {
			run.nodes[node] = markov.Node{Den: one}
		}
	}
	return nil
}

// control returns the row of a node without the counters of its loop, and whether
// there are any.
func (run *run) control(buffer []val.Value, node int) (_ []val.Value, counted bool) {
	buffer = append(buffer[:0], run.states.Row(node)...)
	if pc := run.pcOf(node); pc >= 0 && run.code[pc].while != nil {
		for i, slot := range run.liveAt(pc) {
			if run.code[pc].while.counters.has(slot) {
				buffer[2+i], counted = val.Value{}, true
			}
		}
	}
	return buffer, counted
}

// counts reports whether the states plainly have no end: one of the newest was
// reached from another that differs only in its counters, so the same rolls would
// go on doing that.
func (run *run) counts() bool {
	const tried = 8
	var row []val.Value
	for newest := len(run.nodes) - 1; newest >= max(len(run.nodes)-tried, 0); newest-- {
		var path val.Index
		for node := newest; node >= 0; node = int(run.parents[node]) {
			row, _ = run.control(row, node)
			if _, added := path.Add(row...); !added {
				return true
			}
		}
	}
	return false
}

// findTrap looks for states that a loop cannot leave while its counters run on. It
// merges the states that differ only in those, and looks for a trap in what is left.
func (run *run) findTrap() error {
	var classes val.Index
	var row []val.Value
	var first []int
	class, anyCounted := make([]int32, len(run.nodes)), false
	for node := range run.nodes {
		var counted bool
		row, counted = run.control(row, node)
		i, added := classes.Add(row...)
		if class[node], anyCounted = int32(i), anyCounted || counted; added {
			first = append(first, node)
		}
	}
	if !anyCounted {
		return nil
	}
	merged, steps := make([]markov.Node, len(first)), len(run.nodes)
	for i, node := range first {
		merged[i] = run.nodes[node]
		merged[i].Next = make([]int32, len(merged[i].Next))
		for j, next := range run.nodes[node].Next {
			merged[i].Next[j] = class[next]
		}
		steps += len(merged[i].Next)
	}
	if trapped := markov.Trap(merged); trapped >= 0 {
		return run.endless(run.pcOf(first[trapped]))
	}
	return run.meter.Step(2 * int64(steps))
}

// A watch notices a run of certain steps that has come back to where it was. It
// compares each turn with the last one whose number was a power of two (Brent).
type watch struct {
	turns int
	pc    int
	state []val.Value
}

// turn is called at each jump back.
func (run *run) turn(w *watch, pc int) error {
	const unwatched = 8
	if w.turns++; w.turns < unwatched {
		return nil
	}
	if err := run.probe(); err != nil {
		return err
	}
	while := run.code[pc].while
	if while == nil {
		return nil
	}
	live := run.liveAt(pc)
	same := w.state != nil && w.pc == pc
	for i := 0; same && i < len(live); i++ {
		same = while.counters.has(live[i]) || val.Same(w.state[i], run.slots[live[i]])
	}
	if same {
		return run.endless(pc)
	}
	if w.turns&(w.turns-1) == 0 {
		w.pc, w.state = pc, make([]val.Value, len(live))
		for i, slot := range live {
			w.state[i] = run.slots[slot]
		}
	}
	return nil
}
