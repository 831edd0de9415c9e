package repl_test

import (
	"context"
	"log"
	"strings"

	"github.com/dice/dice/repl"
	"github.com/dice/dice/runtime"
)

// A game's debug console, over its own rules and its hero's sheet.
func ExampleRun() {
	env, err := runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()})
	if err != nil {
		log.Fatal(err)
	}
	if env, err = env.Load("rules.dice", "def damage(bonus) = d8 + bonus"); err != nil {
		log.Fatal(err)
	}
	err = repl.Run(context.Background(), repl.Options{
		Env:     env,
		Inputs:  runtime.Map{"str": runtime.Int(3)},
		Roller:  runtime.NewScriptedRoller(5),
		NoFiles: true,
		In:      strings.NewReader("damage(str)\n2 * _\n"),
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// damage(str) = 8
	//   d8 [5]
	// 2 * _ = 16
}
