package val

import (
	"cmp"
	"strings"
)

// A Code is what a formula would evaluate. Two are the same if their names are.
type Code struct {
	CodeName
	Body any // which only the language knows how to run
}

// A CodeName is the source of a formula, and a number for what its words meant.
type CodeName struct {
	Source string
	Serial uint64
}

// Formula returns a roll that has not been made: some code, with the values of the variables
// that it reads. It keeps them.
func Formula(code *Code, captured []Value) Value {
	o := Tuple(nil, captured).ref
	o.kind, o.code, o.hash = KindFormula, code, Mix(o.hash, hashText(code.Source))
	o.bytes += int64(len(code.Source))
	return Value{ref: o}
}

// Code returns that of v, or nil if it is no formula. Its Items are what it has captured.
func (v Value) Code() *Code {
	if v.ref == nil {
		return nil
	}
	return v.ref.code
}

func (n CodeName) order(m CodeName) int {
	return cmp.Or(strings.Compare(n.Source, m.Source), cmp.Compare(n.Serial, m.Serial))
}
