package table

import (
	"math/bits"
	"slices"

	"github.com/dice/dice/internal/core/poly"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

const (
	// window is the number of products whose sums stay in a core's cache.
	window = 1 << 15

	// markCost is the work of one pair in a sieve. hashedPairCost is about that
	// of one in a Builder.
	markCost, hashedPairCost = 3, 60
)

// Product returns the distribution of x*y, for numbers.
func Product(b *work.Budget, x, y *Table) (*Table, error) {
	if !x.Numeric() || !y.Numeric() {
		return nil, errNotNumbers
	}
	if s, ok := newSieve(x, y); ok && s.overhead() <= hashedPairCost*s.pairs() {
		return s.run(b)
	}
	return combineAt(b, x, y, x.profile.with(y.profile).mulCost(), val.Mul)
}

// A sieve multiplies machine integers whose weights fit machine words. Like a
// segmented sieve of primes, it moves a window over the range of the products,
// and each outcome of x marks its multiples there. They come out in order, with
// no hashing and no sorting, and the only memory that grows is the answer.
type sieve struct {
	x, y      *Table // x is the shorter
	low, high int64
}

func newSieve(x, y *Table) (sieve, bool) {
	if x.Len() > y.Len() {
		x, y = y, x
	}
	if x.Len() < 2 || !x.machineInts() || !y.machineInts() || x.den.BitLen()+y.den.BitLen() > 64 {
		return sieve{}, false
	}
	var corners []int64
	for _, p := range [...]val.Value{x.values[0], x.last()} {
		for _, q := range [...]val.Value{y.values[0], y.last()} {
			if p.Bits()+q.Bits() > 61 { // so that any two products can be subtracted
				return sieve{}, false
			}
			corner, _ := val.Times(p, q).Int64()
			corners = append(corners, corner)
		}
	}
	return sieve{x, y, slices.Min(corners), slices.Max(corners)}, true
}

func (s sieve) pairs() float64 { return float64(s.x.Len()) * float64(s.y.Len()) }

func (s sieve) width() int64 { return min(s.high-s.low+1, window) }

func (s sieve) windows() int64 { return (s.high-s.low)/window + 1 }

// overhead returns the work that does not depend on the number of pairs.
func (s sieve) overhead() float64 {
	return float64(s.width()) + float64(s.windows())*float64(2*int64(s.x.Len())+s.width()/64)
}

// A face is an outcome in machine words.
type face struct {
	value  int64
	weight uint64
}

func (t *Table) face(i int) face {
	v, _ := t.values[i].Int64()
	return face{v, t.weights[i].Uint64()}
}

// A row is an outcome of x, and the outcomes of y that it has still to be
// multiplied by, arranged so that the products do not descend.
type row struct {
	face
	rest []face
}

func (s sieve) rows(b *work.Budget) ([]row, error) {
	n := s.y.Len()
	rows, up, down := make([]row, s.x.Len()), make([]face, n), make([]face, n)
	return rows, work.Each(b, n, outcomeCost, func(i int) {
		up[i] = s.y.face(i)
		down[n-1-i] = up[i]
		if i < len(rows) {
			if rows[i] = (row{s.x.face(i), up}); rows[i].value < 0 {
				rows[i].rest = down
			}
		}
	})
}

// mark adds the row's products from start up to the end of the window to their
// sums, and sets their bits.
func (r *row) mark(start int64, sums, marks []uint64) {
	value, weight, rest := r.value, r.weight, r.rest
	for ; len(rest) > 0; rest = rest[1:] {
		at := uint64(value*rest[0].value - start)
		if at >= uint64(len(sums)) {
			break
		}
		sums[at] += weight * rest[0].weight
		marks[at/64] |= 1 << (at % 64)
	}
	r.rest = rest
}

func (s sieve) run(b *work.Budget) (*Table, error) {
	units := s.overhead() + markCost*s.pairs()
	// Each outcome of y may have a row and has two faces.
	if err := work.Admit(b, units, 72*float64(s.y.Len())+8*float64(s.width())); err != nil {
		return nil, err
	}
	rows, err := s.rows(b)
	if err != nil {
		return nil, err
	}
	var found [][]face // by window, so that nothing is copied as it grows
	sums, marks, n := make([]uint64, s.width()), make([]uint64, s.width()/64+1), 0
	for start := s.low; start <= s.high; start += window {
		// Some windows take far more than their share of the work.
		if err := b.Poll(); err != nil {
			return nil, err
		}
		// Besides its weight, an outcome takes a face and a word on the way.
		if err := pay(b, work.Units(units)/s.windows(), tableBytes(float64(n), 4)); err != nil {
			return nil, err
		}
		for i := range rows {
			rows[i].mark(start, sums, marks)
		}
		if faces := drain(start, sums, marks); len(faces) > 0 {
			found, n = append(found, faces), n+len(faces)
		}
	}
	return s.table(b, found, n)
}

// drain returns the marked products of a window, and clears it.
func drain(start int64, sums, marks []uint64) []face {
	n := 0
	for _, word := range marks {
		n += bits.OnesCount64(word)
	}
	faces := make([]face, 0, n)
	for i, word := range marks {
		for ; word != 0; word &= word - 1 {
			at := 64*i + bits.TrailingZeros64(word)
			faces = append(faces, face{start + int64(at), sums[at]})
			sums[at] = 0
		}
	}
	clear(marks)
	return faces
}

func (s sieve) table(b *work.Budget, found [][]face, n int) (*Table, error) {
	values, words := make([]val.Value, 0, n), make([]uint64, 0, n)
	for _, faces := range found {
		if err := b.Spend(outcomeCost * int64(len(faces))); err != nil {
			return nil, err
		}
		for _, f := range faces {
			values, words = append(values, val.Int(f.value)), append(words, f.weight)
		}
	}
	weights, err := poly.FromWords(b, words)
	if err != nil {
		return nil, err
	}
	den, err := jointDen(b, s.x, s.y)
	return done(&Table{values: values, weights: weights, den: den}, err)
}
