package roll

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// A Trace is the dice of a run.
type Trace struct {
	Terms []Term
	Faces []Face // of each term in turn

	pending    []Face // of the terms in progress, since a face may hold another term
	traceBytes int64
}

// A Term is one evaluation of a dice term.
type Term struct {
	At    ir.At
	Label string
	Shown int // results before it
	Faces int // how many
}

// A Face is one roll of a die.
type Face struct {
	Value, Rolled val.Value
	Marks         Marks
}

// Marks says what became of a face.
type Marks uint8

// The marks.
const (
	Dropped Marks = 1 << iota
	Rerolled
	Exploded
)

// The memory of a term and of a face, here and in the host's copy. A face that is not
// a small number counts several times over, since the host will print it.
const (
	printedBytes = 4
	termBytes    = 160
	faceBytes    = 80
)

func (t *Trace) resetTrace() {
	t.Terms, t.Faces, t.pending, t.traceBytes = t.Terms[:0], t.Faces[:0], t.pending[:0], 0
}

func markAll(faces []Face, marks Marks) {
	for i := range faces {
		faces[i].Marks |= marks
	}
}

// record adds a face to the term in progress.
func (m *Machine) record(at ir.Node, value, rolled val.Value, marks Marks) {
	if m.tracing {
		m.pending = append(m.pending, Face{value, rolled, marks})
		m.countTrace(at, faceBytes+printedBytes*(value.Bytes()+rolled.Bytes()))
	}
}

// finish ends the term in progress, whose faces start at first.
func (m *Machine) finish(at ir.Node, label string, first int) {
	m.Terms = append(m.Terms, Term{at.Pos(), label, len(m.Shown), len(m.pending) - first})
	if first == 0 && len(m.Faces) == 0 { // the first term of a run needs no copy
		m.Faces, m.pending = m.pending, m.Faces
	} else {
		m.Faces, m.pending = append(m.Faces, m.pending[first:]...), m.pending[:first]
	}
	span := at.Pos().Span
	m.countTrace(at, termBytes+2*int64(span.End-span.Start+len(label)))
}

// countTrace holds the trace to the memory limit apart from the values, so
// that tracing takes nothing from the run.
func (m *Machine) countTrace(at ir.Node, bytes int64) {
	m.traceBytes += bytes
	if m.traceBytes > m.Limits.Memory {
		m.fail(at, m.Limits.TooMuchMemory())
	}
}

// label passes a label on to the terms inside that have none. With no term
// inside, the labelled value is a term itself.
func (c *compiler) label(e *ir.Label) expr {
	x := c.expr(e.X)
	return func(m *Machine) val.Value {
		first := len(m.Terms)
		v := x(m)
		if !m.tracing {
			return v
		}
		for i := first; i < len(m.Terms); i++ {
			if m.Terms[i].Label == "" {
				m.Terms[i].Label = e.Label
			}
		}
		if len(m.Terms) == first {
			start := len(m.pending)
			if v.Kind() == val.KindPool {
				m.recordPool(e, v)
			} else {
				m.record(e, v, v, 0)
			}
			m.finish(e, e.Label, start)
		}
		return v
	}
}

func (m *Machine) recordPool(at ir.Node, pool val.Value) {
	for _, run := range pool.Runs() {
		for range run.Count {
			m.record(at, run.Face, run.Face, 0)
		}
	}
}
