package odds

import (
	"errors"
	"math/big"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// Run returns the odds of each result of a program. If the budget ran out, the
// error says so, and the results are those that were reached.
func (e *Engine) Run(program *ir.Program, inputs ir.Inputs, args []val.Value) ([]Shown, error) {
	e.inputs, e.args = inputs, args
	shown, spent := e.runPrecisely(program.Main, nil)
	if spent != nil && !Spent(spent) {
		return nil, spent
	}
	if err := e.improve(program.Main, shown); err != nil {
		return nil, err
	}
	if err := e.tidy(program, shown); err != nil {
		return nil, err
	}
	return shown, spent
}

// runPrecisely runs the top level, at a finer precision if too much remains.
func (e *Engine) runPrecisely(main *ir.Func, only *ir.Show) ([]Shown, error) {
	for {
		err := e.runMain(main, only)
		if e.turnsStrict(err) {
			continue
		}
		if errors.Is(err, errNoEnd) { // so some results may not even have been met
			if e.Depth != nil {
				return nil, &rule.Fault{Kind: ast.ErrInexact, Message: "at this depth, no path is followed to the end of the program", Hint: "set a greater depth, or none"}
			}
			if err = e.probe(); err == nil {
				e.precision *= 2
				e.forget()
				continue
			}
			err = asRolled(err)
		}
		if err == nil {
			err = e.spent
		}
		short := 0
		for i := range e.shown {
			s := &e.shown[i]
			if s.Table == nil {
				continue
			}
			if !isComplete(s.Table) {
				s.Method = ir.Truncated
			}
			if bits := e.shortfall(s.Table); bits > 0 && err != nil {
				s.Table = nil
			} else {
				short = max(short, bits)
			}
		}
		if short == 0 {
			return e.shown, err
		}
		e.precision += short
		e.forget()
	}
}

// mostRetried bounds the shows that improve runs by themselves.
const mostRetried = 8

// improve tries each truncated result again by itself. A top-level loop that counts
// its rounds for one result has no end of states, but another result, such as who
// wins, does not need the count and can be exact.
func (e *Engine) improve(main *ir.Func, shown []Shown) error {
	if !ir.ContainsFunc(main, (*ir.Loop).IsWhile) || !slices.ContainsFunc(shown, func(s Shown) bool { return s.show.Label != shown[0].show.Label }) {
		return nil
	}
	var tried []ir.Expr
	for _, s := range shown {
		if s.Method != ir.Truncated || s.Rounded || slices.Contains(tried, s.show.Label) || len(tried) == mostRetried {
			continue
		}
		tried = append(tried, s.show.Label)
		e.onlyIfExact = true
		delete(e.gaveUpOn, main)
		alone, err := e.runPrecisely(main, s.show)
		if Spent(err) || errors.Is(err, errTruncating) {
			continue
		} else if err != nil {
			return err
		}
		for i, better := range alone[:min(len(alone), len(shown))] {
			if better.Table != nil && better.Method == ir.Exact {
				shown[i] = better
			}
		}
	}
	return nil
}

// shortfall returns how many more bits of precision would bring what a table
// leaves unfollowed under 10^-12, or 0 if it is.
func (e *Engine) shortfall(t *table.Table) int {
	missing := new(big.Int).Sub(t.Den(), t.Mass())
	if e.Depth != nil || missing.Mul(missing, big.NewInt(1e12)).Cmp(t.Den()) <= 0 {
		return 0
	}
	return missing.BitLen() - t.Den().BitLen() + 3
}

// tidy puts the results in lowest terms, unless their denominators count something:
// the equally likely rolls of their dice.
func (e *Engine) tidy(program *ir.Program, shown []Shown) error {
	all, known := e.isCountable(program.Main), map[*ir.Show]bool{}
	for i := range shown {
		s := &shown[i]
		countable, ok := known[s.show]
		if !ok {
			countable = all || e.isCountable(s.show) && ir.Free(s.show) == nil && slices.Contains(program.Main.Body, ir.Stmt(s.show))
			known[s.show] = countable
		}
		if s.Table == nil || countable {
			continue
		}
		if reduced, err := table.Reduce(e.Budget, s.Table); err == nil {
			s.Table = reduced
		} else if !Spent(err) { // any common denominator will do
			return err
		}
	}
	return nil
}

func (e *Engine) isCountable(n ir.Node) bool {
	countable := true
	ir.Reach(n, func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Loop:
			countable = countable && ir.Contains[*ir.Show](n)
		case *ir.If: // whose branches may roll different dice
			for _, arm := range append(n.Arms[:len(n.Arms):len(n.Arms)], ir.Arm{Body: n.Else}) {
				countable = countable && !slices.ContainsFunc(arm.Body, func(s ir.Stmt) bool { return ir.TraitsOf(s)&ir.Rolls != 0 })
			}
		case *ir.Given:
			countable = false
		case *ir.Call:
			countable = countable && !e.recursed
		case *ir.Dice:
			countable = countable && n.Burst == nil
		}
	})
	return countable
}
