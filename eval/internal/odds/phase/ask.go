package phase

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// The error of each question is ErrTooLarge or the budget's.

// Clamped returns the table of the nearest number to l from low to high.
func (l *Law) Clamped(b *work.Budget, low, high val.Value) (*table.Table, error) {
	return l.over(low).tabulate(b, func(total val.Value, ended bool) (val.Value, bool) {
		switch {
		case val.Order(total, high) >= 0:
			return high, true
		case ended && val.Order(total, low) < 0:
			return low, true
		}
		return total, ended
	})
}

// over returns a law that never falls, and is the same as l above a floor. A total that has
// passed some number has then passed it for good.
func (l *Law) over(floor val.Value) *Law {
	if l.rises() {
		return l
	}
	return l.Minus(Constant(floor)).margins(false).Plus(Constant(floor))
}

// Modulo returns the table of the remainder of l by a number that is not 0.
func (l *Law) Modulo(b *work.Budget, m val.Value) (*table.Table, error) {
	return l.tabulate(b, func(total val.Value, ended bool) (val.Value, bool) { return val.Modulo(total, m), ended })
}

// A Solver finds the visits to the wanted nodes.
type Solver func(nodes []solve.Node, wanted []int32) (solve.Vector, error)

func exactly(b *work.Budget) Solver {
	return func(nodes []solve.Node, wanted []int32) (x solve.Vector, err error) {
		x.Nums, x.Den, err = solve.Visits(b, nodes, wanted)
		return x, err
	}
}

// A narrowing leaves a total finitely many values, and says when it is final.
type narrowing func(total val.Value, ended bool) (_ val.Value, final bool)

func (l *Law) tabulate(b *work.Budget, narrow narrowing) (*table.Table, error) {
	c, err := l.chain(b)
	if err != nil {
		return nil, err
	}
	t, err := c.tabulate(b, mostStates, narrow, exactly(b))
	if err != nil {
		return nil, err
	}
	return table.Reduce(b, t)
}

// tabulate puts the total in the state.
func (c chain) tabulate(b *work.Budget, most int, narrow narrowing, visit Solver) (*table.Table, error) {
	stops, err := c.until(b, 0, c.offset, most, visit, func(next int32, total val.Value) (int32, val.Value, bool) {
		total, final := narrow(total, next == End)
		if final {
			next = End
		}
		return next, total, final
	})
	if err != nil {
		return nil, err
	}
	var outcomes table.Builder
	for i, total := range stops.Gains {
		outcomes.Add(total, &stops.Weights[i])
	}
	return outcomes.Table(stops.Den), b.Spend(int64(len(stops.Gains)) * (stateWork + work.Add(work.Size(stops.Den))))
}

// A stopping rule is given the state and the total after each step. It may change them, and
// says whether to stop there. It must stop at the End.
type stopping func(next int32, total val.Value) (_ int32, _ val.Value, stop bool)

// until returns a state that does in one step what a walk does from a state and a total until
// it stops. Its gains are the totals by then.
func (c chain) until(b *work.Budget, from int32, total val.Value, most int, visit Solver, rule stopping) (stops State, _ error) {
	var d derivation // of a state, a total, and whether it has stopped
	d.state(number(from), total, val.Bool(false))
	var nodes []solve.Node
	var ends []int32
	_, err := d.all(b, most, func(key []val.Value) (s State) {
		if at, soFar := stateOf(key[0]), key[1]; key[2] == val.Bool(true) {
			ends, stops.Next, stops.Gains = append(ends, int32(len(nodes))), append(stops.Next, at), append(stops.Gains, soFar)
		} else {
			s.Node = retargeted(c.states[at].Node)
			for i, next := range c.states[at].Next {
				next, total, stop := rule(next, val.Plus(soFar, c.states[at].Gains[i]))
				s.Next[i] = d.state(number(next), total, val.Bool(stop))
			}
		}
		nodes = append(val.Roomy(nodes, 1), s.Node)
		return s
	})
	if err != nil {
		return stops, err
	}
	visits, err := visit(nodes, ends)
	stops.Weights, stops.Den = visits.Nums, visits.Den
	return stops, err
}

// AtLeast returns the law of l given that it is at least low, which it may be. A walk forgets
// how it came to a state, so that is the same chain, entered where it first gets so far.
func (l *Law) AtLeast(b *work.Budget, low val.Value) (*Law, error) {
	c, err := l.over(val.Minus(low, one)).chain(b)
	if err != nil {
		return nil, err
	}
	stops, err := c.until(b, 0, c.offset, mostStates, exactly(b), func(next int32, total val.Value) (int32, val.Value, bool) {
		return next, total, next == End || val.Order(total, low) >= 0
	})
	if err != nil {
		return nil, err
	}
	given, entry := chain{states: make([]State, 1)}, State{Node: solve.Node{Den: new(big.Int)}}
	for i, total := range stops.Gains {
		if next := stops.Next[i]; val.Order(total, low) >= 0 {
			if next != End {
				next++
			}
			entry.Next, entry.Gains = append(entry.Next, next), append(entry.Gains, val.Minus(total, low))
			entry.Weights = append(entry.Weights, stops.Weights[i])
			entry.Den.Add(entry.Den, &stops.Weights[i])
		}
	}
	given.states[0] = entry
	if err := given.extend(b, c.states, one, End); err != nil {
		return nil, err
	}
	return Walk(given.states).Plus(Constant(low)), nil
}
