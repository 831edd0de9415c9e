package poly

import (
	"github.com/dice/dice/internal/core/work"
)

// This is the number-theoretic transform, seen as the Chinese remainder theorem.
// A polynomial modulo x^2n - w² is its two remainders modulo x^n - w and x^n + w,
// and they are lo + w·hi and lo - w·hi, from its two halves. Starting from
// x^N - 1, block k of any level splits with w = roots[k] into blocks 2k and 2k+1.
// Two levels are taken at once, to halve the passes over memory.
//
// Splitting stops at leaves of a few words, which are multiplied directly. That
// is quicker than the last levels would be, and lets N be any small multiple of
// a power of four, so little is lost to padding.

// maxBlock is the length of a block that one worker finishes alone. Those of both
// operands stay in its cache.
const maxBlock = 1 << 13

// A transform multiplies polynomials modulo x^N - 1 and one prime at a time.
type transform struct {
	*modulus
	kernels         kernels
	leaf            int
	roots, inverses []uint64
}

// newTransform returns a transform of length leaf·4^levels.
func newTransform(leaf, levels int) *transform {
	n := 1 << (2*levels - 1)
	return &transform{kernels: fastest(), leaf: leaf, roots: make([]uint64, n), inverses: make([]uint64, n)}
}

func (t *transform) setModulus(m *modulus) {
	t.modulus = m
	m.fillRoots(t.roots, m.form(m.nonResidue))
	m.fillRoots(t.inverses, m.reciprocal(m.nonResidue))
}

// correction returns what to mul the result of convolve by. Each level leaves a
// factor of 2, and the leaves divide by R.
func (t *transform) correction() uint64 { return t.form(t.reciprocal(uint64(2 * len(t.roots)))) }

// blockLength returns the length of the blocks that workers share out.
func blockLength(n int) int {
	for n > maxBlock {
		n /= 4
	}
	return n
}

// convolve sets x to x*y, short of the correction, and spoils y. If y is empty,
// it squares x.
func (t *transform) convolve(b *work.Budget, x, y []uint64) error {
	block := blockLength(len(x))
	tasks := len(x) / block
	// pass does a level of blocks too long for one worker, in slices.
	pass := func(n int, butterflies func(a []uint64, k, from, to int), a []uint64) error {
		return work.Parallel(b, len(a)/block, func(task int) {
			k, from := task/(n/block), task%(n/block)*(block/4)
			butterflies(a[k*n:][:n], k, from, from+block/4)
		})
	}
	for n := len(x); n > block; n /= 4 {
		for _, a := range [][]uint64{x, y} {
			if err := pass(n, t.split, a); err != nil {
				return err
			}
		}
	}
	err := work.Parallel(b, tasks, func(k int) {
		t.convolveBlock(x[k*block:][:block], part(y, k, tasks), k)
	})
	for n := block; n < len(x) && err == nil; {
		n *= 4
		err = pass(n, t.join, x)
	}
	return err
}

// part returns part i of a, cut into n.
func part(a []uint64, i, n int) []uint64 { return a[len(a)/n*i:][:len(a)/n] }

func (t *transform) convolveBlock(x, y []uint64, k int) {
	if len(x) == t.leaf {
		t.convolveLeaf(x, y, k)
		return
	}
	t.split(x, k, 0, len(x)/4)
	if len(y) > 0 {
		t.split(y, k, 0, len(y)/4)
	}
	for i := range 4 {
		t.convolveBlock(part(x, i, 4), part(y, i, 4), 4*k+i)
	}
	t.join(x, k, 0, len(x)/4)
}

// split turns a stretch of block k into that of blocks 4k to 4k+3.
func (t *transform) split(a []uint64, k, from, to int) {
	t.kernels.split(t.modulus, a[from:], len(a)/4, to-from, t.roots[k], t.roots[2*k], t.roots[2*k+1])
}

// join undoes split, but for a factor of 4.
func (t *transform) join(a []uint64, k, from, to int) {
	t.kernels.join(t.modulus, a[from:], len(a)/4, to-from, t.inverses[k], t.inverses[2*k], t.inverses[2*k+1])
}

func (t *transform) convolveLeaf(x, y []uint64, k int) {
	if len(y) == 0 {
		y = x
	}
	w := t.roots[k/2]
	if k%2 == 1 {
		w = t.p - w
	}
	t.kernels.convolve(t.modulus, x, y, w)
}
