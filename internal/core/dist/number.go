package dist

import (
	"math/big"

	"github.com/dice/dice/internal/core/val"
)

// In returns a caller's number as a value. Nil is 0.
func In(x *big.Rat) val.Value {
	if x == nil {
		return val.Int(0)
	}
	return val.Rat(x)
}

// Out returns a number as a fraction that a caller may keep and change.
func Out(v val.Value) *big.Rat {
	if n, ok := v.Int64(); ok {
		return new(big.Rat).SetInt64(n)
	}
	return new(big.Rat).Set(v.Rat())
}

// Sqrt returns the square root of x, which may itself be out of a float64's range.
func Sqrt(x *big.Rat) float64 {
	f := new(big.Float).SetPrec(128).SetRat(x)
	root, _ := f.Sqrt(f).Float64()
	return root
}
