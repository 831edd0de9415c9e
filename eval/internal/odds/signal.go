package odds

// A signal is an error that steers the engine, and says no more than its name.
type signal string

func (s signal) Error() string { return string(s) }

// Placeless marks a signal as no fault of the program.
func (signal) Placeless() {}

const (
	errCut        signal = "a recursion was cut where a certain value is needed"
	errTruncating signal = "a loop would be truncated"
	errNoEnd      signal = "no path was followed to the end of the program"
	errNotFaint   signal = "the value of a counter matters after all"
	errTooDeep    signal = "the calls are too deep"
)
