package explore

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dice/dice/internal/core/val"
)

func TestEachValueHasOneCell(t *testing.T) {
	// Made afresh for each round, so that equal values are not the same in memory.
	values := func() []val.Value {
		list := []val.Value{
			val.Bool(false), val.Bool(true), val.Text(""), val.Text("1"), val.Over(val.Int(1), val.Int(2)), val.Power(val.Int(2), 80),
			val.Tuple(nil, []val.Value{val.Int(1)}), val.Tuple(nil, []val.Value{val.Bool(true)}), val.Pool([]val.Run{{Face: val.Int(1), Count: 2}}),
		}
		for _, n := range []int64{0, 1, -1, 1<<29 - 1, 1 << 29, -1 << 29, -1<<29 - 1, 1 << 30, 1 << 32, 1 << 62, math.MaxInt64, math.MinInt64} {
			list = append(list, val.Int(n), val.Handle(n))
		}
		return list
	}
	var s states
	owners := map[cell]int{}
	for i, v := range values() {
		owners[s.pack(v)] = i
	}
	for i, v := range values() {
		c := s.pack(v)
		if owner, ok := owners[c]; !ok || owner != i || !val.Same(s.unpack(c), v) {
			t.Errorf("%v has the cell %#x, which is new or not its own, and holds %v", v, c, s.unpack(c))
		}
	}
}

func TestRowsAreNumberedAsTheyCome(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	var s states
	numbers, scratch := map[string]int{}, make([]cell, 5)
	for range 5000 {
		row := scratch[:r.IntN(len(scratch)+1)]
		for i := range row {
			row[i] = r.Uint32N(4) - 1 // the marks of ends are the largest cells
		}
		want, known := numbers[fmt.Sprint(row)]
		if !known {
			want = len(numbers)
			numbers[fmt.Sprint(row)] = want
		}
		if i, added := s.add(row); i != want || added == known || !slices.Equal(s.row(i), row) {
			t.Fatalf("add(%v) = %d, %t, whose row is %v; want %d, %t", row, i, added, s.row(i), want, !known)
		}
	}
}
