package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/work"
)

// An EstimatePolicy says when odds may come from rolling.
type EstimatePolicy uint8

// The policies.
const (
	EstimateIfNeeded EstimatePolicy = iota // when exact work would pass the limits
	EstimateNever                          // fail with ast.ErrInexact instead; truncated odds are still given
	EstimateAlways
)

// OddsOptions adjusts [Program.Odds]. Its zero value is the defaults.
type OddsOptions struct {
	Estimate EstimatePolicy
	// Samples is how many rolls an estimate makes, if they fit the work limit.
	// Zero means 100,000.
	Samples int
	// Seed starts an estimate's rolls.
	Seed uint64
	// Depth, if not nil, is how many extra rolls of each explosion are followed.
	// Otherwise it is enough to leave at most 1e-12 remaining.
	Depth *int
	// Workers is how many goroutines may work at once. Zero means 1. The odds are
	// the same for any number.
	Workers int
	// Progress, if not nil, is called every few milliseconds from the calling
	// goroutine, with the method being tried and how much of its allowance, from
	// 0 to 1, has been used. Exact work usually ends well before 1.
	Progress func(method Method, used float64)
}

// Odds returns the distribution of each result of p, in order. Options may be
// nil. An error on any path that the dice could take is an error of the odds.
// Errors in the program are of type [*ast.Error].
func (p *Program) Odds(ctx context.Context, inputs Inputs, options *OddsOptions) ([]*Odds, error) {
	p, err := p.Fill(inputs)
	if err != nil {
		return nil, err
	}
	supplied, opts, err := p.prepare(ctx, inputs, options)
	if err != nil {
		return nil, err
	}
	if p.anyDice != nil {
		return p.anyDiceOdds(ctx, supplied, opts)
	}
	results, err := p.odds(ctx, supplied, opts)
	if supplied.err != nil {
		return nil, p.ir.Main.Error(supplied.err)
	}
	return results, err
}

func (p *Program) odds(ctx context.Context, supplied *supply, opts OddsOptions) (_ []*Odds, err error) {
	var results []*Odds // nil where exact work gave out
	var budget *work.Budget
	reason := "an estimate was asked for"
	if opts.Estimate != EstimateAlways {
		var spent error
		config := p.oddsConfig(ctx, supplied, opts)
		budget = config.Budget
		if results, spent, err = p.exactOdds(ctx, config); err != nil || spent == nil {
			return p.ordered(results), err
		}
		if err := p.tooLarge(spent); err != nil {
			return nil, err
		}
		if reason = p.overBudget(spent); opts.Estimate == EstimateNever {
			return nil, p.inexact(spent, reason)
		}
	}
	estimates, err := p.estimate(ctx, supplied, opts, reason, budget)
	if err != nil {
		return nil, err
	}
	for i, exact := range results[:min(len(results), len(estimates))] {
		if exact != nil {
			estimates[i] = exact
		}
	}
	return p.ordered(estimates), nil
}

// explain describes how [Program.Odds] goes about exact odds: the program as it reads it,
// how much of each variable it has to keep, the states and work of each loop, and the
// lines that cost most. The text is for people, and may change. It may come with an
// error, and then describes the work up to that.
func (p *Program) explain(ctx context.Context, inputs Inputs, options *OddsOptions) (string, error) {
	p, err := p.Fill(inputs)
	if err != nil {
		return "", err
	}
	supplied, opts, err := p.prepare(ctx, inputs, options)
	if err != nil {
		return "", err
	}
	if p.anyDice != nil {
		return "An AnyDice program is run as it is written, on whole distributions.\n", nil
	}
	text, err := odds.Explain(ctx, p.ir, p.oddsConfig(ctx, supplied, opts))
	if work.Spent(err) {
		return text, cmp.Or(p.tooLarge(err), p.inexact(err, p.overBudget(err)))
	}
	return text, p.ir.Main.Error(err)
}

// prepare checks a request for odds. The host is asked for its inputs once, here, rather
// than by every state and every worker.
func (p *Program) prepare(ctx context.Context, inputs Inputs, options *OddsOptions) (*supply, OddsOptions, error) {
	opts := *cmp.Or(options, &OddsOptions{})
	if p == nil || p.compiled == nil {
		return nil, opts, new(*errNoProgram)
	}
	if opts.Samples < 0 || opts.Workers < 0 || opts.Depth != nil && *opts.Depth < 0 {
		return nil, opts, errors.New("the samples, workers and depth of odds cannot be negative")
	}
	if err := cmp.Or(p.ir.Main.Error(ctx.Err()), ir.RefuseEffects(p.ir.Main)); err != nil {
		return nil, opts, err
	}
	supplied := &supply{host: inputs}
	return supplied, opts, p.gather(supplied)
}

func (p *Program) oddsConfig(ctx context.Context, inputs *supply, opts OddsOptions) odds.Config {
	var progress func(int64)
	if opts.Progress != nil {
		progress = func(units int64) { opts.Progress(Exact, float64(units)/float64(p.limits.OddsWork)) }
	}
	return odds.Config{
		Limits: p.limits,
		Budget: work.New(ctx, p.limits.OddsWork, p.limits.OddsMemory, opts.Workers, progress),
		Plans:  &p.plans,
		Inputs: inputs.inner(),
		Args:   p.args,
		Depth:  opts.Depth,
		Probe:  func() error { return p.probe(ctx, inputs, opts.Seed) },
	}
}

// exactOdds returns the results that fit the budget and, if some did not, why.
func (p *Program) exactOdds(ctx context.Context, config odds.Config) (results []*Odds, spent, err error) {
	shown, err := odds.Run(ctx, p.ir, config)
	if err != nil && !work.Spent(err) {
		return nil, nil, p.ir.Main.Error(err)
	}
	results = make([]*Odds, len(shown))
	for i, s := range shown {
		if s.Table != nil {
			results[i] = &Odds{label: s.Label, method: Method(s.Method), table: s.Table, rounded: s.Rounded, nearBest: s.NearBest, known: s.Statistics}
			results[i].chances = p.chancesOf(s.Show)
		}
	}
	return results, err, nil
}

// probe rolls p a few times, to find a fault that most rolls would meet.
func (p *Program) probe(ctx context.Context, inputs *supply, seed uint64) error {
	const rolls, share = 32, 50 // of the work limit
	if p.code.HasFigures {      // a roll could cost as much as the odds
		return nil
	}
	r, steps := NewRoller(seed), p.limits.OddsWork/rule.StepUnits/share
	r.machine.ForOdds = true
	for i := 0; i < rolls && steps > 0; i++ {
		if err := r.run(ctx, p, inputs, roll.Results); err != nil {
			return err
		}
		steps -= r.machine.Steps()
	}
	return nil
}

// overBudget names the limit that exact work would have passed, and what led to that.
func (p *compiled) overBudget(spent error) string { return p.passes("exact odds", spent) }

func (p *compiled) passes(subject string, spent error) string {
	reason := subject + " would pass the work limit of " + rule.Thousands(p.limits.OddsWork) + " operations"
	if errors.Is(spent, work.ErrMemory) {
		reason = subject + " would pass the memory limit of " + rule.Memory(p.limits.OddsMemory)
	}
	where, ok := errors.AsType[*explore.SpentAt](spent)
	if !ok {
		return reason
	}
	reason += fmt.Sprint(" at line ", where.At.Source.Diagnose(where.At.Span, "", "").Line)
	if where.At.Source != p.ir.Main.Source {
		reason += " of " + where.At.Source.Name
	}
	const mostNamed = 6
	switch names := where.Variables[:min(len(where.Variables), mostNamed)]; len(names) {
	case 0:
		return reason
	case 1:
		return reason + ", where " + names[0] + " has too many values"
	default:
		last := len(names) - 1
		return reason + ", where " + strings.Join(names[:last], ", ") + " and " + names[last] + " have too many values between them"
	}
}

func (p *Program) inexact(spent error, reason string) error {
	at := p.ir.Main.At
	if where := new(explore.SpentAt); errors.As(spent, &where) {
		at = where.At
	}
	return at.Error(&rule.Fault{Kind: ast.ErrInexact, Cause: ast.ErrLimit, Message: reason, Hint: "allow an estimate, or raise the limit"})
}
