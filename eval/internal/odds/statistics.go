package odds

import (
	"math"
	"math/big"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/internal/core/val"
)

// Statistics is what is known exactly of all of a truncated result, the paths that were not
// followed included. A field is nil if it is not known.
type Statistics struct {
	Mean, Variance *big.Rat
	Least          *val.Value
}

// A count that has no end of outcomes may still have a mean that takes few states, and so
// may the question whether it is ever below some number. Each is the same result under
// another demand, and is kept if it comes out exact.
//
// So those runs need no precision, and they get only a little work.
const (
	roughPrecision = 4
	leastSideWork  = 1 << 25
)

// describe finds the statistics of truncated results.
func (j *job) describe(results []Result) error {
	if j.Depth != nil { // which asks to see just what is left out
		return nil
	}
	var labels []ir.Expr
	shown := map[ir.Expr][]int{}
	for i, r := range results {
		if r.Method != ir.Truncated || r.Rounded || r.Table.Len() == 0 || !r.Table.Numeric() {
			continue
		}
		if shown[r.Show.Label] == nil {
			labels = append(labels, r.Show.Label)
		}
		shown[r.Show.Label] = append(shown[r.Show.Label], i)
	}
	restore := j.Budget.Restrict(leastSideWork + j.Budget.Spent()/2)
	defer restore()
	for _, label := range labels {
		if err := j.findMoments(results, label, shown[label]); err != nil {
			return err
		}
	}
	for _, label := range labels {
		if err := j.findLeast(results, label, shown[label]); err != nil {
			return err
		}
	}
	return nil
}

// ask finds the results with a label again, under a demand. Only cancellation is an error.
func (j *job) ask(label ir.Expr, d *flow.Demand) (shown []explore.Shown, _ error) {
	held := j.Budget.Held()
	defer func() { j.Budget.Release(j.Budget.Held() - held) }()
	if g, err := flow.Result(j.Budget, j.form, label, d); err == nil {
		config := j.explorerConfig()
		config.Precision, config.Probe, config.Profile = roughPrecision, func() error { return nil }, nil
		if found, end, err := explore.New(j.ctx, config).Results(g); err == nil && !end.Stopped() {
			shown = found
		}
	}
	return shown, j.ctx.Err()
}

func (j *job) findMoments(results []Result, label ir.Expr, which []int) error {
	shown, err := j.ask(label, flow.RewardOf(2))
	for _, i := range which {
		if i < len(shown) && shown[i].Moments != nil && shown[i].Moments.Missing() == 0 {
			results[i].Mean, results[i].Variance = shown[i].Moments.Mean, shown[i].Moments.Variance
		}
	}
	return err
}

func (j *job) findLeast(results []Result, label ir.Expr, which []int) error {
	bound := -interval.Inf
	for _, i := range which {
		listed, all := results[i].Table.Values()[0], j.shown[label]
		if at := interval.Of(listed); at.Low == at.High && all.Is(facts.Number) && at.Low == all.Range.Low {
			results[i].Least = &listed
		} else {
			bound = max(bound, at.Outward().High)
		}
	}
	if math.IsInf(bound, 0) {
		return nil
	}
	shown, err := j.ask(label, flow.UpTo(bound))
	for _, i := range which {
		if i >= len(shown) || shown[i].Table == nil || results[i].Least != nil {
			continue
		}
		if t := shown[i].Table; t.Mass().Cmp(t.Den()) == 0 && t.Numeric() {
			results[i].Least = &t.Values()[0]
		}
	}
	return err
}

func shownFacts(form *normal.Program) map[ir.Expr]facts.Fact {
	shown := map[ir.Expr]facts.Fact{}
	ir.Walk(form.Main, func(n ir.Node) {
		if show, ok := n.(*ir.Show); ok {
			shown[show.Label] = shown[show.Label].Join(form.Facts.Of(show.X))
		}
	})
	return shown
}
