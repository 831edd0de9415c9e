package explore

import (
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/internal/core/work"
)

// A Profile says where the states and the work were. The zero Profile is empty, and a nil
// one records nothing.
type Profile struct {
	Costs   map[*flow.Instr]Cost
	current *flow.Instr
	since   int64
}

// A Cost is the states at an instruction and its work, without that of what it calls.
type Cost struct{ States, Work int64 }

// Plus returns the sum of two costs.
func (c Cost) Plus(d Cost) Cost { return Cost{c.States + d.States, c.Work + d.Work} }

func (p *Profile) working() *flow.Instr {
	if p == nil {
		return nil
	}
	return p.current
}

// turnTo puts the work from now on down to an instruction.
func (p *Profile) turnTo(in *flow.Instr, b *work.Budget) {
	if p != nil {
		p.add(p.current, Cost{Work: b.Spent() - p.since})
		p.current, p.since = in, b.Spent()
	}
}

func (p *Profile) add(in *flow.Instr, c Cost) {
	if p.Costs == nil {
		p.Costs = map[*flow.Instr]Cost{}
	}
	if in != nil {
		p.Costs[in] = p.Costs[in].Plus(c)
	}
}

// count adds the states of a run.
func (p *Profile) count(r *run) {
	for node := 0; p != nil && node < len(r.nodes); node++ {
		p.add(r.instrOf(node), Cost{States: 1})
	}
}

// solving puts the solver's work down to the place that has most states.
func (p *Profile) solving(r *run) {
	if p != nil {
		p.turnTo(r.busiest(), r.Budget)
	}
}
