package explore

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Digits is how many significant digits an approximate figure has.
const Digits = 6

// A figure is a chance, mean or variance over the paths that were followed, with the
// probability of the others.
type figure struct {
	value   val.Value
	missing float64
	near    bool // it is in doubt because play is only near the best, which no finer precision mends
}

func (e *Explorer) figureIn(f *frame, x *flow.Expr) (outcome.Dist, error) {
	if e.figures == nil {
		e.figures = map[ir.At]*flow.Expr{}
	}
	e.figures[x.Node.Pos()] = x
	c, err := e.newCall(f, x, nil)
	defer e.Stack.Pop(c.key)
	if err != nil {
		return outcome.Dist{}, err
	}
	memo, key := &e.note(c.graph.ID).figures, c.key
	if x.Operands != nil {
		share, err := e.eval(f, x.Operands[0])
		if err != nil {
			return share, err
		}
		c.share, _ = share.Value()
		key = append(slices.Clip(key), c.share)
	}
	found, known, err := memo.Find(e.Meter, key)
	if !known && err == nil {
		var stop outcome.Dist
		if found, stop, err = e.figure(x.Node.(*ir.Figure), c); err != nil || stop.Stopped() {
			return stop, err
		}
		err = cmp.Or(memo.Add(e.Meter, key, found), e.Budget.Hold(found.value.Bytes()))
	}
	e.results.rounded = e.results.rounded || found.missing > 0
	return outcome.Certain(found.value), err
}

// Figure returns a figure that e has met, for other values of its variables. It declines
// unless that is exact. The values must be as the facts have them.
func (e *Explorer) Figure(at ir.At, values map[*ir.Var]val.Value) (_ val.Value, ok bool, _ error) {
	x := e.figures[at]
	if x == nil || x.Operands != nil {
		return val.Value{}, false, nil
	}
	f := frame{slots: make([]val.Value, 1+slices.Max(append([]int{0}, x.Captures...)))}
	for i, v := range x.Callee.Captured {
		f.slots[x.Captures[i]], ok = values[v]
		if !ok {
			return val.Value{}, false, nil
		}
	}
	c, err := e.newCall(&f, x, nil)
	defer e.Stack.Pop(c.key)
	if err != nil {
		return val.Value{}, false, err
	}
	found, stop, err := e.weigh(x.Node.(*ir.Figure), c)
	return found.value, err == nil && !stop.Stopped() && found.missing == 0, err
}

func (e *Explorer) figure(x *ir.Figure, c call) (found figure, stop outcome.Dist, err error) {
	if found, stop, err = e.weigh(x, c); err != nil || stop.Stopped() || found.missing == 0 {
		return found, stop, err
	}
	if found.near && !x.Whole {
		return found, stop, tooManyForExact(x)
	}
	if !found.near && e.config.Depth == nil && (x.Whole || x.Share != nil || x.Kind == ir.Chance && e.hasTails) {
		if i := slices.IndexFunc(c.key, unseen.Is); i >= 0 { // another explorer can be given only known values
			return found, outcome.Blocked(e.pools.NeedAll(c.key[i])), nil
		}
		if found, stop, err = e.refine(x, c, found); err != nil || stop.Stopped() || found.missing == 0 {
			return found, stop, err
		}
	}
	if !x.Whole && e.config.Games.HasNear(x) {
		return found, stop, tooManyForExact(x)
	}
	if !x.Whole {
		return found, stop, unsettled(x)
	}
	found.value = Rounded(found.value)
	return found, stop, nil
}

func tooManyForExact(x *ir.Figure) error {
	return x.Inexact("the game has too many positions for exact play", ast.ErrLimit)
}

// weigh finds a figure at this precision. Its pools are borrowed, so that whatever it asks
// of them is first settled in the state that it is asked in.
func (e *Explorer) weigh(x *ir.Figure, c call) (found figure, stop outcome.Dist, err error) {
	if found, stop, ok, err := e.weighGame(x, c); ok {
		return found, stop, err
	}
	// The figure is a question of its own: a recursion around it does not cut it.
	outer := e.recursion
	e.recursion = recursion{}
	d, err := e.invoke(c)
	e.recursion = outer
	if err != nil || d.Obstacle() != nil {
		return found, d, err
	}
	if x.Kind == ir.Chance || !d.IsNumeric() {
		if d, err = e.Map(d, func(v val.Value) (val.Value, error) { return Weighable(x, v) }); err != nil {
			return found, stop, err
		}
	}
	if x.Share != nil {
		var exact bool
		found.value, exact, err = e.Quantile(d, c.share)
		// Two ways of playing whose means are as near as you like may have other quantiles.
		found.near = d.Tail().Kind == outcome.Lost && e.config.Games.HasNear(x) // such play always loses some paths
		if found.near || !exact {
			found.missing = 1
		}
		return found, stop, err
	}
	m, err := e.Moments(d)
	if err != nil {
		return found, stop, err
	}
	found = figure{value: figureOf(x, m.Mean, m.Variance), missing: m.Missing()}
	if found.missing == 0 {
		_, err = e.Meter.Admit(found.value)
	}
	return found, stop, err
}

// Weighable checks an outcome of the argument of a figure, and returns it as a number.
func Weighable(x *ir.Figure, v val.Value) (val.Value, error) {
	if x.Kind != ir.Chance {
		return rule.Number(v, "the argument of "+string(x.Kind))
	}
	_, err := rule.Truth(v)
	return v.AsNumber(), err
}

func figureOf(x *ir.Figure, mean, variance *big.Rat) val.Value {
	if x.Kind == ir.Variance {
		return val.Rat(variance)
	}
	return val.Rat(mean)
}

// Rounded rounds a number to Digits significant digits.
func Rounded(v val.Value) val.Value {
	rounded, ok := new(big.Rat).SetString(new(big.Float).SetPrec(128).SetRat(v.Rat()).Text('e', Digits-1))
	if !ok {
		return v
	}
	return val.Rat(rounded)
}
