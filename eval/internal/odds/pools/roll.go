package pools

import (
	"math/big"
	"math/bits"
)

// A roll is some questions and the distinct sources that they ask about.
type roll struct {
	questions []Question
	sources   []*View
	places    []int // the source at each place where one occurs, left to right
	nodes     int   // of all the questions' views
	den       *big.Int
}

func (s *Store) newRoll(questions []Question) (*roll, error) {
	r := &roll{questions: questions, den: unit}
	for _, q := range questions {
		r.nodes = addCounts(r.nodes, q.Of.nodes)
	}
	if err := s.budget.Spend(100 * int64(r.nodes)); err != nil {
		return nil, err
	}
	if err := s.budget.Fits(viewBytes * int64(r.nodes)); err != nil {
		return nil, err
	}
	var named [64]int // a source's number plus one
	for _, q := range questions {
		r.gather(q.Of, &named)
	}
	for _, v := range r.sources {
		var err error
		r.den, err = timesRolls(s.budget, r.den, v.stock(), v.n)
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *roll) gather(v *View, named *[64]int) {
	for _, p := range v.operands {
		r.gather(p, named)
	}
	if !v.IsSource() {
		return
	}
	if v.name != 0 {
		number := &named[bits.TrailingZeros64(uint64(v.name))]
		if *number != 0 {
			r.places = append(r.places, *number-1)
			return
		}
		*number = len(r.sources) + 1
	}
	r.places, r.sources = append(r.places, len(r.sources)), append(r.sources, v)
}
