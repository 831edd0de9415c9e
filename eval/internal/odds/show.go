package odds

import (
	"math/big"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// An observation is the distribution of a result in one state of the top level.
type observation struct {
	node   int32
	result int
	table  *table.Table // nil if it did not fit the budget
}

// runMain finds the results of the top level: all of them, or those of one show.
func (e *Engine) runMain(main *ir.Func, only *ir.Show) error {
	b := e.newBuilder()
	b.only, e.shown, e.spent = only, nil, nil
	b.resultSlot = b.slot(&ir.Var{})
	b.ceilings = b.findCeilings(main)
	b.stmts(main.Body)
	r, err := b.finishRegion(main)
	if err != nil {
		return err
	}
	f := &frame{slots: make([]val.Value, len(r.vars))}
	for slot := r.resultSlot + 1; slot < len(f.slots); slot++ {
		f.slots[slot] = ir.Unset
	}
	end, err := e.solve(r, f, nil)
	if err == nil && end.isEmpty() {
		return errNoEnd
	}
	return asRolled(err)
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
		run.shown = append(run.shown, Shown{Label: label, show: in.at.(*ir.Show)})
	}
	if in.shown == nil {
		return nil
	}
	run.figureMethod = ir.Exact
	r, err := run.callWith(run.frame, in.shown, nil, in.slots, false)
	var t *table.Table
	if err == nil {
		t, err = run.table(r)
	}
	if err == nil {
		err = run.keepTable(t)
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

func (run *run) label(in *instr) (val.Value, error) {
	r, err := in.label.eval(run.frame)
	if err != nil {
		return val.Value{}, err
	}
	return r.v, run.hold(r.v.Bytes())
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
		} else if parts[o.result] == nil {
			parts[o.result] = []table.Part{}
		}
	}
	for i := range run.shown {
		if parts, observed := parts[i]; observed && !failed[i] {
			t, err := run.mixObserved(parts, den)
			if err != nil {
				return err
			}
			run.shown[i].Table = t
		}
	}
	return nil
}

// mixObserved is table.Mix for tables that may be conditional on what their states
// know. The denominator of such a table divides the weight of its state, and must
// be cancelled against it, or all of them would pile up in the result's.
func (run *run) mixObserved(parts []table.Part, den *big.Int) (*table.Table, error) {
	if len(run.lore.inquiries) == 0 {
		return table.Mix(run.Budget, parts, den)
	}
	shares, dens, common := make([]big.Int, len(parts)), make([]big.Int, len(parts)), big.NewInt(1)
	var g big.Int
	for i, p := range parts {
		words := work.Words(den.BitLen() + common.BitLen() + p.Table.Den().BitLen())
		if err := run.Budget.Spend((300 + 4*words*words) * int64(4+p.Table.Len()) / 2); err != nil {
			return nil, err
		}
		g.GCD(nil, nil, p.Weight, p.Table.Den())
		shares[i].Quo(p.Weight, &g)
		dens[i].Quo(p.Table.Den(), &g)
		common.Mul(common.Quo(common, g.GCD(nil, nil, common, &dens[i])), &dens[i])
	}
	var outcomes table.Builder
	for i, p := range parts {
		share := shares[i].Mul(&shares[i], g.Quo(common, &dens[i]))
		for j, v := range p.Table.Values() {
			outcomes.Add(v, g.Mul(share, &p.Table.Weights()[j]))
		}
	}
	return outcomes.Table(common.Mul(common, den)), nil
}
