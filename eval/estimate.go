package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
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

// An allowance is the work that an estimate may do.
type allowance struct {
	spare int64 // for all its rolls
	full  int64 // for the fewest that make an estimate
}

// allowance gives an estimate what exact work has left, but at least a quarter of the
// limit. So the two together take little longer than the limit does.
func (p *compiled) allowance(exact *work.Budget) allowance {
	limit := p.limits.OddsWork
	return allowance{spare: max(limit-exact.Spent(), limit/4), full: limit}
}

func (a allowance) less(units int64) allowance { return allowance{a.spare - units, a.full - units} }

// A batch is the outcome of some rolls.
type batch struct {
	rolls  int
	counts counts
	shown  []roll.Shown // of one roll, for the labels
	units  int64
	// constant says that a roll drew nothing from its generator, and so stands for them all.
	constant bool
	err      error
}

// counts is how often each result had each value.
type counts struct {
	rows  val.Index // of a result's number and a value
	times []int64
	bytes int64
}

// add reports whether the row is new.
func (c *counts) add(row []val.Value, times int64) bool {
	i, added := c.rows.Add(row...)
	if added {
		c.times, c.bytes = append(c.times, 0), c.bytes+2*val.RowBytes(row)
	}
	c.times[i] += times
	return added
}

type estimator struct {
	*Program
	inputs     *supply
	opts       OddsOptions
	reason     string
	allowed    allowance
	afterExact bool // exact work was tried, and gave out

	samples, fewest int
	figures         *figurer      // of the only worker, if the program has figures
	machine         *roll.Machine // likewise
	firstNear       int           // the first result that has come after play that is only near the best
	next            atomic.Int64  // the next batch to roll

	mu       sync.Mutex
	finished map[int]*batch // batches that wait for an earlier one
	counted  int            // batches
	total    batch          // of those counted; err ends the estimate
}

// estimate returns the odds of p from rolling it, after exact work on a budget, which is nil
// if none was tried.
func (p *Program) estimate(ctx context.Context, inputs *supply, opts OddsOptions, reason string, exact *work.Budget) ([]*Odds, error) {
	e := &estimator{Program: p, inputs: inputs, opts: opts, reason: reason, allowed: p.allowance(exact), afterExact: exact != nil}
	results, err := e.run(ctx)
	if err != nil {
		return nil, err
	}
	return results, p.ir.Main.Error(e.findMargins(ctx, results))
}

// run rolls the program, and returns the frequencies of each result.
func (e *estimator) run(ctx context.Context) ([]*Odds, error) {
	e.samples, e.finished = cmp.Or(e.opts.Samples, defaultSamples), map[int]*batch{}
	e.fewest, e.firstNear = min(e.samples, fewestSamples), math.MaxInt
	workers := min(e.opts.Workers, e.samples/batchRolls+1)
	if e.code.HasFigures { // they draw on one budget, in order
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
	e.work(rolling, stop, e.opts.Progress)
	group.Wait()

	switch err := e.total.err; {
	case err != nil && !errors.Is(err, errOverLimit):
		return nil, err
	case e.total.rolls < e.fewest:
		message := fmt.Sprintf("%s, and fewer than %s rolls fit the limits for an estimate", e.reason, rule.Thousands(int64(e.fewest)))
		return nil, e.ir.Main.Error(&rule.Fault{Kind: ast.ErrLimit, Message: message, Hint: "use fewer dice, or raise the work limit"})
	}
	return e.odds(unlimited(ctx))
}

func (e *estimator) work(ctx context.Context, stop func(), progress func(Method, float64)) {
	r := &Roller{seeded: true}
	if e.code.HasFigures {
		e.figures, e.machine = &r.figures, &r.machine
		e.figures.serve(e)
	}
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
	b, share := &batch{rolls: rolls}, e.allowed.full/int64(e.fewest)
	var row [2]val.Value
	r.machine.ForOdds = true
	start, times := r.machine.Stream.PCG, int64(1)
	for i := 0; i < rolls && !b.constant; i++ {
		r.machine.LabelParts = i == 0 // the roll whose labels are kept
		if b.err = r.run(ctx, e.Program, e.inputs, roll.Results); b.err != nil {
			return b
		}
		if i == 0 {
			b.shown, b.constant = slices.Clone(r.machine.Shown), r.machine.Stream.PCG == start
		}
		if b.constant {
			b.rolls, times = e.samples, int64(e.samples)
		}
		b.units += r.machine.Steps()*rule.StepUnits + int64(len(r.machine.Shown))*rowUnits
		for result, shown := range r.machine.Shown {
			if row[0], row[1] = val.Int(int64(result)), shown.Value; b.counts.add(row[:], times) {
				b.units += newRowUnits + table.SampleWork(shown.Value)
			}
		}
		if b.units/int64(i+slackRolls) > share || b.counts.bytes > e.limits.OddsMemory/4 {
			b.err = errOverLimit
			return b
		}
	}
	return b
}

// markNear notes that the roll in hand has played a game only near its best.
func (e *estimator) markNear() { e.firstNear = min(e.firstNear, len(e.machine.Shown)) }

// count hands in batch n. It reports how far the estimate has come, and whether
// it has ended early.
func (e *estimator) count(n int, b *batch) (used float64, ended bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	total := &e.total
	for e.finished[n] = b; total.err == nil && !total.constant && e.finished[e.counted] != nil; e.counted++ {
		b := e.finished[e.counted]
		delete(e.finished, e.counted)
		allowed := e.allowed.spare
		if total.rolls < e.fewest {
			allowed = e.allowed.full
		}
		if total.err = b.err; b.err == nil && (total.units+b.units > allowed || total.counts.bytes+b.counts.bytes > e.limits.OddsMemory/2) {
			total.err = errOverLimit
		}
		if total.err != nil {
			break
		}
		for i, times := range b.counts.times {
			total.counts.add(b.counts.rows.Row(i), times)
		}
		total.rolls, total.units, total.shown, total.constant = total.rolls+b.rolls, total.units+b.units, b.shown, b.constant
	}
	used = max(float64(total.rolls)/float64(e.samples), float64(total.units)/float64(max(e.allowed.spare, 1)))
	return min(used, 1), total.err != nil || total.constant
}

// unlimited returns a budget for work that the rolls have paid for.
func unlimited(ctx context.Context) *work.Budget {
	return work.New(ctx, math.MaxInt64, math.MaxInt64, 1, nil)
}

func (e *estimator) odds(b *work.Budget) ([]*Odds, error) {
	total := &e.total
	builders, weight := make([]table.Builder, len(total.shown)), new(big.Int)
	err := work.Each(b, len(total.counts.times), rowUnits, func(i int) {
		row := total.counts.rows.Row(i)
		result, _ := row[0].Int64()
		builders[result].Add(row[1], weight.SetInt64(total.counts.times[i]))
	})
	total.counts = counts{}
	results := make([]*Odds, len(builders))
	for i := 0; i < len(results) && err == nil; i++ {
		shown := total.shown[i]
		results[i] = &Odds{
			label: shown.Label, method: Estimated, rounded: shown.Method != ir.Exact, chances: e.chancesOf(shown.Show),
			estimate: newEstimate(total.rolls, e.opts.Seed, e.reason), nearBest: i >= e.firstNear,
		}
		results[i].table, err = builders[i].Finish(b, big.NewInt(int64(total.rolls)))
		builders[i] = table.Builder{}
	}
	return results, e.ir.Main.Error(err)
}

// findMargins gives each result that is a number the margin of its mean.
func (e *estimator) findMargins(ctx context.Context, results []*Odds) error {
	priors := sync.OnceValue(func() map[ir.At]table.Prior { return e.priors(ctx, e.inputs) })
	for i, o := range results {
		if !o.table.Numeric() {
			continue
		}
		show := e.total.shown[i].Show
		figure := e.figures.widest(show.X, o.table)
		if figure != nil && o.Len() == 1 { // the rolls that count are those of the figure
			o.table = table.New(o.table.Values(), []big.Int{*big.NewInt(int64(figure.Samples))}, big.NewInt(int64(figure.Samples)))
			o.estimate, o.meanMargin = figure.Estimate, figure.margin
			continue
		}
		if e.total.constant {
			o.meanMargin = new(big.Rat)
			continue
		}
		sample, err := table.SampleOf(unlimited(ctx), o.table.All(), priors()[show.At])
		if err != nil {
			return err
		}
		if o.meanMargin = sample.Mean.Margin; figure != nil && o.meanMargin != nil {
			o.meanMargin.Add(o.meanMargin, figure.margin)
		}
	}
	return nil
}
