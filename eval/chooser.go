package eval

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/roll"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Chooser makes a player's choices. It returns the index of one of the options, from 0.
// An error or a panic stops the run, with an error of the kind ast.ErrHost.
type Chooser func(ctx context.Context, choice Choice) (int, error)

// An Offer is what a choose or an oppose could pick from.
type Offer struct {
	Options []Value
	Opposed bool // it is an oppose
}

// A Choice is an offer of two or more options that is put to a [Chooser]. Its methods may be
// called only until that returns.
type Choice struct {
	Offer
	// Best is the index of the option that best play takes, or -1 outside maximize and minimize.
	Best int

	Text         string // the call as it was written
	File         string
	Line, Column int // from 1

	roller   *Roller
	question roll.Question
}

// Trace returns the dice and the choices of the run so far. In a choice within a formula
// it is empty, unless the run is one of [Roller.Roll].
func (c Choice) Trace() []Term {
	if c.roller == nil || !c.roller.machine.IsTracing() {
		return nil
	}
	return c.roller.result(new(compiled)).Trace
}

// Variable returns a variable or a parameter of the def that chooses, or of the top level
// if that does. A roll whose dice the script never looks at may be just its total.
func (c Choice) Variable(name string) (v Value, ok bool) {
	if c.roller == nil {
		return v, false
	}
	scope := c.question.Scope
	if i := slices.IndexFunc(scope, func(v *ir.Var) bool { return v.Name == name }); i >= 0 {
		v.v, ok = c.question.Variable(scope[i])
	}
	return v, ok && v.v != ir.Unset
}

// Variables yields those that [Choice.Variable] has, in the order of their names.
func (c Choice) Variables() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if c.roller == nil {
			return
		}
		names := make([]string, len(c.question.Scope))
		for i, v := range c.question.Scope {
			names[i] = v.Name
		}
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			if v, ok := c.Variable(name); ok && !yield(name, v) {
				return
			}
		}
	}
}

// A Seat is one of the two players of a maximize or a minimize.
type Seat uint8

// The seats.
const (
	SeatChoose Seat = iota // the player of each choose
	SeatOppose             // the player of each oppose
)

// SetChooser has chooser make every choice that is outside maximize and minimize. With none,
// such a choice is an error. The same seed and the same choices give the same rolls.
//
// Within those, best play makes the choices, except for the seats that are listed. So with
// SeatChoose, a person plays against the perfect opponent. A game within a game has no seats.
//
// A nil roller can keep no chooser, so r must not be one. A chooser is not saved with its roller,
// and loading one leaves its chooser as it is.
func (r *Roller) SetChooser(chooser Chooser, seats ...Seat) {
	r.chooser, r.machine.Seats = chooser, roll.Seats{}
	if chooser != nil {
		r.machine.Seats = roll.Seats{Choose: slices.Contains(seats, SeatChoose), Oppose: slices.Contains(seats, SeatOppose)}
	}
}

// currentChooser returns what SetChooser was last given, so that it can be put back.
func (r *Roller) currentChooser() (chooser Chooser, seats []Seat) {
	if r.machine.Seats.Choose {
		seats = append(seats, SeatChoose)
	}
	if r.machine.Seats.Oppose {
		seats = append(seats, SeatOppose)
	}
	return r.chooser, seats
}

// ScriptedChooser returns a chooser for tests and replays, which takes the given options in
// turn. Running out of them, or one that is not offered, is an error of the roll.
func ScriptedChooser(options ...Value) Chooser {
	options = slices.Clone(options)
	return func(_ context.Context, choice Choice) (int, error) {
		if len(options) == 0 {
			return 0, errors.New("too few options were given")
		}
		next := options[0].v
		i := slices.IndexFunc(choice.Options, func(option Value) bool { return val.Same(option.v, next) })
		if i < 0 {
			return 0, fmt.Errorf("%s is not among the options", next.Brief())
		}
		options = options[1:]
		return i, nil
	}
}

// modeFor keeps a trace of a run in which the chooser may want one.
func (r *Roller) modeFor(p *Program, mode roll.Mode) roll.Mode {
	if r.chooser != nil && (p.code.HasChoices || p.code.HasGames && r.machine.Seats != roll.Seats{}) {
		return roll.Traced
	}
	return mode
}

var errNobody = rule.Hinted("there is nobody to make this choice",
	"put maximize(…) or minimize(…) around the whole game, to have it played best; or roll it at a terminal")

// Ask implements roll.Players.
func (r *rollerServices) Ask(q roll.Question) (move int, err error) {
	switch {
	case r.machine.ForOdds:
		return 0, q.Aimless()
	case r.chooser == nil:
		return 0, errNobody
	}
	at := q.Source.Diagnose(q.Span, "", "")
	choice := Choice{
		Offer: offerOf(q.Choice, q.Among), Best: q.Best, Text: q.Text(), File: at.File, Line: at.Line, Column: at.Column,
		roller: (*Roller)(r), question: q,
	}
	defer func() {
		if panicked := recover(); panicked != nil {
			err = rule.HostPanicked("the chooser", panicked)
		}
	}()
	move, err = r.chooser(r.machine.Ctx, choice)
	if err != nil && r.machine.Ctx.Err() != nil {
		return 0, r.machine.Ctx.Err()
	}
	if err == nil && (move < 0 || move >= len(q.Among)) {
		err = fmt.Errorf("it gave the index %d for %d options", move, len(q.Among))
	}
	if err != nil {
		return 0, rule.HostFailed("the chooser", err)
	}
	return move, nil
}

func offerOf(choice *ir.Choice, options []val.Value) Offer {
	offer := Offer{make([]Value, len(options)), choice.Opposed}
	for i, v := range options {
		offer.Options[i].v = v
	}
	return offer
}
