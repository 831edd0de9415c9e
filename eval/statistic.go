package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/check"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// Chance returns the probability that the result that p ends in, a condition, is true.
//
// The answer is remembered for the inputs that it depends on, those of formulas included,
// in about 4 MiB for each program, besides the formulas that this keeps alive. Asking again
// allocates nothing, so a game may ask at every frame. It is the float nearest to the exact
// answer, or else to a truncated one, as a script's chance gives. It is never estimated: the error is
// then of the kind ast.ErrInexact, which is remembered too. [Program.Odds] has fractions and estimates.
func (p *Program) Chance(ctx context.Context, inputs Inputs) (float64, error) {
	return p.ask(ctx, chance, inputs)
}

// Mean returns the mean of the result that p ends in. It is found and remembered as a [Program.Chance] is.
func (p *Program) Mean(ctx context.Context, inputs Inputs) (float64, error) {
	return p.ask(ctx, mean, inputs)
}

func (p *Program) ask(ctx context.Context, q question, inputs Inputs) (float64, error) {
	if p == nil || p.compiled == nil {
		return 0, new(*errNoProgram)
	}
	if p.anyDice != nil {
		return p.anyDiceStatistic(ctx, q, inputs)
	}
	p, err := p.Fill(inputs)
	if err != nil {
		return 0, err
	}
	return p.statistic(ctx, q, inputs, p.args)
}

type question uint8

const (
	chance question = iota
	mean
)

// A statistic is the answer to a question, or why the limits allow none.
type statistic struct {
	value   float64
	refusal *ast.Error
}

func (p *compiled) statistic(ctx context.Context, q question, inputs Inputs, args []val.Value) (float64, error) {
	known, supplied := p.statistics[q].find(args, inputs)
	if supplied != nil {
		value, err := p.findStatistic(ctx, q, supplied, copyOf(args))
		if supplied.err != nil {
			return 0, p.ir.Main.Error(supplied.err)
		}
		refusal, _ := errors.AsType[*ast.Error](err)
		if err != nil && !errors.Is(err, ast.ErrInexact) || errors.Is(err, ast.ErrHost) {
			return 0, err
		}
		known = statistic{value, refusal}
		p.statistics[q].add(args, supplied, known, ir.NodeBytes)
	}
	if known.refusal != nil {
		return 0, new(*known.refusal)
	}
	return known.value, nil
}

// findStatistic finds the odds of chance(roll(p)) or mean(roll(p)), as if p were a formula.
// That demands far less than the odds of p itself: the mean of a loop's count is exact, though
// its table has no end.
func (p *compiled) findStatistic(ctx context.Context, q question, inputs *supply, args []val.Value) (float64, error) {
	if err := cmp.Or(p.ir.Main.Error(ctx.Err()), ir.RefuseEffects(p.ir.Main), p.gather(inputs)); err != nil {
		return 0, err
	}
	main, err := p.withInputs(inputs)
	if err != nil {
		return 0, err
	}
	at := main.At
	if last, ok := main.Body[len(main.Body)-1].(*ir.Show); ok {
		at = last.At
	}
	code := ir.NewCode(main.Source.Text, ir.Wording{Calls: true}, func() (*ir.Func, error) { return check.Returning(main, "program"), nil })
	figure := &ir.Figure{At: at, Kind: ir.Mean, Whole: true, X: rolling(main.At, val.Formula(code, nil))} // placed so as to be no call in an error
	if q == chance {
		figure.Kind, figure.X = ir.Chance, &ir.Apply{At: at, Fn: rule.Condition, Args: []ir.Expr{figure.X}}
	}
	asked := showing(figure, "")
	asked.Defaults = p.ir.Defaults
	program := newProgram(asked, p.limits, nil)
	program.args = args
	results, err := program.odds(ctx, inputs, OddsOptions{Estimate: EstimateNever})
	if err != nil {
		return 0, err
	}
	v, _ := results[0].Outcome(0)
	value, _ := v.v.Rat().Float64()
	return value, nil
}

// withInputs returns p's top level with its own inputs settled, since those of a formula
// would take their defaults from the program around it.
func (p *compiled) withInputs(inputs *supply) (*ir.Func, error) {
	main := *p.ir.Main
	if len(main.Body) == 0 {
		return nil, main.Error(errNoResult)
	}
	main.Body = slices.Clone(main.Body)
	for i, s := range main.Body {
		assign, ok := s.(*ir.Assign)
		if !ok {
			continue
		}
		if in, ok := assign.X.(*ir.Input); ok {
			x := in.Default
			if v, given := inputs.Input(in.Name); given {
				x = &ir.Const{At: in.At, Value: v.v}
			} else if x == nil {
				return nil, in.Missing()
			}
			main.Body[i] = &ir.Assign{At: assign.At, Var: assign.Var, X: x}
		}
	}
	return &main, nil
}
