package pools

import (
	"math/big"

	"github.com/dice/dice/internal/core/val"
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
