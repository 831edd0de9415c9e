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

// local returns the slot of the variable that e reads, if it is in the present frame.
func (c *compiler) local(e ir.Expr) (slot int, ok bool) {
	if v := ir.VariableOf(e); v != nil && (!v.Global || c.fn == c.main) {
		return c.slot(v), true
	}
	return 0, false
}

func (m *Machine) small(slot int) (n int64, ok bool) { return m.stack[m.base+slot].Int64() }

func (m *Machine) operate(step *ir.Step, a, b val.Value) val.Value {
	v, err := step.Op.Apply(&m.Meter, a, b)
	if err != nil {
		m.fail(step, err)
	}
	return v
}

func (c *compiler) fold(e *ir.Fold) expr {
	first, operands := c.expr(e.First), make([]expr, len(e.Steps))
	for i, step := range e.Steps {
		operands[i] = c.expr(step.X)
	}
	if step := &e.Steps[0]; len(e.Steps) == 1 && (step.Op == rule.Add || step.Op == rule.Sub) {
		return c.addition(e, first, operands[0])
	}
	return func(m *Machine) val.Value {
		v := first(m)
		for i, operand := range operands {
			v = m.operate(&e.Steps[i], v, operand(m))
		}
		return v
	}
}

// addition compiles x + y or x - y.
func (c *compiler) addition(e *ir.Fold, x, y expr) expr {
	step := &e.Steps[0]
	add := func(a, b int64) (int64, bool) {
		if step.Op == rule.Add {
			return val.AddInt64(a, b)
		}
		return val.SubInt64(a, b)
	}
	if n, ok := ir.SmallConstant(step.X); ok {
		return func(m *Machine) val.Value {
			v := x(m)
			if a, small := v.Int64(); small {
				if sum, fits := add(a, n); fits {
					return val.Int(sum)
				}
			}
			return m.operate(step, v, val.Int(n))
		}
	}
	right, ok := c.local(step.X)
	if !ok {
		return func(m *Machine) val.Value { return m.operate(step, x(m), y(m)) }
	}
	return func(m *Machine) val.Value {
		v := x(m)
		a, small := v.Int64()
		if b, both := m.small(right); small && both {
			if sum, fits := add(a, b); fits {
				return val.Int(sum)
			}
		}
		return m.operate(step, v, y(m))
	}
}

// cond compiles an expression that must give a boolean.
func (c *compiler) cond(e ir.Expr) cond {
	switch e := e.(type) {
	case *ir.Logic:
		return c.logic(e)
	case *ir.Fold:
		if len(e.Steps) == 1 && e.Steps[0].Op.IsComparison() {
			return c.comparison(e.First, &e.Steps[0])
		}
	case *ir.Apply:
		if e.Fn == rule.Within {
			low, small := ir.SmallConstant(e.Args[1])
			if high, both := ir.SmallConstant(e.Args[2]); small && both && low <= high {
				return c.between(e.Args[0], low, high, true, c.truth(e))
			}
		}
	}
	return c.truth(e)
}

func (c *compiler) truth(e ir.Expr) cond {
	x := c.expr(e)
	return func(m *Machine) bool {
		holds, err := rule.Truth(x(m))
		if err != nil {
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

func (c *compiler) comparison(first ir.Expr, step *ir.Step) cond {
	c.cost++
	x, y, op := c.expr(first), c.expr(step.X), step.Op
	if right, ok := c.local(step.X); ok {
		return func(m *Machine) bool {
			v := x(m)
			a, small := v.Int64()
			if b, both := m.small(right); small && both {
				return op.HoldsInts(a, b)
			}
			return m.operate(step, v, y(m)) == val.Bool(true)
		}
	}
	general := func(m *Machine) bool { return m.operate(step, x(m), y(m)) == val.Bool(true) }
	n, ok := ir.SmallConstant(step.X)
	if !ok {
		return general
	}
	// Each comparison with n tells the numbers of one interval from the rest.
	low, high := n, n
	if op.Holds(-1) == op.Holds(0) {
		low = math.MinInt64
	} else if op.Holds(1) == op.Holds(0) {
		high = math.MaxInt64
	}
	return c.between(first, low, high, op.Holds(0), general)
}

// between speeds up a condition on x that is inside exactly when x is from low to
// high, for the case that x is a variable with a small whole number.
func (c *compiler) between(x ir.Expr, low, high int64, inside bool, general cond) cond {
	slot, ok := c.local(x)
	if !ok {
		return general
	}
	width := uint64(high - low)
	return func(m *Machine) bool {
		if n, small := m.small(slot); small {
			return (uint64(n-low) <= width) == inside
		}
		return general(m)
	}
}
