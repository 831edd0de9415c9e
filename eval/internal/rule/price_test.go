package rule

import (
	"fmt"
	"math"
	"testing"

	"github.com/dice/dice/internal/core/val"
)

// BenchmarkSteps sets the steps that arithmetic is charged beside its time: every
// ns/step should be near StepUnits.
func BenchmarkSteps(b *testing.B) {
	limits := &Limits{Steps: math.MaxInt64, Memory: math.MaxInt64, NumberBits: math.MaxInt32}
	measure := func(name string, op Op, x, y val.Value) {
		b.Run(name, func(b *testing.B) {
			var m Meter
			m.Start(b.Context(), limits)
			for b.Loop() {
				if _, err := op.Apply(&m, x, y); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(m.Steps()), "ns/step")
		})
	}
	for _, words := range []int64{2, 8, 64, 2048} {
		x, y, short := val.Power(val.Int(3), 40*words), val.Power(val.Int(5), 27*words), val.Int(7)
		for name, op := range map[string]Op{"Add": Add, "Mul": Mul, "Mod": Mod, "Div": Div} {
			measure(fmt.Sprint(name, "/", words), op, x, y)
			measure(fmt.Sprint(name, "Short/", words), op, x, short)
			measure(fmt.Sprint(name, "Fractions/", words), op, val.Over(x, y), val.Over(y, val.Plus(x, short)))
		}
	}
}
