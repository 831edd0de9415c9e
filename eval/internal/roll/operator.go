package roll

import (
	"math"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Most operands are small whole numbers, in a constant or a variable. Those are read
// in place, which is much quicker than calling a closure; anything else falls back
// on the general code.

// A source is a compiled expression, with what it takes to read it in place.
type source struct {
	eval     expr
	slot     int // of the variable that it reads or totals, or noSlot
	constant bool
	value    val.Value
}

const noSlot = -1

func (c *compiler) source(e ir.Expr) source {
	s := source{eval: c.expr(e), slot: c.local(e)}
	if known, ok := e.(*ir.Const); ok {
		s.constant, s.value = true, known.Value
	}
	return s
}

func (c *compiler) sources(list []ir.Expr) []source {
	compiled := make([]source, len(list))
	for i, e := range list {
		compiled[i] = c.source(e)
	}
	return compiled
}

// local returns the slot of the variable that e reads, if it is in the present frame.
func (c *compiler) local(e ir.Expr) (slot int) {
	if v := ir.VariableOf(e); v != nil && (!v.Global || c.fn == c.main) {
		return c.slot(v)
	}
	return noSlot
}

// fetch evaluates a source. It takes one apart so that Go inlines it.
func (m *Machine) fetch(slot int, eval expr) val.Value {
	if slot >= 0 {
		if v := m.stack[m.base+slot]; v.IsPlain() {
			return v
		}
	}
	return eval(m)
}

// smallSteps is what the rules charge for arithmetic on numbers that each fit a word.
const smallSteps = 2

func (m *Machine) operate(step *ir.Step, a, b val.Value) val.Value {
	if x, y, small := val.BothInt64(a, b); small && step.Op == rule.Div {
		if v, ok := val.SmallRatio(x, y); ok {
			m.step(step, smallSteps)
			return v
		}
	} else if small {
		if v, ok := step.Op.Ints(x, y); ok {
			return v
		}
	}
	v, err := step.Op.Apply(&m.Meter, a, b)
	if err != nil {
		m.fail(step, err)
	}
	return v
}

// operation compiles x op y.
func (c *compiler) operation(first ir.Expr, step *ir.Step) expr {
	sides := &[2]source{c.source(first), c.source(step.X)}
	n, constant := sides[1].value.Int64()
	if step.Op == rule.Sub {
		n, constant = -n, constant && n != math.MinInt64
	}
	switch {
	case step.Adds() && sides[1].constant && constant:
		return func(m *Machine) val.Value {
			v := m.fetch(sides[0].slot, sides[0].eval)
			if a, small := v.Int64(); small {
				if sum, fits := val.AddInt64(a, n); fits {
					return val.Int(sum)
				}
			}
			return m.operate(step, v, sides[1].value)
		}
	case step.Op == rule.Add:
		return func(m *Machine) val.Value {
			v, w := m.fetch(sides[0].slot, sides[0].eval), m.fetch(sides[1].slot, sides[1].eval)
			if a, b, small := val.BothInt64(v, w); small {
				if sum, fits := val.AddInt64(a, b); fits {
					return val.Int(sum)
				}
			}
			return m.operate(step, v, w)
		}
	}
	return func(m *Machine) val.Value {
		return m.operate(step, m.fetch(sides[0].slot, sides[0].eval), m.fetch(sides[1].slot, sides[1].eval))
	}
}

func (c *compiler) fold(e *ir.Fold) expr {
	if len(e.Steps) == 1 {
		return c.operation(e.First, &e.Steps[0])
	}
	first, operands := c.expr(e.First), make([]source, len(e.Steps))
	for i, step := range e.Steps {
		operands[i] = c.source(step.X)
	}
	return func(m *Machine) val.Value {
		v := first(m)
		for i := range operands {
			v = m.operate(&e.Steps[i], v, m.fetch(operands[i].slot, operands[i].eval))
		}
		return v
	}
}

// numeric compiles a function of one number. Its rule has any that does not fit a word.
func (c *compiler) numeric(e *ir.Apply) expr {
	x, f := c.source(e.Args[0]), e.Fn.Numeric
	slot, eval := x.slot, x.eval
	return func(m *Machine) val.Value {
		n := m.fetch(slot, eval)
		if _, _, small := n.Fraction(); small {
			if v := f(n); v.Bytes() == 0 {
				m.step(e, smallSteps)
				return v
			}
		}
		return m.applyTo(e, n)
	}
}

// A condition is a compiled expression that must give a boolean.
type condition struct {
	general  cond
	interval interval
}

// An interval decides a condition on one variable, if that has a small whole number.
type interval struct {
	slot  int // or noSlot
	low   int64
	width uint64 // it holds from low to low + width, which may wrap round
}

// newInterval returns the condition that holds from low to high if inside, or else everywhere else.
func newInterval(slot int, low, high int64, inside bool) interval {
	switch {
	case inside:
		return interval{slot, low, uint64(high - low)}
	case high+1 == low: // nowhere
		return interval{slot: noSlot}
	}
	return interval{slot, high + 1, uint64(low - high - 2)}
}

func (i *interval) holds(m *Machine) (holds, known bool) {
	if i.slot < 0 {
		return false, false
	}
	n, small := m.stack[m.base+i.slot].Int64()
	return uint64(n-i.low) <= i.width, small
}

func (c *compiler) cond(e ir.Expr) cond {
	compiled := c.condition(e)
	if compiled.interval.slot == noSlot {
		return compiled.general
	}
	return func(m *Machine) bool {
		if holds, known := compiled.interval.holds(m); known {
			return holds
		}
		return compiled.general(m)
	}
}

func (c *compiler) condition(e ir.Expr) condition {
	none := interval{slot: noSlot}
	switch e := e.(type) {
	case *ir.Logic:
		return condition{c.logic(e), none}
	case *ir.Fold:
		if len(e.Steps) == 1 && e.Steps[0].Op.IsComparison() {
			return c.comparison(e.First, &e.Steps[0])
		}
	case *ir.Apply:
		if e.Fn == rule.Within {
			low, small := ir.SmallConstant(e.Args[1])
			if high, both := ir.SmallConstant(e.Args[2]); small && both && low <= high {
				return condition{c.truth(e), newInterval(c.local(e.Args[0]), low, high, true)}
			}
		}
	}
	return condition{c.truth(e), none}
}

func (c *compiler) truth(e ir.Expr) cond {
	x := c.expr(e)
	return func(m *Machine) bool {
		v := x(m)
		holds, ok := v.Bool()
		if !ok {
			_, err := rule.Truth(v)
			m.fail(e, err)
		}
		return holds
	}
}

func (c *compiler) logic(e *ir.Logic) cond {
	operands := make([]cond, len(e.Operands))
	c.cost += int64(len(operands)) / 2
	for i, x := range e.Operands {
		operands[i] = c.cond(x)
	}
	return func(m *Machine) bool {
		for _, holds := range operands {
			if holds(m) != e.And {
				return !e.And
			}
		}
		return e.And
	}
}

func (c *compiler) comparison(first ir.Expr, step *ir.Step) condition {
	c.cost++
	sides, op := &[2]source{c.source(first), c.source(step.X)}, step.Op
	general := func(m *Machine) bool {
		v, w := m.fetch(sides[0].slot, sides[0].eval), sides[1].value
		if !sides[1].constant {
			w = m.fetch(sides[1].slot, sides[1].eval)
		}
		if a, b, small := val.BothInt64(v, w); small {
			return op.HoldsInts(a, b)
		}
		return m.operate(step, v, w) == val.Bool(true)
	}
	n, ok := ir.SmallConstant(step.X)
	if !ok {
		return condition{general, interval{slot: noSlot}}
	}
	// Each comparison with n tells the numbers of one interval from the rest.
	low, high := n, n
	if op.Holds(-1) == op.Holds(0) {
		low = math.MinInt64
	} else if op.Holds(1) == op.Holds(0) {
		high = math.MaxInt64
	}
	return condition{general, newInterval(sides[0].slot, low, high, op.Holds(0))}
}
