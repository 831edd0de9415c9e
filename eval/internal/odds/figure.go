package odds

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Digits is how many significant digits an approximate figure has.
const Digits = 6

// Figure finds a chance, mean or variance for a roll, given the values of
// ir.Free(x).
func (e *Engine) Figure(x *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	found, err := e.figureFor(x, values)
	if err != nil || found.missing == 0 {
		return found.value, ir.Exact, err
	}
	return e.refine(x, values, found)
}

// A finding is a figure over the paths that were followed, with the probability of
// the others, or a bound on it.
type finding struct {
	value   val.Value
	missing float64
}

func (e *Engine) figureFor(x *ir.Figure, values []val.Value) (finding, error) {
	fn := e.figures[x]
	if fn == nil {
		b := e.newBuilder()
		if fn = b.inline(x.X); b.err != nil {
			return finding{}, b.err
		}
		if e.figures == nil {
			e.figures = map[*ir.Figure]*function{}
		}
		e.figures[x] = fn
		free := ir.Free(x)
		for _, v := range fn.captured {
			fn.places = append(fn.places, 1+slices.Index(free, v))
		}
	}
	found, err := e.figure(&frame{slots: append([]val.Value{knownSlot: {}}, values...)}, x, fn, fn.places)
	if e.turnsStrict(err) {
		return e.figureFor(x, values)
	}
	return found, err
}

// finestPrecision is where refine gives up, short of the smallest float.
const finestPrecision = 1000

// refine follows more and more of an unbounded figure. What is left out may be
// unlikely and still matter: a chance may be as small, and a mean may come mostly
// from rare, huge values. So it goes on until the figure is exact, or until its
// digits have settled.
func (e *Engine) refine(x *ir.Figure, values []val.Value, found finding) (val.Value, ir.Method, error) {
	const settled = 1e-8 // of the figure
	finer := New(e.meter.Ctx, Config{Limits: e.Limits, Budget: e.Budget})
	defer finer.forget()
	finer.precision, finer.gaveUpOn = e.precision, e.gaveUpOn
	hopeful := x.Whole || x.Kind == ir.Chance && e.floors != nil
	for before := (val.Value{}); e.Depth == nil && hopeful && found.missing > 0; {
		size, _ := val.Abs(found.value).Rat().Float64()
		change, _ := val.Abs(val.Minus(found.value, before)).Rat().Float64()
		if x.Kind == ir.Chance {
			change = found.missing
		}
		if x.Whole && found.missing < settled && (change < settled*size || x.Kind != ir.Chance && finer.precision > e.precision && change == 0) {
			break
		}
		if finer.precision += finer.precision / 2; finer.precision > finestPrecision {
			if x.Whole && size < 1e-100 && found.missing < 1e-100 { // it is 0, to any purpose
				found.value = val.Value{}
				break
			}
			return before, ir.Exact, unsettled(x)
		}
		finer.forget()
		var err error
		before = found.value
		if found, err = finer.figureFor(x, values); err != nil {
			return before, ir.Exact, err
		}
	}
	switch {
	case found.missing == 0:
		return found.value, ir.Exact, nil
	case x.Whole:
		return Rounded(found.value), ir.Truncated, nil
	}
	return found.value, ir.Exact, unsettled(x)
}

func unsettled(x *ir.Figure) error {
	if x.Whole {
		return &rule.Fault{
			Kind: ast.ErrInexact, Message: fmt.Sprintf("cannot find this %s: it does not settle as rarer rolls are followed", x.Kind),
			Hint: "it may be infinite; put a bound on the roll, with min",
		}
	}
	return x.Inexact("there is no bound on the rolls in it", nil)
}

func (b *builder) figureOf(x *ir.Figure) code {
	e, fn, m := b.Engine, b.inline(x.X), new(memo)
	captured, slots := b.captures(fn.captured)
	whole := captured.repeated() // a figure is for the variables' present values
	return whole.with(func(f *frame) (result, error) {
		find := func() (result, error) {
			found, err := e.figure(f, x, fn, slots)
			if err == nil && found.missing > 0 {
				found.value, err = e.refineIn(f, x, fn, slots, found)
			}
			return certain(found.value), x.Error(err)
		}
		if x.Whole { // which must note its method each time
			return find()
		}
		key := e.push(len(whole.uses) + 1)
		defer e.pop(len(key))
		e.keyOf(key, f, whole.uses)
		return e.recall(m, key, find)
	})
}

// refineIn is refine for the values in a frame. Another engine does that, and can be
// given only known values.
func (e *Engine) refineIn(f *frame, x *ir.Figure, fn *function, slots []int, found finding) (val.Value, error) {
	var values []val.Value
	for _, v := range ir.Free(x) {
		var value val.Value
		if i := slices.Index(fn.captured, v); i >= 0 {
			value = f.slots[slots[i]]
		}
		if view := e.view(value); view != nil {
			return value, &need{question: pools.Question{Of: view}, all: true}
		}
		values = append(values, value)
	}
	v, method, err := e.refine(x, values, found)
	e.figureMethod = max(e.figureMethod, method)
	return v, err
}

// figure evaluates the argument of x. Its pools are borrowed, so that whatever it
// asks of them is first settled in the state that it is asked in.
func (e *Engine) figure(f *frame, x *ir.Figure, fn *function, captured []int) (found finding, err error) {
	// The figure is a question of its own: a recursion around it does not cut it.
	c := &e.calls
	outer := *c
	c.base, c.level, c.cutting = len(c.stack), c.level+1, false
	r, err := e.callWith(f, fn, nil, captured, true)
	c.base, c.level, c.cutting, c.fuel, c.cuts = outer.base, outer.level, outer.cutting, outer.fuel, outer.cuts
	if err != nil {
		return found, err
	}

	// Means and variances of independent terms add up, so a sum needs no table.
	terms := []table.Term{{Count: 1}}
	if x.Kind == ir.Chance || !r.isNumeric() {
		terms[0].Die, err = e.table(r)
	} else if terms, found.value, err = e.asSum(r); x.Kind == ir.Variance {
		found.value = val.Value{}
	}
	for i := 0; i < len(terms) && err == nil; i++ {
		die, count := terms[i].Die, terms[i].Count
		if !isComplete(die) {
			found.missing += float64(count) * max(missingFrom(die), math.SmallestNonzeroFloat64)
		}
		if die.Len() == 0 {
			continue
		}
		var one val.Value
		if one, err = FigureOf(e.Budget, x, die); err == nil {
			one, err = rule.Mul.Apply(&e.meter, one, val.Int(int64(count)))
		}
		if err == nil {
			found.value, err = rule.Add.Apply(&e.meter, found.value, one)
		}
	}
	return found, err
}

// FigureOf returns a figure over the paths of a table that were followed. There
// must be some.
func FigureOf(b *work.Budget, x *ir.Figure, t *table.Table) (_ val.Value, err error) {
	if !t.Numeric() || x.Kind == ir.Chance {
		t, err = table.Map(b, t, func(v val.Value) (val.Value, error) {
			if x.Kind != ir.Chance {
				return rule.Number(v, "the argument of "+string(x.Kind))
			}
			_, err := rule.Truth(v)
			return v.AsNumber(), err
		})
		if err != nil {
			return val.Value{}, err
		}
	}
	mean, variance, err := t.Moments(b)
	if err != nil {
		return val.Value{}, err
	}
	if x.Kind == ir.Variance {
		return val.Rat(variance), nil
	}
	return val.Rat(mean), nil
}

// Rounded rounds a number to Digits significant digits.
func Rounded(v val.Value) val.Value {
	rounded, ok := new(big.Rat).SetString(new(big.Float).SetPrec(128).SetRat(v.Rat()).Text('e', Digits-1))
	if !ok {
		return v
	}
	return val.Rat(rounded)
}
