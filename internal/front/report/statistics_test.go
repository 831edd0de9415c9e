package report

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

type jsonFigures struct {
	Mean, Variance, Min string
	Margin              float64
	MeanMargin          *float64 `json:"mean_margin"`
	ExactFields         []string `json:"exact_fields"`
}

func figuresOf(t *testing.T, results []Result) jsonFigures {
	t.Helper()
	var all struct{ Results []jsonFigures }
	if err := json.Unmarshal([]byte(printed(t, results, Options{Format: JSON})), &all); err != nil {
		t.Fatal(err)
	}
	return all.Results[0]
}

func TestTruncatedOddsShowWhatIsExact(t *testing.T) {
	results := oddsOf(t, "d6!; d4", nil)
	for _, format := range []Format{Text, Markdown, HTML} {
		for _, view := range Views() {
			for _, some := range [][]Result{results[:1], results} {
				text := printed(t, some, Options{Format: format, View: view})
				if !strings.Contains(text, "4.20") || !strings.Contains(text, "3.26") || strings.Contains(text, "≈4.20") || strings.Contains(text, "≈3.26") || strings.Contains(text, "≤1") {
					t.Errorf("%v, %v:\n%s", format, view, text)
				}
			}
		}
	}
	if row := records(t, printed(t, results, Options{Format: CSV, View: Summary}))[1]; row[1] != "4.2" || row[3] != "1" {
		t.Error(row)
	}
	if got := figuresOf(t, results); got.Mean != "21/5" || got.Variance != "266/25" || got.Min != "1" || !slices.Equal(got.ExactFields, []string{"mean", "variance", "sd", "min"}) {
		t.Errorf("%+v", got)
	}
	if got := figuresOf(t, oddsOf(t, "d6!", &runtime.OddsOptions{Depth: new(0)})); got.Mean != "3" || got.ExactFields == nil || len(got.ExactFields) > 0 {
		t.Errorf("at a depth: %+v", got)
	}
}

func TestAMemberDoesNotBorrowTheFiguresOfItsResult(t *testing.T) {
	if text := printed(t, oddsOf(t, "(a: d6!, b: 1 - d2!)", nil), Options{View: Summary}); !strings.Contains(text, "≈4.20") || !strings.Contains(text, "≈-2.00") {
		t.Error(text)
	}
}

func TestAnEstimatedMeanShowsItsMargin(t *testing.T) {
	options := &runtime.OddsOptions{Estimate: runtime.EstimateAlways, Samples: 10_000}
	for program, want := range map[string]string{
		"10 * d{-1, 1}":                                     " ±0.20, sd", // 1.96 × 10 / √10,000
		"(100 * d{-1, 1}, true)":                            " ±1.96, sd",
		"d6 + if d(10^20) == 1 { 10^100 } else { 0 }":       "±? is not settled",
		"mean(if d(10^20) > 5 * 10^19 { 10 } else { -10 })": "10,000 rolls from seed 0, ±0.20 at 95%",
	} {
		if text := printed(t, oddsOf(t, program, options), Options{}); !strings.Contains(text, want) {
			t.Errorf("%s lacks %q:\n%s", program, want, text)
		}
	}
	if got := figuresOf(t, oddsOf(t, "10 * d{-1, 1}", options)); got.Margin != 0.0098 || math.Abs(*got.MeanMargin-0.196) > 0.001 {
		t.Errorf("the margins are %v and %v", got.Margin, *got.MeanMargin)
	}
	if got := figuresOf(t, oddsOf(t, "10^20 / d(10^20)", options)); got.MeanMargin != nil {
		t.Errorf("a mean that is not settled has the margin %v", *got.MeanMargin)
	}
}

func TestLongFractionsHaveTheirMeanToEveryDigitShown(t *testing.T) {
	// The outcomes are 10^-1200 - n × 10^-2400, very nearly, and d200 has the variance 13333/4.
	if text := printed(t, oddsOf(t, "1/(d200 + 10^1200)", nil), Options{Digits: new(8)}); !strings.Contains(text, "mean 1.00000000e-1200, sd 5.77343052e-2399,") {
		t.Error(text)
	}
	if got := figuresOf(t, oddsOf(t, "1/(d1000 + 10^1200)", nil)); !slices.Equal(got.ExactFields, []string{"min", "max"}) {
		t.Errorf("the exact fields are %v", got.ExactFields)
	}
}
