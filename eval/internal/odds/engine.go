// Package odds is the odds reading: it finds the exact distribution of
// everything that rolling a program could give.
//
// An expression gives a table of outcomes, given the values of its variables;
// its parts are independent, since all that they share is in those variables.
// Statements run as a Markov chain whose states are a place in the code and the
// values of the variables that are still live there (solve.go).
//
// The chain stays small because a variable need not hold a known value. It may
// hold a draw that nobody has looked at yet (result.go), or a pool of which only
// some questions have been answered (knowledge.go). A state is split only when
// the code is about to depend on which it is.
package odds

import (
	"context"
	"errors"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Config is what an Engine works under.
type Config struct {
	Limits *rule.Limits
	Budget *work.Budget
	// Depth, if not nil, is how many extra rolls of an explosion are followed.
	Depth *int
	// Probe, if not nil, rolls the program. It is called once if a loop or a
	// recursion takes long, so that one that runs away fails early.
	Probe func() error
}

// An Engine computes odds on one goroutine, and remembers what it has found.
type Engine struct {
	Config
	meter  rule.Meter
	inputs ir.Inputs
	args   []val.Value
	// precision is how much any one explosion, loop or recursion may leave
	// unfollowed: 2^-precision.
	precision int
	// onlyIfExact gives up on a loop where it would be truncated.
	onlyIfExact bool
	// strict keeps the values of counters that nothing reads.
	strict bool
	// gaveUpOn has the regions that were searched in vain for an end to their states.
	gaveUpOn map[ir.Node]bool
	*findings
}

// findings is all that holds only for one precision.
type findings struct {
	held      int64 // bytes
	memoBytes int64
	store     *pools.Store
	draws     draws
	lore      lore
	dice      diceCache
	floors    map[*table.Table]val.Value
	functions map[*ir.Func]*function
	figures   map[*ir.Figure]*function
	calls     callStack
	scratch   []val.Value // a stack, for frames and keys
	// Of the top level.
	shown []Shown
	spent error
	// These say how the last result was found.
	figureMethod ir.Method
	recursed     bool
	lastWidest   int // the most outcomes of any fork
}

// A Shown is the odds of one result. Table is nil if they did not fit the budget.
type Shown struct {
	Label   val.Value
	Table   *table.Table
	Method  ir.Method
	Rounded bool // the outcomes are approximate figures

	show *ir.Show
}

// SpentAt is the end of the budget, with the place that was being worked on.
type SpentAt struct {
	At  ir.At
	Err error
}

func (s *SpentAt) Error() string { return s.Err.Error() }
func (s *SpentAt) Unwrap() error { return s.Err }

// Spent reports whether err is the end of the budget.
func Spent(err error) bool { return errors.Is(err, work.ErrWork) || errors.Is(err, work.ErrMemory) }

// spentAt gives any error a place, the end of the budget included.
func spentAt(at ir.Node, err error) error {
	if where := new(SpentAt); Spent(err) && !errors.As(err, &where) {
		return &SpentAt{at.Pos(), err}
	}
	return at.Pos().Error(err)
}

// firstPrecision leaves about a ninth of what a result may, so that a few
// explosions or loops fit without a second pass.
const firstPrecision = 43

// New returns an engine.
func New(ctx context.Context, config Config) *Engine {
	e := &Engine{Config: config, precision: firstPrecision, gaveUpOn: map[ir.Node]bool{}}
	e.meter.Start(ctx, config.Limits)
	e.meter.Budget = config.Budget
	e.forget()
	return e
}

func (e *Engine) forget() {
	if e.findings != nil {
		e.Budget.Release(e.held)
	}
	e.findings = &findings{store: pools.NewStore(e.Budget), functions: map[*ir.Func]*function{}}
}

// turnsStrict reports whether err says to start again with every counter kept, and
// prepares for that.
func (e *Engine) turnsStrict(err error) bool {
	if !errors.Is(err, errNotFaint) {
		return false
	}
	e.strict = true
	e.forget()
	return true
}

// hold counts memory that the findings keep.
func (e *Engine) hold(bytes int64) error {
	if err := e.Budget.Hold(bytes); err != nil {
		return err
	}
	e.held += bytes
	return nil
}

// probeShare is the part of the budget after which a program is worth a probe.
const probeShare = 25

// probe is called from wherever the work might go on for ever.
func (e *Engine) probe() error {
	if e.Probe == nil || e.Budget.Spent() < e.Limits.OddsWork/probeShare {
		return nil
	}
	probe := e.Probe
	e.Probe = nil
	if err := probe(); err != nil {
		return &probeError{err}
	}
	return nil
}

// A probeError is the error of a roll. It already has its chain of calls.
type probeError struct{ err error }

func (p *probeError) Error() string { return p.err.Error() }

// Placeless keeps the error as it is on its way up.
func (*probeError) Placeless() {}

// asRolled takes the error of a probe out of its wrapping.
func asRolled(err error) error {
	if probed := new(probeError); errors.As(err, &probed) {
		return probed.err
	}
	return err
}

// push returns n values of scratch space, which pop gives back.
func (e *Engine) push(n int) []val.Value {
	top := len(e.scratch)
	if top+n > cap(e.scratch) { // what is in use stays where it is
		e.scratch = make([]val.Value, top, 2*(top+n)+64)
	}
	e.scratch = e.scratch[:top+n]
	return e.scratch[top : top+n : top+n]
}

func (e *Engine) pop(n int) { e.scratch = e.scratch[:len(e.scratch)-n] }
