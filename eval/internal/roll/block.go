package roll

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// Statements become instructions, with every if, and and or among them as branches. One loop
// runs them, which takes far fewer calls than a closure for each would.
type instruction struct {
	op          opcode
	next, taken *instruction // nil at the end; a branch is taken if its test holds
	when        bool         // until they are linked, the outcome of a test that jumps
	skip        int          // and how many instructions that passes over
	into        int          // the slot that a store fills
	x           source
	test        condition
	other       stmt
}

type opcode uint8

const (
	store opcode = iota
	branch
	give
	other
	jump // only in a block
)

// run runs the instructions from in on.
func (in *instruction) run(m *Machine) (val.Value, signal) {
	for in != nil {
		switch in.op {
		case store:
			v := m.fetch(in.x.slot, in.x.eval) // first, since it may move the stack
			m.stack[m.base+in.into] = v
		case branch:
			if holds, known := in.test.interval.holds(m); known && holds || !known && in.test.general(m) {
				in = in.taken
				continue
			}
		case give:
			if in.x.constant {
				return in.x.value, returned
			}
			return m.fetch(in.x.slot, in.x.eval), returned
		default:
			if v, end := in.other(m); end != next {
				return v, end
			}
		}
		in = in.next
	}
	return val.Value{}, next
}

// A block is instructions as they are being laid out.
type block []instruction

// link returns the first instruction of b, and leads each to the next, past any jump.
func (b block) link() *instruction {
	at := func(i int) *instruction {
		switch {
		case i == len(b):
			return nil
		case b[i].op == jump:
			return b[i].taken
		}
		return &b[i]
	}
	for i := len(b) - 1; i >= 0; i-- { // every jump is forwards
		b[i].next, b[i].taken = at(i+1), at(i+1+b[i].skip)
		if b[i].op == branch && !b[i].when {
			b[i].next, b[i].taken = b[i].taken, b[i].next
		}
	}
	return at(0)
}

func (c *compiler) stmts(body []ir.Stmt) *instruction { return c.appendStmts(nil, body).link() }

func (c *compiler) appendStmts(b block, body []ir.Stmt) block {
	if len(body) == 0 {
		return b
	}
	// Going on to the next statement is half a step, and so is a lone statement.
	c.halfSteps += max(len(body)-1, 1)
	c.cost, c.halfSteps = c.cost+int64(c.halfSteps/2), c.halfSteps%2
	b = slices.Grow(b, len(body))
	for _, s := range body {
		b = c.appendStmt(b, s)
	}
	return b
}

func (c *compiler) appendStmt(b block, s ir.Stmt) block {
	switch s := s.(type) {
	case *ir.Assign:
		if s.Var != nil {
			return append(b, instruction{op: store, x: c.source(s.X), into: c.slot(s.Var)})
		}
	case *ir.Return:
		return append(b, instruction{op: give, x: c.source(s.X)})
	case *ir.Show:
		if s == c.last {
			return append(b, instruction{op: give, x: c.source(s.X)})
		}
	case *ir.If:
		return c.appendIf(b, s)
	}
	return append(b, instruction{op: other, other: c.stmt(s)})
}

func (c *compiler) appendIf(b block, s *ir.If) block {
	var done []int
	for i, arm := range s.Arms {
		var failed []int
		b, failed = c.appendTest(b, nil, arm.Cond, false)
		b = c.appendBranch(b, arm.Body)
		if i < len(s.Arms)-1 || len(s.Else) > 0 {
			b, done = append(b, instruction{op: jump}), append(done, len(b))
		}
		b.land(failed)
	}
	b = c.appendBranch(b, s.Else)
	b.land(done)
	return b
}

// land makes some jumps go to the end of b.
func (b block) land(jumps []int) {
	for _, at := range jumps {
		b[at].skip = len(b) - at - 1
	}
}

// appendTest appends what jumps if a condition comes out as when, and otherwise goes on. It adds
// to the jumps that have yet to land.
func (c *compiler) appendTest(b block, jumps []int, e ir.Expr, when bool) (block, []int) {
	logic, ok := e.(*ir.Logic)
	if !ok || len(logic.Operands) == 0 {
		return append(b, instruction{op: branch, test: c.condition(e), when: when}), append(jumps, len(b))
	}
	c.cost += int64(len(logic.Operands)) / 2
	decides, last := !logic.And, len(logic.Operands)-1
	var past []int
	for _, x := range logic.Operands[:last] {
		if decides == when {
			b, jumps = c.appendTest(b, jumps, x, decides)
		} else {
			b, past = c.appendTest(b, past, x, decides)
		}
	}
	b, jumps = c.appendTest(b, jumps, logic.Operands[last], when)
	b.land(past)
	return b, jumps
}

// longBranch is the cost above which a branch is charged only when it is taken.
const longBranch = 24

func (c *compiler) appendBranch(b block, body []ir.Stmt) block {
	start := len(b)
	b = append(b, instruction{op: other})
	cost := c.apart(func() { b = c.appendStmts(b, body) })
	if cost <= longBranch {
		c.cost += cost / 2
		return slices.Delete(b, start, start+1)
	}
	b[start].other = func(m *Machine) (val.Value, signal) {
		m.step(body[0], cost)
		return val.Value{}, next
	}
	return b
}
