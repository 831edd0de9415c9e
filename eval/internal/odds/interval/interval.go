// Package interval is arithmetic on bounds. A result holds every value that its
// operands could give: whole numbers of ordinary size are exact, and all else is
// rounded outwards. Every machine gets the same bounds.
package interval

import (
	"math"
	"strconv"

	"github.com/dice/dice/internal/core/val"
)

// An Interval is the numbers from Low to High. Either may be infinite.
type Interval struct{ Low, High float64 }

// Inf is the High of an interval that has none.
var Inf = math.Inf(1)

// Every has all numbers, and None has no number.
var (
	Every = Interval{-Inf, Inf}
	None  = Interval{Inf, -Inf}
)

// largest bounds the ends that are finite, so that each whole one is exact.
const largest = 1 << 52

// New returns the interval from low to high.
func New(low, high float64) Interval { return Interval{low, high} }

// Point returns the interval of one whole number.
func Point(n int) Interval { return Interval{float64(n), float64(n)} }

// Of returns the interval of a number.
func Of(v val.Value) Interval {
	if n, ok := v.Int64(); ok {
		return rounded(float64(n), true)
	}
	f, _ := v.Rat().Float64()
	return rounded(f, false)
}

// rounded returns an interval around the true result of which f is the float.
func rounded(f float64, exact bool) Interval {
	switch {
	case f > largest:
		return Interval{largest, Inf}
	case f < -largest:
		return Interval{-Inf, -largest}
	case exact:
		return Interval{f, f}
	}
	return Interval{math.Nextafter(f, -Inf), math.Nextafter(f, Inf)}
}

func whole(f float64) bool { return f == math.Floor(f) }

// IsEmpty reports whether a has no number.
func (a Interval) IsEmpty() bool { return a.Low > a.High }

// IsBounded reports whether both ends of a are finite.
func (a Interval) IsBounded() bool { return a.Low > -Inf && a.High < Inf }

// Has reports whether f is in a.
func (a Interval) Has(f float64) bool { return a.Low <= f && f <= a.High }

// Holds reports whether all of b is in a.
func (a Interval) Holds(b Interval) bool { return a.Hull(b) == a }

// Hull returns the least interval that holds both.
func (a Interval) Hull(b Interval) Interval { return Interval{min(a.Low, b.Low), max(a.High, b.High)} }

// Widen is Hull, but an end of a that b passes goes to infinity. An end can do that
// only once, so a search for a fixed point ends.
func (a Interval) Widen(b Interval) Interval {
	if a.IsEmpty() {
		return b
	}
	if b.Low < a.Low {
		a.Low = -Inf
	}
	if b.High > a.High {
		a.High = Inf
	}
	return a
}

// Outward moves the ends out to whole numbers.
func (a Interval) Outward() Interval { return Interval{math.Floor(a.Low), math.Ceil(a.High)} }

// Neg returns the bounds of -a.
func (a Interval) Neg() Interval { return Interval{-a.High, -a.Low} }

// Abs returns the bounds of |a|.
func (a Interval) Abs() Interval { return a.Max(a.Neg()).Max(Point(0)) }

// Min returns the bounds of min(a, b).
func (a Interval) Min(b Interval) Interval { return Interval{min(a.Low, b.Low), min(a.High, b.High)} }

// Max returns the bounds of max(a, b).
func (a Interval) Max(b Interval) Interval { return Interval{max(a.Low, b.Low), max(a.High, b.High)} }

// Within returns the bounds of a, once it is clamped to a window.
func (a Interval) Within(window Interval) Interval {
	return a.Max(Interval{window.Low, window.Low}).Min(Interval{window.High, window.High})
}

// Add returns the bounds of a + b.
func (a Interval) Add(b Interval) Interval {
	if a.IsEmpty() || b.IsEmpty() {
		return None
	}
	sum := func(x, y float64) Interval { return rounded(x+y, whole(x) && whole(y)) }
	return Interval{sum(a.Low, b.Low).Low, sum(a.High, b.High).High}
}

// Sub returns the bounds of a - b.
func (a Interval) Sub(b Interval) Interval { return a.Add(b.Neg()) }

// Mul returns the bounds of a × b.
func (a Interval) Mul(b Interval) Interval {
	return a.corners(b, func(x, y float64) Interval {
		if x == 0 || y == 0 {
			return Point(0)
		}
		return rounded(float64(x*y), whole(x) && whole(y))
	})
}

// Div returns the bounds of a / b.
func (a Interval) Div(b Interval) Interval {
	if b.Has(0) {
		return Every
	}
	return a.corners(b, func(x, y float64) Interval {
		if math.IsInf(y, 0) && !math.IsInf(x, 0) {
			return Point(0)
		}
		if math.IsInf(x, 0) {
			return rounded(math.Copysign(1, y)*x, false)
		}
		return rounded(x/y, whole(x) && whole(y) && math.Mod(x, y) == 0)
	})
}

// corners bounds an operation that is monotone in each operand.
func (a Interval) corners(b Interval, op func(x, y float64) Interval) Interval {
	if a.IsEmpty() || b.IsEmpty() {
		return None
	}
	return op(a.Low, b.Low).Hull(op(a.Low, b.High)).Hull(op(a.High, b.Low)).Hull(op(a.High, b.High))
}

// Clamp returns the nearest number to v in a, whose ends are whole. Any value that
// is no number stays as it is.
func (a Interval) Clamp(v val.Value) val.Value {
	if v.Kind() != val.KindNumber {
		return v
	}
	if low := val.Int(int64(a.Low)); a.Low > -Inf && val.Order(v, low) < 0 {
		return low
	}
	if high := val.Int(int64(a.High)); a.High < Inf && val.Order(v, high) > 0 {
		return high
	}
	return v
}

// String returns a as a range, without any end that is infinite.
func (a Interval) String() string {
	end := func(f float64) string {
		if math.IsInf(f, 0) {
			return ""
		}
		return strconv.FormatFloat(f+0, 'f', -1, 64) // adding 0 drops the sign of -0
	}
	return end(a.Low) + ".." + end(a.High)
}
