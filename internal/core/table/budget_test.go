package table

import (
	"context"
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// The default limits of the language.
const defaultUnits, defaultBytes = 10e9, 1 << 30

// A metered job takes a few million units down one path. Its charge is pinned,
// so that running the tests on another machine shows that it is the same there.
type metered struct {
	name  string
	run   job
	units int64
}

func meteredJobs() []metered {
	x, y, wide := arbitrary(3000, 1000, 1), arbitrary(3000, 1000, 2), d(100_000)
	loaded, cubes := arbitrary(16, 7, 1), mapped(d(200), cube)
	return []metered{
		{"uniform", func(b *work.Budget) error { return failure(Uniform(b, 1, 100_000)) }, 3_000_000},
		{"map", mapJob(wide, val.Negative), 5_300_000},
		{"combine", combineJob(d(100), d(200), val.Div), 6_225_707},
		{"mix by place", mixJob(30_000, d(2), d(6), wide), 7_981_008},
		{"mix by hash", mixJob(2, wide, cubes), 27_176_178},
		{"fair dice", sumJob(Term{d(6), 2000}, Term{d(8), 10}), 6_090_526},
		{"loaded dice", sumJob(Term{loaded, 200}), 4_132_796},
		{"windows", sumJob(Term{x, 1}, Term{d(100), 20}), 3_593_536},
		{"school", sumJob(Term{x, 1}, Term{loaded, 1}), 2_283_032},
		{"words", sumJob(Term{wide, 2}), 9_000_912},
		{"transform", sumJob(Term{x, 1}, Term{y, 1}), 25_192_227},
		{"sparse", sumJob(Term{cubes, 2}), 7_116_032},
		{"tuples", sumJob(Term{mapped(d(10), hitsAndOnes), 100}), 3_777_417},
		{"huge denominator", sumJob(Term{arbitrary(1, 100, 1), 20_000}), 15_405_561},
		{"repeat", pairJob(Repeat, d(60), d(100)), 4_722_439},
		{"repeat by count", pairJob(Repeat, d(20), mapped(d(10), hitsAndOnes)), 1_818_312},
		{"sieve", pairJob(Product, d(500), d(500)), 3_914_196},
		{"max", pairJob(Max, x, y), 1_902_164},
		{"compare", pairJob(Compare, wide, wide), 15_700_010},
		{"compare fair dice", compareSumJob(7000, Term{d(6), 2000}), 3_907_201},
		{"compare loaded dice", compareSumJob(2000, Term{loaded, 201}), 4_195_718},
		{"reduce", reduceJob(must(Product(nil, arbitrary(20_000, 1000, 1), arbitrary(1, 40, 1)))), 5_324_530},
		{"moments", momentsJob(mapped(d(3000), reciprocal)), 2_655_337},
	}
}

func TestBudgets(t *testing.T) {
	for _, job := range meteredJobs() {
		t.Run(job.name, func(t *testing.T) {
			for _, workers := range []int{1, 3} {
				b := work.New(t.Context(), job.units+defaultUnits, defaultBytes, workers, nil)
				if err := job.run(b); err != nil || b.Spent() != job.units {
					t.Fatalf("with %d workers: spent %d, %v; want %d", workers, b.Spent(), err, job.units)
				}
				if b.Fits(defaultBytes) != nil {
					t.Error("memory is still held")
				}
			}
			if err := job.run(work.New(t.Context(), job.units, defaultBytes, 1, nil)); err != nil {
				t.Errorf("with just enough work: %v", err)
			}
			if err := job.run(work.New(t.Context(), job.units-1, defaultBytes, 1, nil)); !errors.Is(err, work.ErrWork) {
				t.Errorf("with too little work: got %v", err)
			}
		})
	}
}

func TestMemoryLimit(t *testing.T) {
	for _, job := range meteredJobs() {
		if job.name == "compare" { // needs none
			continue
		}
		if err := job.run(work.New(t.Context(), defaultUnits, 1000, 1, nil)); !errors.Is(err, work.ErrMemory) {
			t.Errorf("%s: got %v", job.name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	for _, job := range meteredJobs() {
		ctx, cancel := context.WithCancel(t.Context())
		b := work.New(ctx, defaultUnits, defaultBytes, 2, func(spent int64) {
			if spent > job.units/4 {
				cancel()
			}
		})
		if err := job.run(b); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v after %d units", job.name, err, b.Spent())
		}
		cancel()
	}
}

func TestHopelessWorkIsRefusedAtOnce(t *testing.T) {
	wide, loaded, tuples := d(1_000_000), arbitrary(16, 7, 1), mapped(d(10), hitsAndOnes)
	for name, run := range map[string]job{
		"d1000000000":         func(b *work.Budget) error { return failure(Uniform(b, 1, 1e9)) },
		"1000000d1000000":     sumJob(Term{wide, 1e6}),
		"1000000d6":           sumJob(Term{d(6), 1e6}),
		"50000d6":             sumJob(Term{d(6), 50_000}),
		"2000000000d2":        sumJob(Term{d(2), 2e9}),
		"loaded":              sumJob(Term{loaded, 1e6}),
		"sparse":              sumJob(Term{mapped(d(50), reciprocal), 1000}),
		"tuples":              sumJob(Term{tuples, 1e6}),
		"huge denominator":    sumJob(Term{arbitrary(1, 100, 1), 2e9}),
		"1000000d6 >= n":      compareSumJob(3_500_000, Term{d(6), 1e6}),
		"(d100000)d6":         pairJob(Repeat, d(100_000), d(6)),
		"(d3000)d100":         pairJob(Repeat, d(3000), d(100)),
		"(d100000)d{tuples}":  pairJob(Repeat, d(100_000), tuples),
		"d1000000 * d1000000": pairJob(Product, wide, wide),
		"d1000000 / d1000000": combineJob(wide, wide, val.Div),
	} {
		b := work.New(t.Context(), defaultUnits, defaultBytes, 1, nil)
		if err := run(b); !errors.Is(err, work.ErrWork) && !errors.Is(err, work.ErrMemory) || b.Spent() > defaultUnits/200 {
			t.Errorf("%s: got %v after %d units", name, err, b.Spent())
		}
	}
}

func TestAbsurdSizesFailWithoutABudget(t *testing.T) {
	for _, err := range []error{
		failure(Uniform(nil, math.MinInt64, math.MaxInt64)),
		failure(Sum(nil, Term{d(1000), math.MaxInt32})),
		failure(Sum(nil, Term{New(nil, nil, new(big.Int).Lsh(one, 1000)), math.MaxInt32})),
	} {
		if !errors.Is(err, work.ErrMemory) {
			t.Errorf("got %v", err)
		}
	}
}
