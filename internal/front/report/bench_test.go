package report

import (
	"io"
	goruntime "runtime"
	"sync"
	"testing"
)

// The baseline only turns the weights into digits, with math/big on every core.
func BenchmarkJSON(b *testing.B) {
	workers := goruntime.GOMAXPROCS(0)
	for _, program := range []string{"1000d6", "10000d6"} {
		b.Run(program+"/report", func(b *testing.B) { benchmarkOdds(b, program, Options{Format: JSON, Workers: workers}) })
		b.Run(program+"/digits", func(b *testing.B) {
			odds := oddsOf(b, program, nil)[0].Odds
			for b.Loop() {
				var group sync.WaitGroup
				for worker := range workers {
					group.Go(func() {
						var buf []byte
						for i := worker; i < odds.Len(); i += workers {
							_, w := odds.Outcome(i)
							buf = w.Append(buf[:0], 10)
						}
					})
				}
				group.Wait()
			}
		})
	}
}

func BenchmarkText(b *testing.B) {
	for _, program := range []string{"3d6", "1000d6", "10000d6", "d1000000", "(d300, d300)"} {
		b.Run(program, func(b *testing.B) { benchmarkOdds(b, program, Options{}) })
	}
	b.Run("d100000/all", func(b *testing.B) { benchmarkOdds(b, "d100000", Options{All: true}) })
}

func benchmarkOdds(b *testing.B, program string, opts Options) {
	results := oddsOf(b, program, nil)
	for b.Loop() {
		if err := WriteOdds(b.Context(), io.Discard, results, opts); err != nil {
			b.Fatal(err)
		}
	}
}
