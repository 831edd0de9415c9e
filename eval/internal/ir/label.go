package ir

import (
	"slices"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// The value of a Show's Label is a text, or else a tuple that LoopLabel made. The
// two readings hand it up as it is, and only this file looks inside.

// LoopLabel returns the function that keeps a label together with its parts. Its
// arguments are the label's text, and then the loop variables of these names.
//
// It charges nothing, since the text has paid for the parts. The tuple is not the
// script's, so the limits on tuples do not hold for it.
func LoopLabel(base string, names []string) *rule.Func {
	first := []val.Value{val.Text(base)}
	names = slices.Concat([]string{"base", "text"}, names)
	return &rule.Func{Name: "label", Call: func(_ *rule.Meter, args []val.Value) (val.Value, error) {
		return val.Tuple(names, slices.Concat(first, args)), nil
	}}
}

// LabelText returns a label as it prints: "d20 >= ac, ac = 12".
func LabelText(label val.Value) string {
	if label.Kind() == val.KindTuple {
		label = label.Items()[1]
	}
	return label.Text()
}

// LabelParts takes a label apart. Only one from LoopLabel has names and values.
func LabelParts(label val.Value) (base string, names []string, values []val.Value) {
	if label.Kind() != val.KindTuple {
		return label.Text(), nil, nil
	}
	return label.Items()[0].Text(), label.Names()[2:], label.Items()[2:]
}
