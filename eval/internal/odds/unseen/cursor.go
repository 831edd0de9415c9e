package unseen

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A for over equal dice that nothing else can see need not list their multisets. It
// takes the faces from the lowest, and draws how many of the dice that are left show
// each: given that none of them is lower, that is binomial.
//
// In place of the tuple of faces, the loop holds the handle of a cursor.
type cursor struct {
	pool          val.Value
	face          int // the number of the present one
	equal, higher int // how many more dice show it, and how many a higher one
	next          *outcome.Dist
}

func (p *Pools) cursorAt(pool val.Value, face, equal, higher int) (val.Value, error) {
	key := []val.Value{pool, val.Int(int64(face)), val.Int(int64(equal)), val.Int(int64(higher))}
	i, err := p.cursors.Number(p.meter, key, &cursor{pool: pool, face: face, equal: equal, higher: higher})
	return outcome.Handle(outcome.CursorHandle, i), err
}

// applyToCursor applies the functions behind a for, if that is to a cursor.
func (p *Pools) applyToCursor(fn *rule.Func, args []val.Value) (d outcome.Dist, ok bool, err error) {
	if fn == rule.Sequence {
		dice, ok := p.Alike(args[0])
		if !ok {
			return d, false, nil
		}
		start, err := p.cursorAt(args[0], -1, 0, dice.Count)
		return outcome.Certain(start), true, err
	}
	if fn != rule.Advance && fn != rule.Item && fn != rule.LastItem {
		return d, false, nil
	}
	i, ok := outcome.Number(outcome.CursorHandle, args[0])
	if !ok {
		return d, false, nil
	}
	c := p.cursors.At(i)
	switch dice, _ := p.Alike(c.pool); fn {
	case rule.LastItem:
		return outcome.Certain(val.Int(int64(dice.Count) - 1)), true, nil
	case rule.Item:
		return outcome.Certain(dice.Die.Values()[c.face]), true, nil
	default:
		d, err = p.advance(c, dice.Die)
		return d, true, err
	}
}

func (p *Pools) advance(c *cursor, die *table.Table) (d outcome.Dist, err error) {
	switch {
	case c.next != nil:
		return *c.next, nil
	case c.equal > 0:
		var next val.Value
		next, err = p.cursorAt(c.pool, c.face, c.equal-1, c.higher)
		d = outcome.Certain(next)
	default:
		d, err = p.nextFace(c, die)
	}
	if err != nil {
		return d, err
	}
	c.next = &d
	return d, p.algebra.Keep(d)
}

// nextFace draws the lowest face of the n dice that are left, and how many show it.
// That k show a face of weight w, and the rest faces of weight h in all, has the
// weight C(n, k) × w^k × h^(n-k).
func (p *Pools) nextFace(c *cursor, die *table.Table) (outcome.Dist, error) {
	weights, n := die.Weights()[c.face+1:], c.higher
	higher := new(big.Int)
	for i := range weights {
		higher.Add(higher, &weights[i])
	}
	size := work.Words(higher.BitLen() * n)
	each := 400 + 4*work.Mul(size, work.Size(higher)) + work.Power(size)/int64(n)
	if err := p.algebra.Budget.Spend(work.Units(float64(each) * float64(n) * float64(len(weights)))); err != nil {
		return outcome.Dist{}, err
	}
	if err := p.algebra.Budget.Fits(work.Units(work.Bytes(float64(n)*float64(len(weights)), size))); err != nil {
		return outcome.Dist{}, err
	}
	den := new(big.Int).Exp(higher, big.NewInt(int64(n)), nil)
	var next table.Builder
	for i := range weights {
		w := &weights[i]
		higher.Sub(higher, w)
		weight := new(big.Int).Exp(w, big.NewInt(int64(n)), nil)
		for k := n; k > 0 && weight.Sign() > 0; k-- {
			at, err := p.cursorAt(c.pool, c.face+1+i, k-1, n-k)
			if err != nil {
				return outcome.Dist{}, err
			}
			next.Add(at, weight)
			weight.Mul(weight, higher).Mul(weight, big.NewInt(int64(k))).Quo(weight, w).Quo(weight, big.NewInt(int64(n-k+1)))
		}
	}
	return outcome.Complete(next.Table(den)), nil
}
