package ast

// An Op is an operator.
type Op uint8

// The operators.
const (
	Or           Op = iota // or
	And                    // and
	Not                    // not
	Eq                     // ==
	Ne                     // !=
	Lt                     // <
	Le                     // <=
	Gt                     // >
	Ge                     // >=
	In                     // in
	Has                    // has
	Add                    // +
	Sub                    // -
	Mul                    // *
	Div                    // /
	Mod                    // %
	Times                  // x, where it multiplies
	Repeat                 // x, where it evaluates its right side that many times and adds
	Pow                    // ^
	RoundDiv               // / in the Dices dialect, which rounds
	SignedRepeat           // x in the Dices dialect, whose count may be negative
)

var spellings = [...]string{
	Or: "or", And: "and", Not: "not",
	Eq: "==", Ne: "!=", Lt: "<", Le: "<=", Gt: ">", Ge: ">=", In: "in", Has: "has",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Mod: "%", Times: "x", Repeat: "x", Pow: "^",
	RoundDiv: "/", SignedRepeat: "x",
}

// String returns the operator as it is written.
func (op Op) String() string {
	if int(op) >= len(spellings) {
		return "?"
	}
	return spellings[op]
}
