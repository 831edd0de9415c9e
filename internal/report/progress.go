package report

import (
	"fmt"
	"io"
	"time"

	"github.com/dice/dice/runtime"
)

const (
	progressDelay = 500 * time.Millisecond // quicker work shows nothing
	progressEvery = 100 * time.Millisecond
	eraseLine     = "\r\x1b[K"
)

// A Progress is a line on a terminal that appears once work has taken half a
// second, and is redrawn in place. It is for one goroutine at a time. A nil
// Progress shows nothing, which suits output that is no terminal.
type Progress struct {
	w          io.Writer
	start, due time.Time
	shown      bool
}

// NewProgress starts the clock for a line on the terminal w.
func NewProgress(w io.Writer) *Progress {
	now := time.Now()
	return &Progress{w: w, start: now, due: now.Add(progressDelay)}
}

// Odds is the function for [runtime.OddsOptions].Progress.
func (p *Progress) Odds(method runtime.Method, used float64) {
	if method == runtime.Estimated {
		p.Show("estimating: %.0f%%", used)
	} else {
		p.Show("working out the odds: %.0f%% of the work limit", used)
	}
}

// Show redraws the line, if that is due. The format has one verb, for done, which
// runs from 0 to 1, as a percentage.
func (p *Progress) Show(format string, done float64) {
	if p == nil {
		return
	}
	if now := time.Now(); !now.Before(p.due) {
		p.due, p.shown = now.Add(progressEvery), true
		_, _ = fmt.Fprintf(p.w, eraseLine+format+", %.1f s", 100*min(done, 1), now.Sub(p.start).Seconds())
	}
}

// Clear erases the line. Call it before printing anything else.
func (p *Progress) Clear() {
	if p != nil && p.shown {
		p.shown = false
		_, _ = io.WriteString(p.w, eraseLine)
	}
}
