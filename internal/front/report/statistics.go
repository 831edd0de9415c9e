package report

import (
	"math"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
	"github.com/dice/dice/runtime"
)

// Outcomes with a longer common denominator have their moments rounded, far beyond the
// digits shown. The first takes milliseconds. The second, for where the whole fraction is
// printed, takes about as long as the work limit.
const shortMomentBits, longMomentBits = 1 << 16, 1 << 21

// statistics describe a series of numbers. Each is that of the whole result where that
// is known, and otherwise that of the outcomes listed.
type statistics struct {
	mean, variance *big.Rat
	min, max       runtime.Value
	// margin is that of an estimated mean, or nil if that is not settled.
	margin *big.Rat

	wholeMoments, wholeMin bool
	rounded                bool // the moments
}

// statistics is nil unless there are outcomes, and all are numbers.
func (l layout) statistics(s *series) *statistics {
	if s.statistics != nil || len(s.values) == 0 || s.values[len(s.values)-1].Kind() != runtime.KindNumber {
		return s.statistics
	}
	st := &statistics{min: s.values[0], max: s.values[len(s.values)-1], wholeMoments: s.exact(), wholeMin: s.exact()}
	budget := work.New(l.ctx, math.MaxInt64, math.MaxInt64, 1, nil)
	switch {
	case s.estimated() && s.odds == nil:
		sample, err := table.SampleOf(budget, s.numbers, table.Prior{})
		check(err)
		st.margin = sample.Mean.Margin
	case s.estimated():
		st.margin, _ = meanMarginOf(s.odds)
	case !s.exact() && s.odds != nil:
		st.mean, st.variance, st.wholeMoments = s.odds.Moments()
		if least, known := leastOf(s.odds); known {
			st.min, st.wholeMin = least, true
		}
	}
	if st.mean == nil {
		longest := shortMomentBits
		if l.All || l.Format == JSON {
			longest = longMomentBits
		}
		mean, variance, exact, err := table.NearMoments(budget, s.numbers, longest, l.precision())
		check(err)
		st.mean, st.variance, st.rounded = mean, variance, !exact
	}
	s.statistics = st
	return st
}

// numbers yields the outcomes of a series of numbers.
func (s *series) numbers(yield func(val.Value, *big.Int) bool) {
	for i, v := range s.values {
		n, small := v.Int()
		x := val.Int(int64(n))
		if !small {
			r, _ := v.Rat()
			x = val.Rat(r)
		}
		if !yield(x, s.weight(i)) {
			return
		}
	}
}

// sd returns the standard deviation, as the nearest float.
func (st *statistics) sd() float64 { return dist.Sqrt(st.variance) }

// exactFields names the statistics that are exact, as JSON does.
func (l layout) exactFields(s *series) (names []string) {
	st := l.statistics(s)
	firm := func(shares []Percentile) bool {
		return s.exact() || !slices.ContainsFunc(shares, func(p Percentile) bool { return !l.quantile(s, p).firm })
	}
	if st.wholeMoments && !st.rounded {
		names = append(names, "mean", "variance", "sd")
	}
	if st.wholeMin {
		names = append(names, "min")
	}
	if s.exact() {
		names = append(names, "max")
	}
	if l.View == Summary && firm(quartiles) {
		names = append(names, "quartiles")
	}
	if l.View == Summary && (s.exact() || l.spread(s).firmMode) {
		names = append(names, "modes")
	}
	if l.Percentiles != nil && firm(l.Percentiles) {
		names = append(names, "percentiles")
	}
	return names
}

// condense keeps of a series only what a summary shows.
func (l layout) condense(s *series) {
	var members []*series
	switch s.shape {
	case shapeNumeric:
		s.bytes = valueBytes(l.statistics(s).max)
	case shapeOther:
		if members = l.members(s); members == nil {
			return
		}
		s.bytes = 0
	default:
		return
	}
	for _, member := range members {
		l.condense(member)
		s.bytes += member.bytes
	}
	l.spread(s)
	s.odds, s.values, s.weights = nil, nil, nil
}
