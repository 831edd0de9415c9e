package report

import (
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/dice/dice/runtime"
)

func TestColourChangesNoText(t *testing.T) {
	const program = "4d6r1!kh2 + 1"
	run, err := runtime.NewScriptedRoller(1, 6, 2, 3, 4, 5).Roll(t.Context(), runtime.MustCompile(program), nil)
	if err != nil {
		t.Fatal(err)
	}
	_, fault := runtime.Compile("d6 + nothing")
	all := func(opts Options) string {
		var out strings.Builder
		if err := WriteRoll(&out, run, opts); err != nil {
			t.Fatal(err)
		}
		WriteError(&out, fault, opts)
		WriteNotes(&out, runtime.MustCompile(program).Notes(), opts)
		return out.String() + printed(t, oddsOf(t, "2d6; d12; d6 > 2", nil), opts)
	}
	coloured := all(Options{Color: true})
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, ""); plain != all(Options{}) || !strings.Contains(coloured, "\x1b[2m1r\x1b[0m") {
		t.Errorf("%q", coloured)
	}
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		NewProgress(&out).Clear()
		p := NewProgress(&out)
		p.Odds(runtime.Exact, 0.25)
		time.Sleep(progressDelay + progressEvery/2)
		p.Odds(runtime.Estimated, 0.5)
		time.Sleep(progressEvery)
		p.Clear()
		time.Sleep(time.Second)
		want := eraseLine + "working out the odds, 0.5 s: 25% of the work limit" + eraseLine + "estimating, 0.6 s: 50%" + eraseLine
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
