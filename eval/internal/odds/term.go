package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// diceCache makes equal dice the same table, which is how views and sums tell that
// they are alike.
type diceCache struct {
	ranges   memo // by first face and count
	contents memo
	derived  memo
	ranked   memo // one die of a view, by its rank
	cursors  memo
}

// span returns a fair die of count whole numbers from first.
func (e *Engine) span(first, count val.Value) (*table.Table, error) {
	r, err := e.recall(&e.dice.ranges, []val.Value{first, count}, func() (result, error) {
		n, small := count.Int64()
		if !small {
			return result{}, work.ErrMemory
		}
		if low, ok := first.Int64(); ok {
			if end, ok := val.AddInt64(low, n); ok {
				return tabled(table.Uniform(e.Budget, low, end-1))
			}
		}
		t, err := table.Uniform(e.Budget, 0, n-1)
		if err != nil {
			return result{}, err
		}
		return tabled(e.derive(t, rule.Add, first))
	})
	return r.d.tableOrNil(), err
}

// mostCompared bounds the dice that are compared by their contents.
const mostCompared = 1 << 12

// die returns the outcomes of r as the faces of a die. Only a lone one keeps booleans.
func (e *Engine) die(r result, lone bool) (*table.Table, error) {
	t, err := e.table(r)
	if err == nil && !lone && slices.ContainsFunc(t.Values(), func(v val.Value) bool { return v.Kind() == val.KindBool }) {
		t, err = table.Map(e.Budget, t, func(v val.Value) (val.Value, error) { return v.AsNumber(), nil })
	}
	// Tables that leave something out may differ in what that is.
	if err != nil || t.Len() > mostCompared || !isComplete(t) {
		return t, err
	}
	key := append(make([]val.Value, 0, 2*t.Len()+1), t.Values()...)
	for i := range t.Weights() {
		key = append(key, val.BigInt(&t.Weights()[i]))
	}
	r, err = e.recall(&e.dice.contents, append(key, val.BigInt(t.Den())), func() (result, error) { return tabled(t, nil) })
	return r.d.tableOrNil(), err
}

// A part is some equal dice of a pool.
type part struct {
	count int
	die   *table.Table
}

// poolOf returns an unseen pool of fresh dice.
func (e *Engine) poolOf(parts ...part) (result, error) {
	var views []*pools.View
	var known []val.Run
	for _, p := range parts {
		switch {
		case p.count == 0:
		case p.die.Len() == 0:
			return unfollowed(), nil
		case p.die.Len() == 1 && p.die.Weights()[0].Cmp(p.die.Den()) == 0:
			known = append(known, val.Run{Face: p.die.Values()[0], Count: p.count})
		default:
			views = append(views, e.store.Dice(p.count, p.die))
		}
	}
	if views == nil || known != nil {
		pool, err := rule.NewPool(&e.meter, known)
		if views == nil || err != nil {
			return certain(pool), err
		}
		views = append(views, e.store.Fixed(pool))
	}
	return e.unionOf(views...)
}

// A tail is the compiled ir.Tail of a term.
type tail struct {
	hits, misses *lambda
	scoring      *lambda // stands for both tests
	scores       memo
	total        *ir.Total // around the term, or nil
}

func (b *builder) tail(t *ir.Tail, total *ir.Total) *tail {
	compiled := &tail{hits: b.test(t.Hits), misses: b.test(t.Misses), total: total}
	if hits := compiled.hits; hits != nil {
		compiled.scoring = &lambda{code: hits.code, face: hits.face}
		if misses := compiled.misses; misses != nil {
			compiled.scoring.code = join(hits.code, misses.repeated(misses.face))
		}
	}
	return compiled
}

// score returns what a die counts for: 1, 0 or -1.
func (e *Engine) score(f *frame, t *tail, face val.Value) (val.Value, error) {
	hit, err := e.matches(f, t.hits, face)
	missed := false
	if err == nil && t.misses != nil {
		missed, err = e.matches(f, t.misses, face)
	}
	return val.Minus(val.Bool(hit).AsNumber(), val.Bool(missed).AsNumber()), err
}

// finish applies a tail to each of some pools.
func (e *Engine) finish(f *frame, t *tail, s *ir.Setting, dice result) (result, error) {
	return e.bind(dice, func(pool val.Value) (result, error) {
		for _, cut := range s.Cuts {
			pool = viewValue(e.store.Cut(e.asView(pool), cut))
		}
		if t.hits == nil {
			return e.totals(f, certain(pool), t.total)
		}
		scored, err := e.mapFaces(f, pool, t.scoring, &t.scores, func(face val.Value) (val.Value, error) { return e.score(f, t, face) })
		if err != nil {
			return scored, err
		}
		return e.bind(scored, func(scores val.Value) (result, error) { return e.total(f, scores, false) })
	})
}

// items compiles the items that are not ranges.
func (b *builder) items(items []ir.Item) (codes, parts []code) {
	codes = make([]code, len(items))
	for i, item := range items {
		if item.High == nil {
			codes[i] = b.expr(item.X)
			parts = append(parts, codes[i].repeated())
		}
	}
	return codes, parts
}

func (b *builder) group(g *ir.Group, total *ir.Total) code {
	e, operands, tail := b.Engine, b.boundOperands(g.Operands()), b.tail(&g.Tail, total)
	items, parts := b.items(g.Items)
	return join(slices.Concat(operands.codes, parts, []code{tail.hits.part(), tail.misses.part()})...).with(func(f *frame) (result, error) {
		r, err := e.operands(f, operands.codes, func(values []val.Value) (result, error) {
			var s ir.Setting
			if err := g.Settle(&e.meter, operands.bindIn(f, values), &s); err != nil {
				return result{}, err
			}
			pool, err := e.groupPool(f, g, &s, items)
			if err != nil {
				return pool, err
			}
			return e.finish(f, tail, &s, pool)
		})
		return r, g.Error(err)
	})
}

func (e *Engine) groupPool(f *frame, g *ir.Group, s *ir.Setting, items []code) (result, error) {
	var known []val.Run
	var rolled []part
	for i, span := range s.Spans {
		var r result
		var err error
		if g.Items[i].High == nil && span.Copies() > 0 {
			if r, err = items[i].eval(f); err != nil {
				return r, err
			}
		}
		if r.d == nil {
			known, err = span.AppendRuns(&e.meter, known, g.Items[i], r.v)
		} else {
			rolled = append(rolled, part{count: span.Copies()})
			rolled[len(rolled)-1].die, err = e.die(r, false)
		}
		if err != nil {
			return r, err
		}
	}
	pool, err := rule.NewPool(&e.meter, known)
	if err != nil || rolled == nil {
		return certain(pool), err
	}
	dice, err := e.poolOf(rolled...)
	if err != nil || dice.isEmpty() {
		return dice, err
	}
	return e.union([]val.Value{dice.v, pool})
}
