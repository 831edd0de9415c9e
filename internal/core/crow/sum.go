// Package crow is sums of scaled groups of dice, as the Crow C++ library writes
// them: their text, arithmetic, rolls and odds. It is the inside of runtime.Dice.
package crow

import (
	"cmp"
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// A Sum is some groups of dice and a constant. It is immutable.
type Sum struct {
	// The groups go by sides, descending, then by factor. No two agree in both, and
	// nothing in one is 0, so that equal sums have equal fields.
	groups   []group
	constant val.Value

	dice           val.Value // in all the groups
	exact, floored lazyDist
	fractional     lazyDist // floored, without the groups whose factors are whole
}

// A group is factor times the total of count dice. Counts are of any size, so
// that adding sums cannot overflow.
type group struct {
	count  val.Value
	sides  int64
	factor val.Value
}

// Constant returns the sum that has no dice.
func Constant(x val.Value) *Sum { return &Sum{constant: x} }

// Dice returns the sum of one group. Neither count nor sides is negative.
func Dice(count val.Value, sides int64, factor val.Value) *Sum {
	return newSum([]group{{count, sides, factor}}, val.Int(0))
}

// newSum takes over the groups, which may be in any order, alike or empty.
func newSum(groups []group, constant val.Value) *Sum {
	slices.SortFunc(groups, compareGroups)
	s := &Sum{groups: groups[:0], constant: constant}
	for _, g := range groups {
		if g.count.IsZero() || g.sides == 0 || g.factor.IsZero() {
			continue
		}
		s.dice = val.Plus(s.dice, g.count)
		if last := len(s.groups) - 1; last >= 0 && compareGroups(s.groups[last], g) == 0 {
			s.groups[last].count = val.Plus(s.groups[last].count, g.count)
		} else {
			s.groups = append(s.groups, g)
		}
	}
	return s
}

func compareGroups(a, b group) int {
	return cmp.Or(cmp.Compare(b.sides, a.sides), val.Order(a.factor, b.factor))
}

// Add returns s + t.
func (s *Sum) Add(t *Sum) *Sum {
	return newSum(slices.Concat(s.groups, t.groups), val.Plus(s.constant, t.constant))
}

// Scale returns s × x.
func (s *Sum) Scale(x val.Value) *Sum {
	groups := slices.Clone(s.groups)
	for i := range groups {
		groups[i].factor = val.Times(groups[i].factor, x)
	}
	return newSum(groups, val.Times(s.constant, x))
}

// Equal reports whether s and t have the same groups and constant.
func (s *Sum) Equal(t *Sum) bool {
	return val.Same(s.constant, t.constant) && slices.EqualFunc(s.groups, t.groups, func(a, b group) bool {
		return compareGroups(a, b) == 0 && val.Same(a.count, b.count)
	})
}

// total adds up f of each item, calling it in order. It adds by halves: fractions
// with different denominators would otherwise need a long gcd for every item.
func total[T any](items []T, f func(T) val.Value) val.Value {
	switch len(items) {
	case 0:
		return val.Int(0)
	case 1:
		return f(items[0])
	}
	half := len(items) / 2
	return val.Plus(total(items[:half], f), total(items[half:], f))
}
