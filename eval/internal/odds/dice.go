package odds

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

type diceTerm struct {
	*ir.Dice
	operands boundOperands
	faces    []code
	rerolls  []*lambda
	bursts   *lambda
	tail     *tail
}

func (b *builder) diceOf(d *ir.Dice, total *ir.Total) code {
	e, t := b.Engine, &diceTerm{Dice: d, operands: b.boundOperands(d.Operands()), tail: b.tail(&d.Tail, total)}
	var parts []code
	t.faces, parts = b.items(d.Faces)
	for _, test := range d.Rerolls {
		t.rerolls = append(t.rerolls, b.test(test))
	}
	if d.Burst != nil {
		t.bursts = b.test(d.Burst.Test)
	}
	for _, l := range append([]*lambda{t.bursts, t.tail.hits, t.tail.misses}, t.rerolls...) {
		parts = append(parts, l.part())
	}
	whole := join(append(parts, t.operands.codes...)...)
	whole.rolls, whole.cost = true, whole.cost+8
	return whole.with(func(f *frame) (result, error) {
		r, err := e.evalDice(f, t)
		return r, d.Error(err)
	})
}

func (e *Engine) evalDice(f *frame, t *diceTerm) (result, error) {
	results, err := evalAll(f, t.operands.codes, make([]result, 0, len(t.operands.codes)))
	if err != nil || len(results) < len(t.operands.codes) {
		return unfollowed(), err
	}
	// A random count is left for last: the die is the same for all its values.
	count := results[0]
	results[0] = certain(val.Value{})
	return e.each(results, func(values []val.Value) (result, error) {
		th := throw{Engine: e, diceTerm: t, f: f, values: t.operands.bindIn(f, values)}
		return th.roll(count)
	})
}

// A throw is a dice term with values for its operands.
type throw struct {
	*Engine
	*diceTerm
	f      *frame
	values []val.Value
	s      ir.Setting
}

func (th *throw) settle(count val.Value) error {
	th.values[0] = count
	return th.Settle(&th.meter, th.values, &th.s)
}

func (th *throw) roll(count result) (result, error) {
	// This checks every count, and leaves the setting with the largest.
	most := 0
	counts, err := th.bind(count, func(n val.Value) (result, error) {
		err := th.settle(n)
		most = max(most, th.s.Count)
		return certain(val.Int(int64(th.s.Count))), err
	})
	if err != nil {
		return counts, err
	}
	if th.s.Count = most; most == 0 {
		return th.bind(counts, func(val.Value) (result, error) { return th.finish(th.f, th.tail, &th.s, certain(val.Pool(nil))) })
	}
	die, err := th.baseDie()
	if err == nil && th.Rerolls != nil {
		die, err = th.rerolled(die)
	}
	if err != nil {
		return counts, err
	}
	c, err := th.chainOf(die)
	if err != nil {
		return counts, err
	}
	if each, ok, err := th.additive(c); err != nil {
		return counts, err
	} else if ok && counts.d == nil {
		return sumOf(each, most), nil
	} else if ok {
		return tabled(table.Repeat(th.Budget, counts.d.table, each))
	}
	return th.bind(counts, func(count val.Value) (result, error) {
		n, _ := count.Int64()
		dice, err := th.pools(c, int(n))
		if err != nil {
			return dice, err
		}
		return th.finish(th.f, th.tail, &th.s, dice)
	})
}

// additive returns what one die and its explosions add to the term's value, if
// that is a sum of numbers.
func (th *throw) additive(c *chain) (each *table.Table, ok bool, err error) {
	if th.Cuts != nil || th.tail.total == nil && th.tail.hits == nil || th.tail.hits == nil && !c.isNumeric() {
		return nil, false, nil
	}
	if th.tail.hits != nil {
		if c, err = th.mapChain(c, func(face val.Value) (val.Value, error) { return th.score(th.f, th.tail, face) }); err != nil {
			return nil, false, err
		}
	}
	each, err = th.chainTotal(c)
	return each, err == nil && each.Len() > 0, err
}

// baseDie returns one draw of the die.
func (th *throw) baseDie() (*table.Table, error) {
	if th.Sides != nil {
		return th.span(val.Int(1+th.Shift), th.s.Sides)
	}
	weights, total, err := th.s.WholeWeights(&th.meter)
	if err != nil {
		return nil, err
	}
	var parts []table.Part
	for i, span := range th.s.Spans {
		weight := val.Times(weights[i], span.Count)
		if weight.IsZero() {
			continue
		}
		p := table.Part{Weight: weight.Rat().Num()}
		if th.Faces[i].High != nil {
			p.Table, err = th.span(span.First, span.Count)
		} else if r, failed := th.faces[i].eval(th.f); failed != nil {
			err = failed
		} else {
			p.Table, err = th.table(r)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	faces := parts[0].Table
	if len(parts) > 1 {
		if faces, err = th.mixFaces(parts, total.Rat().Num()); err != nil {
			return nil, err
		}
	}
	return th.die(result{d: &dist{table: faces}}, th.Lone)
}

// mixFaces mixes the items of a face list. Mixing brings in the size of each range
// as a factor, which is taken out again: d{0, 1..5} has six equally likely sides.
func (th *throw) mixFaces(parts []table.Part, total *big.Int) (*table.Table, error) {
	mixed, err := table.Mix(th.Budget, parts, total)
	if err != nil || !slices.ContainsFunc(th.Faces, func(item ir.Item) bool { return item.High != nil }) {
		return mixed, err
	}
	return table.Reduce(th.Budget, mixed)
}

// partition splits a die by a test. The sides that were not followed go with
// those that do not match, so the two denominators add up to the die's.
func (th *throw) partition(die *table.Table, matches func(val.Value) (bool, error)) (match, rest *table.Table, err error) {
	var sides [2]table.Builder
	matched := new(big.Int)
	for i, face := range die.Values() {
		is, err := matches(face)
		if err == nil {
			err = th.meter.Step(outcomeSteps + work.Words(die.Den().BitLen())/8)
		}
		if err != nil {
			return nil, nil, err
		}
		if weight := &die.Weights()[i]; is {
			sides[0].Add(face, weight)
			matched.Add(matched, weight)
		} else {
			sides[1].Add(face, weight)
		}
	}
	return sides[0].Table(matched), sides[1].Table(new(big.Int).Sub(die.Den(), matched)), nil
}

func (th *throw) rerolled(die *table.Table) (*table.Table, error) {
	again, stands, err := th.partition(die, func(face val.Value) (bool, error) {
		for _, test := range th.rerolls {
			if matches, err := th.matches(th.f, test, face); matches || err != nil {
				return matches, err
			}
		}
		return false, nil
	})
	switch {
	case err != nil || again.Len() == 0 || th.Once && stands.Den().Sign() == 0:
		return die, err
	case stands.Den().Sign() == 0:
		return nil, th.Rerolls[0].Error(rule.ErrEndlessReroll)
	case th.Once:
		if stands, err = th.branch(stands, again.Den(), die); err != nil {
			return nil, err
		}
	}
	return th.die(result{d: &dist{table: stands}}, th.Lone)
}

// branch returns a die that is first, with the weight of its denominator, or else
// second, with the given weight. The denominator is the sum of those two, times
// that of second.
func (th *throw) branch(first *table.Table, weight *big.Int, second *table.Table) (*table.Table, error) {
	den := new(big.Int).Add(first.Den(), weight)
	den.Mul(den, second.Den())
	words := work.Words(den.BitLen())
	if err := th.Budget.Spend(int64(first.Len()+second.Len()) * (150 + words*work.Words(weight.BitLen()+first.Den().BitLen()))); err != nil {
		return nil, err
	}
	var faces table.Builder
	var product big.Int
	for i, face := range first.Values() {
		faces.Add(face, product.Mul(&first.Weights()[i], second.Den()))
	}
	for i, face := range second.Values() {
		faces.Add(face, product.Mul(&second.Weights()[i], weight))
	}
	return faces.Table(den), nil
}
