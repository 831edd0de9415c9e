package val_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/dice/dice/internal/core/val"
)

// edges returns numbers on both sides of each change of representation.
func edges() (numbers []*big.Rat) {
	var parts []*big.Int
	for _, n := range []int64{1, 2, 3, math.MaxInt32, math.MaxInt32 + 1, 1 << 32, math.MaxInt64} {
		parts = append(parts, big.NewInt(n))
	}
	parts = append(parts, new(big.Int).Lsh(big.NewInt(1), 63), new(big.Int).Lsh(big.NewInt(3), 70))
	numbers = append(numbers, new(big.Rat))
	for _, num := range parts {
		for _, den := range parts {
			r := new(big.Rat).SetFrac(num, den)
			numbers = append(numbers, r, new(big.Rat).Neg(r))
		}
	}
	return numbers
}

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

// expect also checks that got is in its simplest form, which Same and Hash rely on.
func expect(t *testing.T, what string, got val.Value, want *big.Rat, operands ...*big.Rat) {
	t.Helper()
	if simplest := val.Rat(want); got.String() != want.RatString() || !val.Same(got, simplest) || got.Hash() != simplest.Hash() {
		t.Fatalf("%s of %v is %v, want %v", what, operands, got, want)
	}
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	numbers := edges()
	for _, x := range numbers {
		for _, y := range numbers {
			a, b := val.Rat(x), val.Rat(y)
			expect(t, "the sum", val.Plus(a, b), new(big.Rat).Add(x, y), x, y)
			expect(t, "the difference", val.Minus(a, b), new(big.Rat).Sub(x, y), x, y)
			expect(t, "the product", val.Times(a, b), new(big.Rat).Mul(x, y), x, y)
			if val.Order(a, b) != x.Cmp(y) {
				t.Fatalf("%v and %v are in the wrong order", x, y)
			}
			if y.Sign() != 0 {
				quotient := new(big.Rat).Quo(x, y)
				expect(t, "the quotient", val.Over(a, b), quotient, x, y)
				expect(t, "the remainder", val.Modulo(a, b), new(big.Rat).Sub(x, new(big.Rat).Mul(y, floor(quotient))), x, y)
			}
		}
	}
}

func TestRoundingAndPowersAgreeWithBigRat(t *testing.T) {
	for _, x := range edges() {
		v, size, sign := val.Rat(x), new(big.Rat).Abs(x), big.NewRat(int64(x.Sign()), 1)
		expect(t, "the floor", val.Floor(v), floor(x), x)
		expect(t, "the ceiling", val.Ceil(v), new(big.Rat).Neg(floor(new(big.Rat).Neg(x))), x)
		expect(t, "the truncation", val.Trunc(v), new(big.Rat).Mul(sign, floor(size)), x)
		expect(t, "the rounding", val.Round(v), new(big.Rat).Mul(sign, floor(new(big.Rat).Add(size, big.NewRat(1, 2)))), x)
		power := big.NewRat(1, 1)
		for n := range int64(5) {
			expect(t, "a power", val.Power(v, n), power, x)
			if x.Sign() != 0 {
				expect(t, "a negative power", val.Power(v, -n), new(big.Rat).Inv(power), x)
			}
			power.Mul(power, x)
		}
	}
}
