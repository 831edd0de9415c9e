package eval_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
)

var rewritten = flag.Int("rewrites", 20, "how many random programs of each kind to rewrite")

func TestRewritesKeepTheOdds(t *testing.T) {
	t.Parallel()
	all := maps.Clone(kinds)
	all["endless"], all["large"] = (*generator).endless, (*generator).large
	applied := map[rewrite]int{}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		count, n := census{}, *rewritten
		if name == "endless" { // where methods are most likely to differ
			n *= 3
		}
		for seed := range n {
			random := seeded(seed)
			count[survivesRewrites(t, generate(random, all[name]), random, applied)]++
		}
		t.Logf("%s:", name)
		count.log(t)
		if count[inexact]+count[refused] > (n+9)/10 {
			t.Errorf("more than 1 in 10 of the %s were skipped", name)
		}
	}
	for _, kind := range rewrites {
		t.Logf("%4d times: %s", applied[kind], kind)
		if applied[kind] == 0 {
			t.Errorf("never applied: %s", kind)
		}
	}
}

// survivesRewrites applies one rewrite of each kind to a sample: each by itself,
// and then all on top of one another.
func survivesRewrites(t *testing.T, s sample, random *rand.Rand, applied map[rewrite]int) verdict {
	t.Helper()
	want, err := answerOf(t, s)
	if err != nil {
		return refused
	}
	if errors.Is(want.err, ast.ErrInexact) {
		return inexact
	}
	compare := func(how rewrite, changed sample) {
		got, err := answerOf(t, changed)
		if err == nil {
			err = want.differs(got)
		}
		if err != nil {
			t.Errorf("%s: %v\n--- before\n%s\n--- after\n%s", how, err, s, changed)
		}
	}
	piled := s
	for _, kind := range rewrites {
		if changed, ok := rewriteOnce(t, s, kind, random); ok {
			applied[kind]++
			compare(kind, changed)
		}
		piled, _ = rewriteOnce(t, piled, kind, random)
	}
	compare("every rewrite", piled)
	return want.verdict()
}

// rewriteOnce applies a rewrite at a random place, if there is one for it.
func rewriteOnce(t *testing.T, s sample, kind rewrite, random *rand.Rand) (sample, bool) {
	t.Helper()
	r, err := newRewriter(s)
	if err != nil {
		t.Fatalf("%s\n%v", s, err)
	}
	changes := r.changes[kind]
	if len(changes) == 0 {
		return s, false
	}
	return r.apply(changes[random.IntN(len(changes))]), true
}

// An answer is the odds of a program, or why it has none.
type answer struct {
	results []*eval.Odds
	err     error
}

// answerOf returns an error only if the sample does not compile.
func answerOf(t *testing.T, s sample) (answer, error) {
	program, err := check(s.source, smallLimits)
	if err != nil {
		return answer{}, err
	}
	results, err := program.Odds(t.Context(), s.inputs, never)
	return answer{results, err}, nil
}

func (a answer) verdict() verdict {
	switch {
	case a.err != nil:
		return faulty
	case strings.Contains(a.method(), eval.Truncated.String()):
		return byBounds
	default:
		return inFull
	}
}

func (a answer) method() string {
	if errors.Is(a.err, ast.ErrInexact) {
		return eval.Estimated.String()
	}
	if a.err != nil {
		return "an error"
	}
	var each []string
	for _, o := range a.results {
		each = append(each, o.Method().String())
	}
	return strings.Join(each, ", ")
}

// differs says how b differs from a, if it does.
func (a answer) differs(b answer) error {
	switch {
	case a.method() != b.method():
		return fmt.Errorf("the method was %s, and is %s", a.method(), b.method())
	case (a.err == nil) != (b.err == nil):
		return fmt.Errorf("the error was %v, and is %v", a.err, b.err) //nolint:errorlint // one is nil
	case len(a.results) != len(b.results):
		return fmt.Errorf("there were %d results, and are %d", len(a.results), len(b.results))
	}
	for i, before := range a.results {
		after := b.results[i]
		if text, ok := excess(before, after); ok {
			return fmt.Errorf("in result %d, %s has become less likely", i, text)
		}
		if text, ok := excess(after, before); ok {
			return fmt.Errorf("in result %d, %s has become more likely", i, text)
		}
	}
	return nil
}

// excess finds an outcome that is more likely in a than it can be in b, even with
// all that remains there.
func excess(a, b *eval.Odds) (text string, found bool) {
	least, remaining := chancesOf(b), b.Remaining()
	for text, p := range chancesOf(a) {
		if p.Cmp(new(big.Rat).Add(least.of(text), remaining)) > 0 {
			return text, true
		}
	}
	return "", false
}
