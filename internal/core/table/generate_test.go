package table

import (
	"math"
	"math/big"

	"pgregory.net/rapid"

	"github.com/dice/dice/internal/core/val"
)

// A source draws the faces of one die.
type source func(*rapid.T) val.Value

func between(t *rapid.T, low, high int64) int64 { return rapid.Int64Range(low, high).Draw(t, "n") }

func oneOf[T any](t *rapid.T, choices ...T) T { return choices[between(t, 0, int64(len(choices)-1))] }

func ratio(num, den int64) val.Value { return val.Over(val.Int(num), val.Int(den)) }

var huge = val.Power(val.Int(7), 40)

func smallInt(t *rapid.T) val.Value { return val.Int(between(t, -6, 9)) }

func boolean(t *rapid.T) val.Value { return val.Bool(between(t, 0, 1) == 1) }

func text(t *rapid.T) val.Value { return val.Text(oneOf(t, "hit", "miss")) }

func anyNumber(t *rapid.T) val.Value {
	return oneOf(t,
		smallInt(t),
		val.Int(between(t, -100_000, 100_000)),
		val.Int(math.MaxInt64-between(t, 0, 3)),
		val.Int(math.MinInt64+between(t, 0, 3)),
		ratio(between(t, -9, 9), between(t, 1, 7)),
		ratio(between(t, -9, 9), 1<<31-between(t, 0, 3)),
		val.Times(huge, smallInt(t)),
		val.Over(smallInt(t), huge),
	)
}

// spacing draws the origin and step of evenly spaced numbers.
func spacing(t *rapid.T) (origin, step val.Value) {
	origin = oneOf(t, val.Int(1), smallInt(t), anyNumber(t))
	return origin, oneOf(t, val.Int(1), val.Int(1), val.Int(2), val.Int(3), ratio(1, 2), ratio(2, 3), val.Int(1<<40), huge)
}

func numbers(t *rapid.T) source {
	origin, step := spacing(t)
	spaced := func(t *rapid.T) val.Value { return val.Plus(origin, val.Times(step, smallInt(t))) }
	return oneOf[source](t, smallInt, spaced, anyNumber)
}

func mixed(sources ...source) source {
	return func(t *rapid.T) val.Value { return oneOf(t, sources...)(t) }
}

// tuples draws a shape of tuple.
func tuples(t *rapid.T, depth int) source {
	members := make([]source, between(t, 0, 3))
	for i := range members {
		if members[i] = oneOf(t, smallInt, mixed(smallInt, boolean), numbers(t)); depth > 0 && between(t, 0, 3) == 3 {
			members[i] = tuples(t, depth-1)
		}
	}
	var names []string
	if len(members) > 0 && between(t, 0, 1) == 1 {
		names = []string{"a", "b", "c"}[:len(members)]
	}
	return func(t *rapid.T) val.Value {
		items := make([]val.Value, len(members))
		for i, member := range members {
			items[i] = member(t)
		}
		return val.Tuple(names, items)
	}
}

func anything(t *rapid.T) source {
	zero := func(*rapid.T) val.Value { return val.Int(0) }
	shape := tuples(t, 1)
	return oneOf(t, numbers(t), mixed(smallInt, boolean), shape, mixed(shape, zero), mixed(shape, tuples(t, 1)), mixed(smallInt, text))
}

// weight draws a positive number of up to so many bits, often all ones.
func weight(t *rapid.T, bits uint) *big.Int {
	w := new(big.Int).Lsh(big.NewInt(1), bits)
	return w.Sub(w, big.NewInt(between(t, 0, 1<<min(bits, 62)-1)))
}

// weigh returns a table of the values, of which some paths may not be followed.
func weigh(t *rapid.T, values []val.Value, fair bool) *Table {
	bits := oneOf[uint](t, 0, 2, 2, 30, 63, 130)
	n, w := newNaive(new(big.Int)), weight(t, bits)
	for _, v := range values {
		if !fair {
			w = weight(t, bits)
		}
		n.add(v, w)
		n.den.Add(n.den, w)
	}
	if len(values) == 0 || between(t, 0, 3) == 3 {
		n.den.Add(n.den, weight(t, bits))
	}
	return n.table()
}

// die draws a table of up to so many faces. It is empty now and then.
func die(t *rapid.T, faces int64, from source) *Table {
	values := make([]val.Value, between(t, 1, faces))
	if between(t, 0, 30) == 17 {
		values = nil
	}
	for i := range values {
		values[i] = from(t)
	}
	return weigh(t, values, false)
}

func fairDie(t *rapid.T, origin, step val.Value) *Table {
	values := make([]val.Value, between(t, 1, 6))
	step = val.Times(step, val.Int(between(t, 1, 3)))
	for i := range values {
		values[i] = val.Plus(origin, val.Times(step, val.Int(int64(i))))
	}
	return weigh(t, values, true)
}

// termsOf draws a few terms, with few enough draws for any naive sum.
func termsOf(t *rapid.T, most int64, next func() *Table) []Term {
	terms := make([]Term, between(t, 0, 3))
	for i := range terms {
		terms[i] = Term{next(), int(between(t, 0, most))}
	}
	return terms
}

func fairTerms(t *rapid.T) []Term {
	origin, step := spacing(t)
	return termsOf(t, 9, func() *Table { return fairDie(t, origin, step) })
}

func numericTerms(t *rapid.T) []Term {
	return oneOf(t,
		func() []Term { return fairTerms(t) },
		func() []Term { return termsOf(t, 6, func() *Table { return die(t, 6, smallInt) }) },
		func() []Term { return termsOf(t, 3, func() *Table { return die(t, 3, numbers(t)) }) },
	)()
}

// threshold draws a number at, next to or far from the outcomes.
func threshold(t *rapid.T, n naive) val.Value {
	if len(n.outcomes) == 0 || between(t, 0, 5) == 5 {
		return anyNumber(t)
	}
	return val.Plus(oneOf(t, n.sorted()...).value, oneOf(t, val.Int(0), val.Int(0), ratio(1, 7), val.Int(-1)))
}
