package runtime_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/dice/dice/runtime"
)

func poolOf(faces ...int) runtime.Value {
	return runtime.Pool(must(runtime.ValueOf(faces)).Members()...)
}

func TestAHostsPoolIsAPoolHoweverItArrives(t *testing.T) {
	deck := poolOf(7, 2, 2)
	env := must(withFunction("dealt", runtime.Function{Pure: true, Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
		return deck, nil
	}}).Define("defined", deck))
	for body, want := range map[string]string{
		"p":                            "11",
		"d1 + 2 * p":                   "23",
		"p == 11":                      "true",
		"size(p)":                      "3",
		"count(p, 2)":                  "2",
		"highest(p)":                   "7",
		"draw(3, p)":                   "11",
		"p has double":                 "true",
		"size(pool(p, d1))":            "4",
		"(p, 1)":                       "(11, 1)",
		"p d{1}":                       "11",
		"size(without(p, draw(1, p)))": "2",
		`"{p}"`:                        "11",
	} {
		rules := must(env.Load("rules", "def f(p) = "+body))
		inputs := runtime.Map{"p": deck, "f2": must(env.Formula(body)).Value()}
		for _, program := range []*runtime.Program{
			must(env.Compile(body, "p")), must(env.Compile("input p; " + body)), must(env.Compile("roll(f2)", "f2")),
			must(env.Compile("let p = dealt(); " + body)), must(env.Compile("let p = defined; " + body)),
			must(rules.Compile("f(p)", "p")), must(rules.Call("f", deck)),
		} {
			if got, err := bothReadings(t, program, inputs); got != want || err != nil {
				t.Errorf("%s by %q gave %s, %v; want %s", body, program, got, err, want)
			}
		}
	}
	drawn := exact(t, runtime.MustCompile("draw(2, deck)", "deck"), runtime.Map{"deck": deck})
	same(t, "a draw", probabilities(drawn), map[string]string{"4": "1/3", "9": "2/3"})
}

func TestAPoolAsAMemberIsItsFaces(t *testing.T) {
	same(t, "in a tuple", runtime.Tuple(poolOf(7, 2)).String(), "((2, 7))")
	same(t, "in a pool", runtime.Pool(poolOf(7, 2)).String(), "{(2, 7)}")
	same(t, "in JSON", string(must(json.Marshal(poolOf(7, 2, 2)))), "[2,2,7]")
}

func TestAPoolIsSavedExactly(t *testing.T) {
	for _, pool := range []runtime.Value{poolOf(), poolOf(-1, 1, 1), poolOf(1, 2, 3, 4, 5, 6, 7, 8, 9), runtime.Pool(runtime.Text("a"), runtime.Tuple(runtime.Int(1)))} {
		var loaded runtime.Value
		if err := loaded.UnmarshalText(must(pool.MarshalText())); err != nil || !loaded.Equal(pool) {
			t.Errorf("%s came back as %s, %v", pool, loaded, err)
		}
	}
	for _, text := range []string{"{1..9999999}", "{1: 9999999}", "{{1}}", "({1}, 2)", "{1, 2}kh1", "{d6}", "{3..1}"} {
		if err := new(runtime.Value).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%s loaded", text)
		}
	}
}

func TestAFunctionMaySeeAPoolsDice(t *testing.T) {
	env := withFunction("sixes", runtime.Function{Params: 2, Pure: true, Pools: true, Call: func(_ context.Context, args []runtime.Value) (runtime.Value, error) {
		if dice, ok := args[1].Faces(); ok {
			return runtime.Int(dice.Count(args[0])), nil
		}
		return runtime.Text("no dice"), nil
	}})
	program := must(env.Compile("let p = 2d6; sixes(6, p) > 0"))
	same(t, "a roll", scripted(t, program, nil, 6, 3).Value(), runtime.Bool(true))
	same(t, "the odds", probabilities(exact(t, program, nil)), map[string]string{"false": "25/36", "true": "11/36"})
	same(t, "of a total", probabilities(exact(t, must(env.Compile("sixes(6, 2d6 + 1)")), nil)), map[string]string{"no dice": "1"})
}
