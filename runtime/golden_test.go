package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

// goldenRollers are the generators of the columns of testdata/rolls.txt.
func goldenRollers() []*runtime.Roller {
	return []*runtime.Roller{
		runtime.NewRoller(1),
		runtime.NewRoller(1<<64 - 1),
		runtime.NewSourceRoller(rand.NewChaCha8([32]byte{1})),
	}
}

// A seed is promised to give the same rolls on every platform and in every release.
// So the file has no way to be rewritten: add lines to it, and never change one.
func TestSeedsGiveTheSameRollsForEver(t *testing.T) {
	traced := func(roller *runtime.Roller, program *runtime.Program) runtime.Value {
		return must(roller.Roll(t.Context(), program, nil)).Value()
	}
	untraced := func(roller *runtime.Roller, program *runtime.Program) runtime.Value {
		return must(roller.Value(t.Context(), program, nil))
	}
	for line := range strings.Lines(string(must(os.ReadFile("testdata/rolls.txt")))) {
		text, want, ok := strings.Cut(strings.TrimSpace(line), " => ")
		if !ok {
			continue
		}
		program := runtime.MustCompile(text)
		same(t, text+", traced", goldenLine(program, traced), want)
		same(t, text+", untraced", goldenLine(program, untraced), want)
	}
}

// goldenLine rolls a program three times with each generator. A last die shows
// that the rolls also drew just the same number of words.
func goldenLine(program *runtime.Program, roll func(*runtime.Roller, *runtime.Program) runtime.Value) string {
	var columns []string
	for _, r := range goldenRollers() {
		columns = append(columns, fmt.Sprint(roll(r, program), roll(r, program), roll(r, program), roll(r, lastDie)))
	}
	return strings.Join(columns, " | ")
}

var lastDie = runtime.MustCompile("d10000")
