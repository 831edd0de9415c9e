package sweep

import (
	"context"
	"errors"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dice/dice/runtime"
)

// upTo returns the points at which a is 0, 1, 2 and so on.
func upTo(n int) []Point {
	a := Input{Name: "a", Swept: true}
	for i := range n {
		a.Values = append(a.Values, runtime.Int(i))
	}
	points, _ := Points([]Input{a}, n)
	return points
}

func place(p Point) int {
	n, _ := p.Inputs["a"].Int()
	return n
}

func TestResultsComeInOrderUpToTheFirstError(t *testing.T) {
	program := runtime.MustCompile("(d(20 - a % 20))d6 / (a - 45) / (a - 47)", "a")
	compute := func(ctx context.Context, p Point) (int, error) {
		_, err := program.Odds(ctx, p.Inputs, nil)
		return place(p), err
	}
	for workers := range 5 {
		var got []int
		err := Run(t.Context(), upTo(60), workers, compute, func(i int) error {
			got = append(got, i)
			return nil
		})
		fault, ok := errors.AsType[*runtime.Error](err)
		if !ok || fault.Message != "division by zero (with a = 45)" || len(got) != 45 || !slices.IsSorted(got) {
			t.Errorf("%d workers: %v, after %v", workers, err, got)
		}
	}
}

func TestAFailedDeliveryEndsTheWorkers(t *testing.T) {
	full := errors.New("full")
	compute := func(ctx context.Context, p Point) (int, error) {
		if place(p) > 0 {
			<-ctx.Done()
		}
		return 0, ctx.Err()
	}
	if err := Run(t.Context(), upTo(9), 3, compute, func(int) error { return full }); !errors.Is(err, full) {
		t.Error(err)
	}
}

func TestAPointAheadOfItsTurnGivesWayToALargeHeap(t *testing.T) {
	var attempts atomic.Int32
	started, gaveWay := make(chan struct{}), make(chan struct{})
	compute := func(ctx context.Context, p Point) (int, error) {
		if place(p) == 0 {
			<-started
			large := make([]byte, 2*crowdedHeap)
			<-gaveWay
			goruntime.KeepAlive(large)
		} else if attempts.Add(1) == 1 {
			close(started)
			<-ctx.Done()
			close(gaveWay)
		}
		return place(p), ctx.Err()
	}
	var got []int
	err := Run(t.Context(), upTo(2), 2, compute, func(i int) error {
		got = append(got, i)
		return nil
	})
	if err != nil || !slices.Equal(got, []int{0, 1}) || attempts.Load() != 2 {
		t.Errorf("got %v, %v, with %d attempts", got, err, attempts.Load())
	}
}

// BenchmarkRun reports how much faster a sweep is on two cores than on one.
func BenchmarkRun(b *testing.B) {
	for _, c := range []struct {
		name, program string
		points        int
	}{
		{"duel", "var (x, y) = (40 + a % 2, 40); while x > 0 and y > 0 { if d20 > 9 { x -= d8 }; if d20 > 11 { y -= 2d6 } }; x > 0", 16},
		{"pool", "most_of_a_kind((60 + a)d20) >= 7", 40},
		{"small", "4d6kh3 + d20 >= a", 4000},
	} {
		b.Run(c.name, func(b *testing.B) {
			defer goruntime.GOMAXPROCS(goruntime.GOMAXPROCS(0))
			defer debug.SetGCPercent(debug.SetGCPercent(1600)) // as the command has it for a small heap
			program, points := runtime.MustCompile(c.program, "a"), upTo(c.points)
			compute := func(ctx context.Context, p Point) ([]*runtime.Odds, error) { return program.Odds(ctx, p.Inputs, nil) }
			best := [3]time.Duration{1: time.Hour, 2: time.Hour}
			for b.Loop() {
				for cores := 1; cores <= 2; cores++ {
					goruntime.GOMAXPROCS(cores)
					start := time.Now()
					if err := Run(b.Context(), points, cores, compute, func([]*runtime.Odds) error { return nil }); err != nil {
						b.Fatal(err)
					}
					best[cores] = min(best[cores], time.Since(start))
				}
			}
			b.ReportMetric(float64(best[1])/float64(best[2]), "speedup")
		})
	}
}
