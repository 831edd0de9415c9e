package runtime_test

import (
	"context"
	"testing"

	"github.com/dice/dice/runtime"
)

func TestAStandInServesEveryKindOfOdds(t *testing.T) {
	calls := 0
	env := must(withFunction("ask", runtime.Function{
		Params:  1,
		Call:    func(context.Context, []runtime.Value) (runtime.Value, error) { calls++; return runtime.Int(100), nil },
		StandIn: func(_ context.Context, args []runtime.Value) (runtime.Value, error) { return args[0], nil },
	}).Load("rules", `
		def blow = ask(d1 + 1)
		def rounds { var n = 1; while d6 < 6 { ask("round {n}"); n += 1 }; n }`))
	inputs := runtime.Map{"axe": must(env.Formula("blow")).Value()}
	for _, source := range []string{"blow", "roll(axe)", "roll(formula(blow))", "mean(blow) + 0", "mean(roll(axe))"} {
		program := must(env.Compile(source, "axe"))
		for _, policy := range []runtime.EstimatePolicy{runtime.EstimateNever, runtime.EstimateAlways} {
			odds := must(program.Odds(t.Context(), inputs, &runtime.OddsOptions{Estimate: policy, Samples: 10}))
			same(t, source, probabilities(odds[0]), map[string]string{"2": "1"})
		}
		same(t, source, must(program.Mean(t.Context(), inputs)), 2)
	}
	// What is only logged costs a mean nothing of its exactness.
	same(t, "the mean of a logged loop", probabilities(exact(t, must(env.Compile("mean(rounds)")), nil)), map[string]string{"6": "1"})
	same(t, "the calls by odds", calls, 0)

	same(t, "a roll", scripted(t, must(env.Compile("mean(blow) + blow + roll(axe)", "axe")), inputs, 1, 1).Value(), runtime.Int(202))
	same(t, "the calls by a roll", calls, 2)

	_, err := must(env.Compile(`ask("{1 / coin}"); 1`)).Odds(t.Context(), nil, nil)
	same(t, "a fault in what is logged", fault(t, err, runtime.ErrRun).Message, "division by zero")
}

func TestAPureFunctionHasNoStandIn(t *testing.T) {
	both := twice
	both.StandIn = twice.Call
	if _, err := runtime.NewEnv(runtime.Config{Functions: map[string]runtime.Function{"twice": both}}); err == nil {
		t.Error("got no error")
	}
}
