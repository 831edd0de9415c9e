package interval_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/internal/core/val"
)

// number favours the places where floats stop being exact: near 2^26, whose square is
// near 2^52; near 2^52 and 2^63; and past both ends of their range.
func number(r *rand.Rand) val.Value {
	part := func() val.Value {
		power := val.Power(val.Int(2), oddstest.Pick[int64](r, 0, 0, 0, 3, 26, 27, 51, 52, 53, 63, 1100))
		return val.Plus(power, val.Int(r.Int64N(7)-3))
	}
	v := part()
	if den := part(); r.IntN(3) == 0 && !den.IsZero() {
		v = val.Over(v, den)
	}
	return oddstest.Pick(r, v, val.Negative(v))
}

// around returns an interval and some of its numbers, which include its finite ends.
func around(r *rand.Rand) (interval.Interval, []val.Value) {
	values := []val.Value{number(r), number(r)}[:1+r.IntN(2)]
	a := interval.None
	for _, v := range values {
		a = a.Hull(interval.Of(v))
	}
	a.Low = oddstest.Pick(r, a.Low, a.Low, a.Low, -interval.Inf)
	a.High = oddstest.Pick(r, a.High, a.High, a.High, interval.Inf)
	for _, f := range []float64{a.Low, a.High, 0, 1e300, -1e300} {
		if a.Has(f) && !math.IsInf(f, 0) {
			values = append(values, val.Rat(new(big.Rat).SetFloat64(f)))
		}
	}
	return a, values
}

// has compares in fractions, so that no rounding can hide a miss.
func has(a interval.Interval, x *big.Rat) bool {
	low, high := new(big.Rat).SetFloat64(a.Low), new(big.Rat).SetFloat64(a.High)
	return (a.Low == -interval.Inf || low != nil && low.Cmp(x) <= 0) && (a.High == interval.Inf || high != nil && high.Cmp(x) >= 0)
}

func TestResultsHoldTheExactOnes(t *testing.T) {
	type in = interval.Interval
	first := func(_, x, _ *big.Rat) *big.Rat { return x }
	second := func(_, _, y *big.Rat) *big.Rat { return y }
	operations := []struct {
		name   string
		bounds func(a, b in) in
		exact  func(z, x, y *big.Rat) *big.Rat
	}{
		{"Add", in.Add, (*big.Rat).Add},
		{"Sub", in.Sub, (*big.Rat).Sub},
		{"Mul", in.Mul, (*big.Rat).Mul},
		{"Div", in.Div, (*big.Rat).Quo},
		{"Min", in.Min, func(_, x, y *big.Rat) *big.Rat { return slices.MinFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }},
		{"Max", in.Max, func(_, x, y *big.Rat) *big.Rat { return slices.MaxFunc([]*big.Rat{x, y}, (*big.Rat).Cmp) }},
		{"Neg", func(a, _ in) in { return a.Neg() }, func(z, x, _ *big.Rat) *big.Rat { return z.Neg(x) }},
		{"Abs", func(a, _ in) in { return a.Abs() }, func(z, x, _ *big.Rat) *big.Rat { return z.Abs(x) }},
		{"Outward", func(a, _ in) in { return a.Outward() }, first},
		{"Hull", in.Hull, first}, {"Hull", in.Hull, second},
		{"Widen", in.Widen, first}, {"Widen", in.Widen, second},
	}
	r := rand.New(rand.NewPCG(1, 0))
	for range 3000 {
		a, xs := around(r)
		b, ys := around(r)
		for _, op := range operations {
			x, y := oddstest.Pick(r, xs...).Rat(), oddstest.Pick(r, ys...).Rat()
			if op.name == "Div" && y.Sign() == 0 {
				continue
			}
			if got := op.bounds(a, b); !has(got, op.exact(new(big.Rat), x, y)) {
				t.Fatalf("%s(%#v, %#v) = %#v, which misses the result for %v and %v", op.name, a, b, got, x, y)
			}
		}
	}
}

// Every would pass the test above, so this one asks for the least bounds.
func TestWholeNumbersAreExact(t *testing.T) {
	d6, signed, counts := interval.New(1, 6), interval.New(-3, 2), interval.New(0, interval.Inf)
	for i, test := range []struct {
		got  interval.Interval
		want string
	}{
		{d6.Add(signed), "-2..8"},
		{d6.Sub(signed), "-1..9"},
		{d6.Mul(signed), "-18..12"},
		{signed.Mul(signed), "-6..9"},
		{interval.New(6, 12).Div(interval.New(-3, -2)), "-6..-2"},
		{d6.Div(interval.Point(4)).Outward(), "0..2"},
		{d6.Div(signed), ".."},
		{d6.Div(interval.New(1, interval.Inf)), "0..6"},
		{counts.Mul(interval.Point(0)), "0..0"},
		{d6.Sub(counts), "..6"},
		{signed.Abs(), "0..3"},
		{d6.Min(signed), "-3..2"},
		{d6.Max(signed), "1..6"},
		{d6.Widen(interval.New(2, 7)), "1.."},
		{d6.Widen(signed), "..6"},
		{interval.None.Widen(d6), "1..6"},
		{interval.Of(val.Int(1 << 52)), "4503599627370496..4503599627370496"},
	} {
		if test.got.String() != test.want {
			t.Errorf("case %d = %v, want %s", i, test.got, test.want)
		}
	}
	if none := interval.None; !none.Add(counts).IsEmpty() || !counts.Sub(none).IsEmpty() || !none.Mul(d6).IsEmpty() || !none.Div(d6).IsEmpty() {
		t.Error("arithmetic on no number gives some")
	}
}

func TestClamp(t *testing.T) {
	huge, half := val.Power(val.Int(2), 80), val.Over(val.Int(3), val.Int(2))
	for _, test := range []struct {
		window  interval.Interval
		v, want val.Value
	}{
		{interval.New(1, 6), val.Int(0), val.Int(1)},
		{interval.New(1, 6), half, half},
		{interval.New(1, 6), huge, val.Int(6)},
		{interval.New(1, interval.Inf), huge, huge},
		{interval.New(-interval.Inf, 1), val.Negative(huge), val.Negative(huge)},
		{interval.New(2, 6), val.Bool(true), val.Bool(true)},
	} {
		if got := test.window.Clamp(test.v); !val.Same(got, test.want) {
			t.Errorf("%v clamps %v to %v, want %v", test.window, test.v, got, test.want)
		}
	}
}
