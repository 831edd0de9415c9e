// Package digits turns many large numbers of about one size into decimal, faster
// than math/big does one at a time.
//
// Write x = Σ xᵢ·2^(64i) and each 2^(64i) = Σ tᵢⱼ·B^j, with B = 10^19. Then x is
// Σ (Σ xᵢ·tᵢⱼ)·B^j. Once the table t is known, each group of 19 digits is one dot
// product and a carry, where dividing would wait on one long division after another.
// That is quadratic, so a long number is first halved by powers of ten.
package digits

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

const (
	base       = 1e19
	baseDigits = 19
	// Past mostWords, halving a number costs less than it saves.
	mostWords = 128
	// Past mostBits nearly all the work is division, which math/big does as well.
	mostBits = 1 << 16
	// Building the table takes about as long as converting leastNumbers with it.
	leastNumbers = 16
)

// A Table converts numbers up to some size. It is safe for concurrent use.
type Table struct {
	// halves[k] halves a number that has been halved k times.
	halves []power
	words  int // of the parts that are left
	// columns[j] holds tᵢⱼ for the last values of i: for the earlier ones it is 0.
	columns [][]uint64
}

// A power is 10^digits, which is odd × 2^digits. Dividing by the odd part alone
// saves three tenths of the work.
type power struct {
	digits int
	odd    *big.Int
}

// NewTable returns a table for about so many numbers of up to so many bits. Where
// that would not pay it is empty, and leaves the work to math/big.
func NewTable(bitLen, numbers int) *Table {
	t := &Table{}
	if bits.UintSize != 64 || bitLen <= 64 || bitLen > mostBits || numbers < leastNumbers {
		return t
	}
	for bitLen > 64*mostWords {
		half := power{digits: int(float64(bitLen)*math.Log10(2)/2) + 1}
		half.odd = new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(half.digits)), nil)
		t.halves, bitLen = append(t.halves, half), half.odd.BitLen()+half.digits
	}
	t.words = (bitLen + 63) / 64
	row := []uint64{1} // 2^(64i), in base B
	for i := range t.words {
		var carry uint64
		for j, digit := range row {
			if j == len(t.columns) {
				t.columns = append(t.columns, make([]uint64, 0, t.words-i))
			}
			t.columns[j] = append(t.columns[j], digit)
			carry, row[j] = bits.Div64(digit, carry, base)
		}
		for ; carry > 0; carry /= base {
			row = append(row, carry%base)
		}
	}
	return t
}

// Append appends the decimal digits of x, which must not be negative.
func (t *Table) Append(buf []byte, x *big.Int) []byte { return t.appendHalves(buf, x, t.halves) }

func (t *Table) appendHalves(buf []byte, x *big.Int, halves []power) []byte {
	if len(halves) == 0 {
		return t.appendShort(buf, x)
	}
	half, rest := halves[0], halves[1:]
	shift := uint(half.digits)
	top := new(big.Int).Rsh(x, shift)
	if top.Cmp(half.odd) < 0 {
		return t.appendHalves(buf, x, rest)
	}
	high, low := new(big.Int).QuoRem(top, half.odd, new(big.Int))
	low.Add(x, top.Lsh(top.Sub(low, top), shift)) // x less high × odd × 2^digits
	buf = t.appendHalves(buf, high, rest)
	start := len(buf)
	buf = t.appendHalves(buf, low, rest)
	return slices.Insert(buf, start, bytes.Repeat([]byte("0"), half.digits-(len(buf)-start))...)
}

func (t *Table) appendShort(buf []byte, x *big.Int) []byte {
	words := x.Bits()
	if len(words) < 2 || len(words) > t.words {
		return x.Append(buf, 10)
	}
	// A word has under 19.27 digits, so this many groups hold x.
	groups := len(words) + len(words)/64 + 1
	start, end := len(buf), len(buf)+groups*baseDigits
	buf = slices.Grow(buf, end-start)[:end]
	var high, low uint64 // the carry
	for j := range groups {
		var top uint64
		if j < len(t.columns) {
			if column := t.columns[j]; t.words-len(column) < len(words) {
				top, high, low = dot(words[t.words-len(column):], column, high, low)
			}
		}
		var group uint64
		high, group = divide(top, high)
		low, group = divide(group, low)
		putGroup(buf[end-(j+1)*baseDigits:], group)
	}
	first := start
	for buf[first] == '0' {
		first++
	}
	return append(buf[:start], buf[first:]...)
}

// dot adds Σ x[i]·column[i] to high:low, giving three words. Inlined, its loop
// would not keep them in registers.
//
//go:noinline
func dot(x []big.Word, column []uint64, high, low uint64) (_, _, _ uint64) {
	var top, carry uint64
	column = column[:len(x)]
	for i, word := range x {
		h, l := bits.Mul64(uint64(word), column[i])
		low, carry = bits.Add64(low, l, 0)
		high, carry = bits.Add64(high, h, carry)
		top, _ = bits.Add64(top, 0, carry)
	}
	return top, high, low
}

// divide is bits.Div64 by the base, done with its reciprocal (Möller and Granlund,
// "Improved division by invariant integers"). The base has its top bit set, as
// that needs.
func divide(high, low uint64) (quotient, remainder uint64) {
	const reciprocal = (1<<128-1)/10_000_000_000_000_000_000 - 1<<64
	quotient, fraction := bits.Mul64(high, reciprocal)
	fraction, carry := bits.Add64(fraction, low, 0)
	quotient += high + carry + 1
	if remainder = low - quotient*base; remainder > fraction {
		quotient, remainder = quotient-1, remainder+base
	}
	if remainder >= base {
		quotient, remainder = quotient+1, remainder-base
	}
	return quotient, remainder
}

// putGroup writes the 19 digits of n.
func putGroup(to []byte, n uint64) {
	binary.LittleEndian.PutUint64(to, eightDigits(n/1e16)>>40)
	binary.LittleEndian.PutUint64(to[3:], eightDigits(n/1e8%1e8))
	binary.LittleEndian.PutUint64(to[11:], eightDigits(n%1e8))
}

// eightDigits returns the digits of n < 10^8 as characters, the first in the low
// byte. It splits n in two three times, dividing all the parts at once.
func eightDigits(n uint64) uint64 {
	n = n/1e4 | n%1e4<<32
	hundreds := n * 10486 >> 20 & 0x0000007f_0000007f
	n = hundreds | (n-100*hundreds)<<16
	tens := n * 103 >> 10 & 0x000f000f_000f000f
	return tens | (n-10*tens)<<8 | 0x30303030_30303030
}
