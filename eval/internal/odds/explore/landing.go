package explore

import (
	"cmp"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// After hp -= d8, eight different states land on the same hp, and would each run on from
// there to the same node. So a run remembers where each whole number led. A line has that
// for one place and one value of every other variable.
type landings struct {
	keys         states
	lines        []line
	hits, misses int
}

// A line has the node for each number from first, or 0 where that is not known yet. Nothing
// need lead back to node 0.
type line struct {
	first int64
	nodes []int32
}

const (
	landingWork = 8 // of one that is known
	fewNodes    = 16
	fewLandings = 2048
	slack       = 8 // a line may be so many times longer than it would be with no gaps
)

// A strip is the part of a line that one table covers. The zero strip remembers nothing.
type strip struct {
	nodes []int32
	low   int64 // the table's least outcome
}

// at returns the place for where an outcome of the table leads, or nil.
func (s strip) at(v val.Value) *int32 {
	if n, whole := v.Int64(); whole && s.nodes != nil {
		return &s.nodes[n-s.low]
	}
	return nil
}

// stripFor returns the strip for a fork that stores the outcomes of a table, plus an offset.
func (r *run) stripFor(m *move, t *table.Table, offset val.Value) (strip, error) {
	l := &r.landings
	if m.kind != forkStore || len(r.nodes) < fewNodes || t.Len() <= 2 || l.misses > fewLandings+4*l.hits+2*len(r.nodes) {
		return strip{}, nil
	}
	low, lowFits := t.Values()[0].Int64()
	high, highFits := t.Values()[t.Len()-1].Int64()
	shift, shiftFits := offset.Int64()
	if !lowFits || !highFits || !shiftFits || !fitsCell(low) || !fitsCell(high) || !fitsCell(shift) || high-low >= slack*int64(t.Len()) {
		return strip{}, nil
	}
	r.row = append(r.row[:0], cell(m.pc), cell(r.known), cell(m.slot))
	for _, need := range r.graph.Code[m.pc].Needs {
		if need.Slot != m.slot {
			r.row = append(r.row, r.states.pack(r.slots[need.Slot]))
		}
	}
	i, added := l.keys.add(r.row)
	var bytes int64
	if added {
		l.lines, bytes = append(val.Roomy(l.lines, 1), line{}), nodeBytes/2+8*int64(len(r.row))
	}
	line := &l.lines[i]
	bytes += line.cover(low+shift, high+shift)
	start := low + shift - line.first
	return strip{line.nodes[start : start+high-low+1], low}, cmp.Or(r.Meter.Step(nodeSteps+int64(len(r.row))/2+bytes/64), r.hold(bytes))
}

// cover makes room for the numbers from low to high, and returns the bytes that it adds.
func (l *line) cover(low, high int64) int64 {
	old, length := *l, int64(len(l.nodes))
	last := old.first + length - 1
	if old.first <= low && high <= last {
		return 0
	}
	if length == 0 || max(high, last)-min(low, old.first) > length+slack*(high-low) {
		*l = line{low, make([]int32, high-low+1)}
		return 4 * (high - low + 1)
	}
	l.first = old.first // it grows by half at least, so that growing takes linear time in all
	if low < old.first {
		l.first = min(low, old.first-length/2)
	}
	if high > last {
		last = max(high, last+length/2)
	}
	l.nodes = make([]int32, last-l.first+1)
	copy(l.nodes[old.first-l.first:], old.nodes)
	return 4 * (int64(len(l.nodes)) - length)
}
