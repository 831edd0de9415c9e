package main

import (
	"context"

	"github.com/dice/dice/internal/private"
	"github.com/dice/dice/repl"
	"github.com/dice/dice/runtime"
)

var runWithSettings = private.RunREPL.(func(context.Context, repl.Options, []string) error)

func runRepl(req *request) error {
	env, err := req.env()
	if err == nil {
		_, err = req.readLists(context.Background(), env)
	}
	if err != nil {
		return err
	}
	inputs := runtime.Map{}
	var sweeps []string
	for _, in := range req.inputs {
		if in.Swept {
			sweeps = append(sweeps, in.Name+"="+in.Written())
		} else {
			inputs[in.Name] = in.Values[0]
		}
	}
	collectRarely()
	// The REPL takes Ctrl-C for itself, to stop a computation and go on.
	return runWithSettings(context.Background(), repl.Options{
		Env: env, Inputs: inputs, Roller: req.roller(), Odds: req.oddsOptions(),
		Files: req.words, HistoryFile: historyFile(),
	}, sweeps)
}
