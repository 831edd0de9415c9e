package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dice/dice/internal/front/sweep"
	"github.com/dice/dice/runtime"
)

// mostPoints bounds a sweep, since each point is a whole run of the script.
const mostPoints = 1000

// A fieldError is a fault in what was typed for an input.
type fieldError struct{ name, message, hint string }

func (e *fieldError) Error() string { return e.name + ": " + e.message }

// pointsOf returns the runs that the fields ask for.
func pointsOf(ctx context.Context, inputs []runtime.Input, fields map[string]string) ([]sweep.Point, error) {
	var filled []sweep.Input
	lastSwept := ""
	for _, in := range inputs {
		text := strings.TrimSpace(fields[in.Name])
		if text == "" && in.Required {
			return nil, &fieldError{in.Name, "this input needs a value", "fill in its field, or give it a default: input " + in.Name + " = 1"}
		}
		if text == "" {
			continue
		}
		values, swept, err := readField(ctx, in.Name, text)
		if err != nil {
			return nil, err
		}
		field := sweep.Input{Name: in.Name, Swept: swept}
		for _, v := range values {
			field.Values = append(field.Values, v.Value)
		}
		if filled = append(filled, field); swept {
			lastSwept = in.Name
		}
	}
	points, ok := sweep.Points(filled, mostPoints)
	if !ok {
		return nil, &fieldError{lastSwept, fmt.Sprintf("the ranges have more than %d combinations", mostPoints), "narrow them, or use the dice command"}
	}
	return points, nil
}

// readField reads a value or a range. The language does the reading, so a field
// takes whatever could be written as the input's default.
func readField(ctx context.Context, name, text string) (values []runtime.Output, swept bool, err error) {
	values, err = constants(ctx, "show ("+text+"\n)")
	if err != nil && strings.Contains(text, "..") {
		swept = true
		values, err = constants(ctx, "for v in "+text+" { show v }")
	}
	const hint = `write a number, a range such as 12..20, true, false, or a "text" in quotes`
	switch {
	case ctx.Err() != nil:
		return nil, false, ctx.Err()
	case errors.Is(err, runtime.ErrLimit):
		return nil, false, &fieldError{name, text + " is too large", hint}
	case err != nil || !swept && len(values) > 1:
		return nil, false, &fieldError{name, text + " is not a value", hint}
	case len(values) == 0:
		return nil, false, &fieldError{name, text + " is empty", "write the lower end first"}
	}
	return values, swept, nil
}

// constants returns the results of a script, which fails if it rolls a die.
func constants(ctx context.Context, script string) ([]runtime.Output, error) {
	program, err := runtime.Compile(script)
	if err != nil {
		return nil, err
	}
	return runtime.NewScriptedRoller().AppendOutputs(ctx, nil, program, nil)
}
