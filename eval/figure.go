package eval

import (
	"context"
	"math/big"
	"strconv"
	"strings"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A figurer answers the roller's calls of chance, mean and variance.
//
// Within a run the figures share an engine, and so one budget. An engine that has
// done little work is kept for the next run, since figures tend to build on one
// another.
type figurer struct {
	context.Context // of the present run; the engine outlives it
	program         *compiled
	engine          *odds.Figurer
	budget          *work.Budget
	allowance       int64 // of work, for the figures that have to be estimated
	// In an estimate all the rolls share one budget, and caches of their own, so that
	// what fits does not depend on what was rolled before.
	estimating bool
	own        map[*ir.Figure]*figureCache
}

// keptShare is the part of the budget that an engine may carry into another run.
const keptShare = 100

func (f *figurer) begin(ctx context.Context, p *Program) {
	if !f.estimating || f.program == nil {
		f.allowance = p.limits.OddsWork
	}
	if f.Context = ctx; f.program != p.compiled {
		f.program, f.engine, f.budget = p.compiled, nil, nil
	}
}

func (f *figurer) end() {
	if !f.estimating && f.budget.Spent() > f.program.limits.OddsWork/keptShare {
		f.engine, f.budget = nil, nil
	}
}

// Figure implements roll.Figures.
func (f *figurer) Figure(figure *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	entry, ok := f.program.figures.Load(figure)
	if !ok {
		if err := refuseEffects(figure); err != nil {
			return val.Value{}, ir.Exact, err
		}
		entry, _ = f.program.figures.LoadOrStore(figure, new(figureCache))
	}
	cache := entry.(*figureCache)
	if f.estimating {
		if cache = f.own[figure]; cache == nil {
			cache = new(figureCache)
			f.own[figure] = cache
		}
	}
	if known, ok := cache.find(values); ok {
		return known.value, known.method, nil
	}
	v, method, err := f.compute(figure, values)
	if err != nil {
		f.engine, f.budget = nil, nil
		return v, method, err
	}
	cache.add(values, answer{v, method})
	return v, method, nil
}

func (f *figurer) compute(figure *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	if limits := f.program.limits; f.engine == nil {
		f.budget = work.New(f, limits.OddsWork, limits.OddsMemory, 1, nil)
		f.engine = odds.NewFigurer(f, limits, f.budget)
	}
	v, method, err := f.engine.Figure(figure, values)
	if !explore.Spent(err) {
		return v, method, err
	}
	reason := f.program.overBudget(err)
	if !figure.Whole {
		return v, method, figure.Inexact(reason, ast.ErrLimit)
	}
	return f.estimate(figure, values, reason)
}

// estimate rolls the argument of a figure as a program of its own.
func (f *figurer) estimate(figure *ir.Figure, values []val.Value, reason string) (val.Value, ir.Method, error) {
	results, err := newProgram(odds.Showing(figure.X, figure, values), f.program.limits, nil).estimate(f, nil, OddsOptions{}, reason, &f.allowance)
	if err != nil {
		return val.Value{}, ir.Estimated, err
	}
	v, err := explore.Estimate(figure, results[0].table)
	return v, ir.Estimated, err
}

// A figureCache holds what one figure came to for each set of values. Figures are
// pure, so all the rollers of a program share it.
type figureCache struct {
	mu      sync.RWMutex
	keys    val.Index
	answers []answer
	bytes   int64
}

type answer struct {
	value  val.Value
	method ir.Method
}

// figureCacheBytes is the size at which a figureCache starts again.
const figureCacheBytes = 4 << 20

func (c *figureCache) find(values []val.Value) (answer, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if i := c.keys.Find(values...); i >= 0 {
		return c.answers[i], true
	}
	return answer{}, false
}

func (c *figureCache) add(values []val.Value, a answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes > figureCacheBytes {
		c.keys, c.answers, c.bytes = val.Index{}, nil, 0
	}
	if _, added := c.keys.Add(values...); added {
		c.answers, c.bytes = append(c.answers, a), c.bytes+val.RowBytes(values)+a.value.Bytes()
	}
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
