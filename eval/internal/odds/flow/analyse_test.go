package flow_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/oddstest"
)

func graphs(t *testing.T, source string) []*flow.Graph {
	t.Helper()
	return oddstest.Must(flow.Results(oddstest.Budget(t), oddstest.Form(t, source)))
}

// demandOnN returns what is demanded of the first value that is assigned to n.
func demandOnN(t *testing.T, source string) string {
	t.Helper()
	for _, g := range flow.Reach(graphs(t, source)[0]) {
		for _, in := range g.Code {
			if v := g.Vars; in.Op == flow.Assign && v[in.Store.Slot] != nil && v[in.Store.Slot].Name == "n" {
				return in.Store.Demand.String()
			}
		}
	}
	t.Fatalf("%s assigns nothing to n", source)
	return ""
}

func TestDemandsOfExpressions(t *testing.T) {
	for _, test := range []struct{ n, uses, want string }{
		{"d20", "1", "nothing"},
		{"d20", "n", "all"},
		{"d20", "n >= 10", "clamped to 9..10"},
		{"d20", "n > 10", "clamped to 10..11"},
		{"d20", "n == 10", "clamped to 9..11"},
		{"d20", "n in 6..9", "clamped to 5..10, 6..9 alike"},
		{"d20", "n + d4 >= 10", "clamped to 5..9"},
		{"d20", "30 - n >= 20", "clamped to 10..11"},
		{"d20", "2 * n >= 10", "clamped to 4..5"},
		{"d20", "min(n, 5)", "clamped to ..5"},
		{"d20", "max(n - 3, 0)", "clamped to 3.."},
		{"d20", "n > 5; n > 15", "clamped to 5..16, 6..15 alike"},
		{"d20", "(n * 2 + d6) % 3", "modulo 3"},
		{"d20", "n % 4; n % 6", "modulo 12"},
		{"d20", "n % 4; n > 6", "all"},
		{"d20", "n / 2 % 3", "all"},
		{"d20", "let unread = n + 1", "nothing"},
		{"d20", "let unread = 1 / (n - 1)", "all"}, // it may still fail
		{"d20", "def f(m) { let r = d4; m + r + r >= 15 }; f(n)", "clamped to 6..13"},
		{"(a: d20, b: d20)", "n.b > 10", "(nothing; clamped to 10..11)"},
		{"(a: d20, b: d20)", "n.a; n.b % 2", "(all; modulo 2)"},
		{"5d10", "count(n, >=8)", "each face clamped to 7..8"},
		{"5d10", "nth(n, 2) > 5", "each face clamped to 5..6"},
		{"(d4)d10", "size(n)", "each face nothing"},
		{"5d10", "n has double", "all"},
	} {
		// The show in between keeps the normal form from doing without n.
		if got := demandOnN(t, "let n = "+test.n+"; show 0; "+test.uses); got != test.want {
			t.Errorf("with n = %s, %s demands %s, want %s", test.n, test.uses, got, test.want)
		}
	}
}

func TestDemandsThroughLoops(t *testing.T) {
	const counts = "def f { var n = 0; while d6 > 1 { n += 1 }; n }; "
	for source, want := range map[string]string{
		counts + "f":               "all",
		counts + "f >= 10":         "clamped to ..10",
		counts + "f % 2":           "modulo 2",
		counts + "mean(2 * f + 1)": "a reward for the mean",
		counts + "variance(f)":     "a reward for the variance",
		counts + "mean(f ^ 2)":     "all",
		"def f { var n = 0; while d6 > 1 { n += 1 }; n * n }; mean(f)":                                "all",
		"var n = 20; while n > 0 { n -= d6 }; 1":                                                      "clamped to 0..",
		"var m = 0; var n = 0; while abs(m - n) < 2 { if d2 == 1 { m += 1 } else { n += 1 } }; m > n": "a difference",
	} {
		if got := demandOnN(t, source); got != want {
			t.Errorf("%s demands %s, want %s", source, got, want)
		}
	}
}

func TestResultsAreFoundApartOnlyForValuesWithNoBound(t *testing.T) {
	const fight = "var n = 0; var hp = 9; while hp > 0 { hp -= d6 - 1; n += 1 }; "
	for source, want := range map[string][][]string{
		"let r = d6; r; r > 3":    {{"r", "r > 3"}},
		fight + "hp; n > 3":       {{"hp", "n > 3"}},
		fight + "n; n + 1":        {{"n", "n + 1"}},
		fight + "hp; n; n > 3":    {{"hp", "n > 3"}, {"n"}},
		"let r = d6!; r; d4; -r ": {{"r", "-r"}, {"d4"}},
	} {
		var got [][]string
		for _, g := range graphs(t, source) {
			var found []string
			for _, in := range g.Code {
				if in.Op == flow.Show && in.X != nil {
					found = append(found, ir.LabelText(in.Label.Node.(*ir.Const).Value))
				}
			}
			got = append(got, found)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", source, diff)
		}
	}
}

func TestSummaries(t *testing.T) {
	type summary struct{ Reads, Adds, Rewards, Only string }
	for body, want := range map[string]*summary{
		"if a > 3 { b += d6 }; a + b":                {Reads: "a", Adds: "b", Only: "b"},
		"if a > 3 { b = b * 2 }; a + b":              {Reads: "ab", Only: "b"},
		"if d2 == 1 { a += 1; b -= 1 }; a * b":       {Adds: "ab"},
		"while a > 0 { a -= d2 - 1; b += 1 }; b + a": {Reads: "a", Adds: "b", Rewards: "b"},
		"if a > b { return 1 }; a + b":               nil, // it changes nothing
	} {
		var got *summary
		for _, g := range flow.Reach(graphs(t, "def f { var a = d6; var b = d6; "+body+" }; mean(f)")[0]) {
			names := func(slots ...int) (text string) {
				for _, slot := range slots {
					text += g.Vars[slot].Name
				}
				return text
			}
			i := slices.IndexFunc(g.Code, func(in flow.Instr) bool { return in.Op == flow.Enter })
			if i < 0 || g.Code[i].Summary == nil {
				continue
			}
			s := g.Code[i].Summary
			got = &summary{Reads: names(s.Reads...), Adds: names(s.Adds...)}
			for _, reward := range s.Rewards {
				got.Rewards += names(reward.Slot)
			}
			if s.Only != nil {
				got.Only = names(s.Only.Slot)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", body, diff)
		}
	}
}
