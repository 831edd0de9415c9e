// Package sweep turns the values that a user gives a program's inputs into the runs
// to make, so that every front end orders, labels and blames them alike.
package sweep

import (
	"errors"
	"strings"

	"github.com/dice/dice/runtime"
)

// An Input is what a user gave for one name.
type Input struct {
	Name   string
	Values []runtime.Value // one, unless it is swept
	Swept  bool
}

// A Setting is the value of a swept input or of a loop's variable, as it prints.
type Setting struct{ Name, Value string }

// Suffix returns the end of a label with these settings, in the form that a script's
// loops give theirs: ", ac = 12".
func Suffix(settings []Setting) string {
	var text strings.Builder
	for _, s := range settings {
		text.WriteString(", " + s.Name + " = " + s.Value)
	}
	return text.String()
}

// A Point is one value for each input.
type Point struct {
	Inputs   runtime.Map
	Settings []Setting // of the inputs that are swept
	Suffix   string    // of Settings, kept since every roll needs it
}

// Points returns every combination of the inputs, with the last changing fastest,
// or false if there would be more than most.
func Points(inputs []Input, most int) ([]Point, bool) {
	count := 1
	for _, in := range inputs {
		if count *= len(in.Values); count > most {
			return nil, false
		}
	}
	all := make([]Point, count)
	for i := range all {
		p, stride := Point{Inputs: runtime.Map{}}, count
		for _, in := range inputs {
			stride /= len(in.Values)
			v := in.Values[i/stride%len(in.Values)]
			p.Inputs[in.Name] = v
			if in.Swept {
				p.Settings = append(p.Settings, Setting{in.Name, v.String()})
			}
		}
		p.Suffix = Suffix(p.Settings)
		all[i] = p
	}
	return all, true
}

// Blame adds the point to an error, so that a sweep says where it failed.
func (p Point) Blame(err error) error {
	fault, ok := errors.AsType[*runtime.Error](err)
	if !ok || p.Suffix == "" {
		return err
	}
	placed := *fault
	placed.Message += " (with " + strings.TrimPrefix(p.Suffix, ", ") + ")"
	return &placed
}
