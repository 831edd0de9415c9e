package pools

import (
	"errors"

	"github.com/dice/dice/internal/core/work"
)

// errSlower stops a walk that has cost as much as listing would.
var errSlower = errors.New("slower than listing")

// A quota is a walk's share of the budget, and the count of its scratch memory.
type quota struct {
	budget    *work.Budget
	allowance int64
	bytes     int64
}

func (q *quota) Spend(units int64) error {
	if units > q.allowance {
		return errSlower
	}
	q.allowance -= units
	return q.budget.Spend(units)
}

func (q *quota) Afford(units int64) error {
	if units > q.allowance {
		return errSlower
	}
	return q.budget.Afford(units)
}

// hold counts memory that lasts as long as the walk.
func (q *quota) hold(bytes int64) error {
	if err := q.budget.Fits(bytes); err != nil {
		return err
	}
	q.bytes += bytes
	return q.budget.Fits(q.bytes)
}

// track is hold for memory that is entered in an account, to be released.
func (q *quota) track(account *int64, bytes int64) error {
	*account += bytes
	return q.hold(bytes)
}

func (q *quota) release(account *int64) { q.bytes, *account = q.bytes-*account, 0 }

// reach tracks storage that is reused, and so stays at its greatest size.
func (q *quota) reach(account *int64, bytes int64) error {
	if bytes <= *account {
		return nil
	}
	return q.track(account, bytes-*account)
}

// missCost is the work of a look-up at random in so many bytes, over and above
// what it takes while they fit the processor's caches.
func missCost(bytes int64) int64 {
	switch {
	case bytes > 32<<20:
		return 200
	case bytes > 2<<20:
		return 80
	}
	return 0
}
