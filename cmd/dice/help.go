package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
)

const usage = `dice rolls dice, and works out their exact odds.

Usage:
  dice                        start the REPL, or roll what is piped in
  dice [roll] PROGRAM         roll it, showing the dice
  dice odds PROGRAM           print its distribution
  dice explain PROGRAM        show how its odds are found, and what costs most
  dice check PROGRAM          report errors and notes, and roll nothing
  dice fmt [-w] FILE...       print files in the standard layout
  dice repl [FILE...]         start the REPL with these files loaded

PROGRAM is an expression, a file whose name ends in .dice, or - for standard
input. Quote an expression that has any of ( ) { } < > * ! " ; in it.
`

var examples = [...]struct {
	command    command
	line, what string
}{
	{cmdRoll, "dice 2d6 + 3", "roll, showing each die"},
	{cmdRoll, "dice 4d6kh3 --times 6", "keep the highest three, six times"},
	{cmdOdds, "dice odds 2d20kh1 --view at-least", "the odds of beating each number"},
	{cmdOdds, "dice odds '3d6 has (1 or double)'", "the chance of an event"},
	{cmdOdds, "dice odds '2d6; d12'", "two results side by side"},
	{cmdOdds, "dice odds 'd20+5 >= ac' --set ac=12..20", "a sweep"},
	{cmdOdds, "dice odds 3d6 --format svg > 3d6.svg", "a chart"},
	{cmdExplain, "dice explain duel.dice", "see why the odds are slow"},
	{cmdCheck, "dice check attack.dice", "find mistakes without rolling"},
	{cmdFmt, "dice fmt -w *.dice", "tidy files in place"},
	{cmdRepl, "dice repl rules.dice", "try out a file's definitions"},
}

// printHelp prints the help for the request's command, or for all of them.
func printHelp(req *request) error {
	wanted := cmp.Or(req.command, cmdAll)
	var b strings.Builder
	b.WriteString(usage + "\nExamples:\n")
	for _, e := range examples {
		if e.command&wanted != 0 {
			fmt.Fprintf(&b, "  %-41s %s\n", e.line, e.what)
		}
	}
	var listed command
	for _, f := range flags {
		if f.commands&wanted == 0 {
			continue
		}
		if group := f.commands & wanted; group != listed {
			if listed = group; group == cmdAll {
				b.WriteString("\nFlags for every command:\n")
			} else {
				fmt.Fprintf(&b, "\nFlags for %v:\n", group)
			}
		}
		fmt.Fprintf(&b, "  %-18s %s\n", f.name+" "+f.arg, f.help)
	}
	_, err := os.Stdout.WriteString(b.String())
	return err
}

func printVersion() error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(info.Main.Version, version)
	}
	_, err := fmt.Println("dice", version)
	return err
}
