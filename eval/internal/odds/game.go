package odds

import (
	"context"
	"maps"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Solve returns the best play of a game of a program, given the values of what its rules read.
func Solve(ctx context.Context, program *ir.Program, config Config, rules *ir.Rules, args []val.Value) (s *explore.Solution, err error) {
	j := job{Config: config, ctx: ctx, program: &ir.Program{Main: &ir.Func{At: rules.At}, Defaults: program.Defaults}}
	err = j.untilUnsurprised(func() (obstacle outcome.Obstacle, err error) {
		s, obstacle, err = explore.New(ctx, j.explorerConfig()).Solve(rules, args)
		return obstacle, err
	})
	if j.plan == nil && work.Spent(err) { // before the game was even begun
		err = &explore.TooLarge{Rules: rules, Err: err}
	}
	return s, err
}

// Solutions implements [explore.Games].
func (j *job) Solutions(rules *ir.Rules) *outcome.Memo[*explore.Solution] {
	if j.solutions[rules] == nil {
		j.solutions[rules] = new(outcome.Memo[*explore.Solution])
	}
	return j.solutions[rules]
}

// Graph implements [explore.Games].
func (j *job) Graph(rules *ir.Rules, args []val.Value) (*flow.Graph, *facts.Facts, error) {
	form, err := j.formOf(rules, args, normal.Rules, nil)
	if err != nil {
		return nil, nil, err
	}
	g, err := flow.Game(j.Budget, form)
	return g, form.Facts, err
}

// Played implements [explore.Games].
func (j *job) Played(rules *ir.Rules, args []val.Value, s *explore.Solution, d *flow.Demand) (*flow.Graph, *facts.Facts, error) {
	demands := map[*rule.Func][]*flow.Demand{}
	form, err := j.formOf(rules, args, normal.Form, func(choice *ir.Choice) (*rule.Func, []*ir.Var) {
		fn, vars, wanted := s.Policy.Func(choice)
		demands[fn] = wanted
		return fn, vars
	})
	if err != nil {
		return nil, nil, err
	}
	g, err := flow.Played(j.Budget, form, d, demands)
	return g, form.Facts, err
}

// formOf puts rules through some passes, with constants for their parameters.
func (j *job) formOf(
	rules *ir.Rules, args []val.Value, passes func(*ir.Func, normal.Config) (*normal.Program, error), moves func(*ir.Choice) (*rule.Func, []*ir.Var),
) (*normal.Program, error) {
	main, err := rules.Main()
	if err != nil {
		return nil, err
	}
	top := &ir.Func{At: main.At, Result: main.Result, Body: append(assigning(main.At, main.Params, args), main.Body...)}
	config := j.normalConfig(j.Inputs)
	config.Moves = moves
	return passes(top, config)
}

func (j *job) normalConfig(inputs ir.Inputs) normal.Config {
	return normal.Config{
		Limits: j.Limits, Budget: j.Budget, Inputs: inputs, Args: j.Args, Defaults: j.program.Defaults,
		Varied: maps.Clone(j.varied), Formulas: j.formulas,
	}
}

// markNear marks the results that are truncated because play is only near the best: those with such
// a game in them, or in a statement before them, whose lost paths they inherit.
func (j *job) markNear(results []Result) {
	if len(results) == 0 || !j.HasNear(j.form.Main) {
		return
	}
	before, near := false, map[ir.Expr]bool{} // by label
	var visit func(ir.Node)
	visit = func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Show:
			near[n.Label] = near[n.Label] || before || j.HasNear(n)
		case ir.Expr:
			before = before || j.HasNear(n)
		default:
			ir.Children(n, visit)
		}
	}
	visit(j.form.Main)
	if ir.ContainsFunc(j.form.Main, showsEachTurn) { // where what is written later may have run before
		visit(j.form.Main)
	}
	for i, r := range results {
		if r.Method == ir.Truncated && near[r.Show.Label] {
			results[i].NearBest, results[i].Statistics = true, Statistics{} // best play may have others
		}
	}
}

func showsEachTurn(loop *ir.Loop) bool { return ir.Contains[*ir.Show](loop) }

// HasNear implements [explore.Games].
func (j *job) HasNear(n ir.Node) bool { return len(j.solutions) > 0 && reachesGame(n, j.isNear) }

// isNear reports whether some play of a game so far is only near the best.
func (j *job) isNear(rules *ir.Rules) bool {
	solutions := j.solutions[rules]
	for i := 0; solutions != nil && i < solutions.Len(); i++ {
		if solutions.At(i).Error > 0 {
			return true
		}
	}
	return false
}

// reachesGame reports whether n, or what it calls, has a game whose rules match.
func reachesGame(n ir.Node, matches func(*ir.Rules) bool) (found bool) {
	ir.Reach(n, func(n ir.Node) {
		game, isGame := n.(*ir.Game)
		found = found || isGame && matches(game.Rules)
	})
	return found
}

func hasGame(n ir.Node) bool { return reachesGame(n, func(*ir.Rules) bool { return true }) }
