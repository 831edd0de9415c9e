package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/pools"
	"github.com/dice/dice/internal/val"
)

// Dice get a name when a second look at them becomes possible, and lose it when
// nothing else refers to them.

// forgetDead drops the clues about dice that no live slot refers to, and returns
// the names that are still in use.
func (e *Engine) forgetDead(f *frame, live []int) (inUse pools.Names, err error) {
	inUse = f.borrowed
	for _, slot := range live {
		inUse |= e.names(f.slots[slot])
	}
	f.slots[knownSlot], inUse, err = e.about(f.slots[knownSlot], inUse)
	return inUse, err
}

// named gives the anonymous dice of a view the lowest names that are not in use,
// so that like states get like names. It fails if there are too few.
func (e *Engine) named(view *pools.View, inUse pools.Names) (_ *pools.View, ok bool) {
	ok = true

	name := func(part *pools.View) *pools.View {
		if !part.HasAnonymous() || !ok {
			return part
		}
		if !part.IsSource() {
			return nil
		}
		free := ^inUse & (inUse + 1)
		inUse, ok = inUse|free, free != 0
		return e.store.Named(part, free)
	}
	return e.store.Rewrite(view, name), ok
}

// release returns a value that can leave its frame: one that names none of the
// frame's own dice.
func (e *Engine) release(f *frame, v val.Value) (val.Value, error) {
	view := e.view(v)
	if view == nil || view.Names()&^f.borrowed == 0 {
		return v, nil
	}
	asked := slices.ContainsFunc(e.clues(f.slots[knownSlot]), func(c clue) bool { return c.names&view.Names()&^f.borrowed != 0 })
	if asked || view.Repeats() {
		view, err := e.detach(f, view)
		return viewValue(view), err
	}
	return viewValue(e.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.IsSource() && part.Names()&f.borrowed == 0 {
			return e.store.Named(part, 0)
		}
		return nil
	})), nil
}
