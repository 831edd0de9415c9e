package solve

import (
	"math/big"
	"math/bits"
)

// An equation is the left-hand side of one row of a large system. Its
// coefficients are cut into limbs, so that it is evaluated in machine words:
// layer l holds what is to be multiplied by 2^(l·limbBits). Columns may repeat.
type equation [][]term

type term struct {
	col  int32
	limb int64
}

const (
	// A limb times a digit leaves 34 of 128 bits for the sum to grow into.
	limbBits  = 32
	termBytes = 32 // with room for append
	layerWork = 60
)

// add adds sign·x to the coefficient of an unknown.
func (e *equation) add(col int, sign int64, x nat) {
	put := func(layer int, limb uint32) {
		for len(*e) <= layer {
			*e = append(*e, nil)
		}
		(*e)[layer] = append((*e)[layer], term{int32(col), sign * int64(limb)})
	}
	if x.big == nil {
		for layer := 0; x.word != 0; layer, x.word = layer+1, x.word>>limbBits {
			put(layer, uint32(x.word))
		}
		return
	}
	words := x.big.Bits()
	for at := 0; at < x.big.BitLen(); at += limbBits {
		put(at/limbBits, uint32(words[at/bits.UintSize]>>(at%bits.UintSize)))
	}
}

// work is the cost of evaluate.
func (e equation) work() (units int64) {
	for l, layer := range e {
		units += layerWork + int64(l) + 2*int64(len(layer))
	}
	return units
}

// evaluate sets z to the value of e at x. It overwrites scratch.
func (e equation) evaluate(z, scratch *big.Int, x []int64) *big.Int {
	top := len(e) - 1
	sumTerms(z, e[top], x)
	for l := top - 1; l >= 0; l-- {
		z.Lsh(z, limbBits).Add(z, sumTerms(scratch, e[l], x))
	}
	return z
}

// sumTerms sets z to the value of a layer, summed in 128-bit two's complement.
func sumTerms(z *big.Int, terms []term, x []int64) *big.Int {
	var hi, lo, carry uint64
	for _, t := range terms {
		a, b := t.limb, x[t.col]
		h, l := bits.Mul64(uint64(a), uint64(b))
		lo, carry = bits.Add64(lo, l, 0)
		hi += h + carry - uint64(a>>63&b) - uint64(b>>63&a)
	}
	negative := int64(hi) < 0
	if negative {
		lo, carry = bits.Sub64(0, lo, 0)
		hi = -hi - carry
	}
	if words := z.Bits()[:0]; bits.UintSize == 64 {
		z.SetBits(append(words, big.Word(lo), big.Word(hi)))
	} else {
		z.SetBits(append(words, big.Word(lo), big.Word(lo>>32), big.Word(hi), big.Word(hi>>32)))
	}
	if negative {
		z.Neg(z)
	}
	return z
}

// scatter adds the coefficients to a dense row, modulo a prime.
func (e equation) scatter(f field, row []uint64) {
	place, step := f.lift(f.lift(1)), f.lift(1<<limbBits) // lifted twice: the product takes one away
	for _, layer := range e {
		for _, t := range layer {
			x := f.mul(place, uint64(max(t.limb, -t.limb)))
			if t.limb < 0 {
				x = f.neg(x)
			}
			row[t.col] = f.add(row[t.col], x)
		}
		place = f.mul(place, step)
	}
}

// columns returns the unknowns that e mentions, perhaps more than once.
func (e equation) columns() []int32 {
	cols := make([]int32, len(e[0])) // every coefficient has a lowest limb
	for i, t := range e[0] {
		cols[i] = t.col
	}
	return cols
}
