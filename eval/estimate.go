package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"sync"
	"sync/atomic"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// An estimate is rolled in batches, each from its own lane of the seed. Workers
// take batches as they come free, but batches count strictly in order, up to the
// first that does not fit the limits. So the number of workers changes nothing.
const (
	defaultSamples = 100_000
	fewestSamples  = 1000
	batchRolls     = 250
	// A batch gives up once it is so many rolls' shares over what the fewest
	// samples could each have, so that a hopeless estimate fails early.
	slackRolls = 32
)

var errOverLimit = errors.New("the batch does not fit the limits")

// A batch is the outcome of some rolls.
type batch struct {
	rolls  int
	counts counts
	shown  []roll.Shown // of one roll, for the labels
	units  int64
	err    error
}

// counts is how often each result had each value.
type counts struct {
	rows  val.Index // of a result's number and a value
	times []int64
	bytes int64
}

func (c *counts) add(row []val.Value, times int64) {
	i, added := c.rows.Add(row...)
	if added {
		c.times, c.bytes = append(c.times, 0), c.bytes+2*val.RowBytes(row)
	}
	c.times[i] += times
}

type estimator struct {
	*Program
	inputs      Map
	opts        OddsOptions
	units       int64
	samples     int
	fewest      int
	figureUnits atomic.Int64
	next        atomic.Int64 // the next batch to roll

	mu       sync.Mutex
	finished map[int]*batch // batches that wait for an earlier one
	counted  int            // batches
	total    batch          // of those counted; err ends the estimate
}

// estimate rolls p, and takes the work of that out of an allowance.
func (p *Program) estimate(ctx context.Context, inputs Map, opts OddsOptions, reason string, allowance *int64) ([]*Odds, error) {
	e := &estimator{Program: p, units: *allowance, inputs: inputs, opts: opts, samples: cmp.Or(opts.Samples, defaultSamples), finished: map[int]*batch{}}
	e.fewest = min(e.samples, fewestSamples)
	workers := min(opts.Workers, e.samples/batchRolls+1)
	if p.code.HasFigures { // they draw on one budget, in order
		workers = 1
	}
	rolling, stop := ctx, func() {}
	if workers > 1 {
		rolling, stop = context.WithCancel(ctx)
	}
	defer stop()
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(func() { e.work(rolling, stop, nil) })
	}
	e.work(rolling, stop, opts.Progress)
	group.Wait()
	*allowance -= e.total.units + e.figureUnits.Load()

	switch err := e.total.err; {
	case err != nil && !errors.Is(err, errOverLimit):
		return nil, err
	case e.total.rolls < e.fewest:
		message := fmt.Sprintf("%s, and fewer than %s rolls fit the limits for an estimate", reason, rule.Thousands(int64(e.fewest)))
		return nil, p.ir.Main.Error(&rule.Fault{Kind: ast.ErrLimit, Message: message, Hint: "use fewer dice, or raise the work limit"})
	}
	return e.odds(reason), nil
}

func (e *estimator) work(ctx context.Context, stop func(), progress func(Method, float64)) {
	r := &Roller{seeded: true}
	r.figures.estimating, r.figures.own = true, map[*ir.Figure]*figureCache{}
	defer func() { e.figureUnits.Add(r.figures.budget.Spent()) }()
	for {
		n := int(e.next.Add(1) - 1)
		rolls := min(batchRolls, e.samples-n*batchRolls)
		if rolls <= 0 {
			return
		}
		r.machine.Stream.Seed(e.opts.Seed, uint64(n)+1)
		used, ended := e.count(n, e.roll(ctx, r, rolls))
		if ended {
			stop()
			return
		}
		if progress != nil {
			progress(Estimated, used)
		}
	}
}

// The work of counting one value, and of one that its batch has not had before.
const (
	rowUnits    = 60
	newRowUnits = 400
)

func (e *estimator) roll(ctx context.Context, r *Roller, rolls int) *batch {
	b, share := &batch{rolls: rolls}, e.units/int64(e.fewest)
	var row [2]val.Value
	for i := range rolls {
		r.machine.LabelParts = i == rolls-1 // the roll whose labels are kept
		if b.err = r.run(ctx, e.Program, e.inputs, false); b.err != nil {
			return b
		}
		rows := b.counts.rows.Len()
		for result, shown := range r.machine.Shown {
			row[0], row[1] = val.Int(int64(result)), shown.Value
			b.counts.add(row[:], 1)
		}
		b.units += r.machine.Steps()*rule.StepUnits + int64(len(r.machine.Shown))*rowUnits + int64(b.counts.rows.Len()-rows)*newRowUnits
		if b.units/int64(i+slackRolls) > share || b.counts.bytes > e.limits.OddsMemory/4 {
			b.err = errOverLimit
			return b
		}
	}
	b.shown = append(b.shown, r.machine.Shown...)
	return b
}

// count hands in batch n. It reports how far the estimate has come, and whether
// it has ended early.
func (e *estimator) count(n int, b *batch) (used float64, ended bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	total := &e.total
	for e.finished[n] = b; total.err == nil && e.finished[e.counted] != nil; e.counted++ {
		b := e.finished[e.counted]
		delete(e.finished, e.counted)
		if total.err = b.err; b.err == nil && (total.units+b.units > e.units || total.counts.bytes+b.counts.bytes > e.limits.OddsMemory/2) {
			total.err = errOverLimit
		}
		if total.err != nil {
			break
		}
		for i, times := range b.counts.times {
			total.counts.add(b.counts.rows.Row(i), times)
		}
		total.rolls, total.units, total.shown = total.rolls+b.rolls, total.units+b.units, b.shown
	}
	used = max(float64(total.rolls)/float64(e.samples), float64(total.units)/float64(max(e.units, 1)))
	return used, total.err != nil
}

func (e *estimator) odds(reason string) []*Odds {
	total := &e.total
	builders, weight := make([]table.Builder, len(total.shown)), new(big.Int)
	for i, times := range total.counts.times {
		row := total.counts.rows.Row(i)
		result, _ := row[0].Int64()
		builders[result].Add(row[1], weight.SetInt64(times))
	}
	results := make([]*Odds, len(builders))
	for i, shown := range total.shown {
		results[i] = &Odds{
			label: shown.Label, method: Estimated, rounded: shown.Method != ir.Exact,
			table: builders[i].Table(big.NewInt(int64(total.rolls))), estimate: newEstimate(total.rolls, e.opts.Seed, reason),
		}
	}
	return results
}
