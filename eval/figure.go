package eval

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A figurer answers the roller's calls of figures, such as chance and mean.
//
// Within a run the figures share an engine, and so one budget. An engine that has
// done little work is kept for the next run, since figures tend to build on one
// another.
type figurer struct {
	context.Context // of the present run; the engine outlives it
	program         *compiled
	next            *compiled // of the present run, which has come to a figure if begun
	begun           bool
	inputs          Inputs // of the present run
	before          int64  // what the budget had spent at its start
	engine          *odds.Figurer
	budget          *work.Budget
	rolled          int64 // the work of the figures that had to be estimated, and of the games

	// In an estimate all the rolls share one budget, and caches of their own, so that
	// what fits does not depend on what was rolled before.
	outer     *estimator
	own       map[*ir.Figure]*memo[answer]
	estimated map[*ir.Figure][]*estimatedFigure
	retried   int64 // the exact work on whole results
}

const (
	// keptShare is the part of the budget that an engine may carry into another run.
	keptShare = 100
	// retryShare is the part for figures that are whole results, once exact odds have given
	// out. Those may well be what they gave out on, and can be estimated.
	retryShare = 20
)

// serve makes f the figurer of all the rolls of an estimate.
func (f *figurer) serve(e *estimator) {
	f.outer, f.own, f.estimated = e, map[*ir.Figure]*memo[answer]{}, map[*ir.Figure][]*estimatedFigure{}
}

func (f *figurer) begin(ctx context.Context, inputs Inputs) {
	f.Context, f.inputs, f.begun = ctx, inputs, true
	if f.outer == nil {
		f.rolled = 0
	}
	if f.program != f.next {
		f.program, f.engine, f.budget = f.next, nil, nil
	}
	f.before = f.budget.Spent()
}

func (f *figurer) end() {
	f.inputs, f.begun = nil, false
	if f.outer == nil && f.budget.Spent() > f.program.limits.OddsWork/keptShare {
		f.engine, f.budget = nil, nil
	}
}

// Figure implements roll.Figures.
func (f *figurer) Figure(figure *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	entry, ok := f.program.figures.Load(figure)
	if !ok {
		if err := ir.RefuseEffects(figure); err != nil {
			return val.Value{}, ir.Exact, err
		}
		entry, _ = f.program.figures.LoadOrStore(figure, new(memo[answer]))
	}
	cache := entry.(*memo[answer])
	if f.outer != nil {
		if cache = f.own[figure]; cache == nil {
			cache = new(memo[answer])
			f.own[figure] = cache
		}
	}
	known, inputs := cache.find(values, f.inputs)
	if inputs == nil {
		return known.value, known.method, nil
	}
	v, method, err := f.compute(figure, values, inputs)
	if err = cmp.Or(inputs.err, err); err != nil {
		f.engine, f.budget = nil, nil
		return v, method, err
	}
	cache.add(values, inputs, answer{v, method}, v.Bytes())
	return v, method, nil
}

func (f *figurer) compute(figure *ir.Figure, values []val.Value, inputs *supply) (val.Value, ir.Method, error) {
	v, method, err := f.exactly(figure, values, inputs)
	if err == nil && f.outer != nil && method != ir.Exact && f.engine.PlayedNear() {
		f.outer.markNear()
	}
	if !work.Spent(err) {
		return v, method, err
	}
	if refusal := f.program.tooLarge(err); refusal != nil {
		return v, method, refusal
	}
	reason := f.program.overBudget(err)
	if !figure.Whole {
		return v, method, figure.Inexact(reason, ast.ErrLimit)
	}
	f.engine = nil // and with it, all that it had explored
	f.budget.Release(f.budget.Held())
	v, err = f.estimate(figure, values, inputs, reason)
	return v, ir.Estimated, err
}

func (f *figurer) exactly(figure *ir.Figure, values []val.Value, inputs *supply) (val.Value, ir.Method, error) {
	limits := f.program.limits
	if f.budget == nil {
		f.budget = work.New(f, limits.OddsWork, limits.OddsMemory, 1, nil)
	}
	if f.engine == nil {
		f.engine = odds.NewFigurer(f, limits, f.budget)
	}
	if figure.Whole && f.outer != nil && f.outer.afterExact {
		before := f.budget.Spent()
		defer f.budget.Restrict(limits.OddsWork/retryShare - f.retried)()
		defer func() { f.retried += f.budget.Spent() - before }()
	}
	return f.engine.Figure(figure, values, inputs.inner(), f.program.ir.Defaults)
}

// estimate rolls the argument of a figure as a program of its own.
func (f *figurer) estimate(figure *ir.Figure, values []val.Value, inputs *supply, reason string) (val.Value, error) {
	showing := odds.Showing(figure.X, figure, values)
	showing.Defaults = f.program.ir.Defaults
	argument := newProgram(showing, f.program.limits, nil)
	e := &estimator{Program: argument, inputs: inputs, reason: reason, allowed: f.program.allowance(f.budget)}
	if f.outer != nil {
		e.opts = f.outer.opts
		if f.outer.afterExact {
			e.reason, e.allowed = f.outer.reason, f.outer.allowed
		}
	}
	e.allowed = e.allowed.less(f.rolled)
	results, err := e.run(f)
	if f.rolled += e.total.units; e.figures != nil {
		f.rolled += e.figures.budget.Spent()
	}
	if err != nil {
		return val.Value{}, err
	}
	found, err := figureOf(unlimited(f), figure, results[0], argument.priors(f, inputs)[figure.At])
	if err != nil {
		return val.Value{}, err
	}
	v := explore.Rounded(val.Rat(found.Value))
	if f.outer != nil {
		if results[0].nearBest {
			f.outer.markNear()
		}
		margin, _ := found.Margin.Float64()
		results[0].estimate.Margin = min(margin, math.MaxFloat64)
		f.estimated[figure] = append(f.estimated[figure], &estimatedFigure{results[0].estimate, v, found.Margin})
	}
	return v, nil
}

// An estimatedFigure says how good the value of a figure is.
type estimatedFigure struct {
	Estimate
	value  val.Value
	margin *big.Rat
}

// widest returns the worst estimate among the outcomes of x, or nil if it is no figure or
// none was estimated.
func (f *figurer) widest(x ir.Expr, outcomes *table.Table) (widest *estimatedFigure) {
	figure, ok := x.(*ir.Figure)
	if !ok {
		return nil
	}
	for _, e := range f.estimated[figure] {
		_, shown := slices.BinarySearchFunc(outcomes.Values(), e.value, val.Order)
		if shown && (widest == nil || e.margin.Cmp(widest.margin) > 0) {
			widest = e
		}
	}
	return widest
}

// An answer is what a figure came to.
type answer struct {
	value  val.Value
	method ir.Method
}

// approximately prints a figure that is not exact.
func approximately(v val.Value) string {
	if v.Kind() != val.KindNumber {
		return v.String()
	}
	text := new(big.Float).SetPrec(64).SetRat(v.Rat()).Text('e', explore.Digits-1)
	_, power, _ := strings.Cut(text, "e")
	if exponent, err := strconv.Atoi(power); err == nil && exponent > -5 && exponent < explore.Digits {
		text = v.Rat().FloatString(explore.Digits - 1 - exponent)
	}
	return "≈" + text
}
