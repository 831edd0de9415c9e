package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/dice/dice/runtime"
)

func ExampleRoll() {
	result, err := runtime.Roll("4d6kh3 + 2")
	if err != nil {
		log.Fatal(err)
	}
	total, _ := result.Value().Int()
	fmt.Println(len(result.Trace[0].Faces), "dice; from 5 to 20:", total >= 5 && total <= 20)
	// Output: 4 dice; from 5 to 20: true
}

func ExampleCompile() {
	damage, err := runtime.Compile("2d6 + str", "str")
	if err != nil {
		log.Fatal(err)
	}
	roller := runtime.NewRoller(1)
	result, err := roller.Roll(context.Background(), damage, runtime.Map{"str": runtime.Int(3)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output: 2d6 [5, 6] + str = 14
}

func ExampleOdds() {
	results, err := runtime.MustCompile("2d20kh1 + 5 >= 18").Odds(context.Background(), nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[0].Method(), results[0].P(runtime.Bool(true)))
	// Output: exact 16/25
}

func ExampleOdds_Moments() {
	results, err := runtime.MustCompile("d6!").Odds(context.Background(), nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	mean, variance, known := results[0].Moments()
	fmt.Println(results[0].Method(), mean, variance, known)
	// Output: truncated 21/5 266/25 true
}

func ExampleOdds_NearBest() {
	const game = "def keep { let r = d6; if choose(true, false) { r } else { d6 } }; maximize(keep)"
	results, err := runtime.MustCompile(game).Odds(context.Background(), nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	if results[0].NearBest() {
		fmt.Println("these are the odds of play that is almost the best")
	}
	fmt.Println(results[0].P(runtime.Int(6)))
	// Output: 1/4
}

func ExampleProgram_Advise() {
	const game = `input held; maximize(if choose("keep", "reroll") == "keep" { held } else { d6 })`
	advice, err := runtime.MustCompile(game).Advise(context.Background(), runtime.Map{"held": runtime.Int(3)})
	if err != nil {
		log.Fatal(err)
	}
	for _, option := range advice.Options {
		fmt.Println(option.Value, option.Mean.RatString())
	}
	// Output:
	// reroll 7/2
	// keep 3
}

func ExampleScriptedChooser() {
	roller := runtime.NewScriptedRoller(7)
	roller.SetChooser(runtime.ScriptedChooser(runtime.Int(8)))
	result, err := roller.Roll(context.Background(), runtime.MustCompile("d(choose(6, 8))"), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value())
	// Output: 7
}

func ExampleFormula() {
	var sword struct{ Damage runtime.Formula }
	if err := json.Unmarshal([]byte(`{"damage": "2d6 + str"}`), &sword); err != nil {
		log.Fatal(err)
	}
	fmt.Println(sword.Damage, "needs", sword.Damage.Program().Inputs()[0].Name)
	// Output: 2d6 + str needs str
}

func ExampleEnv_Call() {
	env, err := runtime.NewEnv(runtime.Config{})
	if err != nil {
		log.Fatal(err)
	}
	rules, err := env.Load("rules.dice", "def hits(bonus, ac) = d20 + bonus >= ac")
	if err != nil {
		log.Fatal(err)
	}
	attack, err := rules.Call("hits", runtime.Int(5), runtime.Int(15))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(runtime.NewRoller(1).Roll(context.Background(), attack, nil))
	// Output: hits = true (d20 [17]) <nil>
}

func ExampleEvent() {
	snakeEyes := func(_ context.Context, dice runtime.Faces, _ []runtime.Value) (bool, error) {
		return dice.Count(runtime.Int(1)) >= 2, nil
	}
	env, err := runtime.NewEnv(runtime.Config{Events: map[string]runtime.Event{"snake_eyes": {Holds: snakeEyes}}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := env.Roll(context.Background(), "chance(3d6 has snake_eyes)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value())
	// Output: 2/27
}

func ExampleNewScriptedRoller() {
	roller := runtime.NewScriptedRoller(6, 1, 5, 3)
	fmt.Println(roller.Roll(context.Background(), runtime.MustCompile("4d6kh3 + 2"), nil))
	// Output: 4d6kh3 [6, ~1~, 5, 3] + 2 = 16 <nil>
}

func ExampleTightLimits() {
	env, err := runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()})
	if err != nil {
		log.Fatal(err)
	}
	_, err = env.Roll(context.Background(), "999999d6")
	fmt.Println(errors.Is(err, runtime.ErrLimit), err)
	// Output: true <expr>:1:1: this pool passes the limit of 10,000 dice
}

func ExampleError() {
	_, err := runtime.Compile("d20 + bonsu", "bonus")
	if fault, ok := errors.AsType[*runtime.Error](err); ok {
		fmt.Println(fault.Report())
	}
	// Output:
	// <expr>:1:7: unknown name "bonsu"
	//   d20 + bonsu
	//         ^^^^^
	// did you mean "bonus"?
}
