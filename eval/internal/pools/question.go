package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/table"
	"github.com/dice/dice/internal/val"
	"github.com/dice/dice/internal/work"
)

// A Measure is something to ask of a pool.
type Measure uint8

// The measures. Total needs faces that add up, or at most one die; LongestRun
// needs numbers. Faces answers with the pool itself.
const (
	Total Measure = iota
	Size
	MostOfAKind
	LongestRun
	Faces
)

// A Question measures a view. If Cap is positive, the answer to Size,
// MostOfAKind or LongestRun is at most Cap.
type Question struct {
	Measure Measure
	Of      *View
	Cap     int
}

// A Joint is the distribution of the answers to several questions. Row i is
// Answers[i*len(questions):][:len(questions)]. Rows are distinct, their weights
// are positive and their order depends on the questions alone. Nothing in it
// may be changed.
type Joint struct {
	Answers []val.Value
	Weights []big.Int
	Den     *big.Int
}

// Ask is Solve for one question. It remembers its answers.
func (s *Store) Ask(q Question) (*table.Table, error) {
	if t, ok := s.asked[q]; ok {
		return t, nil
	}
	j, err := s.Solve([]Question{q})
	if err != nil {
		return nil, err
	}
	if err := s.budget.Hold(j.bytes()); err != nil {
		return nil, err
	}
	s.asked[q] = j.table()
	return s.asked[q], nil
}

// Solve answers the questions about one roll of all their sources.
//
// The denominator is the product over the distinct sources of die.Den()^n or
// C(size, n), and a die whose weights fall short of its denominator loses the
// rest whatever is asked. So one Solve divided by another, of fewer questions,
// is a conditional distribution. The only errors are the budget's.
func (s *Store) Solve(questions []Question) (*Joint, error) {
	if err := s.settle(); err != nil {
		return nil, err
	}
	return s.list(questions)
}

// answer measures known dice.
func (q Question) answer(pool val.Value) (val.Value, error) {
	var n int
	var err error
	switch q.Measure {
	case Total:
		return val.Total(pool)
	case Faces:
		return pool, nil
	case Size:
		n = pool.Size()
	case MostOfAKind:
		n = val.MostOfAKind(pool)
	case LongestRun:
		n, err = val.LongestRun(pool)
	}
	return val.Int(int64(min(n, q.limit()))), err
}

// limit is the largest answer to a measure that counts dice.
func (q Question) limit() int {
	if q.Cap > 0 {
		return min(q.Cap, q.Of.most)
	}
	return q.Of.most
}

func (j *Joint) bytes() int64 {
	bytes := int64(len(j.Weights)+1) * (weightBytes + 8*work.Words(j.Den.BitLen()))
	for _, answer := range j.Answers {
		bytes += valueBytes + answer.Bytes()
	}
	return bytes
}

// table sorts the answers to one question.
func (j *Joint) table() *table.Table {
	order := make([]int, len(j.Weights))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return val.Order(j.Answers[a], j.Answers[b]) })
	values, weights := make([]val.Value, len(order)), make([]big.Int, len(order))
	for to, from := range order {
		values[to] = j.Answers[from]
		weights[to].SetBits(j.Weights[from].Bits())
	}
	return table.New(values, weights, j.Den)
}
