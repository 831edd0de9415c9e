package runtime

// Rule returns the def of that name, to roll with any arguments or to ask the chance or
// mean of. Only the first call for a name compiles anything.
func (e *Env) Rule(name string) (*Rule, error) { return e.env.Rule(name) }
