package roll

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

func nothing(*Machine) (val.Value, signal) { return val.Value{}, next }

func (c *compiler) stmts(body []ir.Stmt) stmt {
	if len(body) == 0 {
		return nothing
	}
	// Going on to the next statement is half a step, and so is a lone statement.
	c.halfSteps += max(len(body)-1, 1)
	c.cost, c.halfSteps = c.cost+int64(c.halfSteps/2), c.halfSteps%2
	if len(body) == 1 {
		return c.stmt(body[0])
	}
	list := make([]stmt, len(body))
	for i, s := range body {
		list[i] = c.stmt(s)
	}
	return func(m *Machine) (val.Value, signal) {
		for _, run := range list {
			if v, end := run(m); end != next {
				return v, end
			}
		}
		return val.Value{}, next
	}
}

func (c *compiler) stmt(s ir.Stmt) stmt {
	switch s := s.(type) {
	case *ir.Assign:
		return c.assign(s)
	case *ir.If:
		return c.ifStmt(s)
	case *ir.Loop:
		return c.loop(s)
	case *ir.Return:
		if known, ok := s.X.(*ir.Const); ok { // as the arms of a table of results are
			return func(*Machine) (val.Value, signal) { return known.Value, returned }
		}
		x := c.expr(s.X)
		return func(m *Machine) (val.Value, signal) { return x(m), returned }
	case *ir.Given:
		holds := c.cond(s.Cond)
		c.fn.given = true
		return func(m *Machine) (val.Value, signal) {
			if holds(m) {
				return val.Value{}, next
			}
			return val.Value{}, restarted
		}
	case *ir.Show:
		return c.show(s)
	case *ir.Export:
		x := c.expr(s.X)
		return func(m *Machine) (val.Value, signal) {
			v := x(m)
			m.check(s, m.Print(v)) // as the host may
			m.Exports = append(m.Exports, Export{s, v})
			return val.Value{}, next
		}
	case *ir.Break:
		return func(*Machine) (val.Value, signal) { return val.Value{}, broke }
	default:
		panic(unknownNode(s))
	}
}

func (c *compiler) assign(s *ir.Assign) stmt {
	x := c.expr(s.X)
	if s.Var == nil {
		return func(m *Machine) (val.Value, signal) { return x(m), next }
	}
	slot := c.slot(s.Var)
	return func(m *Machine) (val.Value, signal) {
		v := x(m) // first, since it may move the stack
		m.stack[m.base+slot] = v
		return v, next
	}
}

func (c *compiler) ifStmt(s *ir.If) stmt {
	type arm struct {
		holds cond
		run   stmt
	}
	arms := make([]arm, len(s.Arms))
	for i, a := range s.Arms {
		arms[i] = arm{c.cond(a.Cond), c.branch(a.Body)}
	}
	otherwise := c.branch(s.Else)
	if len(arms) == 1 { // any if without an else if, which needs no loop
		holds, run := arms[0].holds, arms[0].run
		return func(m *Machine) (val.Value, signal) {
			if holds(m) {
				return run(m)
			}
			return otherwise(m)
		}
	}
	return func(m *Machine) (val.Value, signal) {
		for _, arm := range arms {
			if arm.holds(m) {
				return arm.run(m)
			}
		}
		return otherwise(m)
	}
}

// recountBytes is how much a loop allocates between counts of what is still in use.
const recountBytes = 16 << 10

func (c *compiler) loop(s *ir.Loop) stmt {
	var holds cond
	var head, body, tail stmt
	cost := c.apart(func() {
		holds, head, body, tail = c.cond(s.Cond), c.stmts(s.Head), c.stmts(s.Body), c.stmts(s.Tail)
	})
	return func(m *Machine) (val.Value, signal) {
		start, counted := m.mark(), m.Bytes
		for m.step(s, cost); holds(m); m.step(s, cost) {
			head(m)
			if v, end := body(m); end == broke {
				break
			} else if end != next {
				return v, end
			}
			tail(m)
			if m.Bytes-counted > recountBytes {
				m.step(s, int64(len(m.stack)-m.base)/8)
				m.release(start, m.frameBytes())
				counted = m.Bytes
			}
		}
		return val.Value{}, next
	}
}

// showLabel makes only the text of a label, unless its parts are wanted. They cost
// no steps, so that wanting them changes nothing else.
func (c *compiler) showLabel(s *ir.Show) expr {
	if s.Text == nil {
		return c.expr(s.Label)
	}
	text := c.expr(s.Text)
	var whole expr
	c.apart(func() { whole = c.expr(s.Label) })
	return func(m *Machine) val.Value {
		if m.LabelParts {
			return whole(m)
		}
		return text(m)
	}
}

func (c *compiler) show(s *ir.Show) stmt {
	x := c.expr(s.X)
	var label expr
	var fixed val.Value
	if known, ok := s.Label.(*ir.Const); ok {
		fixed = known.Value
	} else {
		label = c.showLabel(s)
	}
	return func(m *Machine) (val.Value, signal) {
		name := fixed
		if label != nil {
			name = label(m)
			m.kept += int64(len(ir.LabelText(name)))
		}
		if len(m.Shown) >= m.Limits.Results {
			m.fail(s, m.Limits.TooManyResults())
		}
		v := x(m)
		if bytes := v.Bytes(); bytes > 0 {
			m.check(s, m.Print(v)) // as the host is about to
			m.kept += bytes
		}
		m.Shown = append(m.Shown, Shown{s, name, v, m.method})
		m.method = ir.Exact
		return v, next
	}
}
