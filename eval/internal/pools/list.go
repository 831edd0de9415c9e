package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/val"
	"github.com/dice/dice/internal/work"
)

type listing struct {
	*Store
	questions []Question
	sources   []*View
	rolled    []val.Value
	named     map[*View]int
	anonymous []int
	next      int
	rows      val.Index
	weights   []big.Int
}

// list answers questions by trying every multiset of every source.
func (s *Store) list(questions []Question) (*Joint, error) {
	l := listing{Store: s, questions: questions, named: map[*View]int{}}
	nodes := 0.0
	for _, q := range questions {
		nodes += float64(q.Of.nodes)
	}
	if err := s.budget.Spend(work.Units(100 * nodes)); err != nil {
		return nil, err
	}
	for _, q := range questions {
		l.gather(q.Of)
	}
	cost, den := 400*nodes, big.NewInt(1)
	for _, v := range l.sources {
		cost *= v.Multisets()
	}
	if err := s.budget.Spend(work.Units(cost)); err != nil {
		return nil, err
	}
	for _, v := range l.sources {
		if v.kind == kindDice {
			den.Mul(den, new(big.Int).Exp(v.die.Den(), big.NewInt(int64(v.n)), nil))
		} else {
			den.Mul(den, new(big.Int).Binomial(int64(v.known.Size()), int64(v.n)))
		}
	}
	l.rolled = make([]val.Value, len(l.sources))
	if err := l.roll(0, big.NewInt(1)); err != nil {
		return nil, err
	}
	j := &Joint{Weights: l.weights, Den: den}
	for i := range l.weights {
		j.Answers = append(j.Answers, l.rows.Row(i)...)
	}
	return j, nil
}

func (l *listing) gather(v *View) {
	if _, seen := l.named[v]; v.IsSource() && !seen {
		if v.name != 0 {
			l.named[v] = len(l.sources)
		} else {
			l.anonymous = append(l.anonymous, len(l.sources))
		}
		l.sources = append(l.sources, v)
	}
	for _, p := range v.operands {
		l.gather(p)
	}
}

func (l *listing) roll(source int, weight *big.Int) error {
	if source < len(l.sources) {
		return l.deal(source, 0, l.sources[source].n, nil, weight)
	}
	l.next = 0
	row := make([]val.Value, len(l.questions))
	for i, q := range l.questions {
		var err error
		if row[i], err = q.answer(l.evaluate(q.Of)); err != nil {
			return err
		}
	}
	i, added := l.rows.Add(row...)
	if added {
		l.weights = append(l.weights, big.Int{})
	}
	l.weights[i].Add(&l.weights[i], weight)
	return l.budget.Poll()
}

func (l *listing) deal(source, from, left int, runs []val.Run, weight *big.Int) error {
	if left == 0 {
		l.rolled[source] = val.Pool(slices.Clone(runs))
		return l.roll(source+1, weight)
	}
	v := l.sources[source]
	faces, err := l.Support(v)
	for face := from; err == nil && face < len(faces); face++ {
		for k := 1; err == nil && k <= left; k++ {
			w := new(big.Int)
			if v.kind == kindDice {
				w.Binomial(int64(left), int64(k)).Mul(w, new(big.Int).Exp(&v.die.Weights()[face], big.NewInt(int64(k)), nil))
			} else if w.Binomial(int64(v.known.Runs()[face].Count), int64(k)).Sign() == 0 {
				break
			}
			err = l.deal(source, face+1, left-k, append(runs, val.Run{Face: faces[face], Count: k}), w.Mul(w, weight))
		}
	}
	return err
}

func (l *listing) evaluate(v *View) val.Value {
	switch {
	case v.kind == kindFixed:
		return v.known
	case v.name != 0:
		return l.rolled[l.named[v]]
	case v.IsSource():
		l.next++
		return l.rolled[l.anonymous[l.next-1]]
	}
	operands := make([]val.Value, len(v.operands))
	for i, p := range v.operands {
		operands[i] = l.evaluate(p)
	}
	return v.apply(operands)
}
