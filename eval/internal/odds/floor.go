package odds

import (
	"math/big"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// The chains of d6! that were not followed all come to more than 90. Knowing that
// settles d6! >= 8 on those paths too, and makes its odds exact. So a table of
// numbers may have a floor: a bound from below on all that it leaves out.

func isComplete(t *table.Table) bool { return t.Mass().Cmp(t.Den()) == 0 }

func (e *Engine) setFloor(t *table.Table, floor val.Value) {
	if e.floors == nil {
		e.floors = map[*table.Table]val.Value{}
	}
	e.floors[t] = floor
}

func lesser(a, b val.Value) val.Value {
	if val.Order(a, b) < 0 {
		return a
	}
	return b
}

// chainFloor gives a floor to the total of a chain that was followed through so many
// extra rolls. If no roll that explodes is negative, a longer chain is at least one
// more of those than that, and then a roll that stops.
func (th *throw) chainFloor(c *chain, depth int, total *table.Table) {
	if th.Depth != nil || c.extraBurst == nil || !c.isNumeric() || total.Len() == 0 || !isComplete(c.stop) {
		return
	}
	if burst := c.extraBurst.Values()[0]; val.Sign(burst) >= 0 {
		ends := val.Plus(c.burst.Values()[0], c.extraStop.Values()[0])
		th.setFloor(total, val.Plus(ends, val.Times(burst, val.Int(int64(depth)))))
	}
}

// floorOf returns the floor of numeric outcomes, if they leave something out and
// that is known. In a sum, some draw was left out, and the others are at least
// their least.
func (e *Engine) floorOf(r result) (floor val.Value, ok bool) {
	if r.d == nil || e.floors == nil {
		return floor, false
	}
	if r.d.terms == nil {
		floor, ok = e.floors[r.d.table]
		return floor, ok
	}
	least, rise := r.d.offset, val.Value{}
	for _, term := range r.d.terms {
		low := term.Die.Values()[0]
		if own, has := e.floors[term.Die]; has {
			if low = lesser(low, own); !ok || val.Order(val.Minus(own, low), rise) < 0 {
				rise, ok = val.Minus(own, low), true
			}
		} else if !isComplete(term.Die) {
			return floor, false
		}
		least = val.Plus(least, val.Times(low, val.Int(int64(term.Count))))
	}
	return val.Plus(least, rise), ok
}

// floorOfMax gives the greater of x and y the lower of their floors.
func (e *Engine) floorOfMax(x, y result, a, b, greater *table.Table) {
	first, hasFirst := e.floorOf(x)
	second, hasSecond := e.floorOf(y)
	switch {
	case hasFirst && hasSecond:
		e.setFloor(greater, lesser(first, second))
	case hasFirst && isComplete(b):
		e.setFloor(greater, first)
	case hasSecond && isComplete(a):
		e.setFloor(greater, second)
	}
}

// settleTail counts what x leaves out as greater than y, if it must be.
func (e *Engine) settleTail(s table.Split, x, y result) table.Split {
	floor, ok := e.floorOf(x)
	if !ok {
		return s
	}
	most := y.v
	if y.d != nil {
		t := y.d.table // comparing has worked it out
		if most = t.Values()[t.Len()-1]; !isComplete(t) {
			return s
		}
	}
	if val.Order(floor, most) > 0 {
		s.Greater = new(big.Int).Sub(s.Den, new(big.Int).Add(s.Less, s.Equal))
	}
	return s
}
