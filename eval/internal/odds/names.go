package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/val"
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
	return e.anonymous(view, f.borrowed), nil
}

// unname takes the names off the view in a slot, if nothing is known of its dice and
// nothing else refers to them. It reports whether it has.
func (run *run) unname(pc, slot int) bool {
	view := run.view(run.slots[slot])
	others := run.borrowed
	for _, c := range run.clues(run.slots[knownSlot]) {
		others |= c.names
	}
	if view.Names()&others != 0 || view.Repeats() {
		return false
	}
	if slices.ContainsFunc(run.liveAt(pc), func(other int) bool { return other != slot && run.names(run.slots[other])&view.Names() != 0 }) {
		return false
	}
	run.slots[slot] = run.anonymous(view, 0)
	return true
}

// anonymous returns a view without any names but the given ones.
func (e *Engine) anonymous(view *pools.View, kept pools.Names) val.Value {
	return viewValue(e.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.IsSource() && part.Names()&kept == 0 {
			return e.store.Named(part, 0)
		}
		return nil
	}))
}
