package table

import (
	"math/big"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// compareResult compares op(x, y) with c. The operation commutes, and is
// monotonic in one operand when the other is fixed; falls says which way.
func compareResult(b *work.Budget, x, y *Table, c val.Value,
	cost func(profile) int64, op func(p, q val.Value) val.Value, falls func(val.Value) bool,
) (Split, error) {
	if c.Kind() != val.KindNumber {
		return Split{}, errNotNumbers
	}
	if x.Len() > y.Len() {
		x, y = y, x
	}
	operands := x.profile.with(y.profile)
	units := cost(operands) + operands.with(profileOf(c)).orderCost()
	return sweep(b, x, y, units, func(p, q val.Value) int { return val.Order(op(p, q), c) }, falls)
}

// A cursor is a place between two outcomes of a table, with the weight before it.
type cursor struct {
	*Table
	place  int
	before big.Int
}

// seek moves to the end of the first outcomes, those that are early, paying
// units for each step.
func (c *cursor) seek(b *work.Budget, units int64, early func(val.Value) bool) error {
	for {
		if err := b.Spend(units); err != nil {
			return err
		}
		switch {
		case c.place < c.Len() && early(c.values[c.place]):
			c.before.Add(&c.before, &c.weights[c.place])
			c.place++
		case c.place > 0 && !early(c.values[c.place-1]):
			c.place--
			c.before.Sub(&c.before, &c.weights[c.place])
		default:
			return nil
		}
	}
}

// sweep splits the pairs of outcomes p of x and q of y by order(p, q), which
// costs so many units. As q rises, the order never falls, or never rises if
// falls(p).
//
// So each p cuts y into three stretches, and two cursors find their weights. For
// a sum or a product the cuts move steadily with p, but for a jump where p changes
// sign, so the cursors cross y only a few times in all. Products of weights are
// needed only for each p, so x should be the shorter table.
func sweep(b *work.Budget, x, y *Table, units int64, order func(p, q val.Value) int, falls func(p val.Value) bool) (Split, error) {
	if !x.Numeric() || !y.Numeric() {
		return Split{}, errNotNumbers
	}
	step, row := units+work.Add(y.size()), 3*work.MulAdd(x.size(), y.size())
	if err := work.Admit(b, float64(x.Len())*float64(row+2*step), 0); err != nil {
		return Split{}, err
	}
	s, err := newSplit(b, []Term{{x, 1}, {y, 1}})
	if err != nil {
		return Split{}, err
	}
	var mass, stretch, product big.Int
	if err := work.Each(b, y.Len(), work.Add(y.size()), func(j int) { mass.Add(&mass, &y.weights[j]) }); err != nil {
		return Split{}, err
	}
	start, end := cursor{Table: y}, cursor{Table: y} // of the stretch that is equal
	for i, p := range x.values {
		sign, first, last := 1, s.Less, s.Greater
		if falls(p) {
			sign, first, last = -1, last, first
		}
		if err := start.seek(b, step, func(q val.Value) bool { return sign*order(p, q) < 0 }); err != nil {
			return Split{}, err
		}
		if err := end.seek(b, step, func(q val.Value) bool { return sign*order(p, q) <= 0 }); err != nil {
			return Split{}, err
		}
		if err := b.Spend(row); err != nil {
			return Split{}, err
		}
		w := &x.weights[i]
		first.Add(first, product.Mul(w, &start.before))
		s.Equal.Add(s.Equal, product.Mul(w, stretch.Sub(&end.before, &start.before)))
		last.Add(last, product.Mul(w, stretch.Sub(&mass, &end.before)))
	}
	return s, nil
}
