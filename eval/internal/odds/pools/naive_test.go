package pools

import (
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// This file is the reference for every method. It tries each roll of each die
// and each subset of each deck, and keeps a pool as a plain sorted slice.

type dice = []val.Value

func sorted(p dice) dice { return slices.SortedFunc(slices.Values(p), val.Order) }

func distinct(p dice) dice { return slices.CompactFunc(slices.Clone(p), val.Same) }

func countOf(p dice, face val.Value) (n int) {
	for _, f := range p {
		if val.Same(f, face) {
			n++
		}
	}
	return n
}

func poolOf(p dice) val.Value {
	runs := make([]val.Run, len(p))
	for i, face := range p {
		runs[i] = val.Run{Face: face, Count: 1}
	}
	return val.Pool(runs)
}

// An outcome is one roll of one source.
type outcome struct {
	dice   dice
	weight *big.Int
}

// A naiveSource is all the rolls of a source.
type naiveSource struct {
	outcomes []outcome
	den      *big.Int
}

func everyRoll(n int, die *table.Table) naiveSource {
	s := naiveSource{[]outcome{{nil, big.NewInt(1)}}, big.NewInt(1)}
	for range n {
		var longer []outcome
		for _, o := range s.outcomes {
			for i, face := range die.Values() {
				longer = append(longer, outcome{sorted(append(slices.Clone(o.dice), face)), new(big.Int).Mul(o.weight, &die.Weights()[i])})
			}
		}
		s = naiveSource{longer, s.den.Mul(s.den, die.Den())}
	}
	return s
}

func everyDraw(n int, deck dice) (s naiveSource) {
	for subset := range uint(1) << len(deck) {
		if bits.OnesCount(subset) != n {
			continue
		}
		var hand dice
		for i, card := range deck {
			if subset>>i&1 == 1 {
				hand = append(hand, card)
			}
		}
		s.outcomes = append(s.outcomes, outcome{sorted(hand), big.NewInt(1)})
	}
	s.den = big.NewInt(int64(len(s.outcomes)))
	return s
}

func naiveCut(p dice, c val.Cut) dice {
	n := min(c.N, len(p))
	switch {
	case c.Keep && c.High:
		return p[len(p)-n:]
	case c.Keep:
		return p[:n]
	case c.High:
		return p[:len(p)-n]
	}
	return p[n:]
}

func naiveWithout(p, q dice) dice {
	p = slices.Clone(p)
	for _, face := range q {
		if i := slices.IndexFunc(p, func(f val.Value) bool { return val.Same(f, face) }); i >= 0 {
			p = slices.Delete(p, i, i+1)
		}
	}
	return p
}

func naiveSets(p dice) (sets dice) {
	for _, face := range distinct(p) {
		sets = append(sets, val.SetFace(val.Run{Face: face, Count: countOf(p, face)}))
	}
	return sorted(sets)
}

func naivePairs(p, q dice) (pairs dice) {
	for i := 1; i <= min(len(p), len(q)); i++ {
		pairs = append(pairs, val.PairFace(p[len(p)-i], q[len(q)-i]))
	}
	return sorted(pairs)
}

func naiveAnswer(q Question, p dice) val.Value {
	n := 0
	switch q.Measure {
	case Total:
		total, err := val.Total(poolOf(p))
		if err != nil {
			panic(err)
		}
		return total
	case Faces:
		return poolOf(p)
	case Size:
		n = len(p)
	case MostOfAKind:
		for _, face := range p {
			n = max(n, countOf(p, face))
		}
	case LongestRun:
		for _, face := range p {
			for length := 1; countOf(p, face) > 0; length++ {
				n, face = max(n, length), val.Plus(face, val.Int(1))
			}
		}
	}
	if q.Cap > 0 {
		n = min(n, q.Cap)
	}
	return val.Int(int64(n))
}

// weights is a distribution in a form that can be compared and printed.
type weights map[string]string

// enumerate returns the distribution of the row that answer gives.
func enumerate(sources []naiveSource, answer func(rolled []dice) dice) weights {
	sums, den := map[string]*big.Int{}, big.NewInt(1)
	for _, s := range sources {
		den.Mul(den, s.den)
	}
	var try func(rolled []dice, weight *big.Int)
	try = func(rolled []dice, weight *big.Int) {
		if len(rolled) < len(sources) {
			for _, o := range sources[len(rolled)].outcomes {
				try(append(rolled, o.dice), new(big.Int).Mul(weight, o.weight))
			}
			return
		}
		row := fmt.Sprint(answer(rolled))
		if sums[row] == nil {
			sums[row] = new(big.Int)
		}
		sums[row].Add(sums[row], weight)
	}
	try(nil, big.NewInt(1))
	w := weights{"denominator": den.String()}
	for row, sum := range sums {
		w[row] = sum.String()
	}
	return w
}

// weightsOf converts a Joint. A repeated row shows as a mismatch.
func weightsOf(j *Joint, columns int) weights {
	w := weights{"denominator": j.Den.String()}
	for i := range j.Weights {
		row := fmt.Sprint(j.Answers[i*columns:][:columns])
		if w[row] != "" {
			w[row] += " and again "
		}
		w[row] += j.Weights[i].String()
	}
	return w
}
