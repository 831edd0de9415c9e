package phase

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A State is a node of a chain, with a gain for each of its steps. It leaks nothing.
type State struct {
	solve.Node
	Gains []val.Value
}

// End is the target of a step that ends the walk.
const End = -1

// A chain is a number: an offset, plus all that a walk gains from state 0 to the End.
type chain struct {
	offset val.Value
	states []State
}

// Step returns a state that gains an outcome of a table, and goes on to next.
func Step(gains *table.Table, next int32) State {
	return State{solve.Node{Next: slices.Repeat([]int32{next}, gains.Len()), Weights: gains.Weights(), Den: gains.Den()}, gains.Values()}
}

// retargeted returns a node with the weights of n, whose targets are yet to be set.
func retargeted(n solve.Node) solve.Node {
	return solve.Node{Next: make([]int32, len(n.Next)), Weights: n.Weights, Den: n.Den}
}

// like returns a state with the weights of s, whose steps are yet to be set.
func like(s State) State { return State{retargeted(s.Node), make([]val.Value, len(s.Next))} }

const (
	mostStates = 30_000
	stateWork  = 300
	stepWork   = 100
	stateBytes = 160
	stepBytes  = 4
)

// A derivation makes the states of a new chain as they are reached. Each is known by a key.
type derivation struct{ keys val.Index }

// state returns the number of the state with a key.
func (d *derivation) state(key ...val.Value) int32 {
	i, _ := d.keys.Add(key...)
	return int32(i)
}

// all returns the state that expand gives for each key, unless there are more than most.
func (d *derivation) all(b *work.Budget, most int, expand func(key []val.Value) State) (states []State, _ error) {
	var bytes int64
	for len(states) < d.keys.Len() {
		if d.keys.Len() > most {
			return nil, ErrTooLarge
		}
		key := d.keys.Row(len(states))
		s := expand(key)
		states, bytes = append(val.Roomy(states, 1), s), bytes+stateBytes+val.RowBytes(key)+val.RowBytes(s.Gains)+stepBytes*int64(len(s.Next))
		if err := b.Spend(stateWork + int64(len(s.Next))*(stepWork+val.RowBytes(key))); err != nil {
			return nil, err
		}
		if err := b.Fits(bytes); err != nil {
			return nil, err
		}
	}
	return states, nil
}

func number(state int32) val.Value { return val.Int(int64(state)) }

func stateOf(key val.Value) int32 {
	n, _ := key.Int64()
	return int32(n)
}

// tidied returns the chain of some states, without those that have only one step. Every
// walk takes one step that ends it, so the least gain of those can be the offset.
func tidied(b *work.Budget, states []State) (c chain, err error) {
	const mostSkipped = 8 // in a row
	var d derivation
	d.state(number(0))
	var last []*val.Value
	c.states, err = d.all(b, mostStates, func(key []val.Value) State {
		from := states[stateOf(key[0])]
		s := like(from)
		for i, next := range from.Next {
			s.Gains[i] = from.Gains[i]
			for n := 0; n < mostSkipped && next != End && len(states[next].Next) == 1; n++ {
				s.Gains[i], next = val.Plus(s.Gains[i], states[next].Gains[0]), states[next].Next[0]
			}
			s.Next[i] = End
			if next == End {
				last = append(last, &s.Gains[i])
			} else {
				s.Next[i] = d.state(number(next))
			}
		}
		return s
	})
	if err != nil {
		return c, err
	}
	c.offset = *slices.MinFunc(last, func(x, y *val.Value) int { return val.Order(*x, *y) })
	for _, gain := range last {
		*gain = val.Minus(*gain, c.offset)
	}
	return c, nil
}

// extend adds a copy of some states to c, with their gains times a factor. Where they
// ended, they go on to then.
func (c *chain) extend(b *work.Budget, states []State, factor val.Value, then int32) error {
	first := int32(len(c.states))
	if len(c.states)+len(states) > mostStates {
		return ErrTooLarge
	}
	for _, from := range states {
		if err := b.Spend(stateWork + int64(len(from.Next))*stepWork + val.RowBytes(from.Gains)); err != nil {
			return err
		}
		s := like(from)
		for i, next := range from.Next {
			s.Next[i], s.Gains[i] = first+next, val.Times(from.Gains[i], factor)
			if next == End {
				s.Next[i] = then
			}
		}
		c.states = append(c.states, s)
	}
	return nil
}

// chain walks through each draw of each term in turn, and then through the sum of the
// finite ones. Its gains are not negative if l rises.
func (l *Law) chain(b *work.Budget) (chain, error) {
	if l == nil {
		return chain{}, ErrTooLarge
	}
	c := chain{offset: l.offset}
	var finite []table.Term
	for _, t := range l.terms {
		if t.source.table != nil {
			die, err := table.Map(b, t.source.table, func(v val.Value) (val.Value, error) { return val.Times(v, t.factor), nil })
			if err != nil {
				return c, err
			}
			finite = append(finite, table.Term{Die: die, Count: t.count})
			continue
		}
		draw, err := t.source.build(b)
		for i := 0; i < t.count && err == nil; i++ {
			c.offset = val.Plus(c.offset, val.Times(draw.offset, t.factor))
			err = c.extend(b, draw.states, t.factor, int32(len(c.states)+len(draw.states)))
		}
		if err != nil {
			return c, err
		}
	}
	rest, err := table.Sum(b, finite...)
	if err != nil {
		return c, err
	}
	sum, err := tidied(b, append(c.states, Step(rest, End)))
	sum.offset = val.Plus(sum.offset, c.offset)
	return sum, err
}

// withDetours sends the step of each detour through a copy of the chain of its gain.
func withDetours(b *work.Budget, states []State, detours []Detour) (chain, error) {
	c := chain{states: slices.Clone(states)}
	for _, detour := range detours {
		gain, err := detour.Gain.chain(b)
		if err != nil {
			return c, err
		}
		from := states[detour.From]
		c.states[detour.From] = Step(table.Certain(val.Plus(from.Gains[0], gain.offset)), int32(len(c.states)))
		if err := c.extend(b, gain.states, one, from.Next[0]); err != nil {
			return c, err
		}
	}
	return tidied(b, c.states)
}

// mixed has a first state that chooses a part, and gains how far that starts above the lowest.
func mixed(b *work.Budget, parts []*Law, weights []big.Int, den *big.Int) (chain, error) {
	c, choice := chain{states: make([]State, 1)}, State{Node: solve.Node{Den: den}}
	for i, law := range parts {
		if weights[i].Sign() == 0 {
			continue
		}
		part, err := law.chain(b)
		if err != nil {
			return c, err
		}
		choice.Next, choice.Weights, choice.Gains = append(choice.Next, int32(len(c.states))), append(choice.Weights, weights[i]), append(choice.Gains, part.offset)
		if err := c.extend(b, part.states, one, End); err != nil {
			return c, err
		}
	}
	c.offset = slices.MinFunc(choice.Gains, val.Order)
	for i, gain := range choice.Gains {
		choice.Gains[i] = val.Minus(gain, c.offset)
	}
	c.states[0] = choice
	return c, nil
}

// rounded gains whole numbers, and keeps in its state the fraction that is left over.
func (c chain) rounded(b *work.Budget, round func(val.Value) val.Value) (_ chain, err error) {
	whole := chain{offset: round(c.offset)}
	var d derivation
	d.state(number(0), val.Minus(c.offset, whole.offset))
	whole.states, err = d.all(b, mostStates, func(key []val.Value) State {
		from := c.states[stateOf(key[0])]
		s := like(from)
		for i, next := range from.Next {
			sum := val.Plus(key[1], from.Gains[i])
			s.Next[i], s.Gains[i] = End, round(sum)
			if next != End {
				s.Next[i] = d.state(number(next), val.Minus(sum, s.Gains[i]))
			}
		}
		return s
	})
	return whole, err
}
