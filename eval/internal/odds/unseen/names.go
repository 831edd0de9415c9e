package unseen

import (
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/val"
)

// Names is a set of named rolls. Dice get a name when a second look at them becomes
// possible, and lose it when nothing else refers to them.
type Names = pools.Names

// Names returns the named dice that v refers to.
func (p *Pools) Names(v val.Value) Names {
	if view := p.view(v); view != nil {
		return view.Names()
	}
	return 0
}

// HasAnonymous reports whether v refers to dice that have no name, and so would be
// rolled afresh at each look.
func (p *Pools) HasAnonymous(v val.Value) bool {
	view := p.view(v)
	return view != nil && view.HasAnonymous()
}

// Name gives the anonymous dice of a pool the lowest names that are not in use, so
// that like states get like names. If there are too few, the dice are seen instead.
func (p *Pools) Name(k Knowledge, pool val.Value, inUse Names) (outcome.Dist, error) {
	enough := true
	named := p.store.RewritePlaces(p.view(pool), func(part *pools.View) *pools.View {
		if !part.HasAnonymous() || !enough {
			return part
		}
		if !part.IsSource() {
			return nil
		}
		free := ^inUse & (inUse + 1)
		inUse, enough = inUse|free, free != 0
		return p.store.Named(part, free)
	})
	if !enough {
		return p.See(k, pool)
	}
	return certain(named), p.pay(2)
}

// Unname takes the names off a pool, if nothing is known of its dice and they are not
// among some others.
func (p *Pools) Unname(k Knowledge, pool val.Value, others Names) (_ val.Value, ok bool) {
	view := p.view(pool)
	if view.Names()&(others|p.asked(k)) != 0 || view.Repeats() {
		return pool, false
	}
	return valueOf(p.anonymous(view, 0)), true
}

// anonymous returns a view without any names but the given ones.
func (p *Pools) anonymous(view *pools.View, kept Names) *pools.View {
	return p.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.IsSource() && part.Names()&kept == 0 {
			return p.store.Named(part, 0)
		}
		return nil
	})
}

// Release returns a value that can leave its frame: one that names no dice but those
// that the frame has borrowed.
func (p *Pools) Release(k Knowledge, v val.Value, borrowed Names) outcome.Dist {
	own := p.Names(v) &^ borrowed
	switch {
	case own == 0:
		return outcome.Certain(v)
	case p.asked(k)&own != 0 || p.view(v).Repeats():
		return p.Detach(k, v)
	}
	return certain(p.anonymous(p.view(v), borrowed))
}

// Detach returns v with no named dice: the largest parts that have no others are
// replaced by their faces.
func (p *Pools) Detach(k Knowledge, v val.Value) outcome.Dist {
	if p.Names(v) == 0 {
		return outcome.Certain(v)
	}
	view, need := p.detach(k, p.view(v))
	if need != nil {
		return outcome.Blocked(need)
	}
	return certain(view)
}

func (p *Pools) detach(k Knowledge, view *pools.View) (_ *pools.View, need *Need) {
	view = p.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.Names() == 0 || need != nil {
			return part
		}
		if part.HasAnonymous() {
			return nil
		}
		if pool, ok := p.answered(k, facesOf(part)); ok {
			return p.store.Fixed(pool)
		}
		if seen := p.withSeen(k, part); seen.Names() == 0 {
			return seen
		}
		need = &Need{question: facesOf(part)}
		return part
	})
	return view, need
}

// Bounds on the views that variables hold.
const (
	tallestView = 8
	fewPools    = 1 << 16 // multisets that are cheap to see
)

// Storable returns v as it is best kept in a variable. A pool that a loop carries from
// turn to turn must not drag its history along, or no two states would ever be the
// same; least of all if the loop need not end.
func (p *Pools) Storable(k Knowledge, v val.Value, carried, endless bool) (outcome.Dist, error) {
	switch view := p.view(v); {
	case view == nil:
	case view.Height() > tallestView || endless && view.Height() > 1:
		return p.See(k, v)
	case view.Names() != 0 && (endless || carried && multisets(p.sourcesOf(nil, view)) <= fewPools):
		return p.Detach(k, v), nil
	}
	return outcome.Certain(v), nil
}
