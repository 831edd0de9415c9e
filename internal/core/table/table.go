// Package table is the algebra of exact distributions over values: whole
// weights over one denominator, never reduced unless asked. An operation on
// independent tables has the product of their denominators.
//
// A table's weights may add up to less than its denominator, but never more.
// The rest is the probability of paths that were not followed, and every
// operation carries it along: an outcome of the result counts only paths
// followed in every operand.
//
// Every operation that takes a budget pays as it goes, and refuses at once what
// it can tell that it could not finish. The budget may be nil.
package table

import (
	"errors"
	"math/big"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// The errors of a caller that breaks a function's contract.
var (
	errNotNumbers = errors.New("every outcome must be a number")
	errEmpty      = errors.New("there are no outcomes")
	errCount      = errors.New("a count must be a whole number, and not negative")
)

// A Table is an immutable distribution, safe to share. Its values are distinct
// and sorted by val.Order, and its weights are positive. It may be empty.
// Tables share storage, so nothing that a method returns may be changed.
type Table struct {
	values  []val.Value
	weights []big.Int
	den     *big.Int
	profile profile
}

// New returns a table that keeps its arguments, which already obey the rules of
// a Table.
func New(values []val.Value, weights []big.Int, den *big.Int) *Table {
	return &Table{values, weights, den, profileOf(values...)}
}

// Certain returns the table whose only outcome is v.
func Certain(v val.Value) *Table {
	t := &struct { // one allocation for all the parts
		Table
		value [1]val.Value
		one   [1]big.Int
		digit [1]big.Word
	}{value: [1]val.Value{v}, digit: [1]big.Word{1}}
	t.Table = Table{t.value[:], t.one[:], t.one[0].SetBits(t.digit[:]), profileOf(v)}
	return &t.Table
}

// Uniform returns the whole numbers from low to high, all equally likely.
func Uniform(b *work.Budget, low, high int64) (*Table, error) {
	if low > high {
		return nil, errEmpty
	}
	sides := float64(uint64(high-low)) + 1
	if err := work.Admit(b, sides*outcomeCost, tableBytes(sides, 1)); err != nil {
		return nil, err
	}
	t := &Table{values: make([]val.Value, int(sides)), weights: make([]big.Int, int(sides)), den: big.NewInt(int64(sides))}
	one := []big.Word{1}
	return done(t, work.Each(b, t.Len(), outcomeCost, func(i int) {
		t.values[i] = val.Int(low + int64(i))
		t.weights[i].SetBits(one)
	}))
}

// done returns t, unless the work of filling it in was cut short.
func done(t *Table, err error) (*Table, error) {
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Len returns the number of outcomes.
func (t *Table) Len() int { return len(t.values) }

// Values returns the outcomes, in order.
func (t *Table) Values() []val.Value { return t.values }

// Weights returns the weight of each outcome.
func (t *Table) Weights() []big.Int { return t.weights }

// Den returns the denominator.
func (t *Table) Den() *big.Int { return t.den }

// Numeric reports whether every outcome is a number.
func (t *Table) Numeric() bool { return t.Len() == 0 || t.last().Kind() == val.KindNumber }

// Mass returns the sum of the weights.
func (t *Table) Mass() *big.Int {
	mass := new(big.Int)
	for i := range t.weights {
		mass.Add(mass, &t.weights[i])
	}
	return mass
}

// IsComplete reports whether every path was followed.
func (t *Table) IsComplete() bool { return t.Mass().Cmp(t.Den()) == 0 }

// Missing returns the probability of the paths that were not followed.
func (t *Table) Missing() *big.Rat {
	mass := t.Mass()
	return new(big.Rat).SetFrac(mass.Sub(t.den, mass), t.den)
}

// Bytes returns the memory that t takes, counting each weight as large as the
// denominator. It is the same on every machine.
func (t *Table) Bytes() int64 {
	return work.Units(tableBytes(float64(t.Len()), t.size())) + t.profile.bytes
}

func (t *Table) hasOutcomes() bool { return t.Len() > 0 }

// arithmetic reports whether every outcome is a number or a boolean.
func (t *Table) arithmetic() bool { return t.Len() == 0 || t.last().Kind() <= val.KindBool }

func (t *Table) last() val.Value { return t.values[len(t.values)-1] }

// size returns a size that holds any weight.
func (t *Table) size() int64 { return work.Size(t.den) }

// machineInts reports whether every outcome is an int64.
func (t *Table) machineInts() bool { return t.Numeric() && t.profile == profile{} }

// isCertain reports whether t has one outcome, with weight 1 of 1.
func (t *Table) isCertain() bool { return t.Len() == 1 && t.den.BitLen() == 1 }

// jointDen returns the denominator of an operation on x and y.
func jointDen(b *work.Budget, x, y *Table) (*big.Int, error) {
	return sumDen(b, []Term{{x, 1}, {y, 1}})
}
