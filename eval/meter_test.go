package eval_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

// meteredLimits leave room for work that is not charged to stand out, in runs that
// are still short.
var meteredLimits = eval.Limits{
	Source: 32 << 10, Dice: 100_000, Steps: 500_000, Memory: 16 << 20, Calls: 200,
	NumberBits: 200_000, TextBytes: 64 << 10, OddsWork: 10_000_000, OddsMemory: 32 << 20,
}

// What counts as far above the charge, whose unit is meant to be a nanosecond.
const (
	unitsPerSourceByte = 1000 // reading a program is bounded by its size, and not charged
	freeUnits          = 2_000_000
	mostTimePerUnit    = 15 * time.Nanosecond
	mostBytesPerUnit   = 6
	longestUnwatched   = 100 * time.Millisecond // between two looks at the context
)

// A watch is a context that times the gaps between looks at it, and can end at one.
type watch struct {
	context.Context
	looks, endAt int
	last         time.Time
	longest      time.Duration
}

func (w *watch) Err() error {
	w.longest, w.last = max(w.longest, time.Since(w.last)), time.Now()
	if w.looks++; w.endAt > 0 && w.looks >= w.endAt {
		return context.Canceled
	}
	return nil
}

// A job does some work, and returns how many units it was charged.
type job func(ctx context.Context) (units int64, err error)

func allocated() int64 {
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.TotalAlloc)
}

// overrun runs a job, and says how it went beyond its charge, or "". Only the fuzzer
// looks at the clock, so that a busy machine fails no test.
func overrun(do job, free int64) (complaint string, looks int) {
	before, start := allocated(), time.Now()
	w := &watch{Context: context.Background(), last: start}
	units, _ := do(w)
	took, bytes, unwatched := time.Since(start), allocated()-before, max(w.longest, time.Since(w.last))
	switch units += free; {
	case bytes > mostBytesPerUnit*units:
		complaint = fmt.Sprintf("allocated %d bytes for %d units", bytes, units)
	case flag.Lookup("test.fuzz").Value.String() == "":
	case took > mostTimePerUnit*time.Duration(units):
		complaint = fmt.Sprintf("took %v for %d units", took, units)
	case w.looks > 0 && unwatched > longestUnwatched:
		complaint = fmt.Sprintf("went %v without a look at its context", unwatched)
	}
	return complaint, w.looks
}

func holdToItsCharge(t *testing.T, what string, do job, free int64) {
	t.Helper()
	complaint, looks := overrun(do, free)
	for tries := 1; complaint != "" && tries < 5; tries++ { // the machine may have been busy
		complaint, _ = overrun(do, free)
	}
	if complaint != "" {
		t.Fatalf("%s %s", what, complaint)
	}
	if looks < 4 {
		return
	}
	const lateLooks = 16 // each layer may look once on its way out
	w := &watch{Context: context.Background(), endAt: looks / 2}
	if _, err := do(w); w.looks >= w.endAt && !errors.Is(err, ast.ErrCanceled) || w.looks > w.endAt+lateLooks {
		t.Fatalf("%s outlived its context by %d looks, and gave the error %v", what, w.looks-w.endAt, err)
	}
}

// stretched repeats a piece of a program, with $ as the number of each copy and & as
// that of the one before. In the tail, $ is the last. It also returns how many fitted.
func stretched(head, piece, tail string, times int) (string, int) {
	text, last := []byte(head), 0
	for ; last < times && piece != "" && len(text)+2*len(piece)+len(tail) < meteredLimits.Source-100; last++ {
		text = append(text, strings.NewReplacer("$", strconv.Itoa(last+1), "&", strconv.Itoa(last)).Replace(piece)...)
	}
	return string(text) + strings.ReplaceAll(tail, "$", strconv.Itoa(last)), last
}

// holdToLinear fails if checking a program allocates far more than so many times what
// a shorter one does. At these sizes a quadratic pass can hide behind the parser.
func holdToLinear(t *testing.T, long, short string, times int64) {
	t.Helper()
	const folding = 8 << 20 // bytes, which have a bound of their own
	var bytes [2]int64
	for i, source := range []string{long, short} {
		before := allocated()
		if _, err := checkWith(fuzzLibrary, source, meteredLimits); err != nil {
			return
		}
		bytes[i] = allocated() - before
	}
	if bytes[0] > bytes[1]*times*7/5+folding {
		t.Fatalf("checking allocated %d bytes, and only %d for 1/%d as many pieces", bytes[0], bytes[1], times)
	}
}

// FuzzMeter fails if checking, rolling, printing or the odds take far more time or
// memory than they were charged, or go on after their context has ended.
func FuzzMeter(f *testing.F) {
	for _, seed := range escapes {
		f.Add(seed.head, seed.piece, seed.tail, seed.times)
	}
	if !testing.Short() {
		for _, c := range readCases(f, "testdata/games.cases") {
			f.Add(c.source, "", "", uint16(0))
		}
	}
	f.Fuzz(func(t *testing.T, head, piece, tail string, times uint16) {
		source, copies := stretched(head, piece, tail, int(times))
		if copies >= 64 {
			short, _ := stretched(head, piece, tail, copies/8)
			holdToLinear(t, source, short, 8)
		}
		free := freeUnits + unitsPerSourceByte*int64(len(source))
		var program *eval.Program
		holdToItsCharge(t, "checking", func(context.Context) (_ int64, err error) {
			program, err = checkWith(fuzzLibrary, source, meteredLimits)
			if errors.Is(err, ast.ErrSyntax) {
				// It is read again to find more faults, for as long as the greatest source may take.
				return unitsPerSourceByte * int64(max(meteredLimits.Source-len(source), 0)), err
			}
			return 0, err
		}, free)
		if program == nil {
			return
		}
		if program.HasFigures() { // exact work, an estimate, and the figures within that
			free += 3 * meteredLimits.OddsWork
		}
		holdToItsCharge(t, "rolling", func(ctx context.Context) (int64, error) {
			roller := eval.NewRoller(1)
			result, err := roller.Roll(ctx, program, nil)
			_, _ = result.MarshalJSON()
			_ = result.String()
			return roller.Charged(), err
		}, free)
		holdToItsCharge(t, "the odds", func(ctx context.Context) (int64, error) {
			var used float64
			_, err := program.Odds(ctx, nil, &eval.OddsOptions{Progress: func(method eval.Method, share float64) {
				if used = share; method == eval.Estimated {
					used = 2
				}
			}})
			if err != nil { // the rolls of a probe or an estimate may have met it
				return 2*meteredLimits.OddsWork + 20*meteredLimits.Steps, err
			}
			return int64(used * float64(meteredLimits.OddsWork)), nil
		}, free)
	})
}

// escapes are programs that have done work outside the meter, or come near to it.
var escapes = []struct {
	head, piece, tail string
	times             uint16
}{
	{head: "def f(a, n) = if n > 0 { f(highest(pool(a, a), 2), n - 1) } else { a }; f(2d6, 28)"},
	{"let a0 = keep(2d6, 6)\n", "let a$ = pool(a&, a&, a&, a&, a&, a&, a&, a&, a&, a&)\n", "a$", 9},
	{"let a0 = (d2, 1)\n", "let a$ = (a&, a&)\n", "a$ + a$ == a$", 14},
	{"def a0 = d6\n", "def a$ = a& + mean(a&)\n", "a$", 1500},
	{"input n = 1\ndef a0 = n\n", "def a$ = a&; let b$ = a$\n", `show "{n}": 1`, 1500},
	{"def a0 = d6\n", "def a$ = a&\n", "a$ + a$", 1500},
	{"", "d(-1) + {1..99999} + ", "1", 1500},
	{"let p = faces({1: 9999})\n", "(p == p) + ", "1", 2000},
	{"input t = 1\nfor (", "a$, ", "b) in t { show 1 }", 4000},
	{"def f(n) = if n == 0 { (d1 * 9000) x d6 } else { (f(n - 1))[a] }; f(190)", "", "", 0},
	{head: "var t = 0; for i in 1..99999 { t += d6 }; t"},
	{head: "var t = faces({1..9999}); for i in 1..9999 { t[d9999] += i in reverse(t) }; size(members(t))"},
	{head: "size(subsets({1..40})) + size(subsets({1..9999}, 9998))"},
	{"", "size({(1..300, 1..300)}) + ", "1", 1500},
	{"var t = (1, 2, 3, 4, 5, 6, 7, 8)\n", "t[d8] -= t[d8]\n", "t[1]", 1500},
	{"def f(t) {\n", "t" + strings.Repeat("[1]", 150) + " += 1\n", "t }; f((1,))", 400},
	{"ff(){\n", "t" + strings.Repeat("[1]", 150) + " += 1\n", "t ~; f((1,))", 400},
	{"def f(t) {\n", "t" + strings.Repeat("[1]", 150) + " += 1\n", "t ~ 1\nt ~ 2 }", 400},
	{"def f(t) { iff t {\n", "-1+", "1 ~ } }", 20000},
	{"(", "dc\n4dc*", ";}", 118},
	{"input a = 1\ndef b0 = a\n", "def b$ = b&; for a in 1..1 { show b$ }\n", "", 1000},
	{head: "let b = 2^99999; count(99d{b, b + 1}, 1)"},
	{head: "let b = 1/3^9999; highest(map(50d100, b / face), 9) in {1..999: 2}"},
	{head: "var t = \"a\"; while true { t = \"{t}{d6}\" }; t"},
	{head: "let b = 7^9999; 9d{b..b + 9: 1/b, 1: 3}r(<2)!!pmin(1/b)kh3"},
	{head: "longest_run(sets(draw(99, {1..9999})) ) + size(pairs(99d99, unique(99d9)))"},
	{"var t = 0; for i in 1..9999 { t += 2d2", "kh2", " }; t", 9000},
	{head: "let a = 3^99999 + d1; var t = 0; for i in 1..99 { t = size(sets(pool(t / a, d6 / a, 1/3))) }; t"},
	{"d9999", "r$", "!", 200},
	{"def a0 = choose(d2, 1)\n", "def a$ = a& + a&\n", "maximize(a$)", 40},
	{"def f {\n", "let a$ = choose(1, 2)\n", "a1 + a$ }; maximize(f)", 1500},
	{"def f { var a0 = 0\n", "var a$ = a&; while choose(a&, 1) > 9 { a& += a$ }\n", "a0 }; maximize(f)", 600},
	{"def a0 = d6\n", "def a$ = maximize(choose(a&, 3))\n", "a$", 900},
	{"", "maximize(choose(1..99999)) + ", "1", 900},
	{head: "def f = if choose(true, false) and d3 == 1 { f * f + 1 } else { 1 }; maximize(f)"},
	{head: "def f { var n = 0; while n < 30 { n = if d9 == choose(1, 2) { n + 1 } else { 0 } }; n }; maximize(f)"},
	{head: "def f { var n = 0; for i in 1..99 { n += choose(1 / 3^i, d9 / 7^i) }; n }; mean(maximize(f))"},
	{head: "var t = 0; for i in 1..99999 { t += maximize(choose(i, d6)) }; t"},
	{"let a0 = formula(d2)\n", "let a$ = formula(roll(a&) + roll(a&))\n", "roll(a$)", 40},
	{"def a0 = d6\n", "def a$ = roll(formula(a&))\n", "a$", 900},
	{"let p = faces({1..9999}); ", "roll(formula(p[d9999]), (a: $)) + ", "1", 800},
	{"let p = faces({1..9999}); ", "roll(d{formula(p[d9999]), 1}, (a: $)) + ", "1", 700},
	{"", "d-1) + {1..99999} + ", "1", 1500},
	{head: "var f = formula(1); for i in 1..9999 { f = formula(roll(f) + d2) }; roll(f)"},
	{"", "median(9d9) + quantile(d$, 1/3) + ", "1", 500},
	{"", "import \"lib\" as l$; let a$ = l$.hits(l$.luck)\n", "a$ + roll(l$.orc.axe)", 500},
	{"match 3d99 { ", "$: (a: $), ", "else: 0 }", 300},
}
