package explore

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Shown is the odds of one result.
type Shown struct {
	Label val.Value
	Show  *ir.Show
	// Table is nil if the graph does not find this result, or if it did not fit the budget.
	Table *table.Table
	// Moments stands in place of Table where those are all that was demanded.
	Moments *outcome.Moments
	Rounded bool // the outcomes are approximate figures
}

// results is what a top level has shown so far.
type results struct {
	shown   []Shown
	last    int             // the one that is being found
	spent   error           // on the first result that did not fit the budget
	rounded bool            // the present result is an approximate figure
	lawless []*flow.Summary // whose counts it has found no law for
}

// An observation is the distribution of a result in one state of the top level.
type observation struct {
	node   int32
	result int
	finding
}

// A finding is a result in some states. It has neither field if it did not fit the budget.
type finding struct {
	table   *table.Table
	moments *outcome.Moments
}

// Results runs the graph of a top level, and returns its results and the odds of coming to
// its end. If the budget ran out, the error says so, and the results are those that were
// reached.
func (e *Explorer) Results(g *flow.Graph) ([]Shown, outcome.Dist, error) {
	e.results = results{}
	top, err := e.run(g, &frame{slots: make([]val.Value, len(g.Vars))}, nil)
	return e.results.shown, top.odds, cmp.Or(err, e.results.spent)
}

// observe finds the distribution of a result in the present state, which is that of a
// node, or the only one if node is negative.
//
// Each result is wanted by itself, not jointly with the others. So it is worked out on a
// copy of the state, and whatever that has to look at stays unseen here.
func (r *run) observe(node int32, in *flow.Instr) error {
	i, err := r.nextResult(in)
	if err != nil || in.X == nil || r.isBlocked() || r.config.Takes != nil && !r.config.Takes(i) {
		return err
	}
	r.results.rounded = false
	if i != r.results.last { // what was given up on must not depend on the other results
		r.results.last, r.results.lawless = i, nil
		r.ResetTries()
	}
	result, err := r.evalShown(in)
	if work.Spent(err) { // the other results may still fit
		r.results.spent = cmp.Or(r.results.spent, placed(in.At, err))
		result = finding{}
	} else if err != nil {
		return in.At.Pos().Error(err)
	}
	s := &r.results.shown[i]
	s.Rounded = s.Rounded || r.results.rounded
	if node < 0 {
		s.Table, s.Moments = result.table, result.moments
	} else {
		r.observed = append(r.observed, observation{node, i, result})
	}
	return nil
}

// nextResult counts a result, and returns its number.
func (r *run) nextResult(in *flow.Instr) (int, error) {
	count, _ := r.slots[r.graph.Results].Int64()
	r.slots[r.graph.Results] = val.Int(count + 1)
	if limits := r.Meter.Limits; int(count) >= limits.Results {
		return 0, in.At.Pos().Error(limits.TooManyResults())
	}
	if int(count) < len(r.results.shown) {
		return int(count), nil
	}
	d, err := r.eval(r.frame, in.Label)
	if err != nil || d.Stopped() {
		r.blocked = d
		return 0, err
	}
	label, _ := d.Value()
	r.results.shown = append(r.results.shown, Shown{Label: label, Show: in.At.(*ir.Show)})
	return int(count), r.Budget.Hold(label.Bytes())
}

func (r *run) evalShown(in *flow.Instr) (finding, error) {
	if figure, ok := in.X.Node.(*ir.Figure); ok && figure.Whole { // it must say each time whether it is rounded
		r.note(in.X.Callee.ID).met = false
	}
	d, err := r.enter(r.frame, in.X, nil, false)
	if err != nil {
		return finding{}, err
	}
	r.blocked = d
	if in.X.Demand.Is(flow.Reward) {
		if !d.Stopped() && !d.IsNumeric() {
			return finding{}, nil
		}
		m, err := r.Moments(d)
		return finding{moments: &m}, err
	}
	var found finding
	err = r.Shortening(d, func(d outcome.Dist) (err error) {
		found.table, err = r.Table(d)
		if err == nil {
			err = r.KeepTable(found.table)
		}
		return err
	})
	return found, err
}

// report mixes the observations of each result, given the visits to their nodes.
func (r *run) report(visits []big.Int, den *big.Int) error {
	if len(r.observed) == 0 {
		return nil
	}
	type mixture struct {
		parts   []finding
		weights []big.Int
	}
	mixtures := make([]*mixture, len(r.results.shown))
	for i, o := range r.observed {
		m := cmp.Or(mixtures[o.result], new(mixture))
		mixtures[o.result] = m
		if visits[i].Sign() != 0 {
			m.parts, m.weights = append(m.parts, o.finding), append(m.weights, visits[i])
		}
	}
	for i, m := range mixtures {
		if m == nil || slices.Contains(m.parts, finding{}) {
			continue
		}
		mixed, err := r.mixObserved(m.parts, m.weights, den)
		if err != nil {
			return err
		}
		r.results.shown[i].Table, r.results.shown[i].Moments = mixed.table, mixed.moments
	}
	return nil
}

func (r *run) mixObserved(parts []finding, weights []big.Int, den *big.Int) (mixed finding, err error) {
	var tables []table.Part
	var moments []outcome.Moments
	for i, part := range parts {
		if part.moments != nil {
			moments = append(moments, *part.moments)
		} else {
			tables = append(tables, table.Part{Weight: &weights[i], Table: part.table})
		}
	}
	switch {
	case moments != nil:
		mixed.moments = new(outcome.Moments)
		*mixed.moments, err = r.MixMoments(moments, weights, den)
	case r.pools.HasAsked():
		mixed.table, err = r.MixConditional(tables, den)
	default:
		mixed.table, err = table.Mix(r.Budget, tables, den)
	}
	return mixed, err
}
