// Package random turns a generator's words into dice.
//
// Seeds are promised to give the same rolls for ever, so nothing here may
// change which words are drawn or what is made of them.
//
// A die of s sides takes the high word of word × s, and leaves the low word for
// the next die. After k dice the high words are the digits, in base s, of the
// high word of word × s^k, which is uniform once the words whose low word is
// under 2^64 mod s^k are rejected (Lemire's method, for the range s^k).
package random

import (
	"math/big"
	"math/bits"
	"math/rand/v2"
)

// batchRange bounds s^k, so that fewer than one word in 256 is rejected.
const batchRange = 1 << 56

// A Stream draws from Source, or from PCG if that is nil. It keeps no bits of
// its own, so saving the generator saves the stream.
type Stream struct {
	PCG    rand.PCG
	Source rand.Source
}

// Seed starts the stream's own generator. Each lane of a seed is a stream of
// its own.
func (s *Stream) Seed(seed, lane uint64) {
	first := scramble(seed)
	s.PCG.Seed(first, scramble(first^scramble(lane)))
	s.Source = nil
}

// scramble is a step of SplitMix64. It sends neighbouring seeds far apart.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Word returns a word from which Next takes unbiased dice whose sides multiply
// to span.
func (s *Stream) Word(span uint64) uint64 {
	for {
		var word uint64
		if s.Source == nil {
			word = s.PCG.Uint64()
		} else {
			word = s.Source.Uint64()
		}
		if low := word * span; low >= span || low >= -span%span {
			return word
		}
	}
}

// Next takes a die, counted from 0, out of a word.
func Next(word, sides uint64) (side, rest uint64) { return bits.Mul64(word, sides) }

// Below returns a number from 0 to n-1, where n is not 0.
func (s *Stream) Below(n uint64) uint64 {
	side, _ := Next(s.Word(n), n)
	return side
}

// BigBelow is Below for a number of any size.
func (s *Stream) BigBelow(n *big.Int) *big.Int {
	if n.IsUint64() {
		return new(big.Int).SetUint64(s.Below(n.Uint64()))
	}
	buf, x := make([]byte, (n.BitLen()+7)/8), new(big.Int)
	for {
		var word uint64
		for i := range buf {
			if i%8 == 0 {
				word = s.Word(1)
			}
			buf[i], word = byte(word), word>>8
		}
		buf[0] >>= 8*len(buf) - n.BitLen()
		if x.SetBytes(buf).Cmp(n) < 0 {
			return x
		}
	}
}

// A Plan splits some equal dice into batches that each take one word: as many
// full batches as there can be, then the rest.
type Plan struct {
	Count     int
	Sides     uint64
	batch     int // dice in a full batch
	span, end uint64
}

// NewPlan plans count dice. Neither count nor sides is 0.
func NewPlan(count int, sides uint64) Plan {
	p := Plan{Count: count, Sides: sides, batch: 1, span: sides, end: 1}
	for p.batch < min(count, 56) {
		hi, span := bits.Mul64(p.span, sides)
		if hi != 0 || span > batchRange {
			break
		}
		p.batch, p.span = p.batch+1, span
	}
	if count > p.batch {
		for range count % p.batch {
			p.end *= sides
		}
	}
	return p
}

// Chunk returns how many dice to plan at a time, of so many that are left, so that
// a caller can stop between plans. It is whole batches, so the draws are the same.
func Chunk(left int, sides uint64) int {
	const batches = 256
	if left <= batches {
		return left
	}
	return min(left, batches*NewPlan(left, sides).batch)
}

// Batch draws the word for the next batch, when so many dice are left, and
// returns how many dice it holds.
func (s *Stream) Batch(p *Plan, left int) (word uint64, dice int) {
	span, dice := p.next(left)
	return s.Word(span), dice
}

func (p *Plan) next(left int) (span uint64, dice int) {
	if left < p.batch {
		return p.end, left
	}
	return p.span, p.batch
}

// Sum rolls the planned dice, counted from 1, whose total must fit an int64.
func (s *Stream) Sum(p *Plan) int64 {
	total := uint64(p.Count)
	if p.Count == p.batch && s.Source == nil { // as most rolls are: one word, which is hardly ever rejected
		word := s.PCG.Uint64()
		if low := word * p.span; low < p.span && low < -p.span%p.span {
			word = s.Word(p.span)
		}
		for range p.Count {
			var side uint64
			side, word = Next(word, p.Sides)
			total += side
		}
		return int64(total)
	}
	return s.sumBatches(p)
}

func (s *Stream) sumBatches(p *Plan) int64 {
	total := uint64(p.Count)
	for left := p.Count; left > 0; {
		span, dice := p.next(left)
		word := s.Word(span)
		left -= dice
		for ; dice > 0; dice-- {
			var side uint64
			side, word = Next(word, p.Sides)
			total += side
		}
	}
	return int64(total)
}

// Append rolls the planned dice, counted from 0, onto sides.
func (s *Stream) Append(sides []uint64, p *Plan) []uint64 {
	for left := p.Count; left > 0; {
		word, dice := s.Batch(p, left)
		for left -= dice; dice > 0; dice-- {
			var side uint64
			side, word = Next(word, p.Sides)
			sides = append(sides, side)
		}
	}
	return sides
}
