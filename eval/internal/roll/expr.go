package roll

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/val"
)

func (c *compiler) expr(e ir.Expr) expr {
	if sum := c.sum(e); sum != nil {
		return c.quickly(e, sum)
	}
	return c.plainly(e)
}

// plainly compiles e in the way that can show every die.
func (c *compiler) plainly(e ir.Expr) expr {
	c.cost++
	switch e := e.(type) {
	case *ir.Const:
		return func(*Machine) val.Value { return e.Value }
	case *ir.Read:
		return c.read(e)
	case *ir.Input:
		return c.input(e)
	case *ir.Arg:
		return func(m *Machine) val.Value { return m.Args[e.Index] }
	case *ir.Total:
		return c.total(e)
	case *ir.Fold:
		return c.fold(e)
	case *ir.Apply:
		return c.apply(e)
	case *ir.Call:
		return c.call(e)
	case *ir.Block:
		body := c.stmts(e.Body)
		return func(m *Machine) val.Value {
			v, _ := body(m)
			return v
		}
	case *ir.Filter:
		return c.filter(e)
	case *ir.Map:
		return c.mapPool(e)
	case *ir.Draw:
		return c.draw(e)
	case *ir.Label:
		return c.label(e)
	case *ir.Figure:
		return c.figure(e)
	case *ir.Dice:
		return c.dice(e, asPool)
	case *ir.Group:
		return c.group(e, asPool)
	default:
		holds := c.cond(e)
		return func(m *Machine) val.Value { return val.Bool(holds(m)) }
	}
}

func (c *compiler) exprs(list []ir.Expr) []expr {
	compiled := make([]expr, len(list))
	for i, e := range list {
		compiled[i] = c.expr(e)
	}
	return compiled
}

func (c *compiler) read(e *ir.Read) expr {
	slot := c.slot(e.Var)
	if !e.Var.Global {
		return func(m *Machine) val.Value { return m.stack[m.base+slot] }
	}
	return func(m *Machine) val.Value {
		v := m.stack[slot]
		if v == ir.Unset {
			m.fail(e, e.TooEarly())
		}
		return v
	}
}

// An operand is an expression that is often a constant or a variable. Those are
// read in place, which is much quicker than calling a closure.
type operand struct {
	general expr
	slot    int // negative for a constant
	value   val.Value
}

func (c *compiler) operand(e ir.Expr) *operand {
	x := e
	if total, ok := e.(*ir.Total); ok && !total.Optional {
		x = total.X
	}
	switch x := x.(type) {
	case *ir.Const:
		if x.Value.Kind() != val.KindPool {
			return &operand{slot: -1, value: x.Value}
		}
	case *ir.Read:
		if !x.Var.Global {
			return &operand{slot: c.slot(x.Var), general: c.expr(e)}
		}
	}
	return &operand{slot: -1, general: c.expr(e)}
}

// peek returns the operand if it is a machine integer that is there to be read.
func (o *operand) peek(m *Machine) (int64, bool) {
	if o.slot >= 0 {
		return m.stack[m.base+o.slot].Int64()
	}
	n, ok := o.value.Int64()
	return n, ok && o.general == nil
}

func (o *operand) get(m *Machine) val.Value {
	if o.general == nil {
		return o.value
	}
	return o.general(m)
}

func (c *compiler) input(e *ir.Input) expr {
	var fallback expr
	if e.Default != nil {
		fallback = c.expr(e.Default)
	}
	return func(m *Machine) val.Value {
		if v, ok := m.Inputs.Input(e.Name); ok {
			return v
		}
		if fallback == nil {
			m.fail(e, e.Missing())
		}
		return fallback(m)
	}
}

func (c *compiler) total(e *ir.Total) expr {
	form := asTotal
	if e.Optional {
		form = asEither
	}
	switch x := e.X.(type) {
	case *ir.Dice:
		return c.dice(x, form)
	case *ir.Group:
		return c.group(x, form)
	}
	c.cost-- // the look at the kind is next to free
	x := c.expr(e.X)
	return func(m *Machine) val.Value {
		v := x(m)
		if v.Kind() != val.KindPool {
			return v
		}
		return m.total(e, v, form)
	}
}

func (m *Machine) total(at ir.Node, pool val.Value, form form) val.Value {
	if form == asPool || form == asEither && !rule.Summable(pool) {
		return pool
	}
	total, err := rule.Total(&m.Meter, pool)
	m.check(at, err)
	return total
}

func (m *Machine) operate(step *ir.Step, a, b val.Value) val.Value {
	v, err := step.Op.Apply(&m.Meter, a, b)
	if err != nil {
		m.fail(step, err)
	}
	return v
}

func (c *compiler) fold(e *ir.Fold) expr {
	first := c.operand(e.First)
	if len(e.Steps) == 1 {
		return binary(&e.Steps[0], first, c.operand(e.Steps[0].X))
	}
	operands := make([]*operand, len(e.Steps))
	for i, step := range e.Steps {
		operands[i] = c.operand(step.X)
	}
	c.cost += int64(len(operands)) / 2
	return func(m *Machine) val.Value {
		v := first.get(m)
		for i, operand := range operands {
			v = m.operate(&e.Steps[i], v, operand.get(m))
		}
		return v
	}
}

func binary(step *ir.Step, x, y *operand) expr {
	if step.Op != rule.Add {
		return func(m *Machine) val.Value { return m.operate(step, x.get(m), y.get(m)) }
	}
	return func(m *Machine) val.Value {
		i, ok := x.peek(m)
		a := val.Int(i)
		if !ok {
			a = x.get(m)
			i, ok = a.Int64()
		}
		if j, small := y.peek(m); ok && small {
			if sum, ok := val.AddInt64(i, j); ok {
				return val.Int(sum)
			}
		}
		return m.operate(step, a, y.get(m))
	}
}

// cond compiles an expression that must give a boolean.
func (c *compiler) cond(e ir.Expr) cond {
	switch e := e.(type) {
	case *ir.Logic:
		operands := make([]cond, len(e.Operands))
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
	case *ir.Fold:
		if step := &e.Steps[0]; len(e.Steps) == 1 && step.Op.IsComparison() {
			return comparison(step, c.operand(e.First), c.operand(step.X))
		}
	}
	x := c.expr(e)
	return func(m *Machine) bool {
		holds, err := rule.Truth(x(m))
		if err != nil {
			m.fail(e, err)
		}
		return holds
	}
}

func comparison(step *ir.Step, x, y *operand) cond {
	op := step.Op
	return func(m *Machine) bool {
		i, ok := x.peek(m)
		a := val.Int(i)
		if !ok {
			a = x.get(m)
			i, ok = a.Int64()
		}
		if j, small := y.peek(m); ok && small {
			return op.HoldsInts(i, j)
		}
		return m.operate(step, a, y.get(m)) == val.Bool(true)
	}
}

func (c *compiler) apply(e *ir.Apply) expr {
	if e.Fn == rule.Size {
		if filter, ok := e.Args[0].(*ir.Filter); ok {
			return c.count(filter)
		}
	}
	args := c.exprs(e.Args)
	return func(m *Machine) val.Value {
		base := m.pushAll(args)
		v, err := e.Fn.Call(&m.Meter, m.stack[base:])
		if err != nil {
			m.fail(e, err)
		}
		m.stack = m.stack[:base]
		return v
	}
}

// pushAll evaluates expressions onto the stack, and returns where they start.
func (m *Machine) pushAll(list []expr) (base int) {
	base = len(m.stack)
	for _, x := range list {
		v := x(m)
		m.stack = append(m.stack, v)
	}
	return base
}

func (c *compiler) call(e *ir.Call) expr {
	fn, args := c.callee(e.Func), make([]*operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.operand(arg)
	}
	return func(m *Machine) val.Value {
		memory, base := m.mark(), len(m.stack)
		m.push(fn.size)
		for i, arg := range args {
			v := arg.get(m)
			m.stack[base+i] = v
		}
		if m.depth += fn.stack + valueBytes*fn.size; len(m.calls) >= m.Limits.Calls || m.depth > shallow {
			m.checkDepth(e)
		}
		caller := m.base
		m.base, m.calls = base, append(m.calls, e)
		m.step(fn, fn.cost)
		v, _ := fn.run(m)
		m.base, m.calls, m.stack = caller, m.calls[:len(m.calls)-1], m.stack[:base]
		if m.depth -= fn.stack + valueBytes*fn.size; m.Bytes != memory.bytes {
			m.release(memory, v.Bytes())
		}
		return v
	}
}

const (
	valueBytes = 16
	shallow    = 64 << 10 // bytes of stack that are not worth counting
)

func (m *Machine) checkDepth(call *ir.Call) {
	switch {
	case len(m.calls) >= m.Limits.Calls:
		m.fail(call, m.Limits.TooManyCalls())
	case m.depth > rule.MaxStack:
		m.fail(call, rule.ErrStack)
	case m.Bytes+int64(m.depth) > m.Limits.Memory:
		m.fail(call, m.Limits.TooMuchMemory())
	}
}

func (c *compiler) figure(e *ir.Figure) expr {
	c.HasFigures = true
	var reads []expr
	for _, v := range ir.Free(e) {
		if slot := c.slot(v); v.Global { // which may be unset, if the figure never comes to read it
			reads = append(reads, func(m *Machine) val.Value { return m.stack[slot] })
		} else {
			reads = append(reads, c.read(&ir.Read{At: e.At, Var: v}))
		}
	}
	c.cost += 4 + int64(len(reads))
	return func(m *Machine) val.Value {
		base := m.pushAll(reads)
		v, method, err := m.Figures.Figure(e, m.stack[base:])
		if err == nil {
			v, err = m.Admit(v)
		}
		m.check(e, err)
		m.stack, m.method = m.stack[:base], method
		return v
	}
}
