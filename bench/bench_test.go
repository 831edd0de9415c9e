package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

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
		{
			"one-call", "expr",
			func() int { return whole(must(runtime.Roll("3d6+10")).Value()) },
			func() int { return must(expr.Run(must(expr.Compile("roll(3, 6)+10", options...)), hero)).(int) },
			10.5 + 10,
		},
	}
}

func BenchmarkRoll(b *testing.B) {
	loop := func(roll func() int) func(*testing.B) {
		return func(b *testing.B) {
			for b.Loop() {
				roll()
			}
		}
	}
	for _, p := range pairs() {
		b.Run(p.name+"/dice", loop(p.ours))
		b.Run(p.name+"/"+p.rival, loop(p.theirs))
	}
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
