package main

import (
	"log"
	"path/filepath"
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

func newFight(t *testing.T, dice *runtime.Roller) *fight {
	t.Helper()
	rules, err := loadRules()
	if err != nil {
		t.Fatal(err)
	}
	f := &fight{Dice: dice, rules: rules}
	if err := f.start(t.Context(), "ogre"); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestRound(t *testing.T) {
	f := newFight(t, runtime.NewScriptedRoller(
		1, 2, 3, 4, 5, // the ogre's health: 15 + 2 × 4
		6, 7, // the hero just hits, for 7 + 3
		14, 1, 2, 3, // so does the ogre, for 6 + 2 × 4
	))
	var out strings.Builder
	f.story = log.New(&out, "", 0)
	if err := f.round(t.Context(), "slash"); err != nil {
		t.Fatal(err)
	}
	want := "  hero: slash = 10 (d20 [6], d10 [7])\n  ogre: smash = 14 (d20 [14], 3d6 [1, 2, 3])\n"
	if diff := cmp.Diff(want, out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if f.Hero.HP != 24-14 || f.Monster.HP != 23-10 {
		t.Errorf("the round leaves %s and %s, want 10 and 13", &f.Hero, &f.Monster)
	}
}

// Against the hero, the ogre's jab hits 15 times in 20 for 5 to 8, its slash 11
// times for 5 to 14, and its smash 7 times for 11 to 26.
func TestMonsterPicksByOdds(t *testing.T) {
	f := newFight(t, runtime.NewRoller(1))
	for hp, want := range map[int]string{
		5:  "jab",   // kills 75% of the time
		7:  "slash", // 44%, against 37.5% and 35%
		12: "smash",
		40: "smash", // nothing kills; means of 4.875, 5.225 and 6.475
	} {
		f.Hero.HP = hp
		if got, err := f.bestMove(t.Context(), &f.Monster, &f.Hero); err != nil || got != want {
			t.Errorf("with the hero on %d: got %q, %v; want %q", hp, got, err, want)
		}
	}
}

func TestSavedFightGoesOnTheSame(t *testing.T) {
	file, moves := filepath.Join(t.TempDir(), "fight.json"), strings.Repeat("slash\n", 100)
	whole := transcript(t, "jab\n"+moves, "-seed", "7")
	if !strings.HasSuffix(whole, " wins\n") {
		t.Fatalf("the fight did not end:\n%s", whole)
	}
	transcript(t, "jab\nsave "+file+"\n", "-seed", "7")
	rest := transcript(t, moves, "-load", file)

	const firstRound = 3 // lines: the prompt and two moves
	if diff := cmp.Diff(strings.SplitAfterN(whole, "\n", firstRound+1)[firstRound], rest); diff != "" {
		t.Errorf("(-unbroken +restored):\n%s", diff)
	}
}

func TestUnknownMonster(t *testing.T) {
	err := run(t.Context(), []string{"-monster", "dragon"}, strings.NewReader(""), new(strings.Builder))
	if err == nil || !strings.Contains(err.Error(), `"dragon"`) {
		t.Errorf("got %v, want an error that names the dragon", err)
	}
}
