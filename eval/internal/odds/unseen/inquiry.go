package unseen

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Need says that a state must be split on a question before it can go on. Only the
// frame that owns the dice can do that.
type Need struct {
	question pools.Question
	all      bool // every face of its dice is needed
}

// Obstacle marks a Need as an outcome.Obstacle.
func (*Need) Obstacle() {}

// NeedAll returns the need to see all the dice behind a pool whose dice are named.
func (p *Pools) NeedAll(pool val.Value) *Need {
	return &Need{question: pools.Question{Of: p.view(pool)}, all: true}
}

// OfCaller returns what a frame needs of its caller, from whom it has borrowed some
// dice, or nil if it can meet n itself.
func (p *Pools) OfCaller(n *Need, borrowed Names) *Need {
	switch names := n.question.Of.Names(); {
	case names&borrowed == 0:
		return nil
	case names&^borrowed == 0:
		return n
	}
	// The caller cannot record an answer that involves the frame's own dice.
	sources := p.sourcesOf(nil, n.question.Of)
	theirs := slices.IndexFunc(sources, func(source *pools.View) bool { return source.Names()&borrowed != 0 })
	return p.NeedAll(valueOf(sources[theirs]))
}

// An Inquiry is some questions about the same dice, with their joint distribution. It
// adds to those of earlier inquiries, which come first.
type Inquiry struct {
	id        int
	questions []pools.Question
	joint     *pools.Joint
	names     Names
	// sources, if not nil, were asked for all their faces, by the last questions.
	// That leaves nothing to know, so they are replaced by known dice.
	sources []*pools.View

	prefixes val.Index // the answers to the earlier questions
	rows     [][]int32 // for each prefix
	splits   []outcome.Dist
}

// sourcesOf appends the sources of a view that are not yet in a list.
func (p *Pools) sourcesOf(list []*pools.View, view *pools.View) []*pools.View {
	p.store.Rewrite(view, func(part *pools.View) *pools.View {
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

const fewMultisets = 128

// inquire returns the inquiry that adds a need to the answers that it bears on.
func (p *Pools) inquire(related []answer, n *Need) (*Inquiry, error) {
	q := n.question
	key := []val.Value{val.Bool(n.all), val.Int(int64(q.Measure)), val.Int(int64(q.Of.ID())), val.Int(int64(q.Cap))}
	for _, a := range related {
		key = append(key, val.Int(int64(a.id)))
	}
	if known, found, err := p.inquiries.Find(p.meter, key); found || err != nil {
		return known, err
	}
	next, rows := &Inquiry{id: p.inquiries.Len(), names: q.Of.Names()}, 1.0
	for _, a := range related {
		next.questions = append(next.questions, a.questions...)
		next.names |= a.names
		rows *= float64(len(a.joint.Weights))
	}
	sources, earlier := p.sourcesOf(nil, q.Of), len(next.questions)
	for _, asked := range next.questions {
		sources = p.sourcesOf(sources, asked.Of)
	}
	// To see the faces of what is made of some dice is nearly to see those dice.
	seesAll := q.Measure == pools.Faces && (len(sources) == 1 && q.Of == sources[0] || multisets(sources) <= fewMultisets)
	if n.all || seesAll || multisets(sources) <= nearlyAll(earlier)*rows {
		next.sources = sources
		for _, source := range sources {
			next.questions = append(next.questions, facesOf(source))
		}
	} else {
		next.questions = append(next.questions, q)
	}
	if err := p.solve(next, earlier); err != nil {
		return nil, err
	}
	return next, p.inquiries.Add(p.meter, key, next)
}

// solve finds the joint distribution, and groups its rows by their answers to the
// first so many questions.
func (p *Pools) solve(q *Inquiry, earlier int) error {
	joint, err := p.store.Solve(q.questions)
	if err != nil {
		return err
	}
	q.joint = joint
	rows := int64(len(joint.Weights))
	if err := p.meter.Step(rows * int64(3+earlier/2)); err != nil {
		return err
	}
	for row := range joint.Weights {
		i, added := q.prefixes.Add(answer{q, row}.values()[:earlier]...)
		if added {
			q.rows = append(q.rows, nil)
		}
		q.rows[i] = append(q.rows[i], int32(row))
	}
	q.splits = make([]outcome.Dist, len(q.rows))
	return p.algebra.Budget.Hold(val.RowBytes(joint.Answers) + rows*(128+8*work.Size(joint.Den)) + int64(len(q.rows)*earlier)*24)
}

// Split returns the inquiry that meets a need, and the distribution of its rows given
// what is known.
func (p *Pools) Split(k Knowledge, n *Need) (*Inquiry, outcome.Dist, error) {
	var related []answer
	var prefix []val.Value
	for _, a := range p.answers(k) {
		if a.names&n.question.Of.Names() != 0 {
			related, prefix = append(related, a), append(prefix, a.values()...)
		}
	}
	q, err := p.inquire(related, n)
	if err != nil {
		return nil, outcome.Dist{}, err
	}
	group := q.prefixes.Find(prefix...)
	if q.splits[group].IsCertain() { // so it has not been made yet
		q.splits[group] = q.split(q.rows[group], related)
	}
	return q, q.splits[group], p.meter.Step(30 + int64(len(prefix)))
}

// split returns some rows as a distribution. They are over the denominators of all the
// dice. Those of the dice that were asked about before give way to the weights of
// their answers.
func (q *Inquiry) split(rows []int32, related []answer) outcome.Dist {
	den := new(big.Int).Set(q.joint.Den)
	for _, a := range related {
		den.Mul(den.Quo(den, a.joint.Den), &a.joint.Weights[a.row])
	}
	numbers, weights := make([]val.Value, len(rows)), make([]big.Int, len(rows))
	for i, row := range rows {
		numbers[i] = val.Int(int64(row))
		weights[i].SetBits(q.joint.Weights[row].Bits())
	}
	return outcome.Held(table.New(numbers, weights, den))
}

// Learn returns what is known once an inquiry has come out as a row.
func (p *Pools) Learn(k Knowledge, q *Inquiry, row int) (Knowledge, error) {
	answers := slices.DeleteFunc(slices.Clone(p.answers(k)), func(a answer) bool { return a.names&q.names != 0 })
	if !q.Reveals() {
		answers = append(answers, answer{q, row})
	}
	return p.knowledge(answers)
}

// Reveals reports whether q shows all the faces of its dice. Then every value that
// might refer to them must go through Reveal.
func (q *Inquiry) Reveals() bool { return q.sources != nil }

// Reveal returns v with known dice in place of those that a row of an inquiry shows.
func (p *Pools) Reveal(q *Inquiry, row int, v val.Value) (val.Value, error) {
	if p.Names(v)&q.names == 0 {
		return v, nil
	}
	faces := answer{q, row}.values()[len(q.questions)-len(q.sources):]
	if i := slices.Index(q.sources, p.view(v)); i >= 0 {
		return faces[i], nil
	}
	revealed := p.store.Rewrite(p.view(v), func(part *pools.View) *pools.View {
		if i := slices.Index(q.sources, part); i >= 0 {
			return p.store.Fixed(faces[i])
		}
		return nil
	})
	return valueOf(revealed), p.pay(4)
}
