package eval_test

import (
	"context"
	"errors"
	"flag"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

// An enumeration is what the rolling reading gives over every sequence of draws.
// It knows nothing of the odds engine: it scripts a roller, and when the faces run
// out it tries every side of the die that was wanted.
type enumeration struct {
	results []chances
	fault   error    // of some sequence
	left    *big.Rat // the probability of the sequences that were not tried
}

func enumerate(ctx context.Context, program *eval.Program, runs int) enumeration {
	type path struct {
		sides []int
		p     *big.Rat
	}
	e := enumeration{left: new(big.Rat)}
	says := func(err error, text string) bool { return err != nil && strings.Contains(err.Error(), text) }
	var finish func(path, []eval.Output, error)
	var queue []path
	finish = func(at path, outputs []eval.Output, err error) {
		if says(err, "too few faces") {
			queue = append(queue, at)
			return
		}
		if err != nil {
			e.fault = err
		}
		for i, output := range outputs {
			if i == len(e.results) {
				e.results = append(e.results, chances{})
			}
			e.results[i].add(output.Text(), at.p)
		}
	}
	roll := func(sides []int) ([]eval.Output, error) {
		runs--
		return eval.NewScriptedRoller(sides...).AppendOutputs(ctx, nil, program, nil)
	}
	outputs, err := roll(nil)
	for finish(path{p: big.NewRat(1, 1)}, outputs, err); len(queue) > 0 && runs > 0 && e.fault == nil; queue = queue[1:] {
		var rolled [][]eval.Output
		var errs []error
		at := queue[0]
		for {
			outputs, err := roll(append(slices.Clip(at.sides), len(rolled)+1))
			if says(err, "is out of range") {
				break
			}
			rolled, errs = append(rolled, outputs), append(errs, err)
		}
		p := new(big.Rat).Mul(at.p, big.NewRat(1, int64(len(rolled))))
		for i := range rolled {
			finish(path{append(slices.Clip(at.sides), i+1), p}, rolled[i], errs[i])
		}
	}
	for _, at := range queue {
		e.left.Add(e.left, at.p)
	}
	return e
}

// smallLimits keeps a random program that runs away from taking long.
var smallLimits = eval.Limits{Steps: 200_000, Dice: 2000, Calls: 300, NumberBits: 4096, OddsWork: 300_000_000}

// agree compares the odds of a source with its enumeration. It reports whether
// that was a comparison of complete distributions.
func agree(t *testing.T, source string, runs int) (complete bool) {
	t.Helper()
	program, err := check(strings.NewReplacer(weighted...).Replace(source), smallLimits)
	if err != nil {
		return false
	}
	replay, err := check(strings.NewReplacer(spread...).Replace(source), smallLimits)
	if err != nil {
		t.Fatalf("%s\n%v", source, err)
	}
	want := enumerate(t.Context(), replay, runs)
	results, err := program.Odds(t.Context(), nil, never)
	switch {
	case want.fault != nil && err == nil:
		t.Fatalf("%s\nthe odds miss the fault %v", source, want.fault)
	case want.fault == nil && err != nil && want.left.Sign() == 0 && !strings.Contains(err.Error(), "exact odds would pass"):
		t.Fatalf("%s\nno roll fails, but the odds do: %v", source, err)
	case err != nil:
		return false
	}
	for i, o := range results {
		got, total := chancesOf(o), o.Remaining()
		for _, p := range got {
			total.Add(total, p)
		}
		if total.Cmp(big.NewRat(1, 1)) != 0 || o.Remaining().Cmp(big.NewRat(1, 1e12)) > 0 {
			t.Fatalf("%s\nresult %d adds up to %v, with %v remaining", source, i, total, o.Remaining())
		}
		seen := chances{}
		if i < len(want.results) {
			seen = want.results[i]
		}
		// With both adding up to 1, no outcome can be too likely unless another is too unlikely.
		for text, least := range seen {
			if new(big.Rat).Add(got.of(text), o.Remaining()).Cmp(least) < 0 {
				t.Fatalf("%s\nresult %d: P(%s) = %v, but rolling gives at least %v", source, i, text, got.of(text), least)
			}
		}
		if want.left.Sign() == 0 && o.Method() != eval.Exact && !strings.Contains(spell(o), "≈") {
			t.Fatalf("%s\nresult %d is %v, though its rolls are few", source, i, o.Method())
		}
	}
	tracingChangesNothing(t, source, program, results)
	return want.left.Sign() == 0
}

// tracingChangesNothing also checks that every roll is an outcome of the odds.
func tracingChangesNothing(t *testing.T, source string, program *eval.Program, results []*eval.Odds) {
	t.Helper()
	plain, traced := eval.NewRoller(7), eval.NewRoller(7)
	for range 10 {
		outputs, err := plain.AppendOutputs(t.Context(), nil, program, nil)
		result, tracedErr := traced.Roll(t.Context(), program, nil)
		if err != nil || tracedErr != nil {
			if !errors.Is(errors.Join(err, tracedErr), ast.ErrLimit) {
				t.Fatalf("%s\nthe odds have no fault, but rolling gave %v, and traced %v", source, err, tracedErr)
			}
			return
		}
		if diff := cmp.Diff(outputs, result.Outputs); diff != "" {
			t.Fatalf("%s\ntracing changed the roll:\n%s", source, diff)
		}
		for i, output := range outputs {
			if output.Label != results[i].Label() || results[i].P(output.Value).Sign() == 0 {
				t.Fatalf("%s\nrolled %s = %v, which the odds of %s lack", source, output.Label, output.Value, results[i].Label())
			}
		}
	}
}

var programs = flag.Int("programs", 150, "how many random programs of each kind to compare with their enumerations")

func TestOddsEqualTheEnumeration(t *testing.T) {
	kinds := map[string]func(*generator) string{
		"terms":     func(g *generator) string { return g.number(2) },
		"events":    func(g *generator) string { return g.pool(2) + " has " + g.event(2) },
		"questions": (*generator).questions,
		"scripts":   (*generator).script,
	}
	for name, generate := range kinds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			complete := 0
			for seed := range *programs {
				if agree(t, generate(newGenerator(rand.New(rand.NewPCG(uint64(seed), 1)))), 2500) {
					complete++
				}
			}
			t.Logf("%d of %d were compared in full", complete, *programs)
			if complete < *programs/8 {
				t.Errorf("only %d of %d programs could be compared in full", complete, *programs)
			}
		})
	}
}

// A byteSource lets the fuzzer steer the generator.
type byteSource struct{ bytes []byte }

func (s *byteSource) IntN(n int) int {
	if len(s.bytes) == 0 {
		return 0
	}
	b := s.bytes[0]
	s.bytes = s.bytes[1:]
	return int(b) % n
}

func FuzzGenerated(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for range 20 {
		choices := make([]byte, 200)
		_, _ = random.Read(choices)
		f.Add(choices)
	}
	f.Fuzz(func(t *testing.T, choices []byte) { agree(t, newGenerator(&byteSource{choices}).script(), 1500) })
}
