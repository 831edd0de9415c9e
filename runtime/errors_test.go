package runtime_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

// try compiles and rolls a file, and then asks for its exact odds.
func try(ctx context.Context, env *runtime.Env, text string) error {
	program, err := env.CompileFile("game.dice", text)
	if err != nil {
		return err
	}
	if _, err := runtime.NewRoller(1).Roll(ctx, program, nil); err != nil {
		return err
	}
	_, err = program.Odds(ctx, nil, &runtime.OddsOptions{Estimate: runtime.EstimateNever})
	return err
}

func TestKindsOfError(t *testing.T) {
	kinds := []error{
		runtime.ErrSyntax, runtime.ErrIncomplete, runtime.ErrRun, runtime.ErrLimit,
		runtime.ErrInexact, runtime.ErrCanceled, runtime.ErrHost,
	}
	for _, tt := range []struct {
		text  string
		kinds []error
		want  string
		hint  string // a part of it
	}{
		{"let bonus = 1\n\"é\" == bonsu", []error{runtime.ErrSyntax}, `game.dice:2:8: unknown name "bonsu"`, `did you mean "bonus"?`},
		{"1\n6d10>=7", []error{runtime.ErrSyntax}, "game.dice:2:5: >= touches several dice", "6d10c>=7"},
		{"1\nmax(d6,", []error{runtime.ErrSyntax, runtime.ErrIncomplete}, "game.dice:2:", ""},
		{"input ac\nd20 >= ac", []error{runtime.ErrRun}, "game.dice:1:7: ", "ac"},
		{"let n = 0\nd6 / n", []error{runtime.ErrRun}, "game.dice:2:4: division by zero", ""},
		{"1\n1 + 2000000d6", []error{runtime.ErrLimit}, "game.dice:2:5: this pool passes the limit of 1,000,000 dice", ""},
		{"1\n1 + 100000d100000", []error{runtime.ErrLimit, runtime.ErrInexact}, "game.dice:2:", "estimate"},
		{"1\n1 + fail()", []error{runtime.ErrHost}, "game.dice:2:5: fail failed: no luck", ""},
		{"1\n1 + quit()", []error{runtime.ErrCanceled}, "game.dice:2:5: ", ""},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		env := must(runtime.NewEnv(runtime.Config{Functions: map[string]runtime.Function{
			"fail": {Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
				return runtime.Value{}, errors.New("no luck")
			}},
			"quit": {Call: func(ctx context.Context, _ []runtime.Value) (runtime.Value, error) {
				cancel()
				return runtime.Value{}, ctx.Err()
			}},
		}}))
		err := try(ctx, env, tt.text)
		cancel()
		for _, kind := range kinds {
			if got := errors.Is(err, kind); got != slices.Contains(tt.kinds, kind) {
				t.Errorf("%q: errors.Is(%v, %q) is %t", tt.text, err, kind, got)
			}
		}
		e := fault(t, err, tt.kinds[0])
		if !strings.HasPrefix(e.Error(), tt.want) || !strings.Contains(e.Hint, tt.hint) {
			t.Errorf("%q: got %q with the hint %q, want %q with %q", tt.text, e, e.Hint, tt.want, tt.hint)
		}
		same(t, "the excerpt", e.Excerpt, strings.Split(tt.text, "\n")[e.Line-1])
	}
}

func TestEachLimitCanBeSet(t *testing.T) {
	for _, tt := range []struct {
		limits runtime.Limits
		text   string
	}{
		{runtime.Limits{Source: 10}, "1 + 2 + 3 + 4"},
		{runtime.Limits{Nesting: 3}, "((((d6))))"},
		{runtime.Limits{Dice: 10}, "6d6 + 5d8"},
		{runtime.Limits{Steps: 100}, "var n = 0; while n < 1000 { n += 1 }; n"},
		{runtime.Limits{Memory: 1000}, "size(unique({1..1000}))"},
		{runtime.Limits{Calls: 5}, "def f(n) = if n == 0 { 0 } else { 1 + f(n - 1) }; f(9)"},
		{runtime.Limits{NumberBits: 100}, "d2^200 + 2^200"},
		{runtime.Limits{TextBytes: 5}, `"{d6}23456"`},
		{runtime.Limits{Results: 2}, "d4; d6; d8"},
		{runtime.Limits{OddsWork: 1000}, "100d100"},
		{runtime.Limits{OddsMemory: 1000}, "100d100"},
	} {
		if err := try(t.Context(), plainEnv(), tt.text); err != nil {
			t.Errorf("under the default limits: %v", err)
		}
		err := try(t.Context(), must(runtime.NewEnv(runtime.Config{Limits: tt.limits})), tt.text)
		if !errors.Is(err, runtime.ErrLimit) {
			t.Errorf("%q under %+v: got %v, want ErrLimit", tt.text, tt.limits, err)
		}
	}
}

func TestLimitsHoldWithoutATrace(t *testing.T) {
	for _, limits := range []runtime.Limits{{Dice: 100}, {Steps: 100}} {
		program := must(must(runtime.NewEnv(runtime.Config{Limits: limits})).Compile("50000d6 + 2"))
		if _, err := runtime.NewRoller(1).Value(t.Context(), program, nil); !errors.Is(err, runtime.ErrLimit) {
			t.Errorf("under %+v: got %v, want ErrLimit", limits, err)
		}
	}
}

func TestTightLimits(t *testing.T) {
	env := must(runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()}))
	for _, text := range []string{"4d6kh3", "40d6 + 100", "20d10!c>=8", "5d6 has straight(4)", attackScript} {
		if err := try(t.Context(), env, text); err != nil {
			t.Errorf("a roll for a table: %v", err)
		}
	}
	for _, text := range []string{
		"100000d6", "9^9^9", strings.Repeat("1+", 2000) + "1", "def f = 1 + f; f",
		"var n = 0; while n < 10^6 { n += d2 }; n", "for n in 1..100 { show n }", "1000d1000",
	} {
		if err := try(t.Context(), env, text); !errors.Is(err, runtime.ErrLimit) {
			t.Errorf("%.40q: got %v, want ErrLimit", text, err)
		}
	}
}

func TestRollerWorksAfterAnError(t *testing.T) {
	roller := runtime.NewScriptedRoller(1, 2, 3)
	_, err := roller.Roll(t.Context(), runtime.MustCompile("def f(n) = 1 / (n - 1); show 7; f(d6)"), nil)
	same(t, "the error", fault(t, err, runtime.ErrRun).Message, "division by zero")
	same(t, "the next roll", must(roller.Roll(t.Context(), runtime.MustCompile("2d6"), nil)).String(), "2d6 [2, 3] = 5")
}

func TestMustCompilePanicsWithTheError(t *testing.T) {
	defer func() {
		err, _ := recover().(error)
		same(t, "the line at fault", fault(t, err, runtime.ErrSyntax).Excerpt, "2d6 +")
	}()
	runtime.MustCompile("2d6 +")
}
