package pools

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

func fair(sides int) *table.Table { return must(table.Uniform(nil, 1, int64(sides))) }

func plain(s *Store, n, sides int) *View { return s.Dice(n, fair(sides)) }

func named(s *Store, n, sides int) *View { return s.Named(plain(s, n, sides), 1) }

// compounding returns d10!! to a depth of 13.
func compounding() *table.Table {
	var b table.Builder
	w := big.NewInt(1)
	for level := int64(13); level >= 0; level-- {
		for face := range int64(9) {
			b.Add(val.Int(10*level+face+1), w)
		}
		w.Mul(w, big.NewInt(10))
	}
	return b.Table(w)
}

func highest(s *Store, p *View, n int) *View { return s.Cut(p, val.Cut{Keep: true, High: true, N: n}) }

func nth(s *Store, p *View, i int) Question {
	return Question{Measure: Total, Of: s.Cut(highest(s, p, i), val.Cut{Keep: true, N: 1})}
}

func filter(s *Store, p *View, test func(val.Value) bool) *View {
	return s.Filter(p, slices.DeleteFunc(slices.Clone(must(s.Support(p))), func(f val.Value) bool { return !test(f) }))
}

func between(lo, hi int64) func(val.Value) bool {
	return func(face val.Value) bool {
		n, _ := face.Int64()
		return lo <= n && n <= hi
	}
}

func member(s *Store, p *View, i int) *View {
	from, to := must(s.Support(p)), dice{}
	for _, face := range from {
		to = append(to, face.Items()[i])
	}
	return s.Map(p, from, to)
}

func poker(s *Store, ranks int) []Question {
	var deck dice
	for card := range int64(4 * ranks) {
		deck = append(deck, tuple(card%4, card/4)) // suit first, so that ranks are out of order
	}
	hand := s.Named(s.Draw(5, poolOf(deck)), 1)
	rank := member(s, hand, 1)
	return []Question{
		{LongestRun, rank, 5}, {Size, s.Unique(rank), 0}, {MostOfAKind, rank, 0}, {Faces, rank, 0},
		{Size, s.Unique(member(s, hand, 0)), 2},
	}
}

func one(measure Measure, of *View, limit int) []Question { return []Question{{measure, of, limit}} }

// Each workload has a usual size, and a larger one: ten times that, unless the
// answer itself would be out of reach.
var workloads = []struct {
	name         string
	usual, large int
	questions    func(s *Store, n int) []Question
}{
	{"KeepHalf", 80, 800, func(s *Store, n int) []Question { return one(Total, highest(s, plain(s, n, 20), n/2), 0) }},
	{"KeepHalfOfD6", 100, 1000, func(s *Store, n int) []Question { return one(Total, highest(s, plain(s, n, 6), n/2), 0) }},
	{"KeepMiddle", 10, 100, func(s *Store, n int) []Question {
		return one(Total, s.Cut(highest(s, plain(s, n, 10), n*3/4), val.Cut{High: true, N: n / 4}), 0)
	}},
	{"MixedPool", 25, 100, func(s *Store, n int) []Question {
		return one(Total, highest(s, s.Union(plain(s, n, 6), plain(s, n, 8), plain(s, n, 10), plain(s, n, 12)), n*8/5), 0)
	}},
	{"ManyKinds", 8, 80, func(s *Store, n int) []Question {
		var parts []*View
		for i := range int64(n) {
			parts = append(parts, s.Dice(1, must(table.Uniform(nil, i%5, 10+i%7))))
		}
		return one(Total, highest(s, s.Union(parts...), 3), 0)
	}},
	{"RollAndKeep", 14, 56, func(s *Store, n int) []Question { return one(Total, highest(s, s.Dice(n, compounding()), n/2), 0) }},
	{"Straight", 45, 450, func(s *Store, n int) []Question { return one(LongestRun, plain(s, n, 20), 12) }},
	{"LongestRun", 45, 450, func(s *Store, n int) []Question { return one(LongestRun, plain(s, n, 20), 0) }},
	{"OfAKind", 60, 600, func(s *Store, n int) []Question { return one(MostOfAKind, plain(s, n, 20), 7) }},
	{"MostOfAKind", 60, 240, func(s *Store, n int) []Question { return one(MostOfAKind, plain(s, n, 20), 0) }},
	{"PoolVersusPool", 16, 48, func(s *Store, n int) []Question {
		return one(Size, s.Without(plain(s, n, 10), plain(s, n, 10)), n*7/16)
	}},
	{"StraightAndTriple", 10, 100, func(s *Store, n int) []Question {
		p := named(s, n, 20)
		return []Question{{LongestRun, p, 15}, {MostOfAKind, p, 3}}
	}},
	{"Nth", 100, 1000, func(s *Store, n int) []Question { return []Question{nth(s, plain(s, n, 100), n*3/10)} }},
	{"Birthdays", 23, 230, func(s *Store, n int) []Question { return one(MostOfAKind, plain(s, n, 365), 2) }},
	{"TwoCounts", 40, 400, func(s *Store, n int) []Question {
		p := named(s, n, 10)
		return []Question{{Size, filter(s, p, between(8, 10)), 0}, {Size, filter(s, p, between(1, 1)), 0}}
	}},
	{"AllPairs", 6, 30, func(s *Store, n int) []Question {
		loses := func(pair val.Value) bool { return val.Order(pair.Items()[0], pair.Items()[1]) < 0 }
		return one(Size, filter(s, s.Pairs(plain(s, n, 16), plain(s, n, 16)), loses), 1)
	}},
	{"SixRanks", 6, 24, func(s *Store, n int) (questions []Question) {
		p := named(s, n, 16)
		for i := 1; i <= 6; i++ {
			questions = append(questions, nth(s, p, i*n/6))
		}
		return questions
	}},
	{"BestSet", 20, 200, func(s *Store, n int) []Question { return one(Total, highest(s, s.Sets(plain(s, n, 10)), 1), 0) }},
	{"Poker", 13, 20, poker},
	{"SmallKeep", 4, 40, func(s *Store, n int) []Question { return one(Total, highest(s, plain(s, n, 6), 3), 0) }},
	{"SmallJoint", 3, 30, func(s *Store, n int) []Question {
		p := named(s, n, 6)
		return []Question{nth(s, p, 1), nth(s, p, 2)}
	}},
}

// BenchmarkSolve also reports the units charged, which should be near the time.
func BenchmarkSolve(b *testing.B) {
	for _, w := range workloads {
		for _, n := range []int{w.usual, w.large} {
			b.Run(fmt.Sprint(w.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				var budget *work.Budget
				for b.Loop() {
					budget = work.New(context.Background(), math.MaxInt64, 1<<30, 1, nil)
					s := NewStore(budget)
					must(s.Solve(w.questions(s, n)))
				}
				b.ReportMetric(float64(budget.Spent()), "units/op")
			})
		}
	}
}
