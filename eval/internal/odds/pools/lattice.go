package pools

import "github.com/dice/dice/internal/core/val"

// A lattice writes faces as origin + point·step, so that their totals are the
// exponents of a polynomial.
type lattice struct {
	origin, step val.Value
	points       []int
}

// sparsest is the most points for each face at which a polynomial, with its
// zeros, still beats a hash table of totals.
const sparsest = 16

// latticeCost is the work of newLattice for one face.
const latticeCost = 100

// newLattice lays out sorted faces, if they are small numbers that lie close
// enough to each other and to the origin for totals of so many dice.
func newLattice(faces []val.Value, origin val.Value, dice int) (lattice, bool) {
	l := lattice{origin: origin, points: make([]int, len(faces))}
	for _, face := range faces {
		if face.Kind() != val.KindNumber || face.Bytes() > 0 || l.step.Bytes() > 0 {
			return l, false
		}
		// Euclid's algorithm serves for fractions too.
		for rest := val.Abs(val.Minus(face, origin)); !rest.IsZero(); {
			l.step, rest = rest, val.Modulo(l.step, rest)
		}
	}
	if l.step.IsZero() {
		l.step = val.Int(1)
	}
	const highest = 1 << 29 // exponents and their differences must fit 32 bits
	limit := min(sparsest*int64(len(faces)), highest/int64(max(dice, 1)))
	for i, face := range faces {
		point, ok := val.Over(val.Minus(face, origin), l.step).Int64()
		if !ok || point > limit || point < -limit {
			return l, false
		}
		l.points[i] = int(point)
	}
	return l, true
}

// total returns the total of so many dice, whose points add up to the exponent.
func (l lattice) total(dice, exponent int) val.Value {
	return val.Plus(val.Times(l.origin, val.Int(int64(dice))), val.Times(l.step, val.Int(int64(exponent))))
}
