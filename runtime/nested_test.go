package runtime_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

type inputFunc func(name string) (runtime.Value, bool)

func (f inputFunc) Input(name string) (runtime.Value, bool) { return f(name) }

// rolling returns a function of the host that rolls a program on a roller.
func rolling(roller *runtime.Roller, program **runtime.Program) runtime.Function {
	return runtime.Function{Call: func(ctx context.Context, _ []runtime.Value) (runtime.Value, error) {
		return roller.Value(ctx, *program, nil)
	}}
}

func TestAFunctionRollsOnTheRollerThatCallsIt(t *testing.T) {
	const rule = "let (a, b) = (d20, 3d6kh2)\nshow a\nshow (a, b, 2d{WEAPON}, highest(pool(d4, WEAPON)), d100)"
	for _, text := range []string{"2d6 + 3", "if d2 == 1 { d8! } else { 4d6kh3 + mean(d6) }"} {
		for seed := range uint64(20) {
			roller, twin, weapon := runtime.NewRoller(seed), runtime.NewRoller(seed), runtime.MustCompile(text)
			hosted := must(withFunction("weapon", rolling(roller, &weapon)).Compile(strings.ReplaceAll(rule, "WEAPON", "0 + weapon()")))
			written := runtime.MustCompile(strings.ReplaceAll(rule, "WEAPON", "0 + ("+text+")"))
			same(t, text, must(roller.Value(t.Context(), hosted, nil)).String(), must(twin.Value(t.Context(), written, nil)).String())
			same(t, text, must(roller.Roll(t.Context(), hosted, nil)).Value().String(), must(twin.Value(t.Context(), written, nil)).String())
		}
	}
}

func TestARollWithinARollHasItsOwnTraceAndVariables(t *testing.T) {
	roller := runtime.NewScriptedRoller(17, 2, 5, 3, 1)
	var inner runtime.Result
	env := withFunction("weapon", runtime.Function{Call: func(ctx context.Context, _ []runtime.Value) (_ runtime.Value, err error) {
		same(t, "the sides left", roller.Unused(), 4)
		_, inner, err = plainEnv().Exec(ctx, roller, "weapon", "let b = 2d6; b + 1", nil)
		return inner.Value(), err
	}})
	env, outer, err := env.Exec(t.Context(), roller, "rule", "let a = d20; a + weapon() + d4", nil)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the inner roll", inner.String(), "b + 1 = 8 (2d6 [2, 5])")
	same(t, "the outer roll", outer.String(), "a + weapon() + d4 = 28 (d20 [17], d4 [3])")
	same(t, "the last definition", lastDefinition(env), runtime.Definition{Name: "a", Source: "let a = {17}"})
	same(t, "the sides left", roller.Unused(), 1)
}

func lastDefinition(env *runtime.Env) runtime.Definition {
	all := env.Definitions()
	return all[len(all)-1]
}

func TestAnInputRollsOnTheRollerThatAsksForIt(t *testing.T) {
	// A half, or a default, takes a sum off its quick path, which must not ask again.
	for _, second := range []string{"d100", "d100 + 1/2", ""} {
		roller, twin := runtime.NewRoller(1), runtime.NewRoller(1)
		texts := map[string]string{"a": "d1000", "b": second}
		inputs := inputFunc(func(name string) (runtime.Value, bool) {
			if texts[name] == "" {
				return runtime.Value{}, false
			}
			return must(roller.Roll(t.Context(), runtime.MustCompile(texts[name]), nil)).Value(), true
		})
		program := runtime.MustCompile("input a\ninput b = 0\na + b + d20")
		written := runtime.MustCompile("d1000 + " + second + " + d20")
		for range 5 {
			same(t, second, must(roller.Value(t.Context(), program, inputs)).String(), must(twin.Value(t.Context(), written, nil)).String())
			same(t, second, must(roller.Roll(t.Context(), program, inputs)).Value().String(), must(twin.Value(t.Context(), written, nil)).String())
		}
	}
}

func TestASaveInTheMiddleOfARoll(t *testing.T) {
	roller, restored := runtime.NewRoller(1), new(runtime.Roller)
	save := must(withFunction("save", runtime.Function{Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
		return runtime.Value{}, restored.UnmarshalText(must(roller.MarshalText()))
	}}).Compile("d6 + save()"))
	must(roller.Value(t.Context(), must(withFunction("f", rolling(roller, &save)).Compile("d6 + f()")), nil))
	same(t, "the next rolls", nextRolls(t, restored), nextRolls(t, roller))
}

func TestRollsWithinRollsAreHeldToTheLimits(t *testing.T) {
	roller := runtime.NewRoller(1)
	var inner *runtime.Program
	env := must(runtime.NewEnv(runtime.Config{
		Limits: runtime.TightLimits(), Functions: map[string]runtime.Function{"f": rolling(roller, &inner)},
	}))
	for _, c := range []struct{ outer, inner, want string }{
		{"f()", "f()", "<expr>:1:1: f failed: <expr>:1:1: this roll passes the limit of 64 rolls within rolls"},
		{"f() + f() + d6", "6000d6", "<expr>:1:13: the run passes the limit of 10,000 dice"},
		{"for i in 1..99 { f() }; 1", "var n = 0; while n < 9999 { n += 1 }; n", "<expr>:1:1: the run passes the limit of 250,000 steps"},
	} {
		inner = must(env.Compile(c.inner))
		_, err := roller.Value(t.Context(), must(env.Compile(c.outer)), nil)
		same(t, c.outer, fault(t, err, runtime.ErrLimit).Error(), c.want)
	}

	sum := runtime.MustCompile("d6 + a", "a")
	var endless inputFunc
	endless = func(string) (runtime.Value, bool) { return must(roller.Value(t.Context(), sum, endless)), true }
	_, err := roller.Value(t.Context(), sum, endless)
	same(t, "an endless input", errors.Is(err, runtime.ErrLimit), true)
	must(roller.Value(t.Context(), sum, runtime.Map{"a": runtime.Int(1)}))
}

func TestAPanicOfInputsIsAnError(t *testing.T) {
	broken := errors.New("no sheet")
	inputs := inputFunc(func(string) (runtime.Value, bool) { panic(broken) })
	for _, text := range []string{"d6 + str", "d6 * str"} {
		program, roller := runtime.MustCompile(text, "str"), runtime.NewRoller(1)
		_, valueErr := roller.Value(t.Context(), program, inputs)
		_, rollErr := roller.Roll(t.Context(), program, inputs)
		_, oddsErr := program.Odds(t.Context(), inputs, nil)
		for _, err := range []error{valueErr, rollErr, oddsErr} {
			same(t, text, fault(t, err, runtime.ErrHost).Error(), "<expr>:1:6: the input str panicked: no sheet")
			same(t, "its cause", errors.Is(err, broken), true)
		}
		same(t, "the rolls afterwards", nextRolls(t, roller), nextRolls(t, runtime.NewRoller(1)))
	}
}

func TestNils(t *testing.T) {
	same(t, "Rat(nil)", runtime.Rat(nil).String(), "0")

	env, result, err := plainEnv().Exec(t.Context(), nil, "line", "let a = 3d1; a", nil)
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the result with no roller", result.String()+"; "+lastDefinition(env).Source, "a = 3 (3d1 [1, 1, 1]); let a = {1: 3}")
	if first := nextRolls(t, nil); first == nextRolls(t, nil) {
		t.Error("a nil roller repeats itself")
	}

	for _, program := range []*runtime.Program{nil, {}} {
		_, err = runtime.NewRoller(1).Value(t.Context(), program, nil)
		same(t, "the error", fault(t, err, runtime.ErrRun).Message, "there is no program")
	}
}

func TestFiguresInANestedRollCountTowardsTheRun(t *testing.T) {
	roller := runtime.NewRoller(1)
	var inner *runtime.Program
	env := formulaEnv(t, runtime.Config{Limits: runtime.TightLimits(), Functions: map[string]runtime.Function{
		"weigh": {Call: func(ctx context.Context, _ []runtime.Value) (runtime.Value, error) {
			return roller.Value(ctx, inner, nil)
		}},
	}})
	inner, err := env.Compile("let n = d100000; mean(d100 * d100 + n)")
	if err != nil {
		t.Fatal(err)
	}
	outer, err := env.Compile("for i in 1..300 { let x = weigh() }; 1")
	if err == nil {
		_, err = roller.Value(t.Context(), outer, nil)
	}
	if !errors.Is(err, runtime.ErrLimit) {
		t.Errorf("got %v, want a limit", err)
	}
}
