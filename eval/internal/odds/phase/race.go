package phase

import (
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Two walks that never lose ground can be run as one, a race, in which whichever is behind
// takes the next step. The lead then never passes the largest gain, or what it was at
// the start, so the race has finitely many states: one of each walk, and the lead.
//
// The lesser total rises only as the one behind catches up. Once that has ended, all the
// rest is the winner's margin. So a race can gain min(a, b), the margin of a and that of b,
// and which of them it counts decides what it stands for:
//
//	             min(a, b)  margin of a  margin of b
//	min(a, b)        ✓
//	max(a, b)        ✓           ✓            ✓
//	max(a-b, 0)                  ✓
//	|a-b|                        ✓            ✓
type race struct {
	derivation
	lesser  bool
	margins [2]bool
}

// Max returns the law of the greater of two independent numbers.
func Max(l, m *Law) *Law { return extreme(one, l, m) }

// Min returns the law of the lesser of two independent numbers.
func Min(l, m *Law) *Law { return extreme(minusOne, l, m) }

func extreme(sign val.Value, l, m *Law) *Law {
	switch isMax := val.Sign(sign) > 0; {
	case l == nil || m == nil:
		return nil
	case l.rises() && m.rises():
		return raced(l, m, true, isMax, isMax)
	case l.Times(minusOne).rises() && m.Times(minusOne).rises():
		return extreme(val.Negative(sign), l.Times(minusOne), m.Times(minusOne)).Times(minusOne)
	case m.terms == nil:
		return l.Minus(m).Times(sign).margins(false).Times(sign).Plus(m)
	case l.terms == nil:
		return extreme(sign, m, l)
	}
	return nil
}

// Abs returns the law of the size of l.
func (l *Law) Abs() *Law { return l.margins(true) }

// margins races what rises in l against what falls. It gives max(l, 0), or with both |l|.
func (l *Law) margins(both bool) *Law {
	if l == nil {
		return nil
	}
	up, down := &Law{offset: l.offset, size: l.size}, new(Law)
	for _, t := range l.terms {
		if t.falls() {
			down.terms = append(down.terms, term{t.source, val.Negative(t.factor), t.count})
		} else {
			up.terms = append(up.terms, t)
		}
	}
	return raced(up, down, false, true, both)
}

func raced(l, m *Law, lesser, first, second bool) *Law {
	return lawOf(&Source{build: func(b *work.Budget) (chain, error) {
		x, err := l.chain(b)
		if err != nil {
			return x, err
		}
		y, err := m.chain(b)
		if err != nil {
			return y, err
		}
		r := race{lesser: lesser, margins: [2]bool{first, second}}
		return r.run(b, [2]chain{x, y})
	}}, l.size+m.size)
}

func (r *race) run(b *work.Budget, walks [2]chain) (c chain, err error) {
	if r.lesser {
		c.offset = least(walks[0].offset, walks[1].offset)
	}
	r.state(number(0), number(0), val.Minus(walks[0].offset, walks[1].offset))
	c.states, err = r.all(b, mostStates, func(key []val.Value) State {
		at, mover, behind := [2]int32{stateOf(key[0]), stateOf(key[1])}, 0, val.Negative(key[2])
		if at[0] == End || val.Sign(behind) < 0 {
			mover, behind = 1, key[2]
		}
		from := walks[mover].states[at[mover]]
		s := like(from)
		for i, gain := range from.Gains {
			at[mover] = from.Next[i]
			s.Next[i], s.Gains[i] = r.after(at, mover, val.Minus(gain, behind))
			if r.lesser {
				s.Gains[i] = val.Plus(s.Gains[i], least(gain, behind))
			}
		}
		return s
	})
	return c, err
}

// after returns the state in which the walk that has moved is so far ahead, and the margin
// that is gained on the way there. A winner whose margin counts goes on alone, with no lead.
func (r *race) after(at [2]int32, mover int, ahead val.Value) (next int32, margin val.Value) {
	lead := ahead // of the first
	if mover == 1 {
		lead = val.Negative(ahead)
	}
	for winner, sign := range [2]int{1, -1} {
		if at[1-winner] != End || val.Sign(lead) == -sign {
			continue
		}
		if r.margins[winner] {
			margin = val.Abs(lead)
		} else {
			at[winner] = End
		}
		lead = val.Value{}
		break
	}
	if at == [2]int32{End, End} {
		return End, margin
	}
	return r.state(number(at[0]), number(at[1]), lead), margin
}

func least(a, b val.Value) val.Value {
	if val.Order(a, b) < 0 {
		return a
	}
	return b
}
