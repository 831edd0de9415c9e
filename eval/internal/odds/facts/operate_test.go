package facts_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// holds spells out what a Fact claims. Fact.Holds is no judge, as it rounds outwards.
func holds(f facts.Fact, v val.Value) bool {
	within := func(a interval.Interval, x val.Value) bool {
		low, high := new(big.Rat).SetFloat64(a.Low), new(big.Rat).SetFloat64(a.High)
		return (a.Low == -interval.Inf || low != nil && low.Cmp(x.Rat()) <= 0) && (a.High == interval.Inf || high != nil && high.Cmp(x.Rat()) >= 0)
	}
	switch v.Kind() {
	case val.KindNumber:
		return (v.IsWhole() && f.May(facts.Whole) || !v.IsWhole() && f.May(facts.Fraction)) && within(f.Range, v)
	case val.KindBool:
		return f.May(facts.Bool) && within(f.Range, v.AsNumber())
	case val.KindText:
		return f.May(facts.Text)
	case val.KindPool:
		return f.May(facts.Pool) && f.Size.Has(float64(v.Size())) &&
			!slices.ContainsFunc(v.Runs(), func(run val.Run) bool { return !holds(f.Item(), run.Face) })
	}
	if f.Members != nil {
		return f.May(facts.Tuple) && slices.Equal(f.Names, v.Names()) && slices.EqualFunc(f.Members, v.Items(), holds)
	}
	return f.May(facts.Tuple) && !slices.ContainsFunc(v.Items(), func(item val.Value) bool { return !holds(f.Item(), item) })
}

// A sort makes values that are mostly alike, since only those can be safe.
type sort func(*rand.Rand) val.Value

func small(r *rand.Rand) val.Value { return val.Int(r.Int64N(4)) }

func numeric(r *rand.Rand) val.Value {
	n := val.Int(r.Int64N(13) - 6)
	return oddstest.Pick(r, n, n, val.Int(0), val.Over(n, val.Int(3)), val.Bool(r.IntN(2) == 0), val.Times(n, val.Power(val.Int(2), 70)))
}

func pair(r *rand.Rand) val.Value {
	return val.Tuple([]string{"a", "b"}, []val.Value{numeric(r), small(r)})
}

func anything(r *rand.Rand) val.Value {
	switch r.IntN(6) {
	case 0:
		return val.Text("a")
	case 1:
		return val.Tuple(nil, []val.Value{anything(r), anything(r)}[:1+r.IntN(2)])
	case 2:
		return val.Tuple([]string{"a", "b"}, []val.Value{anything(r), small(r)})
	}
	return oddstest.Pick(r, numeric(r), pair(r), val.Int(0))
}

func plain(r *rand.Rand) sort { return oddstest.Pick[sort](r, small, numeric, numeric, pair, anything) }

func tuples(r *rand.Rand) sort {
	member := plain(r)
	list := func(r *rand.Rand) val.Value {
		return val.Tuple(nil, []val.Value{member(r), member(r), member(r)}[:r.IntN(4)])
	}
	return oddstest.Pick[sort](r, pair, list)
}

func keys(r *rand.Rand) sort {
	key := func(r *rand.Rand) val.Value {
		return oddstest.Pick(r, small(r), val.Text("a"), val.Text("b"), val.Bool(true), val.Over(val.Int(3), val.Int(2)))
	}
	return oddstest.Pick[sort](r, small, key)
}

func pools(r *rand.Rand) sort {
	face := plain(r)
	return func(r *rand.Rand) val.Value {
		runs := make([]val.Run, r.IntN(4))
		for i := range runs {
			runs[i] = val.Run{Face: face(r), Count: 1 + r.IntN(2)}
			if len(runs) > 1 || runs[i].Count > 1 { // only a lone die keeps a boolean
				runs[i].Face = runs[i].Face.AsNumber()
			}
		}
		return val.Pool(runs)
	}
}

func either(r *rand.Rand) sort {
	a, b := pools(r), oddstest.Pick(r, pools(r), plain(r))
	return func(r *rand.Rand) val.Value { return oddstest.Pick(r, a, b)(r) }
}

type operands = []func(*rand.Rand) sort

// mirrors checks that what claim says of the facts of some operands is true of what call
// makes of their values.
func mirrors(t *testing.T, name string, sorts operands, claim func([]facts.Fact) (facts.Fact, bool), call func(*rule.Meter, []val.Value) (val.Value, error)) {
	t.Helper()
	r, m := rand.New(rand.NewPCG(1, 0)), oddstest.Meter(t)
	for range 500 {
		args, known := make([]val.Value, len(sorts)), make([]facts.Fact, len(sorts))
		choices := make([][]val.Value, len(sorts))
		for i := range sorts {
			next := sorts[i](r)
			for range 1 + r.IntN(3) {
				v := next(r)
				choices[i], known[i] = append(choices[i], v), known[i].Join(facts.OfValue(v))
			}
			if args[i] = oddstest.Pick(r, choices[i]...); !holds(known[i], args[i]) {
				t.Fatalf("the join of %v does not hold of %v", choices[i], args[i])
			}
		}
		fact, safe := claim(known)
		switch got, err := call(m, args); {
		case err != nil && safe:
			t.Errorf("%s is safe for %v, but fails for %v: %v", name, choices, args, err)
			return
		case err == nil && !holds(fact, got):
			t.Errorf("%s of %v has the fact %+v, but for %v it is %v", name, choices, fact, args, got)
			return
		}
	}
}

func TestOperateMirrorsRule(t *testing.T) {
	for op := rule.Add; op <= rule.Ge; op++ {
		mirrors(t, op.String(), operands{plain, plain},
			func(f []facts.Fact) (facts.Fact, bool) { return facts.Operate(op, f[0], f[1]) },
			func(m *rule.Meter, v []val.Value) (val.Value, error) { return op.Apply(m, v[0], v[1]) })
	}
}

func TestTotalMirrorsRule(t *testing.T) {
	mirrors(t, "total", operands{either},
		func(f []facts.Fact) (facts.Fact, bool) { return facts.Total(f[0]) },
		func(m *rule.Meter, v []val.Value) (val.Value, error) { return rule.Total(m, v[0]) })
}

func TestApplyMirrorsRule(t *testing.T) {
	names := []string{"a", "b"}
	for _, family := range []struct {
		operands
		fns []*rule.Func
	}{
		{operands{plain}, []*rule.Func{
			rule.Abs, rule.Sign, rule.Floor, rule.Ceil, rule.Trunc, rule.Round, rule.First, rule.Last, rule.Not, rule.Condition,
			rule.Member("a"), rule.Member("c"), rule.Fit(names), rule.Fit([]string{"b", "a"}), rule.Text(names),
			rule.AtLeastTwo("straight"), rule.WholeCount("exactly"),
		}},
		{operands{plain, plain}, []*rule.Func{rule.Tuple(nil), rule.Tuple(names)}},
		{operands{plain, plain, plain}, []*rule.Func{rule.Clamp, rule.Within}},
		{operands{pools}, []*rule.Func{rule.Size, rule.Unique, rule.Sets, rule.Faces, rule.MostOfAKind, rule.LongestRun}},
		{operands{pools, plain}, []*rule.Func{rule.Highest, rule.Lowest, rule.Nth}},
		{operands{pools, pools}, []*rule.Func{rule.Without, rule.Pairs}},
		{operands{plain, either}, []*rule.Func{rule.Contains}},
		{operands{either}, []*rule.Func{rule.Size, rule.Reverse}},
		{operands{tuples}, []*rule.Func{rule.Size, rule.Reverse, rule.Members}},
		{operands{either, keys}, []*rule.Func{rule.Index}},
		{operands{tuples, keys}, []*rule.Func{rule.Index}},
		{operands{tuples, keys, plain}, []*rule.Func{rule.Put}},
		{operands{plain, plain}, []*rule.Func{rule.With("a"), rule.With("c")}},
		{operands{tuples, tuples}, []*rule.Func{rule.Combinations(names)}},
		{operands{keys, keys}, []*rule.Func{rule.Wholes}},
		{operands{either}, []*rule.Func{rule.AsPool("pooled"), rule.Sequence, rule.TestValue, rule.GroupItem}},
		{operands{either, either}, []*rule.Func{rule.Union}},
	} {
		for _, fn := range family.fns {
			mirrors(t, fn.Name, family.operands, func(f []facts.Fact) (facts.Fact, bool) { return facts.Apply(fn, f) }, fn.Call)
		}
	}
}
