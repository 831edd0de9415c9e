package runtime

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/dice/dice/internal/core/crow"
	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/val"
)

// Dice is a sum of scaled groups of dice and a constant, such as 2d10*5+3d6+10:
// the counterpart of the Dice class of the Crow C++ library. It needs no compiling,
// and has arithmetic of its own. Results are exact fractions; [IntDice] rounds them.
//
// A Dice is immutable, cheap to copy and safe for concurrent use. The zero Dice
// always rolls 0. Every *big.Rat that it returns is new; none that it is given is
// kept or changed, and a nil one stands for 0.
type Dice struct {
	_ [0]func() // == would compare addresses
	s *crow.Sum
}

func (d Dice) sum() *crow.Sum {
	if d.s == nil {
		return new(crow.Sum)
	}
	return d.s
}

// NewDice returns factor times the total of count dice, each numbered from 1 to
// sides. If any of the three is 0 the result is the zero Dice. A negative count or
// sides is an error.
func NewDice(count, sides int, factor *big.Rat) (Dice, error) {
	if count < 0 || sides < 0 {
		return Dice{}, fmt.Errorf("cannot roll %d dice of %d sides: neither may be negative", count, sides)
	}
	return Dice{s: crow.Dice(val.Int(int64(count)), int64(sides), dist.In(factor))}, nil
}

// D3 returns count dice of 3 sides. A negative count subtracts them.
func D3(count int) Dice { return signedDice(count, 3) }

// D4 returns count dice of 4 sides. A negative count subtracts them.
func D4(count int) Dice { return signedDice(count, 4) }

// D6 returns count dice of 6 sides. A negative count subtracts them.
func D6(count int) Dice { return signedDice(count, 6) }

// D8 returns count dice of 8 sides. A negative count subtracts them.
func D8(count int) Dice { return signedDice(count, 8) }

// D10 returns count dice of 10 sides. A negative count subtracts them.
func D10(count int) Dice { return signedDice(count, 10) }

// D12 returns count dice of 12 sides. A negative count subtracts them.
func D12(count int) Dice { return signedDice(count, 12) }

// D20 returns count dice of 20 sides. A negative count subtracts them.
func D20(count int) Dice { return signedDice(count, 20) }

// D30 returns count dice of 30 sides. A negative count subtracts them.
func D30(count int) Dice { return signedDice(count, 30) }

// D100 returns count dice of 100 sides. A negative count subtracts them.
func D100(count int) Dice { return signedDice(count, 100) }

// D1000 returns count dice of 1000 sides. A negative count subtracts them.
func D1000(count int) Dice { return signedDice(count, 1000) }

func signedDice(count int, sides int64) Dice {
	n := val.Int(int64(count))
	return Dice{s: crow.Dice(val.Abs(n), sides, val.Int(int64(val.Sign(n))))}
}

// ParseDice reads Crow's format: groups and constants joined by + and -, the first
// of which may have a sign.
//
//   - A group is a count (1 if absent), d, and the sides (6 if absent): 3d6, d20, 2d.
//   - It may have a whole multiplier before it, after it or both, joined by * or x,
//     and then a divisor: 2x3d6, d4*3/4, d6/2.
//   - A constant is a whole number or a fraction: 10, 7/2.
//
// Letter case is ignored, and so is all white space, even within a number. The
// empty text is 0. For anything more, use [Compile].
//
// The error is an [*Error] with a position in text. Its kind is [ErrLimit] for a
// text of over 64 KiB or sides that do not fit an int64, and otherwise [ErrSyntax].
func ParseDice(text string) (Dice, error) {
	s, err := crow.Parse(text)
	return Dice{s: s}, err
}

// MustParseDice is [ParseDice] for a text that is known to be right. It panics
// with the error if it is not.
func MustParseDice(text string) Dice {
	d, err := ParseDice(text)
	if err != nil {
		panic(err)
	}
	return d
}

// String returns d in Crow's format, as in 2d10*5+3d6+10. Groups with the same
// sides and factor are merged, and they are listed by sides, descending, then by
// factor, ascending. Up to its limit of length, [ParseDice] reads the text back to
// an equal value.
func (d Dice) String() string { return d.sum().String() }

// MarshalText returns the text of [Dice.String]. It never fails.
func (d Dice) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText sets d to the result of [ParseDice], or on an error leaves it as
// it was. Copies of d are not affected.
func (d *Dice) UnmarshalText(text []byte) error {
	parsed, err := ParseDice(string(text))
	if err == nil {
		*d = parsed
	}
	return err
}

// Equal reports whether d and e have the same groups and constant, and so the same
// String. Different dice with the same odds, such as d6 and 7-d6, are not equal.
func (d Dice) Equal(e Dice) bool { return d.sum().Equal(e.sum()) }

// Roll rolls the dice, without bias. Equal Dice given the same words by source
// roll the same, on every platform and in every version. A nil source stands for
// the randomly seeded generator of math/rand/v2.
//
// It fails only for more than ten million dice, with an [ErrLimit].
func (d Dice) Roll(source rand.Source) (*big.Rat, error) {
	v, err := d.sum().Roll(source)
	if err != nil {
		return nil, err
	}
	return dist.Out(v), nil
}

// Neg returns -d.
func (d Dice) Neg() Dice { return d.MulInt(-1) }

// Add returns d + e. Their dice are rolled separately: d6 + d6 is 2d6.
func (d Dice) Add(e Dice) Dice { return Dice{s: d.sum().Add(e.sum())} }

// Sub returns d - e. Their dice are rolled separately: d6 - d6 is not 0.
func (d Dice) Sub(e Dice) Dice { return d.Add(e.Neg()) }

// AddRat returns d + x.
func (d Dice) AddRat(x *big.Rat) Dice { return d.plus(dist.In(x)) }

// AddInt returns d + n.
func (d Dice) AddInt(n int64) Dice { return d.plus(val.Int(n)) }

// SubRat returns d - x.
func (d Dice) SubRat(x *big.Rat) Dice { return d.plus(val.Negative(dist.In(x))) }

// SubInt returns d - n.
func (d Dice) SubInt(n int64) Dice { return d.plus(val.Negative(val.Int(n))) }

// MulRat returns d × x. It scales the result, not the number of dice.
func (d Dice) MulRat(x *big.Rat) Dice { return d.times(dist.In(x)) }

// MulInt returns d × n. It scales the result, not the number of dice.
func (d Dice) MulInt(n int64) Dice { return d.times(val.Int(n)) }

// DivRat returns d / x. If x is 0 the error is prob.ErrDivisionByZero.
func (d Dice) DivRat(x *big.Rat) (Dice, error) { return d.over(dist.In(x)) }

// DivInt returns d / n. If n is 0 the error is prob.ErrDivisionByZero.
func (d Dice) DivInt(n int64) (Dice, error) { return d.over(val.Int(n)) }

func (d Dice) plus(x val.Value) Dice { return d.Add(Dice{s: crow.Constant(x)}) }

func (d Dice) times(x val.Value) Dice { return Dice{s: d.sum().Scale(x)} }

func (d Dice) over(x val.Value) (Dice, error) {
	if x.IsZero() {
		return Dice{}, val.ErrDivisionByZero
	}
	return d.times(val.Over(val.Int(1), x)), nil
}
