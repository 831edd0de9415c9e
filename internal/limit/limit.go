// Package limit has the default limits that more than one stage must agree on.
package limit

// The defaults, for a host that sets no others.
const (
	Source  = 256 << 10 // bytes of one program
	Nesting = 200       // of brackets, blocks, operators and tuples
	Results = 10_000    // of one program, or of one sweep
)
