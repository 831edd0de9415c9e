package explore

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// This file has what dice terms and groups have in common, and groups.

// term returns so many dice with the faces of d. Only a lone one keeps booleans.
func (e *Explorer) term(count int, d outcome.Dist, lone bool) (table.Term, error) {
	die, err := e.Die(d, lone)
	if err != nil {
		return table.Term{}, err
	}
	t, err := e.Table(die)
	return table.Term{Die: t, Count: count}, err
}

// lumped returns a die with one face for all those that a demand cannot tell apart.
func (e *Explorer) lumped(die outcome.Dist, d *flow.Demand) (outcome.Dist, error) {
	if d == nil {
		return e.Forget(die)
	}
	if !d.Is(flow.Window) {
		return die, nil
	}
	die, err := e.Clamp(die, d.Range)
	if err != nil || d.Gaps == nil || die.Tail().Kind == outcome.Numbers { // whose tail is worth more
		return die, err
	}
	return e.Map(die, func(v val.Value) (val.Value, error) { return e.narrow(d, v), nil })
}

// narrow is Narrow, paid for.
func (e *Explorer) narrow(d *flow.Demand, v val.Value) val.Value {
	if d == flow.All {
		return v
	}
	e.Meter.Owes(v.Bytes() / 16) // which the next step settles
	return d.Narrow(v)
}

// score returns what a die counts for: 1, 0 or -1.
func (t *tester) score(tests []*flow.Lambda, face val.Value) val.Value {
	var score int64
	for i, test := range tests {
		if t.matches(test, face) {
			score += [...]int64{1, -1}[i]
		}
	}
	return val.Int(score)
}

// finish applies the cuts of a term to each of some pools, and then its count or total.
func (e *Explorer) finish(f *frame, x *flow.Expr, s *ir.Setting, pools outcome.Dist) (outcome.Dist, error) {
	return e.Bind(pools, func(pool val.Value) (outcome.Dist, error) {
		for _, cut := range s.Cuts {
			pool = e.pools.Cut(pool, cut)
		}
		tests := x.Term.Scores
		if tests == nil {
			return e.total(f, outcome.Certain(pool), x.Term.Total)
		}
		scored, err := e.mapFaces(f, x, pool, tests, func(t *tester, face val.Value) val.Value { return t.score(tests, face) })
		if err != nil {
			return scored, err
		}
		return e.Bind(scored, func(scores val.Value) (outcome.Dist, error) { return e.pools.Total(f.known, scores, false) })
	})
}

func (e *Explorer) group(f *frame, x *flow.Expr, g *ir.Group, operands []val.Value) (outcome.Dist, error) {
	var s ir.Setting
	if err := g.Settle(e.Meter, operands, &s); err != nil {
		return outcome.Dist{}, err
	}
	items, size, plain := make([]outcome.Dist, len(s.Spans)), 0, true
	for i, span := range s.Spans {
		if item := x.Term.Items[i]; item != nil && span.Copies() > 0 {
			d, err := e.eval(f, item)
			if err == nil {
				d, err = e.lumped(d, x.Term.Face)
			}
			if err != nil || d.Stopped() {
				return d, err
			}
			items[i], size = d, size+span.Copies()
		}
		plain = plain && x.Term.Items[i] != nil && span.Copies() > 0 && items[i].IsNumeric()
	}
	if op, ok := extremeOf(x.Term, &s, size); ok && plain && slices.ContainsFunc(items, outcome.Dist.HasLaw) {
		return e.best(op, items, s.Spans)
	}
	pool, err := e.groupPool(g, items, s.Spans)
	if err != nil {
		return pool, err
	}
	return e.finish(f, x, &s, pool)
}

// extremeOf reports whether a term of so many dice is only the max or the min of them.
func extremeOf(t *flow.Term, s *ir.Setting, size int) (op rule.Op, ok bool) {
	low, high := 0, size
	for _, cut := range s.Cuts {
		from, to := cut.Ranks(high - low)
		low, high = low+from, low+to
	}
	if op = rule.Max; low == 0 {
		op = rule.Min
	}
	return op, t.Total != nil && t.Scores == nil && high-low == 1 && (low == 0 || high == size)
}

// best returns the max or the min of all the copies of some items.
func (e *Explorer) best(op rule.Op, items []outcome.Dist, spans []ir.Span) (best outcome.Dist, err error) {
	for i := 0; i < len(items) && err == nil; i++ {
		var d outcome.Dist
		if d, err = e.Extreme(op, spans[i].Copies(), items[i]); i == 0 {
			best = d
		} else if err == nil {
			best, err = e.Operate(op, best, d)
		}
	}
	return best, err
}

func (e *Explorer) groupPool(g *ir.Group, items []outcome.Dist, spans []ir.Span) (d outcome.Dist, err error) {
	var known []val.Run
	var rolled []table.Term
	for i, span := range spans {
		d = items[i]
		if v, certain := d.Value(); certain {
			known, err = span.AppendRuns(e.Meter, known, g.Items[i], v)
		} else {
			var term table.Term
			term, err = e.term(span.Copies(), d, false)
			rolled = append(rolled, term)
		}
		if err != nil {
			return d, err
		}
	}
	pool, err := rule.NewPool(e.Meter, known)
	if err != nil || rolled == nil {
		return outcome.Certain(pool), err
	}
	if d, err = e.pools.Roll(rolled...); err != nil {
		return d, err
	}
	return e.Map(d, func(dice val.Value) (val.Value, error) { return e.pools.Union(dice, pool) })
}
