package explore

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/odds/flow"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A tester puts lambdas that roll nothing to faces. Once one has failed or stopped, its
// answers mean nothing, and its user must return stop and err.
type tester struct {
	*Explorer
	f    *frame
	stop outcome.Dist
	err  error
}

func (t *tester) failed() bool { return t.err != nil || t.stop.Stopped() }

func (e *Explorer) put(f *frame, l *flow.Lambda, face val.Value) (outcome.Dist, error) {
	if err := e.Meter.Step(1 + l.Cost); err != nil {
		return outcome.Dist{}, err
	}
	f.slots[l.Face] = face
	return e.eval(f, l.Expr)
}

func (t *tester) image(l *flow.Lambda, face val.Value) val.Value {
	if t.failed() {
		return val.Value{}
	}
	d, err := t.put(t.f, l, face)
	if v, certain := d.Value(); certain && err == nil {
		return v
	}
	var only *table.Table
	if err == nil {
		only, err = t.Table(d)
	}
	if err != nil || d.Stopped() {
		t.stop, t.err = d, err
		return val.Value{}
	}
	return only.Values()[0]
}

func (t *tester) matches(test *flow.Lambda, face val.Value) bool {
	return t.image(test, face) == val.Bool(true)
}

// onEachRun returns whether the face of a pool's i-th run passes a test. One such as
// sum(members(face)) == roll is put to the same pool for every roll, so the pool's sums are kept.
func (t *tester) onEachRun(test *flow.Lambda, pool val.Value) func(i int) bool {
	runs := pool.Runs()
	matches := func(i int) bool { return t.matches(test, runs[i].Face) }
	op, measure, target := test.Comparison()
	if measure == nil || !measure.Reused || len(runs) == 0 {
		return matches
	}
	measures, err := t.recall(&t.note(test.ID).images, []val.Value{pool}, func() (outcome.Dist, error) {
		images := make([]val.Value, len(runs))
		for i, run := range runs {
			images[i] = t.image(measure, run.Face)
		}
		return t.give(val.Tuple(nil, images))
	})
	images, known := measures.Value()
	if t.err = cmp.Or(t.err, err, t.Meter.Step(int64(len(runs)))); t.failed() || !known {
		return matches
	}
	b, whole := t.image(target, val.Value{}).Int64()
	return func(i int) bool {
		if a, small := images.Items()[i].Int64(); small && whole {
			return op.HoldsInts(a, b)
		}
		return matches(i)
	}
}

// give returns v, unless t has failed.
func (t *tester) give(v val.Value) (outcome.Dist, error) {
	if t.failed() {
		return t.stop, t.err
	}
	return outcome.Certain(v), nil
}

// A faceWise is an operation on a pool that looks at one face at a time.
type faceWise struct {
	lambdas []*flow.Lambda
	unseen  func(t *tester, support []val.Value) val.Value
	seen    func(t *tester, pool val.Value) []val.Run // in a new slice
}

// eachFace applies an operation to an unseen pool by putting its lambdas to every face
// that the pool could show. A fault on one of them may be on a face that never comes
// up, so then it sees the dice, and goes by those.
func (e *Explorer) eachFace(f *frame, x *flow.Expr, pool val.Value, op faceWise) (outcome.Dist, error) {
	if unseen.Is(pool) {
		d, err := e.throughSupport(f, x, pool, op)
		if cut := d.Stopped() && d.Obstacle() == nil; !cut && !isFault(err) {
			return d, err
		}
	}
	return e.pools.Seen(f.known, pool, func(pool val.Value) (outcome.Dist, error) {
		t := tester{Explorer: e, f: f}
		runs := op.seen(&t, pool)
		if !t.failed() {
			pool, t.err = rule.NewPool(e.Meter, runs)
		}
		return t.give(pool)
	})
}

func (e *Explorer) throughSupport(f *frame, x *flow.Expr, pool val.Value, op faceWise) (outcome.Dist, error) {
	size := 1
	for _, l := range op.lambdas {
		size += len(l.Uses) + 2
	}
	key := e.Stack.Push(size)
	defer e.Stack.Pop(key)
	key[0] = pool
	rest := key[1:]
	for _, l := range op.lambdas {
		f.slots[l.Face] = val.Value{}
		e.fillKey(rest, f, l.Expr)
		rest = rest[len(l.Uses)+2:]
	}
	return e.recall(&e.note(x.ID).images, key, func() (outcome.Dist, error) {
		support, err := e.pools.Support(pool)
		if err == nil {
			err = e.Afford(float64(len(support)))
		}
		if err != nil {
			return outcome.Dist{}, err
		}
		t := tester{Explorer: e, f: f}
		return t.give(op.unseen(&t, support))
	})
}

// isFault reports whether err is a fault of the program on the path being followed.
func isFault(err error) bool {
	return errors.Is(err, ast.ErrRun) || errors.Is(err, ast.ErrHost) || errors.Is(err, ast.ErrLimit)
}

func (e *Explorer) filter(f *frame, x *flow.Expr, pool val.Value, keep bool) (outcome.Dist, error) {
	return e.eachFace(f, x, pool, faceWise{
		lambdas: []*flow.Lambda{x.Lambda},
		unseen: func(t *tester, support []val.Value) val.Value {
			drops := func(face val.Value) bool { return t.matches(x.Lambda, face) != keep }
			return e.pools.Filter(pool, slices.DeleteFunc(slices.Clone(support), drops))
		},
		seen: func(t *tester, pool val.Value) (kept []val.Run) {
			passes := t.onEachRun(x.Lambda, pool)
			for i, run := range pool.Runs() {
				if passes(i) == keep {
					kept = append(kept, run)
				}
			}
			return kept
		},
	})
}

// mapFaces maps each die of a pool by a function of some lambdas that roll nothing.
func (e *Explorer) mapFaces(f *frame, x *flow.Expr, pool val.Value, lambdas []*flow.Lambda, image func(*tester, val.Value) val.Value) (outcome.Dist, error) {
	return e.eachFace(f, x, pool, faceWise{
		lambdas: lambdas,
		unseen: func(t *tester, support []val.Value) val.Value {
			images := make([]val.Value, len(support))
			for i, face := range support {
				images[i] = image(t, face)
			}
			return e.pools.Map(pool, support, images)
		},
		seen: func(t *tester, pool val.Value) []val.Run {
			runs := slices.Clone(pool.Runs())
			for i := range runs {
				runs[i].Face = image(t, runs[i].Face)
			}
			return runs
		},
	})
}

func (e *Explorer) mapPool(f *frame, x *flow.Expr, pool val.Value) (outcome.Dist, error) {
	body := x.Lambda
	if !body.Rolls {
		return e.mapFaces(f, x, pool, []*flow.Lambda{body}, func(t *tester, face val.Value) val.Value { return t.image(body, face).AsNumber() })
	}
	roll := func(face val.Value) (outcome.Dist, error) { return e.put(f, body, face) }
	if dice, ok := e.pools.Alike(pool); ok { // they are just dice of another kind
		return e.rollRuns([]val.Run{{Count: dice.Count}}, func(val.Value) (outcome.Dist, error) { return e.Bind(outcome.Complete(dice.Die), roll) })
	}
	settled, rest, err := e.mapSettled(f, body, pool)
	if err != nil || settled.Stopped() {
		return settled, err
	}
	return e.pools.Seen(f.known, rest, func(rest val.Value) (outcome.Dist, error) {
		rolled, err := e.rollRuns(rest.Runs(), roll)
		if kept, _ := settled.Value(); err == nil && !kept.IsZero() {
			return e.Map(rolled, func(rolled val.Value) (val.Value, error) { return e.pools.Union(kept, rolled) })
		}
		return rolled, err
	})
}

// rollRuns returns a pool with a fresh roll for each of some dice.
func (e *Explorer) rollRuns(runs []val.Run, roll func(face val.Value) (outcome.Dist, error)) (outcome.Dist, error) {
	terms := make([]table.Term, len(runs))
	for i, run := range runs {
		d, err := roll(run.Face)
		if err != nil || d.Stopped() {
			return d, err
		}
		terms[i], err = e.term(run.Count, d, false)
		if err != nil {
			return d, err
		}
	}
	return e.pools.Roll(terms...)
}

type kindOfFace struct {
	die     *table.Table
	settled bool
}

// fewKinds is how many different pools are cheap to see.
const fewKinds = 1 << 8

// mapSettled returns as little of a pool as a body that rolls has to see. Faces that roll
// the same die are one kind. If that leaves many different pools and the dice are named,
// those for which it rolls nothing are mapped unseen, and returned as settled. A reroll
// of the ones then needs to see only the ones.
func (e *Explorer) mapSettled(f *frame, body *flow.Lambda, pool val.Value) (settled outcome.Dist, rest val.Value, err error) {
	if !unseen.Is(pool) {
		return settled, pool, nil
	}
	support, err := e.pools.Support(pool)
	if err != nil {
		return settled, pool, err
	}
	var faces, images, rolled []val.Value
	kinds, firsts := slices.Clone(support), map[kindOfFace]val.Value{}
	for i, face := range support {
		d, err := e.put(f, body, face)
		if err != nil && !isFault(err) || d.Obstacle() != nil {
			return d, pool, err
		}
		if v, certain := d.Value(); certain && err == nil {
			faces, images = append(faces, face), append(images, v.AsNumber())
		} else {
			rolled = append(rolled, face)
		}
		if err != nil || d.Tail().Kind != outcome.None { // it is a kind of its own
			continue
		}
		die, err := e.term(1, d, false)
		if err != nil {
			return settled, pool, err
		}
		kind := kindOfFace{die.Die, d.IsCertain()}
		if first, met := firsts[kind]; met {
			kinds[i] = first
		}
		firsts[kind] = kinds[i]
	}
	lumped := e.pools.Map(pool, support, kinds)
	if e.pools.HasAnonymous(pool) || e.pools.Multisets(pool, len(firsts)) <= fewKinds {
		return settled, lumped, nil
	}
	return outcome.Certain(e.pools.Map(e.pools.Filter(pool, faces), faces, images)), e.pools.Filter(lumped, rolled), nil
}
