package pools

import "slices"

// An automaton is the states of one gauge, or of all together, at one turn, and
// where each count of dice takes them. Many cells of a walk share a state, and
// many joint states share that of a gauge, so a gauge runs once for each of its
// own states and the rest is looking up tables.
//
// A state begins with open or closed. That of a gauge goes on with its result;
// a joint state, with the number of each gauge's state.
type automaton struct {
	states, next rowSet
	needs        []span // the counts that each state may meet
	rows         []row
	edges        []edge
	bytes        int64
}

// An edge leads to a state of the next turn, and adds to the exponent.
type edge struct{ to, shift int32 }

// A row is the edges of a state, for counts from lo. Greater counts take the
// last edge.
type row struct{ lo, start, end int }

// from returns the edges for counts from the given one.
func (a *automaton) from(state, count int) []edge {
	r := a.rows[state]
	return a.edges[min(r.start+count-r.lo, r.end-1):r.end]
}

// settles returns the count from which the state goes to one closed state, or
// plenty.
func (a *automaton) settles(state int) int {
	r := a.rows[state]
	if a.next.row(int(a.edges[r.end-1].to))[0] != closed {
		return plenty
	}
	return r.lo + r.end - 1 - r.start
}

// edgeCost is the work of finding one edge, beyond that of the states' lengths.
const edgeCost = 60

// tabulate finds the edges that are needed, by running step on the tape.
func (a *automaton) tabulate(quota *quota, t *tape, step func()) error {
	a.rows, a.edges = slices.Grow(a.rows[:0], len(a.needs)), a.edges[:0]
	for state, need := range a.needs {
		start := len(a.edges)
		for t.count, t.sensitive = need.lo, true; t.count <= need.hi && t.sensitive; t.count++ {
			t.old, t.next, t.shift, t.sensitive = a.states.row(state), t.next[:0], 0, false
			step()
			a.edges = append(roomy(a.edges, 1), edge{int32(a.next.add(t.next)), int32(t.shift)})
			if err := quota.Spend(edgeCost + missCost(a.bytes) + 5*int64(len(t.next)) + t.work); err != nil {
				return err
			}
			t.work = 0
		}
		a.rows = append(a.rows, row{need.lo, start, len(a.edges)})
		err := quota.reach(&a.bytes, 2*a.next.bytes()+16*int64(len(a.edges))+40*int64(len(a.needs)))
		if err == nil && t.bytes > 0 {
			err, t.bytes = quota.hold(t.bytes), 0
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// advance moves on to the next turn.
func (a *automaton) advance() {
	a.states, a.next = a.next, a.states
	a.next.reset()
	a.needs = emptySpans(a.needs, a.states.len())
}

// An observer is the automata of the gauges and their joint automaton.
type observer struct {
	automaton
	gauges []gauge
	parts  []automaton
	tape   tape
}

func newObserver(gauges []gauge) *observer {
	o := &observer{gauges: gauges, parts: make([]automaton, len(gauges))}
	for i := range o.parts {
		o.parts[i].next.add(nil)
	}
	o.next.add(make([]int, 1+len(gauges)))
	o.advance()
	return o
}

func (o *observer) advance() {
	o.automaton.advance()
	for i := range o.parts {
		o.parts[i].advance()
	}
}

// tabulate finds the edges for the needs of the joint states.
func (o *observer) tabulate(quota *quota) error {
	t := &o.tape
	for state, need := range o.needs {
		for i, part := range o.states.row(state)[1:] {
			o.parts[i].needs[part].cover(need)
		}
	}
	for i, g := range o.gauges {
		if err := o.parts[i].tabulate(quota, t, func() { stepGauge(t, g) }); err != nil {
			return err
		}
	}
	return o.automaton.tabulate(quota, t, o.stepJointly)
}

func stepGauge(t *tape, g gauge) {
	final, result := t.read() == closed, t.read()
	t.next = append(t.next, open, 0)
	if !final {
		result, final = g.advance(t, result)
	}
	t.next[1] = result
	if final {
		t.next[0], t.next = closed, t.next[:2]
	}
}

func (o *observer) stepJointly() {
	t := &o.tape
	t.write(closed)
	for i, state := range t.old[1:] {
		part := &o.parts[i]
		edges := part.from(state, t.count)
		t.write(int(edges[0].to))
		t.shift += int(edges[0].shift)
		t.sensitive = t.sensitive || len(edges) > 1
		if part.next.row(int(edges[0].to))[0] != closed {
			t.next[0] = open
		}
	}
}

// result returns the result of a gauge in a joint state.
func (o *observer) result(state, gauge int) int {
	return o.parts[gauge].states.row(o.states.row(state)[1+gauge])[1]
}
