package facts_test

import (
	"testing"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// shown returns the facts of a source, and its first result.
func shown(t *testing.T, source string) (*facts.Facts, ir.Expr) {
	t.Helper()
	main := oddstest.Check(t, source).Main
	return oddstest.Must(facts.Infer(oddstest.Budget(t), main, nil)), oddstest.Find[*ir.Show](t, main).X
}

func TestKindsAndBounds(t *testing.T) {
	for _, test := range []struct {
		source string
		kinds  facts.Kinds
		bounds string
	}{
		{"d20 - d4", facts.Whole, "-3..19"},
		{"d6 * dF", facts.Whole, "-6..6"},
		{"d{2, 8} / 2", facts.Number, "1..4"},
		{"floor(d6 / 4)", facts.Whole, "0..2"},
		{"d6 > 3", facts.Bool, "0..1"},
		{"(d6 > 3) + 1", facts.Whole, "1..2"},
		{"clamp(d20, 5, 10)", facts.Whole, "5..10"},
		{"d6!", facts.Whole, "1.."},
		{"d6!!max9", facts.Whole, "1..9"},
		{"d6!p", facts.Whole, "0.."},
		{"4d6kh1", facts.Whole, "1..6"},
		{"6d10c>=7", facts.Whole, "0..6"},
		{"6d10c>=7f1", facts.Whole, "-6..6"},
		{"size((d4)d6)", facts.Whole, "1..4"},
		{"nth(map(3d6, face * 10), 2)", facts.Whole, "10..60"},
		{"(a: d4, b: d8 + 10).b", facts.Whole, "11..18"},
		{`if d2 == 1 { "miss" } else { d8 }`, facts.Text | facts.Whole, "1..8"},
		// A variable has one fact for all its assignments, and a def for all its calls.
		{"var n = 1; n = d4 + 10; n", facts.Whole, "1..14"},
		{"def f(n) = n + 1; f(1) + f(10)", facts.Whole, "4..22"},
		// A bound that keeps moving is given up, and the other is kept.
		{"var n = 0; while d2 == 1 { n += 1 }; n", facts.Whole, "0.."},
		{"var n = 20; while d2 == 1 { n -= d6 }; n", facts.Whole, "..20"},
		{"def f = if d2 == 1 { 3 } else { 1 + f }; f", facts.Whole, "3.."},
	} {
		f, x := shown(t, test.source)
		if got := f.Of(x); got.Kinds != test.kinds || got.Bounds().String() != test.bounds {
			t.Errorf("%s has kinds %06b in %v, want %06b in %s", test.source, got.Kinds, got.Bounds(), test.kinds, test.bounds)
		}
	}
}

func TestTheCounterOfAForIsBounded(t *testing.T) {
	f, x := shown(t, "var last = 1; for i in 1..100 { last = i }; last")
	if got := f.Of(x).Bounds(); !got.Holds(interval.New(1, 100)) || !interval.New(1, 101).Holds(got) {
		t.Errorf("the counter is in %v, want 1..100, or one more", got)
	}
}

func TestSafeAndHarmless(t *testing.T) {
	for _, test := range []struct {
		source         string
		safe, harmless bool
	}{
		{"d6 + 2d8kh1", true, true},
		{"6 / d6", true, true},
		{"6 / (d6 - 1)", false, false},
		{"6 % dF", false, false},
		{"abs(6 / (d6 - 1))", true, false},
		{`d{1, "a"} + 1`, false, false},
		{"(d4)d6 > 3", true, true},
		{"(dF)d6 > 3", true, false},
		{"let i = d3; nth(3d6, i)", true, true},
		{"let i = d4; nth(3d6, i)", false, false},
		{"clamp(d6, d2, d2 + 1)", true, true},
		{"clamp(d6, d3, d2 + 1)", false, false},
		{"(d4, d4) + (d6, d6)", true, true},
		{"(d4, d4) + (d6, d6, d6)", false, false},
		{"def f = f; f > 1", true, false},
	} {
		f, x := shown(t, test.source)
		if safe, harmless := f.Safe(x), f.Harmless(x); safe != test.safe || harmless != test.harmless {
			t.Errorf("%s: safe is %t and harmless %t, want %t and %t", test.source, safe, harmless, test.safe, test.harmless)
		}
	}
}

func TestAHostGivesNumbersUnlessItIsVaried(t *testing.T) {
	host := &rule.Func{Name: "look", Host: true}
	main := oddstest.Check(t, "look(d6)", host).Main
	for _, varied := range []bool{false, true} {
		f := oddstest.Must(facts.Infer(nil, main, map[*rule.Func]bool{host: varied}))
		if text := val.Text("a"); f.Expects(host, text) != varied || f.Of(oddstest.Find[*ir.Apply](t, main)).Holds(text) != varied {
			t.Errorf("varied is %t, but whether a text is allowed for differs", varied)
		}
	}
}
