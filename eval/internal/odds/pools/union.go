package pools

import (
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// Union returns the dice of all the parts together. Unions within it are opened,
// and its known dice, and its anonymous dice of one kind, are each put together: a
// pool that is built up a die at a time is the same view as one rolled at once.
func (s *Store) Union(parts ...*View) *View {
	var flat, known []*View
	var add func(*View)
	add = func(p *View) {
		s.owedWork += 20 + int64(len(flat))
		alike := func(q *View) bool {
			return p.kind == kindDice && q.kind == kindDice && p.die == q.die && p.name|q.name == 0
		}
		if i := slices.IndexFunc(flat, alike); i >= 0 {
			flat[i] = s.Dice(addCounts(flat[i].n, p.n), p.die)
			return
		}
		switch p.kind {
		case kindUnion:
			for _, operand := range p.operands {
				add(operand)
			}
		case kindFixed:
			known = append(known, p)
		default:
			flat = append(flat, p)
		}
	}
	for _, p := range parts {
		add(p)
	}
	union := recipe{head: head{kind: kindUnion}}
	if fixed := s.derive(union, known...); fixed.most > 0 || flat == nil {
		flat = append(flat, fixed)
	}
	return s.derive(union, flat...)
}

// Separate returns the named dice of p and the others, as two views whose union is
// p. It fails if some operation between them looks at more than one die at a time.
func (s *Store) Separate(p *View) (named, others *View, ok bool) {
	none := s.Fixed(val.Pool(nil))
	switch {
	case p.names == 0:
		return none, p, true
	case !p.anonymous:
		return p, none, true
	case p.kind != kindUnion && p.kind != kindFilter && p.kind != kindMap:
		return nil, nil, false
	}
	nameds, rest := make([]*View, len(p.operands)), make([]*View, len(p.operands))
	for i, operand := range p.operands {
		if nameds[i], rest[i], ok = s.Separate(operand); !ok {
			return nil, nil, false
		}
	}
	if p.kind == kindUnion {
		return s.Union(nameds...), s.Union(rest...), true
	}
	return s.derive(p.recipe, nameds...), s.derive(p.recipe, rest...), true
}
