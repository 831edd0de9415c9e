package roll

import (
	"slices"
	"sync/atomic"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// A finder finds the member of one name. The tuples that one place in a script meets mostly share
// their list of names, as those of one literal or one Go type do. So it remembers where the member
// was in the first list, and only the first, which leaves goroutines nothing to contend for.
type finder struct {
	name  string
	first atomic.Pointer[val.Place]
}

// A search of so few names, so short, is part of the step that asks for it. Only those are
// remembered, so that the steps of a run do not depend on earlier ones.
const fewNames, shortName = 32, 128

// search is the slow way to a member, which is nil if t has none of the name.
func (f *finder) search(m *Machine, t val.Value) *val.Value {
	if t.Kind() != val.KindTuple {
		return nil
	}
	i := slices.Index(t.Names(), f.name)
	if len(t.Names()) > fewNames || len(f.name) > shortName {
		m.Owes(int64(len(t.Names())/4 + len(f.name)/shortName))
	} else if i >= 0 && f.first.Load() == nil {
		f.first.Store(t.Place(i))
	}
	if i < 0 {
		return nil
	}
	return &t.Items()[i]
}

// member compiles the reading of a member. Its rule has whatever is not a tuple with that member.
func (c *compiler) member(e *ir.Apply) expr {
	site := &struct {
		source
		finder
	}{c.source(e.Args[0]), finder{name: e.Fn.Names[0]}}
	general := func(m *Machine) val.Value {
		t := site.eval(m)
		member := t.At(site.first.Load())
		if member == nil {
			if member = site.search(m, t); member == nil {
				return m.applyTo(e, t)
			}
			m.step(e, 0)
		}
		return *member
	}
	if site.slot == noSlot {
		return general
	}
	return func(m *Machine) val.Value {
		if member := m.stack[m.base+site.slot].At(site.first.Load()); member != nil {
			return *member
		}
		return general(m)
	}
}
