package odds

import (
	"cmp"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/internal/core/val"
)

// A plan is a program made ready for its inputs. It does not change.
type plan struct {
	form      *normal.Program
	graphs    []*flow.Graph
	countable map[*ir.Show]bool      // see tidy
	shown     map[ir.Expr]facts.Fact // of the results with each label

	key         []val.Value
	work, bytes int64 // of making it
}

// Plans keeps a program ready for the inputs that it last had, which is half the time
// of a small question. The zero Plans is empty. It is safe for concurrent use.
type Plans struct{ last atomic.Pointer[plan] }

// largestKept bounds the bytes of a plan that Plans keeps.
const largestKept = 256 << 10

// prepare sets the plan. One that was kept costs what it did, so that whether the odds
// fit the budget does not depend on what was asked before.
func (j *job) prepare() error {
	keeps := j.Plans != nil && len(j.varied) == 0
	key := slices.Clone(j.Args)
	for _, in := range j.program.Inputs {
		v, ok := j.Inputs.Input(in.Name)
		key = append(key, v, val.Bool(ok))
	}
	if keeps {
		if p := j.Plans.last.Load(); p != nil && slices.EqualFunc(p.key, key, val.Same) {
			j.plan = p
			return cmp.Or(j.Budget.Spend(p.work), j.Budget.Hold(p.bytes))
		}
	}
	spent, held := j.Budget.Spent(), j.Budget.Held()
	form, err := normal.Form(j.program.Main, normal.Config{Limits: j.Limits, Budget: j.Budget, Inputs: j.Inputs, Args: j.Args, Varied: maps.Clone(j.varied)})
	if err != nil {
		return err
	}
	graphs, err := flow.Results(j.Budget, form)
	if err != nil {
		return err
	}
	j.plan = &plan{form, graphs, countableShows(form.Main), shownFacts(form), key, j.Budget.Spent() - spent, j.Budget.Held() - held}
	if keeps && j.bytes+val.RowBytes(key) <= largestKept {
		j.Plans.last.Store(j.plan)
	}
	return nil
}
