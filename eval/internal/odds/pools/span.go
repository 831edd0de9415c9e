package pools

import (
	"math"
	"slices"
)

// A span is the whole numbers from lo to hi.
type span struct{ lo, hi int }

// nowhere is the empty span.
var nowhere = span{math.MaxInt32, math.MinInt32}

func (s span) empty() bool { return s.lo > s.hi }

// cover widens s to include t.
func (s *span) cover(t span) { s.lo, s.hi = min(s.lo, t.lo), max(s.hi, t.hi) }

// emptySpans returns n empty spans, in the storage of spans if it has room.
func emptySpans(spans []span, n int) []span {
	spans = slices.Grow(spans[:0], n)[:n]
	for i := range spans {
		spans[i] = nowhere
	}
	return spans
}
