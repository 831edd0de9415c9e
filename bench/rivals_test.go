package bench

import (
	"math/rand/v2"
	"slices"

	"github.com/expr-lang/expr"

	"github.com/dice/dice/runtime"
)

// A sheet is a character, as both languages read it.
type sheet struct {
	Str int `expr:"str"`
}

func (s *sheet) Input(name string) (runtime.Value, bool) { return runtime.Int(s.Str), name == "str" }

// exprOptions gives expr its dice in its fastest ordinary form:
// a typed environment, and functions that are called without reflection.
func exprOptions(rng *rand.Rand) []expr.Option {
	return []expr.Option{
		expr.Env(&sheet{}),
		expr.Function("roll", func(args ...any) (any, error) {
			return roll(rng, args[0].(int), args[1].(int)), nil
		}, new(func(count, sides int) int)),
		expr.Function("best", func(args ...any) (any, error) {
			return best(rng, args[0].(int), args[1].(int), args[2].(int)), nil
		}, new(func(count, sides, keep int) int)),
	}
}

func roll(rng *rand.Rand, count, sides int) (total int) {
	for range count {
		total += 1 + rng.IntN(sides)
	}
	return total
}

func best(rng *rand.Rand, count, sides, keep int) (total int) {
	faces := make([]int, 0, 8) // on the stack, for the usual few dice
	for range count {
		faces = append(faces, 1+rng.IntN(sides))
	}
	slices.Sort(faces)
	for _, face := range faces[count-keep:] {
		total += face
	}
	return total
}

const attackScript = `
input ac = 15

def attack(bonus, ac) {
  let roll = d20
  if roll == 20 { 4d6 + 3 }
  else if roll > 1 and roll + bonus >= ac { 2d6 + 3 }
  else { 0 }
}

attack(5, ac)
`

// attack is attackScript in Go.
func attack(rng *rand.Rand, bonus, ac int) int {
	switch d20 := roll(rng, 1, 20); {
	case d20 == 20:
		return roll(rng, 4, 6) + 3
	case d20 > 1 && d20+bonus >= ac:
		return roll(rng, 2, 6) + 3
	}
	return 0
}
