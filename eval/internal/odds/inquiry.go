package odds

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// sourcesOf appends the sources of a view that are not yet in a list.
func (e *Engine) sourcesOf(list []*pools.View, view *pools.View) []*pools.View {
	e.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.IsSource() && !slices.Contains(list, part) {
			list = append(list, part)
		}
		return nil
	})
	return list
}

func multisets(sources []*pools.View) float64 {
	ways := 1.0
	for _, source := range sources {
		ways *= source.Multisets()
	}
	return ways
}

// nearlyAll returns how few multisets there must be for each row that is already
// told apart, for it to be cheaper to see the dice than to go on asking. The more
// questions there have been, the more are likely to follow.
func nearlyAll(asked int) float64 { return float64(max(4, asked*asked)) }

// inquire returns the inquiry that adds a need to the clues that it bears on.
func (e *Engine) inquire(related []clue, n *need) (*inquiry, error) {
	q := n.question
	key := []val.Value{val.Bool(n.all), val.Int(int64(q.Measure)), val.Int(int64(q.Of.ID())), val.Int(int64(q.Cap))}
	for _, c := range related {
		key = append(key, val.Int(int64(c.id)))
	}
	if i := e.lore.keys.Find(key...); i >= 0 {
		return e.lore.inquiries[i], nil
	}
	next, rows := &inquiry{id: len(e.lore.inquiries), names: q.Of.Names()}, 1.0
	for _, c := range related {
		next.earlier, next.questions = append(next.earlier, c.inquiry), append(next.questions, c.questions...)
		next.names, rows = next.names|c.names, rows*float64(len(c.joint.Weights))
	}
	sources, earlier := e.sourcesOf(nil, q.Of), len(next.questions)
	for _, asked := range next.questions {
		sources = e.sourcesOf(sources, asked.Of)
	}
	if wholeSource := q.Measure == pools.Faces && len(sources) == 1 && q.Of == sources[0]; n.all || wholeSource || multisets(sources) <= nearlyAll(earlier)*rows {
		next.sources = sources
		for _, source := range sources {
			next.questions = append(next.questions, pools.Question{Measure: pools.Faces, Of: source})
		}
	} else {
		next.questions = append(next.questions, q)
	}
	if err := e.solveInquiry(next, earlier); err != nil {
		return nil, err
	}
	e.lore.keys.Add(key...)
	e.lore.inquiries = append(e.lore.inquiries, next)
	return next, nil
}

// solveInquiry finds the joint distribution, and groups its rows by their answers
// to the first so many questions.
func (e *Engine) solveInquiry(q *inquiry, earlier int) (err error) {
	if q.joint, err = e.store.Solve(q.questions); err != nil {
		return err
	}
	rows := int64(len(q.joint.Weights))
	if err := e.meter.Step(rows * int64(3+earlier/2)); err != nil {
		return err
	}
	for row := range q.joint.Weights {
		i, added := q.prefixes.Add(clue{q, row}.answers()[:earlier]...)
		if added {
			q.rows = append(q.rows, nil)
		}
		q.rows[i] = append(q.rows[i], int32(row))
	}
	q.splits = make([]*table.Table, len(q.rows))
	return e.hold(val.RowBytes(q.joint.Answers) + rows*(128+8*work.Words(q.joint.Den.BitLen())) + int64(len(q.rows)*earlier)*24)
}

// splitOn returns the inquiry that meets a need, and the distribution of its rows
// given what the state knows.
func (e *Engine) splitOn(f *frame, n *need) (*inquiry, *table.Table, error) {
	var related []clue
	var prefix []val.Value
	for _, c := range e.clues(f.slots[knownSlot]) {
		if c.names&n.question.Of.Names() != 0 {
			related, prefix = append(related, c), append(prefix, c.answers()...)
		}
	}
	q, err := e.inquire(related, n)
	if err != nil {
		return nil, nil, err
	}
	group := q.prefixes.Find(prefix...)
	if group < 0 { // dice that are new to the inquiry were not followed at all
		return q, unfollowed().d.table, nil
	}
	if q.splits[group] == nil {
		// The rows are over the denominators of all the dice. Those of the dice that
		// were asked about before give way to the weights of their answers.
		den := new(big.Int).Set(q.joint.Den)
		for _, c := range related {
			den.Mul(den.Quo(den, c.joint.Den), &c.joint.Weights[c.row])
		}
		rows, weights := make([]val.Value, len(q.rows[group])), make([]big.Int, len(q.rows[group]))
		for i, row := range q.rows[group] {
			rows[i] = val.Int(int64(row))
			weights[i].SetBits(q.joint.Weights[row].Bits())
		}
		q.splits[group] = table.New(rows, weights, den)
	}
	return q, q.splits[group], e.meter.Step(30 + int64(len(prefix)))
}
