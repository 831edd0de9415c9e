package poly

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/meter"
	"github.com/dice/dice/internal/work"
)

// A big coefficient is itself a polynomial, in 2^64, whose coefficients are its
// limbs. Kronecker's substitution lays all the limbs out in one row, with the
// coefficients so far apart that their products do not overlap. The row is
// multiplied modulo up to three primes, the Chinese remainder theorem recovers
// each entry from its residues, and the carries turn entries back into limbs.

// The work for each entry of a row and each prime: of a level of the transform,
// and of everything else. setupCost is that of finding a prime's roots.
const levelCost, entryCost, setupCost = 5, 30, 6000

// A layout is the plan for one product.
type layout struct {
	result       shape
	stride       int64 // limbs from one coefficient to the next
	primes       int
	leaf, levels int
}

func newLayout(x, y shape) layout {
	l := layout{result: x.times(y), stride: x.size() + y.size() - 1, levels: 1}
	// An entry is at most the sum of the result's coefficients. It is also a sum
	// of under 2^55 products of two limbs, for which three primes are enough.
	l.primes = int(min(l.result.bits/primeBits+1, float64(len(moduli))))
	leaf := l.result.length * float64(l.stride) / 4
	for ; leaf > maxLeaf; leaf /= 4 {
		l.levels++
	}
	l.leaf = int(math.Ceil(leaf))
	return l
}

func (l layout) length() float64 { return math.Ldexp(float64(l.leaf), 2*l.levels) }

func (l layout) primeCost() float64 {
	return setupCost + l.length()*float64(levelCost*l.levels+entryCost)
}

func (l layout) cost() float64 {
	return float64(l.primes)*l.primeCost() + l.result.length*float64(KeepCost(l.result.size()))
}

// transformMul multiplies by the number-theoretic transform.
func transformMul(b *work.Budget, x, y factor) (Poly, error) {
	l := newLayout(x.base, y.base)
	// There is a row for each prime, one for y, and less than one of roots.
	if err := meter.Admit(b, l.cost(), 8*l.length()*float64(l.primes+2)+l.result.bytes()); err != nil {
		return nil, err
	}
	n, t := int(l.length()), newTransform(l.leaf, l.levels)
	var other []uint64
	if square := &x.Poly[0] == &y.Poly[0] && len(x.Poly) == len(y.Poly); !square {
		other = make([]uint64, n)
	}
	var r residues
	for i := range l.primes {
		if err := b.Spend(work.Units(l.primeCost())); err != nil {
			return nil, err
		}
		t.setModulus(&moduli[i])
		row := make([]uint64, n)
		if err := l.pack(b, row, x.Poly, t.p); err != nil {
			return nil, err
		}
		if err := l.pack(b, other, y.Poly, t.p); err != nil {
			return nil, err
		}
		if err := t.convolve(b, row, other); err != nil {
			return nil, err
		}
		r.add(row, t.correction())
	}
	return l.unpack(b, &r)
}

// pack fills a row with the limbs of p, reduced to below four times the prime.
func (l layout) pack(b *work.Budget, row []uint64, p Poly, prime uint64) error {
	stride := int(l.stride)
	return meter.Parallel(b, (len(row)+maxBlock-1)/maxBlock, func(task int) {
		from, to := task*maxBlock, min((task+1)*maxBlock, len(row))
		clear(row[from:to])
		for i := from / stride; i < len(p) && i*stride < to; i++ {
			digits, start := p[i].Bits(), i*stride
			for at := max(start, from); at < min(start+limbs(digits), to); at++ {
				row[at] = below(limb(digits, at-start), 2*prime)
			}
		}
	})
}

func (l layout) unpack(b *work.Budget, r *residues) (Poly, error) {
	stride, size := int(l.stride), int(l.result.size())
	if err := b.Spend(work.Units(l.result.length * float64(KeepCost(int64(size))))); err != nil {
		return nil, err
	}
	p, batch, words := make(Poly, int(l.result.length)), maxBlock/size+1, size*limbWords
	return p, meter.Parallel(b, (len(p)+batch-1)/batch, func(task int) {
		from, to := task*batch, min((task+1)*batch, len(p))
		slab := Slab{free: make([]big.Word, (to-from)*words)}
		for i := from; i < to; i++ {
			digits := slab.take(words)
			var low, high uint64 // what is carried into limb j
			for j := range size {
				var e0, e1, e2, carry uint64
				if j < stride {
					e0, e1, e2 = r.entry(i*stride + j)
				}
				e0, carry = bits.Add64(e0, low, 0)
				low, carry = bits.Add64(e1, high, carry)
				high = e2 + carry
				setLimb(digits, j, e0)
			}
			p[i].SetBits(digits)
		}
	})
}

// residues holds a row of numbers modulo the first few moduli.
type residues struct {
	primes      int
	rows        [len(moduli)][]uint64
	corrections [len(moduli)]uint64
	reciprocals [len(moduli)][len(moduli)]uint64 // [i][j] is 1/p[j] modulo p[i]
}

func (r *residues) add(row []uint64, correction uint64) {
	i := r.primes
	r.rows[i], r.corrections[i] = row, correction
	for j := range i {
		r.reciprocals[i][j] = moduli[i].reciprocal(moduli[j].p)
	}
	r.primes++
}

// entry returns the limbs of one number. Garner's method finds its digits in the
// mixed radix d[0] + p[0]·(d[1] + p[1]·d[2]), each from the ones before.
func (r *residues) entry(at int) (e0, e1, e2 uint64) {
	var d [len(moduli)]uint64
	for i := range r.primes {
		m := &moduli[i]
		digit := m.mul(r.rows[i][at], r.corrections[i])
		for j := range i {
			digit = m.mul(digit+2*m.p-d[j], r.reciprocals[i][j])
		}
		d[i] = digit
	}
	hi, lo := mulAdd(d[2], moduli[1].p, d[1])
	e1, e0 = mulAdd(lo, moduli[0].p, d[0])
	e2, e1 = mulAdd(hi, moduli[0].p, e1)
	return e0, e1, e2
}

func mulAdd(x, y, z uint64) (hi, lo uint64) {
	hi, lo = bits.Mul64(x, y)
	lo, carry := bits.Add64(lo, z, 0)
	return hi + carry, lo
}
