package explore

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/internal/core/val"
)

// The normal form has made loops of the recursions that it could. Any other is first run
// as if it were sure to end. If a call comes back to itself or goes too deep, the
// outermost call starts again with every path cut at some depth, deeper and deeper until
// what is cut is unlikely enough.
type recursion struct {
	cycle  *ir.Cycle // of the def that is running, or nil
	base   int       // the depth of its outermost call, from 1
	fuel   int       // if it is being cut, one more than the levels that are left
	rounds bool      // its weights have grown long
}

// An activation is what has come of one call of a recursive def.
type activation struct {
	odds  outcome.Dist
	done  bool
	owner int // the base of the recursion that is running it, or 0
}

// An unwinding takes the explorer back to the outermost call of a recursion.
type unwinding struct{}

func (unwinding) Obstacle() {}

// fuel returns the part of a key that says how deep something may recurse.
func (e *Explorer) fuel(traits flow.Traits) val.Value {
	if !traits.Recurses {
		return val.Value{}
	}
	return val.Int(int64(e.recursion.fuel))
}

func (e *Explorer) tooDeep() (outcome.Dist, error) {
	if r := e.recursion; r.cycle != nil && r.fuel == 0 && r.base <= e.stack.calls {
		return outcome.Blocked(unwinding{}), nil
	}
	return outcome.Dist{}, errTooDeep
}

func (e *Explorer) callDef(c call) (outcome.Dist, error) {
	cycle, outer := c.graph.Recursion, e.recursion
	if cycle != nil && cycle == outer.cycle {
		return e.recur(c)
	}
	// No call from here on can get back into the recursion that was running.
	e.recursion = recursion{cycle: cycle, base: e.stack.calls + 1}
	defer func() { e.recursion = outer }()
	if cycle == nil {
		return e.recall(&e.note(c.graph.ID).memo, c.key, func() (outcome.Dist, error) { return e.descend(c) })
	}
	d, err := e.recur(c)
	if d.Obstacle() != (unwinding{}) || err != nil {
		return d, err
	}
	if d, err = e.deepen(c); err != nil || d.Obstacle() != nil {
		return d, err
	}
	a, err := e.activation(c, 0)
	if err != nil {
		return d, err
	}
	return e.complete(a, d)
}

// activation returns that of a call with some fuel.
func (e *Explorer) activation(c call, fuel int) (*activation, error) {
	c.key[len(c.key)-1] = val.Int(int64(fuel))
	calls := &e.note(c.graph.ID).calls
	a, found, err := calls.Find(e.Meter, c.key)
	if found || err != nil {
		return a, err
	}
	a = new(activation)
	return a, calls.Add(e.Meter, c.key, a)
}

func (e *Explorer) complete(a *activation, d outcome.Dist) (outcome.Dist, error) {
	a.odds, a.done = d, true
	return d, e.Keep(d)
}

// recur makes a call within the present recursion.
func (e *Explorer) recur(c call) (outcome.Dist, error) {
	a, err := e.activation(c, 0)
	switch {
	case err != nil:
		return outcome.Dist{}, err
	case a.done:
		return a.odds, nil
	case e.recursion.fuel > 0:
		return e.recurCut(c, a)
	case a.owner == e.recursion.base:
		return outcome.Blocked(unwinding{}), nil
	}
	owner := a.owner
	a.owner = e.recursion.base
	d, err := e.descend(c)
	a.owner = owner
	if err != nil || d.Obstacle() != nil {
		return d, err
	}
	return e.complete(a, d)
}

// recurCut makes a call with the fuel that is left. If it loses nothing, it is as good
// as the one that is not cut.
func (e *Explorer) recurCut(c call, uncut *activation) (outcome.Dist, error) {
	if e.recursion.fuel == 1 {
		return outcome.Unfollowed(), nil
	}
	a, err := e.activation(c, e.recursion.fuel)
	if err != nil {
		return outcome.Dist{}, err
	}
	if a.done {
		return a.odds, nil
	}
	e.recursion.fuel--
	d, err := e.descend(c)
	e.recursion.fuel++
	if err != nil || d.Obstacle() != nil {
		return d, err
	}
	if d.Tail().Kind != outcome.Lost {
		return e.complete(uncut, d)
	}
	if d, err = e.shortened(d); err != nil {
		return d, err
	}
	return e.complete(a, d)
}

// shortened keeps the weights of a cut recursion from growing without use. If a def
// calls itself twice, their length doubles with each level. So once they are long they
// are rounded down, well beyond the precision.
func (e *Explorer) shortened(d outcome.Dist) (outcome.Dist, error) {
	const longest, perLevel = 4096, 64 // bits
	if d.OnlyMoments() {
		return d, nil
	}
	t, err := e.Table(d)
	if err != nil {
		return d, err
	}
	if bits := t.Den().BitLen(); bits <= 2*e.Rounding.Bits() || !e.recursion.rounds && bits <= min(longest, perLevel*e.recursion.fuel) {
		return d, nil
	}
	e.recursion.rounds = true
	return e.RoundDown(d)
}

// deepen runs a recursion cut at greater and greater depths.
func (e *Explorer) deepen(c call) (outcome.Dist, error) {
	before := 1.0
	for levels := 4; ; levels += (levels + 2) / 3 {
		e.recursion.fuel = levels + 1
		d, err := e.recur(c)
		if err != nil || d.Obstacle() != nil || d.Tail().Kind != outcome.Lost {
			return d, err
		}
		missing, err := e.Missing(d)
		if err == nil {
			err = e.config.Probe()
		}
		// If going deeper has stopped helping and little is left, that is lost to something
		// else, such as an explosion, and it is for a finer precision to mend it.
		little := missing*missing <= e.tolerance() || e.config.Depth != nil && missing < 1
		if err != nil || missing <= e.tolerance() || little && before-missing <= e.tolerance() {
			return d, err
		}
		before = missing
	}
}
