package runtime_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/dice/dice/runtime"
)

// These tests say most under go test -race.

const goroutines = 64

// together returns what job gives for each number, run all at once.
func together(job func(n int) string) []string {
	results, start := make([]string, goroutines), make(chan struct{})
	var group sync.WaitGroup
	for n := range results {
		group.Go(func() {
			<-start
			results[n] = job(n)
		})
	}
	close(start)
	group.Wait()
	return results
}

func inTurn(job func(n int) string) []string {
	results := make([]string, goroutines)
	for n := range results {
		results[n] = job(n)
	}
	return results
}

func TestGoroutinesShareAProgram(t *testing.T) {
	const text = attackScript + `4d6kh3 + d{1: 3, 2^70} + draw(2, {1..4: 2}) + str + chance(2d6 > str)`
	play := func(program *runtime.Program) func(int) string {
		return func(n int) (log string) {
			roller, hero := runtime.NewRoller(uint64(n)), &sheet{str: n % 8}
			for range 20 {
				log += fmt.Sprintln(must(roller.Roll(t.Context(), program, hero)), must(roller.Value(t.Context(), program, hero)))
			}
			return log + fmt.Sprint(weights(must(program.Odds(t.Context(), hero, nil))[1]))
		}
	}
	same(t, "the games", together(play(runtime.MustCompile(text, "str"))), inTurn(play(runtime.MustCompile(text, "str"))))
}

func TestGoroutinesShareRules(t *testing.T) {
	play := func(rules *runtime.Env) func(int) string {
		return func(n int) string {
			check := must(rules.Call("check", runtime.Int(n), runtime.Int(40)))
			own := must(rules.Define("n", runtime.Int(n)))
			return fmt.Sprint(must(runtime.NewRoller(1).Roll(t.Context(), check, nil)), must(own.Roll(t.Context(), "share(n, 2)")))
		}
	}
	same(t, "the games", together(play(loadRules())), inTurn(play(loadRules())))
}

func TestGoroutinesShareTheCache(t *testing.T) {
	// Between them they roll more texts than the cache holds, each of them twice.
	got := together(func(n int) string {
		total := 0
		for i := range 40 {
			v, _ := must(runtime.Roll(fmt.Sprintf("3d1 + %d", 20*n+i))).Value().Int()
			total += v
		}
		return fmt.Sprint(total)
	})
	same(t, "the totals", got, inTurn(func(n int) string { return fmt.Sprint(40*(3+20*n) + 39*40/2) }))
}
