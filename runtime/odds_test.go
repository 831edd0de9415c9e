package runtime_test

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

func weights(odds *runtime.Odds) (rows []string) {
	for v, weight := range odds.All() {
		rows = append(rows, fmt.Sprintf("%s: %s/%s", v, weight, odds.Denominator()))
	}
	return rows
}

func TestExactOdds(t *testing.T) {
	odds := exact(t, runtime.MustCompile(`show "damage": 2d3 + str`, "str"), &sheet{str: 10})
	same(t, "the label", odds.Label(), "damage")
	same(t, "the weights", weights(odds), []string{"12: 1/9", "13: 2/9", "14: 3/9", "15: 2/9", "16: 1/9"})
	same(t, "what remains", odds.Remaining().Sign(), 0)
	same(t, "the chance of what cannot be", odds.P(runtime.Text("14")).Sign(), 0)
	if _, ok := odds.Estimate(); ok {
		t.Error("exact odds claim to be an estimate")
	}
	if dist, ok := odds.Dist(); !ok || dist.Mean().RatString() != "14" {
		t.Errorf("got the distribution %v, %t; want one with a mean of 14", dist, ok)
	}
}

func TestOddsOfTexts(t *testing.T) {
	odds := exact(t, runtime.MustCompile(`match d4 { 1: "miss", 2..3: "hit", 4: "critical" }`), nil)
	var order []string
	for v := range odds.All() {
		order = append(order, v.String())
	}
	same(t, "the order", order, []string{"miss", "hit", "critical"})
	same(t, "the odds", probabilities(odds), map[string]string{"miss": "1/4", "hit": "1/2", "critical": "1/4"})
	if dist, ok := odds.Dist(); ok {
		t.Errorf("texts gave the distribution %v", dist)
	}
}

func TestOddsCannotBeChanged(t *testing.T) {
	odds := exact(t, runtime.MustCompile("d2"), nil)
	_, weight := odds.Outcome(0)
	weight.SetInt64(9)
	odds.Denominator().SetInt64(9)
	odds.P(runtime.Int(2)).SetInt64(9)
	same(t, "the weights", weights(odds), []string{"1: 1/2", "2: 1/2"})
}

func TestTruncatedOdds(t *testing.T) {
	program := runtime.MustCompile("d6!")
	shallow := must(program.Odds(t.Context(), nil, &runtime.OddsOptions{Depth: new(2)}))[0]
	same(t, "the method", shallow.Method(), runtime.Truncated)
	same(t, "what remains at depth 2", shallow.Remaining().RatString(), "1/216")

	deep := must(program.Odds(t.Context(), nil, &runtime.OddsOptions{Estimate: runtime.EstimateNever}))[0]
	total := deep.Remaining()
	if total.Sign() <= 0 || total.Cmp(big.NewRat(1, 1e12)) > 0 {
		t.Errorf("%s remains, want more than 0 and at most 1e-12", total)
	}
	for v := range deep.All() {
		total.Add(total, deep.P(v))
	}
	same(t, "the weights and what remains", total.RatString(), "1")
}

func TestEstimateWhenExactWorkIsTooMuch(t *testing.T) {
	env := must(runtime.NewEnv(runtime.Config{Limits: runtime.Limits{OddsWork: 50_000_000}}))
	program := must(env.Compile("d6\n(d10^9 + 3d1000000000) % 2 == 0"))
	results := must(program.Odds(t.Context(), nil, &runtime.OddsOptions{Samples: 10_000, Seed: 5}))
	same(t, "the method of the easy result", results[0].Method(), runtime.Exact)

	estimate, ok := results[1].Estimate()
	if !ok || estimate.Samples != 10_000 || estimate.Seed != 5 || !strings.Contains(estimate.Reason, "limit") {
		t.Fatalf("got %+v, %t; want 10,000 samples of seed 5, because of a limit", estimate, ok)
	}
	if math.Abs(estimate.Margin-0.0098) > 1e-15 { // 1.96 × √(0.25/10,000)
		t.Errorf("the margin is %g, want 0.0098", estimate.Margin)
	}
	if p, _ := results[1].P(runtime.Bool(true)).Float64(); math.Abs(p-0.5) > 2*estimate.Margin {
		t.Errorf("the estimate is %g, too far from 1/2", p)
	}
}

func TestEstimatesDependOnTheSeedAndNotTheWorkers(t *testing.T) {
	for name, limits := range map[string]runtime.Limits{"in full": {}, "cut short by the limit": {OddsWork: 3_000_000}} {
		program := must(must(runtime.NewEnv(runtime.Config{Limits: limits})).Compile(attackScript))
		estimate := func(seed uint64, workers int) []string {
			options := runtime.OddsOptions{Estimate: runtime.EstimateAlways, Samples: 40_100, Seed: seed, Workers: workers}
			odds := must(program.Odds(t.Context(), nil, &options))[0]
			same(t, name+": all the samples fit", odds.Denominator().Int64() == 40_100, limits.OddsWork == 0)
			return weights(odds)
		}
		want := estimate(1, 1)
		for _, workers := range []int{2, 7} {
			same(t, fmt.Sprintf("%s, on %d workers", name, workers), estimate(1, workers), want)
		}
		if slices.Equal(estimate(2, 1), want) {
			t.Errorf("%s: two seeds give the same estimate", name)
		}
	}
}

func TestExactOddsDoNotDependOnTheWorkers(t *testing.T) {
	program := runtime.MustCompile("30d20kh15 + 40d{1, 2, 4, 8, 30}")
	on := func(workers int) []string {
		return weights(must(program.Odds(t.Context(), nil, &runtime.OddsOptions{Estimate: runtime.EstimateNever, Workers: workers}))[0])
	}
	same(t, "the odds on 7 workers", on(7), on(1))
}

func TestProgress(t *testing.T) {
	for method, tt := range map[runtime.Method]struct {
		text   string
		policy runtime.EstimatePolicy
	}{
		runtime.Exact:     {"500d100", runtime.EstimateNever},
		runtime.Estimated: {"3d6", runtime.EstimateAlways},
	} {
		var reports []float64
		options := runtime.OddsOptions{Estimate: tt.policy, Progress: func(m runtime.Method, used float64) {
			same(t, "the method", m, method)
			reports = append(reports, used)
		}}
		must(runtime.MustCompile(tt.text).Odds(t.Context(), nil, &options))
		if len(reports) == 0 || !slices.IsSorted(reports) || reports[0] < 0 || slices.Max(reports) > 1 {
			t.Errorf("%s: got the reports %v, want some that rise from 0 to at most 1", method, reports)
		}
	}
}

func TestNegativeOptionsAreRefused(t *testing.T) {
	for _, options := range []runtime.OddsOptions{{Samples: -1}, {Workers: -1}, {Depth: new(-1)}} {
		if _, err := runtime.MustCompile("d6").Odds(t.Context(), nil, &options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
}
