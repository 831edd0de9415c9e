package main

import (
	"errors"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/runtime"
)

func transcript(t *testing.T, commands string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), args, strings.NewReader(commands), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// against returns the hero's fight with a monster, and its story.
func against(t *testing.T, monster string, dice *runtime.Roller) (*fight, *strings.Builder) {
	t.Helper()
	story := new(strings.Builder)
	f, err := newFight(dice, log.New(story, "", 0))
	if err == nil {
		err = errors.Join(f.summon(t.Context(), &f.Hero, "hero"), f.summon(t.Context(), &f.Monster, monster))
	}
	if err != nil {
		t.Fatal(err)
	}
	return f, story
}

func TestRound(t *testing.T) {
	f, story := against(t, "ogre", runtime.NewScriptedRoller(
		4, 5, 6, // the ogre's health: 15 + 2 × 4
		20, 4, 7, 1, // the hero's critical draws the 2, for half of 7 + 3 + 2 + 1 + 3
		14, 1, 1, 2, 6, // the ogre just hits and draws the -1, for 9 + 2 × 4 - 1
	))
	if err := f.round(t.Context(), "sword"); err != nil {
		t.Fatal(err)
	}
	want := `  a critical hit!
  the ogre resists steel
  hero: sword for 8, d20 20*, card 2, d10 7, d10 1
  ogre: club for 16, d20 14, card -1, 3d6 9*
`
	if diff := cmp.Diff(want, story.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if f.Hero.HP != 24-16 || f.Monster.HP != 23-8 || !slices.Equal(f.Deck, []int{0, 0}) {
		t.Errorf("the round leaves %s, %s and the cards %v", &f.Hero, &f.Monster, f.Deck)
	}
}

// The ogre's fist hits 15 times in 20 for 5 to 8 and a card, and its club 7 times for 11 or more.
func TestMonsterPicksByOdds(t *testing.T) {
	f, story := against(t, "ogre", runtime.NewRoller(1))
	for _, test := range []struct {
		hp, card int
		want     string
	}{
		{8, 2, "fist"},  // kills 57.5% of the time, against 35%
		{8, -1, "club"}, // the fist needs a critical
		{99, 0, "club"}, // nothing kills, and the means are 7.4 and 5.2
	} {
		f.Hero.HP, f.Deck = test.hp, []int{test.card}
		if got, err := f.bestWeapon(t.Context(), &f.Monster, &f.Hero); err != nil || got != test.want {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
	if story.Len() > 0 {
		t.Errorf("weighing up told the table %q", story)
	}
}

// duel is a whole fight, by the game's own rules, in which each side keeps to one weapon.
const duel = `
def hero_wins(hero, monster, ours, theirs) {
  var (hp, foe_hp, cards) = (hero.hp, monster.hp, ())
  while true {
    let blow = attack(hero, monster, ours, cards)
    foe_hp -= blow.damage
    if foe_hp <= 0 { return true }
    let reply = attack(monster, hero, theirs, blow.deck)
    hp -= reply.damage
    if hp <= 0 { return false }
    cards = reply.deck
  }
}`

// A change to the rules or the monsters fails here if it makes a fight too easy or too hard.
func TestBalance(t *testing.T) {
	for _, test := range []struct {
		monster, ours, theirs string
		least, most           float64
	}{
		{"goblin", "sword", "sling", 0.9, 1},
		{"ogre", "torch", "club", 0.55, 0.75},
		{"ogre", "sword", "club", 0.2, 0.4}, // the wrong weapon
	} {
		f, _ := against(t, test.monster, runtime.NewScriptedRoller(4, 4, 4)) // for middling health
		args, err1 := runtime.ValueOf([]any{f.Hero, f.Monster, f.Hero.Weapons[test.ours], f.Monster.Weapons[test.theirs]})
		rules, err2 := f.rules.Load("duel.dice", duel)
		if err := errors.Join(err1, err2); err != nil {
			t.Fatal(err)
		}
		wins, err1 := rules.Rule("hero_wins")
		chance, err2 := wins.Chance(t.Context(), nil, args.Members()...)
		if err := errors.Join(err1, err2); err != nil || chance < test.least || chance > test.most {
			t.Errorf("%+v: the hero wins %.3f of the time, %v", test, chance, err)
		}
	}
}

func TestSavedFightGoesOnTheSame(t *testing.T) {
	file, moves := filepath.Join(t.TempDir(), "fight.json"), strings.Repeat("torch\n", 100)
	whole := transcript(t, "sword\n"+moves, "-seed", "7")
	if !strings.HasSuffix(whole, " wins\n") {
		t.Fatalf("the fight did not end:\n%s", whole)
	}
	begun := transcript(t, "sword\nsave "+file+"\n", "-seed", "7")
	rest := transcript(t, moves, "-load", file)

	prompt, _, _ := strings.Cut(rest, "\n") // which stands before the save and after it
	if diff := cmp.Diff(whole, strings.TrimSuffix(begun, prompt+"\n"+prompt+"\n")+rest); diff != "" {
		t.Errorf("(-unbroken +restored):\n%s", diff)
	}
}

func TestUnknownMonster(t *testing.T) {
	err := run(t.Context(), []string{"-monster", "dragon"}, strings.NewReader(""), new(strings.Builder))
	if err == nil || !strings.Contains(err.Error(), `"dragon"`) {
		t.Errorf("got %v, want an error that names the dragon", err)
	}
}
