package work

import (
	"math"
	"sync"
	"sync/atomic"
)

// maxBytes limits even a nil budget, so that an absurd request is an error and
// not a panic, and the length of anything that fits is an int32.
const maxBytes = min(1<<35, math.MaxInt)

// stretch is the work paid for at once: small beside a poll's millisecond.
const stretch = 1 << 16

// Admit refuses a task whose work or memory would pass a limit. It charges
// nothing.
func Admit(b *Budget, units, bytes float64) error {
	if bytes > maxBytes {
		return ErrMemory
	}
	if err := b.Fits(Units(bytes)); err != nil {
		return err
	}
	return b.Afford(Units(units))
}

// Each calls step for each index below n, in order, paying units for each. It
// does nothing unless the budget can afford them all.
func Each(b *Budget, n int, units int64, step func(i int)) error {
	batch := n
	if total := float64(n) * float64(units); total > stretch {
		if err := b.Afford(Units(total)); err != nil {
			return err
		}
		batch = int(stretch/units) + 1
	}
	for i := 0; i < n; {
		end := i + min(batch, n-i)
		if err := b.Spend(int64(end-i) * units); err != nil {
			return err
		}
		for ; i < end; i++ {
			step(i)
		}
	}
	return nil
}

// Parallel calls task for each index below n, on as many goroutines as the
// budget allows. The tasks are short and already paid for.
func Parallel(b *Budget, n int, task func(i int)) error {
	var next atomic.Int64
	worker := func() {
		for i := next.Add(1) - 1; i < int64(n) && b.Poll() == nil; i = next.Add(1) - 1 {
			task(int(i))
		}
	}
	var group sync.WaitGroup
	for range min(b.Workers(), n) - 1 {
		group.Go(worker)
	}
	worker()
	group.Wait()
	return b.Poll()
}
