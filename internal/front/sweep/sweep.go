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

// A Point is one value for each input.
type Point struct {
	Inputs runtime.Map
	// Suffix ends the labels of its results, in the form that a script's loops give
	// theirs: ", ac = 12". It is empty if nothing is swept.
	Suffix string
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
			if p.Inputs[in.Name] = v; in.Swept {
				p.Suffix += ", " + in.Name + " = " + v.String()
			}
		}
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
