package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// solutions keeps the best play of one game, for the values and the inputs that it has had.
type solutions struct {
	memo[*explore.Solution]
	mu      sync.Mutex
	solving []*solving
}

// A solving is a game that some goroutine is working on, which others wait for.
type solving struct {
	values []val.Value
	done   chan struct{}
}

// solutionShare is the part of the odds' memory at which the solutions of a game are dropped.
const solutionShare = 16

// solution returns the best play of a game. Pay is called with the work of finding it, if any.
func (p *compiled) solution(ctx context.Context, rules *ir.Rules, values []val.Value, inputs Inputs, pay func(int64) error) (*explore.Solution, error) {
	entry, ok := p.games.Load(rules)
	if !ok {
		main, err := rules.Main()
		if err == nil {
			err = ir.RefuseEffects(main)
		}
		if err != nil {
			return nil, err
		}
		entry, _ = p.games.LoadOrStore(rules, &solutions{memo: memo[*explore.Solution]{most: p.limits.OddsMemory / solutionShare}})
	}
	kept := entry.(*solutions)
	s, supplied := kept.find(values, inputs)
	if supplied == nil {
		return s, nil
	}
	release, err := kept.claim(ctx, values)
	if err != nil {
		return nil, err
	}
	defer release()
	if s, missed := kept.find(values, supplied); missed == nil {
		return s, nil
	}
	// Whether play is exact depends on the budget, so each game has all of one, whatever came before.
	budget := work.New(ctx, p.limits.OddsWork, p.limits.OddsMemory, 1, nil)
	s, err = odds.Solve(ctx, p.ir, odds.Config{Limits: p.limits, Budget: budget, Inputs: supplied.inner()}, rules, values)
	if err = cmp.Or(supplied.err, err); err != nil {
		return nil, cmp.Or(p.tooLarge(err), err)
	}
	kept.add(values, supplied, s, s.Bytes())
	return s, pay(budget.Spent())
}

// claim waits until no other goroutine is solving the game for some values.
func (s *solutions) claim(ctx context.Context, values []val.Value) (release func(), _ error) {
	for {
		s.mu.Lock()
		i := slices.IndexFunc(s.solving, func(other *solving) bool { return val.SameRow(other.values, values) })
		if i < 0 {
			break
		}
		done := s.solving[i].done
		s.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	own := &solving{copyOf(values), make(chan struct{})}
	s.solving = append(s.solving, own)
	s.mu.Unlock()
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.solving = slices.DeleteFunc(s.solving, func(other *solving) bool { return other == own })
		close(own.done)
	}, nil
}

// tooLarge returns the error of a game that has used up the budget, which is never estimated.
// For any other error it returns nil.
func (p *compiled) tooLarge(err error) error {
	game, ok := errors.AsType[*explore.TooLarge](err)
	if !ok {
		return nil
	}
	fault := &rule.Fault{
		Kind: ast.ErrLimit, Message: "this game has too many positions: " + p.passes("best play", err),
		Hint: "put a bound on whatever can grow without end, make the game smaller, or raise the limit",
	}
	if game.Solved {
		fault.Message = "this game is solved, but " + p.passes("the odds of its best play", err)
		fault.Hint = "ask for its mean, or for an estimate from rolling it, or raise the limit"
	}
	return game.Rules.Error(fault)
}

// Solve implements roll.Players. The games of a run count towards the work of its figures.
func (r *rollerServices) Solve(rules *ir.Rules, values []val.Value) (ir.Policy, error) {
	f := &r.figures
	s, err := f.next.solution(r.machine.Ctx, rules, values, r.asker.inputs, func(units int64) error {
		if r.beginFigures(); f.rolled > f.program.limits.OddsWork {
			return &rule.Fault{Kind: ast.ErrLimit, Message: "the games of this run pass the work limit of " + rule.Thousands(f.program.limits.OddsWork) + " operations"}
		}
		f.rolled += units
		return nil
	})
	if err != nil {
		return nil, err
	}
	if f.outer != nil && s.Error > 0 {
		f.outer.markNear()
	}
	if r.stop != nil {
		return nil, r.stop(s)
	}
	return &s.Policy, nil
}
