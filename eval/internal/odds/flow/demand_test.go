package flow

import (
	"testing"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/internal/core/val"
)

// demands has some of each kind.
func demands() []*Demand {
	low, high := window(interval.New(-interval.Inf, 2)), window(interval.New(3, 5))
	return []*Demand{
		nil, All, low, high, window(interval.New(-1, 1)), window(interval.New(4, interval.Inf)),
		residue(2), residue(3), residue(4), residue(largestModulus),
		difference(-interval.Inf), difference(4), RewardOf(1), RewardOf(2),
		member(2, 0, high), member(2, 0, All), member(2, 1, residue(2)), member(2, 1, All), member(3, 0, low),
		faces(nil), faces(low), faces(high),
	}
}

func TestEitherIsAJoin(t *testing.T) {
	for _, a := range demands() {
		if !equal(Either(a, a), a) || !equal(Either(a, nil), a) || Either(a, All) != All {
			t.Errorf("%v is not its own join, or not between nothing and all", a)
		}
		for _, b := range demands() {
			joined := Either(a, b)
			if !equal(joined, Either(b, a)) || !equal(Either(joined, a), joined) {
				t.Errorf("the join of %v and %v, %v, is not symmetric or not above them", a, b, joined)
			}
			for _, above := range []*Demand{both(a, b), widen(a, b)} {
				if !equal(Either(above, joined), above) {
					t.Errorf("of %v and %v: %v is not above %v", a, b, above, joined)
				}
			}
			for _, c := range demands() {
				if left, right := Either(joined, c), Either(a, Either(b, c)); !equal(left, right) {
					t.Errorf("the join of %v, %v and %v is both %v and %v", a, b, c, left, right)
				}
			}
		}
	}
}

// Moments do not say how two reads of one value vary together.
func TestARewardIsReadOnce(t *testing.T) {
	if got := both(RewardOf(1), RewardOf(1)); got != All {
		t.Errorf("two reads of a reward demand %v", got)
	}
}

func TestNarrowingToAJoinLosesNothingForEither(t *testing.T) {
	var values []val.Value
	for n := range int64(15) {
		v := val.Int(n - 7)
		values = append(values, v, val.Over(v, val.Int(2)), val.Tuple(nil, []val.Value{v, val.Int(n)}))
	}
	for _, a := range demands() {
		for _, b := range demands() {
			for _, v := range values {
				if got, want := a.Narrow(Either(a, b).Narrow(v)), a.Narrow(v); !val.Same(got, want) {
					t.Fatalf("%v makes %v of %v, but %v once it is joined with %v", a, want, v, got, b)
				}
			}
		}
	}
}
