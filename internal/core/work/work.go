// Package work meters the computation of odds: its operations, its memory, its
// goroutines and its cancellation.
package work

import (
	"cmp"
	"context"
	"errors"
	"math"
)

// The errors of a spent budget.
var (
	ErrWork   = errors.New("the work limit")
	ErrMemory = errors.New("the memory limit")
)

// pollEvery is about a millisecond of work.
const pollEvery = 1 << 20

// Spent reports whether err is the end of a budget.
func Spent(err error) bool { return errors.Is(err, ErrWork) || errors.Is(err, ErrMemory) }

// A Budget counts units of work, each about a nanosecond on an ordinary core.
// Charges must follow from the input alone, never from the clock, the word size
// or the number of workers, so that every machine gives the same answer.
//
// A nil Budget has no limits and one worker. Only Poll and Workers are safe for
// concurrent use.
type Budget struct {
	ctx          context.Context
	workers      int
	progress     func(spent int64)
	spent, limit int64
	nextCheck    int64
	held, memory int64
}

// New returns a budget of so many units and bytes. If progress is not nil, it
// is called from Spend about once a millisecond.
func New(ctx context.Context, units, bytes int64, workers int, progress func(spent int64)) *Budget {
	return &Budget{ctx: ctx, limit: units, memory: bytes, workers: max(workers, 1), progress: progress}
}

// Spend charges for work that is about to be done. If that would pass the
// limit it charges nothing and returns ErrWork. It also notices cancellation.
func (b *Budget) Spend(units int64) error {
	if b == nil {
		return nil
	}
	if units < b.nextCheck-b.spent {
		b.spent += units
		return nil
	}
	return b.check(units)
}

func (b *Budget) check(units int64) error {
	if err := b.Afford(units); err != nil {
		return cmp.Or(b.ctx.Err(), err) // the caller may go on to something smaller
	}
	b.spent += units
	b.nextCheck = b.spent + min(pollEvery, b.limit-b.spent)
	if b.progress != nil {
		b.progress(b.spent)
	}
	return b.ctx.Err()
}

// Afford returns ErrWork if so much work would pass the limit. It charges
// nothing: it lets a hopeless task fail before it starts.
func (b *Budget) Afford(units int64) error {
	if b != nil && units > b.limit-b.spent {
		return ErrWork
	}
	return nil
}

// Restrict allows at most so much more work, until restore is called.
func (b *Budget) Restrict(units int64) (restore func()) {
	if b == nil {
		return func() {}
	}
	limit := b.limit
	b.limit = b.spent + min(units, limit-b.spent)
	b.nextCheck = min(b.nextCheck, b.limit)
	return func() { b.limit = limit }
}

// Left returns the work that may still be charged.
func (b *Budget) Left() int64 {
	if b == nil {
		return math.MaxInt64
	}
	return b.limit - b.spent
}

// Fits returns ErrMemory if so many bytes, on top of those held, would pass the
// limit. Call it before allocating scratch space or a result.
func (b *Budget) Fits(bytes int64) error {
	if b != nil && bytes > b.memory-b.held {
		return ErrMemory
	}
	return nil
}

// Hold is Fits for memory that stays in use until Release.
func (b *Budget) Hold(bytes int64) error {
	if err := b.Fits(bytes); err != nil || b == nil {
		return err
	}
	b.held += bytes
	return nil
}

// Release gives back bytes that were held.
func (b *Budget) Release(bytes int64) {
	if b != nil {
		b.held -= bytes
	}
}

// Held returns the bytes that are held.
func (b *Budget) Held() int64 {
	if b == nil {
		return 0
	}
	return b.held
}

// Spent returns the work charged so far.
func (b *Budget) Spent() int64 {
	if b == nil {
		return 0
	}
	return b.spent
}

// Poll returns the context's error. Work that was paid for in advance calls it
// every few milliseconds.
func (b *Budget) Poll() error {
	if b == nil {
		return nil
	}
	return b.ctx.Err()
}

// Workers returns how many goroutines may run at once.
func (b *Budget) Workers() int {
	if b == nil {
		return 1
	}
	return b.workers
}

// Units converts an estimate of work or bytes, saturating far above any limit.
func Units(estimate float64) int64 {
	if estimate < math.MaxInt64/2 {
		return int64(estimate)
	}
	return math.MaxInt64
}

// Words returns the size of a number of so many bits, in 64-bit words.
func Words(bits int) int64 { return int64(bits)/64 + 1 }
