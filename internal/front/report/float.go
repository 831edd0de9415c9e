package report

import (
	"math"
	"math/big"
	"math/bits"
)

// nearest returns the float nearest to num/den, where num ≥ 0 and den > 0. Unlike
// big.Rat it takes no gcd, and it rarely reads more than the leading words.
func nearest(num, den *big.Int) float64 {
	const (
		mantissa = 53
		minExp   = -1021 // below it a float has fewer bits
		zeroExp  = -1076 // and below this none
		slack    = 4     // bounds the error of the leading words' quotient
	)
	exp := num.BitLen() - den.BitLen()
	switch {
	case num.Sign() == 0 || exp < zeroExp:
		return 0
	case max(num.BitLen(), den.BitLen()) <= mantissa:
		return float64(num.Uint64()) / float64(den.Uint64())
	case exp >= minExp:
		top := leadingWord(num)
		q, _ := bits.Div64(top>>1, top<<63, leadingWord(den))
		if q < math.MaxUint64-slack && float64(q-slack) == float64(q+slack) {
			return math.Ldexp(float64(q), exp-63)
		}
	}
	// The quotient to 64 bits or more, with a last bit for any remainder, rounds once.
	shift := max(65-exp, 0)
	q, rest := new(big.Int).QuoRem(new(big.Int).Lsh(num, uint(shift)), den, new(big.Int))
	if rest.Sign() != 0 {
		q.SetBit(q, 0, 1)
	}
	exact := new(big.Float).SetInt(q)
	f, _ := exact.SetMantExp(exact, -shift).Float64()
	return f
}

// leadingWord returns the top 64 bits of x, which is positive.
func leadingWord(x *big.Int) (top uint64) {
	words, free := x.Bits(), 64
	for i, size := len(words)-1, bits.Len(uint(words[len(words)-1])); i >= 0 && free > 0; i, size = i-1, bits.UintSize {
		if free -= size; free >= 0 {
			top |= uint64(words[i]) << free
		} else {
			top |= uint64(words[i]) >> -free
		}
	}
	return top
}
