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

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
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

func unlimited() *quota { return &quota{allowance: math.MaxInt64} }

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
			p := must(s.newPlan(r, unlimited()))
			if turns, _ := p.schedule(route); turns != nil {
				t.Logf("route %+v", route)
				compare(t, "walk", want, must(p.walk(unlimited(), turns)), columns)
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
		compare(t, "walk", want, must(s.walk(r, unlimited())), 1)
	})
}

func TestBothWaysToKeepAgreeWithEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMaker(t)
		m.palette = palettes[m.upTo(3)]
		die := m.die()
		if die.Len() == 0 {
			return
		}
		w, sources := window{}, []naiveSource{}
		for w.n < 2 || w.n < 4 && m.upTo(1) == 0 {
			n := 1 + m.upTo(1)
			w.terms, w.n = append(w.terms, table.Term{Die: die, Count: n}), w.n+n
			sources, die = append(sources, everyRoll(n, die)), shorten(die, m.upTo(min(die.Len()-1, 2)))
		}
		cut := val.Cut{Keep: true, High: m.upTo(2) > 0, N: 1 + m.upTo(w.n-2)}
		w.low, w.high = cut.Ranks(w.n)
		want := enumerate(sources, func(rolled []dice) dice {
			return dice{naiveAnswer(Question{Measure: Total}, naiveCut(sorted(slices.Concat(rolled...)), cut))}
		})
		if p := must(newKeeper(nil, w)); p != nil {
			compare(t, "Taylor", want, asJoint(p.table(must(p.taylor()))), 1)
		}
		if p := must(newKeeper(nil, w)); p != nil && p.uniform() {
			compare(t, "Horner", want, asJoint(p.table(must(p.horner()))), 1)
		}
	})
}

// shorten returns a die without its highest few faces.
func shorten(die *table.Table, few int) *table.Table {
	n, den := die.Len()-few, new(big.Int).Set(die.Den())
	for i := n; i < die.Len(); i++ {
		den.Sub(den, &die.Weights()[i])
	}
	return table.New(die.Values()[:n], die.Weights()[:n], den)
}

// Here polynomials are long and their fields are full.
func TestKeepingManyAgreesWithTheWalk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMaker(t)
		m.palette = palettes[m.upTo(3)]
		s, die := m.store, m.die()
		if die.Len() == 0 {
			return
		}
		v := s.Union(s.Dice(1+m.upTo(m.upTo(20)), die), s.Dice(1+m.upTo(60), shorten(die, m.upTo(die.Len()-1))))
		q := Question{Measure: Total, Of: highest(s, v, 1+m.upTo(min(v.most-1, 20)))}
		want := weightsOf(must(s.walk(must(s.newRoll([]Question{q})), unlimited())), 1)
		compare(t, "Ask", want, asJoint(must(s.Ask(q))), 1)
	})
}

func TestUnionOfOneDieIsMoreDice(t *testing.T) {
	s, d6 := NewStore(nil), fair(6)
	ask := func(p *View) *Joint { return must(s.Solve([]Question{nth(s, p, 2)})) }
	compare(t, "Union", weightsOf(ask(s.Dice(6, d6)), 1), ask(s.Union(s.Dice(3, d6), s.Dice(3, d6))), 1)
}

// Face by face, these dice would have 2^40 states, so the walk must take them
// one after another.
func TestHighestOfManyDifferentDice(t *testing.T) {
	s, want := NewStore(nil), fair(3)
	parts := []*View{s.Dice(1, want)}
	for i := range int64(39) {
		die := must(table.Uniform(nil, -i, 4+i))
		parts, want = append(parts, s.Dice(1, die)), must(table.Max(nil, want, die))
	}
	compare(t, "Solve", weightsOf(asJoint(want), 1), must(s.Solve(one(Total, highest(s, s.Union(parts...), 1), 0))), 1)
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
