package eval_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

// wholeAnswer is all that a host could see of the odds of a program, denominators included.
func wholeAnswer(t *testing.T, program *eval.Program, inputs eval.Inputs, workers int) (lines []string) {
	t.Helper()
	results, err := program.Odds(t.Context(), inputs, &eval.OddsOptions{Estimate: eval.EstimateNever, Workers: workers})
	for _, odds := range results {
		lines = append(lines, fmt.Sprint(odds.Label(), odds.Method(), odds.Denominator()))
		for value, weight := range odds.All() {
			lines = append(lines, fmt.Sprint(value, weight))
		}
	}
	return append(lines, fmt.Sprint(err))
}

func TestWorkersChangeNoAnswer(t *testing.T) {
	t.Parallel()
	samples := []sample{
		{source: "for n in 1..12 { show n d6 has double }"},
		{source: "d6; 2d6; d6! > 3; mean(3d6!!kh2); 3d6"},
		{source: "d6; 1 / (d6 - 1); 1 / (d4 - 1)"},
		{source: "var n = 0; while n < 20 { n += d6 }; n; n > 22; n % 2"},
	}
	for seed := range 60 {
		samples = append(samples, generate(seeded(seed), (*generator).questions))
	}
	for _, s := range samples {
		program, err := check(s.source, eval.Limits{OddsWork: 100_000_000})
		if err != nil {
			t.Fatalf("%s: %v", s, err)
		}
		if diff := cmp.Diff(wholeAnswer(t, program, s.inputs, 1), wholeAnswer(t, program, s.inputs, 3)); diff != "" {
			t.Errorf("%s (-one worker +three):\n%s", s, diff)
		}
	}
}

func TestHopelessOddsNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		"let small = d6\nlet big = 1000d1000kh500\nbig > small and big < 2 * small":                                  "at line 2, where big has",
		"var (a, b, n) = (1, 1, 3)\nwhile n > 0 {\na = a * d50 % 9973; b = b * d50 % 9973; n -= coin * (a > b) }\na": "at line 3, where a has",
		"let hand = 40d100\nvar n = 0\nfor die in hand { n = (n * die + 1) % 7 }\nn + sum(hand)":                     "at line 3, where hand has",
	} {
		program, err := check(source, eval.Limits{OddsWork: 50_000_000})
		if err == nil {
			_, err = program.Odds(t.Context(), nil, never)
		}
		if !errors.Is(err, ast.ErrInexact) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
