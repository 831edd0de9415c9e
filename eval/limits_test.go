package eval_test

import (
	"errors"
	"math/big"
	"regexp"
	goruntime "runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

func nested(open, middle, shut string, n int) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(shut, n)
}

func TestJustInsideEachLimit(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"source":   {"1" + strings.Repeat("+1", 128<<10-1) + " ", "131072"},
		"brackets": {nested("(", "1", ")", 200), "1"},
		"tuples":   {"var t = 1\nfor i in 1..200 { t = (t, 1) }\nt == t", "true"},
		"dice":     {"1000000d1", "1000000"},
		"faces":    {"size({1: 1000000})", "1000000"},
		"members":  {"faces({1: 1000000}) != 0", "true"},
		"steps":    {"var n = 0\nwhile n < 5000000 { n += 1 }\nn", "5000000"},
		"memory":   {"let big = 2^800000\nsize(map({1..2000}, big + face))", "2000"},
		"garbage":  {"var t = (0, 0)\nfor i in 1..1200000 { t = (i, i) }\nt", "(1200000, 1200000)"},
		"calls":    {"def f(n) = if n == 1 { 1 } else { 1 + f(n - 1) }\nf(2000)", "2000"},
		"number":   {"2^999999 > 0", "true"},
		"text":     {"var t = \"a\"\nfor i in 1..20 { t = \"{t}{t}\" }\nt == \"\"", "false"},
		"results":  {"for i in 1..10000 { show i }", "10000"},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("slow")
			}
			t.Parallel()
			program := compile(t, c.source)
			if v, err := eval.NewRoller(1).Value(t.Context(), program, nil); err != nil || v.String() != c.want {
				t.Errorf("rolled %v, %v; want %s", v, err, c.want)
			}
			results, err := program.Odds(t.Context(), nil, never)
			if err != nil || spell(results[len(results)-1]) != c.want+"=1" {
				t.Errorf("the odds gave %v; want %s for certain", err, c.want)
			}
		})
	}
}

var farOutside = map[string]struct{ source, limit string }{
	"source":         {strings.Repeat("1+", 1<<20) + "1", "limit"},
	"brackets":       {nested("(", "1", ")", 100_000), "nesting"},
	"else ifs":       {strings.Repeat("if true {1} else ", 10_000) + "{1}", "nesting"},
	"powers":         {strings.Repeat("1^", 100_000) + "1", "nesting"},
	"signs":          {strings.Repeat("-", 100_000) + "1", "nesting"},
	"repeats":        {strings.Repeat("d1 x ", 10_000) + "d1", "nesting"},
	"tuples":         {"var t = 1\nwhile true { t = (t, 1) }\nt", "nesting limit of 200"},
	"dice":           {"for i in 1..10^9 { let r = 1000d6 }\n1", "1,000,000 dice"},
	"range":          {"{1..10^12}", "1,000,000 dice"},
	"doubling pool":  {"var p = 1d6\nwhile true { p = pool(p, p) }\nsize(p)", "1,000,000 dice"},
	"doubling tuple": {"var t = (1, 1)\nwhile true { t = (t, t) }\nt", "1,000,000 members"},
	"doubling text":  {"var t = \"ab\"\nwhile true { t = \"{t}{t}\" }\nt", "1 MiB"},
	"tower":          {"9^9^9", "1,000,000 bits"},
	"squaring":       {"var n = 3\nwhile n > 0 { n = n * n }\nn", "1,000,000 bits"},
	"counting":       {"var n = 0\nwhile n >= 0 { n += 1 }\nn", "50,000,000 steps"},
	"harmonic":       {"var h = 0\nfor i in 1..100000 { h += 1/i }\nh > 1", "50,000,000 steps"},
	"huge faces":     {"let big = 2^999990\nsize(unique(900000d{big + d1000000}))", "memory limit of 256 MiB"},
	"recursion":      {"def f(n) = f(n + 1)\nf(0)", "2,000 calls"},
	"deep recursion": {"def f(n) = " + nested("(", "f(n + 1)", " + 1)", 190) + "\nf(0)", "limit"},
	"results":        {"for i in 1..1000000 { show i }", "10,000 results"},
}

func TestFarOutsideEachLimit(t *testing.T) {
	for name, c := range farOutside {
		t.Run(name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("slow")
			}
			t.Parallel()
			program, err := check(c.source, eval.Limits{})
			errs := []error{err}
			if err == nil {
				_, errs[0] = eval.NewRoller(1).Value(t.Context(), program, nil)
				_, err = program.Odds(t.Context(), nil, nil)
				errs = append(errs, err)
			}
			for _, err := range errs {
				if !errors.Is(err, ast.ErrLimit) || !strings.Contains(err.Error(), c.limit) {
					t.Errorf("got %v, want the limit %q", err, c.limit)
				}
			}
		})
	}
}

func TestRaisedLimitsCannotOverflowTheStack(t *testing.T) {
	program, err := check("def f(n) = 1 + f(n + 1)\nf(0)", eval.Limits{Calls: 1 << 30, Memory: 1 << 40, Steps: 1 << 40})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := eval.NewRoller(1).Value(t.Context(), program, nil); !errors.Is(err, ast.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestOddsBeyondTheWorkLimit(t *testing.T) {
	results, err := compile(t, "2d6\nd1000000000\nd4").Odds(t.Context(), nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	estimate, ok := results[1].Estimate()
	if !ok || estimate.Samples != 100_000 || !strings.Contains(estimate.Reason, "limit") {
		t.Errorf("d1000000000: %v, %+v", results[1].Method(), estimate)
	}
	if results[0].Method() != eval.Exact || results[2].Method() != eval.Exact {
		t.Errorf("the results around it are %v and %v", results[0].Method(), results[2].Method())
	}
	if _, err := compile(t, "d1000000000").Odds(t.Context(), nil, never); !errors.Is(err, ast.ErrInexact) {
		t.Errorf("with no estimate allowed: %v", err)
	}
	if _, err := compile(t, "1000000d1000000").Odds(t.Context(), nil, nil); !errors.Is(err, ast.ErrLimit) {
		t.Errorf("with too few rolls for an estimate: %v", err)
	}
}

func TestLargeQuestionsAreExact(t *testing.T) {
	for _, source := range []string{
		"100d20 has (straight(15) and not triple)", "nth(1000d100, 300)", "23d365 has double",
		script(t, "risk", 100), script(t, "duel", 60),
	} {
		if o := oddsOf(t, source)[0]; o.Method() != eval.Exact {
			t.Errorf("%s is %v", source, o.Method())
		}
	}
}

// tower names a pool, then so many more that are each made of the last, which @ stands for.
func tower(first, next string, levels int, result string) string {
	source := "let a0 = " + first + "\n"
	for i := range levels {
		source += "let a" + strconv.Itoa(i+1) + " = " + strings.ReplaceAll(next, "@", "a"+strconv.Itoa(i)) + "\n"
	}
	return source + strings.ReplaceAll(result, "@", "a"+strconv.Itoa(levels))
}

func TestSharedPoolsAreNotSpelledOut(t *testing.T) {
	const ten = "pool(@, @, @, @, @, @, @, @, @, @)"
	recursion := func(next, last string) string {
		return "def f(a, n) = if n > 0 { f(" + next + ", n - 1) } else { " + last + " }\nf(2d6, 70)"
	}
	for source, want := range map[string]string{
		recursion("highest(pool(a, a), 2)", "a"):           "2 * highest(2d6)",
		recursion("without(pool(a, a), a)", "a"):           "2d6",
		recursion("unique(pool(a, a))", "pool(a, d4)"):     "unique(2d6) + d4",
		tower("2d6", "highest("+ten+", 3)", 30, "@"):       "3 * highest(2d6)",
		tower("2d6", ten, 3, "@"):                          "1000 * 2d6",
		tower("keep(2d6, 6)", ten, 3, "size(pool(@, d4))"): "1000 * 2d6c6 + 1",
		tower("keep(2d6, >6)", ten, 30, "@"):               "0",
	} {
		if got, want := spell(oddsOf(t, source)[0]), spell(oddsOf(t, want)[0]); got != want {
			t.Errorf("%s\ngot %s, want %s", source, got, want)
		}
	}
	for _, source := range []string{tower("2d6", ten, 9, "@"), tower("keep(2d6, 6)", ten, 9, "@"), recursion("keep(pool(a, a), 6)", "size(a)")} {
		if _, err := compile(t, source).Odds(t.Context(), nil, never); err == nil || !strings.Contains(err.Error(), "this pool passes") {
			t.Errorf("%s\ngot %v, want the limit on a pool", source, err)
		}
	}
}

func TestApproximateFigures(t *testing.T) {
	for source, want := range map[string]struct {
		text   string
		method eval.Method
	}{
		"mean(1 / d2!)": {"≈0.623225", eval.Truncated}, // the sum of 2^-(k+1) / (2k+1)
		"def p { var v = 1; while coin == 1 { v = v * 1.9 }; v }; mean(p)": {"≈10.0000", eval.Truncated}, // 1/2 over 1 - 0.95
		"def f = if d10 == 1 { 2 * f } else { 1 }; chance(f >= 2^14)":      {"≈1.00000e-14", eval.Truncated},
		"mean(d2! ^ 2)":            {"≈17.0000", eval.Truncated}, // 8 + 3²
		"chance(d1000000000 >= 1)": {"≈1.00000", eval.Estimated},
	} {
		program := compile(t, source)
		result, err := eval.NewRoller(1).Roll(t.Context(), program, nil)
		if err != nil || result.Outputs[0].Text() != want.text || result.Outputs[0].Method != want.method {
			t.Errorf("%s rolled %v, %v", source, result, err)
		}
		results, err := program.Odds(t.Context(), nil, nil)
		if err != nil || results[0].Method() != want.method || chancesOf(results[0]).of(want.text).Cmp(big.NewRat(1, 1)) != 0 {
			t.Errorf("%s: the odds gave %v", source, err)
		}
	}
}

// FuzzRun runs whatever compiles, in both readings. It must end, and any fault must
// have a place in the source.
func FuzzRun(f *testing.F) {
	for _, name := range []string{"arithmetic", "notation", "events", "scripts", "games", "rules", "faults", "formulas", "tuples", "play"} {
		for _, c := range readCases(f, "testdata/"+name+".cases") {
			if len(c.source) < 600 {
				f.Add(c.source)
			}
		}
	}
	f.Add(`import "lib"; var foe = orc; if hits(luck) { foe.hp -= roll(orc.axe) }; (foe.hp, best(2d4))`)
	f.Add(`import "lib" as l; input ac = 9; roll(formula(l.hits(l.luck))) + l.orc["hp"]`)
	f.Add("let p = 4d6\nmaximize(count(p, choose(1..6)))")
	// The errors that the stages of the odds pass to one another, which mean nothing to a user.
	signals := regexp.MustCompile(`^(internal error.*|the (work|memory) limit|the (chain|game) may never end|the calls are too deep|a roll has failed|` +
		`the batch does not fit the limits|the common denominator is too long|slower than listing|floating point is too coarse for the game)$`)
	f.Fuzz(func(t *testing.T, source string) {
		program, err := checkWith(fuzzLibrary, source, eval.TightLimits())
		errs := []error{err}
		if err == nil {
			_, errs[0] = eval.NewRoller(1).Roll(t.Context(), program, nil)
			results, err := program.Odds(t.Context(), nil, nil)
			errs = append(errs, err)
			for _, o := range results {
				weights := new(big.Int)
				for _, weight := range o.All() {
					weights.Add(weights, weight)
				}
				total := new(big.Rat).SetFrac(weights, o.Denominator())
				total.Add(total, o.Remaining())
				if total.Cmp(big.NewRat(1, 1)) != 0 {
					t.Errorf("the odds of %s add up to %v", o.Label(), total)
				}
			}
		}
		for _, err := range errs {
			var fault *ast.Error
			if err != nil && (!errors.As(err, &fault) || fault.Line < 1 || fault.Line > len(source)+1 || signals.MatchString(fault.Message)) {
				t.Errorf("%#v", err)
			}
		}
	})
}

// BenchmarkTightLimits times the worst that a stranger can do: compiling, rolling
// and asking the odds of each input.
func BenchmarkTightLimits(b *testing.B) {
	sources := map[string]string{
		"long": strings.Repeat("d6+", 680) + "1", "product": "d1000 * d1000 * d1000 * d1000", "quotient": "d300 / d300 / d300",
		"many dice": "10000d100kh5000", "faces": "faces(30d30)", "wide": "d1000000000", "walk": "var n = 1\nwhile n > 0 { n += d{1, -1} }\nn",
		"branching": "def f = if d3 > 2 { f + f } else { 1 }\nf", "figures": "for i in 1..50 { show mean(i d1000 * d1000 / d1000) }",
		"explosion": "50d100!>2 kh3",
	}
	for name, c := range farOutside {
		sources[name] = c.source
	}
	for name, source := range sources {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if program, err := check(source, eval.TightLimits()); err == nil {
					_, _ = eval.NewRoller(1).Roll(b.Context(), program, nil)
					_, _ = program.Odds(b.Context(), nil, nil)
				}
			}
		})
	}
}

func TestAFloorDoesNotOutliveAChangeToTheOutcomes(t *testing.T) {
	// For some cap, the capped die has the same table as d6!, but not the same tail.
	for top := 90; top <= 110; top++ {
		source := strings.ReplaceAll("d6! > 3\nmin(d6!, TOP) > TOP\n1d{min(d6!, TOP)} > TOP", "TOP", strconv.Itoa(top))
		for _, o := range oddsOf(t, source)[1:] {
			if p := o.P(eval.Bool(true)); p.Sign() != 0 {
				t.Errorf("%s has the chance %v", o.Label(), p)
			}
		}
	}
}

func TestAnApproximateFigureIsMarkedEachTime(t *testing.T) {
	for _, o := range oddsOf(t, "for i in 1..4 { show mean(1 / d2!) }") {
		if o.Method() != eval.Truncated || spell(o) != "≈0.623225=1" {
			t.Errorf("%s is %v: %s", o.Label(), o.Method(), spell(o))
		}
	}
}

func TestAnEstimateFindsAFigureOnce(t *testing.T) {
	program, err := check("d100 <= 100 * chance(100d6 > 350)", eval.Limits{OddsWork: 100_000_000})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := program.Odds(t.Context(), nil, &eval.OddsOptions{Estimate: eval.EstimateAlways}); err != nil {
		t.Error(err)
	}
}

func TestATraceTakesNoMoreThanItIsCharged(t *testing.T) {
	const limit = 16 << 20
	for _, source := range []string{"var t = 0; for i in 1..N { t += d6 }; t", "(3 * N)d6", "var t = 0; for i in 1..N { t += d2min2 }; t"} {
		program, err := check(strings.ReplaceAll(source, "N", "60000"), eval.Limits{Memory: limit})
		if err != nil {
			t.Fatal(err)
		}
		roller, before := eval.NewRoller(1), liveBytes()
		result, err := roller.Roll(t.Context(), program, nil)
		if held := liveBytes() - before; err != nil || held > limit*2/3 {
			t.Errorf("%s: the result and the roller hold %d bytes; error %v", source, held, err)
		}
		if goruntime.KeepAlive(result); liveBytes()-before > 1<<20 {
			t.Errorf("%s: the roller alone holds %d bytes", source, liveBytes()-before)
		}
		goruntime.KeepAlive(roller)
	}
}

func liveBytes() int64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestGoingBackOverATraceIsCharged(t *testing.T) {
	for _, source := range []string{
		"def f(n) = if n == 0 { (d1 * 9000) x d6 } else { (f(n - 1))[a] }\nf(1900)",
		"let b = 2^99999\ncount(99d{b, b + 1}, 1)",
	} {
		program, err := check(source, eval.Limits{Steps: 500_000})
		if err == nil {
			_, err = eval.NewRoller(1).Value(t.Context(), program, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		if _, err = eval.NewRoller(1).Roll(t.Context(), program, nil); !errors.Is(err, ast.ErrLimit) {
			t.Errorf("%s: got %v, want a limit", source, err)
		}
	}
}

func TestATraceIsHeldToTheMemoryLimit(t *testing.T) {
	for _, source := range []string{
		"for i in 1..9000 { let a = d6[" + strings.Repeat("a", 1900) + "] }\n1",
		"let b = 2^4000\ncount(10000d{b, b + 1}max1, 1)",
	} {
		program, err := check(source, eval.TightLimits())
		if err == nil {
			_, err = eval.NewRoller(1).Roll(t.Context(), program, nil)
		}
		if !errors.Is(err, ast.ErrLimit) {
			t.Errorf("%.40s: got %v, want a limit", source, err)
		}
	}
}
