package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A pool that is looked at more than once has names given to its dice, and the
// state records each question that was asked of them, with its answer. A new
// question splits the state by P(answer | answers so far), which is the ratio of
// two joint distributions from package pools. So a pool costs only as many states
// as the program can tell apart, however it gets to its questions.

// knownSlot holds the number of a state's list of clues. The empty list is 0.
const knownSlot = 0

// An inquiry is some questions about the same dice, with their joint distribution.
type inquiry struct {
	id        int
	questions []pools.Question
	joint     *pools.Joint
	names     pools.Names
	// sources, if not nil, were asked for all their faces, by the last questions.
	// That leaves nothing to know, so they are replaced by known dice.
	sources []*pools.View

	earlier  []*inquiry // whose questions come first
	prefixes val.Index  // their answers
	rows     [][]int32  // for each prefix
	splits   []*table.Table
}

// A clue is the answers that a state has had to an inquiry.
type clue struct {
	*inquiry
	row int
}

func (c clue) answers() []val.Value {
	return c.joint.Answers[c.row*len(c.questions):][:len(c.questions)]
}

// lore is all inquiries and all lists of clues, each only once.
type lore struct {
	keys      val.Index
	inquiries []*inquiry
	listKeys  val.Index
	lists     [][]clue
}

// A need says that the state must be split on a question before the code can be
// evaluated. It travels as an error up to the frame that owns the dice.
type need struct {
	question pools.Question
	all      bool // every face of its dice is needed
}

func (*need) Error() string { return "the odds need to know more of a pool" }

// Placeless marks a need as no fault of the program.
func (*need) Placeless() {}

func (e *Engine) names(v val.Value) pools.Names {
	if view := e.view(v); view != nil {
		return view.Names()
	}
	return 0
}

func (e *Engine) clues(known val.Value) []clue {
	if id, _ := known.Int64(); id > 0 {
		return e.lore.lists[id-1]
	}
	return nil
}

func (e *Engine) listOf(clues []clue) (val.Value, error) {
	if len(clues) == 0 {
		return val.Value{}, nil
	}
	slices.SortFunc(clues, func(a, b clue) int { return a.id - b.id })
	key := e.push(2 * len(clues))
	defer e.pop(len(key))
	for i, c := range clues {
		key[2*i], key[2*i+1] = val.Int(int64(c.id)), val.Int(int64(c.row))
	}
	id, added := e.lore.listKeys.Add(key...)
	if !added {
		return val.Int(int64(id) + 1), e.meter.Step(5)
	}
	e.lore.lists = append(e.lore.lists, clues)
	if err := e.meter.Step(15); err != nil {
		return val.Value{}, err
	}
	return val.Int(int64(id) + 1), e.hold(2 * val.RowBytes(key))
}

// about returns what is known about some names, with the other names that this
// involves.
func (e *Engine) about(known val.Value, names pools.Names) (val.Value, pools.Names, error) {
	all, unrelated := e.clues(known), false
	related := names
	for _, c := range all {
		if c.names&names != 0 {
			related |= c.names
		} else {
			unrelated = true
		}
	}
	if !unrelated {
		return known, related, nil
	}
	known, err := e.listOf(slices.DeleteFunc(slices.Clone(all), func(c clue) bool { return c.names&names == 0 }))
	return known, related, err
}

// ask answers a question about a view.
func (e *Engine) ask(f *frame, q pools.Question) (_ result, err error) {
	if q.Of.Names() != 0 {
		if v, ok := e.answered(f, q); ok {
			return certain(v), nil
		}
		seen := e.withSeen(f, q.Of)
		if seen.Names() != 0 && !seen.HasAnonymous() {
			return result{}, &need{question: q}
		}
		// Fresh dice have no name to record an answer under. A count or a total can be
		// asked of the two kinds apart; for anything else the named ones must be seen.
		if r, ok, err := e.askApart(f, q, seen); ok || err != nil {
			return r, err
		}
		if q.Of, err = e.detach(f, seen); err != nil {
			return result{}, err
		}
	}
	t, err := e.store.Ask(q)
	if _, known := q.Of.Pool(); known && err == nil {
		return certain(t.Values()[0]), nil
	}
	return tabled(t, err)
}

func (e *Engine) askApart(f *frame, q pools.Question, view *pools.View) (r result, ok bool, err error) {
	if view.Names() == 0 || q.Measure != pools.Size && q.Measure != pools.Total {
		return r, false, nil
	}
	if q.Measure == pools.Total {
		if faces, err := e.store.Support(view); err != nil || !allNumbers(faces) {
			return r, false, err
		}
	}
	named, others, ok := e.store.Separate(view)
	if !ok {
		return r, false, nil
	}
	known, err := e.ask(f, pools.Question{Measure: q.Measure, Of: named})
	if err == nil {
		r, err = e.ask(f, pools.Question{Measure: q.Measure, Of: others})
	}
	if err == nil {
		r, err = e.operate(rule.Add, known, r)
	}
	return r, true, err
}

func (e *Engine) answered(f *frame, q pools.Question) (val.Value, bool) {
	for _, c := range e.clues(f.slots[knownSlot]) {
		for i, asked := range c.questions {
			if asked.Of != q.Of || asked.Measure != q.Measure {
				continue
			}
			answer := c.answers()[i]
			if n, _ := answer.Int64(); asked.Cap == 0 || n < int64(asked.Cap) || q.Cap != 0 && q.Cap <= asked.Cap {
				return answer, true
			}
		}
	}
	return val.Value{}, false
}

// withSeen replaces each part of a view whose faces are known by those faces.
func (e *Engine) withSeen(f *frame, view *pools.View) *pools.View {
	isFaces := func(q pools.Question) bool { return q.Measure == pools.Faces }
	if !slices.ContainsFunc(e.clues(f.slots[knownSlot]), func(c clue) bool { return slices.ContainsFunc(c.questions, isFaces) }) {
		return view
	}
	return e.store.Rewrite(view, func(part *pools.View) *pools.View {
		if pool, ok := e.answered(f, pools.Question{Measure: pools.Faces, Of: part}); ok {
			return e.store.Fixed(pool)
		}
		return nil
	})
}

// detach returns a view with no named dice: the largest parts that have no others
// are replaced by their faces.
func (e *Engine) detach(f *frame, view *pools.View) (_ *pools.View, err error) {
	view = e.store.Rewrite(view, func(part *pools.View) *pools.View {
		if part.Names() == 0 || err != nil {
			return part
		}
		if part.HasAnonymous() {
			return nil
		}
		q := pools.Question{Measure: pools.Faces, Of: part}
		if pool, ok := e.answered(f, q); ok {
			return e.store.Fixed(pool)
		}
		if seen := e.withSeen(f, part); seen.Names() == 0 {
			return seen
		}
		err = &need{question: q}
		return part
	})
	return view, err
}

// learn records that an inquiry came out as the given row, in the live slots of f.
func (e *Engine) learn(f *frame, live []int, q *inquiry, row int) (err error) {
	clues := slices.DeleteFunc(slices.Clone(e.clues(f.slots[knownSlot])), func(c clue) bool { return c.names&q.names != 0 })
	if q.sources == nil {
		clues = append(clues, clue{q, row})
	}
	if f.slots[knownSlot], err = e.listOf(clues); err != nil || q.sources == nil {
		return err
	}
	faces := clue{q, row}.answers()[len(q.questions)-len(q.sources):]
	for _, slot := range live {
		view := e.view(f.slots[slot])
		if view == nil || view.Names()&q.names == 0 {
			continue
		}
		if i := slices.Index(q.sources, view); i >= 0 {
			f.slots[slot] = faces[i]
			continue
		}
		f.slots[slot] = viewValue(e.store.Rewrite(view, func(part *pools.View) *pools.View {
			if i := slices.Index(q.sources, part); i >= 0 {
				return e.store.Fixed(faces[i])
			}
			return nil
		}))
		if err := e.meter.Step(4 * viewSteps); err != nil {
			return err
		}
	}
	return nil
}
