package work

// The default limits that more than one stage must agree on.
const (
	DefaultSource  = 256 << 10 // bytes of one program
	DefaultNesting = 200       // of brackets, blocks, operators and tuples
	DefaultResults = 10_000    // of one program, or of one sweep
)
