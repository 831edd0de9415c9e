package odds

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/work"
)

// tidy puts the results in lowest terms, unless their denominators count something: the
// equally likely rolls of their dice.
func (j *job) tidy(results []Result) error {
	for i, r := range results {
		if r.Table == nil || j.countable[r.Show] {
			continue
		}
		if reduced, err := table.Reduce(j.Budget, r.Table); err == nil {
			results[i].Table = reduced
		} else if !work.Spent(err) { // any common denominator will do
			return err
		}
	}
	return nil
}

// countableShows returns the shows whose denominators count something.
func countableShows(main *ir.Func) map[*ir.Show]bool {
	shows := map[*ir.Show]bool{}
	if isCountable(main) {
		ir.Walk(main, func(n ir.Node) {
			if show, ok := n.(*ir.Show); ok {
				shows[show] = true
			}
		})
		return shows
	}
	for _, s := range main.Body {
		if show, ok := s.(*ir.Show); ok {
			shows[show] = isCountable(show) && ir.Free(show) == nil
		}
	}
	return shows
}

func isCountable(n ir.Node) bool {
	countable := true
	ir.Reach(n, func(n ir.Node) {
		switch n := n.(type) {
		case *ir.Loop:
			countable = countable && ir.Contains[*ir.Show](n)
		case *ir.If: // whose branches may roll different dice
			for _, arm := range append(slices.Clip(n.Arms), ir.Arm{Body: n.Else}) {
				countable = countable && !slices.ContainsFunc(arm.Body, func(s ir.Stmt) bool { return ir.TraitsOf(s)&ir.Rolls != 0 })
			}
		case *ir.Given, *ir.Game:
			countable = false
		case *ir.Dice:
			countable = countable && n.Explosion == nil
		}
	})
	return countable
}
