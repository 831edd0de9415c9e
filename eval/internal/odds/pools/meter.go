package pools

import (
	"errors"

	"github.com/dice/dice/internal/core/work"
)

// errSlower stops a walk that has cost as much as listing would.
var errSlower = errors.New("slower than listing")

// A meter is a walk's share of the budget, and the count of its scratch memory.
type meter struct {
	budget    *work.Budget
	allowance int64
	bytes     int64
}

func (m *meter) Spend(units int64) error {
	if units > m.allowance {
		return errSlower
	}
	m.allowance -= units
	return m.budget.Spend(units)
}

func (m *meter) Afford(units int64) error {
	if units > m.allowance {
		return errSlower
	}
	return m.budget.Afford(units)
}

// hold counts memory that lasts as long as the walk.
func (m *meter) hold(bytes int64) error {
	if err := m.budget.Fits(bytes); err != nil {
		return err
	}
	m.bytes += bytes
	return m.budget.Fits(m.bytes)
}

// track is hold for memory that is entered in an account, to be released.
func (m *meter) track(account *int64, bytes int64) error {
	*account += bytes
	return m.hold(bytes)
}

func (m *meter) release(account *int64) { m.bytes, *account = m.bytes-*account, 0 }

// reach tracks storage that is reused, and so stays at its greatest size.
func (m *meter) reach(account *int64, bytes int64) error {
	if bytes <= *account {
		return nil
	}
	return m.track(account, bytes-*account)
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
