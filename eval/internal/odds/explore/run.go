package explore

import (
	"cmp"
	"math/big"

	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A run solves a graph, or one statement of it, from one state.
//
// As long as nothing forks there is one state and no chain, and most runs end so. From
// the first fork on it builds the chain of all the states that can be reached, breadth
// first. Only a state that may fork gets a node; the steps between are just taken.
type run struct {
	*Explorer
	*frame
	graph  *flow.Graph
	within *flow.Summary // or nil
	game   *game         // or nil

	states   states
	landings landings
	plain    []*plain
	slab     []int32 // for the steps of nodes
	nodes    []solve.Node
	parents  []int32 // the node from which each was first reached
	expanded int     // nodes before this one have their steps
	ends     []int32
	paying   []int32
	observed []observation
	exits    exits
	partial  bool // some paths are not followed
	// blocked has an obstacle if there is one that only a caller can remove. That ends the run.
	blocked outcome.Dist

	row     []cell            // scratch space
	held    int64             // bytes
	counted map[*big.Int]bool // the tables whose memory is in that, by their first weights
	widest  int               // the most outcomes of any fork
	waiting map[*flow.Instr]int
	entered val.Index // the keys that summaries have been entered with
}

// run returns what a graph gives, or if within is not nil, the effect of that statement.
func (e *Explorer) run(g *flow.Graph, f *frame, within *flow.Summary) (effect, error) {
	r := run{Explorer: e, frame: f, graph: g, within: within}
	pc := 0
	if within != nil {
		pc = within.Start
	}
	defer r.close(e.config.Profile.working())
	odds, err := r.from(pc)
	if r.isBlocked() {
		odds = r.blocked
	}
	return effect{odds, r.exits.list}, r.blame(err)
}

// close gives back the memory of the run, and goes back to the instruction that started it.
func (r *run) close(caller *flow.Instr) {
	r.config.Profile.turnTo(caller, r.Budget)
	r.config.Profile.count(r)
	r.Budget.Release(r.held)
	r.Explorer.widest = r.widest
}

func (r *run) isBlocked() bool { return r.blocked.Obstacle() != nil }

func (r *run) hasChain() bool { return len(r.nodes) > 0 }

// isAlone reports whether there has only ever been one state at a time.
func (r *run) isAlone() bool { return r.widest <= 1 }

func (r *run) hold(bytes int64) error {
	err := r.Budget.Hold(bytes)
	if err == nil {
		r.held += bytes
	}
	return err
}

func (r *run) from(pc int) (outcome.Dist, error) {
	var m move
	pc, err := r.advance(pc, true, &m)
	switch {
	case err != nil || m.kind == finish:
		return m.odds, err
	case m.kind == restart:
		return m.odds, neverHolds(r.graph.Given)
	}
	if err := r.begin(pc, &m); err != nil || r.isBlocked() {
		return m.odds, err
	}
	if err := r.search(); err != nil || r.isBlocked() {
		return m.odds, err
	}
	return r.solve()
}

// begin makes node 0, for the first fork.
func (r *run) begin(pc int, m *move) error {
	var err error
	if r.rewards() != nil {
		_, err = r.node([]cell{entry})
	} else {
		_, err = r.nodeAt(pc)
	}
	if err != nil {
		return err
	}
	r.expanded = 1
	return r.branchOut(0, pc, m)
}

// advance takes steps up to a move that needs a node, sets m to that, and returns its place.
// The move is goOn where states are likely to meet, unless it is only just starting.
func (r *run) advance(pc int, starting bool, m *move) (int, error) {
	var watch watch
	for ; ; starting = false {
		if r.hasChain() {
			from := pc
			pc = r.skim(pc)
			starting = starting && pc == from
		}
		if !starting && r.hasChain() && r.mayFork(pc) {
			*m = move{}
			return pc, nil
		}
		err := r.step(pc, m)
		switch {
		case err != nil:
			return pc, err
		case m.kind == goOn && m.pc > pc:
			pc = m.pc
			continue
		case m.kind == goOn:
			err = r.turn(&watch, pc)
		case m.kind == finish || m.kind == restart || m.kind == choose || m.kind == observe && r.hasChain() || !m.odds.IsCertain():
			return pc, nil
		case m.kind == observe:
			err = r.observe(-1, &r.graph.Code[pc])
		default:
			only, _ := m.odds.Value()
			m.pc, err = r.take(m, only)
		}
		if err != nil || r.isBlocked() {
			*m = move{kind: finish}
			return pc, r.placedAt(&r.graph.Code[pc], err)
		}
		pc = m.pc
	}
}

func (r *run) hasLeft(pc int) bool { return r.within != nil && r.within.Leaves(pc) }

func (r *run) mayFork(pc int) bool {
	switch in := &r.graph.Code[pc]; {
	case in.Op == flow.Jump || r.hasLeft(pc):
		return false
	case in.Op == flow.Enter:
		return r.applies(in)
	case in.Op == flow.Show || in.Op == flow.Choose:
		return true
	default:
		return in.X != nil && in.X.Rolls && !r.note(in.X.ID).settled
	}
}

// expandNext finds the steps of the next node.
func (r *run) expandNext() error {
	r.expanded++
	return r.expand(r.expanded - 1)
}

func (r *run) expand(node int) error {
	row := r.states.row(node)
	switch row[0] {
	case valueEnd, restartEnd:
		return nil
	case paying:
		return r.expandPaying(node)
	}
	start := r.restore(row)
	var m move
	pc, err := r.advance(start, true, &m)
	if err != nil {
		return err
	}
	var next int32
	switch {
	case m.kind == observe:
		if err = r.observe(int32(node), &r.graph.Code[pc]); err == nil && !r.isBlocked() {
			next, err = r.follow(m.pc)
		}
	case m.kind == choose:
		return r.decision(node, pc, &m)
	case !m.odds.IsCertain() && (pc == start || m.odds.Breadth() <= narrowFork):
		return r.branchOut(node, pc, &m)
	default:
		next, err = r.nodeFor(pc, &m)
	}
	r.nodes[node].Next = r.steps(1)
	r.nodes[node].Next[0] = next
	return err
}

// steps returns room for so many.
func (r *run) steps(n int) (next []int32) {
	if n > len(r.slab) {
		r.slab = make([]int32, max(n, min(len(r.nodes), 1<<12)))
	}
	next, r.slab = r.slab[:n:n], r.slab[n:]
	return next
}

// narrowFork is how many outcomes a fork may have for it to be cheaper to repeat it than
// to give it a node of its own, where states might merge.
const narrowFork = 4

// follow returns the node that the present state leads to from pc.
func (r *run) follow(pc int) (int32, error) {
	var m move
	pc, err := r.advance(pc, false, &m)
	if err != nil {
		return 0, err
	}
	return r.nodeFor(pc, &m)
}

func (r *run) nodeFor(pc int, m *move) (node int32, err error) {
	switch v, certain := m.odds.Value(); {
	case r.isBlocked():
		return 0, nil
	case m.kind == restart:
		return r.node([]cell{restartEnd})
	case m.kind == finish && certain:
		node, err = r.end(v)
	case r.game != nil:
		return r.position(pc)
	default:
		node, err = r.nodeAt(pc)
	}
	if err != nil || r.rewards() == nil {
		return node, err
	}
	return r.pay(pc, node)
}

func (r *run) end(v val.Value) (int32, error) {
	if r.within == nil {
		v = r.narrow(r.graph.Demand, v)
	}
	return r.node([]cell{valueEnd, r.states.pack(v)})
}

// branchOut gives a node the steps of a move at pc.
func (r *run) branchOut(node, pc int, m *move) error {
	in := &r.graph.Code[pc]
	t, offset, err := r.outcomes(m)
	if err != nil {
		return r.placedAt(in, err)
	}
	next, err := r.branches(in, m, t.Values(), offset)
	r.nodes[node] = solve.Node{Next: next, Weights: t.Weights(), Den: t.Den()}
	return err
}

// branches returns the node that each of some values, plus an offset, leads to.
func (r *run) branches(in *flow.Instr, m *move, values []val.Value, offset val.Value) ([]int32, error) {
	strip, err := r.stripFor(in, m, values, offset)
	if err != nil {
		return nil, r.placedAt(in, err)
	}
	saved, known := r.Stack.Push(len(in.Needs)), r.known
	defer r.Stack.Pop(saved)
	for i, need := range in.Needs {
		saved[i] = r.slots[need.Slot]
	}
	next, hits := r.steps(len(values)), 0
	r.widest = max(r.widest, len(values))
	for i, v := range values {
		landing := strip.at(i, v)
		if landing != nil && *landing != 0 {
			next[i] = *landing
			hits++
			continue
		}
		if !offset.IsZero() {
			v = val.Plus(v, offset)
		}
		r.known = known
		for i, need := range in.Needs {
			r.slots[need.Slot] = saved[i]
		}
		next[i], err = r.branch(m, v, landing != nil)
		if err != nil || r.isBlocked() {
			return nil, r.placedAt(in, err)
		}
		if landing != nil {
			*landing = next[i]
			r.landings.misses++
		}
	}
	r.landings.hits += hits
	return next, r.Budget.Spend(landingWork * int64(hits))
}

// branch returns the node that one outcome of a move leads to.
func (r *run) branch(m *move, v val.Value, landed bool) (int32, error) {
	if m.kind == finish {
		return r.end(v)
	}
	pc, err := r.take(m, v)
	if err != nil {
		return 0, err
	}
	if landed || m.kind != forkStore {
		return r.follow(pc)
	}
	return r.followLanding(pc)
}

// outcomes returns the table of a fork, less an offset, and holds the memory of its steps.
func (r *run) outcomes(m *move) (t *table.Table, offset val.Value, err error) {
	d := m.odds
	if d.OnlyMoments() || m.kind == finish && d.HasLaw() { // the ends are then mixed whole
		if d, _, err = r.Defer(d); err != nil {
			return nil, offset, err
		}
	}
	err = r.Shortening(d, func(d outcome.Dist) (err error) {
		t, offset, err = r.Shifted(d)
		r.partial = r.partial || d.Tail().Kind != outcome.None
		return err
	})
	if err == nil && r.partial && r.game != nil && !r.isBlocked() {
		err = r.incomplete()
	}
	if err != nil {
		return nil, offset, err
	}
	bytes := 4 * int64(t.Len())
	if t.Len() > 0 && !d.IsKept() && !r.Keeps(t) && !r.counted[&t.Weights()[0]] {
		bytes += 32 + t.Bytes() - 16*int64(t.Len()) // the chain keeps only the weights
		if r.counted == nil {
			r.counted = map[*big.Int]bool{}
		}
		r.counted[&t.Weights()[0]] = true
	}
	return t, offset, cmp.Or(r.Afford(float64(t.Len())), r.hold(bytes))
}
