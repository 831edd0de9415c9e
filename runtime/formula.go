package runtime

// A Formula is a program kept in a game's data, such as "damage": "2d6 + str". It
// unmarshals from JSON or any other text format, and a fault in it is an error at
// load time. Every name that it does not define is an input.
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
func (f Formula) Value() Value {
	v, _ := f.Program().Formula()
	return v
}

// String returns the text of the formula.
func (f Formula) String() string { return f.Program().String() }

// MarshalText returns the text of the formula.
func (f Formula) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText compiles text. On an error it leaves f as it was.
func (f *Formula) UnmarshalText(text []byte) error {
	parsed, err := ParseFormula(string(text))
	if err == nil {
		*f = parsed
	}
	return err
}
