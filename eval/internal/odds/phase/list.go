package phase

import (
	"math"
	"slices"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// List returns the table of a law that never falls. If it has an upper bound, visits finds
// all of it. Otherwise it has the lowest outcomes, up to where the rest have a chance under
// 2^-precision, and each step may lose 2^-bits to rounding.
func (l *Law) List(b *work.Budget, precision, bits int, visits Solver) (*table.Table, error) {
	c, err := l.chain(b)
	if err != nil {
		return nil, err
	}
	class, err := c.classes(b, func(val.Value) bool { return true })
	if err != nil {
		return nil, err
	}
	for from, s := range c.states {
		for i, next := range s.Next {
			if next != End && class[next] == class[from] && !s.Gains[i].IsZero() {
				return c.pushed(b, precision, bits)
			}
		}
	}
	return c.tabulate(b, math.MaxInt32, func(total val.Value, ended bool) (val.Value, bool) { return total, ended }, visits)
}

// classes returns the class of each state, by the steps whose gains pass a test. Those
// steps never lead to a lower class.
func (c chain) classes(b *work.Budget, counts func(gain val.Value) bool) ([]int32, error) {
	nodes := make([]solve.Node, 1+len(c.states)) // node 0 leads to all
	for from, s := range c.states {
		nodes[0].Next = append(nodes[0].Next, int32(1+from))
		for i, next := range s.Next {
			if next != End && counts(s.Gains[i]) {
				nodes[1+from].Next = append(nodes[1+from].Next, 1+next)
			}
		}
	}
	class, err := solve.Classes(b, nodes)
	if err != nil {
		return nil, err
	}
	return class[1:], nil
}

// ordered returns the states in an order in which no step that gains nothing leads back. To
// that end it solves the cycles of such steps: a state at which one is entered gets the
// odds of the ways out of it, and the other states of the cycle are left out.
func (c chain) ordered(b *work.Budget) (states []State, order []int32, _ error) {
	class, err := c.classes(b, val.Value.IsZero)
	if err != nil {
		return nil, nil, err
	}
	entered, cycles := make([]bool, len(c.states)), make([]bool, len(c.states))
	entered[0] = true
	for from, s := range c.states {
		for i, next := range s.Next {
			if next != End && class[next] == class[from] && s.Gains[i].IsZero() {
				cycles[from] = true
			} else if next != End {
				entered[next] = true
			}
		}
	}
	states = slices.Clone(c.states)
	for from := range int32(len(states)) {
		if entered[from] {
			order = append(order, from)
		}
		if entered[from] && cycles[from] {
			states[from], err = c.waysOut(b, from, class)
			if err != nil {
				return nil, nil, err
			}
		}
	}
	slices.SortStableFunc(order, func(x, y int32) int { return int(class[x] - class[y]) })
	return states, order, nil
}

// waysOut returns a state whose steps are the first from a state to gain anything or leave its class.
func (c chain) waysOut(b *work.Budget, first int32, class []int32) (State, error) {
	return c.until(b, first, val.Value{}, math.MaxInt32, exactly(b), func(next int32, gain val.Value) (int32, val.Value, bool) {
		return next, gain, next == End || class[next] != class[first] || !gain.IsZero()
	})
}
