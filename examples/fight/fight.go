package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"math/big"

	"github.com/dice/dice/runtime"
)

var (
	//go:embed rules.dice
	rulesText string
	//go:embed monsters.json
	monstersJSON []byte
)

func loadRules() (*runtime.Env, error) {
	env, err := runtime.NewEnv(runtime.Config{})
	if err != nil {
		return nil, err
	}
	return env.Load("rules.dice", rulesText)
}

// A fighter is a character sheet.
type fighter struct {
	Name           string
	Str, Skill, AC int
	Health         runtime.Formula // rolled once, for HP
	Moves          []string        // names of defs in the rules
	HP             int
}

// Input lets rules and formulas read the sheet.
func (f *fighter) Input(name string) (runtime.Value, bool) {
	switch name {
	case "str":
		return runtime.Int(f.Str), true
	case "skill":
		return runtime.Int(f.Skill), true
	}
	return runtime.Value{}, false
}

func (f *fighter) String() string { return fmt.Sprintf("%s %d hp", f.Name, f.HP) }

// A fight is the whole state of a game. Its JSON, dice included, is a saved game.
type fight struct {
	Hero, Monster fighter
	Dice          *runtime.Roller
	rules         *runtime.Env
	story         *log.Logger
}

func (f *fight) start(ctx context.Context, monster string) (err error) {
	var sheets map[string]fighter
	if err := json.Unmarshal(monstersJSON, &sheets); err != nil { // a bad formula fails here
		return err
	}
	if f.Hero, err = f.summon(ctx, sheets, "hero"); err != nil {
		return err
	}
	f.Monster, err = f.summon(ctx, sheets, monster)
	return err
}

func (f *fight) summon(ctx context.Context, sheets map[string]fighter, name string) (fighter, error) {
	sheet, ok := sheets[name]
	if !ok {
		return sheet, fmt.Errorf("there is no monster called %q", name)
	}
	health, err := f.Dice.Value(ctx, sheet.Health.Program(), &sheet)
	if err != nil {
		return sheet, err
	}
	sheet.Name = name
	sheet.HP, err = points(health)
	return sheet, err
}

// round plays the hero's move and, if it survives, the monster's best.
func (f *fight) round(ctx context.Context, move string) error {
	if err := f.attack(ctx, &f.Hero, &f.Monster, move); err != nil || f.Monster.HP <= 0 {
		return err
	}
	reply, err := f.bestMove(ctx, &f.Monster, &f.Hero)
	if err != nil {
		return err
	}
	return f.attack(ctx, &f.Monster, &f.Hero, reply)
}

func (f *fight) attack(ctx context.Context, attacker, target *fighter, move string) error {
	program, err := f.rules.Call(move, runtime.Int(target.AC))
	if err != nil {
		return err
	}
	result, err := f.Dice.Roll(ctx, program, attacker)
	if err != nil {
		return err
	}
	f.story.Printf("  %s: %s", attacker.Name, result)
	damage, err := points(result.Value())
	target.HP -= damage
	return err
}

// bestMove returns the move that is likeliest to end the fight now, and of those
// the one that does most damage on average. It rolls no dice.
func (f *fight) bestMove(ctx context.Context, attacker, target *fighter) (best string, err error) {
	bestKill, bestMean := big.NewRat(-1, 1), new(big.Rat)
	for _, move := range attacker.Moves {
		program, err := f.rules.Call(move, runtime.Int(target.AC))
		if err != nil {
			return "", err
		}
		odds, err := program.Odds(ctx, attacker, &runtime.OddsOptions{Estimate: runtime.EstimateNever})
		if err != nil {
			return "", err
		}
		damage, ok := odds[0].Dist()
		if !ok {
			return "", fmt.Errorf("%s does not always give a number", move)
		}
		kill, mean := damage.CCDF(big.NewRat(int64(target.HP), 1)), damage.Mean()
		if cmp.Or(kill.Cmp(bestKill), mean.Cmp(bestMean)) > 0 {
			best, bestKill, bestMean = move, kill, mean
		}
	}
	return best, nil
}

func points(v runtime.Value) (int, error) {
	n, ok := v.Int()
	if !ok {
		return 0, fmt.Errorf("%s is not a whole number of hit points", v)
	}
	return n, nil
}
