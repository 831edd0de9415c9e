package val

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// The functions of this file take numbers only. Each tries machine words, then
// 32-bit fractions, whose cross products cannot overflow, then math/big.

// AddInt64 returns a+b, unless it overflows.
func AddInt64(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// SubInt64 returns a-b, unless it overflows.
func SubInt64(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MulInt64 returns a*b, unless it overflows.
func MulInt64(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, hi == 0 && lo <= math.MaxInt64
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

func bitLen(n int64) int { return bits.Len64(magnitude(n)) }

// GCD returns the greatest common divisor of a and b.
func GCD(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// narrow returns a number whose parts both fit 32 bits.
func narrow(v Value) (num, den int64, ok bool) {
	num, den, ok = v.Fraction()
	return num, den, ok && magnitude(num) <= math.MaxInt32
}

func bothNarrow(a, b Value) (an, ad, bn, bd int64, ok bool) {
	an, ad, aOK := narrow(a)
	bn, bd, bOK := narrow(b)
	return an, ad, bn, bd, aOK && bOK
}

// BothInt64 returns a and b if they are whole numbers that fit.
func BothInt64(a, b Value) (x, y int64, ok bool) { return a.n, b.n, a.ref == nil && b.ref == nil }

// SmallRatio returns num/den if both fit 32 bits and den is positive.
func SmallRatio(num, den int64) (Value, bool) {
	if magnitude(num) > math.MaxInt32 || den <= 0 || den > math.MaxInt32 {
		return Value{}, false
	}
	return ratio(num, den), true
}

// ratio returns num/den, where den is positive.
func ratio(num, den int64) Value {
	g := int64(GCD(magnitude(num), uint64(den)))
	if v, ok := pack(num/g, den/g); ok {
		return v
	}
	return ownRat(big.NewRat(num, den))
}

// wide applies an operation of math/big, sparing whole numbers the gcd.
func wide(a, b Value, whole func(z, x, y *big.Int) *big.Int, fractional func(z, x, y *big.Rat) *big.Rat) Value {
	x, y, z := a.Rat(), b.Rat(), new(big.Rat)
	if x.IsInt() && y.IsInt() {
		whole(z.Num(), x.Num(), y.Num())
		return ownRat(z)
	}
	return ownRat(fractional(z, x, y))
}

// Plus returns a+b.
func Plus(a, b Value) Value {
	if a.ref == nil && b.ref == nil {
		if n, ok := AddInt64(a.n, b.n); ok {
			return Int(n)
		}
	} else if an, ad, bn, bd, ok := bothNarrow(a, b); ok {
		return ratio(an*bd+bn*ad, ad*bd)
	}
	return wide(a, b, (*big.Int).Add, (*big.Rat).Add)
}

// Minus returns a-b.
func Minus(a, b Value) Value {
	if a.ref == nil && b.ref == nil {
		if n, ok := SubInt64(a.n, b.n); ok {
			return Int(n)
		}
	} else if an, ad, bn, bd, ok := bothNarrow(a, b); ok {
		return ratio(an*bd-bn*ad, ad*bd)
	}
	return wide(a, b, (*big.Int).Sub, (*big.Rat).Sub)
}

// Times returns a*b.
func Times(a, b Value) Value {
	if a.ref == nil && b.ref == nil {
		if n, ok := MulInt64(a.n, b.n); ok {
			return Int(n)
		}
	} else if an, ad, bn, bd, ok := bothNarrow(a, b); ok {
		return ratio(an*bn, ad*bd)
	}
	return wide(a, b, (*big.Int).Mul, (*big.Rat).Mul)
}

// Over returns a/b, where b is not 0.
func Over(a, b Value) Value {
	if an, ad, bn, bd, ok := bothNarrow(a, b); ok {
		if bn < 0 {
			an, bn = -an, -bn
		}
		return ratio(an*bd, ad*bn)
	}
	return ownRat(new(big.Rat).Quo(a.Rat(), b.Rat()))
}

// Modulo returns the remainder of a/b with the sign of b, which is not 0.
func Modulo(a, b Value) Value {
	switch {
	case a.ref == nil && b.ref == nil:
		r := a.n % b.n
		if r != 0 && (r < 0) != (b.n < 0) {
			r += b.n
		}
		return Int(r)
	case a.IsWhole() && b.IsWhole():
		r := new(big.Int).Mod(a.Rat().Num(), b.Rat().Num())
		if r.Sign() != 0 && Sign(b) < 0 {
			r.Add(r, b.Rat().Num())
		}
		return BigInt(r)
	}
	return Minus(a, Times(b, Floor(Over(a, b))))
}

// Power returns a to the power n, where a is not 0 if n is negative.
func Power(a Value, n int64) Value {
	if a.ref == nil && n >= 0 && n < 63 && int64(bitLen(a.n))*n < 63 {
		result := int64(1)
		for range n {
			result *= a.n
		}
		return Int(result)
	}
	// Powers of coprime parts are coprime, so they are set in place, with no gcd.
	exponent, base, z := new(big.Int).SetUint64(magnitude(n)), a.Rat(), big.NewRat(1, 2)
	z.Num().Exp(base.Num(), exponent, nil)
	z.Denom().Exp(base.Denom(), exponent, nil)
	if n < 0 {
		z.Inv(z)
	}
	return ownRat(z)
}

// Sign returns -1, 0 or 1.
func Sign(v Value) int {
	if num, _, ok := v.Fraction(); ok {
		return cmp.Compare(num, 0)
	}
	return v.ref.rat.Sign()
}

// Negative returns -v.
func Negative(v Value) Value {
	if num, den, ok := v.Fraction(); ok && num != math.MinInt64 {
		v, _ = pack(-num, den)
		return v
	}
	return ownRat(new(big.Rat).Neg(v.Rat()))
}

// Abs returns v without its sign.
func Abs(v Value) Value {
	if Sign(v) < 0 {
		return Negative(v)
	}
	return v
}

// Floor rounds v down.
func Floor(v Value) Value {
	if v.IsWhole() {
		return v
	}
	if num, den, ok := v.Fraction(); ok {
		if num < 0 {
			return Int(num/den - 1)
		}
		return Int(num / den)
	}
	return BigInt(new(big.Int).Div(v.ref.rat.Num(), v.ref.rat.Denom()))
}

// Ceil rounds v up.
func Ceil(v Value) Value { return Negative(Floor(Negative(v))) }

// Trunc rounds v towards zero.
func Trunc(v Value) Value {
	if Sign(v) < 0 {
		return Ceil(v)
	}
	return Floor(v)
}

// Round rounds v to the nearest whole number, halves away from zero.
func Round(v Value) Value {
	if v.IsWhole() {
		return v
	}
	return Trunc(Plus(v, ratio(int64(Sign(v)), 2)))
}

func compareNumbers(a, b Value) int {
	if a.ref == nil && b.ref == nil {
		return cmp.Compare(a.n, b.n)
	}
	if an, ad, bn, bd, ok := bothNarrow(a, b); ok {
		return cmp.Compare(an*bd, bn*ad)
	}
	x, y := a.Rat(), b.Rat()
	if x.IsInt() && y.IsInt() {
		return x.Num().Cmp(y.Num())
	}
	return x.Cmp(y)
}
