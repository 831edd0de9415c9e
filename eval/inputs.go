package eval

import (
	"sync"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Inputs supplies a program's inputs. A run asks for one each time that it comes
// to a declaration of it. A nil Inputs supplies none.
type Inputs interface {
	// Input returns the value of an input, or false if there is none. Then the
	// script's default applies, and without one the run fails. A panic comes
	// back as an error of the kind ast.ErrHost.
	Input(name string) (Value, bool)
}

// A Map is the easy way to supply [Inputs].
type Map map[string]Value

// Input implements [Inputs].
func (m Map) Input(name string) (Value, bool) {
	v, ok := m[name]
	return v, ok
}

// A supply is inputs as the odds see them. It asks the host for each just once, from whichever
// goroutine needs it first. Those of a formula cannot be known beforehand.
type supply struct {
	host    Inputs
	mu      sync.Mutex
	replies map[string]reply
	names   []string // in the order that they were asked for
	err     error    // of the first that panicked
}

// Input implements [Inputs].
func (s *supply) Input(name string) (Value, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	said, ok := s.replies[name]
	if !ok {
		said = ask(s.host, name)
		s.note(name, said)
	}
	return Value{v: said.value}, said.given
}

// ask returns what the host says of an input, even if that is a panic.
func ask(inputs Inputs, name string) (r reply) {
	if inputs == nil {
		return r
	}
	answered := false
	defer func() {
		if !answered {
			r.panicked = recover()
		}
	}()
	v, given := inputs.Input(name)
	r.value, r.given, answered = v.v, given, true
	return r
}

// note records what the host has said of an input.
func (s *supply) note(name string, r reply) {
	if r.panicked != nil && s.err == nil {
		s.err = rule.HostPanicked("the input "+name, r.panicked)
	}
	if s.replies == nil {
		s.replies = map[string]reply{}
	}
	s.replies[name], s.names = r, append(s.names, name)
}

func (s *supply) inner() ir.Inputs { return &asker{inputs: s} }

// gather asks the host for all the inputs that p declares.
func (p *compiled) gather(s *supply) error {
	for _, in := range p.ir.Inputs {
		if s.Input(in.Name); s.replies[in.Name].panicked != nil {
			return in.Error(s.err)
		}
	}
	return nil
}

// An asker gets the inputs of one run from the host.
type asker struct {
	inputs Inputs
	// What addInputs was told before it gave up: some small numbers, then something
	// else. The host is not asked again, since it may roll dice to answer.
	small       [roll.SumInputs]int32
	other       reply
	told, asked int
}

type reply struct {
	value    val.Value
	given    bool
	panicked any
}

// Input implements ir.Inputs.
func (a *asker) Input(name string) (val.Value, bool) {
	if a.told < a.asked {
		return a.repeat()
	}
	if a.inputs == nil {
		return val.Value{}, false
	}
	v, given := a.inputs.Input(name)
	return v.v, given
}

func (a *asker) repeat() (val.Value, bool) {
	if a.told++; a.told < a.asked {
		return val.Int(int64(a.small[a.told-1])), true
	}
	if a.other.panicked != nil {
		panic(a.other.panicked)
	}
	return a.other.value, a.other.given
}

// addInputs returns what the inputs add to a sum, unless one of them is missing or is
// not a small whole number. Then the asker has what the host has said.
func (r *Roller) addInputs(wanted []roll.SumInput, inputs Inputs) (total int64, ok bool) {
	a := &r.asker
	r.machine.Running = true
	defer func() {
		if r.machine.Running {
			r.giveUp(reply{panicked: recover()})
		}
	}()
	var sum int64
	for i := range wanted {
		a.asked = i + 1
		v, given := inputs.Input(wanted[i].Name)
		n, small := v.v.Int64()
		if !given || !small || n != int64(int32(n)) {
			r.giveUp(reply{value: v.v, given: given})
			return 0, false
		}
		sum, a.small[i] = sum+n*wanted[i].Factor, int32(n)
	}
	r.machine.Running, a.asked = false, 0
	return sum, true
}

func (r *Roller) giveUp(at reply) { r.machine.Running, r.asker.other, r.asker.told = false, at, 0 }
