package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/dice/dice/runtime"
)

// A pair is one piece of work, done by this language and by a rival.
type pair struct {
	name, rival  string
	ours, theirs func() int
	mean         float64 // of what both return
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func whole(v runtime.Value) int {
	n, _ := v.Int()
	return n
}

func pairs() []pair {
	ctx, hero := context.Background(), &sheet{Str: 3}
	roller, rng := runtime.NewRoller(1), rand.New(rand.NewPCG(1, 2))
	options := exprOptions(rng)

	compiled := func(text string) func() int {
		program := runtime.MustCompile(text, "str")
		return func() int { return whole(must(roller.Value(ctx, program, hero))) }
	}
	compiledExpr := func(text string) func() int {
		program, machine := must(expr.Compile(text, options...)), new(vm.VM) // reused, as a Roller is
		return func() int { return must(machine.Run(program, hero)).(int) }
	}
	return []pair{
		{"1d8+str", "expr", compiled("1d8 + str"), compiledExpr("roll(1, 8) + str"), 4.5 + 3},
		{"4d6kh3+str", "expr", compiled("4d6kh3 + str"), compiledExpr("best(4, 6, 3) + str"), 15869.0/1296 + 3},
		{"attack", "go", compiled(attackScript), func() int { return attack(rng, 5, 15) }, 0.5*10 + 0.05*17},
		{"full-attack", "go", fullInDice(), fullInGo(rng), fullMean},
		{"full-attack", "gopher-lua", fullInDice(), fullInLua(rng), fullMean},
		{"full-attack", "starlark", fullInDice(), fullInStarlark(rng), fullMean},
		{
			"one-call", "expr",
			func() int { return whole(must(runtime.Roll("3d6+10")).Value()) },
			func() int { return must(expr.Run(must(expr.Compile("roll(3, 6)+10", options...)), hero)).(int) },
			10.5 + 10,
		},
	}
}

// race reports the time of some work, and that as a multiple of a baseline's. The two take
// turns, and the best turn of each counts, so that a busy machine slows neither more than the other.
func race(b *testing.B, ours, baseline func() int) {
	b.Helper()
	const turn = 2000
	best := [2]time.Duration{time.Hour, time.Hour}
	for b.Loop() {
		for i, work := range [2]func() int{ours, baseline} {
			start := time.Now()
			for range turn {
				work()
			}
			best[i] = min(best[i], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[0])/turn, "ns/op")
	b.ReportMetric(float64(best[1])/turn, "baseline-ns")
	b.ReportMetric(float64(best[0])/float64(best[1]), "×baseline")
	b.ReportMetric(testing.AllocsPerRun(turn, func() { ours() }), "allocs/call")
}

func BenchmarkRoll(b *testing.B) {
	for _, p := range pairs() {
		b.Run(p.name+"/"+p.rival, func(b *testing.B) { race(b, p.ours, p.theirs) })
	}
}

// BenchmarkChance asks for a chance that is remembered, against a Go map of the same answers.
func BenchmarkChance(b *testing.B) {
	rules := must(must(runtime.NewEnv(runtime.Config{})).Load("rules", "input str; def hits(bonus, ac) = d20 + str + bonus >= ac"))
	ctx, hits, hero, answers, n := context.Background(), must(rules.Rule("hits")), &sheet{Str: 3}, map[[3]int]float64{}, 0
	race(b, func() int {
		n++
		return int(must(hits.Chance(ctx, hero, runtime.Int(2), runtime.Int(10+n%16))))
	}, func() int {
		n++
		key := [3]int{hero.Str, 2, 10 + n%16}
		if _, ok := answers[key]; !ok {
			answers[key] = 0.5
		}
		return 0
	})
}

// BenchmarkDraw draws five cards from a deck of 520, against one of 52. The second case also
// makes the pool from the host's cards, and takes back what is left.
func BenchmarkDraw(b *testing.B) {
	rules := must(must(runtime.NewEnv(runtime.Config{})).Load("rules", `
		def hand(deck) = draw(5, deck)
		def rest(deck) = faces(without(deck, draw(5, deck)))`))
	ctx, roller, hand, rest := context.Background(), runtime.NewRoller(1), must(rules.Rule("hand")), must(rules.Rule("rest"))
	cards := func(n int) (cards []runtime.Value) {
		for card := range n {
			cards = append(cards, runtime.Int(card))
		}
		return cards
	}
	kept := func(cards []runtime.Value) func() int {
		deck := runtime.Pool(cards...)
		return func() int { return whole(must(hand.Value(ctx, roller, nil, deck))) }
	}
	bothWays := func(cards []runtime.Value) func() int {
		return func() int { return len(must(rest.Value(ctx, roller, nil, runtime.Pool(cards...))).Members()) }
	}
	b.Run("kept", func(b *testing.B) { race(b, kept(cards(520)), kept(cards(52))) })
	b.Run("both-ways", func(b *testing.B) { race(b, bothWays(cards(520)), bothWays(cards(52))) })
}

func BenchmarkCompile(b *testing.B) {
	b.Run("dice", func(b *testing.B) {
		for b.Loop() {
			must(runtime.Compile("3d6+10"))
		}
	})
	b.Run("expr", func(b *testing.B) {
		options := exprOptions(nil)
		for b.Loop() {
			must(expr.Compile("roll(3, 6)+10", options...))
		}
	})
}

// A comparison means something only if both sides roll the same thing.
func TestPairsDoTheSameWork(t *testing.T) {
	const (
		rolls     = 20_000
		tolerance = 0.25 // six standard errors for attack, which varies most
	)
	for _, p := range pairs() {
		for side, roll := range map[string]func() int{"dice": p.ours, p.rival: p.theirs} {
			total := 0
			for range rolls {
				total += roll()
			}
			if mean := float64(total) / rolls; math.Abs(mean-p.mean) > tolerance {
				t.Errorf("%s in %s has a mean of %.3f, want %.3f", p.name, side, mean, p.mean)
			}
		}
	}
}
