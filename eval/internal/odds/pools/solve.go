package pools

import (
	"errors"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Ask is Solve for one question. It remembers its answers.
func (s *Store) Ask(q Question) (*table.Table, error) {
	if t, ok := s.asked[q]; ok {
		return t, nil
	}
	if err := s.Settle(); err != nil {
		return nil, err
	}
	t, err := s.closedForm(q)
	if t == nil && err == nil {
		t, err = s.tabulate(q)
	}
	if err == nil {
		err = s.budget.Hold(t.Bytes())
	}
	if err != nil {
		return nil, err
	}
	s.asked[q] = t
	return t, nil
}

// Solve answers the questions about one roll of all their sources.
//
// The denominator is the product over the distinct sources of die.Den()^n or
// C(size, n), and a die whose weights fall short of its denominator loses the
// rest whatever is asked. So one Solve divided by another, of fewer questions,
// is a conditional distribution. The only errors are the budget's.
func (s *Store) Solve(questions []Question) (*Joint, error) {
	if err := s.Settle(); err != nil {
		return nil, err
	}
	groups := independentGroups(questions)
	parts := make([]*Joint, len(groups))
	for i, group := range groups {
		var err error
		parts[i], err = s.solveGroup(questions, group)
		if err != nil {
			return nil, err
		}
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return s.product(len(questions), groups, parts)
}

// A group is the indexes, in order, of questions that are linked by their names.
type group struct {
	names   Names
	columns []int
}

func independentGroups(questions []Question) (groups []group) {
	for i, q := range questions {
		merged := group{q.Of.names, []int{i}}
		if merged.names != 0 {
			groups = slices.DeleteFunc(groups, func(g group) bool {
				if g.names&q.Of.names == 0 {
					return false
				}
				merged = group{merged.names | g.names, slices.Concat(g.columns, merged.columns)}
				return true
			})
		}
		slices.Sort(merged.columns)
		groups = append(groups, merged)
	}
	return groups
}

func (s *Store) solveGroup(questions []Question, g group) (*Joint, error) {
	if len(g.columns) == 1 {
		t, err := s.Ask(questions[g.columns[0]])
		if err != nil {
			return nil, err
		}
		return &Joint{t.Values(), t.Weights(), t.Den()}, nil
	}
	linked := make([]Question, len(g.columns))
	for i, column := range g.columns {
		linked[i] = questions[column]
	}
	return s.solveLinked(linked)
}

// product joins the answers of independent groups.
func (s *Store) product(columns int, groups []group, parts []*Joint) (*Joint, error) {
	j := &Joint{make([]val.Value, columns), make([]big.Int, 1), big.NewInt(1)}
	j.Weights[0].SetInt64(1)
	for i, part := range parts {
		rows := float64(len(j.Weights)) * float64(len(part.Weights))
		bytes := float64(weightSize(j.Den) + weightSize(part.Den) + valueBytes*int64(columns))
		cost := bytes + float64(2*work.Call+work.Mul(work.Size(j.Den), work.Size(part.Den)))
		if err := s.budget.Fits(work.Units(rows * bytes)); err != nil {
			return nil, err
		}
		if err := s.budget.Afford(work.Units(rows * cost)); err != nil {
			return nil, err
		}
		answers, weights := make([]val.Value, 0, int(rows)*columns), make([]big.Int, int(rows))
		for row := range weights {
			if err := s.budget.Spend(int64(cost)); err != nil {
				return nil, err
			}
			a, b := row/len(part.Weights), row%len(part.Weights)
			answers = append(answers, j.Answers[a*columns:][:columns]...)
			for from, to := range groups[i].columns {
				answers[row*columns+to] = part.Answers[b*len(groups[i].columns)+from]
			}
			weights[row].Mul(&j.Weights[a], &part.Weights[b])
		}
		j = &Joint{answers, weights, j.Den.Mul(j.Den, part.Den)}
	}
	return j, nil
}

// leastWalk is about what it costs to plan and start the smallest walk.
const leastWalk = 40_000

// solveLinked walks, or lists if that is cheaper. The cost of listing is known
// beforehand and that of a walk is not, so the walk gets as much to spend, and
// the two together never cost more than twice the better one.
func (s *Store) solveLinked(questions []Question) (*Joint, error) {
	r, err := s.newRoll(questions)
	if err != nil {
		return nil, err
	}
	cost := r.listingCost()
	if cost < leastWalk || r.asksEverything() {
		return s.list(r)
	}
	j, err := s.walk(r, &quota{budget: s.budget, allowance: cost})
	if errors.Is(err, errSlower) || errors.Is(err, work.ErrMemory) && s.budget.Afford(cost) == nil {
		return s.list(r)
	}
	return j, err
}

// asksEverything reports whether each multiset has an answer of its own.
func (r *roll) asksEverything() bool {
	return !slices.ContainsFunc(r.sources, func(v *View) bool {
		return !slices.ContainsFunc(r.questions, func(q Question) bool { return q.Measure == Faces && q.Of == v })
	})
}

func (s *Store) walk(r *roll, quota *quota) (*Joint, error) {
	p, err := s.newPlan(r, quota)
	if err != nil {
		return nil, err
	}
	best, err := p.bestRoute(quota)
	if err != nil {
		return nil, err
	}
	turns, _ := p.schedule(best)
	if turns == nil {
		return nil, errSlower
	}
	return p.walk(quota, turns)
}

// tabulate answers one question by the general methods.
func (s *Store) tabulate(q Question) (*table.Table, error) {
	j, err := s.solveLinked([]Question{q})
	if err != nil {
		return nil, err
	}
	if slices.IsSortedFunc(j.Answers, val.Order) {
		return table.New(j.Answers, j.Weights, j.Den), nil
	}
	order := identity(len(j.Weights))
	if err := s.budget.Spend(sortCost(len(order))); err != nil {
		return nil, err
	}
	slices.SortFunc(order, func(a, b int) int { return val.Order(j.Answers[a], j.Answers[b]) })
	values, weights := make([]val.Value, len(order)), make([]big.Int, len(order))
	for to, from := range order {
		values[to] = j.Answers[from]
		weights[to].SetBits(j.Weights[from].Bits())
	}
	return table.New(values, weights, j.Den), nil
}
