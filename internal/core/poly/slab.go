package poly

import (
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

const (
	// limbWords is the number of big.Words in a limb of 64 bits.
	limbWords = 64 / bits.UintSize

	// A slab's chunks double, from one that suits a small table up to one that
	// is still cleared in well under a millisecond.
	firstChunk, lastChunk = 32, 1 << 17

	// headerCost is the work of writing a big.Int to new memory, and limbCost
	// that of writing one of its limbs.
	headerCost, limbCost = 15, 3
)

// A Slab stores the digits of many numbers in a few allocations. The zero Slab
// is ready for use.
type Slab struct {
	free  []big.Word
	chunk int
}

// take returns n words of zeros.
func (s *Slab) take(n int) []big.Word {
	if n > len(s.free) {
		if n > lastChunk/8 { // would leave too much of a chunk unused
			return make([]big.Word, n)
		}
		s.chunk = min(max(2*s.chunk, 2*n, firstChunk), lastChunk)
		s.free = make([]big.Word, s.chunk)
	}
	words := s.free[:n:n]
	s.free = s.free[n:]
	return words
}

// Keep sets z to a copy of x, which is not negative.
func (s *Slab) Keep(z, x *big.Int) {
	words := s.take(len(x.Bits()))
	copy(words, x.Bits())
	z.SetBits(words)
}

// KeepCost returns the work of keeping a number of the given size.
func KeepCost(size int64) int64 { return headerCost + limbCost*size }

// zeros returns n coefficients with room to grow to the given size in place.
func zeros(b *work.Budget, n int, size int64) (Poly, error) {
	size++ // math/big wants room for a carry that may not come
	if err := work.Admit(b, 0, work.Bytes(float64(n), size)); err != nil {
		return nil, err
	}
	p, words := make(Poly, n), int(size)*limbWords
	slab := Slab{free: make([]big.Word, min(n*words, lastChunk)), chunk: lastChunk}
	return p, work.Each(b, n, KeepCost(size), func(i int) { p[i].SetBits(slab.take(words)[:0]) })
}

// FromWords returns the polynomial with the given coefficients.
func FromWords(b *work.Budget, words []uint64) (Poly, error) {
	if err := work.Admit(b, 0, work.Bytes(float64(len(words)), 1)); err != nil {
		return nil, err
	}
	p, digits := make(Poly, len(words)), make([]big.Word, len(words)*limbWords)
	return p, work.Each(b, len(p), KeepCost(1), func(i int) {
		setLimb(digits, i, words[i])
		p[i].SetBits(digits[i*limbWords : (i+1)*limbWords : (i+1)*limbWords])
	})
}

// limbs returns the number of limbs in a number's digits.
func limbs(digits []big.Word) int { return (len(digits) + limbWords - 1) / limbWords }

func limb(digits []big.Word, i int) uint64 {
	x := uint64(digits[i*limbWords])
	if limbWords == 2 && 2*i+1 < len(digits) {
		x |= uint64(digits[2*i+1]) << 32
	}
	return x
}

func setLimb(digits []big.Word, i int, x uint64) {
	digits[i*limbWords] = big.Word(x)
	if limbWords == 2 {
		digits[2*i+1] = big.Word(x >> 32)
	}
}
