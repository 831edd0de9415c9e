package eval

import (
	"context"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/anydice"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// An anyDiceRun is what an AnyDice program gave for some inputs. Its rolls and its odds are read from that.
type anyDiceRun struct {
	anydice.Result
	inputs []val.Value
	draws  *Program // rolls each output
	bytes  int64
}

func (p *compiled) runAnyDice(ctx context.Context, inputs Inputs, progress func(int64)) (*anyDiceRun, error) {
	f, values := p.anyDice, make([]val.Value, len(p.ir.Inputs))
	for i, in := range p.ir.Inputs {
		switch said := ask(inputs, in.Name); {
		case said.panicked != nil:
			return nil, in.Panicked(said.panicked)
		case !said.given:
			return nil, in.Error(rule.Hinted("the input "+in.Name+" has no value", "supply one"))
		default:
			values[i] = said.value
		}
	}
	if run := f.latest.Load(); run != nil && val.SameRow(run.inputs, values) {
		return run, p.ir.Main.Error(ctx.Err())
	}
	state := f.from
	for i, in := range p.ir.Inputs {
		var ok bool
		if state, ok = state.With(in.Name, values[i]); !ok {
			return nil, in.Error(rule.Hinted("the input "+in.Name+" is "+values[i].Describe(), "AnyDice takes a whole number, or a tuple of them for a sequence"))
		}
	}
	budget := work.New(ctx, p.limits.OddsWork, p.limits.OddsMemory, 1, progress)
	result, err := anydice.Run(ctx, f.tree, state, p.limits, budget)
	if err != nil {
		return nil, err
	}
	run, main := &anyDiceRun{Result: result, inputs: values, bytes: budget.Held()}, &ir.Func{At: p.ir.Main.At}
	for _, o := range result.Outputs {
		t, err := table.Reduce(budget, o.Table) // so that what a seed gives depends on the odds alone
		if err != nil {
			t = o.Table
		}
		main.Body = append(main.Body, &ir.Show{At: o.At, Label: &ir.Const{At: o.At, Value: val.Text(o.Name)}, X: drawing(o.At, t)})
		run.bytes += 2*t.Bytes() + 8*ir.NodeBytes // its running totals, and its code
	}
	run.draws = newProgram(&ir.Program{Main: main}, p.limits, result.Notes)
	if f.latest.Store(run); result.Notes != nil {
		f.notes.CompareAndSwap(nil, &result.Notes)
	}
	return run, nil
}

// drawing returns a roll of a table: one die with a side for each unit of weight, which is
// then looked up. The empty die gives the empty tuple.
func drawing(at ir.At, t *table.Table) ir.Expr {
	constant := func(v val.Value) ir.Expr { return &ir.Const{At: at, Value: v} }
	switch t.Len() {
	case 0:
		return constant(val.Tuple(nil, nil))
	case 1:
		return constant(t.Values()[0])
	}
	whole := dist.Of(table.New(t.Values(), t.Weights(), t.Mass()))
	outcome := &rule.Func{Name: "outcome", Call: func(_ *rule.Meter, side []val.Value) (val.Value, error) {
		i, _ := slices.BinarySearchFunc(whole.Cumulative(), side[0].Rat().Num(), func(below big.Int, n *big.Int) int { return below.Cmp(n) })
		return t.Values()[i-1], nil
	}}
	untraced := &ir.Dice{At: at, Count: constant(val.Int(1)), Sides: constant(val.BigInt(t.Mass())), Repeat: true}
	return &ir.Apply{At: at, Fn: outcome, Args: []ir.Expr{&ir.Total{At: at, X: untraced}}}
}

// rollable returns the program that the roller runs for p.
func (p *Program) rollable(ctx context.Context, inputs Inputs) (*Program, error) {
	if p == nil || p.compiled == nil || p.anyDice == nil {
		return p.Fill(inputs)
	}
	run, err := p.runAnyDice(ctx, inputs, nil)
	if err != nil {
		return nil, err
	}
	return run.draws, nil
}

func (p *Program) anyDiceOdds(ctx context.Context, inputs *supply, opts OddsOptions) ([]*Odds, error) {
	progress := func(units int64) {
		if opts.Progress != nil {
			opts.Progress(Exact, float64(units)/float64(p.limits.OddsWork))
		}
	}
	run, err := p.runAnyDice(ctx, inputs, progress)
	if err != nil {
		return nil, err
	}
	results := make([]*Odds, len(run.Outputs))
	if opts.Estimate == EstimateAlways {
		if results, err = run.draws.odds(ctx, inputs, opts); err != nil {
			return nil, err
		}
	}
	for i, o := range run.Outputs {
		if results[i] == nil || o.Table.Len() == 0 {
			results[i] = &Odds{label: val.Text(o.Name), method: Exact, table: o.Table}
			if o.Table.Len() > 0 && !o.Table.IsComplete() {
				results[i].method = Truncated
			}
		}
	}
	return p.ordered(results), nil
}

// anyDiceStatistic is the mean of the last output, which for a chance must be 0 or 1.
func (p *compiled) anyDiceStatistic(ctx context.Context, q question, inputs Inputs) (float64, error) {
	run, err := p.runAnyDice(ctx, inputs, nil)
	if err != nil {
		return 0, err
	}
	if len(run.Outputs) == 0 {
		return 0, p.ir.Main.Error(errNoOutput)
	}
	last := run.Outputs[len(run.Outputs)-1]
	switch values := last.Table.Values(); {
	case len(values) == 0:
		return 0, last.At.Error(rule.Hinted("this is the empty die, which has no outcome", ""))
	case q == chance && (val.Sign(values[0]) < 0 || val.Order(values[len(values)-1], val.Int(1)) > 0):
		return 0, last.At.Error(rule.Hinted("a chance is of a condition, which is 0 or 1", "compare it, as in d6 >= 4"))
	}
	mean, _, err := last.Table.Moments(unlimited(ctx))
	if err != nil {
		return 0, last.At.Error(err)
	}
	value, _ := mean.Float64()
	return value, nil
}

var errNoOutput = rule.Hinted("this program has no output", "add one, such as output 3d6")

// held returns the memory of the latest run.
func (f *anyDiceProgram) held() int64 {
	if f == nil || f.latest.Load() == nil {
		return 0
	}
	return f.latest.Load().bytes
}

func (r *Roller) anyDiceValue(ctx context.Context, p *Program, inputs Inputs) (Value, error) {
	run, err := p.runAnyDice(ctx, inputs, nil)
	if err != nil {
		return Value{}, err
	}
	if len(run.Outputs) == 0 {
		return Value{}, p.ir.Main.Error(errNoOutput)
	}
	return r.Value(ctx, run.draws, nil)
}
