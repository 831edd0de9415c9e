package runtime_test

import (
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/runtime"
)

// attackScript is a rule of the size that games roll most often.
const attackScript = `input ac = 15

def attack(bonus, ac) {
  let roll = d20
  if roll == 20 { 4d6 + 3 }
  else if roll > 1 and roll + bonus >= ac { 2d6 + 3 }
  else { 0 }
}

attack(5, ac)
`

// A sheet supplies inputs as a game would, without a map.
type sheet struct{ str int }

func (s *sheet) Input(name string) (runtime.Value, bool) { return runtime.Int(s.str), name == "str" }

// must returns v. It panics on an error, which fails the test with its stack.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func plainEnv() *runtime.Env { return must(runtime.NewEnv(runtime.Config{})) }

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// scripted rolls a program whose dice must land on just these sides.
func scripted(t *testing.T, program *runtime.Program, inputs runtime.Inputs, sides ...int) runtime.Result {
	t.Helper()
	roller := runtime.NewScriptedRoller(sides...)
	result, err := roller.Roll(t.Context(), program, inputs)
	if err != nil || roller.Unused() != 0 {
		t.Fatalf("rolling %q with %v: error %v, %d sides unused", program, sides, err, roller.Unused())
	}
	return result
}

// exact returns the odds of a program with one result, which must be exact.
func exact(t *testing.T, program *runtime.Program, inputs runtime.Inputs) *runtime.Odds {
	t.Helper()
	odds, err := program.Odds(t.Context(), inputs, nil)
	if err != nil || len(odds) != 1 || odds[0].Method() != runtime.Exact {
		t.Fatalf("the odds of %q are not one exact result: error %v", program, err)
	}
	return odds[0]
}

// probabilities maps each outcome to its probability in lowest terms.
func probabilities(odds *runtime.Odds) map[string]string {
	table := map[string]string{}
	for v := range odds.All() {
		table[v.String()] = odds.P(v).RatString()
	}
	return table
}

// fault returns err, which must be an Error of the given kind.
func fault(t *testing.T, err, kind error) *runtime.Error {
	t.Helper()
	e, ok := errors.AsType[*runtime.Error](err)
	if !ok || !errors.Is(err, kind) {
		t.Fatalf("got the error %#v, want an *Error of the kind %q", err, kind)
	}
	return e
}
