package table

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A job is one call, given a budget.
type job func(b *work.Budget) error

// measure also reports the time of a unit of work, which should be near 1 ns.
func measure(b *testing.B, name string, run job) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		budget := work.New(context.Background(), math.MaxInt64, math.MaxInt64, runtime.GOMAXPROCS(0), nil)
		for b.Loop() {
			if err := run(budget); err != nil {
				b.Fatal(err)
			}
		}
		if budget.Spent() > 0 {
			b.ReportMetric(float64(b.Elapsed())/float64(budget.Spent()), "ns/unit")
		}
	})
}

func sumJob(terms ...Term) job {
	return func(b *work.Budget) error { return failure(Sum(b, terms...)) }
}

func pairJob[T any](op func(*work.Budget, *Table, *Table) (T, error), x, y *Table) job {
	return func(b *work.Budget) error { return failure(op(b, x, y)) }
}

func combineJob(x, y *Table, f func(p, q val.Value) (val.Value, error)) job {
	return func(b *work.Budget) error { return failure(Combine(b, x, y, f)) }
}

func mapJob(t *Table, f func(val.Value) val.Value) job {
	return func(b *work.Budget) error {
		return failure(Map(b, t, func(v val.Value) (val.Value, error) { return f(v), nil }))
	}
}

func compareSumJob(c int64, terms ...Term) job {
	return func(b *work.Budget) error { return failure(CompareSum(b, terms, val.Int(c))) }
}

// mixJob mixes n equally likely parts, taking the tables in turn.
func mixJob(n int, tables ...*Table) job {
	parts := make([]Part, n)
	for i := range parts {
		parts[i] = Part{one, tables[i%len(tables)]}
	}
	return func(b *work.Budget) error { return failure(Mix(b, parts, big.NewInt(int64(n)))) }
}

func momentsJob(t *Table) job {
	return func(b *work.Budget) error {
		_, _, err := t.Moments(b)
		return err
	}
}

func reduceJob(t *Table) job { return func(b *work.Budget) error { return failure(Reduce(b, t)) } }

// arbitrary returns 1 to n with random weights of so many bits.
func arbitrary(n int64, bits int, seed uint64) *Table {
	r, weights, den := rand.New(rand.NewPCG(seed, 0)), make([]big.Int, n), new(big.Int)
	for i := range weights {
		den.Add(den, weights[i].Set(randomInt(r, bits)))
	}
	return New(d(n).Values(), weights, den)
}

func mapped(t *Table, f func(val.Value) val.Value) *Table {
	return must(Map(nil, t, func(v val.Value) (val.Value, error) { return f(v), nil }))
}

func cube(v val.Value) val.Value { return val.Power(v, 3) }

func reciprocal(v val.Value) val.Value { return val.Over(val.Int(1), v) }

func hitsAndOnes(v val.Value) val.Value {
	return val.Tuple(nil, []val.Value{val.Bool(val.Order(v, val.Int(8)) >= 0), val.Bool(v == val.Int(1))})
}

func BenchmarkFairDice(b *testing.B) {
	for _, c := range []struct {
		name     string
		terms    []Term
		baseline bool // would take minutes at ten times the size
	}{
		{"1000d6", []Term{{d(6), 1000}}, true},
		{"10000d6", []Term{{d(6), 10000}}, false},
		{"100d100", []Term{{d(100), 100}}, true},
		{"1000d100", []Term{{d(100), 1000}}, false},
		{"200d6+200d8+200d10", []Term{{d(6), 200}, {d(8), 200}, {d(10), 200}}, true},
		{"2000d6+2000d8+2000d10", []Term{{d(6), 2000}, {d(8), 2000}, {d(10), 2000}}, false},
	} {
		measure(b, c.name, sumJob(c.terms...))
		if c.baseline {
			measure(b, c.name+"_baseline", func(*work.Budget) error { return failure(convolution(c.terms), nil) })
		}
	}
}

func BenchmarkArbitraryPair(b *testing.B) {
	for _, n := range []int64{2000, 20000} {
		x, y := arbitrary(n, 1000, 1), arbitrary(n, 1000, 2)
		measure(b, fmt.Sprint(n), sumJob(Term{x, 1}, Term{y, 1}))
		// The baseline is math/big's product of two numbers that hold as much.
		r, bits := rand.New(rand.NewPCG(1, 2)), 2016*int(n)
		p, q := randomInt(r, bits), randomInt(r, bits)
		measure(b, fmt.Sprint(n, "_baseline"), func(*work.Budget) error { return failure(times(p, q), nil) })
	}
}

func BenchmarkOtherSums(b *testing.B) {
	for _, n := range []int{1, 10} {
		name := func(kind string) string { return fmt.Sprint(kind, "_x", n) }
		measure(b, name("loaded"), sumJob(Term{arbitrary(16, 7, 1), 100 * n}))
		measure(b, name("wide-loaded"), sumJob(Term{arbitrary(int64(500*n), 20, 1), 20}))
		measure(b, name("plus-a-die"), sumJob(Term{arbitrary(int64(2000*n), 1000, 1), 1}, Term{d(100), 1}))
		measure(b, name("plus-loaded"), sumJob(Term{arbitrary(int64(2000*n), 1000, 1), 1}, Term{arbitrary(10, 5, 1), 1}))
		measure(b, name("words"), sumJob(Term{arbitrary(int64(300*n), 10, 1), 1}, Term{arbitrary(100, 10, 2), 1}))
		measure(b, name("thirds"), sumJob(Term{mapped(d(6), func(v val.Value) val.Value { return val.Over(v, val.Int(3)) }), 100 * n}, Term{d(6), 1}))
		measure(b, name("sparse"), sumJob(Term{mapped(d(int64(100*n)), cube), 1}, Term{mapped(d(300), cube), 1}))
		measure(b, name("tuples"), sumJob(Term{mapped(d(10), hitsAndOnes), 40 * n}))
	}
}

func BenchmarkCompareSum(b *testing.B) {
	for _, n := range []int{1, 10} {
		for _, c := range []struct {
			name  string
			terms []Term
			c     int
		}{
			{"many-dice", []Term{{d(6), 300 * n}}, 1060},
			{"wide-dice", []Term{{d(100), 30 * n}}, 1600},
			{"mixed-sum", []Term{{d(6), 100 * n}, {d(8), 100 * n}, {d(10), 100 * n}}, 1400},
			{"loaded", []Term{{arbitrary(16, 7, 1), 100 * n}}, 850},
		} {
			measure(b, fmt.Sprint(c.name, "_x", n), compareSumJob(int64(c.c*n), c.terms...))
			measure(b, fmt.Sprint(c.name, "_x", n, "_baseline"), func(b *work.Budget) error {
				return failure(Compare(b, must(Sum(b, c.terms...)), Certain(val.Int(int64(c.c*n)))))
			})
		}
	}
}

func BenchmarkRepeat(b *testing.B) {
	measure(b, "(d30)d100", pairJob(Repeat, d(30), d(100)))
	measure(b, "(d300)d100", pairJob(Repeat, d(300), d(100)))
	measure(b, "(d100)d{loaded}", pairJob(Repeat, d(100), arbitrary(16, 7, 1)))
	measure(b, "(d30)d100_baseline", func(b *work.Budget) error {
		return failure(repeatByCount(b, d(30), must(wholeCounts(b, d(30))), d(100)))
	})
}

func BenchmarkProduct(b *testing.B) {
	for _, sides := range []int64{150, 323} { // ten times as many triples
		x := d(sides)
		measure(b, fmt.Sprint("compare_d", sides), func(b *work.Budget) error {
			return failure(CompareProduct(b, must(Product(b, x, x)), x, val.Int(400_000)))
		})
		measure(b, fmt.Sprint("table_d", sides), func(b *work.Budget) error { return failure(Product(b, must(Product(b, x, x)), x)) })
		measure(b, fmt.Sprint("table_d", sides, "_baseline"), func(b *work.Budget) error {
			return failure(Combine(b, must(Combine(b, x, x, val.Mul)), x, val.Mul))
		})
	}
}

func BenchmarkPasses(b *testing.B) {
	for _, n := range []int64{1, 10} {
		name := func(kind string) string { return fmt.Sprint(kind, "_x", n) }
		x, y, wide := arbitrary(2000*n, 1000, 1), arbitrary(2000*n, 1000, 2), d(100_000*n)
		measure(b, name("uniform"), func(b *work.Budget) error { return failure(Uniform(b, 1, 100_000*n)) })
		measure(b, name("map"), mapJob(wide, val.Negative))
		measure(b, name("map-scattered"), mapJob(wide, func(v val.Value) val.Value { return val.Modulo(cube(v), val.Int(10_000_019)) }))
		measure(b, name("quotient"), combineJob(d(100*n), d(100), val.Div))
		measure(b, name("max"), pairJob(Max, x, y))
		measure(b, name("compare"), pairJob(Compare, x, y))
		measure(b, name("compare-wide"), pairJob(Compare, wide, wide))
		measure(b, name("mix-tiny"), mixJob(int(100_000*n), d(2), d(6), d(20), Certain(val.Int(0))))
		measure(b, name("mix-huge"), mixJob(2, x, y))
		measure(b, name("reduce"), reduceJob(must(Product(nil, x, arbitrary(1, 40, 1)))))
		measure(b, name("moments"), momentsJob(x))
		measure(b, name("moments-fractions"), momentsJob(mapped(d(10_000*n), reciprocal)))
	}
}

func BenchmarkSmall(b *testing.B) {
	d6, d20, loaded := d(6), d(20), arbitrary(16, 7, 1)
	measure(b, "3d6", sumJob(Term{d6, 3}))
	measure(b, "loaded+d20", sumJob(Term{loaded, 1}, Term{d20, 1}))
	measure(b, "loaded+d20_baseline", combineJob(loaded, d20, val.Add))
	measure(b, "d20+5", sumJob(Term{d20, 1}, Term{Certain(val.Int(5)), 1}))
	measure(b, "d20+5>=15", compareSumJob(15, Term{d20, 1}, Term{Certain(val.Int(5)), 1}))
	measure(b, "3d6>=10", compareSumJob(10, Term{d6, 3}))
	measure(b, "(d6)d6", pairJob(Repeat, d6, d6))
	measure(b, "d6*d6", pairJob(Product, d6, d6))
	measure(b, "max", pairJob(Max, d20, d20))
	measure(b, "compare", pairJob(Compare, d20, d20))
	measure(b, "map", mapJob(d20, func(v val.Value) val.Value { return val.Modulo(v, val.Int(2)) }))
	measure(b, "mix", mixJob(3, d6, d20, Certain(val.Int(0))))
	measure(b, "reduce", reduceJob(loaded))
	measure(b, "moments", momentsJob(loaded))
}
