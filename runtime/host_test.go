package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

var twice = runtime.Function{Params: 1, Pure: true, Call: func(_ context.Context, args []runtime.Value) (runtime.Value, error) {
	n, _ := args[0].Int()
	return runtime.Int(2 * n), nil
}}

func withFunction(name string, f runtime.Function) *runtime.Env {
	return must(runtime.NewEnv(runtime.Config{Functions: map[string]runtime.Function{name: f}}))
}

func withEvent(name string, e runtime.Event) *runtime.Env {
	return must(runtime.NewEnv(runtime.Config{Events: map[string]runtime.Event{name: e}}))
}

func TestPureFunction(t *testing.T) {
	env := withFunction("twice", twice)
	program := must(env.Compile("twice(2d2)"))
	same(t, "the roll", scripted(t, program, nil, 1, 2).Value(), runtime.Int(6))
	same(t, "the odds", probabilities(exact(t, program, nil)), map[string]string{"4": "1/4", "6": "1/2", "8": "1/4"})
	for _, text := range []string{"twice(1, 2)", "def f { twice(1); 2 }"} {
		if _, err := env.Compile(text); !errors.Is(err, runtime.ErrSyntax) {
			t.Errorf("%s: got %v, want a syntax error", text, err)
		}
	}
}

func TestEffectfulFunction(t *testing.T) {
	var said []string
	env := withFunction("say", runtime.Function{Params: -1, Call: func(_ context.Context, args []runtime.Value) (runtime.Value, error) {
		said = append(said, fmt.Sprint(args))
		return runtime.Value{}, nil
	}})
	program := must(env.Compile(`def turn { say("begin"); let r = d6; say("rolled", r); r }; turn`))
	same(t, "calls while compiling", said, nil)

	for _, policy := range []runtime.EstimatePolicy{runtime.EstimateIfNeeded, runtime.EstimateNever, runtime.EstimateAlways} {
		_, err := program.Odds(t.Context(), nil, &runtime.OddsOptions{Estimate: policy})
		same(t, "the refusal", fault(t, err, runtime.ErrInexact).Message, "odds cannot call say, which has effects")
	}
	if _, err := env.Roll(t.Context(), "mean(say(d6))"); !errors.Is(err, runtime.ErrInexact) {
		t.Errorf("an effect within mean: got %v, want ErrInexact", err)
	}
	same(t, "calls by the odds", said, nil)

	scripted(t, program, nil, 4)
	same(t, "calls by a roll", said, []string{"[begin]", "[rolled 4]"})
}

func TestFunctionIsGivenTheContext(t *testing.T) {
	type key struct{}
	env := withFunction("player", runtime.Function{Call: func(ctx context.Context, _ []runtime.Value) (runtime.Value, error) {
		return runtime.Text(fmt.Sprint(ctx.Value(key{}))), nil
	}})
	ctx := context.WithValue(t.Context(), key{}, "red")
	same(t, "the player", must(env.Roll(ctx, "player()")).Value(), runtime.Text("red"))
}

func TestHostFailures(t *testing.T) {
	broken := errors.New("no such spell")
	for _, tt := range []struct {
		fail    func() error
		message string
		cause   error
	}{
		{func() error { return broken }, "cast failed: no such spell", broken},
		{func() error { panic(broken) }, "cast panicked: no such spell", broken},
		{func() error { panic(42) }, "cast panicked: 42", runtime.ErrHost},
	} {
		function := withFunction("cast", runtime.Function{Params: 1, Pure: true, Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
			return runtime.Value{}, tt.fail()
		}})
		event := withEvent("cast", runtime.Event{Holds: func(context.Context, runtime.Faces, []runtime.Value) (bool, error) {
			return false, tt.fail()
		}})
		for _, env := range []*runtime.Env{function, event} {
			program := must(env.Compile("1 + cast(2d6)"))
			_, rollErr := runtime.NewRoller(1).Roll(t.Context(), program, nil)
			_, oddsErr := program.Odds(t.Context(), nil, nil)
			_, workerErr := program.Odds(t.Context(), nil, &runtime.OddsOptions{Estimate: runtime.EstimateAlways, Workers: 4})
			for _, err := range []error{rollErr, oddsErr, workerErr} {
				same(t, "the error", fault(t, err, runtime.ErrHost).Error(), "<expr>:1:5: "+tt.message)
				if !errors.Is(err, tt.cause) {
					t.Errorf("%v does not wrap %v", err, tt.cause)
				}
			}
		}
	}
}

func TestHostResultsObeyTheLimits(t *testing.T) {
	env := must(runtime.NewEnv(runtime.Config{
		Limits: runtime.Limits{TextBytes: 100},
		Functions: map[string]runtime.Function{"saga": {Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
			return runtime.Text(strings.Repeat("a", 101)), nil
		}}},
	}))
	if _, err := env.Roll(t.Context(), "saga()"); !errors.Is(err, runtime.ErrLimit) {
		t.Errorf("got %v, want ErrLimit", err)
	}
}

func TestEventInHas(t *testing.T) {
	env := withEvent("ones", runtime.Event{Params: 1, Holds: func(_ context.Context, dice runtime.Faces, args []runtime.Value) (bool, error) {
		n, _ := args[0].Int()
		return dice.Count(runtime.Int(1)) == n, nil
	}})
	for _, tt := range []struct {
		text   string
		sides  []int
		holds  bool
		chance string
	}{
		{"3d6 has ones(2)", []int{1, 4, 1}, true, "5/72"},           // 3 × 5 of 216
		{"ones(3d6, 0)", []int{1, 4, 1}, false, "125/216"},          // (5/6)^3
		{"3d6kh2 has ones(1)", []int{1, 4, 1}, true, "5/72"},        // the dropped 1 does not count
		{"2d6 has (ones(1) or double)", []int{3, 3}, true, "4/9"},   // 10 + 6 of 36
		{"2d6 has (not ones(0) and 6)", []int{6, 2}, false, "1/18"}, // a 1 and a 6
	} {
		program := must(env.Compile(tt.text))
		same(t, tt.text, scripted(t, program, nil, tt.sides...).Value(), runtime.Bool(tt.holds))
		same(t, tt.text, exact(t, program, nil).P(runtime.Bool(true)).RatString(), tt.chance)
	}
}

// A reading is all that Faces can tell.
type reading struct {
	Len, Fives, Odd, MostOfAKind, LongestRun int
	Counts                                   []string
}

func readFaces(dice runtime.Faces) reading {
	r := reading{Len: dice.Len(), Fives: dice.Count(runtime.Int(5)), MostOfAKind: dice.MostOfAKind(), LongestRun: dice.LongestRun()}
	r.Odd = dice.CountFunc(func(face runtime.Value) bool {
		n, _ := face.Int()
		return n%2 == 1
	})
	for face, n := range dice.All() {
		r.Counts = append(r.Counts, fmt.Sprintf("%d×%s", n, face))
	}
	return r
}

func TestFaces(t *testing.T) {
	want := reading{Len: 6, Fives: 3, Odd: 4, MostOfAKind: 3, LongestRun: 2, Counts: []string{"1×1", "1×2", "3×5", "1×8"}}
	var seen reading
	env := withEvent("read", runtime.Event{Holds: func(_ context.Context, dice runtime.Faces, _ []runtime.Value) (bool, error) {
		seen = readFaces(dice)
		return true, nil
	}})
	scripted(t, must(env.Compile("6d8 has read")), nil, 5, 2, 5, 8, 1, 5)
	same(t, "rolled faces", seen, want)

	n := runtime.Int
	same(t, "made faces", readFaces(runtime.NewFaces(n(5), n(2), n(5), n(8), n(1), n(5))), want)
	same(t, "the zero Faces", readFaces(runtime.Faces{}), reading{})
	same(t, "a run beside a text", runtime.NewFaces(n(1), n(2), runtime.Text("wild")).LongestRun(), 2)
}

func TestNamedDice(t *testing.T) {
	faces := []runtime.Value{runtime.Text("sun"), runtime.Text("moon"), runtime.Text("moon")}
	env := must(runtime.NewEnv(runtime.Config{Dice: map[string][]runtime.Value{"rune": faces}}))
	faces[0] = runtime.Text("changed too late")

	suns := must(env.Compile(`count(2d{rune}, "sun")`))
	same(t, "one die", scripted(t, must(env.Compile("rune")), nil, 3).Value(), runtime.Text("moon"))
	same(t, "two dice", scripted(t, suns, nil, 1, 2).Value(), runtime.Int(1))
	same(t, "the odds", probabilities(exact(t, suns, nil)), map[string]string{"0": "4/9", "1": "4/9", "2": "1/9"})
}

func TestScriptsReachOnlyTheirOwnHost(t *testing.T) {
	must(withFunction("twice", twice).Roll(t.Context(), "twice(1)"))
	if _, err := runtime.Roll("twice(1)"); !errors.Is(err, runtime.ErrSyntax) {
		t.Errorf("another Env's function: got %v, want a syntax error", err)
	}
}
