package table

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/dice/dice/internal/core/val"
)

// counted fails a test in which a path was taken too seldom to have been tested.
func counted(t *testing.T) *int {
	taken := new(int)
	t.Cleanup(func() {
		if *taken < 5 && !t.Failed() {
			t.Errorf("the path was taken only %d times", *taken)
		}
	})
	return taken
}

func TestSumOfNumbers(t *testing.T) {
	dense := counted(t)
	rapid.Check(t, func(t *rapid.T) {
		terms := numericTerms(t)
		check := result(t, must(naiveSum(terms...)), nil)
		check(Sum(nil, terms...))
		check(sumByDraw(nil, terms))
		check(sumByTerm(nil, terms))
		if terms = must(drawn(nil, terms)); len(terms) > 0 && every(terms, (*Table).hasOutcomes) {
			if a, ok, _ := denseAxis(nil, terms); ok {
				check(denseSum(nil, a, terms))
				*dense++
			}
		}
	})
}

func TestSumOfTuples(t *testing.T) {
	encoded := counted(t)
	rapid.Check(t, func(t *rapid.T) {
		shape := tuples(t, 1)
		terms := append(termsOf(t, 2, func() *Table { return die(t, 3, shape) }), Term{die(t, 3, shape), 2})
		if between(t, 0, 1) == 1 {
			terms = append([]Term{{Certain(val.Int(0)), 1}}, terms...)
		}
		check := result(t, must(naiveSum(terms...)), nil)
		check(Sum(nil, terms...))
		if terms = must(drawn(nil, terms)); every(terms, (*Table).hasOutcomes) {
			if sum, ok, err := sumTuples(nil, terms); ok {
				check(sum, err)
				*encoded++
			}
		}
	})
}

func TestSumOfAnything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shared := anything(t)
		terms := termsOf(t, 2, func() *Table { return die(t, 3, oneOf(t, shared, shared, anything(t))) })
		want, err := naiveSum(terms...)
		result(t, want, err)(Sum(nil, terms...))
	})
}

func TestRepeat(t *testing.T) {
	dense := counted(t)
	rapid.Check(t, func(t *rapid.T) {
		counts := die(t, 5, func(t *rapid.T) val.Value { return val.Int(between(t, 0, 7)) })
		origin, step := spacing(t)
		each := oneOf(t, fairDie(t, origin, step), fairDie(t, smallInt(t), val.Int(1)), die(t, 5, smallInt), die(t, 3, anything(t)))
		want, err := naiveRepeat(counts, each)
		check := result(t, want, err)
		check(Repeat(nil, counts, each))
		numbers := must(wholeCounts(nil, counts))
		check(repeatByCount(nil, counts, numbers, each))
		if len(numbers) > 1 && each.hasOutcomes() && each.Numeric() {
			if got, ok, err := denseRepeat(nil, counts, numbers, each); ok {
				check(got, err)
				*dense++
			}
		}
	})
}

func naiveRepeat(counts, each *Table) (naive, error) {
	var parts []Part
	for i, v := range counts.Values() {
		n, _ := v.Int64()
		sum, err := naiveSum(Term{each, int(n)})
		if err != nil {
			return naive{}, err
		}
		parts = append(parts, Part{&counts.Weights()[i], sum.table()})
	}
	return naiveMix(parts, counts.Den()), nil
}

func TestCompareSum(t *testing.T) {
	cut := counted(t)
	rapid.Check(t, func(t *rapid.T) {
		terms := numericTerms(t)
		sum := must(naiveSum(terms...))
		c := threshold(t, sum)
		check := split(t, sum, c)
		check(CompareSum(nil, terms, c))
		if terms = must(drawn(nil, terms)); every(terms, (*Table).hasOutcomes) {
			if s, ok, err := cutSum(nil, terms, c); ok {
				check(s, err)
				*cut++
			}
		}
	})
}

func TestTermsFarApartAreNotPutOnOneAxis(t *testing.T) {
	scaled := mapped(d(6), func(v val.Value) val.Value { return val.Times(v, val.Int(10_000)) })
	if _, dense, _ := denseAxis(nil, []Term{{d(6), 20}, {scaled, 20}}); dense {
		t.Error("a million places for 10,201 outcomes count as dense")
	}
}

func TestManyDiceAgreeWithAConvolution(t *testing.T) {
	terms := []Term{{d(6), 60}, {d(8), 50}, {d(100), 3}}
	sum := must(Sum(nil, terms...))
	want := convolution(terms)
	if sum.Len() != len(want) || sum.Missing().Sign() != 0 {
		t.Fatalf("got %d outcomes, missing %v; want %d, missing 0", sum.Len(), sum.Missing(), len(want))
	}
	for i := range want {
		if got := &sum.Weights()[i]; got.Cmp(&want[i]) != 0 {
			t.Fatalf("weight of %v is %v, want %v", sum.Values()[i], got, &want[i])
		}
	}
}

// convolution adds plain dice one at a time, and one face at a time.
func convolution(terms []Term) []big.Int {
	sum := []big.Int{*big.NewInt(1)}
	for _, term := range terms {
		for range term.Count {
			next := make([]big.Int, len(sum)+term.Die.Len()-1)
			for i := range sum {
				for face := range term.Die.Len() {
					next[i+face].Add(&next[i+face], &sum[i])
				}
			}
			sum = next
		}
	}
	return sum
}
