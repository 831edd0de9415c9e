package odds

import (
	"errors"
	"math/big"
	"slices"

	markov "github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A run solves a region, or one statement of it, from one state.
//
// It starts on the trunk: as long as nothing forks there is one state and no
// graph, and most runs end there. From the first fork on it builds the graph of
// all the states that can be reached, breadth first, and hands it to package
// chain. Only a state that may fork gets a node; the steps between are just taken.
type run struct {
	*Engine
	*region
	*frame
	within *summary

	// A state is a row of its pc, its clues and its live slots. An end is a row of
	// one of the negative marks and, for a value, that value.
	states   val.Index
	nodes    []markov.Node
	parents  []int32 // the node from which each was first reached
	expanded int     // nodes before this one have their steps
	ends     []int32
	observed []observation
	held     int64
	widest   int          // the most outcomes of any fork
	last     *table.Table // whose memory was last counted

	waiting map[*instr]int // how many different unseen draws each has made
	sighted val.Index      // the keys that summaries have been entered with
}

// The marks of ends.
var (
	valueEnd   = val.Int(-1)
	restartEnd = val.Int(-2)
)

func (run *run) isTrunk() bool { return len(run.nodes) == 0 }

func (run *run) holdGraph(bytes int64) error {
	if err := run.Budget.Hold(bytes); err != nil {
		return err
	}
	run.held += bytes
	return nil
}

// solve returns what a region gives, or if within is not nil, the outcomes of that
// statement.
func (e *Engine) solve(r *region, f *frame, within *summary) (result, error) {
	run := run{Engine: e, region: r, frame: f, within: within}
	pc := 0
	if within != nil {
		pc = within.start
	}
	out, err := run.from(pc)
	e.Budget.Release(run.held)
	e.lastWidest = run.widest
	return out, err
}

func (run *run) from(pc int) (result, error) {
	pc, m, err := run.advance(pc, true)
	switch {
	case err != nil || m.kind == finish:
		return m.r, err
	case m.kind == restart:
		return result{}, run.neverHolds()
	}
	if _, err := run.nodeAt(pc); err != nil {
		return result{}, err
	}
	run.expanded++
	if err := run.branchOut(0, pc, &m); err != nil {
		return result{}, err
	}
	if err := run.explore(); err != nil {
		return result{}, err
	}
	return run.sum()
}

// advance takes steps up to a move that needs a node, and returns that and its pc.
// It returns goOn for a place where states are likely to meet, unless that is
// where it starts and starting is set.
func (run *run) advance(pc int, starting bool) (int, move, error) {
	var watch watch
	for ; ; starting = false {
		in := &run.code[pc]
		if !starting && !run.isTrunk() && (run.within == nil || !run.within.leaves(run.region, pc)) &&
			(in.x.rolls && !in.settled || in.op == opShow || in.op == opEnter && run.applies(in.summary)) {
			return pc, move{}, nil
		}
		m, err := run.step(pc)
		if err != nil {
			return pc, m, err
		}
		switch m.kind {
		case goOn:
			if in.back {
				err = run.turn(&watch, pc)
			}
			pc = m.pc
		case finish, restart:
			return pc, m, nil
		case observe:
			if !run.isTrunk() {
				return pc, m, nil
			}
			pc, err = m.pc, run.observe(-1, in)
		default:
			if m.r.d != nil {
				return pc, m, nil
			}
			pc, err = run.take(&m, m.r.v)
		}
		if err != nil {
			return pc, m, in.at.Pos().Error(err)
		}
	}
}

// nodeSteps is the cost of finding a node, and newNodeSteps of adding one.
const (
	nodeSteps    = 4
	newNodeSteps = 30
)

// nodeAt returns the node of the present state.
func (run *run) nodeAt(pc int) (int32, error) {
	live := run.liveAt(pc)
	if !run.slots[knownSlot].IsZero() {
		if _, err := run.forgetDead(run.frame, live); err != nil {
			return 0, err
		}
	}
	row := run.push(2 + len(live))
	row[0], row[1] = val.Int(int64(pc)), run.slots[knownSlot]
	for i, slot := range live {
		row[2+i] = run.slots[slot]
	}
	node, err := run.node(row...)
	run.pop(len(row))
	return node, err
}

func (run *run) node(row ...val.Value) (int32, error) {
	i, added := run.states.Add(row...)
	if !added {
		return int32(i), run.meter.Step(nodeSteps + int64(len(row))/2)
	}
	run.nodes, run.parents = append(val.Roomy(run.nodes, 1), markov.Node{}), append(val.Roomy(run.parents, 1), int32(run.expanded-1))
	if run.isEnd(i) {
		run.ends = append(run.ends, int32(i))
	}
	if err := run.meter.Step(newNodeSteps + int64(len(row))); err != nil {
		return 0, err
	}
	return int32(i), run.holdGraph(val.RowBytes(row) + 160)
}

func (run *run) pcOf(node int) int {
	pc, _ := run.states.Row(node)[0].Int64()
	return int(pc)
}

func (run *run) isEnd(node int) bool { return run.pcOf(node) < 0 }

// expandNext finds the steps of the next node.
func (run *run) expandNext() error {
	node := run.expanded
	if run.expanded++; run.isEnd(node) {
		return nil
	}
	row, start := run.states.Row(node), run.pcOf(node)
	run.slots[knownSlot] = row[1]
	for i, slot := range run.liveAt(start) {
		run.slots[slot] = row[2+i]
	}
	pc, m, err := run.advance(start, true)
	if err != nil {
		return err
	}
	var next int32
	switch {
	case m.kind == observe:
		if err = run.observe(int32(node), &run.code[pc]); err == nil {
			next, err = run.follow(m.pc)
		}
	case m.r.d != nil && (pc == start || m.r.d.breadth() <= narrowFork):
		return run.branchOut(node, pc, &m)
	default:
		next, err = run.nodeFor(pc, &m)
	}
	run.nodes[node].Next = []int32{next}
	return err
}

// narrowFork is how many outcomes a fork may have for it to be cheaper to repeat
// it than to give it a node of its own, where states might merge.
const narrowFork = 4

// follow returns the node that the present state leads to from pc.
func (run *run) follow(pc int) (int32, error) {
	pc, m, err := run.advance(pc, false)
	if err != nil {
		return 0, err
	}
	return run.nodeFor(pc, &m)
}

func (run *run) nodeFor(pc int, m *move) (int32, error) {
	switch {
	case m.kind == restart:
		return run.node(restartEnd)
	case m.kind == finish && m.r.d == nil:
		return run.node(valueEnd, m.r.v)
	}
	return run.nodeAt(pc)
}

// branchOut gives a node the steps of a move at pc.
func (run *run) branchOut(node, pc int, m *move) error {
	t, err := run.table(m.r)
	if err == nil {
		err = run.afford(float64(t.Len()))
	}
	if err == nil {
		err = run.holdSteps(t, m.r.d.kept)
	}
	if err != nil {
		_, err = run.meet(pc, err)
		return err
	}
	live := run.liveAt(pc)
	saved := run.push(len(live) + 1)
	defer run.pop(len(saved))
	saved[len(live)] = run.slots[knownSlot]
	for i, slot := range live {
		saved[i] = run.slots[slot]
	}
	next := make([]int32, t.Len())
	run.widest = max(run.widest, t.Len())
	for i, v := range t.Values() {
		if m.kind == finish {
			next[i], err = run.node(valueEnd, v)
		} else {
			run.slots[knownSlot] = saved[len(live)]
			for i, slot := range live {
				run.slots[slot] = saved[i]
			}
			var to int
			if to, err = run.take(m, v); err == nil {
				next[i], err = run.follow(to)
			}
		}
		if err != nil {
			return run.code[pc].at.Pos().Error(err)
		}
	}
	run.nodes[node] = markov.Node{Next: next, Weights: t.Weights(), Den: t.Den()}
	return nil
}

func (run *run) holdSteps(t *table.Table, kept bool) error {
	bytes := 4 * int64(t.Len())
	if !kept && t != run.last {
		bytes += t.Bytes() - 16*int64(t.Len()) // the graph keeps only the weights
	}
	run.last = t
	return run.holdGraph(bytes)
}

// sum solves the graph.
func (run *run) sum() (result, error) {
	wanted := slices.Clone(run.ends)
	for _, o := range run.observed {
		wanted = append(wanted, o.node)
	}
	visits, den, err := markov.Visits(run.Budget, run.nodes, wanted)
	if errors.Is(err, markov.ErrTrapped) {
		return result{}, run.endless(run.pcOf(markov.Trap(run.nodes)))
	}
	if err != nil {
		return result{}, err
	}
	var outcomes table.Builder
	for i, node := range run.ends {
		if row := run.states.Row(int(node)); row[0] == valueEnd {
			outcomes.Add(row[1], &visits[i])
		} else if den = new(big.Int).Sub(den, &visits[i]); den.Sign() == 0 {
			// Starting again is the same as leaving those paths out.
			return result{}, run.neverHolds()
		}
	}
	if err := run.report(visits[len(run.ends):], den); err != nil {
		return result{}, err
	}
	return tabled(outcomes.Table(den), run.meter.Step(50+10*int64(len(run.ends))))
}

func (r *region) neverHolds() error {
	return r.given.Error(rule.Hinted("this given can never hold, so the run would never end", "no roll meets its condition"))
}
