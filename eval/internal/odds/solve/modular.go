package solve

import (
	"math/big"
	"math/bits"

	"github.com/dice/dice/internal/core/work"
)

const (
	firstPrime = 1<<62 - 57 // the largest that leaves room for unreduced sums
	digitBits  = 61         // every prime used has more than this

	mulModWork  = 3
	inverseWork = 700
)

// A field is arithmetic modulo a prime. Products are Montgomery's, x·y/2⁶⁴, which
// need no division; so coefficients are stored lifted, multiplied by 2⁶⁴, and a
// coefficient times a plain residue is a plain residue.
type field struct {
	p    uint64
	pInv uint64 // 1/p modulo 2⁶⁴
}

func newField(p uint64) field {
	inv := p // right to 3 bits, and each of Newton's steps doubles that
	for range 5 {
		inv *= 2 - p*inv
	}
	return field{p, inv}
}

// next returns the field of the next smaller prime.
func (f field) next() field {
	p := f.p - 2
	for !new(big.Int).SetUint64(p).ProbablyPrime(0) { // exact below 2⁶⁴
		p -= 2
	}
	return newField(p)
}

// add relies on x+y−p wrapping round to something huge when it is negative.
func (f field) add(x, y uint64) uint64 { return min(x+y, x+y-f.p) }

func (f field) neg(x uint64) uint64 { return min(f.p-x, -x) }

// reduce returns (hi·2⁶⁴ + lo)/2⁶⁴, where hi < p.
func (f field) reduce(hi, lo uint64) uint64 {
	m, _ := bits.Mul64(lo*f.pInv, f.p)
	return min(hi-m, hi-m+f.p)
}

func (f field) mul(x, y uint64) uint64 { return f.reduce(bits.Mul64(x, y)) }

func (f field) lift(x uint64) uint64 { return bits.Rem64(x, 0, f.p) }

// inverse inverts a coefficient, by Fermat's little theorem.
func (f field) inverse(x uint64) uint64 {
	z := f.lift(1)
	for e := f.p - 2; e > 0; e >>= 1 {
		if e&1 != 0 {
			z = f.mul(z, x)
		}
		x = f.mul(x, x)
	}
	return z
}

func (f field) residue(x *big.Int) uint64 {
	var r uint64
	words := x.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		_, r = bits.Div64(r>>(64-bits.UintSize), r<<(bits.UintSize-1)<<1|uint64(words[i]), f.p)
	}
	if x.Sign() < 0 {
		return f.neg(r)
	}
	return r
}

// dot returns Σ coefficients[i]·x[cols[i]], with a single reduction.
func (f field) dot(coefficients []uint64, cols []int32, x []uint64) uint64 {
	var hi, lo, carry uint64
	coefficients = coefficients[:len(cols)]
	for i, j := range cols {
		h, l := bits.Mul64(coefficients[i], x[j])
		lo, carry = bits.Add64(lo, l, 0)
		hi = f.add(hi, h+carry)
	}
	return f.reduce(hi, lo)
}

// A modular is a system factored, modulo a prime, into a lower triangle and an
// upper one with ones on its diagonal.
type modular struct {
	field
	*pattern
	rows []modularRow
}

type modularRow struct {
	lower, upper []uint64 // negated; by earlier and by later
	inverse      uint64   // of the pivot
}

// factor finds a prime that divides no pivot, and factors the system by it. The
// pivots are not zero, so only a few primes can fail.
func factor(b *work.Budget, equations []equation, p *pattern) (*modular, error) {
	m := &modular{newField(firstPrime), p, make([]modularRow, len(equations))}
	slab := make([]uint64, p.entries)
	for _, i := range p.order {
		m.rows[i].lower, slab = cut(slab, len(p.earlier[i]))
		m.rows[i].upper, slab = cut(slab, len(p.later[i]))
	}
	for {
		if ok, err := m.try(b, equations); ok || err != nil {
			return m, err
		}
		m.field = m.next()
	}
}

func (m *modular) try(b *work.Budget, equations []equation) (ok bool, err error) {
	if err := b.Afford(mulModWork * m.updates); err != nil {
		return false, err
	}
	f, row := m.field, make([]uint64, len(equations))
	for _, i := range m.order {
		if err := b.Spend(inverseWork + equations[i].work()*wordWork); err != nil {
			return false, err
		}
		equations[i].scatter(f, row)
		r := &m.rows[i]
		for at, k := range m.earlier[i] {
			if err := b.Spend(wordWork + mulModWork*int64(len(m.later[k]))); err != nil {
				return false, err
			}
			entry, upper := row[k], m.rows[k].upper
			r.lower[at], row[k] = f.neg(entry), 0
			for e, j := range m.later[k] {
				row[j] = f.add(row[j], f.mul(entry, upper[e]))
			}
		}
		if row[i] == 0 {
			return false, nil
		}
		r.inverse, row[i] = f.inverse(row[i]), 0
		for e, j := range m.later[i] {
			r.upper[e], row[j] = f.neg(f.mul(row[j], r.inverse)), 0
		}
	}
	return true, nil
}

// solve replaces the right-hand side x with the solution.
func (m *modular) solve(b *work.Budget, x []uint64) error {
	for _, i := range m.order {
		if err := b.Spend(nodeWork + 2*int64(len(m.earlier[i]))); err != nil {
			return err
		}
		x[i] = m.mul(m.rows[i].inverse, m.add(x[i], m.dot(m.rows[i].lower, m.earlier[i], x)))
	}
	for at := len(m.order) - 1; at >= 0; at-- {
		i := m.order[at]
		if err := b.Spend(nodeWork + 2*int64(len(m.later[i]))); err != nil {
			return err
		}
		x[i] = m.add(x[i], m.dot(m.rows[i].upper, m.later[i], x))
	}
	return nil
}
