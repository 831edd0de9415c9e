package explore

import (
	"math"
	"math/big"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A game is a program of its own, with the values that it reads from outside for constants.
// It is first solved for its aim alone. That may be all that is demanded. If not, its rules
// are run again like any other program, with each choice looked up.

// Games takes the rules of games through the stages before this one.
type Games interface {
	// Solutions returns where those of some rules are kept, by the values that they read.
	Solutions(*ir.Rules) *outcome.Memo[*Solution]
	// Graph returns the graph of a game that is to be solved, and its facts.
	Graph(rules *ir.Rules, args []val.Value) (*flow.Graph, *facts.Facts, error)
	// Played is Graph for one whose moves are known, under a demand.
	Played(rules *ir.Rules, args []val.Value, s *Solution, d *flow.Demand) (*flow.Graph, *facts.Facts, error)
	// HasNear reports whether n, or what it calls, has a game that has been played only near its best.
	HasNear(n ir.Node) bool
}

// A TooLarge is the end of the budget within a game.
type TooLarge struct {
	Rules  *ir.Rules
	Solved bool // it was spent on the odds of the best play
	Err    error
}

func (t *TooLarge) Error() string { return t.Err.Error() }
func (t *TooLarge) Unwrap() error { return t.Err }

func tooLarge(rules *ir.Rules, solved bool, err error) error {
	if work.Spent(err) {
		return &TooLarge{rules, solved, err}
	}
	return rules.Error(err)
}

// seen is operands for an expression that needs to see their dice.
func (e *Explorer) seen(f *frame, x *flow.Expr, next func([]val.Value) (outcome.Dist, error)) (outcome.Dist, error) {
	return e.operands(f, x, func(args []val.Value) (outcome.Dist, error) { return e.pools.AllSeen(f.known, args, next) })
}

// aimless makes a choice that is in no game, which it can only if there is one option.
func (e *Explorer) aimless(choice *ir.Choice, options val.Value) (outcome.Dist, error) {
	switch {
	case len(options.Items()) == 1:
		return outcome.Certain(options.Items()[0]), nil
	case e.config.inGame:
		return outcome.Dist{}, rule.Hinted("a choice in a formula or a figure is no part of the game around it",
			"make the choice in a def that the game calls, or give it a maximize of its own")
	}
	return outcome.Dist{}, choice.Aimless()
}

// gameCalls is how many calls in progress a game within a game counts for.
const gameCalls = 8

// within returns the config and the stack for the graphs of a game.
func (e *Explorer) within(known *facts.Facts) (Config, callStack, error) {
	config, stack := e.config, e.stack
	config.Facts, config.inGame, config.Takes, config.Endless = known, true, nil, map[ir.Node]bool{}
	config.Probe = func() error { return nil }
	stack.calls, stack.bytes = stack.calls+gameCalls, stack.bytes+gameCalls*stackPerCall
	switch {
	case stack.calls > config.Limits.Calls:
		return config, stack, config.Limits.TooManyCalls()
	case stack.bytes > rule.MaxStack:
		return config, stack, rule.ErrStack
	}
	return config, stack, nil
}

// Solve returns the best play of a game, unless there is an obstacle.
func (e *Explorer) Solve(rules *ir.Rules, args []val.Value) (*Solution, outcome.Obstacle, error) {
	solutions := e.config.Games.Solutions(rules)
	s, found, err := solutions.Find(e.Meter, args)
	if found || err != nil {
		return s, nil, err
	}
	held := e.Budget.Held()
	s, obstacle, err := e.solveAfresh(rules, args)
	e.Budget.Release(e.Budget.Held() - held)
	if err == nil && obstacle == nil {
		err = solutions.Add(e.Meter, args, s)
	}
	if err == nil && obstacle == nil {
		err = e.Budget.Hold(s.Bytes())
	}
	return s, obstacle, tooLarge(rules, false, err)
}

func (e *Explorer) solveAfresh(rules *ir.Rules, args []val.Value) (*Solution, outcome.Obstacle, error) {
	g, known, err := e.config.Games.Graph(rules, args)
	if err != nil {
		return nil, nil, err
	}
	config, stack, err := e.within(known)
	if err != nil {
		return nil, nil, err
	}
	config.Depth = nil
	solver := New(e.Meter.Ctx, config)
	solver.stack = stack
	return solver.solve(g, rules.Least)
}

// played returns the odds of a game under best play, as far as a demand tells them apart.
func (e *Explorer) played(game *ir.Game, args []val.Value, d *flow.Demand) (outcome.Dist, error) {
	s, obstacle, err := e.Solve(game.Rules, args)
	if obstacle != nil || err != nil {
		return outcome.Blocked(obstacle), err
	}
	if d == nil { // to have been solved, it must end without a fault however it is played
		return outcome.Dist{}, nil
	}
	switch value := e.config.Facts.Of(game); {
	case value.Is(facts.Bool) && s.Error <= 4*e.tolerance():
		return s.either(val.Bool(false), val.Bool(true)), nil
	case value.Is(facts.Whole) && value.Range.High-value.Range.Low == 1 && s.Error <= 4*e.tolerance():
		return s.either(val.Int(int64(value.Range.Low)), val.Int(int64(value.Range.High))), nil
	case value.Is(facts.Numeric) && s.Error == 0 && d.Is(flow.Reward) && d.Order == 1:
		return outcome.Summarised(outcome.Moments{Mass: big.NewRat(1, 1), Mean: s.Mean, Variance: new(big.Rat)}), nil
	}
	odds, err := e.replay(game.Rules, args, s, d)
	if err == nil && s.Error > 0 { // so that whatever is made of it is known not to be exact
		den := new(big.Int).Lsh(big.NewInt(1), uint(e.Rounding.Bits()))
		odds, err = e.Bind(outcome.Chance(val.Value{}, new(big.Int).Sub(den, big.NewInt(1)), den), func(val.Value) (outcome.Dist, error) { return odds, nil })
	}
	return odds, tooLarge(game.Rules, true, err)
}

func (e *Explorer) replay(rules *ir.Rules, args []val.Value, s *Solution, d *flow.Demand) (outcome.Dist, error) {
	g, known, err := e.config.Games.Played(rules, args, s, d)
	if err != nil {
		return outcome.Dist{}, err
	}
	player := &Explorer{Algebra: e.Algebra, pools: e.pools}
	player.config, player.stack, err = e.within(known)
	if err != nil {
		return outcome.Dist{}, err
	}
	odds, err := player.invoke(call{graph: g})
	e.hasTails = e.hasTails || player.hasTails
	return odds, err
}

// either returns the odds of a game that gives low or high, which is one more. Its mean fixes
// them. If that is only near, so much less is true of each outcome.
func (s *Solution) either(low, high val.Value) outcome.Dist {
	p := new(big.Rat).Sub(s.Mean, low.AsNumber().Rat())
	yes, no, den := p.Num(), new(big.Int).Sub(p.Denom(), p.Num()), p.Denom()
	if s.Error > 0 {
		const bits = 60
		share := new(big.Int).Div(new(big.Int).Lsh(yes, bits), den).Int64()
		doubt := int64(math.Ldexp(s.Error, bits)) + 2 // since both have been rounded down
		yes, no, den = big.NewInt(max(share-doubt, 0)), big.NewInt(max(1<<bits-share-doubt, 0)), big.NewInt(1<<bits)
	}
	var outcomes table.Builder
	outcomes.Add(low, no)
	outcomes.Add(high, yes)
	return outcome.Listed(outcomes.Table(den))
}

// weighGame finds the mean of a game that is the whole argument of a figure. That needs no odds,
// whether or not it is exact.
func (e *Explorer) weighGame(x *ir.Figure, c call) (found figure, stop outcome.Dist, ok bool, err error) {
	game, ok := x.X.(*ir.Game)
	if !ok || x.Kind != ir.Mean || !e.config.Facts.Of(game).Is(facts.Numeric) {
		return found, stop, false, nil
	}
	f := e.frameOf(c)
	defer e.Stack.Pop(f.slots)
	stop, err = e.seen(&f, c.graph.Code[0].X, func(args []val.Value) (outcome.Dist, error) {
		s, obstacle, err := e.Solve(game.Rules, args)
		if obstacle != nil || err != nil {
			return outcome.Blocked(obstacle), err
		}
		found = figure{val.Rat(s.Mean), s.Error, s.Error > 0}
		return outcome.Dist{}, nil
	})
	return found, stop, true, err
}
