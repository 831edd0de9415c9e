package sweep

import (
	"context"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Each point may use as much memory as the limits allow, so points run ahead of their turn
// only while the heap is small. Those that are under way when it grows are given up, and
// run again in their turn: the cores that they had were spare.
const (
	crowdedHeap = 256 << 20
	lookEvery   = 10 * time.Millisecond
)

// Run computes each point on so many goroutines, and delivers the results in order on the
// calling one. It returns the first error in that order, so the number changes nothing.
func Run[T any](ctx context.Context, points []Point, workers int, compute func(context.Context, Point) (T, error), deliver func(T) error) error {
	r := &run[T]{points: points, compute: compute}
	if workers > 1 && len(points) > 1 {
		defer r.start(ctx, min(workers, len(points)))()
	}
	for i, p := range points {
		result, err := r.result(ctx, i)
		if err != nil {
			return p.Blame(err)
		}
		if err := deliver(result); err != nil {
			return err
		}
	}
	return nil
}

type run[T any] struct {
	points  []Point
	compute func(context.Context, Point) (T, error)
	tasks   []task[T]    // nil if there are no workers
	next    atomic.Int64 // the first point that no worker has taken

	mu      sync.Mutex
	changed sync.Cond
	due     int // the point that is to be delivered next
	crowded bool
	stopped bool
}

// A task is the work on one point.
type task[T any] struct {
	giveUp func() // while it is under way
	done   chan struct{}
	result T
	err    error
}

// result waits for that of point i, and lets it go.
func (r *run[T]) result(ctx context.Context, i int) (T, error) {
	if r.tasks == nil {
		return r.compute(ctx, r.points[i])
	}
	r.change(func() { r.due = i })
	t := &r.tasks[i]
	<-t.done
	result := t.result
	t.result = *new(T)
	return result, t.err
}

// start starts the workers. They have all ended when stop returns.
func (r *run[T]) start(ctx context.Context, workers int) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	r.tasks, r.changed.L = make([]task[T], len(r.points)), &r.mu
	for i := range r.tasks {
		r.tasks[i].done = make(chan struct{})
	}
	var group sync.WaitGroup
	group.Go(func() { r.watch(ctx) })
	for range workers {
		group.Go(func() { r.work(ctx) })
	}
	return func() {
		r.change(func() { r.stopped = true })
		cancel()
		group.Wait()
	}
}

func (r *run[T]) change(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f()
	r.changed.Broadcast()
}

func (r *run[T]) work(ctx context.Context) {
	for i := int(r.next.Add(1) - 1); i < len(r.tasks); i = int(r.next.Add(1) - 1) {
		t := &r.tasks[i]
		for again, givenUp := false, true; givenUp; again = true {
			attempt, giveUp := context.WithCancel(ctx)
			if !r.admit(i, again, giveUp) {
				giveUp()
				return
			}
			t.result, t.err = r.compute(attempt, r.points[i])
			givenUp = t.err != nil && attempt.Err() != nil && ctx.Err() == nil
			giveUp()
		}
		close(t.done)
	}
}

// admit waits until point i may run, and reports false if it never will.
func (r *run[T]) admit(i int, again bool, giveUp func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for (r.crowded || again) && i > r.due && !r.stopped {
		r.changed.Wait()
	}
	r.tasks[i].giveUp = giveUp
	return !r.stopped
}

// watch looks at the heap until ctx ends.
func (r *run[T]) watch(ctx context.Context) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	var stats goruntime.MemStats
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			goruntime.ReadMemStats(&stats)
			r.change(func() { r.setCrowded(stats.HeapAlloc > crowdedHeap) })
		}
	}
}

func (r *run[T]) setCrowded(crowded bool) {
	r.crowded = crowded
	for i := r.due + 1; crowded && i < len(r.tasks); i++ {
		if giveUp := r.tasks[i].giveUp; giveUp != nil {
			giveUp()
		}
	}
}
