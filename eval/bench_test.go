package eval_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dice/dice/eval"
)

const attackScript = `
def attack(bonus, ac) {
  let roll = d20
  if roll == 20 { 4d6 + 3 }
  else if roll > 1 and roll + bonus >= ac { 2d6 + 3 }
  else { 0 }
}
attack(5, 15)`

func sumByHand(r *rand.Rand, count int) (total int) {
	for range count {
		total += r.IntN(6) + 1
	}
	return total
}

func keepByHand(r *rand.Rand) int {
	total, least := 0, 6
	for range 4 {
		face := r.IntN(6) + 1
		total, least = total+face, min(least, face)
	}
	return total - least
}

func attackByHand(r *rand.Rand, bonus, ac int) int {
	switch roll := r.IntN(20) + 1; {
	case roll == 20:
		return sumByHand(r, 4) + 3
	case roll > 1 && roll+bonus >= ac:
		return sumByHand(r, 2) + 3
	}
	return 0
}

var sink int

// BenchmarkRoll reports each roll's time as a multiple of the same rule written in
// Go on the same generator. The two take turns, and the best turn of each counts,
// so that a busy machine slows neither more than the other.
func BenchmarkRoll(b *testing.B) {
	rolls := []struct {
		name, source string
		traced       bool
		byHand       func(*rand.Rand) int
	}{
		{"3d6+2", "3d6+2", false, func(r *rand.Rand) int { return sumByHand(r, 3) + 2 }},
		{"4d6kh3", "4d6kh3", false, keepByHand},
		{"4d6kh3-traced", "4d6kh3", true, keepByHand},
		{"100d6", "100d6", false, func(r *rand.Rand) int { return sumByHand(r, 100) }},
		{"1000d6", "1000d6", false, func(r *rand.Rand) int { return sumByHand(r, 1000) }},
		{"attack", attackScript, false, func(r *rand.Rand) int { return attackByHand(r, 5, 15) }},
	}
	for _, roll := range rolls {
		b.Run(roll.name, func(b *testing.B) {
			const turn = 5000
			program, roller, ctx := compile(b, roll.source), eval.NewRoller(1), context.Background()
			generator := rand.New(rand.NewPCG(1, 2))
			ours, theirs := time.Hour, time.Hour
			for b.Loop() {
				start := time.Now()
				for range turn {
					var v eval.Value
					if roll.traced {
						result, _ := roller.Roll(ctx, program, nil)
						v = result.Value()
					} else {
						v, _ = roller.Value(ctx, program, nil)
					}
					n, _ := v.Int()
					sink += n
				}
				middle := time.Now()
				for range turn {
					sink += roll.byHand(generator)
				}
				ours, theirs = min(ours, middle.Sub(start)), min(theirs, time.Since(middle))
			}
			b.ReportMetric(float64(ours)/turn, "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "×go")
		})
	}
}

// BenchmarkEstimate reports how much faster an estimate is on two goroutines.
func BenchmarkEstimate(b *testing.B) {
	benchmarkWorkers(b, script(b, "duel", 20), eval.EstimateAlways)
}

// BenchmarkResults does the same for the exact odds of several results.
func BenchmarkResults(b *testing.B) {
	benchmarkWorkers(b, `
		def duel(a, b) {
			while a > 0 and b > 0 { b -= d8 * coin; if b > 0 { a -= d12 * coin } }
			a > 0
		}
		for hp in 100..107 { show duel(hp, hp) }`, eval.EstimateNever)
}

func benchmarkWorkers(b *testing.B, source string, policy eval.EstimatePolicy) {
	b.Helper()
	program := compile(b, source)
	best := [3]time.Duration{1: time.Hour, 2: time.Hour}
	for b.Loop() {
		for workers := 1; workers <= 2; workers++ {
			start := time.Now()
			if _, err := program.Odds(b.Context(), nil, &eval.OddsOptions{Estimate: policy, Workers: workers}); err != nil {
				b.Fatal(err)
			}
			best[workers] = min(best[workers], time.Since(start))
		}
	}
	b.ReportMetric(float64(best[1])/float64(best[2]), "speedup")
}

func script(t testing.TB, name string, size int) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".dice")
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("let size = %d\n%s", size, text)
}

// BenchmarkOdds computes each kind of odds at a usual size and a large one.
func BenchmarkOdds(b *testing.B) {
	sized := func(template string) func(int) string {
		return func(n int) string { return strings.ReplaceAll(template, "N", fmt.Sprint(n)) }
	}
	kinds := []struct {
		name   string
		sizes  []int
		source func(int) string
	}{
		{"sum", []int{1000, 10000}, sized("Nd6")},
		{"keep", []int{40, 400}, sized("Nd6kh(N / 2)")},
		{"event", []int{20, 200}, sized("Nd20 has (straight(5) and not of_a_kind(N / 5))")},
		{"counts", []int{20, 200}, sized("let p = Nd10; count(p, >=8) > count(p, 1)")},
		{"walk", []int{100, 1000}, sized("var g = N / 2; while g > 0 and g < N { g += d{1: 2, -1: 3} }; g")},
		{"risk", []int{10, 20, 100}, func(n int) string { return script(b, "risk", n) }},
		{"duel", []int{20, 60, 200}, func(n int) string { return script(b, "duel", n) }},
	}
	for _, kind := range kinds {
		for _, size := range kind.sizes {
			b.Run(fmt.Sprint(kind.name, "/", size), func(b *testing.B) {
				program := compile(b, kind.source(size))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := program.Odds(b.Context(), nil, never); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkMeanTurns reports the time of the mean length of a loop, as a multiple of that of
// the odds of where it ends.
func BenchmarkMeanTurns(b *testing.B) {
	for _, loop := range []struct{ name, defs, start, turn string }{
		{"chutes", `def jump(s) = match s {
			1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100
			16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78
			else: s
		}`, "0", "while at < 100 { let next = at + d6; if next <= 100 { at = jump(next) }"},
		{"walk", "", "500", "while at > 0 and at < 1000 { at += d{-1, 1}"},
	} {
		b.Run(loop.name, func(b *testing.B) {
			game := fmt.Sprintf("%s\ndef game { var (at, turns) = (%s, 0); %s", loop.defs, loop.start, loop.turn)
			programs := [2]*eval.Program{compile(b, game+" }; at }; game"), compile(b, game+"; turns += 1 }; turns }; mean(game)")}
			best := [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for i, program := range programs {
					start := time.Now()
					if _, err := program.Odds(b.Context(), nil, never); err != nil {
						b.Fatal(err)
					}
					best[i] = min(best[i], time.Since(start))
				}
			}
			b.ReportMetric(float64(best[1])/float64(best[0]), "x-no-counter")
		})
	}
}

// BenchmarkGames computes the odds of each rule of testdata/games.cases.
func BenchmarkGames(b *testing.B) {
	for _, c := range readCases(b, "testdata/games.cases") {
		b.Run(c.title, func(b *testing.B) {
			program := compile(b, c.source)
			for b.Loop() {
				if _, err := program.Odds(b.Context(), nil, never); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkCompile parses and checks sources of two lengths.
func BenchmarkCompile(b *testing.B) {
	for _, lines := range []int{100, 1000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			source := "var total = 0\n" + strings.Repeat("if d20 + 5 >= 15 { total += 2d6kh1 + 3 }\n", lines) + "total"
			b.ReportAllocs()
			for b.Loop() {
				compile(b, source)
			}
		})
	}
}
