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

// Each truncated result stands beside an exact one with about as many outcomes.
func BenchmarkTruncated(b *testing.B) {
	const count = "var n = 1; while d200 != 1 { n += 1 }; "
	for _, c := range []struct{ name, program string }{
		{"count/truncated", count + "n"},
		{"square/truncated", count + "n * n"}, // whose moments are not known
		{"count/exact", "var n = 1; while n < 6280 and d200 != 1 { n += 1 }; n"},
		{"sum/truncated", "100d6!"},
		{"sum/exact", "1180d11"},
	} {
		results := sync.OnceValue(func() []Result { return oddsOf(b, c.program, nil) })
		for _, opts := range []Options{{}, {View: Summary}, {Format: HTML}, {Format: JSON}} {
			b.Run(c.name+"/"+opts.Format.String()+"/"+opts.View.String(), func(b *testing.B) { benchmarkResults(b, results(), opts) })
		}
	}
}

func benchmarkOdds(b *testing.B, program string, opts Options) {
	benchmarkResults(b, oddsOf(b, program, nil), opts)
}

func benchmarkResults(b *testing.B, results []Result, opts Options) {
	for b.Loop() {
		if err := WriteOdds(b.Context(), io.Discard, results, opts); err != nil {
			b.Fatal(err)
		}
	}
}
