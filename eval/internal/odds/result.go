package odds

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A result is what an expression gives: the value v for certain if d is nil, or
// else a distribution. A value may be the handle of a view.
type result struct {
	v val.Value
	d *dist
}

// A dist is a table, or a recipe for one that has not been needed yet. A sum or
// a product is often only compared or averaged, which needs no table.
type dist struct {
	table   *table.Table
	terms   []table.Term // of numbers, to be added to offset
	offset  val.Value
	factors [2]*table.Table // of numbers
	kept    bool            // by the findings, so that its table counts as held
}

func certain(v val.Value) result { return result{v: v} }

func tabled(t *table.Table, err error) (result, error) {
	if err != nil {
		return result{}, err
	}
	return result{d: &dist{table: t}}, nil
}

// unfollowed is the result of a path that was cut.
func unfollowed() result { return result{d: &dist{table: table.New(nil, nil, big.NewInt(1))}} }

func (r result) isEmpty() bool { return r.d != nil && r.d.table != nil && r.d.table.Len() == 0 }

// isNumeric reports whether r has outcomes, all of them numbers.
func (r result) isNumeric() bool {
	if r.d == nil {
		return r.v.Kind() == val.KindNumber
	}
	return r.d.table == nil || r.d.table.Len() > 0 && r.d.table.Numeric()
}

// breadth is a lower bound on the number of outcomes of a sum, and a guess for
// a product.
func (d *dist) breadth() int64 {
	if d.table != nil {
		return int64(d.table.Len())
	}
	if d.terms == nil {
		return int64(max(d.factors[0].Len(), d.factors[1].Len()))
	}
	n := int64(1)
	for _, term := range d.terms {
		n += int64(term.Count) * int64(term.Die.Len()-1)
	}
	return n
}

// table returns the table of a result, working it out if need be.
func (e *Engine) table(r result) (_ *table.Table, err error) {
	d := r.d
	if d == nil {
		return table.Certain(r.v), nil
	}
	if d.table != nil {
		return d.table, nil
	}
	var t *table.Table
	switch {
	case d.terms == nil:
		t, err = table.Product(e.Budget, d.factors[0], d.factors[1])
	case len(d.terms) == 1 && d.terms[0].Count == 1:
		t = d.terms[0].Die
	default:
		t, err = table.Sum(e.Budget, d.terms...)
	}
	if err == nil && !d.offset.IsZero() {
		t, err = table.Map(e.Budget, t, func(v val.Value) (val.Value, error) { return val.Plus(v, d.offset), nil })
	}
	if err == nil && d.kept {
		err = e.keepTable(t)
	}
	if err != nil {
		return nil, err
	}
	d.table = t
	return t, nil
}

// outcomeSteps is the cost of taking up one outcome of a table.
const outcomeSteps = 3

// bind follows each outcome of r with next, and mixes what comes of them.
func (e *Engine) bind(r result, next func(val.Value) (result, error)) (result, error) {
	if r.d == nil {
		return next(r.v)
	}
	t, err := e.table(r)
	if err != nil {
		return r, err
	}
	images := make([]val.Value, t.Len())
	var parts []table.Part // once some result is not certain
	var bytes int64
	for i, v := range t.Values() {
		if err := e.meter.Step(outcomeSteps); err != nil {
			return r, err
		}
		image, err := next(v)
		if err != nil {
			return r, err
		}
		images[i], bytes = image.v, bytes+image.v.Bytes()
		if image.d != nil {
			if parts == nil {
				parts = make([]table.Part, t.Len())
			}
			if parts[i].Table, err = e.table(image); err != nil {
				return r, err
			}
			if !image.d.kept {
				bytes += parts[i].Table.Bytes()
			}
		}
		if err := e.Budget.Fits(bytes); err != nil {
			return r, err
		}
	}
	if parts == nil {
		i := -1
		return tabled(table.Map(e.Budget, t, func(val.Value) (val.Value, error) { i++; return images[i], nil }))
	}
	for i := range parts {
		if parts[i].Weight = &t.Weights()[i]; parts[i].Table == nil {
			parts[i].Table = table.Certain(images[i])
		}
	}
	return tabled(table.Mix(e.Budget, parts, t.Den()))
}

// each is bind for several independent results. Next may not keep its argument.
func (e *Engine) each(results []result, next func([]val.Value) (result, error)) (result, error) {
	values := e.push(len(results))
	defer e.pop(len(results))
	ways := 1.0
	var open []int
	for i, r := range results {
		if values[i] = r.v; r.d != nil {
			open, ways = append(open, i), ways*float64(r.d.breadth())
		}
	}
	if open == nil {
		return next(values)
	}
	if err := e.afford(ways); err != nil {
		return result{}, err
	}
	return e.eachOpen(results, open, values, next)
}

func (e *Engine) eachOpen(results []result, open []int, values []val.Value, next func([]val.Value) (result, error)) (result, error) {
	if len(open) == 0 {
		return next(values)
	}
	return e.bind(results[open[0]], func(v val.Value) (result, error) {
		values[open[0]] = v
		return e.eachOpen(results, open[1:], values, next)
	})
}

// A variable that holds an unseen draw or an unseen pool holds a handle. Even
// handles number the draws, and odd ones the views of the store.

func viewValue(v *pools.View) val.Value {
	if pool, known := v.Pool(); known {
		return pool
	}
	return val.Handle(2*int64(v.ID()) + 1)
}

// view returns the unseen pool that v stands for, or nil.
func (e *Engine) view(v val.Value) *pools.View {
	if id, ok := v.Handle(); ok && id > 0 && id%2 == 1 {
		return e.store.View(int(id / 2))
	}
	return nil
}

// draw returns the distribution of the unseen draw that v stands for, or nil.
func (e *Engine) draw(v val.Value) *dist {
	if id, ok := v.Handle(); ok && id >= 0 && id%2 == 0 {
		return e.draws.dists[id/2]
	}
	return nil
}

// draws numbers the distributions that variables hold. Sums of the same terms get
// the same number, so that states that hold them merge.
type draws struct {
	tables  map[*table.Table]int64
	recipes val.Index
	dists   []*dist
}

// keepTable counts a table as held, once, and gives it a number.
func (e *Engine) keepTable(t *table.Table) error {
	if _, ok := e.draws.tables[t]; ok {
		return nil
	}
	if e.draws.tables == nil {
		e.draws.tables = map[*table.Table]int64{}
	}
	e.draws.tables[t] = int64(len(e.draws.tables))
	return e.hold(t.Bytes())
}

// keep counts the memory of a result that the findings are about to keep.
func (e *Engine) keep(r result) (err error) {
	if r.d == nil {
		return e.hold(r.v.Bytes())
	}
	if r.d.kept {
		return nil
	}
	r.d.kept = true
	tables := append([]*table.Table{r.d.table}, r.d.factors[:]...)
	for _, term := range r.d.terms {
		tables = append(tables, term.Die)
	}
	for _, t := range tables {
		if t != nil && err == nil {
			err = e.keepTable(t)
		}
	}
	if err != nil {
		return err
	}
	return e.hold(128 + 16*int64(len(r.d.terms)))
}

// canWait reports whether a variable can hold r unseen. It cannot if the outcomes
// are views of named dice, which other variables must be seen to share.
func (e *Engine) canWait(r result) bool {
	if r.d.table == nil {
		return true
	}
	for _, v := range slices.Backward(r.d.table.Values()) { // handles sort last
		if view := e.view(v); view == nil {
			break
		} else if view.Names() != 0 {
			return false
		}
	}
	return r.d.table.Len() > 1
}

// unseen returns the handle of a draw from r, and whether it is a new one.
func (e *Engine) unseen(r result) (handle val.Value, added bool, err error) {
	if err := e.keep(r); err != nil {
		return handle, false, err
	}
	d := r.d
	recipe := []val.Value{d.offset}
	switch ids := e.draws.tables; {
	case d.terms != nil:
		terms := slices.SortedFunc(slices.Values(d.terms), func(a, b table.Term) int { return int(ids[a.Die] - ids[b.Die]) })
		for _, term := range terms {
			recipe = append(recipe, val.Int(ids[term.Die]), val.Int(int64(term.Count)))
		}
	case d.factors[0] != nil:
		recipe = append(recipe, val.Bool(true), val.Int(ids[d.factors[0]]), val.Int(ids[d.factors[1]]))
	default:
		recipe = append(recipe, val.Int(ids[d.table]), val.Int(1))
	}
	id, added := e.draws.recipes.Add(recipe...)
	if added {
		e.draws.dists, err = append(e.draws.dists, d), e.hold(val.RowBytes(recipe))
	}
	if err == nil {
		err = e.meter.Step(20 + 4*int64(len(recipe)))
	}
	return val.Handle(2 * int64(id)), added, err
}
