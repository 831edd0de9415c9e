package work

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
)

func TestEachPaysForEveryStepOrTakesNone(t *testing.T) {
	for _, limit := range []int64{700_000, 699_999} {
		b, steps := New(t.Context(), limit, 0, 1, nil), 0
		err := Each(b, 100_000, 7, func(i int) {
			if steps++; i != steps-1 || b.Spent() < 7*int64(steps) {
				t.Fatalf("step %d is number %d, with %d paid", steps, i, b.Spent())
			}
		})
		if paid := err == nil && steps == 100_000; paid != (limit == 700_000) || b.Spent() != 7*int64(steps) {
			t.Errorf("limit %d: %d steps for %d units, %v", limit, steps, b.Spent(), err)
		}
	}
}

func TestParallelRunsEachTaskOnce(t *testing.T) {
	var runs [1000]atomic.Int32
	if err := Parallel(New(t.Context(), 0, 0, 4, nil), len(runs), func(i int) { runs[i].Add(1) }); err != nil {
		t.Fatal(err)
	}
	for i := range runs {
		if n := runs[i].Load(); n != 1 {
			t.Fatalf("task %d ran %d times", i, n)
		}
	}
}

func TestParallelStopsWhenCancelled(t *testing.T) {
	const workers = 4
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var runs atomic.Int32
	err := Parallel(New(ctx, 0, 0, workers, nil), 1000, func(int) {
		runs.Add(1)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || runs.Load() > workers {
		t.Errorf("got %v after %d tasks", err, runs.Load())
	}
}
