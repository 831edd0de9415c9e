// Package runtime is what a game imports to roll dice and to ask for their odds.
//
// The shortest way is one call:
//
//	result, err := runtime.Roll("4d6kh3 + 2")
//	fmt.Println(result) // 4d6kh3 [6, ~1~, 5, 3] + 2 = 16
//
// For speed, inputs or seeds, [Compile] once to a [Program], which goroutines may
// share, and give each goroutine a [Roller]:
//
//	damage := runtime.MustCompile("1d8 + str", "str")
//	roller := runtime.NewRoller(seed)
//	v, err := roller.Value(ctx, damage, sheet)        // no trace, no allocation
//	result, err := roller.Roll(ctx, damage, sheet)    // with every die
//	odds, err := damage.Odds(ctx, sheet, nil)         // exact, where it can be
//
// An [Env] adds limits, files of rules and the host's own functions. A [Formula]
// keeps a program in a game's data. [Dice] is a plain sum of dice that needs no
// compiling.
//
// Every fault of a script is an [*Error], with a position and a kind. A script
// can reach nothing that the host did not give it, and runs under [Limits].
package runtime

import (
	"context"
	"sync"
)

// plain is the language alone, under the default limits.
var plain = sync.OnceValue(func() *Env {
	env, _ := NewEnv(Config{}) // the zero Config is valid
	return env
})

// Roll rolls text with a generator seeded from the system. It is safe for
// concurrent use, and compiles a text that it has seen lately only once. For
// text from strangers use [Env.Roll], under [TightLimits].
func Roll(text string) (Result, error) { return plain().Roll(context.Background(), text) }

// Compile compiles text, which may use the given inputs without declaring them.
func Compile(text string, inputs ...string) (*Program, error) {
	return plain().Compile(text, inputs...)
}

// MustCompile is [Compile] for text that is known to be right. It panics on an error.
func MustCompile(text string, inputs ...string) *Program {
	program, err := Compile(text, inputs...)
	if err != nil {
		panic(err)
	}
	return program
}
