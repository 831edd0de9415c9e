// Fight is a turn-based fight whose rules are dice scripts and whose monsters
// are JSON. The monster picks each weapon by its exact odds.
//
//	go run ./examples/fight -monster ogre -seed 7
//
// Type a weapon, or "save FILE". The same seed and choices replay the same fight, and
// -load FILE takes up a saved one with the dice and the deck just where they were.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/dice/dice/runtime"
)

func main() {
	log.SetFlags(0)
	if err := run(context.Background(), os.Args[1:], os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, args []string, in io.Reader, out io.Writer) error {
	flags := flag.NewFlagSet("fight", flag.ExitOnError)
	monster := flags.String("monster", "ogre", "whom to fight: goblin or ogre")
	seed := flags.Uint64("seed", rand.Uint64(), "the seed of the dice")
	saved := flags.String("load", "", "a saved fight to take up")
	if err := flags.Parse(args); err != nil {
		return err
	}

	f, err := newFight(runtime.NewRoller(*seed), log.New(out, "", 0))
	if err != nil {
		return err
	}
	if *saved != "" {
		err = f.load(*saved)
	} else {
		err = cmp.Or(f.summon(ctx, &f.Hero, "hero"), f.summon(ctx, &f.Monster, *monster))
	}
	if err != nil {
		return err
	}
	return f.play(ctx, bufio.NewScanner(in))
}

// play takes the hero's commands until someone falls or the input ends.
func (f *fight) play(ctx context.Context, in *bufio.Scanner) error {
	for f.Hero.HP > 0 && f.Monster.HP > 0 {
		f.story.Printf("%s, %s: %s?", &f.Hero, &f.Monster, strings.Join(f.Hero.choices(), ", "))
		if !in.Scan() {
			return in.Err()
		}
		var err error
		switch command, file, _ := strings.Cut(strings.TrimSpace(in.Text()), " "); {
		case command == "save":
			err = f.save(file)
		case slices.Contains(f.Hero.choices(), command):
			err = f.round(ctx, command)
		}
		if err != nil {
			return err
		}
	}
	winner := f.Hero
	if winner.HP <= 0 {
		winner = f.Monster
	}
	f.story.Printf("the %s wins", winner.Name)
	return nil
}

func (f *fight) save(file string) error {
	data, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

func (f *fight) load(file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, f)
}
