package odds

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/table"
	"github.com/dice/dice/internal/val"
	"github.com/dice/dice/internal/work"
)

// Digits is how many significant digits an approximate figure has.
const Digits = 6

// Figure finds a chance, mean or variance for a roll, given the values of
// ir.Free(x).
func (e *Engine) Figure(x *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	fn := e.figures[x]
	if fn == nil {
		b := e.newBuilder()
		if fn = b.inline(x.X); b.err != nil {
			return val.Value{}, ir.Exact, b.err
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
	e.figureMethod = ir.Exact
	v, err := e.figure(&frame{slots: append([]val.Value{knownSlot: {}}, values...)}, x, fn, fn.places)
	return v, e.figureMethod, err
}

func (b *builder) figureOf(x *ir.Figure) code {
	e, fn, m := b.Engine, b.inline(x.X), new(memo)
	captured, slots := b.captures(fn.captured)
	whole := captured.repeated() // a figure is for the variables' present values
	return whole.with(func(f *frame) (result, error) {
		for _, slot := range slots {
			if view := e.view(f.slots[slot]); view != nil {
				return result{}, &need{question: pools.Question{Of: view}, all: true}
			}
		}
		find := func() (result, error) {
			v, err := e.figure(f, x, fn, slots)
			return certain(v), x.Error(err)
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

func (e *Engine) figure(f *frame, x *ir.Figure, fn *function, captured []int) (val.Value, error) {
	// The figure is a question of its own: a recursion around it does not cut it.
	c := &e.calls
	outer := *c
	c.base, c.level, c.cutting = len(c.stack), c.level+1, false
	r, err := e.callOwn(f, fn, captured)
	c.base, c.level, c.cutting, c.fuel, c.cuts = outer.base, outer.level, outer.cutting, outer.fuel, outer.cuts
	if err != nil {
		return val.Value{}, err
	}

	// Means and variances of independent terms add up, so a sum needs no table.
	var total val.Value
	var terms []table.Term
	if x.Kind != ir.Chance && r.isNumeric() {
		if terms, total, err = e.asSum(r); x.Kind == ir.Variance {
			total = val.Value{}
		}
	} else {
		terms = []table.Term{{Count: 1}}
		terms[0].Die, err = e.table(r)
	}
	if err != nil {
		return total, err
	}
	complete := true
	for _, term := range terms {
		one, err := FigureOf(e.Budget, x, term.Die)
		if err == nil {
			one, err = rule.Mul.Apply(&e.meter, one, val.Int(int64(term.Count)))
		}
		if err == nil {
			total, err = rule.Add.Apply(&e.meter, total, one)
		}
		if err != nil {
			return total, err
		}
		complete = complete && isComplete(term.Die)
	}
	switch {
	case complete:
		return total, nil
	case x.Whole:
		e.figureMethod = ir.Truncated
		return Rounded(total), nil
	}
	return total, &rule.Fault{
		Kind: ast.ErrInexact, Message: fmt.Sprintf("cannot find this %s exactly: there is no bound on the rolls in it", x.Kind),
		Hint: "only a figure that is a whole result may be approximate",
	}
}

// FigureOf returns a figure over the paths of a table that were followed.
func FigureOf(b *work.Budget, x *ir.Figure, t *table.Table) (_ val.Value, err error) {
	if t.Len() == 0 {
		return val.Value{}, &rule.Fault{Kind: ast.ErrInexact, Message: fmt.Sprintf("cannot find this %s: no path of it was followed to its end", x.Kind)}
	}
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
