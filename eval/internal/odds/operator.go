package odds

import (
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// afford fails at once if taking up so many outcomes would pass the budget.
func (e *Engine) afford(outcomes float64) error {
	return e.Budget.Afford(work.Units(outcomes * outcomeSteps * rule.StepUnits))
}

// spend charges for work that has been estimated in floats.
func (e *Engine) spend(units float64) error { return e.Budget.Spend(work.Units(units)) }

// operate returns x op y, for independent operands.
func (e *Engine) operate(op rule.Op, x, y result) (_ result, err error) {
	if x.d == nil && y.d == nil {
		v, err := op.Apply(&e.meter, x.v, y.v)
		return certain(v), err
	}
	if x.isEmpty() || y.isEmpty() {
		return unfollowed(), nil
	}
	if x, err = e.asNumbers(x, y); err != nil {
		return x, err
	}
	if y, err = e.asNumbers(y, x); err != nil {
		return y, err
	}
	if x.isNumeric() && y.isNumeric() && e.isModest(x) && e.isModest(y) {
		if r, ok, err := e.operateOnNumbers(op, x, y); ok || err != nil {
			return r, err
		}
	}
	a, b, err := e.tables(x, y)
	if err != nil {
		return x, err
	}
	if op == rule.Add && allTuples(a) && allTuples(b) {
		return tabled(table.Sum(e.Budget, table.Term{Die: a, Count: 1}, table.Term{Die: b, Count: 1}))
	}
	return tabled(table.Combine(e.Budget, a, b, func(a, b val.Value) (val.Value, error) { return op.Apply(&e.meter, a, b) }))
}

func allTuples(t *table.Table) bool { return t.Values()[0].Kind() == val.KindTuple }

func (e *Engine) tables(x, y result) (a, b *table.Table, err error) {
	if a, err = e.table(x); err == nil {
		b, err = e.table(y)
	}
	return a, b, err
}

// topKind returns the kind of the last outcome, which is the greatest.
func (r result) topKind() val.Kind {
	switch {
	case r.d == nil:
		return r.v.Kind()
	case r.d.table == nil:
		return val.KindNumber
	}
	return r.d.table.Values()[r.d.table.Len()-1].Kind()
}

// asNumbers turns the booleans of r into 1 and 0, if there is nothing in either
// operand but numbers and booleans.
func (e *Engine) asNumbers(r, other result) (result, error) {
	switch {
	case r.topKind() != val.KindBool || other.topKind() > val.KindBool:
		return r, nil
	case r.d == nil:
		return certain(r.v.AsNumber()), nil
	}
	t, err := e.derive(r.d.table, rule.Add, val.Value{})
	return tabled(t, err)
}

// isModest reports whether the numbers of r are so far from the limit on their
// size that arithmetic on whole tables need not check it.
func (e *Engine) isModest(r result) bool {
	bits := r.v.Bits()
	if d := r.d; d != nil {
		bits = d.offset.Bits() + widest(d.table) + widest(d.factors[0]) + widest(d.factors[1])
		for _, term := range d.terms {
			bits = max(bits, widest(term.Die))
		}
	}
	return bits <= max(e.Limits.NumberBits/4, 31)
}

// widest returns the length of the longest of a table's ends and its middle. A
// longer fraction could hide between them, and would be caught by its cost.
func widest(t *table.Table) int {
	if t == nil {
		return 0
	}
	values := t.Values()
	return max(values[0].Bits(), values[len(values)/2].Bits(), values[len(values)-1].Bits())
}

// operateOnNumbers takes the paths that do not look at every pair of outcomes.
func (e *Engine) operateOnNumbers(op rule.Op, x, y result) (r result, ok bool, err error) {
	switch {
	case op == rule.Sub:
		if y, err = e.scale(y, val.Int(-1)); err == nil {
			r, err = e.add(x, y)
		}
	case op == rule.Add:
		r, err = e.add(x, y)
	case op == rule.Mul && x.d == nil:
		r, err = e.scale(y, x.v)
	case op == rule.Mul && y.d == nil:
		r, err = e.scale(x, y.v)
	case op == rule.Div && y.d == nil && !y.v.IsZero():
		r, err = e.scale(x, val.Over(val.Int(1), y.v))
	case op == rule.Mul:
		r.d = new(dist)
		r.d.factors[0], r.d.factors[1], err = e.tables(x, y)
	case op.IsComparison():
		r, err = e.compare(op, x, y)
	case op == rule.Min || op == rule.Max:
		a, b, err := e.tables(x, y)
		if err != nil {
			return r, false, err
		}
		if op == rule.Min {
			r, err = tabled(table.Min(e.Budget, a, b))
		} else if r, err = tabled(table.Max(e.Budget, a, b)); err == nil {
			e.floorOfMax(x, y, a, b, r.d.table)
		}
		return r, true, err
	default:
		return r, false, nil
	}
	return r, true, err
}

// asSum returns numeric outcomes as terms and an offset.
func (e *Engine) asSum(r result) ([]table.Term, val.Value, error) {
	if r.d == nil {
		return nil, r.v, nil
	}
	if r.d.terms != nil {
		return r.d.terms, r.d.offset, nil
	}
	t, err := e.table(r)
	return []table.Term{{Die: t, Count: 1}}, val.Value{}, err
}

func sumOf(die *table.Table, count int) result {
	if count == 0 {
		return certain(val.Value{})
	}
	return result{d: &dist{terms: []table.Term{{Die: die, Count: count}}}}
}

// mostTerms bounds the different dice of a sum that waits, since each addition
// copies them.
const mostTerms = 256

func (e *Engine) add(x, y result) (result, error) {
	first, a, err := e.asSum(x)
	if err != nil {
		return x, err
	}
	second, b, err := e.asSum(y)
	if err != nil {
		return x, err
	}
	sum := &dist{terms: first}
	if sum.offset, err = rule.Add.Apply(&e.meter, a, b); err != nil {
		return x, err
	}
	if first == nil {
		sum.terms = second
	} else if second != nil {
		sum.terms = slices.Clone(first)
		for _, term := range second {
			i := slices.IndexFunc(sum.terms, func(t table.Term) bool { return t.Die == term.Die })
			if i >= 0 && sum.terms[i].Count < math.MaxInt32-term.Count {
				sum.terms[i].Count += term.Count
			} else {
				sum.terms = append(sum.terms, term)
			}
		}
	}
	if len(sum.terms) > mostTerms {
		return tabled(e.table(result{d: sum}))
	}
	return result{d: sum}, e.meter.Step(8 + int64(len(first)*len(second))/8)
}

func (e *Engine) scale(r result, factor val.Value) (result, error) {
	terms, offset, err := e.asSum(r)
	if err != nil {
		return r, err
	}
	if offset, err = rule.Mul.Apply(&e.meter, offset, factor); terms == nil || err != nil {
		return certain(offset), err
	}
	scaled := &dist{terms: slices.Clone(terms), offset: offset}
	for i := range scaled.terms {
		if scaled.terms[i].Die, err = e.derive(terms[i].Die, rule.Mul, factor); err != nil {
			return r, err
		}
	}
	return result{d: scaled}, nil
}

// derive returns t op with. For a table that the findings keep, it is always the
// same table, so that like terms of a sum still merge.
func (e *Engine) derive(t *table.Table, op rule.Op, with val.Value) (*table.Table, error) {
	compute := func() (result, error) {
		return tabled(table.Map(e.Budget, t, func(v val.Value) (val.Value, error) { return op.Apply(&e.meter, v, with) }))
	}
	id, kept := e.draws.tables[t]
	if !kept {
		r, err := compute()
		return r.d.tableOrNil(), err
	}
	r, err := e.recall(&e.dice.derived, []val.Value{val.Int(id), val.Int(int64(op)), with}, compute)
	return r.d.tableOrNil(), err
}

func (d *dist) tableOrNil() *table.Table {
	if d == nil {
		return nil
	}
	return d.table
}

func (e *Engine) compare(op rule.Op, x, y result) (result, error) {
	split, err := e.split(x, y)
	if err != nil {
		return x, err
	}
	split = mirrored(e.settleTail(mirrored(e.settleTail(split, x, y)), y, x))
	var outcomes table.Builder
	for i, weight := range []*big.Int{split.Less, split.Equal, split.Greater} {
		outcomes.Add(val.Bool(op.Holds(i-1)), weight)
	}
	return tabled(outcomes.Table(split.Den), e.meter.Step(40))
}

func mirrored(s table.Split) table.Split {
	s.Less, s.Greater = s.Greater, s.Less
	return s
}

// split returns how often x is less than, equal to and greater than y.
func (e *Engine) split(x, y result) (table.Split, error) {
	switch {
	case x.d == nil:
		s, err := e.split(y, x)
		return mirrored(s), err
	case y.d != nil || x.d.table != nil:
		a, b, err := e.tables(x, y)
		if err != nil {
			return table.Split{}, err
		}
		return table.Compare(e.Budget, a, b)
	case x.d.terms != nil:
		return table.CompareSum(e.Budget, x.d.terms, val.Minus(y.v, x.d.offset))
	}
	return table.CompareProduct(e.Budget, x.d.factors[0], x.d.factors[1], y.v)
}
