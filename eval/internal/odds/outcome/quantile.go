package outcome

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/internal/core/val"
)

// Quantile returns the least number of d with at least some share at or below it. That is exact
// if it would be the same wherever the tail lay.
func (a *Algebra) Quantile(d Dist, share val.Value) (v val.Value, exact bool, err error) {
	err = a.Shortening(d, func(d Dist) error {
		t, err := a.Table(d)
		if err != nil || t.Len() == 0 {
			return err
		}
		at, slack, err := t.Quantile(a.Budget, share.Rat())
		v = t.Values()[min(at, t.Len()-1)]
		tail := d.Tail()
		above := tail.Kind == None || tail.Kind == Numbers && tail.Range.Low >= interval.Of(v).High
		exact = at < t.Len() && (above || new(big.Int).Sub(t.Den(), t.Mass()).Cmp(slack) < 0)
		return err
	})
	if exact || err != nil || !d.HasLaw() {
		return v, exact, err
	}
	// The share ends just at an outcome, so the chances around that must be exact.
	window := interval.Of(v).Outward().Add(interval.New(-1, 1))
	if d.Bounds().Low > -interval.Inf {
		window.Low = -interval.Inf
	}
	if d, err = a.Settle(d, window); err != nil || d.Tail().Kind != None {
		return v, false, err
	}
	v, _, err = a.Quantile(d, share)
	at := interval.Of(v)
	return v, window.Low < at.Low && at.High < window.High, err
}
