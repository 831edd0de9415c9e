package pools

import (
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// widestOpened bounds the unions that Union opens, whose operands would otherwise
// multiply at each level of pool(a, a).
const widestOpened = 64

// Union returns the dice of all the parts together. Unions within it are opened,
// and its known dice, and its anonymous dice of one kind, are each put together: a
// pool that is built up a die at a time is the same view as one rolled at once.
func (s *Store) Union(parts ...*View) *View {
	var flat, known []*View
	var anonymous []int // the places in flat of dice that others may join
	add := func(p *View) {
		s.owedWork += 20
		switch {
		case p.kind == kindFixed:
			known = append(known, p)
			return
		case p.kind == kindDice && p.name == 0:
			s.owedWork += int64(len(anonymous))
			if i := slices.IndexFunc(anonymous, func(i int) bool { return flat[i].die == p.die }); i >= 0 {
				flat[anonymous[i]] = s.Dice(addCounts(flat[anonymous[i]].n, p.n), p.die)
				return
			}
			anonymous = append(anonymous, len(flat))
		}
		flat = append(flat, p)
	}
	for _, p := range parts {
		if p.kind != kindUnion || len(p.operands) > widestOpened {
			add(p)
			continue
		}
		for _, operand := range p.operands {
			add(operand)
		}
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
	return s.separate(p, map[*View][2]*View{})
}

func (s *Store) separate(p *View, done map[*View][2]*View) (named, others *View, ok bool) {
	if parts, ok := done[p]; ok {
		return parts[0], parts[1], true
	}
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
		nameds[i], rest[i], ok = s.separate(operand, done)
		if !ok {
			return nil, nil, false
		}
	}
	if p.kind == kindUnion {
		named, others = s.Union(nameds...), s.Union(rest...)
	} else {
		named, others = s.derive(p.recipe, nameds...), s.derive(p.recipe, rest...)
	}
	done[p] = [2]*View{named, others}
	return named, others, true
}
