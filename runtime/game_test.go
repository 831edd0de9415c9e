package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/big"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/examples"
	"github.com/dice/dice/runtime"
)

const reroll = "def reroll {\n  let r = d6\n  if choose(\"keep\", \"again\") == \"again\" { d6 } else { r }\n}\n"

func compileUnder(t *testing.T, config runtime.Config, source string) *runtime.Program {
	t.Helper()
	env, err := runtime.NewEnv(config)
	if err != nil {
		t.Fatal(err)
	}
	program, err := env.Compile(source)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func pigScript(t *testing.T) string {
	t.Helper()
	script, err := fs.ReadFile(examples.Scripts, "pig.dice")
	if err != nil {
		t.Fatal(err)
	}
	return string(script)
}

func TestAChooserSeesTheChoice(t *testing.T) {
	var seen string
	roller := runtime.NewScriptedRoller(2, 5)
	roller.SetChooser(func(_ context.Context, c runtime.Choice) (int, error) {
		r, _ := c.Variable("r")
		_, unknown := c.Variable("s")
		seen = fmt.Sprintln(c.Options, c.Opposed, c.Best, c.Text, c.Line, c.Column, c.Trace(), r, unknown)
		return 1, nil
	})
	v, err := roller.Value(t.Context(), runtime.MustCompile(reroll+"reroll"), nil)
	if want := "[keep again] false -1 choose(\"keep\", \"again\") 3 6 [d6 [2]] 2 false\n"; seen != want || v.String() != "5" || err != nil {
		t.Errorf("the chooser saw %q, want %q; the roll gave %v, %v", seen, want, v, err)
	}
}

// A host may test its chooser with a Choice of its own making.
func TestAChoiceOutsideARunHasNoVariables(t *testing.T) {
	for name := range (runtime.Choice{}).Variables() {
		t.Errorf("it has %s", name)
	}
}

func TestAChooserThatFails(t *testing.T) {
	resigns := errors.New("resigned")
	for _, c := range []struct {
		chooser runtime.Chooser
		kind    error
		message string
	}{
		{nil, runtime.ErrRun, "nobody to make this choice"},
		{func(context.Context, runtime.Choice) (int, error) { return 0, resigns }, resigns, "the chooser failed: resigned"},
		{func(context.Context, runtime.Choice) (int, error) { panic("lost") }, runtime.ErrHost, "the chooser panicked: lost"},
		{func(context.Context, runtime.Choice) (int, error) { return 2, nil }, runtime.ErrHost, "the index 2 for 2 options"},
		{runtime.ScriptedChooser(), runtime.ErrHost, "too few options"},
		{runtime.ScriptedChooser(runtime.Int(7)), runtime.ErrHost, "7 is not among the options"},
	} {
		roller := runtime.NewRoller(1)
		roller.SetChooser(c.chooser)
		_, err := roller.Roll(t.Context(), runtime.MustCompile(reroll+"reroll"), nil)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), ":3:6: ") || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %q", err, c.message)
		}
		if _, err := roller.Roll(t.Context(), runtime.MustCompile(reroll+"maximize(reroll)"), nil); err != nil {
			t.Errorf("after %q: %v", c.message, err)
		}
	}
}

func TestAGivenDoesNotAskAgain(t *testing.T) {
	roller := runtime.NewScriptedRoller(1)
	roller.SetChooser(runtime.ScriptedChooser(runtime.Int(1)))
	_, err := roller.Roll(t.Context(), runtime.MustCompile("let r = choose(1, 2) + d6\ngiven r > 2\nr"), nil)
	if err == nil || !strings.Contains(err.Error(), ":2:1: this given would undo a choice") {
		t.Errorf("got %v", err)
	}
}

func TestASeedAndTheChoicesReplayAGame(t *testing.T) {
	pig, inputs := runtime.MustCompile(pigScript(t)), runtime.Map{"goal": runtime.Int(15)}
	var taken []runtime.Value
	first, second := runtime.NewRoller(5), runtime.NewRoller(5)
	first.SetChooser(func(_ context.Context, c runtime.Choice) (int, error) {
		if c.Opposed || c.Best < 0 {
			t.Errorf("asked for %+v", c)
		}
		taken = append(taken, c.Options[1-c.Best])
		return 1 - c.Best, nil
	}, runtime.SeatChoose)
	played, err := first.Roll(t.Context(), pig, inputs)
	second.SetChooser(runtime.ScriptedChooser(taken...), runtime.SeatChoose)
	replayed, replayErr := second.Roll(t.Context(), pig, inputs)
	if diff := cmp.Diff(played.Trace, replayed.Trace); diff != "" || taken == nil || errors.Join(err, replayErr) != nil {
		t.Errorf("%d choices; errors %v, %v:\n%s", len(taken), err, replayErr, diff)
	}
}

func TestAChoiceInJSON(t *testing.T) {
	const want = `{"results":[{"label":"minimize(oppose(1..3))","value":3,"text":"3"}],` +
		`"dice":[{"term":"oppose(1..3)","faces":[{"value":3}],"options":[1,2,3],"opposed":true}]}`
	result, _ := runtime.Roll("minimize(oppose(1..3))")
	var loaded runtime.Result
	err := json.Unmarshal([]byte(want), &loaded)
	for _, r := range []runtime.Result{result, loaded} {
		if got, _ := json.Marshal(r); string(got) != want || err != nil {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestGoroutinesShareOneSolution(t *testing.T) {
	var calls atomic.Int64
	worth := runtime.Function{Params: 1, Pure: true, Call: func(_ context.Context, args []runtime.Value) (runtime.Value, error) {
		calls.Add(1)
		return args[0], nil
	}}
	// Best play never takes the option that calls the host, so only solving does.
	const script = "input n = 3; maximize(if choose(true, false) { -worth(d(n)) } else { 1 })"
	config := runtime.Config{Functions: map[string]runtime.Function{"worth": worth}}
	rollAll := func(goroutines int) int64 {
		calls.Store(0)
		program := compileUnder(t, config, script)
		var all sync.WaitGroup
		for range goroutines {
			all.Go(func() {
				for _, n := range []int{50, 60, 50} {
					if _, err := new(runtime.Roller).Value(t.Context(), program, runtime.Map{"n": runtime.Int(n)}); err != nil {
						t.Error(err)
					}
				}
			})
		}
		all.Wait()
		return calls.Load()
	}
	if one, many := rollAll(1), rollAll(8); one == 0 || many != one {
		t.Errorf("solving called the host %d times for one goroutine, and %d for eight", one, many)
	}
}

func TestAFaultOfTheRulesIsTheSameInEveryRun(t *testing.T) {
	program := must(plainEnv().Compile("def f = maximize(d{choose(1, 2), 3})\nf"))
	for run := range 3 {
		_, err := runtime.NewRoller(1).Roll(t.Context(), program, nil)
		if placed, ok := errors.AsType[*runtime.Error](err); !ok || len(placed.Calls) != 1 {
			t.Fatalf("run %d gave %#v", run, err)
		}
	}
}

func TestAHostThatStraysFromItsStandIn(t *testing.T) {
	give := func(n int) func(context.Context, []runtime.Value) (runtime.Value, error) {
		return func(context.Context, []runtime.Value) (runtime.Value, error) { return runtime.Int(n), nil }
	}
	config := runtime.Config{Functions: map[string]runtime.Function{"wind": {Call: give(9), StandIn: give(1)}}}
	_, err := runtime.NewRoller(1).Roll(t.Context(), compileUnder(t, config, "maximize(wind() == choose(1..9))"), nil)
	if err == nil || !strings.Contains(err.Error(), "no move is known to be best") {
		t.Errorf("got %v", err)
	}
}

func TestAdvice(t *testing.T) {
	for source, want := range map[string]string{
		"maximize(10 + if choose(1..4) < 3 { d6 } else { 4 })":                       "3:14 4:14 1:27/2 2:27/2",
		"minimize(choose({1}) + choose(3, 1, 2))":                                    "1:2 2:3 3:4",
		"maximize(d6 > oppose(1, 5, 3))":                                             "this game does not start with one",
		"def f { let n = oppose(1, 5, 3); d6 > n }; maximize(f)":                     "5:1/6 3:1/2 1:5/6",
		"maximize(if true { d6 } else { choose(1, 2) })":                             "",
		"maximize(choose({3}) + d6)":                                                 "3:13/2",
		"def f { let n = choose({3}); d6 > n and choose(true, false) }; maximize(f)": "3:1/2",
		"let r = d6; maximize(choose(r, 3))":                                         "this is rolled first",
		"mean(maximize(choose(1, 2)))":                                               "there is no game to advise on",
		"def f { var s = 5; s += choose(1, 2); s }; maximize(-f)":                    "1:-6 2:-7",
	} {
		advice, err := runtime.MustCompile(source).Advise(t.Context(), nil)
		var got []string
		for _, option := range advice.Options {
			got = append(got, fmt.Sprint(option.Value, ":", option.Mean.RatString()))
		}
		if err == nil && strings.Join(got, " ") != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, %v; want %s", source, got, err, want)
		}
	}
}

func TestPlayThatIsOnlyNearTheBest(t *testing.T) {
	const exact = 52242776064.0 / 91990525991 // of Pig to 30, by dynamic programming in fractions
	config, inputs := runtime.Config{Limits: runtime.Limits{OddsWork: 400_000_000}}, runtime.Map{"goal": runtime.Int(30)}
	results, err := compileUnder(t, config, pigScript(t)+"mean(maximize(pig))\nd6!").Odds(t.Context(), inputs, nil)
	if err != nil {
		t.Fatal(err)
	}
	wins, rest := results[0].P(runtime.Bool(true)), results[0].Remaining()
	least, _ := wins.Float64()
	most, _ := new(big.Rat).Add(wins, rest).Float64()
	if !results[0].NearBest() || results[0].Method() != runtime.Truncated || least > exact || most < exact || math.Abs(most-least) > 1e-12 {
		t.Errorf("the odds are %v, from %v to %v", results[0].Method(), least, most)
	}
	if mean, _ := results[1].Outcome(0); results[1].Text(mean) != "≈0.567915" || !results[1].NearBest() || results[2].NearBest() {
		t.Errorf("the mean is %s; near the best: %v, %v", results[1].Text(mean), results[1].NearBest(), results[2].NearBest())
	}
}

func TestWhatIsMadeOfPlayThatIsOnlyNear(t *testing.T) {
	config, inputs := runtime.Config{Limits: runtime.Limits{OddsWork: 150_000_000}}, runtime.Map{"goal": runtime.Int(20)}
	odds := func(use string) ([]*runtime.Odds, error) {
		return compileUnder(t, config, strings.Replace(pigScript(t), "show", "#", 1)+use).Odds(t.Context(), inputs, nil)
	}
	// The gamble is better by a hair, so the median of best play is 0. Near play keeps the stake.
	const hair = "def g { let stake = if pig { 2 } else { 1 }; if choose(true, false) { stake } else { d{0, 0, 3 * stake + 1/10^18} } }\n"
	for _, use := range []string{
		"chance(maximize(pig)) * 2", "maximize(choose(0, 1) + maximize(pig))",
		hair + "median(maximize(g))", hair + "let f = formula(maximize(g)); quantile(roll(f), 1/3)", hair + "median(maximize(g) d6!)",
	} {
		if _, err := odds(use); err == nil || !strings.Contains(err.Error(), "too many positions for exact play") {
			t.Errorf("%s: got %v", use, err)
		}
	}
	if results, err := odds("def k(big) = if big { maximize(pig) } else { d6! }; mean(k(true)); median(k(false))"); err != nil || results[1].P(runtime.Int(3)).Sign() == 0 {
		t.Errorf("a median that has no part in the game is not 3, with the error %v", err)
	}
	if results, err := odds("given maximize(pig); d2"); err != nil || !results[0].NearBest() {
		t.Errorf("a given on the game is not marked as near, with the error %v", err)
	}
}

func TestTooManyPositions(t *testing.T) {
	const turn = "def turn { var pot = 0; while choose(true, false) { if d6 == 1 { return 0 }; pot += d6 }; pot }\n"
	for _, use := range []string{"maximize(turn)", "mean(maximize(turn))"} {
		program := compileUnder(t, runtime.Config{Limits: runtime.TightLimits()}, turn+use)
		_, oddsErr := program.Odds(t.Context(), nil, nil)
		_, rollErr := runtime.NewRoller(1).Roll(t.Context(), program, nil)
		for _, err := range []error{oddsErr, rollErr} {
			if !errors.Is(err, runtime.ErrLimit) || !strings.Contains(err.Error(), "too many positions") || !strings.Contains(err.Error(), "pot has too many values") {
				t.Errorf("%s: got %v", use, err)
			}
		}
	}
}
