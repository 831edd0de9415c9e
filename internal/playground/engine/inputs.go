package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/dice/dice/internal/report"
	"github.com/dice/dice/runtime"
)

// mostPoints bounds a sweep, since each point is a whole run of the script.
const mostPoints = 1000

// A point is one value for each input whose field is filled in.
type point struct {
	inputs runtime.Map
	suffix string // for the labels of its results; empty if nothing is swept
}

// A fieldError is a fault in what was typed for an input.
type fieldError struct{ name, message, hint string }

func (e *fieldError) Error() string { return e.name + ": " + e.message }

// points returns every combination of the fields' values, with the last input
// changing fastest.
func points(ctx context.Context, inputs []runtime.Input, fields map[string]string) ([]point, error) {
	all := []point{{inputs: runtime.Map{}}}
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
		if len(all)*len(values) > mostPoints {
			return nil, &fieldError{in.Name, fmt.Sprintf("the ranges have more than %d combinations", mostPoints), "narrow them, or use the dice command"}
		}
		var wider []point
		for _, p := range all {
			for _, v := range values {
				next := point{maps.Clone(p.inputs), p.suffix}
				if next.inputs[in.Name] = v.Value; swept {
					next.suffix = report.Swept(p.suffix, in.Name, v.Value)
				}
				wider = append(wider, next)
			}
		}
		all = wider
	}
	return all, nil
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

// blame adds the point to an error, so that a sweep says where it failed.
func (p point) blame(err error) error {
	fault, ok := errors.AsType[*runtime.Error](err)
	if !ok || p.suffix == "" {
		return err
	}
	placed := *fault
	placed.Message += " (with " + strings.TrimPrefix(p.suffix, ", ") + ")"
	return &placed
}
