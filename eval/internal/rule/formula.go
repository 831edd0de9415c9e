package rule

import (
	"fmt"
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// Unrolled returns the error of using any of some values that is a formula, or nil.
func Unrolled(values ...val.Value) error {
	for _, v := range values {
		if v.Code() != nil {
			return Hinted(fmt.Sprintf("%s has not been rolled, so it has no value yet", v.Describe()), "roll it first, as in roll(damage)")
		}
	}
	return nil
}

// Sheet gives back the second argument of roll, if that is a named tuple.
var Sheet = &Func{Name: "sheet", Call: func(_ *Meter, args []val.Value) (val.Value, error) {
	if t := args[0]; t.Kind() != val.KindTuple || t.Names() == nil && len(t.Items()) > 0 {
		return t, Hinted("the second argument of roll must be a named tuple, not "+t.Describe(), "it gives the formula its inputs, as in roll(damage, (str: 3))")
	}
	return args[0], nil
}}

// Lone gives the formula on a lone die, and any other value as it is.
var Lone = &Func{Name: "lone", Pools: 1, Call: func(_ *Meter, args []val.Value) (val.Value, error) { return LoneFormula(args[0]), nil }}

// LoneFormula is Lone.
func LoneFormula(v val.Value) val.Value {
	if v.Kind() == val.KindPool && v.Size() == 1 && v.Runs()[0].Face.Code() != nil {
		return v.Runs()[0].Face
	}
	return v
}

// The functions below are what the odds spell formulas out in.

// Close returns the function that makes a formula of so many captured values.
func Close(code *val.Code, captured int) *Func {
	return &Func{Name: "formula " + code.Source, Form: FormClose, Code: code, Pools: captured, Call: func(m *Meter, args []val.Value) (val.Value, error) {
		return m.Admit(val.Formula(code, slices.Clone(args)))
	}}
}

// IsFormula returns the function that reports whether a value is a formula with some code.
func IsFormula(code *val.Code) *Func {
	return &Func{Name: "is " + code.Source, Form: FormIs, Call: func(_ *Meter, args []val.Value) (val.Value, error) {
		other := args[0].Code()
		return val.Bool(other != nil && other.CodeName == code.CodeName), nil
	}}
}

// Captured returns the function that gives one of the values that a formula holds. Nothing
// can be known of it ahead of time, so it is treated as a host's.
func Captured(i int) *Func {
	return &Func{Name: "captured", Form: FormCaptured, Host: true, Call: func(_ *Meter, args []val.Value) (val.Value, error) {
		return args[0].Items()[i], nil
	}}
}

// HasMember returns the function that reports whether a sheet has a member.
func HasMember(name string) *Func {
	return &Func{Name: "has " + name, Form: FormIs, Names: []string{name}, Call: func(m *Meter, args []val.Value) (val.Value, error) {
		_, has := args[0].Member(name)
		return val.Bool(has), m.Step(int64(len(args[0].Names())) / 4)
	}}
}

// Plain gives back its argument, which is taken to be no formula.
var Plain = &Func{Name: "plain", Call: func(_ *Meter, args []val.Value) (val.Value, error) { return args[0], nil }}
