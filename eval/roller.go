package eval

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/explore"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Roller rolls programs. It holds a generator and scratch space, so each
// goroutine needs its own. The zero Roller seeds itself from the system, and so
// does a nil one, for each roll. Do not copy one after its first use.
//
// A host's function or [Inputs] may roll on the roller that is calling it. That
// roll takes the next dice and has its own trace. Its steps and dice count
// towards the run around it too, and such rolls may nest 64 deep.
//
// The same seed and the same programs give the same rolls on every platform and
// in every release, whether or not they are traced. Only a run that comes near a
// limit can end otherwise: a trace takes work and memory of its own, and a chance,
// mean or variance takes none once the program has met it.
type Roller struct {
	onlyByPointer
	machine roll.Machine
	asker   asker
	figures figurer
	seeded  bool
	chooser Chooser
	stop    func(*explore.Solution) error // if not nil, it ends the run at its first game
	call    Program                       // of a Rule, with room for its arguments
	inner   *Roller                       // makes the rolls that the host asks for during one of this one's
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
func (r *Roller) Unused() int {
	if r == nil {
		return 0
	}
	return len(r.current().machine.Script)
}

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
	if !r.ready(p) || p.template != nil {
		return r.lentValue(ctx, p, inputs)
	}
	m := &r.machine
	if sum := p.code.Sum; sum != nil && !m.Scripted && m.Level == 0 && ctx.Err() == nil {
		bonus, ok := int64(0), len(sum.Inputs) == 0
		if !ok && inputs != nil {
			bonus, ok = r.addInputs(sum.Inputs, inputs)
		}
		if ok {
			return Value{v: val.Int(bonus + sum.Roll(m))}, nil
		}
	}
	if p.anyDice != nil {
		return r.anyDiceValue(ctx, p, inputs)
	}
	r.prepare(p, inputs)
	last, err := m.Run(ctx, p.code, r.modeFor(p, roll.LastResult))
	r.tidy()
	switch {
	case err != nil:
		return Value{}, err
	case last == ir.Unset:
		return Value{}, p.ir.Main.Error(errNoResult)
	}
	return Value{v: last}, nil
}

func (r *Roller) lentValue(ctx context.Context, p *Program, inputs Inputs) (v Value, err error) {
	if p, err = p.Fill(inputs); err != nil {
		return v, err
	}
	err = r.lend(p, func(r *Roller) error { v, err = r.Value(ctx, p, inputs); return err })
	return v, err
}

// AppendOutputs rolls p and appends all its results to outputs. It keeps no trace.
func (r *Roller) AppendOutputs(ctx context.Context, outputs []Output, p *Program, inputs Inputs) ([]Output, error) {
	p, err := p.rollable(ctx, inputs)
	if err != nil {
		return outputs, err
	}
	err = r.lend(p, func(r *Roller) error {
		err := r.run(ctx, p, inputs, roll.Results)
		if err == nil {
			outputs = r.appendOutputs(outputs)
		}
		return err
	})
	return outputs, err
}

// Roll rolls p and returns all its results, with the trace of every die.
func (r *Roller) Roll(ctx context.Context, p *Program, inputs Inputs) (result Result, err error) {
	if p, err = p.rollable(ctx, inputs); err != nil {
		return result, err
	}
	err = r.lend(p, func(r *Roller) error {
		err := r.run(ctx, p, inputs, roll.Traced)
		if err == nil {
			result = r.result(p.compiled)
			r.machine.DropTrace()
		}
		return err
	})
	return result, err
}

// ready reports whether r can run p just as it is.
func (r *Roller) ready(p *Program) bool {
	return r != nil && r.seeded && !r.machine.Running && p != nil && p.compiled != nil
}

var errNoResult = rule.Hinted("this program has no result", "end it with an expression, or use show")

var errNoProgram = &ast.Error{
	Diagnostic: ast.Diagnostic{File: "<nil>", Line: 1, Column: 1, Message: "there is no program", Hint: "did it fail to compile?"},
	Kind:       ast.ErrRun,
}

// lend calls use with a roller that is ready for p and draws r's dice: r itself,
// unless that is in the middle of a run.
func (r *Roller) lend(p *Program, use func(*Roller) error) error {
	switch {
	case r.ready(p):
		return use(r)
	case p == nil || p.compiled == nil:
		return new(*errNoProgram)
	case r == nil:
		r = new(Roller)
	}
	if r.seed(); !r.machine.Running {
		return use(r)
	}
	outer := r.current()
	if err := outer.nested().machine.Enter(&outer.machine); err != nil {
		return p.ir.Main.Error(err)
	}
	outer.inner.chooser = outer.chooser
	defer outer.inner.machine.Leave(&outer.machine)
	return use(outer.inner)
}

func (r *Roller) nested() *Roller {
	if r.inner == nil {
		r.inner = &Roller{seeded: true}
	}
	return r.inner
}

// current returns the roller that has the generator: the innermost that is running.
func (r *Roller) current() *Roller {
	for r.inner != nil && r.inner.machine.Running {
		r = r.inner
	}
	return r
}

func (r *Roller) run(ctx context.Context, p *Program, inputs Inputs, mode roll.Mode) error {
	r.prepare(p, inputs)
	_, err := r.machine.Run(ctx, p.code, r.modeFor(p, mode))
	r.tidy()
	return err
}

func (r *Roller) prepare(p *Program, inputs Inputs) {
	r.asker.inputs, r.machine.Args, r.figures.next, r.figures.begun = inputs, p.args, p.compiled, false
	if own, _ := r.machine.Inputs.(*asker); own != &r.asker {
		r.machine.Inputs, r.machine.Figures, r.machine.Players = &r.asker, (*rollerServices)(r), (*rollerServices)(r)
	}
}

func (r *Roller) tidy() {
	r.asker.asked = 0
	if r.figures.begun {
		r.endFigures()
	}
}

// rollerServices is a roller as its machine sees it.
type rollerServices Roller

// Figure implements roll.Figures.
func (r *rollerServices) Figure(figure *ir.Figure, values []val.Value) (val.Value, ir.Method, error) {
	r.beginFigures()
	return r.figures.Figure(figure, values)
}

// beginFigures readies the figurer when a run first needs it, since most that might do not.
func (r *rollerServices) beginFigures() {
	if !r.figures.begun {
		r.figures.begin(r.machine.Ctx, r.asker.inputs)
	}
}

// endFigures owes the work of a run's figures to any run around it.
func (r *Roller) endFigures() {
	if r.machine.Level > 0 {
		r.machine.Owes((max(r.figures.budget.Spent()-r.figures.before, 0) + r.figures.rolled) / rule.StepUnits)
	}
	r.figures.end()
}
