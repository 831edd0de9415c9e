package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/dice/dice/internal/front/report"
	"github.com/dice/dice/internal/front/sweep"
	"github.com/dice/dice/internal/front/terminal"
	"github.com/dice/dice/runtime"
)

const (
	progressRuns = 64       // between updates of the progress line
	rollBuffer   = 64 << 10 // as much as a pipe holds
)

func runRoll(ctx context.Context, req *request) error {
	j, err := load(req)
	if err != nil {
		return err
	}
	progress := terminal.Progress(os.Stderr)
	out, live := bufio.NewWriterSize(progress.Around(os.Stdout), rollBuffer), terminal.File(os.Stdout) != nil
	writer := report.NewRollWriter(out, terminal.Fit(req.report, os.Stdout))
	r := roller{job: j, dice: req.roller(), traces: writer.Traces()}
	for i := range req.times {
		if i%progressRuns == 0 {
			progress.Show("rolling", float64(i)/float64(req.times))
		}
		if err = r.roll(ctx); err == nil && i == req.times-1 && r.dice.Unused() > 0 {
			err = fmt.Errorf("--faces: too many faces: the dice used %d of the %d", len(req.faces)-r.dice.Unused(), len(req.faces))
		}
		if live {
			progress.Clear() // from here on the rolls themselves show the progress
		}
		if err == nil {
			err = writer.Write(r.run)
		}
		if err == nil && live {
			err = out.Flush()
		}
		if err != nil {
			break
		}
	}
	progress.Clear()
	return cmp.Or(err, out.Flush())
}

func (req *request) roller() *runtime.Roller {
	switch {
	case req.faces != nil:
		return runtime.NewScriptedRoller(req.faces...)
	case req.seed != nil:
		return runtime.NewRoller(*req.seed)
	default:
		return new(runtime.Roller)
	}
}

// A roller rolls a job. One run covers a whole sweep, as it would a loop.
type roller struct {
	*job
	dice   *runtime.Roller
	traces bool
	run    runtime.Result // the latest
}

func (r *roller) roll(ctx context.Context) error {
	r.run.Outputs, r.run.Trace = r.run.Outputs[:0], r.run.Trace[:0]
	for _, p := range r.points {
		before := len(r.run.Outputs)
		if err := r.add(ctx, p); err != nil {
			return p.Blame(err)
		}
		for i := before; i < len(r.run.Outputs) && p.Suffix != ""; i++ {
			r.run.Outputs[i].Label += p.Suffix
		}
	}
	return r.checkResults(len(r.run.Outputs))
}

// add rolls the program at one point, and adds that to the run.
func (r *roller) add(ctx context.Context, p sweep.Point) (err error) {
	switch {
	case !r.traces:
		r.run.Outputs, err = r.dice.AppendOutputs(ctx, r.run.Outputs, r.program, p.Inputs)
	case p.Suffix == "":
		r.run, err = r.dice.Roll(ctx, r.program, p.Inputs)
	default:
		var part runtime.Result
		part, err = r.dice.Roll(ctx, r.program, p.Inputs)
		for _, term := range part.Trace {
			term.Output += len(r.run.Outputs)
			r.run.Trace = append(r.run.Trace, term)
		}
		r.run.Outputs = append(r.run.Outputs, part.Outputs...)
	}
	return err
}
