package ir

import (
	"slices"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Dice is a dice term. It has Sides, numbered from Shift+1, or else Faces.
type Dice struct {
	At
	Tail
	Count     Expr
	Sides     Expr
	Shift     int64
	Faces     []Item
	Lone      bool // a boolean face stays one
	Repeat    bool // it stands for the operator x, and is not traced
	Rerolls   []*Test
	Once      bool // of the rerolls
	Explosion *Explosion
	Clamps    []Step // Max for min, Min for max
}

// An Explosion adds a die for each face that passes its Test. A nil Test matches the top of numbered sides.
type Explosion struct {
	At
	Test                      *Test
	Compound, Penetrate, Once bool
}

// A Group is a pool with a face for each copy of each item.
type Group struct {
	At
	Tail
	Items []Item
}

// An Item is X, evaluated each time it is needed, or the range from X to High.
// N is its weight or its number of copies.
type Item struct {
	X, High, N Expr
	Each       bool // X is a tuple, which stands for each of its members as a range does for its numbers
}

// Spreads reports whether X is evaluated just once, among the operands of its term.
func (item Item) Spreads() bool { return item.High != nil || item.Each }

// A Tail is what a dice term and a group have in common.
type Tail struct {
	Label        string
	Cuts         []Cut
	Hits, Misses *Test // with Hits, the result is a count
}

// A Cut keeps or drops dice.
type Cut struct {
	Keep, High bool
	N          Expr
}

// A Setting is a term with its operands evaluated and checked.
type Setting struct {
	Count  int       // of dice; for a group, 0
	Sides  val.Value // how many, with ranges spread
	Spans  []Span    // for each face or item
	Clamps []val.Value
	Cuts   []val.Cut
}

// A Span is the sides that an item gives: one, or Count whole numbers from
// First, or the members of First. N is the weight, or the copies, of each.
type Span struct{ First, Count, N val.Value }

// Side returns a side of an item that spreads, counting from 0.
func (s Span) Side(m *rule.Meter, place val.Value) (val.Value, error) {
	if s.First.Kind() == val.KindTuple {
		i, _ := place.Int64()
		return s.First.Items()[i], nil
	}
	return rule.Add.Apply(m, s.First, place)
}

// Operands lists what is evaluated before any die is drawn, in order.
func (d *Dice) Operands() []Operand {
	list := append(make([]Operand, 0, 4), Operand{X: d.Count})
	if d.Sides != nil {
		list = append(list, Operand{X: d.Sides})
	}
	list = itemOperands(list, d.Faces)
	for _, test := range d.Rerolls {
		list = test.operands(list)
	}
	if d.Explosion != nil {
		list = d.Explosion.Test.operands(list)
	}
	for _, clamp := range d.Clamps {
		list = append(list, Operand{X: clamp.X})
	}
	return d.operands(list)
}

// Operands lists what is evaluated before any item, in order.
func (g *Group) Operands() []Operand { return g.operands(itemOperands(nil, g.Items)) }

func itemOperands(list []Operand, items []Item) []Operand {
	for _, item := range items {
		if item.Spreads() {
			list = append(list, Operand{X: item.X})
		}
		if item.High != nil {
			list = append(list, Operand{X: item.High})
		}
		if item.N != nil {
			list = append(list, Operand{X: item.N})
		}
	}
	return list
}

func (t *Tail) operands(list []Operand) []Operand {
	for _, cut := range t.Cuts {
		list = append(list, Operand{X: cut.N})
	}
	return t.Misses.operands(t.Hits.operands(list))
}

func (t *Test) operands(list []Operand) []Operand {
	if t == nil {
		return list
	}
	return append(list, t.Args...)
}

// Settle fills s from the values of the operands that are not bound.
func (d *Dice) Settle(m *rule.Meter, values []val.Value, s *Setting) (err error) {
	what := rule.DiceToRoll
	if d.Repeat {
		what = rule.Repeats
	}
	if s.Count, err = m.Limits.Count(values[0], what); err != nil {
		return d.errorOf(m, err)
	}
	if s.Count > m.Limits.Dice {
		return d.errorOf(m, m.Limits.PoolTooLarge())
	}
	if d.Sides != nil {
		s.Sides, err = rule.Whole(values[1], rule.Sides)
		values = values[2:]
	} else {
		values, err = s.spread(m, d.Faces, values[1:], rule.Weight)
		if err == nil && !s.Sides.IsZero() && !s.weighted() {
			err = rule.ErrNoWeight
		}
	}
	if err != nil {
		return d.errorOf(m, err)
	}
	if s.Sides.IsZero() {
		s.Count = 0
	}
	s.Clamps = s.Clamps[:0]
	for i, clamp := range d.Clamps {
		bound, err := rule.Number(values[i], "the bound of min or max")
		if err != nil {
			return clamp.errorOf(m, err)
		}
		s.Clamps = append(s.Clamps, bound)
	}
	return d.settle(m, values[len(d.Clamps):], s)
}

// Settle fills s from the values of the operands that are not bound.
func (g *Group) Settle(m *rule.Meter, values []val.Value, s *Setting) error {
	values, err := s.spread(m, g.Items, values, func(n val.Value) (val.Value, error) { return rule.Whole(n, rule.Copies) })
	if err != nil {
		return g.errorOf(m, err)
	}
	var size val.Value
	for _, span := range s.Spans {
		size = val.Plus(size, val.Times(span.Count, span.N))
		if val.Order(size, val.Int(int64(m.Limits.Dice))) > 0 {
			return g.errorOf(m, m.Limits.PoolTooLarge())
		}
	}
	s.Count = 0
	return g.settle(m, values, s)
}

func (t *Tail) settle(m *rule.Meter, values []val.Value, s *Setting) error {
	s.Cuts = s.Cuts[:0]
	for i, cut := range t.Cuts {
		n, err := m.Limits.Count(values[i], rule.DiceToKeep)
		if err != nil {
			return cut.N.Pos().errorOf(m, err)
		}
		s.Cuts = append(s.Cuts, val.Cut{Keep: cut.Keep, High: cut.High, N: n})
	}
	return nil
}

// spread fills Spans and Sides, and returns the values that it did not need.
func (s *Setting) spread(m *rule.Meter, items []Item, values []val.Value, checkN func(val.Value) (val.Value, error)) (_ []val.Value, err error) {
	s.Spans, s.Sides = s.Spans[:0], val.Value{}
	for _, item := range items {
		span := Span{Count: val.Int(1), N: val.Int(1)}
		if item.High != nil {
			if span.First, span.Count, err = rule.Spread(m, values[0], values[1]); err != nil {
				return nil, item.X.Pos().errorOf(m, err)
			}
			values = values[2:]
		} else if item.Each {
			span.First, span.Count, values = values[0], val.Int(int64(len(values[0].Items()))), values[1:]
		}
		if item.N != nil {
			if span.N, err = checkN(values[0]); err != nil {
				return nil, item.N.Pos().errorOf(m, err)
			}
			values = values[1:]
		}
		if s.Sides, err = rule.Add.Apply(m, s.Sides, span.Count); err != nil {
			return nil, err
		}
		s.Spans = append(s.Spans, span)
	}
	return values, m.Step(int64(len(items)))
}

func (s *Setting) weighted() bool {
	for _, span := range s.Spans {
		if !span.N.IsZero() && !span.Count.IsZero() {
			return true
		}
	}
	return false
}

// WholeWeights returns the weight of one side of each span, all scaled by the
// least factor that makes them whole, and the total weight of the die.
func (s *Setting) WholeWeights(m *rule.Meter) (weights []val.Value, total val.Value, err error) {
	apply := func(op rule.Op, a, b val.Value) (result val.Value) {
		if err == nil {
			result, err = op.Apply(m, a, b)
		}
		return result
	}
	scale := val.Int(1)
	for _, span := range s.Spans {
		if scaled := apply(rule.Mul, span.N, scale); err == nil && !scaled.IsWhole() {
			scale = apply(rule.Mul, scale, val.BigInt(scaled.Rat().Denom()))
		}
	}
	weights = make([]val.Value, len(s.Spans))
	for i, span := range s.Spans {
		weights[i] = apply(rule.Mul, span.N, scale)
		total = apply(rule.Add, total, apply(rule.Mul, weights[i], span.Count))
	}
	return weights, total, err
}

// Clamp applies the term's min and max modifiers to a die.
func (d *Dice) Clamp(m *rule.Meter, s *Setting, face val.Value) (_ val.Value, err error) {
	for i, clamp := range d.Clamps {
		if face, err = clamp.Op.Apply(m, face, s.Clamps[i]); err != nil {
			return face, clamp.Error(err)
		}
	}
	return face, nil
}

// Extra returns what a face counts for when it is an extra roll of the explosion.
func (x *Explosion) Extra(m *rule.Meter, face val.Value) (val.Value, error) {
	if !x.Penetrate {
		return face, nil
	}
	face, err := rule.Sub.Apply(m, face, val.Int(1))
	return face, x.Error(err)
}

// Ranks returns the dice that the cuts leave of so many: those from low up to
// high, counting from 0 at the lowest.
func (s *Setting) Ranks(size int) (low, high int) {
	high = size
	for _, cut := range s.Cuts {
		from, to := cut.Ranks(high - low)
		low, high = low+from, low+to
	}
	return low, high
}

// Copies returns how many times a group has each face of this span.
func (s Span) Copies() int {
	if s.Count.IsZero() {
		return 0
	}
	n, _ := s.N.Int64() // Settle has held it to the size of a pool
	return int(n)
}

// AppendRuns adds the faces that an item gives to a group: its range, or else
// copies of its one value.
func (s Span) AppendRuns(m *rule.Meter, runs []val.Run, item Item, value val.Value) ([]val.Run, error) {
	if s.Copies() == 0 {
		return runs, nil
	}
	if !item.Spreads() {
		return append(runs, val.Run{Face: value.AsNumber(), Count: s.Copies()}), nil
	}
	count, _ := s.Count.Int64()
	if err := m.Step(count); err != nil {
		return nil, err
	}
	runs = slices.Grow(runs, int(count))
	for i := range count {
		face, err := s.Side(m, val.Int(i))
		if err != nil {
			return nil, err
		}
		runs = append(runs, val.Run{Face: face, Count: s.Copies()})
	}
	return runs, nil
}

// Join adds extra roll n of a compounding chain, from 0, to the total so far.
func (x *Explosion) Join(m *rule.Meter, n int, total, roll val.Value) (val.Value, error) {
	if n == 0 {
		return roll, nil
	}
	total, err := rule.Add.Apply(m, total, roll)
	return total, x.Error(err)
}

// Top returns the highest of numbered sides.
func (d *Dice) Top(s *Setting) val.Value { return val.Plus(s.Sides, val.Int(d.Shift)) }
