package runtime_test

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

// nextRolls returns the faces of a roller's next dice: enough of them that two
// generators will not agree by chance.
func nextRolls(t *testing.T, roller *runtime.Roller) string {
	t.Helper()
	return must(roller.Roll(t.Context(), runtime.MustCompile("12d100"), nil)).Trace[0].String()
}

// A ladder is a source of the host's own, whose words rise in even steps.
type ladder struct{ word uint64 }

func (l *ladder) Uint64() uint64 {
	l.word += 1<<62 + 1<<8
	return l.word
}

func TestAnySource(t *testing.T) {
	// A word is read as a fraction of 2^64: just over 1/4, 2/4 and 3/4 of 100 sides.
	result := must(runtime.NewSourceRoller(new(ladder)).Roll(t.Context(), runtime.MustCompile("d100 + d100 + d100"), nil))
	same(t, "the roll", result.String(), "d100 [26] + d100 [51] + d100 [76] = 153")
}

func TestUnseededRollersDiffer(t *testing.T) {
	oneCall := func() string { return must(runtime.Roll("12d100")).Trace[0].String() }
	seen := map[string]bool{oneCall(): true, oneCall(): true}
	for range 2 {
		seen[nextRolls(t, new(runtime.Roller))] = true
		seen[nextRolls(t, runtime.NewSourceRoller(nil))] = true
	}
	same(t, "different rolls", len(seen), 6)
}

func TestSaveInMidGame(t *testing.T) {
	for name, roller := range map[string]*runtime.Roller{
		"seeded":  runtime.NewRoller(1),
		"zero":    new(runtime.Roller),
		"PCG":     runtime.NewSourceRoller(rand.NewPCG(1, 2)),
		"ChaCha8": runtime.NewSourceRoller(rand.NewChaCha8([32]byte{1})),
	} {
		for range 40 { // across several of ChaCha8's blocks
			restored := runtime.NewScriptedRoller(1)
			if err := restored.UnmarshalText(must(roller.MarshalText())); err != nil {
				t.Fatal(err)
			}
			same(t, name, nextRolls(t, restored), nextRolls(t, roller))
		}
	}
}

// Saved games hold these texts. They must open, and roll the same, for ever.
func TestOldSavesStillOpen(t *testing.T) {
	for _, tt := range []struct {
		roller      *runtime.Roller
		saved, next string
	}{
		{
			runtime.NewRoller(2024),
			"1:pcg:7063673a61bb73dc868f0373a95661c83d06cdee",
			"12d100 [64, 21, 49, 75, 35, 40, 41, 9, 21, 10, 42, 17]",
		},
		{
			runtime.NewSourceRoller(rand.NewChaCha8([32]byte{1, 2, 3})),
			"1:chacha8:636861636861383a00000000000000020102030000000000000000000000000000000000000000000000000000000000",
			"12d100 [20, 42, 69, 26, 38, 39, 28, 27, 96, 20, 41, 58]",
		},
	} {
		nextRolls(t, tt.roller)
		same(t, "the saved text", string(must(tt.roller.MarshalText())), tt.saved)
		var restored runtime.Roller
		if err := restored.UnmarshalText([]byte(tt.saved)); err != nil {
			t.Error(err)
		}
		same(t, "the next rolls", nextRolls(t, &restored), tt.next)
	}
}

func TestWhatCannotBeSaved(t *testing.T) {
	for want, roller := range map[string]*runtime.Roller{
		"scripted": runtime.NewScriptedRoller(1),
		"ladder":   runtime.NewSourceRoller(new(ladder)),
	} {
		if _, err := roller.MarshalText(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestDamagedSavesAreRefused(t *testing.T) {
	good := string(must(runtime.NewRoller(1).MarshalText()))
	for _, text := range []string{
		"", "42", good[:len(good)-1], good[:len(good)-2], good + "00", "2" + good[1:],
		strings.Replace(good, "pcg", "mt", 1), strings.Replace(good, "pcg", "chacha8", 1),
	} {
		roller := runtime.NewRoller(7)
		if roller.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q was accepted", text)
		}
		same(t, "the rolls afterwards", nextRolls(t, roller), nextRolls(t, runtime.NewRoller(7)))
	}
}

func TestScriptedSides(t *testing.T) {
	for _, tt := range []struct {
		text  string
		sides []int
		want  string
	}{
		{"3d6", []int{1, 2, 6}, "9"},
		{"dF", []int{1}, "-1"},
		{`d{"a": 99, "b"}`, []int{2}, "b"},
		{"d{10..12, 20}", []int{4}, "20"},
		{"faces(draw(2, {10, 20, 30}))", []int{2, 2}, "(20, 30)"},
	} {
		program := runtime.MustCompile(tt.text)
		same(t, tt.text, scripted(t, program, nil, tt.sides...).Value().String(), tt.want)
		same(t, tt.text+", untraced", must(runtime.NewScriptedRoller(tt.sides...).Value(t.Context(), program, nil)).String(), tt.want)
	}
}

func TestScriptThatDoesNotFit(t *testing.T) {
	program := runtime.MustCompile("2d6")
	for _, sides := range [][]int{nil, {1}, {1, 7}, {0, 1}, {-1, 1}} {
		if _, err := runtime.NewScriptedRoller(sides...).Value(t.Context(), program, nil); !errors.Is(err, runtime.ErrRun) {
			t.Errorf("the sides %v: got %v, want a run-time error", sides, err)
		}
	}
	roller := runtime.NewScriptedRoller(1, 2, 3)
	must(roller.Value(t.Context(), program, nil))
	same(t, "unused sides", roller.Unused(), 1)
}

const lookupScript = `def worth(t, key) = t[key] + t.b + (d6 in t) + size(t)
let resists = ("fire", "cold")
worth((a: 1, b: 2), d2) + worth((a: 3, b: 4), sum(d{"a", "b"})) + (d{"fire", "acid"} in resists)`

func TestRollingDoesNotAllocate(t *testing.T) {
	ctx, roller, hero := t.Context(), runtime.NewRoller(1), &sheet{str: 3}
	for _, text := range []string{"3d6+2", "1d8 + str", "4d6kh3 + str", attackScript, lookupScript} {
		program := runtime.MustCompile(text, "str")
		// AllocsPerRun rounds down, so each run is many rolls: a rare branch counts too.
		allocs := testing.AllocsPerRun(5, func() {
			for range 500 {
				must(roller.Value(ctx, program, hero))
			}
		})
		same(t, "allocations for "+text, allocs, 0)
	}
}
