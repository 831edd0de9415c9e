package main

import (
	"context"
	"os"

	"github.com/dice/dice/internal/private"
	"github.com/dice/dice/runtime"
)

var explain = private.Explain.(func(*runtime.Program, context.Context, runtime.Inputs, *runtime.OddsOptions) (string, error))

func runExplain(ctx context.Context, req *request) error {
	collectRarely()
	j, err := load(ctx, req)
	if err != nil {
		return err
	}
	if len(j.points) > 1 {
		return usagef("explain takes one value for each input, not a sweep")
	}
	text, failed := explain(j.program, ctx, j.points[0].Inputs, new(req.oddsOptions()))
	if _, err := os.Stdout.WriteString(text); err != nil {
		return err
	}
	return failed
}
