package runtime

// A Formula is a program kept in a game's data, such as "damage": "2d6 + str". It
// unmarshals from JSON or any other text format, and a fault in it is an error at
// load time. Every name that it does not define is an input.
//
// A formula knows the plain language only. To let it call a file of rules, pass
// its text to [Env.Compile] instead.
//
// The zero Formula is empty: rolling it is an error, never 0.
type Formula struct{ program *Program }

// ParseFormula compiles text as a formula.
func ParseFormula(text string) (Formula, error) {
	file, err := plain().parse("<formula>", text)
	if err != nil {
		return Formula{}, err
	}
	program, err := plain().env.CheckFormula(file)
	return Formula{program}, err
}

// Program returns the formula's program, to roll or to ask the odds of.
func (f Formula) Program() *Program {
	if f.program == nil {
		f, _ = ParseFormula("") // which cannot fail
	}
	return f.program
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
