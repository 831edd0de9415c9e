package val

// An Index numbers rows of values from 0, in the order in which they are first
// added. Rows may differ in length. The zero Index is empty.
type Index struct {
	cells  []Value
	ends   []int32 // where each row ends in cells
	hashes []uint32
	slots  []int32 // open addressing: a row's number plus one, or 0
}

// Len returns the number of rows.
func (x *Index) Len() int { return len(x.ends) }

// Row returns row i, which must not be changed.
func (x *Index) Row(i int) []Value {
	start := int32(0)
	if i > 0 {
		start = x.ends[i-1]
	}
	return x.cells[start:x.ends[i]:x.ends[i]]
}

// Find returns the number of a row, or -1.
func (x *Index) Find(row ...Value) int {
	if len(x.slots) == 0 {
		return -1
	}
	return int(*x.slot(row, hashRow(row))) - 1
}

// Add returns the number of a row, copying it in if it is new.
func (x *Index) Add(row ...Value) (i int, added bool) {
	if 2*len(x.ends) >= len(x.slots) {
		x.grow()
	}
	hash := hashRow(row)
	slot := x.slot(row, hash)
	if *slot != 0 {
		return int(*slot) - 1, false
	}
	x.cells = append(Roomy(x.cells, len(row)), row...)
	x.ends = append(Roomy(x.ends, 1), int32(len(x.cells)))
	x.hashes = append(Roomy(x.hashes, 1), hash)
	*slot = int32(len(x.ends))
	return len(x.ends) - 1, true
}

// Roomy makes room for more elements by doubling a full slice, where append would
// grow a large one by only a quarter.
func Roomy[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+4*more), s...)
}

func hashRow(row []Value) uint32 {
	h := uint64(len(row))
	for _, v := range row {
		h = Mix(h, v.Hash())
	}
	return uint32(h)
}

func (x *Index) slot(row []Value, hash uint32) *int32 {
	mask := uint32(len(x.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		i := x.slots[at]
		if i == 0 || x.hashes[i-1] == hash && SameRow(x.Row(int(i)-1), row) {
			return &x.slots[at]
		}
	}
}

// SameRow reports whether two rows have the same values.
func SameRow(a, b []Value) bool {
	if len(a) != len(b) {
		return false
	}
	for i, v := range a {
		if v != b[i] && !Same(v, b[i]) {
			return false
		}
	}
	return true
}

func (x *Index) grow() {
	x.slots = make([]int32, max(16, 2*len(x.slots)))
	mask := uint32(len(x.slots) - 1)
	for i, hash := range x.hashes {
		at := hash & mask
		for x.slots[at] != 0 {
			at = (at + 1) & mask
		}
		x.slots[at] = int32(i + 1)
	}
}

// RowBytes returns the memory that an Index needs for a row, with what its values
// refer to and room to grow.
func RowBytes(row []Value) int64 {
	bytes := 32 + 24*int64(len(row))
	for _, v := range row {
		bytes += v.Bytes()
	}
	return bytes
}
