package odds

import "github.com/dice/dice/internal/core/val"

// A memo remembers results by the values that they depend on.
type memo struct {
	keys         val.Index
	results      []result
	hits, misses int
}

// A memo is given up once it has had many misses and few hits, and all memos stop
// growing at a share of the memory limit.
const (
	memoTrial = 512
	memoShare = 4
)

func (m *memo) isUseless() bool { return m.misses > memoTrial && m.hits < m.misses/8 }

// recall returns what compute gives for a key, which compute may not change.
func (e *Engine) recall(m *memo, key []val.Value, compute func() (result, error)) (result, error) {
	if err := e.meter.Step(2 + int64(len(key))/2); err != nil {
		return result{}, err
	}
	if i := m.keys.Find(key...); i >= 0 {
		m.hits++
		return m.results[i], nil
	}
	cuts := e.calls.cuts
	r, err := compute()
	// What a recursion was cut short in holds only at that depth.
	if m.misses++; err != nil || e.calls.cuts != cuts || e.memoBytes > e.Limits.OddsMemory/memoShare {
		return r, err
	}
	held := e.held
	err = e.remember(m, key, r)
	e.memoBytes += e.held - held
	return r, err
}

func (e *Engine) remember(m *memo, key []val.Value, r result) error {
	if _, added := m.keys.Add(key...); !added {
		return nil
	}
	m.results = append(m.results, r)
	if err := e.keep(r); err != nil {
		return err
	}
	if err := e.meter.Step(20); err != nil {
		return err
	}
	return e.hold(val.RowBytes(key) + 48)
}

// keyOf fills key with the values in some slots of f, and then with what is known
// about the dice that they name.
func (e *Engine) keyOf(key []val.Value, f *frame, uses []use) {
	known := val.Value{}
	for i, u := range uses {
		if key[i] = f.slots[u.slot]; e.names(key[i]) != 0 {
			known = f.slots[knownSlot]
		}
	}
	key[len(uses)] = known
}

// memoised makes code remember its results, from its second evaluation on: most
// code of a top level runs once, and its tables may be large.
func (e *Engine) memoised(x code) code {
	var m *memo
	inner := x.eval
	x.eval = func(f *frame) (result, error) {
		if m == nil {
			m = new(memo)
			return inner(f)
		}
		if m.isUseless() {
			return inner(f)
		}
		key := e.push(len(x.uses) + 1)
		e.keyOf(key, f, x.uses)
		r, err := e.recall(m, key, func() (result, error) { return inner(f) })
		e.pop(len(key))
		return r, err
	}
	return x
}
