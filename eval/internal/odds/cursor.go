package odds

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A for over equal dice that nothing else can see need not list their multisets. It
// takes the faces from the lowest, and draws how many of the dice that are left show
// each: given that none of them is lower, that is binomial.
//
// In place of the tuple of faces, the loop holds a cursor: a tuple of the view, the
// number of its present face, how many more dice show that face, and how many show
// a higher one.

var cursorNames = []string{"pool", "face", "equal", "higher"}

type cursor struct {
	pool                val.Value
	face, equal, higher int64
}

func (c cursor) value() val.Value {
	return val.Tuple(cursorNames, []val.Value{c.pool, val.Int(c.face), val.Int(c.equal), val.Int(c.higher)})
}

func (e *Engine) asCursor(v val.Value) (c cursor, view *pools.View) {
	if v.Kind() != val.KindTuple || len(v.Items()) != len(cursorNames) {
		return c, nil
	}
	items := v.Items()
	c.pool = items[0]
	c.face, _ = items[1].Int64()
	c.equal, _ = items[2].Int64()
	c.higher, _ = items[3].Int64()
	return c, e.view(c.pool) // no tuple of the language holds a view
}

// applyToCursor applies the functions behind a for, if that is to a cursor.
func (e *Engine) applyToCursor(fn *rule.Func, args []val.Value) (r result, ok bool, err error) {
	if fn == rule.Sequence {
		if view := e.view(args[0]); view != nil && view.Names() == 0 {
			if n, die, ok := view.Dice(); ok && isComplete(die) {
				return certain(cursor{pool: args[0], face: -1, higher: int64(n)}.value()), true, nil
			}
		}
		return r, false, nil
	}
	if fn != rule.Advance && fn != rule.Item && fn != rule.LastItem {
		return r, false, nil
	}
	c, view := e.asCursor(args[0])
	if view == nil {
		return r, false, nil
	}
	n, die, _ := view.Dice()
	switch {
	case fn == rule.LastItem:
		r.v = val.Int(int64(n) - 1)
	case fn == rule.Item:
		r.v = die.Values()[c.face]
	case c.equal > 0:
		c.equal--
		r.v = c.value()
	default:
		r, err = e.recall(&e.dice.cursors, args, func() (result, error) { return e.nextFace(c, die) })
	}
	return r, true, err
}

// nextFace draws the lowest face of the n dice that are left, and how many show it.
// That k show a face of weight w, and the rest faces of weight h in all, has the
// weight C(n, k) × w^k × h^(n-k).
func (e *Engine) nextFace(c cursor, die *table.Table) (result, error) {
	weights, n := die.Weights()[c.face+1:], c.higher
	higher := new(big.Int)
	for i := range weights {
		higher.Add(higher, &weights[i])
	}
	each := 400 + powerCost(higher, int(n))
	if err := e.spend(each * float64(n) * float64(len(weights))); err != nil {
		return result{}, err
	}
	den := new(big.Int).Exp(higher, big.NewInt(n), nil)
	var next table.Builder
	for i := range weights {
		w := &weights[i]
		higher.Sub(higher, w)
		weight := new(big.Int).Exp(w, big.NewInt(n), nil)
		for k := n; k > 0 && weight.Sign() > 0; k-- {
			if err := e.Budget.Poll(); err != nil {
				return result{}, err
			}
			next.Add(cursor{c.pool, c.face + 1 + int64(i), k - 1, n - k}.value(), weight)
			weight.Mul(weight, higher).Mul(weight, big.NewInt(k)).Quo(weight, w).Quo(weight, big.NewInt(n-k+1))
		}
	}
	return tabled(next.Table(den), nil)
}
