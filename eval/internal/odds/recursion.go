package odds

import (
	"cmp"
	"errors"
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A recursion is first run as if it were sure to end. If a call comes back to
// itself or goes too deep, the outermost call of the recursion starts again:
//
//   - with tail calls as jumps, which makes a chain of them a loop and solves it
//     exactly;
//   - failing that, with every path cut at some depth, deeper and deeper until what
//     is cut is unlikely enough.
type callStack struct {
	stack    []*function
	bytes    int // of the goroutine's stack
	base     int // calls below this belong to whatever asked for the present figure
	level    int // of figures within figures
	cutting  bool
	thinning bool // the present recursion has had long weights
	fuel     int  // if cutting, how much deeper calls may go
	cuts     int  // how many there have been
	overflow error
}

// An unwinding takes the engine back to the outermost call of a recursion.
type unwinding struct {
	to    int // its place in the stack
	cycle bool
}

func (*unwinding) Error() string { return "the odds must start a recursion again" }

// Placeless marks an unwinding as no fault of the program.
func (*unwinding) Placeless() {}

// stackPerNode is more than the Go frames for evaluating any one node, and
// stackPerCall for the rest of a call.
const (
	stackPerNode = 1 << 10
	stackPerCall = 8 << 10
)

func (e *Engine) callDef(fn *function, key []val.Value, borrowed pools.Names) (result, error) {
	if err := e.meter.Step(4 + int64(len(key))); err != nil {
		return result{}, err
	}
	if i := fn.memo.keys.Find(key...); i >= 0 {
		return fn.memo.results[i], nil
	}
	if e.calls.cutting {
		return e.callCut(fn, key, borrowed)
	}
	i, added := fn.running.Add(key...)
	if added {
		fn.owners = append(fn.owners, 0)
	}
	owner := fn.owners[i]
	if owner == e.calls.level+1 {
		return result{}, e.unwind(fn, true)
	}
	fn.owners[i] = e.calls.level + 1
	r, err := e.descend(fn, key, borrowed)
	var u *unwinding
	if errors.As(err, &u) && u.to == len(e.calls.stack) && u.cycle && !fn.looped {
		fn.looped, fn.region, e.recursed = true, nil, true
		r, err = e.descend(fn, key, borrowed)
	}
	if errors.As(err, &u) && u.to == len(e.calls.stack) {
		r, err = e.deepen(fn, key, borrowed)
	}
	if fn.owners[i] = owner; err != nil {
		return r, err
	}
	return r, cmp.Or(e.remember(&fn.memo, key, r), e.hold(val.RowBytes(key)))
}

// unwind returns the error that goes back from a call of fn to the outermost call
// of a recursion.
func (e *Engine) unwind(fn *function, cycle bool) error {
	stack := e.calls.stack
	for i := e.calls.base; i < len(stack) && !e.calls.cutting; i++ {
		if stack[i] == fn || stack[i].active > 1 && slices.Contains(stack[i+1:], stack[i]) {
			return &unwinding{to: i, cycle: cycle}
		}
	}
	return errTooDeep
}

const pollCalls = 16

// descend makes a call, within the limits on depth.
func (e *Engine) descend(fn *function, key []val.Value, borrowed pools.Names) (result, error) {
	if fn.region == nil {
		if err := e.compile(fn); err != nil {
			return result{}, err
		}
	}
	c, bytes := &e.calls, stackPerCall+stackPerNode*fn.region.height
	if len(c.stack) >= e.Limits.Calls || c.bytes+bytes > rule.MaxStack {
		if c.overflow = rule.ErrStack; len(c.stack) >= e.Limits.Calls {
			c.overflow = e.Limits.TooManyCalls()
		}
		return result{}, e.unwind(fn, false)
	}
	// In a browser, looking at the context is also what unwinds the JavaScript stack.
	if len(c.stack)%pollCalls == pollCalls-1 {
		if err := e.Budget.Poll(); err != nil {
			return result{}, err
		}
	}
	if err := e.Budget.Hold(int64(bytes)); err != nil {
		return result{}, err
	}
	c.stack, c.bytes, fn.active = append(c.stack, fn), c.bytes+bytes, fn.active+1
	r, err := e.invoke(fn, key, borrowed)
	c.stack, c.bytes, fn.active = c.stack[:len(c.stack)-1], c.bytes-bytes, fn.active-1
	e.Budget.Release(int64(bytes))
	return r, err
}

// deepen runs a recursion cut at greater and greater depths.
func (e *Engine) deepen(fn *function, key []val.Value, borrowed pools.Names) (result, error) {
	c := &e.calls
	cuts := c.cuts
	c.cutting, c.thinning, e.recursed = true, false, true
	defer func() { c.cutting, c.cuts = false, cuts }()
	before := 1.0
	for fuel := 4; ; fuel += (fuel + 2) / 3 {
		c.fuel, c.cuts = fuel, cuts
		r, err := e.callCut(fn, key, borrowed)
		if err != nil || c.cuts == cuts {
			return r, err
		}
		t, err := e.table(r)
		if err == nil {
			err = e.probe()
		}
		if err != nil {
			return r, err
		}
		// If going deeper has stopped helping, the rest is lost to something else, such
		// as an explosion, and it is for a finer precision to mend that.
		missing := missingFrom(t)
		if missing <= e.tolerance() || missing < before && before-missing <= e.tolerance() && (e.Depth != nil || missing < 1e-6) {
			return r, nil
		}
		before = missing
	}
}

// missingFrom returns the probability of what a table leaves out.
func missingFrom(t *table.Table) float64 {
	const bits = 128
	a, b := new(big.Int).Sub(t.Den(), t.Mass()), t.Den()
	quotient, _ := new(big.Float).SetPrec(bits).Quo(new(big.Float).SetPrec(bits).SetInt(a), new(big.Float).SetPrec(bits).SetInt(b)).Float64()
	return quotient
}

// callCut makes a call with the fuel that is left.
func (e *Engine) callCut(fn *function, key []val.Value, borrowed pools.Names) (result, error) {
	c := &e.calls
	if c.fuel == 0 {
		c.cuts++
		return unfollowed(), nil
	}
	if fn.cut[c.fuel] == nil {
		if fn.cut == nil {
			fn.cut = map[int]*memo{}
		}
		fn.cut[c.fuel] = new(memo)
	}
	m, cuts := fn.cut[c.fuel], c.cuts
	if i := m.keys.Find(key...); i >= 0 {
		c.cuts++
		return m.results[i], nil
	}
	c.fuel--
	r, err := e.descend(fn, key, borrowed)
	if c.fuel++; err != nil {
		return r, err
	}
	if c.cuts == cuts {
		m = &fn.memo
	} else if r, err = e.thinned(r); err != nil {
		return r, err
	}
	return r, e.remember(m, key, r)
}

// thinned keeps the weights of a cut recursion from growing without use. If a def
// calls itself twice, their length doubles with each level. So once they are long it
// follows a little less of each outcome: the most that is a whole number over a
// power of two well beyond the precision. What remains is still exact.
func (e *Engine) thinned(r result) (result, error) {
	const longest, perLevel, spare = 4096, 64, 48 // bits
	t, err := e.table(r)
	if err != nil {
		return r, err
	}
	kept := e.precision + spare
	if bits := t.Den().BitLen(); bits <= 2*kept || !e.calls.thinning && bits <= min(longest, perLevel*e.calls.fuel) {
		return r, nil
	}
	e.calls.thinning = true
	if err := e.Budget.Spend(int64(t.Len()) * (300 + 8*work.Words(kept)*work.Words(t.Den().BitLen()))); err != nil {
		return r, err
	}
	var outcomes table.Builder
	var weight big.Int
	for i, v := range t.Values() {
		outcomes.Add(v, weight.Quo(weight.Lsh(&t.Weights()[i], uint(kept)), t.Den()))
	}
	return tabled(outcomes.Table(new(big.Int).Lsh(big.NewInt(1), uint(kept))), nil)
}
