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
	first atomic.Pointer[place]
}

type place struct {
	names *string // the start of the list
	index int
}

// recall returns where the member is, if these names are the list that f remembers.
func (f *finder) recall(names []string) (index int, ok bool) {
	if p := f.first.Load(); p != nil && p.index < len(names) && p.names == &names[0] {
		return p.index, true
	}
	return 0, false
}

func (f *finder) search(names []string) (index int, ok bool) {
	index = slices.Index(names, f.name)
	if index >= 0 && f.first.Load() == nil {
		f.first.Store(&place{&names[0], index})
	}
	return index, index >= 0
}

// member compiles the reading of a member. Its rule has whatever is not a tuple with that member.
func (c *compiler) member(e *ir.Apply) expr {
	x, f := c.source(e.Args[0]), &finder{name: e.Fn.Names[0]}
	slot, eval, nameSteps := x.slot, x.eval, int64(len(f.name)/nameBytes)
	return func(m *Machine) val.Value {
		t := m.fetch(slot, eval)
		if t.Kind() == val.KindTuple {
			i, ok := f.recall(t.Names())
			if !ok {
				i, ok = f.search(t.Names())
			}
			if ok {
				m.step(e, int64(len(t.Names())/4)+nameSteps)
				return t.Items()[i]
			}
		}
		return m.applyTo(e, t)
	}
}

// nameBytes is how much of a name one step compares.
const nameBytes = 128
