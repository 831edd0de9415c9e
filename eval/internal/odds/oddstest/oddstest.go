// Package oddstest has what the tests of the odds' stages share: programs from source,
// limits to run them under, and odds in a form that can be compared.
package oddstest

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dice/dice/eval/internal/check"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Limits returns limits that a small program passes only if it runs away.
func Limits() *rule.Limits {
	return &rule.Limits{
		Source: work.DefaultSource, Nesting: work.DefaultNesting, Results: work.DefaultResults,
		Dice: 1_000_000, Steps: 50_000_000, Memory: 256 << 20, Calls: 2000, NumberBits: 1_000_000, TextBytes: 1 << 20,
		OddsWork: 1_000_000_000, OddsMemory: 256 << 20,
	}
}

// Budget returns a fresh budget of the Limits.
func Budget(t testing.TB) *work.Budget {
	return work.New(t.Context(), Limits().OddsWork, Limits().OddsMemory, 1, nil)
}

// Meter returns a meter that charges a fresh Budget.
func Meter(t testing.TB) *rule.Meter {
	m := &rule.Meter{Budget: Budget(t)}
	m.Start(t.Context(), Limits())
	return m
}

// Check resolves a source, which may call some functions of the host.
func Check(t testing.TB, source string, hosts ...*rule.Func) *ir.Program {
	t.Helper()
	file, err := grammar.Parse("test", source, grammar.Options{})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	world := check.World{Limits: Limits(), Host: map[string]*check.Host{}}
	for _, fn := range hosts {
		world.Host[fn.Name] = &check.Host{Fn: fn, Params: -1}
	}
	program, _, err := world.File(file, check.Options{})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return program
}

// Form returns the normal form of a source.
func Form(t testing.TB, source string) *normal.Program {
	t.Helper()
	form, err := normal.Form(Check(t, source).Main, normal.Config{Limits: Limits(), Budget: Budget(t)})
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return form
}

// Find returns the first N that main reaches.
func Find[N ir.Node](t testing.TB, main *ir.Func) N {
	t.Helper()
	var all []N
	ir.Reach(main, func(n ir.Node) {
		if match, ok := n.(N); ok {
			all = append(all, match)
		}
	})
	if all == nil {
		t.Fatalf("the program has no %T", *new(N))
	}
	return all[0]
}

// Odds lists the outcomes of a table with their chances in lowest terms, as in
// "false: 3/4, true: 1/4".
func Odds(t *table.Table) string {
	parts := make([]string, t.Len())
	for i, v := range t.Values() {
		parts[i] = v.String() + ": " + new(big.Rat).SetFrac(&t.Weights()[i], t.Den()).RatString()
	}
	return strings.Join(parts, ", ")
}

// Die returns a die that has each of some faces once for each time that it is listed.
func Die(faces ...int64) *table.Table {
	var die table.Builder
	for _, face := range faces {
		die.Add(val.Int(face), big.NewInt(1))
	}
	return die.Table(big.NewInt(int64(len(faces))))
}

// Must returns v, and panics if there is an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Pick returns one of some choices at random.
func Pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
