package ast

// A Dice is a dice term with its modifiers.
type Dice struct {
	Span
	Count Expr // nil if absent
	Die   Die
	Sides Expr   // of a Numbered die; nil if absent
	Faces []Item // of a Listed die
	Mods  []Modifier
}

// A Die is a way of giving a die's faces.
type Die uint8

// The kinds of die.
const (
	Numbered   Die = iota // d6, d, d(n)
	Percentile            // d%
	Fate                  // dF
	Listed                // d{1, 1, 2}
)

// A Group is { Items } with its modifiers.
type Group struct {
	Span
	Items []Item
	Mods  []Modifier
}

// An Item is X or X: N in a face list, where N is a weight, or in a group,
// where it is a number of copies. X may be a [Range]. N is nil if absent.
type Item struct {
	X, N Expr
}

// A Modifier follows a dice term or a group. Arg is its test or its number, or
// nil if absent: a [Number], a [Bound] of a possibly negated one, or a [Paren].
// A test of =5 is a Bound with the operator [Eq].
type Modifier struct {
	Span
	Kind ModifierKind
	Arg  Expr
}

// A ModifierKind says what a [Modifier] does.
type ModifierKind uint8

// The modifiers, in the order in which they apply.
const (
	Reroll            ModifierKind = iota // r, rr
	RerollOnce                            // ro
	Explode                               // !
	ExplodeOnce                           // !o
	Penetrate                             // !p
	Compound                              // !!
	CompoundPenetrate                     // !!p
	AtLeast                               // min
	AtMost                                // max
	KeepHighest                           // kh, k
	KeepLowest                            // kl
	DropHighest                           // dh
	DropLowest                            // dl, d
	CountSuccesses                        // c
	CountFailures                         // f, directly after c
)
