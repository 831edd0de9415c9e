package table

import (
	"flag"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dice/dice/internal/core/val"
)

// TestMain fixes the seed of the properties. A flag can still choose another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// A naive table shares no code with a Table: it is a map, and every operation on
// it goes through every pair of outcomes.
type naive struct {
	outcomes map[string]outcome
	den      *big.Int
}

type outcome struct {
	value  val.Value
	weight *big.Int
}

func newNaive(den *big.Int) naive { return naive{map[string]outcome{}, den} }

func (n naive) add(v val.Value, w *big.Int) {
	key := fmt.Sprint(v.Kind(), v)
	if old, ok := n.outcomes[key]; ok {
		w = new(big.Int).Add(old.weight, w)
	}
	if w.Sign() != 0 {
		n.outcomes[key] = outcome{v, w}
	}
}

func (n naive) sorted() []outcome {
	var all []outcome
	for _, o := range n.outcomes {
		all = append(all, o)
	}
	slices.SortFunc(all, func(x, y outcome) int { return val.Order(x.value, y.value) })
	return all
}

func (n naive) table() *Table {
	var values []val.Value
	var weights []big.Int
	for _, o := range n.sorted() {
		values, weights = append(values, o.value), append(weights, *o.weight)
	}
	return New(values, weights, n.den)
}

func naiveOf(t *Table) naive {
	n := newNaive(t.Den())
	for i, v := range t.Values() {
		n.add(v, &t.Weights()[i])
	}
	return n
}

func times(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }

func naiveCombine(x, y naive, f func(p, q val.Value) (val.Value, error)) (naive, error) {
	n, ys := newNaive(times(x.den, y.den)), y.sorted()
	for _, p := range x.sorted() {
		for _, q := range ys {
			v, err := f(p.value, q.value)
			if err != nil {
				return naive{}, err
			}
			n.add(v, times(p.weight, q.weight))
		}
	}
	return n, nil
}

func naiveSum(terms ...Term) (sum naive, err error) {
	sum = newNaive(big.NewInt(1))
	sum.add(val.Int(0), big.NewInt(1))
	for _, term := range terms {
		for range term.Count {
			if sum, err = naiveCombine(sum, naiveOf(term.Die), val.Add); err != nil {
				return naive{}, err
			}
		}
	}
	return sum, nil
}

func naiveMix(parts []Part, den *big.Int) naive {
	common := big.NewInt(1)
	for _, part := range parts {
		common.Quo(times(common, part.Table.Den()), new(big.Int).GCD(nil, nil, common, part.Table.Den()))
	}
	n := newNaive(times(den, common))
	for _, part := range parts {
		scale := times(part.Weight, new(big.Int).Quo(common, part.Table.Den()))
		for _, o := range naiveOf(part.Table).outcomes {
			n.add(o.value, times(scale, o.weight))
		}
	}
	return n
}

func naiveSplit(n naive, c val.Value) Split {
	s := Split{new(big.Int), new(big.Int), new(big.Int), n.den}
	for _, o := range n.outcomes {
		side := []*big.Int{s.Less, s.Equal, s.Greater}[1+o.value.Rat().Cmp(c.Rat())]
		side.Add(side, o.weight)
	}
	return s
}

// String shows a table in failures, and is how the tests compare two.
func (t *Table) String() string {
	var text strings.Builder
	for i, v := range t.Values() {
		fmt.Fprintf(&text, "%v: %v, ", v, &t.Weights()[i])
	}
	return fmt.Sprintf("{%sof %v}", text.String(), t.Den())
}

// result returns a check that a call gave the naive table or the naive error.
func result(t rapid.TB, want naive, wantErr error) func(*Table, error) {
	return func(got *Table, err error) {
		t.Helper()
		if err != nil || wantErr != nil {
			if fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Fatalf("got error %v, want %v", err, wantErr)
			}
			return
		}
		if want := want.table(); got.String() != want.String() || got.profile != want.profile ||
			!slices.EqualFunc(got.Values(), want.Values(), val.Same) {
			t.Fatalf("got  %v %+v\nwant %v %+v", got, got.profile, want, want.profile)
		}
	}
}

// split returns a check that a call gave the naive comparison.
func split(t rapid.TB, n naive, c val.Value) func(Split, error) {
	return func(got Split, err error) {
		t.Helper()
		if want := naiveSplit(n, c); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func d(sides int64) *Table { return must(Uniform(nil, 1, sides)) }
