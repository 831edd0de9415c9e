package report

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/prob"
	"github.com/dice/dice/runtime"
)

// A series is one distribution to lay out: a result, or one member of its tuples.
type series struct {
	label  label
	odds   *runtime.Odds // of the whole result, for its method
	values []runtime.Value
	weight func(i int) *big.Int // which may not be changed
	den    *big.Int
	dist   func() (prob.Dist, bool)
	shape  shape
	// remaining is the chance of the paths that were not followed.
	remaining *big.Rat

	denText string // filled in on first use
}

// A shape is a kind of distribution. Those of one shape can share a table.
type shape uint8

const (
	shapeOther   shape = iota // tuples, or many texts
	shapeLone                 // one certain value
	shapeBoolean              // true and false
	shapeNumeric              // numbers
	shapeFew                  // a few texts, perhaps among numbers
)

// fewOutcomes is as many as can each have a column.
const fewOutcomes = 8

func newSeries(r Result) *series {
	s := &series{label: newLabel(r), odds: r.Odds, den: r.Odds.Denominator(), dist: r.Odds.Dist, remaining: r.Odds.Remaining()}
	s.weight = func(i int) *big.Int {
		_, w := r.Odds.Outcome(i)
		return w
	}
	s.values = make([]runtime.Value, r.Odds.Len())
	for i := range s.values {
		s.values[i], _ = r.Odds.Outcome(i)
	}
	s.shape = s.findShape()
	return s
}

func (s *series) findShape() shape {
	if len(s.values) == 0 {
		return shapeOther
	}
	switch first, last := s.values[0].Kind(), s.values[len(s.values)-1].Kind(); {
	case first == runtime.KindBool && last == runtime.KindBool:
		return shapeBoolean
	case len(s.values) == 1 && (s.exact() || s.isFigure()):
		return shapeLone
	case last == runtime.KindNumber:
		return shapeNumeric
	case last != runtime.KindTuple && len(s.values) <= fewOutcomes:
		return shapeFew
	default:
		return shapeOther
	}
}

func (s *series) exact() bool     { return s.odds.Method() == runtime.Exact }
func (s *series) estimated() bool { return s.odds.Method() == runtime.Estimated }

// isFigure reports whether the outcomes are a chance, mean or variance that could
// only be approximated.
func (s *series) isFigure() bool { return s.odds.Text(runtime.Value{}) != runtime.Value{}.String() }

func (s *series) text(v runtime.Value) string { return display.Printable(s.odds.Text(v)) }

// weightOf returns the weight of v, among a few outcomes.
func (s *series) weightOf(v runtime.Value) *big.Int {
	if i := slices.IndexFunc(s.values, v.Equal); i >= 0 {
		return s.weight(i)
	}
	return new(big.Int)
}

// memberNames returns a name for each member, if every outcome is a tuple of one
// shape or the 0 that acts as one.
func (s *series) memberNames() []string {
	if len(s.values) == 0 {
		return nil
	}
	last := s.values[len(s.values)-1]
	names, size := last.Names(), len(last.Members())
	for _, v := range s.values {
		if !v.Equal(runtime.Value{}) && (len(v.Members()) != size || !slices.Equal(v.Names(), names)) {
			return nil
		}
	}
	for len(names) < size {
		names = append(names, "member "+strconv.Itoa(len(names)+1))
	}
	return names
}

// members returns the distributions of the first members, which have these names.
func (s *series) members(names []string) []*series {
	type tally struct {
		value  runtime.Value
		weight big.Int
	}
	type key struct {
		kind runtime.Kind
		text string
	}
	tallies, found := make([][]*tally, len(names)), make([]map[key]*tally, len(names))
	for m := range found {
		found[m] = map[key]*tally{}
	}
	zeros := make([]runtime.Value, len(names))
	for i, v := range s.values {
		members, w := v.Members(), s.weight(i)
		if members == nil {
			members = zeros
		}
		for m, member := range members[:len(names)] {
			k := key{member.Kind(), member.String()}
			t := found[m][k]
			if t == nil || !t.value.Equal(member) { // ("1", 2) and (1, "2") print alike
				t = &tally{value: member}
				found[m][k], tallies[m] = t, append(tallies[m], t)
			}
			t.weight.Add(&t.weight, w)
		}
	}
	all := make([]*series, len(names))
	for m, list := range tallies {
		slices.SortFunc(list, func(a, b *tally) int { return a.value.Compare(b.value) })
		member := &series{label: label{display.Printable(names[m]), s.label.settings}, odds: s.odds, den: s.den, remaining: s.remaining}
		var weights []*big.Int
		for i, t := range list {
			if i > 0 && t.value.Equal(list[i-1].value) {
				weights[len(weights)-1].Add(weights[len(weights)-1], &t.weight)
			} else {
				member.values, weights = append(member.values, t.value), append(weights, &t.weight)
			}
		}
		member.weight = func(i int) *big.Int { return weights[i] }
		member.dist, member.shape, all[m] = member.weighted, member.findShape(), member
	}
	return all
}

// weighted returns the distribution of a series of numbers that has none ready.
func (s *series) weighted() (prob.Dist, bool) {
	values, weights := make([]*big.Rat, len(s.values)), make([]*big.Rat, len(s.values))
	for i, v := range s.values {
		var ok bool
		if values[i], ok = v.Rat(); !ok {
			return prob.Dist{}, false
		}
		weights[i] = new(big.Rat).SetInt(s.weight(i))
	}
	d, err := prob.Weighted(values, weights)
	return d, err == nil
}
