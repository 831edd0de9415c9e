package roll

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

func (c *compiler) call(e *ir.Call) expr {
	fn := c.callee(e.Func)
	args := c.exprs(e.Args)
	return func(m *Machine) val.Value {
		memory, base := m.mark(), len(m.stack)
		m.push(fn.size)
		for i, arg := range args {
			v := arg(m)
			m.stack[base+i] = v
		}
		return m.invoke(e, fn, base, memory)
	}
}

// invoke runs a function whose frame has been pushed at base.
func (m *Machine) invoke(call *ir.Call, fn *function, base int, memory mark) val.Value {
	m.depth += fn.stack + valueBytes*fn.size
	if len(m.calls) >= m.Limits.Calls || m.depth > shallow {
		m.checkDepth(call)
	}
	caller := m.base
	m.base, m.calls = base, append(m.calls, call)
	m.step(fn, fn.cost)
	v, _ := fn.run(m)
	m.base, m.calls, m.stack = caller, m.calls[:len(m.calls)-1], m.stack[:base]
	m.depth -= fn.stack + valueBytes*fn.size
	if m.Bytes != memory.bytes {
		m.release(memory, v.Bytes())
	}
	return v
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
