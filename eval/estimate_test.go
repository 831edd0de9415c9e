package eval_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

// wide is even from 1 to 7, but has too many sides for exact odds.
const wide = "def wide = floor(d(7 * 10^20) / 10^20 - 1 / 10^20) + 1\n"

func oddsUnder(t *testing.T, limits eval.Limits, source string, options *eval.OddsOptions) ([]*eval.Odds, error) {
	t.Helper()
	program, err := check(source, limits)
	if err != nil {
		t.Fatal(err)
	}
	return program.Odds(t.Context(), nil, options)
}

func float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

func TestAnEstimatedFigureHasItsOwnRollsAndMargin(t *testing.T) {
	const rolls = 4000
	for figure, want := range map[string]struct{ value, deviation float64 }{
		"mean(wide)":           {4, 2},
		"mean(1000 * wide)":    {4000, 2000},
		"variance(wide)":       {4, math.Sqrt(28 - 16)},
		"chance(wide == 1)":    {1.0 / 7, math.Sqrt(6) / 7},
		"mean(wide == 1)":      {1.0 / 7, math.Sqrt(6) / 7},
		"mean(wide + 10^5)":    {100004, 2},
		"d6\nshow mean(-wide)": {-4, 2},
	} {
		results, err := oddsUnder(t, eval.Limits{}, wide+figure, &eval.OddsOptions{Samples: rolls, Seed: 3})
		if err != nil {
			t.Fatal(figure, err)
		}
		o := results[len(results)-1]
		v, weight := o.Outcome(0)
		got, _ := v.Rat()
		estimate, _ := o.Estimate()
		margin, _ := eval.MeanMargin(o)
		wantMargin := 1.96 * want.deviation / math.Sqrt(rolls)
		if estimate.Samples != rolls || estimate.Seed != 3 || weight.Int64() != rolls || estimate.Margin != float(margin) ||
			math.Abs(estimate.Margin/wantMargin-1) > 0.1 || math.Abs(float(got)-want.value) > 2*wantMargin+1e-5*math.Abs(want.value) {
			t.Errorf("%s is %v, from %+v; want %v ±%v", figure, float(got), estimate, want.value, wantMargin)
		}
	}
}

func TestAFigureCountsOnlyTheRollsThatFit(t *testing.T) {
	limits := eval.Limits{OddsWork: 50_000_000}
	rolled, err := oddsUnder(t, limits, wide+"wide", nil)
	if err != nil {
		t.Fatal(err)
	}
	averaged, err := oddsUnder(t, limits, wide+"mean(wide)", nil)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := rolled[0].Estimate()
	if got, _ := averaged[0].Estimate(); got.Samples != want.Samples || got.Samples >= 100_000 {
		t.Errorf("the mean has %d rolls, and its argument %d", got.Samples, want.Samples)
	}
}

func TestAConstantIsRolledOnce(t *testing.T) {
	const rolls = 1_000_000_000
	results, err := oddsUnder(t, eval.TightLimits(), "mean(3d6)", &eval.OddsOptions{Estimate: eval.EstimateAlways, Samples: rolls, Workers: 2})
	if err != nil || spell(results[0]) != "21/2=1" || results[0].Denominator().Int64() != rolls {
		t.Fatal(results, err)
	}
}

func TestAMeanThatRareValuesCouldMakeIsNotSettled(t *testing.T) {
	for argument, settled := range map[string]bool{
		"wide":                                true,
		"wide + 10^400":                       true,
		"wide * 10^400":                       true,
		"d(10^20) % 7":                        true,
		"d6! * wide / 10^50":                  true,
		"d6! * wide":                          true,
		"if d(10^20) > 10^19 { 1 } else {0}":  true,
		"if d(10^20) > 1 { 3 } else { 4 }":    true,
		"if d(10^20) > 1 { 0 } else {10^100}": false, // never seen
		"wide + if d(10^20) > 1 { 0 } else { 10^100 }":      false,
		"d6 + if d(10^12) > 1 { 0 } else { 10^14 }":         false,
		"wide + if d2000 > 1 { 0 } else { 10^6 + 0 * d6! }": false, // seen a few times
		"10^20 / d(10^20)": false,
	} {
		options := &eval.OddsOptions{Samples: 5000}
		_, err := oddsUnder(t, eval.Limits{}, wide+"mean("+argument+")", options)
		if settled && err != nil || !settled && !errors.Is(err, ast.ErrInexact) {
			t.Errorf("mean(%s): %v", argument, err)
		}
		options.Estimate = eval.EstimateAlways
		results, err := oddsUnder(t, eval.Limits{}, wide+argument, options)
		if err != nil {
			t.Fatal(err)
		}
		if margin, ok := eval.MeanMargin(results[0]); ok != settled || ok && margin.Sign() <= 0 {
			t.Errorf("the mean of %s has the margin %v", argument, margin)
		}
	}
}

func TestAnEstimateGetsWhatExactWorkHasLeft(t *testing.T) {
	const slow = "var (a, b) = (0, 0)\nfor i in 1..ROUNDS { a = (a * 7 + d100) % 100003; b = (b * 3 + a) % 100019 }\na + b"
	samples := func(rounds string, policy eval.EstimatePolicy) int {
		source := strings.Replace(slow, "ROUNDS", rounds, 1)
		results, err := oddsUnder(t, eval.Limits{OddsWork: 40_000_000}, source, &eval.OddsOptions{Estimate: policy})
		if err != nil {
			t.Fatal(err)
		}
		estimate, _ := results[0].Estimate()
		return estimate.Samples
	}
	if alone, after := samples("10", eval.EstimateAlways), samples("10", eval.EstimateIfNeeded); after > alone/2 || after < alone/5 {
		t.Errorf("%d rolls after exact work, and %d without", after, alone)
	}
	if got := samples("60", eval.EstimateIfNeeded); got != 1000 {
		t.Errorf("%d costly rolls, want the fewest", got)
	}
}

func TestDistDeclinesAMeanBeyondTheWorkLimit(t *testing.T) {
	for source, affordable := range map[string]bool{"1/(d200 + 10^1200)": false, "1/(d5 + 10^1200)": true, "1/2^d1000": true, "d10000/3": true} {
		results, err := oddsUnder(t, eval.TightLimits(), source, never)
		if err != nil {
			t.Fatal(source, err)
		}
		d, ok := results[0].Dist()
		if _, _, known := results[0].Moments(); ok != affordable || known != affordable {
			t.Errorf("%s: got %t and %t", source, ok, known)
		}
		if !ok {
			continue
		}
		want := new(big.Rat)
		for x, p := range d.All() {
			want.Add(want, x.Mul(x, p))
		}
		if d.Mean().Cmp(want) != 0 {
			t.Errorf("%s has the wrong mean", source)
		}
	}
}

func TestOddsRefuseToBeSaved(t *testing.T) {
	o := oddsOf(t, "d6")[0]
	_, byPointer := json.Marshal(o)
	_, byValue := json.Marshal(*o)
	if loading := json.Unmarshal([]byte("{}"), o); byPointer == nil || byValue == nil || loading == nil {
		t.Error(byPointer, byValue, loading)
	}
}

// BenchmarkTightMeans times a stranger's request for a mean, in both readings.
func BenchmarkTightMeans(b *testing.B) {
	for _, source := range []string{
		"mean(1/d(10^200))", "1/d(10^200)", "variance(1/d(10^1200))", "mean(1/(d(10^9) + 10^1200))", "mean(d(10^9) * 10^1200)", "1/d(10^9)",
		"1/(d200 + 10^1200)", "1/(d20 + 10^1200)", "1/d20000", "d5000 * 10^1200", "for i in 1..50 { show 1/(d9 + i * 10^1200) }",
	} {
		b.Run(source, func(b *testing.B) {
			for b.Loop() {
				program, err := check(source, eval.TightLimits())
				if err != nil {
					b.Fatal(err)
				}
				_, _ = eval.NewRoller(1).Roll(b.Context(), program, nil)
				results, _ := program.Odds(b.Context(), nil, nil)
				for _, o := range results {
					d, _ := o.Dist()
					_, _ = d.Mean().FloatString(2), d.StdDev()
				}
			}
		})
	}
}
