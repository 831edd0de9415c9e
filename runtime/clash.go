package runtime

// Clashes lists the names that inputs supplies, but that mean something else to f: a
// built-in such as coin, something of the host's, or a loaded def or variable. Their
// values would be ignored.
func (f Formula) Clashes(inputs Inputs) []string { return f.Program().Clashes(inputs) }

// Prefer returns f with these names as inputs, whatever else they could mean, also where
// a script rolls its Value. The defs that f calls keep their meaning. Its text is the
// same, so call Prefer again after unmarshalling it.
func (f Formula) Prefer(inputs ...string) (Formula, error) {
	program, err := f.Program().Prefer(inputs...)
	return Formula{program}, err
}
