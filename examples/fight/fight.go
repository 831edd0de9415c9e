package main

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/dice/dice/runtime"
)

var (
	//go:embed rules
	ruleFiles embed.FS
	//go:embed monsters.json
	monstersJSON []byte
)

// A fighter is a character sheet. The rules read it as me.str or foe.ac.
type fighter struct {
	Name               string
	Str, Skill, AC, HP int
	Health             runtime.Formula // rolled once, for HP
	Resists            []string
	Weapons            map[string]weapon `dice:"-"`
}

type weapon struct {
	Damage runtime.Formula
	Kind   string
	Aim    int
}

func (f *fighter) String() string    { return fmt.Sprintf("%s %d hp", f.Name, f.HP) }
func (f *fighter) choices() []string { return slices.Sorted(maps.Keys(f.Weapons)) }

// A fight is the whole state of a game. Its JSON, dice included, is a saved game.
type fight struct {
	Hero, Monster fighter
	Deck          []int // the cards of fate that are left
	Dice          *runtime.Roller

	rules               *runtime.Env
	attack, kills, harm *runtime.Rule
	story               *log.Logger
}

func newFight(dice *runtime.Roller, story *log.Logger) (*fight, error) {
	tell := runtime.Function{
		Params: 1,
		Call: func(_ context.Context, args []runtime.Value) (runtime.Value, error) {
			story.Printf("  %s", args[0])
			return runtime.Value{}, nil
		},
		StandIn: func(context.Context, []runtime.Value) (runtime.Value, error) { return runtime.Value{}, nil },
	}
	env, err := runtime.NewEnv(runtime.Config{Functions: map[string]runtime.Function{"tell": tell}})
	if err == nil {
		env, err = env.LoadFS(ruleFiles, "rules/*.dice")
	}
	if err != nil {
		return nil, err
	}
	attack, err1 := env.Rule("attack")
	kills, err2 := env.Rule("kills")
	harm, err3 := env.Rule("harm")
	return &fight{Dice: dice, rules: env, attack: attack, kills: kills, harm: harm, story: story}, errors.Join(err1, err2, err3)
}

// summon fills in a sheet from monsters.json.
func (f *fight) summon(ctx context.Context, who *fighter, name string) error {
	var sheets map[string]fighter
	if err := json.Unmarshal(monstersJSON, &sheets); err != nil { // a bad formula fails here
		return err
	}
	if *who = sheets[name]; who.Weapons == nil {
		return fmt.Errorf("there is no monster called %q", name)
	}
	who.Name = name
	sheet, err := runtime.ValueOf(who)
	if err != nil {
		return err
	}
	health, err := f.Dice.Value(ctx, who.Health.Program(), sheet)
	return cmp.Or(err, health.Decode(&who.HP))
}

// round plays the hero's attack and, if it survives, the monster's best.
func (f *fight) round(ctx context.Context, choice string) error {
	if err := f.strike(ctx, &f.Hero, &f.Monster, choice); err != nil || f.Monster.HP <= 0 {
		return err
	}
	reply, err := f.bestWeapon(ctx, &f.Monster, &f.Hero)
	if err != nil {
		return err
	}
	return f.strike(ctx, &f.Monster, &f.Hero, reply)
}

// situation returns the arguments that each rule takes.
func (f *fight) situation(me, foe *fighter, choice string) ([]runtime.Value, error) {
	all, err := runtime.ValueOf([]any{me, foe, me.Weapons[choice], f.Deck})
	return all.Members(), err
}

func (f *fight) strike(ctx context.Context, me, foe *fighter, choice string) error {
	args, err := f.situation(me, foe, choice)
	if err != nil {
		return err
	}
	result, err := f.attack.Roll(ctx, f.Dice, nil, args...)
	var blow struct {
		Damage int
		Deck   []int
	}
	if err := cmp.Or(err, result.Value().Decode(&blow)); err != nil {
		return err
	}
	foe.HP, f.Deck = foe.HP-blow.Damage, blow.Deck
	f.story.Printf("  %s: %s for %d%s", me.Name, choice, blow.Damage, describe(result.Trace))
	return nil
}

// describe writes out the dice, with a star for each that landed on its best side.
func describe(trace []runtime.Term) (text string) {
	for _, term := range trace {
		name := term.Text
		if term.Sides.Equal(runtime.Int(0)) {
			name = "card"
		}
		text += fmt.Sprintf(", %s %s", name, term.Total)
		for _, face := range term.Faces {
			if face.Highest {
				text += "*"
			}
		}
	}
	return text
}

// bestWeapon returns the one that is likeliest to end the fight now, and of those
// the one that does most damage on average. It counts cards, and rolls no dice.
func (f *fight) bestWeapon(ctx context.Context, me, foe *fighter) (best string, err error) {
	var bestScore []float64
	for _, choice := range me.choices() {
		args, err1 := f.situation(me, foe, choice)
		kill, err2 := f.kills.Chance(ctx, nil, args...)
		harm, err3 := f.harm.Mean(ctx, nil, args...)
		if err := cmp.Or(err1, err2, err3); err != nil {
			return "", err
		}
		if score := []float64{kill, harm}; slices.Compare(score, bestScore) > 0 {
			best, bestScore = choice, score
		}
	}
	return best, nil
}
