package odds

import (
	"context"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Figurer finds the figures that rolls ask for, on one budget.
//
// Each figure is a program of its own, with the roll's values for constants. But figures
// tend to build on one another: a def that plays by mean(play(n - 1)) asks for one at each
// turn, and the first has found all the others. So the last explorer is asked first.
type Figurer struct {
	job
	last *explore.Explorer
}

// NewFigurer returns a Figurer.
func NewFigurer(ctx context.Context, limits *rule.Limits, budget *work.Budget) *Figurer {
	return &Figurer{job: job{Config: Config{Limits: limits, Budget: budget}, ctx: ctx}}
}

// Figure finds a figure, given the values of ir.Free(x), and the inputs for any formulas.
func (f *Figurer) Figure(x *ir.Figure, values []val.Value, inputs ir.Inputs, defaults map[string]val.Value) (val.Value, ir.Method, error) {
	if v, ok, err := f.askLast(x, values); ok || err != nil {
		return v, ir.Exact, err
	}
	var shown []explore.Shown
	f.program, f.last = Showing(x, x, values), nil
	f.Inputs, f.program.Defaults = inputs, defaults
	f.Budget.Release(f.Budget.Held())
	err := f.untilUnsurprised(func() (_ outcome.Obstacle, err error) {
		var end outcome.Dist
		f.last = explore.New(f.ctx, f.explorerConfig())
		shown, end, err = f.last.Results(f.graphs[0])
		return end.Obstacle(), err
	})
	if err != nil {
		return val.Value{}, ir.Exact, err
	}
	return shown[0].Table.Values()[0], merge(nil, shown)[0].Method, nil
}

// PlayedNear reports whether the figure just found rests on play that is only near the best.
func (f *Figurer) PlayedNear() bool { return f.HasNear(f.form.Main) }

func (f *Figurer) askLast(x *ir.Figure, values []val.Value) (_ val.Value, ok bool, _ error) {
	if f.last == nil || f.inputs != nil || len(f.solutions) > 0 { // the inputs, which a game may read too, may have changed
		return val.Value{}, false, nil
	}
	bound := map[*ir.Var]val.Value{}
	for i, v := range ir.Free(x) {
		if !f.form.Allows(v, values[i]) {
			return val.Value{}, false, nil
		}
		bound[v] = values[i]
	}
	return f.last.Figure(x.At, bound)
}

// Showing returns a program that shows a figure, or its argument, given the values of
// ir.Free(figure).
func Showing(x ir.Expr, figure *ir.Figure, values []val.Value) *ir.Program {
	at := figure.At
	main := &ir.Func{At: at, Body: assigning(at, ir.Free(figure), values)}
	main.Body = append(main.Body, &ir.Show{At: at, Label: &ir.Const{At: at, Value: val.Text("")}, X: x})
	return &ir.Program{Main: main}
}

func assigning(at ir.At, vars []*ir.Var, values []val.Value) (body []ir.Stmt) {
	for i, v := range vars {
		body = append(body, &ir.Assign{At: at, Var: v, X: &ir.Const{At: at, Value: values[i]}})
	}
	return body
}
