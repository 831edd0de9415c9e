package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dice/dice/runtime"
)

const (
	longestReply = 300 // bytes
	mostOutcomes = 6   // that a reply lists
	patience     = 5 * time.Second
)

type bot struct {
	env    *runtime.Env
	roller *runtime.Roller
}

func newBot(roller *runtime.Roller) (*bot, error) {
	env, err := runtime.NewEnv(runtime.Config{
		Limits: runtime.TightLimits(),
		Dice: map[string][]runtime.Value{
			"rune": {runtime.Text("sun"), runtime.Text("moon"), runtime.Text("star")},
		},
		Events: map[string]runtime.Event{
			"yahtzee": {Holds: func(_ context.Context, dice runtime.Faces, _ []runtime.Value) (bool, error) {
				return dice.MostOfAKind() >= 5, nil
			}},
		},
	})
	return &bot{env, roller}, err
}

// reply answers a message. It is empty if the message is not meant for the bot.
func (b *bot) reply(ctx context.Context, message string) string {
	command, text, _ := strings.Cut(message, " ")
	var answer func(context.Context, *runtime.Program) (string, error)
	switch command {
	case "/roll":
		answer = b.roll
	case "/odds":
		answer = odds
	default:
		return ""
	}

	// The limits bound the work. The deadline is for a machine that is overloaded.
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	program, err := b.env.Compile(text)
	if err != nil {
		return excuse(err)
	}
	reply, err := answer(ctx, program)
	switch {
	case err != nil:
		return excuse(err)
	case reply == "":
		return "try " + command + " 2d6 + 3"
	case len(reply) > longestReply:
		return "the answer is too long to post"
	}
	for _, note := range program.Notes() {
		reply += "\nnote: " + note.Message
	}
	return reply
}

func (b *bot) roll(ctx context.Context, program *runtime.Program) (string, error) {
	result, err := b.roller.Roll(ctx, program, nil)
	if len(result.String()) > longestReply {
		result = runtime.Result{Outputs: result.Outputs} // leave out the dice
	}
	return result.String(), err
}

func odds(ctx context.Context, program *runtime.Program) (string, error) {
	results, err := program.Odds(ctx, nil, nil)
	var lines []string
	for _, o := range results {
		line := o.Label() + ": " + summary(o)
		if estimate, ok := o.Estimate(); ok {
			line += fmt.Sprintf(" (estimated from %d rolls)", estimate.Samples)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), err
}

func summary(o *runtime.Odds) string {
	if dist, ok := o.Dist(); ok && o.Len() > mostOutcomes {
		return fmt.Sprintf("mean %s, deviation %.2f", dist.Mean().FloatString(2), dist.StdDev())
	}
	var parts []string
	for v := range o.All() {
		p, _ := o.P(v).Float64()
		parts = append(parts, fmt.Sprintf("%s %.2f%%", o.Text(v), 100*p))
	}
	return strings.Join(parts, ", ")
}

func excuse(err error) string {
	fault, ok := errors.AsType[*runtime.Error](err)
	switch {
	case !ok, errors.Is(err, runtime.ErrCanceled):
		return "not now; try again"
	case errors.Is(err, runtime.ErrLimit):
		return "too much: " + fault.Message
	case fault.Hint != "":
		return fault.Message + "; " + fault.Hint
	}
	return fault.Message
}
