package table

import (
	"math/big"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Min returns the distribution of the lesser of x and y, for numbers.
func Min(b *work.Budget, x, y *Table) (*Table, error) { return extreme(b, x, y, -1) }

// Max returns the distribution of the greater of x and y, for numbers.
func Max(b *work.Budget, x, y *Table) (*Table, error) { return extreme(b, x, y, 1) }

// A walker passes over a table in one direction, adding up the weights.
type walker struct {
	*Table
	next, direction int
	passed          big.Int
}

func newWalker(t *Table, direction int) walker {
	if direction < 0 {
		return walker{Table: t, next: t.Len() - 1, direction: direction}
	}
	return walker{Table: t, direction: direction}
}

func (w *walker) finished() bool { return w.next < 0 || w.next >= w.Len() }

// pass moves past the next outcome, and returns it.
func (w *walker) pass() (val.Value, *big.Int) {
	v, weight := w.values[w.next], &w.weights[w.next]
	w.next += w.direction
	w.passed.Add(&w.passed, weight)
	return v, weight
}

// extreme merges x and y, upwards for the greater and downwards for the lesser.
// An outcome wins against exactly those of the other table that have been
// passed, and a tie is counted once, for whichever is passed second.
func extreme(b *work.Budget, x, y *Table, direction int) (*Table, error) {
	if !x.Numeric() || !y.Numeric() {
		return nil, errNotNumbers
	}
	den, err := jointDen(b, x, y)
	if err != nil {
		return nil, err
	}
	steps, size := x.Len()+y.Len(), work.Size(den)
	if err := work.Admit(b, 0, tableBytes(float64(steps), size)); err != nil {
		return nil, err
	}
	var slab poly.Slab
	var won, sum big.Int
	values, weights := make([]val.Value, steps), make([]big.Int, steps)
	// The result is written from the end at which the walk starts.
	first := max(-direction*(steps-1), 0)
	n, xs, ys := 0, newWalker(x, direction), newWalker(y, direction)
	units := x.profile.with(y.profile).orderCost() + work.MulAdd(x.size(), y.size()) + outcomeCost + poly.KeepCost(size)
	err = work.Each(b, steps, units, func(int) {
		winner, loser := &xs, &ys
		if xs.finished() || !ys.finished() && direction*val.Order(y.values[ys.next], x.values[xs.next]) < 0 {
			winner, loser = loser, winner
		}
		v, weight := winner.pass()
		sum.Add(&sum, won.Mul(weight, &loser.passed))
		if tied := !loser.finished() && val.Same(v, loser.values[loser.next]); !tied && sum.Sign() != 0 {
			values[first+direction*n] = v
			slab.Keep(&weights[first+direction*n], &sum)
			sum.SetInt64(0)
			n++
		}
	})
	from := 0
	if direction < 0 {
		from = steps - n
	}
	return done(New(values[from:][:n], weights[from:][:n], den), err)
}
