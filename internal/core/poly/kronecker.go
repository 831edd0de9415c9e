package poly

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

// A big coefficient is itself a polynomial, in 2^64, whose coefficients are its
// limbs. Kronecker's substitution lays all the limbs out in one row, with the
// coefficients so far apart that their products do not overlap. The row is
// multiplied modulo up to four primes, the Chinese remainder theorem recovers
// each entry from its residues, and the carries turn entries back into limbs.

// The work for each entry of a row and each prime: of a level of the transform,
// and of everything else. setupCost is that of finding a prime's roots.
const levelCost, entryCost, setupCost = 3, 20, 6000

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
	// of so many products of two limbs. Together the primes lack less than a bit.
	_, sumBits := math.Frexp(min(x.terms, y.terms) * float64(min(x.size(), y.size())))
	l.primes = int(min(l.result.bits, float64(128+sumBits))+1)/primeBits + 1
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
	if err := work.Admit(b, l.cost(), 8*l.length()*float64(l.primes+2)+l.result.bytes()); err != nil {
		return nil, err
	}
	n, t := int(l.length()), newTransform(l.leaf, l.levels)
	var other []uint64
	if square := &x.Poly[0] == &y.Poly[0] && len(x.Poly) == len(y.Poly); !square {
		other = make([]uint64, n)
	}
	var r digitRows
	for i := range l.primes {
		err := b.Spend(work.Units(l.primeCost()))
		if err != nil {
			return nil, err
		}
		t.setModulus(&moduli[i])
		row := make([]uint64, n)
		if err := l.pack(b, row, x.Poly, t.modulus); err != nil {
			return nil, err
		}
		if err := l.pack(b, other, y.Poly, t.modulus); err != nil {
			return nil, err
		}
		if err := t.convolve(b, row, other); err != nil {
			return nil, err
		}
		if r, err = r.add(b, row, t.correction()); err != nil {
			return nil, err
		}
	}
	return l.unpack(b, r)
}

// inStretches shares the indexes below n among the workers, so many at a time.
func inStretches(b *work.Budget, n, stretch int, do func(from, to int)) error {
	return work.Parallel(b, (n+stretch-1)/stretch, func(i int) { do(i*stretch, min((i+1)*stretch, n)) })
}

// pack fills a row with the residues of the limbs of p.
func (l layout) pack(b *work.Budget, row []uint64, p Poly, m *modulus) error {
	stride := int(l.stride)
	return inStretches(b, len(row), maxBlock, func(from, to int) {
		clear(row[from:to])
		for i := from / stride; i < len(p) && i*stride < to; i++ {
			digits, start := p[i].Bits(), i*stride
			for at := max(start, from); at < min(start+limbs(digits), to); at++ {
				row[at] = m.residue(limb(digits, at-start))
			}
		}
	})
}

func (l layout) unpack(b *work.Budget, r digitRows) (Poly, error) {
	stride, size := int(l.stride), int(l.result.size())
	if err := b.Spend(work.Units(l.result.length * float64(KeepCost(int64(size))))); err != nil {
		return nil, err
	}
	p, words := make(Poly, int(l.result.length)), size*limbWords
	return p, inStretches(b, len(p), maxBlock/size+1, func(from, to int) {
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
