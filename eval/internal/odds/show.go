package odds

import (
	"errors"
	"math/big"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/table"
	"github.com/dice/dice/internal/val"
)

// An observation is the distribution of a result in one state of the top level.
type observation struct {
	node   int32
	result int
	table  *table.Table // nil if it did not fit the budget
}

func (e *Engine) runMain(main *ir.Func) error {
	b := e.newBuilder()
	b.resultSlot = b.slot(&ir.Var{})
	b.stmts(main.Body)
	r, err := b.finishRegion(main)
	if err != nil {
		return err
	}
	f := &frame{slots: make([]val.Value, len(r.vars))}
	for slot := r.resultSlot + 1; slot < len(f.slots); slot++ {
		f.slots[slot] = ir.Unset
	}
	_, err = e.solve(r, f, nil)
	if probed := new(probeError); errors.As(err, &probed) {
		return probed.err
	}
	return err
}

// observe finds the distribution of a result in the present state, which is that of
// a node, or the trunk if node is negative.
//
// Each result is wanted by itself, not jointly with the others. So it is worked
// out on a copy of the state, and whatever that has to look at stays unseen here.
func (run *run) observe(node int32, in *instr) error {
	count, _ := run.slots[run.resultSlot].Int64()
	i := int(count)
	if run.slots[run.resultSlot] = val.Int(count + 1); i >= run.Limits.Results {
		return in.at.Pos().Error(run.Limits.TooManyResults())
	}
	if i == len(run.shown) {
		label, err := run.label(in)
		if err != nil {
			return err
		}
		run.shown = append(run.shown, Shown{Label: label})
	}
	run.figureMethod = ir.Exact
	r, err := run.callOwn(run.frame, in.shown, in.slots)
	var t *table.Table
	if err == nil {
		t, err = run.table(r)
	}
	if err == nil {
		_, err = run.keepTable(t)
	}
	if Spent(err) { // the other results may still fit
		if run.spent == nil {
			run.spent = spentAt(in.at, err)
		}
		t = nil
	} else if err != nil {
		return in.at.Pos().Error(err)
	}
	if s := &run.shown[i]; run.figureMethod != ir.Exact {
		s.Method, s.Rounded = run.figureMethod, true
	}
	if node < 0 {
		run.shown[i].Table = t
	} else {
		run.observed = append(run.observed, observation{node, i, t})
	}
	return nil
}

func (run *run) label(in *instr) (string, error) {
	r, err := in.label.eval(run.frame)
	if err != nil {
		return "", err
	}
	return r.v.Text(), run.hold(r.v.Bytes())
}

// report mixes the observations of each result, given the visits to their nodes.
func (run *run) report(visits []big.Int, den *big.Int) error {
	if len(run.observed) == 0 {
		return nil
	}
	parts, failed := map[int][]table.Part{}, map[int]bool{}
	for i, o := range run.observed {
		if visits[i].Sign() != 0 {
			parts[o.result] = append(parts[o.result], table.Part{Weight: &visits[i], Table: o.table})
			failed[o.result] = failed[o.result] || o.table == nil
		}
	}
	for i := range run.shown {
		if s := &run.shown[i]; i >= run.observed[0].result && !failed[i] {
			t, err := table.Mix(run.Budget, parts[i], den)
			if err != nil {
				return err
			}
			s.Table = t
		}
	}
	return nil
}
