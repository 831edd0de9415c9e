package odds

import (
	"cmp"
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
	leastSideWork  = 1 << 26
)

// describe finds the statistics of truncated results. First it tries each without the
// others, which may have been what had no end.
func (j *job) describe(results []Result) error {
	if j.Depth != nil { // which asks to see just what is left out
		return nil
	}
	defer j.Budget.Restrict(leastSideWork + j.Budget.Spent())()
	shared := len(results) > 1 && ir.ContainsFunc(j.form.Main, (*ir.Loop).IsWhile)
	return cmp.Or(
		j.ask(results, func(*Result) *flow.Demand { return onlyIf(shared, flow.All) }, takeTable),
		j.ask(results, func(r *Result) *flow.Demand { return onlyIf(r.Table.Numeric(), flow.RewardOf(2)) }, takeMoments),
		j.ask(results, j.upToLeast, takeLeast),
	)
}

func onlyIf(wanted bool, d *flow.Demand) *flow.Demand {
	if wanted {
		return d
	}
	return nil
}

func takeTable(r *Result, found explore.Shown) {
	if found.Table != nil && !isInexact(found) {
		r.Shown, r.Method = found, ir.Exact
	}
}

func takeMoments(r *Result, found explore.Shown) {
	if found.Moments != nil && found.Moments.Missing() == 0 {
		r.Mean, r.Variance = found.Moments.Mean, found.Moments.Variance
	}
}

// upToLeast returns the demand that settles the least outcome, unless the facts do.
func (j *job) upToLeast(r *Result) *flow.Demand {
	if !r.Table.Numeric() {
		return nil
	}
	listed, all := r.Table.Values()[0], j.shown[r.Show.Label]
	at := interval.Of(listed)
	if at.Low == at.High && all.Is(facts.Number) && at.Low == all.Range.Low {
		r.Least = &listed
		return nil
	}
	return onlyIf(at.IsBounded(), flow.UpTo(at.Outward().High))
}

func takeLeast(r *Result, found explore.Shown) {
	if t := found.Table; t != nil && t.IsComplete() && t.Numeric() {
		r.Least = &t.Values()[0]
	}
}

// ask finds truncated results again, each under its demand if it has one, and hands what
// comes of that to take. Only cancellation is an error.
func (j *job) ask(results []Result, demand func(*Result) *flow.Demand, take func(*Result, explore.Shown)) error {
	var batches []map[ir.Expr]*flow.Demand
	batch, asked := map[ir.Expr]int{}, map[int][]int{}
	for i := range results {
		r := &results[i]
		if r.Method != ir.Truncated || r.Rounded || r.Table.Len() == 0 {
			continue
		}
		d, label := demand(r), r.Show.Label
		if d == nil {
			continue
		}
		if _, met := batch[label]; !met {
			if len(batches) <= flow.MostApart {
				batches = append(batches, map[ir.Expr]*flow.Demand{})
			}
			batch[label] = len(batches) - 1
		}
		n := batch[label]
		batches[n][label], asked[n] = flow.Either(batches[n][label], d), append(asked[n], i)
	}
	for n, demands := range batches {
		shown := j.roughly(demands)
		for _, i := range asked[n] {
			if i < len(shown) {
				take(&results[i], shown[i])
			}
		}
	}
	return j.ctx.Err()
}

// roughly returns the results under some demands, or none if anything goes wrong.
func (j *job) roughly(demands map[ir.Expr]*flow.Demand) []explore.Shown {
	defer j.Budget.Restrict(j.Budget.Left() / 2)() // so that one that is hopeless leaves some for the others
	held := j.Budget.Held()
	defer func() { j.Budget.Release(j.Budget.Held() - held) }()
	g, err := flow.Wanted(j.Budget, j.form, demands)
	if err != nil {
		return nil
	}
	config := j.explorerConfig()
	config.Precision, config.Probe, config.Profile = roughPrecision, func() error { return nil }, nil
	shown, end, err := explore.New(j.ctx, config).Results(g)
	if err != nil || end.Stopped() {
		return nil
	}
	return shown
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
