package pools

import "slices"

// A rowSet numbers rows of integers from 0, in the order in which they are
// first added. The zero rowSet is empty.
type rowSet struct {
	cells []int
	ends  []int
	slots []int32 // open addressing: a row's number plus one, or 0
}

// golden is 2⁶⁴ over the golden ratio: multiplying by it spreads keys evenly.
const golden = 0x9e3779b97f4a7c15

func (s *rowSet) len() int { return len(s.ends) }

func (s *rowSet) bytes() int64 { return 16*int64(len(s.cells)) + 32*int64(len(s.ends)) }

func (s *rowSet) row(i int) []int {
	if i == 0 {
		return s.cells[:s.ends[0]]
	}
	return s.cells[s.ends[i-1]:s.ends[i]]
}

// reset empties s, and keeps its storage.
func (s *rowSet) reset() {
	s.cells, s.ends = s.cells[:0], s.ends[:0]
	clear(s.slots)
}

// add returns the number of a row, copying it in if it is new.
func (s *rowSet) add(row []int) int {
	if 2*len(s.ends) >= len(s.slots) {
		s.slots = make([]int32, max(32, 2*len(s.slots)))
		for i := range s.ends {
			*s.slot(s.row(i)) = int32(i + 1)
		}
	}
	slot := s.slot(row)
	if *slot == 0 {
		s.cells = append(roomy(s.cells, len(row)), row...)
		s.ends = append(roomy(s.ends, 1), len(s.cells))
		*slot = int32(len(s.ends))
	}
	return int(*slot) - 1
}

func (s *rowSet) slot(row []int) *int32 {
	var hash uint64
	for _, n := range row {
		hash = (hash ^ hash>>29 + uint64(n) + 1) * golden
	}
	mask := uint64(len(s.slots) - 1)
	for at := hash >> 32 & mask; ; at = (at + 1) & mask {
		if i := s.slots[at]; i == 0 || slices.Equal(s.row(int(i)-1), row) {
			return &s.slots[at]
		}
	}
}

// roomy doubles a slice that lacks room for more: append grows a large one by
// only a quarter, and a small one often.
func roomy[T int | int32 | edge | cell](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+more+16), s...)
}
