package pools

import (
	"context"
	"errors"
	"testing"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

const (
	tenSeconds = 10_000_000_000
	gibibyte   = 1 << 30
)

func TestHopelessWorkIsRefusedEarly(t *testing.T) {
	for name, questions := range map[string]func(s *Store) []Question{
		"faces":     func(s *Store) []Question { return one(Faces, plain(s, 100, 100), 0) },
		"keep":      func(s *Store) []Question { return one(Total, highest(s, plain(s, 10000, 100), 5000), 0) },
		"rank":      func(s *Store) []Question { return []Question{nth(s, plain(s, 100000, 1000), 50000)} },
		"of a kind": func(s *Store) []Question { return one(MostOfAKind, plain(s, 1000, 1000), 0) },
		"without":   func(s *Store) []Question { return one(Size, s.Without(plain(s, 200, 100), plain(s, 200, 100)), 0) },
		"draw": func(s *Store) []Question {
			deck := val.Pool([]val.Run{{Face: val.Int(1), Count: 500_000}, {Face: val.Int(2), Count: 500_000}})
			return one(Total, s.Draw(500_000, deck), 0)
		},
		"doubling": func(s *Store) []Question {
			p := plain(s, 2, 6)
			for range 60 {
				p = s.Without(p, p)
			}
			return one(Total, p, 0)
		},
	} {
		budget := work.New(t.Context(), tenSeconds, gibibyte, 1, nil)
		s := NewStore(budget)
		_, err := s.Solve(questions(s))
		if !errors.Is(err, work.ErrWork) && !errors.Is(err, work.ErrMemory) || budget.Spent() > tenSeconds/10 {
			t.Errorf("%s: got %v after %d units", name, err, budget.Spent())
		}
	}
}

// Each limit is tried at many values, so that the work stops at many places.
func TestEveryLimitStopsTheWorkOrChangesNothing(t *testing.T) {
	for _, w := range workloads {
		solve := func(units, bytes int64) (*Joint, *work.Budget, error) {
			s := NewStore(nil)
			questions := w.questions(s, 3)
			s.budget = work.New(t.Context(), units, bytes, 1, nil)
			j, err := s.Solve(questions)
			return j, s.budget, err
		}
		full, budget, err := solve(tenSeconds, gibibyte)
		if err != nil {
			t.Fatal(w.name, err)
		}
		columns := len(full.Answers) / len(full.Weights)
		for units := int64(1); units < min(budget.Spent(), 1<<18); units += 1 + units/4 {
			if j, _, err := solve(units, gibibyte); err == nil {
				compare(t, w.name, weightsOf(full, columns), j, columns)
			} else if !errors.Is(err, work.ErrWork) {
				t.Errorf("%s with %d units: %v", w.name, units, err)
			}
		}
		for bytes := int64(1); bytes < 1<<15; bytes += 1 + bytes/2 {
			if j, _, err := solve(1<<21, bytes); err == nil {
				compare(t, w.name, weightsOf(full, columns), j, columns)
			} else if !errors.Is(err, work.ErrMemory) && !errors.Is(err, work.ErrWork) {
				t.Errorf("%s with %d bytes: %v", w.name, bytes, err)
			}
		}
	}
}

func TestCancellationStopsTheWork(t *testing.T) {
	for _, w := range workloads {
		ctx, cancel := context.WithCancel(t.Context())
		s := NewStore(work.New(ctx, 10*tenSeconds, gibibyte, 1, func(spent int64) {
			if spent > 1<<21 {
				cancel()
			}
		}))
		// Work that ends before it is cancelled has cost only a few milliseconds.
		if _, err := s.Solve(w.questions(s, w.large)); !errors.Is(err, context.Canceled) && s.budget.Spent() > 1<<22 {
			t.Errorf("%s: got %v after %d units", w.name, err, s.budget.Spent())
		}
		cancel()
	}
}

// The charges are the same on every machine, so they pin each method's growth.
func TestUsualWorkloadsStayCheap(t *testing.T) {
	for _, w := range workloads {
		s := NewStore(work.New(t.Context(), tenSeconds/50, gibibyte, 1, nil))
		if _, err := s.Solve(w.questions(s, w.usual)); err != nil {
			t.Errorf("%s: %v", w.name, err)
		}
	}
}

func TestViewsAreHeldAgainstTheBudget(t *testing.T) {
	s := NewStore(work.New(t.Context(), tenSeconds, 10*viewBytes, 1, nil))
	p := plain(s, 100, 6)
	for range 20 {
		p = s.Cut(p, val.Cut{N: 1})
	}
	if _, err := s.Support(p); !errors.Is(err, work.ErrMemory) {
		t.Errorf("got %v", err)
	}
}
