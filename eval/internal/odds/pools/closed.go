package pools

import (
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// closedForm answers the commonest questions by a formula. It returns nil if
// it has none for q.
func (s *Store) closedForm(q Question) (*table.Table, error) {
	v := q.Of
	if v.repeats || v.most == 0 || q.Measure != Total && (q.Measure != Size || q.limit() < v.most) {
		return nil, nil
	}
	faces, err := s.Support(v)
	if err != nil || len(faces) == 0 {
		return nil, err
	}
	if q.Measure == Size {
		return s.additive(v, slices.Repeat([]val.Value{val.Int(1)}, len(faces)))
	}
	w, err := s.asWindow(v)
	switch {
	case err != nil:
		return nil, err
	case w.n == 1:
		return w.terms[0].Die, nil
	case w.high-w.low == 1 && len(w.terms) == 1:
		return s.orderStatistic(w.terms[0].Die, w.n, w.low)
	case w.high-w.low < w.n && (w.low == 0 || w.high == w.n):
		return s.keptTotal(w)
	case faces[len(faces)-1].Kind() == val.KindNumber || v.least == v.most && v.least > 1:
		// A single die of another kind is its own total, which is not a sum.
		return s.additive(v, faces)
	}
	return nil, nil
}

// A window is the dice with ranks from low up to high, of n independent dice.
// The zero window stands for a view that is none.
type window struct {
	terms        []table.Term
	n, low, high int
}

func (w window) whole() bool { return w.n > 0 && w.high-w.low == w.n }

func (s *Store) asWindow(v *View) (w window, err error) {
	if err := s.budget.Spend(100); err != nil {
		return w, err
	}
	switch v.kind {
	case kindDice:
		return window{[]table.Term{{Die: v.die, Count: v.n}}, v.n, 0, v.n}, nil
	case kindCut:
		w, err = s.asWindow(v.operands[0])
		low, high := v.cut.Ranks(w.high - w.low)
		return window{w.terms, w.n, w.low + low, w.low + high}, err
	case kindMap:
		if w, err = s.asWindow(v.operands[0]); !w.whole() {
			return window{}, err
		}
		for i := 0; i < len(w.terms) && err == nil; i++ {
			w.terms[i].Die, err = table.Map(s.budget, w.terms[i].Die, func(face val.Value) (val.Value, error) {
				face, _ = v.image(face)
				return face, nil
			})
		}
	case kindUnion:
		for _, p := range v.operands {
			part, err := s.asWindow(p)
			if err != nil || !part.whole() {
				return window{}, err
			}
			w = window{appendMerging(w.terms, part.terms), w.n + part.n, 0, w.n + part.n}
		}
	}
	return w, err
}

// appendMerging joins neighbouring terms of one die.
func appendMerging(terms, more []table.Term) []table.Term {
	if last := len(terms) - 1; last >= 0 && terms[last].Die == more[0].Die {
		terms[last].Count, more = terms[last].Count+more[0].Count, more[1:]
	}
	return append(terms, more...)
}

// additive returns the total of a score for each die, given for each face of
// the support, if that is a sum of independent terms.
func (s *Store) additive(v *View, scores []val.Value) (*table.Table, error) {
	core := v
	for core.kind == kindFilter || core.kind == kindMap {
		core = core.operands[0]
	}
	if core.kind != kindDice && core.kind != kindUnion {
		return nil, nil
	}
	terms, err := s.appendTerms(nil, v, scores)
	if err != nil {
		return nil, err
	}
	return table.Sum(s.budget, terms...)
}

func (s *Store) appendTerms(terms []table.Term, v *View, scores []val.Value) ([]table.Term, error) {
	if err := s.budget.Spend(100 + sortCost(len(scores))); err != nil {
		return nil, err
	}
	own := slices.EqualFunc(scores, v.support, val.Same)
	switch {
	case v.most == 0:
	case v.kind == kindDice && own:
		return append(terms, table.Term{Die: v.die, Count: v.n}), nil
	case v.kind == kindDice:
		die, err := table.Map(s.budget, v.die, func(face val.Value) (val.Value, error) {
			i, _ := slices.BinarySearchFunc(v.support, face, val.Order)
			return scores[i], nil
		})
		return append(terms, table.Term{Die: die, Count: v.n}), err
	case v.kind == kindUnion || v.kind == kindFilter || v.kind == kindMap:
		var err error
		for i := 0; i < len(v.operands) && err == nil; i++ {
			terms, err = s.appendTerms(terms, v.operands[i], pullBack(v, v.operands[i], scores, val.Int(0)))
		}
		return terms, err
	case !own:
		v = s.Map(v, v.support, scores)
	}
	part, err := s.Ask(Question{Measure: Total, Of: v})
	return append(terms, table.Term{Die: part, Count: 1}), err
}
