package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/dice/dice/repl"
)

func runRepl(req *request) error {
	env, err := req.env()
	if err == nil {
		_, err = req.compileFormulas(env)
	}
	if err != nil {
		return err
	}
	points, err := req.points()
	if err != nil {
		return err
	}
	if points[0].Suffix != "" {
		return usagef("--set: the REPL cannot sweep; use a for loop at its prompt")
	}
	collectRarely()
	// The REPL takes Ctrl-C for itself, to stop a computation and go on.
	return repl.Run(context.Background(), repl.Options{
		Env: env, Inputs: points[0].Inputs, Roller: req.roller(), Odds: req.oddsOptions(),
		Files: req.words, HistoryFile: historyFile(),
	})
}

// historyFile returns where the REPL keeps its history, or "" for nowhere.
func historyFile() string {
	if path, ok := os.LookupEnv("DICE_HISTORY"); ok {
		return path
	}
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "dice", "history")
}
