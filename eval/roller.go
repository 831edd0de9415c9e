package eval

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Roller rolls programs. It holds a generator and scratch space, so each
// goroutine needs its own, and a host's function may not use the one that is
// calling it. The zero Roller seeds itself from the system. Do not copy one
// after its first use.
//
// The same seed and the same programs give the same rolls on every platform and
// in every release, whether or not they are traced. Only a run that comes near a
// limit can end otherwise: a trace takes work and memory of its own, and a chance,
// mean or variance takes none once the program has met it.
type Roller struct {
	machine roll.Machine
	supply  supply
	figures figurer
	seeded  bool
}

// NewRoller returns a roller with its own generator, started from seed.
func NewRoller(seed uint64) *Roller {
	r := &Roller{seeded: true}
	r.machine.Stream.Seed(seed, 0)
	return r
}

// NewSourceRoller returns a roller that draws from source. For rolls that players
// cannot predict, pass a [rand.ChaCha8] seeded from crypto/rand.
func NewSourceRoller(source rand.Source) *Roller {
	r := &Roller{seeded: source != nil}
	r.machine.Stream.Source = source
	return r
}

// NewScriptedRoller returns a roller for tests, whose dice land on the given
// sides in turn. Sides are numbered from 1 in the order listed, with ranges spread
// and weights ignored; a draw numbers the dice that are left, lowest first.
// Running out of sides, or one that the die lacks, is an error of the roll.
func NewScriptedRoller(sides ...int) *Roller {
	r := &Roller{seeded: true}
	r.machine.Script, r.machine.Scripted = slices.Clone(sides), true
	return r
}

// Unused returns how many sides of a scripted roller are left.
func (r *Roller) Unused() int { return len(r.machine.Script) }

func (r *Roller) seed() {
	if !r.seeded {
		r.machine.Stream.PCG.Seed(rand.Uint64(), rand.Uint64())
		r.seeded = true
	}
}

// Value rolls p and returns its last result. It keeps no trace, and allocates
// nothing for dice that are only added up. It is an error if p has no result.
// Errors are of type [*ast.Error].
func (r *Roller) Value(ctx context.Context, p *Program, inputs Inputs) (Value, error) {
	if sum := p.code.Sum; sum != nil && r.seeded && !r.machine.Scripted && ctx.Err() == nil {
		if bonus, ok := addInputs(sum.Inputs, inputs); ok {
			return Value{v: val.Int(bonus + sum.Roll(&r.machine))}, nil
		}
	}
	if err := r.run(ctx, p, inputs, false); err != nil {
		return Value{}, err
	}
	shown := r.machine.Shown
	if len(shown) == 0 {
		return Value{}, p.ir.Main.Error(rule.Hinted("this program has no result", "end it with an expression, or use show"))
	}
	return Value{v: shown[len(shown)-1].Value}, nil
}

// addInputs returns what the inputs add to a sum, unless one of them is missing or is
// not a small whole number.
func addInputs(wanted []roll.SumInput, inputs Inputs) (total int64, ok bool) {
	for _, input := range wanted {
		if inputs == nil {
			return 0, false
		}
		v, given := inputs.Input(input.Name)
		n, small := v.v.Int64()
		if !given || !small || n != int64(int32(n)) {
			return 0, false
		}
		total += n * input.Factor
	}
	return total, true
}

// AppendOutputs rolls p and appends all its results to outputs. It keeps no trace.
func (r *Roller) AppendOutputs(ctx context.Context, outputs []Output, p *Program, inputs Inputs) ([]Output, error) {
	if err := r.run(ctx, p, inputs, false); err != nil {
		return outputs, err
	}
	return r.appendOutputs(outputs), nil
}

// Roll rolls p and returns all its results, with the trace of every die.
func (r *Roller) Roll(ctx context.Context, p *Program, inputs Inputs) (Result, error) {
	if err := r.run(ctx, p, inputs, true); err != nil {
		return Result{}, err
	}
	return r.result(p), nil
}

func (r *Roller) run(ctx context.Context, p *Program, inputs Inputs, trace bool) error {
	r.seed()
	m := &r.machine
	r.supply.inputs, m.Inputs, m.Args = inputs, &r.supply, p.args
	if p.code.HasFigures {
		r.figures.begin(ctx, p)
		defer r.figures.end()
		m.Figures = &r.figures
	}
	return m.Run(ctx, p.code, trace)
}
