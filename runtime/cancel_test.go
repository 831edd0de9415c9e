package runtime_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/dice/dice/runtime"
)

// A fuse is a context that ends once it has been looked at so many times. It
// cancels work in the middle, with no need for a clock.
type fuse struct {
	context.Context
	cancel func()
	left   atomic.Int64
}

func newFuse(t *testing.T, looks int64) *fuse {
	f := new(fuse)
	f.Context, f.cancel = context.WithCancel(t.Context())
	f.left.Store(looks)
	return f
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		f.cancel()
	}
	return f.Context.Err()
}

func wantCanceled(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, runtime.ErrCanceled) || !errors.Is(err, context.Canceled) {
		t.Errorf("%s: got %v, want ErrCanceled and the context's error", what, err)
	}
}

func TestEndedContext(t *testing.T) {
	ctx, program := newFuse(t, 0), runtime.MustCompile("3d6")
	_, err := runtime.NewRoller(1).Value(ctx, program, nil)
	wantCanceled(t, "Value", err)
	_, err = runtime.NewRoller(1).Roll(ctx, program, nil)
	wantCanceled(t, "Roll", err)
	_, err = program.Odds(ctx, nil, nil)
	wantCanceled(t, "Odds", err)
}

func TestPassedDeadline(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := plainEnv().Roll(ctx, "3d6"); !errors.Is(err, runtime.ErrCanceled) || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want ErrCanceled and the context's error", err)
	}
}

func TestCancelDuringARoll(t *testing.T) {
	env := must(runtime.NewEnv(runtime.Config{Limits: runtime.Limits{Dice: 40_000_000}}))
	for _, text := range []string{
		"var n = 0; while n < 10^7 { n += 1 }; n",
		"def f(n) = if n == 0 { 1 } else { f(n - 1) + f(n - 1) }; f(20)",
		"40000000d6", // a tenth of a second
		"500000d1000kh9",
		"300000d6!",
		"1 + mean(200d100kh100)",
	} {
		_, err := runtime.NewRoller(1).Value(newFuse(t, 3), must(env.Compile(text)), nil)
		wantCanceled(t, text, err)
	}
}

func TestCancelDuringOdds(t *testing.T) {
	for _, text := range []string{
		"2000d100",
		"200d100kh100",
		"longest_run(40d30) + most_of_a_kind(40d30)",
		"var (a, b) = (200, 200); while a > 0 and b > 0 { a -= d6 - 1; b -= d6 - 1 }; a > 0",
	} {
		for _, workers := range []int{1, 4} {
			_, err := runtime.MustCompile(text).Odds(newFuse(t, 3), nil, &runtime.OddsOptions{Workers: workers})
			wantCanceled(t, text, err)
		}
	}
}

func TestCancelAnEstimateOnManyWorkers(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var rolls atomic.Int64
	env := withFunction("tick", runtime.Function{Params: 1, Pure: true, Call: func(context.Context, []runtime.Value) (runtime.Value, error) {
		if rolls.Add(1) == 5000 { // enough for an estimate, which must still not be given
			cancel()
		}
		return runtime.Value{}, nil
	}})
	_, err := must(env.Compile("tick(d6)")).Odds(ctx, nil, &runtime.OddsOptions{Estimate: runtime.EstimateAlways, Workers: 4})
	wantCanceled(t, "Odds", err)
}

// An ended is a context that is done from the start, but says so only once Done has been asked for.
type ended struct {
	context.Context
	noticed atomic.Bool
}

func (e *ended) Done() <-chan struct{} {
	e.noticed.Store(true)
	return e.Context.Done()
}

func (e *ended) Err() error {
	if e.noticed.Load() {
		return e.Context.Err()
	}
	return nil
}

func TestOneLongOperationIsNotWaitedFor(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, text := range []string{"(3^200000 + d1) / 7^100000 > 0", "size(sets({d1..200000}))", "let p = {d1..200000}; size(pool(p, p))"} {
		_, err := runtime.NewRoller(1).Value(&ended{Context: ctx}, runtime.MustCompile(text), nil)
		wantCanceled(t, text, err)
	}
}
