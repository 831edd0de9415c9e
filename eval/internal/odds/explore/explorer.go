// Package explore runs flow graphs on distributions.
//
// An expression gives a distribution, given the values of its variables. Its parts are
// independent, since all that they share is in those variables (expr.go). Statements
// run as a Markov chain, whose states are a place in the code and as much of each
// variable as is demanded there (run.go). Package solve does the rest.
//
// The chain stays small because a variable need not hold a known value. It may hold a
// draw that has not been made, or an unseen pool. A state is split only when the code
// is about to depend on which it is (step.go).
package explore

import (
	"context"
	"math"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A Config is what an Explorer works under.
type Config struct {
	Limits *rule.Limits
	Budget *work.Budget
	Facts  *facts.Facts // of the program whose graphs it runs
	// Precision is how much any one explosion, loop or recursion may leave unfollowed:
	// 2^-Precision.
	Precision int
	// Depth, if not nil, is how many extra rolls of an explosion are followed.
	Depth *int
	// Probe is called from wherever the work might go on for ever. Its error ends the work.
	Probe   func() error
	Profile *Profile // may be nil
	// Takes, if not nil, says which results to find, by their numbers.
	Takes func(result int) bool
	// Endless gathers the code whose states have been searched in vain for an end.
	Endless map[ir.Node]bool
	Games   Games
	inGame  bool // the graphs are of the rules of one
}

// An Explorer runs the graphs of one program on one goroutine, and remembers what it
// has found.
type Explorer struct {
	*outcome.Algebra
	config    Config
	pools     *unseen.Pools
	notes     []*note // by ID
	recursion recursion
	stack     callStack
	figures   map[ir.At]*flow.Expr // those that it has met
	results   results
	widest    int  // the most outcomes of any fork of the last run
	hasTails  bool // a finer precision might settle a comparison
	held      int64
}

// A note is what has been found about one graph, expression or summary.
type note struct {
	met     bool
	settled bool     // an expression that may roll was certain last time
	inPlace bool     // a summary is of no use
	plain   []*plain // of a graph, for each instruction

	memo    outcome.Memo[outcome.Dist]
	images  outcome.Memo[outcome.Dist] // of pools under an expression's lambdas
	figures outcome.Memo[figure]
	calls   outcome.Memo[*activation]
	effects outcome.Memo[effect]
}

// New returns an Explorer.
func New(ctx context.Context, config Config) *Explorer {
	meter := new(rule.Meter)
	meter.Start(ctx, config.Limits)
	meter.Budget = config.Budget
	algebra := outcome.New(meter, outcome.Rounding{Precision: config.Precision, Eager: config.Depth == nil})
	return &Explorer{Algebra: algebra, config: config, pools: unseen.New(algebra), held: config.Budget.Held()}
}

// mostPrecision ends a search for paths that do not exist, whose attempts may cost no more as
// they get finer.
const mostPrecision = 1 << 26

// Precisely calls attempt with a fresh Explorer, and again with a finer one for as long
// as it asks for more bits of precision. The memory of each is given back.
func Precisely(ctx context.Context, config Config, attempt func(*Explorer) (more int, err error)) error {
	for {
		e := New(ctx, config)
		more, err := attempt(e)
		e.Budget.Release(e.Budget.Held() - e.held)
		if more == 0 || err != nil {
			return err
		}
		if more > mostPrecision-config.Precision {
			return work.ErrWork
		}
		config.Precision += more
	}
}

// Precision returns that of its Config.
func (e *Explorer) Precision() int { return e.config.Precision }

func (e *Explorer) tolerance() float64 { return math.Ldexp(1, -e.config.Precision) }

func (e *Explorer) note(id int) *note {
	if id >= len(e.notes) {
		e.notes = append(e.notes, make([]*note, id+1-len(e.notes))...)
	}
	if e.notes[id] == nil {
		e.notes[id] = new(note)
	}
	return e.notes[id]
}

// recall returns what compute gives for a key, which compute may not change.
func (e *Explorer) recall(m *outcome.Memo[outcome.Dist], key []val.Value, compute func() (outcome.Dist, error)) (outcome.Dist, error) {
	d, found, err := m.Find(e.Meter, key)
	if found || err != nil {
		return d, err
	}
	if d, err = compute(); err != nil || d.Obstacle() != nil || e.IsFull() {
		return d, err
	}
	if err := e.Keep(d); err != nil {
		return d, err
	}
	return d, m.Add(e.Meter, key, d)
}

// A Surprise is a host's function that has given what the facts did not allow for. The
// program must be put in normal form again.
type Surprise struct {
	Fn      *rule.Func
	Formula *val.Code // that it gave, if that is what was not known
}

// Obstacle marks a Surprise as an outcome.Obstacle.
func (Surprise) Obstacle() {}
