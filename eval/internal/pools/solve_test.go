package pools

import (
	"flag"
	"math"
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dice/dice/internal/table"
	"github.com/dice/dice/internal/val"
)

// TestMain makes the properties repeatable. The command line can override it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func compare(t rapid.TB, method string, want weights, j *Joint, columns int) {
	t.Helper()
	if diff := cmp.Diff(want, weightsOf(j, columns)); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", method, diff)
	}
}

func unmetered() *meter { return &meter{allowance: math.MaxInt64} }

func TestEveryMethodAgreesWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMaker(t)
		questions, want := m.problem()
		s, columns := m.store, len(questions)
		compare(t, "Solve", want, must(s.Solve(questions)), columns)
		r := must(s.newRoll(questions))
		compare(t, "listing", want, must(s.list(r)), columns)
		if r.listingCost() == 0 {
			return // a die has no faces, and solveLinked never walks
		}
		for _, route := range routes {
			p := must(s.newPlan(r, unmetered()))
			if turns, _ := p.schedule(route); turns != nil {
				t.Logf("route %+v", route)
				compare(t, "walk", want, must(p.walk(unmetered(), turns)), columns)
			}
		}
	})
}

func asJoint(t *table.Table) *Joint { return &Joint{t.Values(), t.Weights(), t.Den()} }

// The pools here are too large to enumerate, so that weights take many words.
// The listing, checked above, stands in.
func TestLargerPoolsAgreeWithListing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMaker(t)
		s, die := m.store, m.die()
		if die.Len() == 0 {
			return
		}
		n := 2 + m.upTo(60/die.Len()-2)
		v := s.Named(s.Dice(n, die), 1)
		for range m.upTo(2) {
			cut := m.cut()
			cut.N = m.upTo(n)
			v = s.Cut(v, cut)
		}
		questions := []Question{m.question(example{view: v})}
		r := must(s.newRoll(questions))
		want, got := weightsOf(must(s.list(r)), 1), must(s.Ask(questions[0]))
		compare(t, "Ask", want, asJoint(got), 1)
		if !slices.IsSortedFunc(got.Values(), val.Order) {
			t.Fatalf("%v is out of order", got.Values())
		}
		compare(t, "walk", want, must(s.walk(r, unmetered())), 1)
	})
}

func TestBothWaysToKeepAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMaker(t)
		m.palette = palettes[m.upTo(3)]
		die, n := m.die(), 2+m.upTo(2)
		if die.Len() == 0 {
			return
		}
		cut := val.Cut{Keep: true, High: m.upTo(1) == 0, N: 1 + m.upTo(n-2)}
		want := enumerate([]naiveSource{everyRoll(n, die)}, func(rolled []dice) dice {
			return dice{naiveAnswer(Question{Measure: Total}, naiveCut(rolled[0], cut))}
		})
		low, high := cut.Ranks(n)
		for name, method := range map[string]func(*keeper) (words, error){"Horner": (*keeper).horner, "Taylor": (*keeper).taylor} {
			p := must(newKeeper(nil, window{die, n, low, high}))
			if err := p.prepare(); err != nil {
				t.Fatal(err)
			}
			compare(t, name, want, asJoint(p.table(must(method(p)))), 1)
		}
	})
}

func TestSolveWithoutQuestionsIsCertain(t *testing.T) {
	compare(t, "Solve", weights{"[]": "1", "denominator": "1"}, must(NewStore(nil).Solve(nil)), 0)
}

func TestPokerHands(t *testing.T) {
	s := NewStore(nil)
	questions := poker(s, 13)
	j := must(s.Solve(questions))
	var straightFlushes, fullHouses big.Int
	for i := range j.Weights {
		row := j.Answers[i*len(questions):]
		if row[0] == val.Int(5) && row[4] == val.Int(1) {
			straightFlushes.Add(&straightFlushes, &j.Weights[i])
		}
		if row[1] == val.Int(2) && row[2] == val.Int(3) {
			fullHouses.Add(&fullHouses, &j.Weights[i])
		}
	}
	got := []int64{straightFlushes.Int64(), fullHouses.Int64(), j.Den.Int64()}
	if want := []int64{36, 3744, 2598960}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
