package phase_test

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/odds/phase"
	"github.com/dice/dice/eval/internal/odds/solve"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// state has an equally likely step for each pair of a gain and a target.
func state(steps ...[2]int) (s phase.State) {
	for _, step := range steps {
		s.Gains, s.Next = append(s.Gains, val.Int(int64(step[0]))), append(s.Next, int32(step[1]))
		s.Weights = append(s.Weights, *big.NewInt(1))
	}
	s.Den = big.NewInt(int64(len(steps)))
	return s
}

// heads is n with the chance 2^-(n+1).
var heads = phase.Walk([]phase.State{state([2]int{1, 0}, [2]int{0, phase.End})})

func constant(n int64) *phase.Law { return phase.Constant(val.Int(n)) }

func TestKnownMoments(t *testing.T) {
	// Each turn but the last also gains as many heads.
	nested := phase.Walk([]phase.State{state([2]int{0, 1}, [2]int{0, phase.End}), state([2]int{1, 0})}, phase.Detour{From: 1, Gain: heads})
	for _, test := range []struct {
		name           string
		law            *phase.Law
		mean, variance string
	}{
		{"heads", heads, "1", "2"},
		{"min, which is geometric with the ratio 1/4", phase.Min(heads, heads), "1/3", "4/9"},
		{"max, which is the sum less the min", phase.Max(heads, heads), "5/3", "8/3"},
		{"the size of the difference", heads.Minus(heads).Abs(), "4/3", "20/9"},
		{"the difference, or 0", phase.Max(heads.Minus(heads), constant(0)), "2/3", "14/9"},
		{"half, rounded down", heads.Times(val.Over(val.Int(1), val.Int(2))).Rounded(val.Floor), "1/3", "4/9"},
		{"a sum", heads.Repeat(3).Minus(phase.Finite(oddstest.Die(0, 4))), "1", "10"},
		{"a loop in a loop", nested, "2", "10"},
	} {
		mean, variance, err := test.law.Moments(nil)
		if err != nil || mean.RatString() != test.mean || variance.RatString() != test.variance {
			t.Errorf("%s: got %v and %v, %v; want %s and %s", test.name, mean, variance, err, test.mean, test.variance)
		}
	}
}

func TestKnownTables(t *testing.T) {
	if got, want := oddstest.Odds(oddstest.Must(heads.Minus(heads).Clamped(nil, val.Int(-1), val.Int(2)))), "-1: 1/3, 0: 1/3, 1: 1/6, 2: 1/6"; got != want {
		t.Errorf("a clamped difference is %s, want %s", got, want)
	}
	if got, want := oddstest.Odds(oddstest.Must(heads.Modulo(nil, val.Int(3)))), "0: 4/7, 1: 2/7, 2: 1/7"; got != want {
		t.Errorf("a remainder is %s, want %s", got, want)
	}
}

func TestWhatHasNoLaw(t *testing.T) {
	lead := heads.Minus(heads)
	for name, law := range map[string]*phase.Law{
		"a walk that loses ground":   phase.Walk([]phase.State{state([2]int{-1, 0}, [2]int{0, phase.End})}),
		"the max of two that fall":   phase.Max(lead, lead),
		"a difference, rounded":      lead.Rounded(val.Floor),
		"anything made of one":       phase.Min(heads.Plus(nil).Repeat(2).Abs(), heads),
		"more draws than are useful": heads.Repeat(1 << 30),
	} {
		if law != nil {
			t.Errorf("%s has a law", name)
		}
	}
	if _, err := heads.Clamped(oddstest.Budget(t), val.Int(0), val.Int(1e9)); !errors.Is(err, phase.ErrTooLarge) {
		t.Errorf("a vast window gave the error %v", err)
	}
}

func visits(nodes []solve.Node, wanted []int32) (x solve.Vector, err error) {
	x.Nums, x.Den, err = solve.Visits(nil, nodes, wanted)
	return x, err
}

func chances(t *table.Table) map[val.Value]*big.Rat {
	all := map[val.Value]*big.Rat{}
	for i, v := range t.Values() {
		all[v] = new(big.Rat).SetFrac(&t.Weights()[i], t.Den())
	}
	return all
}

// Pushing and solving are two ways to the low outcomes. The walks have cycles that gain
// nothing, and some have an upper bound.
func TestListAgainstClamped(t *testing.T) {
	const precision, bits, top = 30, 100, 12
	slack := new(big.Rat).SetFrac64(1, 1<<precision)
	endless := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		states := make([]phase.State, 1+r.IntN(6))
		for i := range states {
			onward := i + 1
			if onward == len(states) {
				onward = phase.End
			}
			steps := [][2]int{{r.IntN(2), onward}}
			for range r.IntN(3) {
				steps = append(steps, [2]int{oddstest.Pick(r, 0, 0, 1, 3), r.IntN(len(states)+1) - 1})
			}
			states[i] = state(steps...)
		}
		law := phase.Walk(states)
		list := oddstest.Must(law.List(oddstest.Budget(t), precision, bits, visits))
		if list.Missing().Cmp(slack) > 0 || list.Missing().Sign() < 0 {
			t.Errorf("seed %d: %v is left out", seed, list.Missing())
		}
		endless += list.Missing().Sign()
		listed := chances(list)
		for v, want := range chances(oddstest.Must(law.Clamped(nil, val.Int(0), val.Int(top)))) {
			if listed[v] != nil {
				want.Sub(want, listed[v])
			}
			if v != val.Int(top) && (want.Sign() < 0 || want.Cmp(list.Missing()) > 0) {
				t.Errorf("seed %d: the chance of %v is short by %v", seed, v, want)
			}
		}
	}
	if endless < 100 || endless > 280 {
		t.Errorf("%d of the walks had no bound", endless)
	}
}
