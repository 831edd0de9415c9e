package main

import (
	"context"
	"os"
	goruntime "runtime"

	"github.com/dice/dice/internal/core/work"
	"github.com/dice/dice/internal/front/report"
	"github.com/dice/dice/internal/front/terminal"
	"github.com/dice/dice/runtime"
)

func runOdds(ctx context.Context, req *request) error {
	collectRarely()
	j, err := load(req)
	if err != nil {
		return err
	}
	results, err := j.odds(ctx, req)
	if err != nil {
		return err
	}
	opts := terminal.Fit(req.report, os.Stdout)
	opts.Workers, opts.AllFlag = goruntime.GOMAXPROCS(0), "--all"
	if j.name != typed && j.name != piped {
		opts.Title = j.name
	}
	return report.WriteOdds(ctx, os.Stdout, results, opts)
}

func (req *request) oddsOptions() runtime.OddsOptions {
	opts := req.odds
	if opts.Workers = goruntime.GOMAXPROCS(0); req.seed != nil {
		opts.Seed = *req.seed
	}
	return opts
}

// odds returns the results at every point of the job.
func (j *job) odds(ctx context.Context, req *request) (results []report.Result, err error) {
	opts, progress := req.oddsOptions(), terminal.Progress(os.Stderr)
	defer progress.Clear()
	if progress != nil && len(j.points) == 1 {
		opts.Progress = progress.Odds
	}
	for i, p := range j.points {
		progress.Show("working out the odds"+p.Suffix, float64(i)/float64(len(j.points)))
		odds, err := j.program.Odds(ctx, p.Inputs, &opts)
		if err != nil {
			return nil, p.Blame(err)
		}
		results = append(results, report.Results(odds, p.Settings...)...)
		if len(results) > work.DefaultResults {
			break
		}
	}
	return results, j.checkResults(len(results))
}
