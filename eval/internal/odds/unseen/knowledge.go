package unseen

import (
	"slices"

	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Knowledge is the answers that a state has had about its named dice. Equal answers
// are equal numbers, and none is 0.
type Knowledge int32

// An answer is how an inquiry came out: a row of its joint distribution.
type answer struct {
	*Inquiry
	row int
}

func (a answer) values() []val.Value {
	return a.joint.Answers[a.row*len(a.questions):][:len(a.questions)]
}

func (p *Pools) answers(k Knowledge) []answer {
	if k == 0 {
		return nil
	}
	return p.lists.At(int(k) - 1)
}

// knowledge takes over its argument.
func (p *Pools) knowledge(answers []answer) (Knowledge, error) {
	if len(answers) == 0 {
		return 0, nil
	}
	slices.SortFunc(answers, func(a, b answer) int { return a.id - b.id })
	key := p.algebra.Stack.Push(2 * len(answers))
	defer p.algebra.Stack.Pop(key)
	for i, a := range answers {
		key[2*i], key[2*i+1] = val.Int(int64(a.id)), val.Int(int64(a.row))
	}
	i, err := p.lists.Number(p.meter, key, answers)
	return Knowledge(i + 1), err
}

// About forgets what has no bearing on some dice. It also returns their names,
// together with those of the other dice that the rest involves.
func (p *Pools) About(k Knowledge, names Names) (Knowledge, Names, error) {
	related, unrelated := names, false
	for _, a := range p.answers(k) {
		if a.names&names != 0 {
			related |= a.names
		} else {
			unrelated = true
		}
	}
	if !unrelated {
		return k, related, nil
	}
	k, err := p.knowledge(slices.DeleteFunc(slices.Clone(p.answers(k)), func(a answer) bool { return a.names&names == 0 }))
	return k, related, err
}

// HasAsked reports whether any state has been split on a question. Only then can the
// odds of an expression be conditional on what is known.
func (p *Pools) HasAsked() bool { return p.inquiries.Len() > 0 }

// asked returns the dice of which something is known.
func (p *Pools) asked(k Knowledge) (names Names) {
	for _, a := range p.answers(k) {
		names |= a.names
	}
	return names
}

// ask answers a question, or is blocked by a Need.
func (p *Pools) ask(k Knowledge, q pools.Question) (outcome.Dist, error) {
	if q.Of.Names() != 0 {
		if v, ok := p.answered(k, q); ok {
			return outcome.Certain(v), nil
		}
		seen := p.withSeen(k, q.Of)
		if seen.Names() != 0 && !seen.HasAnonymous() {
			return outcome.Blocked(&Need{question: q}), nil
		}
		// Fresh dice have no name to record an answer under. A count or a total can be
		// asked of the two kinds apart; for anything else the named ones must be seen.
		if d, ok, err := p.askApart(k, q.Measure, seen); ok || err != nil {
			return d, err
		}
		detached, need := p.detach(k, seen)
		if need != nil {
			return outcome.Blocked(need), nil
		}
		q.Of = detached
	}
	t, err := p.store.Ask(q)
	if err != nil {
		return outcome.Dist{}, err
	}
	if _, known := q.Of.Pool(); known {
		return outcome.Certain(t.Values()[0]), nil
	}
	return outcome.Complete(t), nil
}

func (p *Pools) askApart(k Knowledge, measure pools.Measure, view *pools.View) (d outcome.Dist, ok bool, err error) {
	if view.Names() == 0 || measure != pools.Size && measure != pools.Total {
		return d, false, nil
	}
	if measure == pools.Total {
		if faces, err := p.store.Support(view); err != nil || !allNumbers(faces) {
			return d, false, err
		}
	}
	named, others, ok := p.store.Separate(view)
	if !ok {
		return d, false, nil
	}
	known, err := p.ask(k, pools.Question{Measure: measure, Of: named})
	if err != nil || known.Stopped() {
		return known, true, err
	}
	if d, err = p.ask(k, pools.Question{Measure: measure, Of: others}); err == nil {
		d, err = p.algebra.Operate(rule.Add, known, d)
	}
	return d, true, err
}

func (p *Pools) answered(k Knowledge, q pools.Question) (val.Value, bool) {
	for _, a := range p.answers(k) {
		for i, asked := range a.questions {
			if asked.Of != q.Of || asked.Measure != q.Measure {
				continue
			}
			v := a.values()[i]
			if n, _ := v.Int64(); asked.Cap == 0 || n < int64(asked.Cap) || q.Cap != 0 && q.Cap <= asked.Cap {
				return v, true
			}
		}
	}
	return val.Value{}, false
}

func facesOf(view *pools.View) pools.Question { return pools.Question{Measure: pools.Faces, Of: view} }

// withSeen replaces each part of a view whose faces are known by those faces.
func (p *Pools) withSeen(k Knowledge, view *pools.View) *pools.View {
	isFaces := func(q pools.Question) bool { return q.Measure == pools.Faces }
	if !slices.ContainsFunc(p.answers(k), func(a answer) bool { return slices.ContainsFunc(a.questions, isFaces) }) {
		return view
	}
	return p.store.Rewrite(view, func(part *pools.View) *pools.View {
		if pool, ok := p.answered(k, facesOf(part)); ok {
			return p.store.Fixed(pool)
		}
		return nil
	})
}

// See returns the distribution of the dice of an unseen pool, and any other value as it is.
func (p *Pools) See(k Knowledge, v val.Value) (outcome.Dist, error) {
	if view := p.view(v); view != nil {
		return p.ask(k, facesOf(view))
	}
	return outcome.Certain(v), nil
}

// Seen follows each outcome of See with next.
func (p *Pools) Seen(k Knowledge, v val.Value, next func(val.Value) (outcome.Dist, error)) (outcome.Dist, error) {
	seen, err := p.See(k, v)
	if err != nil {
		return seen, err
	}
	return p.algebra.Bind(seen, next)
}
