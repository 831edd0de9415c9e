package runtime

import (
	"encoding/json"
	"fmt"
)

// A Formula is a program kept in a game's data, such as "damage": "2d6 + str". It
// unmarshals from JSON or any other text format, and a fault in it is an error at
// load time. A number in JSON is a formula too. Every name that it does not define is an input.
//
// Unmarshalling knows the plain language and the default limits. For a formula that
// calls a file of rules, or that comes from a stranger, unmarshal its text and pass
// that to [Env.Formula].
//
// The zero Formula is empty: rolling it is an error, never 0.
type Formula struct{ program *Program }

// ParseFormula compiles text as a formula.
func ParseFormula(text string) (Formula, error) { return plain().Formula(text) }

// Program returns the formula's program, to roll or to ask the odds of.
func (f Formula) Program() *Program {
	if f.program == nil {
		f, _ = ParseFormula("") // which cannot fail
	}
	return f.program
}

// Value returns f as an input, an argument or a member, which a script rolls with roll.
// It keeps the meaning that it was compiled with, and the limits are those of the run.
func (f Formula) Value() Value { return formulaOf(f.Program()) }

// Clashes lists the names that inputs supplies, but that mean something else to f: a
// built-in such as coin, something of the host's, or a loaded def or variable. Their
// values would be ignored.
func (f Formula) Clashes(inputs Inputs) []string { return clashesOf(f.Program(), inputs) }

// Prefer returns f with these names as inputs, whatever else they could mean, also where
// a script rolls its Value. The defs that f calls keep their meaning. Its text is the
// same, so call Prefer again after unmarshalling it.
func (f Formula) Prefer(inputs ...string) (Formula, error) {
	program, err := prefer(f.Program(), inputs...)
	return Formula{program}, err
}

// String returns the text of the formula.
func (f Formula) String() string { return f.Program().String() }

// MarshalText returns the text of the formula, which does not record the rules of its [Env].
// It fails for a chat dialect, whose text would load with another meaning.
func (f Formula) MarshalText() ([]byte, error) {
	if isChat(f.Program()) {
		return nil, fmt.Errorf("cannot save the formula %q, which would load as the standard language: save its String, and give that to Env.Formula", f)
	}
	return []byte(f.String()), nil
}

// UnmarshalText compiles text. On an error it leaves f as it was.
func (f *Formula) UnmarshalText(text []byte) error {
	parsed, err := ParseFormula(string(text))
	if err == nil {
		*f = parsed
	}
	return err
}

// UnmarshalJSON reads a string, as UnmarshalText does, or a number.
func (f *Formula) UnmarshalJSON(data []byte) error {
	var v Value
	if err := json.Unmarshal(data, &v); err != nil || string(data) == "null" {
		return err
	}
	return f.UnmarshalValue(v)
}

// MarshalValue returns f.Value(), for [ValueOf].
func (f Formula) MarshalValue() (Value, error) { return f.Value(), nil }

// UnmarshalValue sets f to a formula that was a value, with the meaning and limits that it
// was made with. It also takes a number, or a text to compile. On an error it leaves f as it was.
func (f *Formula) UnmarshalValue(v Value) error {
	if program, ok := programOf(v); ok {
		f.program = program
		return nil
	}
	if v.Kind() != KindNumber && v.Kind() != KindText {
		return fmt.Errorf("a formula must be a text or a number, not %s", v)
	}
	return f.UnmarshalText([]byte(v.String()))
}
