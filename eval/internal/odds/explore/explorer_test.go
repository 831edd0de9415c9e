package explore_test

import (
	"math/big"
	"strings"
	"testing"

	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

const precision = 20

// run returns the last result of a source, and how many states there were in all.
func run(t *testing.T, source string) (_ *table.Table, states int64, _ error) {
	t.Helper()
	form, profile := oddstest.Form(t, source), new(explore.Profile)
	config := explore.Config{
		Limits: oddstest.Limits(), Budget: oddstest.Budget(t), Facts: form.Facts, Precision: precision,
		Probe: func() error { return nil }, Profile: profile,
	}
	shown, _, err := explore.New(t.Context(), config).Results(oddstest.Must(flow.Results(nil, form))[0])
	if err != nil {
		return nil, 0, err
	}
	for _, cost := range profile.Costs {
		states += cost.States
	}
	return shown[len(shown)-1].Table, states, nil
}

// heads counts the flips of a coin before its first tail: n with the chance 2^-(n+1).
const heads = "def heads { var n = 0; while d2 == 1 { n += 1 }; n }; "

// Each bound leaves room for the engine to change, but not for a state for every value.
func TestExactOddsFromFewStates(t *testing.T) {
	for _, test := range []struct {
		name, source, want string
		most               int64
	}{
		{"a counter that is compared", heads + "heads >= 10", "false: 1023/1024, true: 1/1024", 25},
		{"its remainder", heads + "heads % 3", "0: 4/7, 1: 2/7, 2: 1/7", 10},
		{"its mean", heads + "mean(1000 * heads)", "1000: 1", 10},
		{"its variance", heads + "variance(heads)", "2: 1", 10},
		{"a counter that is not read", "var n = 0; var r = 0; while r < 5 { r = d6; n += 1 }; r", "5: 1/2, 6: 1/2", 10},
		{"a tail call", "def f = if d6 == 6 { true } else if d6 == 6 { false } else { f }; f", "false: 5/11, true: 6/11", 10},
		{
			// Two points in a row decide it, and their odds are 2² to 1.
			"a lead of two", "var a = 0; var b = 0; while abs(a - b) < 2 { if d3 > 1 { a += 1 } else { b += 1 } }; a > b",
			"false: 1/5, true: 4/5", 20,
		},
		{"a sum that is not looked at", "var n = 0; for i in 1..9 { n += d100 }; n > 454", "false: 1/2, true: 1/2", 20},
		{
			// Of 6^12 rolls, 5^12 have no 6 and as many no 1, and 4^12 have neither.
			"two questions about a pool", "let p = 12d6; any(p, 6) and any(p, 1)", "false: 235752017/1088391168, true: 852639151/1088391168", 10,
		},
		{
			// No face comes twice in 8! of 8^8 rolls.
			"a pool that is scored face by face", "let p = 8d8; var most = 0; for n in 1..8 { most = max(most, keep(p, n) / n) }; most == 1",
			"false: 130757/131072, true: 315/131072", 200,
		},
		{"a given", "let p = 2d6; given p has 6; p has double", "false: 10/11, true: 1/11", 10},
	} {
		got, states, err := run(t, test.source)
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		} else if oddstest.Odds(got) != test.want || states > test.most {
			t.Errorf("%s: got %s from %d states, want %s from at most %d", test.name, oddstest.Odds(got), states, test.want, test.most)
		}
	}
}

func TestACounterWithNoBoundIsFollowedToThePrecision(t *testing.T) {
	got, _, err := run(t, heads+"heads")
	if err != nil {
		t.Fatal(err)
	}
	if missing := got.Missing(); missing.Sign() <= 0 || missing.Cmp(big.NewRat(1, 1<<precision)) > 0 {
		t.Errorf("%v is left out", missing)
	}
	for i, v := range got.Values() {
		chance := val.Rat(new(big.Rat).SetFrac(&got.Weights()[i], got.Den()))
		if v != val.Int(int64(i)) || !val.Same(chance, val.Power(val.Int(2), int64(-i-1))) {
			t.Errorf("outcome %d is %v, with the chance %v", i, v, chance)
		}
	}
}

func TestFaultsOnAnyPath(t *testing.T) {
	for source, want := range map[string]string{
		"let unread = 1 / (d100 - 100); 1":                "division by zero",
		heads + "1 / (min(heads, 30) - 30)":               "division by zero",
		"var r = d6; while r == 6 { r = r * d1 }; r":      "may never end",
		"def f(n) = if n == 6 { f(n) } else { n }; f(d6)": "may never end",
	} {
		if _, _, err := run(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want %q", source, err, want)
		}
	}
}
