package runtime

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/dist"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/prob"
)

// IntDice is [Dice] whose final result is rounded down, towards minus infinity.
// Nothing before that is rounded, not even by arithmetic on IntDice: d6/2 times 2
// is d6. Every figure and probability is that of the rounded result.
//
// An IntDice is immutable, cheap to copy and safe for concurrent use. The zero
// IntDice always rolls 0.
type IntDice struct{ exact Dice }

// Floor returns d with its final result rounded down.
func (d Dice) Floor() IntDice { return IntDice{d} }

// Dice returns d without the rounding.
func (d IntDice) Dice() Dice { return d.exact }

func floorDice(d Dice, err error) (IntDice, error) { return d.Floor(), err }

// NewIntDice is [NewDice], rounded down.
func NewIntDice(count, sides int, factor *big.Rat) (IntDice, error) {
	return floorDice(NewDice(count, sides, factor))
}

// ParseIntDice is [ParseDice], rounded down.
func ParseIntDice(text string) (IntDice, error) { return floorDice(ParseDice(text)) }

// MustParseIntDice is [MustParseDice], rounded down.
func MustParseIntDice(text string) IntDice { return MustParseDice(text).Floor() }

// String is [Dice.String]. The text does not show the rounding.
func (d IntDice) String() string { return d.exact.String() }

// MarshalText returns the text of [IntDice.String]. It never fails.
func (d IntDice) MarshalText() ([]byte, error) { return d.exact.MarshalText() }

// UnmarshalText sets d to the result of [ParseIntDice], or on an error leaves it
// as it was. Copies of d are not affected.
func (d *IntDice) UnmarshalText(text []byte) error { return d.exact.UnmarshalText(text) }

// Equal reports whether d and e are equal before rounding.
func (d IntDice) Equal(e IntDice) bool { return d.exact.Equal(e.exact) }

// Roll is [Dice.Roll], rounded down. A result that does not fit an int64 is also
// an [ErrLimit].
func (d IntDice) Roll(source rand.Source) (int64, error) {
	v, err := d.exact.sum().Roll(source)
	if err != nil {
		return 0, err
	}
	n, ok := val.Floor(v).Int64()
	if !ok {
		return 0, fmt.Errorf("%w: the result of the roll does not fit an int64", ast.ErrLimit)
	}
	return n, nil
}

// Neg returns -d, rounded only at the end.
func (d IntDice) Neg() IntDice { return d.exact.Neg().Floor() }

// Add returns d + e, rounded only at the end.
func (d IntDice) Add(e IntDice) IntDice { return d.exact.Add(e.exact).Floor() }

// Sub returns d - e, rounded only at the end.
func (d IntDice) Sub(e IntDice) IntDice { return d.exact.Sub(e.exact).Floor() }

// AddRat returns d + x, rounded only at the end.
func (d IntDice) AddRat(x *big.Rat) IntDice { return d.exact.AddRat(x).Floor() }

// AddInt returns d + n, rounded only at the end.
func (d IntDice) AddInt(n int64) IntDice { return d.exact.AddInt(n).Floor() }

// SubRat returns d - x, rounded only at the end.
func (d IntDice) SubRat(x *big.Rat) IntDice { return d.exact.SubRat(x).Floor() }

// SubInt returns d - n, rounded only at the end.
func (d IntDice) SubInt(n int64) IntDice { return d.exact.SubInt(n).Floor() }

// MulRat returns d × x, rounded only at the end.
func (d IntDice) MulRat(x *big.Rat) IntDice { return d.exact.MulRat(x).Floor() }

// MulInt returns d × n, rounded only at the end.
func (d IntDice) MulInt(n int64) IntDice { return d.exact.MulInt(n).Floor() }

// DivRat returns d / x, rounded only at the end. It fails as [Dice.DivRat] does.
func (d IntDice) DivRat(x *big.Rat) (IntDice, error) { return floorDice(d.exact.DivRat(x)) }

// DivInt returns d / n, rounded only at the end. It fails as [Dice.DivInt] does.
func (d IntDice) DivInt(n int64) (IntDice, error) { return floorDice(d.exact.DivInt(n)) }

// Min returns the least result. It needs no table.
func (d IntDice) Min() *big.Int { return dist.Out(val.Floor(d.exact.sum().Min())).Num() }

// Max returns the greatest result. It needs no table.
func (d IntDice) Max() *big.Int { return dist.Out(val.Floor(d.exact.sum().Max())).Num() }

// Mean returns the expected result. Groups with whole factors need no table. The
// others do, and it fails if [IntDice.Dist] would for those groups alone.
func (d IntDice) Mean() (*big.Rat, error) {
	mean, _, err := d.exact.sum().FloorMoments()
	if err != nil {
		return nil, err
	}
	return dist.Out(mean), nil
}

// Variance returns the expected square of the distance from the mean. It fails if
// [IntDice.Mean] does.
func (d IntDice) Variance() (*big.Rat, error) {
	_, variance, err := d.exact.sum().FloorMoments()
	if err != nil {
		return nil, err
	}
	return dist.Out(variance), nil
}

// StdDev returns the standard deviation, the square root of the variance. It fails
// if [IntDice.Mean] does.
func (d IntDice) StdDev() (float64, error) {
	variance, err := d.Variance()
	if err != nil {
		return 0, err
	}
	return dist.Sqrt(variance), nil
}

// Dist is [Dice.Dist] for the rounded result.
func (d IntDice) Dist() (prob.Dist, error) {
	odds, err := d.exact.sum().FloorDist()
	return prob.Dist(odds), err
}

// PDF returns the probability of exactly x. It fails if [IntDice.Dist] does.
func (d IntDice) PDF(x int64) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.PDF(big.NewRat(x, 1)), nil
}

// CDF returns the probability of x or less. It fails if [IntDice.Dist] does.
func (d IntDice) CDF(x int64) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.CDF(big.NewRat(x, 1)), nil
}

// CCDF returns the probability of x or more. It fails if [IntDice.Dist] does.
func (d IntDice) CCDF(x int64) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.CCDF(big.NewRat(x, 1)), nil
}

// Interval returns the probability of a result from x to y, both included, which is
// 0 if x > y. It fails if [IntDice.Dist] does.
func (d IntDice) Interval(x, y int64) (*big.Rat, error) {
	odds, err := d.Dist()
	if err != nil {
		return nil, err
	}
	return odds.Interval(big.NewRat(x, 1), big.NewRat(y, 1)), nil
}
