package main

import (
	"os"
	"strconv"

	"golang.org/x/term"

	"github.com/dice/dice/internal/report"
)

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// takesEscapes reports whether f can show colour and redraw a line.
func takesEscapes(f *os.File) bool { return isTerminal(f) && os.Getenv("TERM") != "dumb" }

// fitted returns opts with the width and the colour that suit f.
func fitted(opts report.Options, f *os.File) report.Options {
	opts.Color = takesEscapes(f) && os.Getenv("NO_COLOR") == ""
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		opts.Width = columns
	} else if columns, _, err := term.GetSize(int(f.Fd())); err == nil {
		opts.Width = columns
	}
	return opts
}

// newProgress returns a progress line on standard error, if that is a terminal.
func newProgress() *report.Progress {
	if !takesEscapes(os.Stderr) {
		return nil
	}
	return report.NewProgress(os.Stderr)
}
