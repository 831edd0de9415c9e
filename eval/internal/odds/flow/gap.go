package flow

import (
	"math"
	"slices"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/internal/core/val"
)

// One reader that asks for a 1 and another that asks for 8 or more cannot tell 2 from 7
// between them. So a Window may have gaps, in each of which the lowest number stands for
// all. It is always safe to drop them, and arithmetic does.

// mostGaps keeps demands small.
const mostGaps = 24

// flats returns the intervals in which a Window tells nothing apart, in order.
func (d *Demand) flats() []interval.Interval {
	below, above := interval.New(-interval.Inf, d.Range.Low), interval.New(d.Range.High, interval.Inf)
	return slices.Concat([]interval.Interval{below}, d.Gaps, []interval.Interval{above})
}

// commonGaps returns the gaps of two windows together.
func commonGaps(a, b *Demand) (gaps []interval.Interval) {
	if a.Gaps == nil && b.Gaps == nil && a.Range.Low < b.Range.High && b.Range.Low < a.Range.High {
		return nil
	}
	for _, flat := range a.flats() {
		for _, gap := range within(b.flats(), flat) {
			if last := len(gaps) - 1; last >= 0 && gaps[last].High >= gap.Low { // or two numbers would stand for one
				gaps[last].High = max(gaps[last].High, gap.High)
			} else {
				gaps = append(gaps, gap)
			}
		}
	}
	gaps = slices.DeleteFunc(gaps, func(gap interval.Interval) bool { return !gap.IsBounded() })
	return gaps[:min(len(gaps), mostGaps)]
}

// within returns the parts of some gaps that lie in an interval.
func within(gaps []interval.Interval, r interval.Interval) (parts []interval.Interval) {
	for _, gap := range gaps {
		if part := interval.New(max(gap.Low, math.Ceil(r.Low)), min(gap.High, math.Floor(r.High))); part.Low < part.High {
			parts = append(parts, part)
		}
	}
	return parts
}

// gapped returns a window with some gaps.
func gapped(r interval.Interval, gaps []interval.Interval) *Demand {
	if gaps = within(gaps, r); gaps == nil {
		return window(r)
	}
	return &Demand{Kind: Window, Range: r.Outward(), Gaps: gaps}
}

// closeGaps returns the number that stands for v.
func closeGaps(gaps []interval.Interval, v val.Value) val.Value {
	if gaps == nil || v.Kind() != val.KindNumber {
		return v
	}
	at := interval.Of(v)
	for _, gap := range gaps {
		if gap.Low <= at.Low && at.High <= gap.High {
			return val.Int(int64(gap.Low))
		}
	}
	return v
}
