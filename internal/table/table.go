// Package table is the algebra of exact distributions over values: whole
// weights over one denominator, never reduced unless asked.
//
// A table's weights may add up to less than its denominator. The rest is the
// probability of paths that were not followed, and every operation carries it
// along: an outcome of the result counts only paths followed in every operand.
package table

import (
	"math/big"

	"github.com/dice/dice/internal/val"
)

// A Table is an immutable distribution, safe to share. Its values are distinct
// and sorted by val.Order, and its weights are positive. It may be empty.
// Tables share storage, so nothing that a method returns may be changed.
type Table struct {
	values  []val.Value
	weights []big.Int
	den     *big.Int
}

// New returns a table that keeps its arguments, which already obey the rules of
// a Table.
func New(values []val.Value, weights []big.Int, den *big.Int) *Table {
	return &Table{values, weights, den}
}

// Len returns the number of outcomes.
func (t *Table) Len() int { return len(t.values) }

// Values returns the outcomes, in order.
func (t *Table) Values() []val.Value { return t.values }

// Weights returns the weight of each outcome.
func (t *Table) Weights() []big.Int { return t.weights }

// Den returns the denominator.
func (t *Table) Den() *big.Int { return t.den }
