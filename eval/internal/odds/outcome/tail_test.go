package outcome_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A truth is chances that are found by listing every pair of outcomes. Its explosions are
// followed much further than those of the Dist that it is compared with.
type truth map[val.Value]float64

func truthOf(t *table.Table) truth {
	all := truth{}
	for i, v := range t.Values() {
		all[v], _ = new(big.Rat).SetFrac(&t.Weights()[i], t.Den()).Float64()
	}
	return all
}

// A twin is a Dist with its truth, and how they were made.
type twin struct {
	outcome.Dist
	truth truth
	name  string
}

type maker struct {
	*outcome.Algebra
	r *rand.Rand
}

func (m maker) combine(op rule.Op, x, y truth) truth {
	all := truth{}
	for v, p := range x {
		for w, q := range y {
			all[oddstest.Must(op.Apply(m.Meter, v, w))] += p * q
		}
	}
	return all
}

func (m maker) leaf() twin {
	faces := oddstest.Pick(m.r, []int64{4, 1, 2, 3}, []int64{1, 2, 3, 4}, []int64{-2, 0, 1, 3}, []int64{0, -1, 1, 2})
	switch n := m.r.Int64N(25) - 8; m.r.IntN(4) {
	case 0:
		return twin{number(n), truth{val.Int(n): 1}, fmt.Sprint(n)}
	case 1:
		return twin{outcome.Complete(oddstest.Die(faces...)), truthOf(oddstest.Die(faces...)), fmt.Sprint("d", faces)}
	}
	deep := truth{}
	for explosions := range int64(8) {
		for _, last := range faces[1:] {
			deep[val.Int(explosions*faces[0]+last)] += math.Pow(0.25, float64(explosions+1))
		}
	}
	reach := outcome.Reach{Dice: 1, Precision: 1 + m.r.IntN(6), Enough: interval.Inf}
	return twin{oddstest.Must(m.Total(exploding(faces...), reach)), deep, fmt.Sprintf("d%v!(%d bits)", faces, reach.Precision)}
}

// step puts x through one operation.
func (m maker) step(x twin) twin {
	y, n := m.leaf(), m.r.Int64N(16)-4
	switch choice := m.r.IntN(10); {
	case choice == 0 && x.IsNumeric():
		low, high := truth{val.Int(n): 1}, truth{val.Int(n + 3): 1}
		d := oddstest.Must(m.Clamp(x.Dist, interval.New(float64(n), float64(n+3))))
		return twin{d, m.combine(rule.Min, m.combine(rule.Max, x.truth, low), high), fmt.Sprintf("clamp(%s, %d, %d)", x.name, n, n+3)}
	case choice == 1 && x.IsNumeric() && len(x.truth) < 50:
		return twin{oddstest.Must(m.Repeat(number(2), x.Dist)), m.combine(rule.Add, x.truth, x.truth), "2d{" + x.name + "}"}
	case choice == 2:
		mixed := truth{}
		for _, part := range []truth{x.truth, y.truth} {
			for v, p := range part {
				mixed[v] += p / 2
			}
		}
		d := oddstest.Must(m.Mix([]outcome.Dist{x.Dist, y.Dist}, oddstest.Die(1, 2).Weights(), big.NewInt(2)))
		return twin{d, mixed, "d{" + x.name + ", " + y.name + "}"}
	case choice == 3:
		d := oddstest.Must(m.Bind(x.Dist, func(v val.Value) (outcome.Dist, error) { return m.Operate(rule.Sub, y.Dist, outcome.Certain(v)) }))
		return twin{d, m.combine(rule.Sub, y.truth, x.truth), "bind(" + y.name + " - " + x.name + ")"}
	}
	op := oddstest.Pick(m.r, rule.Add, rule.Sub, rule.Mul, rule.Div, rule.Mod, rule.Min, rule.Max, rule.Eq, rule.Lt, rule.Ge)
	if op == rule.Div || op == rule.Mod {
		y = twin{number(n | 1), truth{val.Int(n | 1): 1}, fmt.Sprint(n | 1)}
	} else if m.r.IntN(2) == 0 {
		x, y = y, x
	}
	return twin{oddstest.Must(m.Operate(op, x.Dist, y.Dist)), m.combine(op, x.truth, y.truth), fmt.Sprint("(", x.name, " ", op, " ", y.name, ")")}
}

func (m maker) check(t *testing.T, x twin) {
	t.Helper()
	const slack = 1e-12 // for adding up floats
	listed, tail, unknown := truthOf(oddstest.Must(m.Table(x.Dist))), x.Tail(), 1.0
	if missing := oddstest.Must(m.Missing(x.Dist)); tail.Kind == outcome.None && missing > 0 {
		t.Fatalf("%s has no tail, but leaves out %g", x.name, missing)
	}
	for v, p := range x.truth {
		unknown -= p
		if tail.Kind != outcome.Numbers {
			continue
		}
		f, _ := v.AsNumber().Rat().Float64()
		if !tail.Whole.Has(f) || p > listed[v]+slack && (v.Kind() != val.KindNumber || !tail.Range.Has(f)) {
			t.Fatalf("%s gives %v with the chance %g, but lists %g and has the tail %v", x.name, v, p, listed[v], tail)
		}
	}
	for v, p := range listed {
		if p > x.truth[v]+unknown+slack {
			t.Fatalf("%s lists %v with the chance %g, but that is at most %g", x.name, v, p, x.truth[v]+unknown)
		}
	}
}

func TestWhatIsNotListedIsInTheTail(t *testing.T) {
	kinds := map[outcome.TailKind]int{}
	for seed := range uint64(600) {
		m := maker{outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43}), rand.New(rand.NewPCG(seed, 0))}
		x := m.leaf()
		for i := 0; i < 4 && len(x.truth) < 200; i++ {
			x = m.step(x)
			// Checking works out a table, which would spare the next step its lazy paths.
			if m.r.IntN(2) == 0 {
				m.check(t, x)
			}
		}
		m.check(t, x)
		kinds[x.Tail().Kind]++
	}
	if min(kinds[outcome.None], kinds[outcome.Numbers], kinds[outcome.Lost]) < 50 {
		t.Errorf("some kind of tail is hardly tried: %v", kinds)
	}
}

func TestATailOnOneSideIsSettled(t *testing.T) {
	a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
	// It lists 1, 2, 4 and 5, and the last 1/9 is from 7 up.
	d := oddstest.Must(a.Total(exploding(3, 1, 2), outcome.Reach{Dice: 1, Precision: 3, Enough: interval.Inf}))
	for i, test := range []struct {
		got  outcome.Dist
		want string
		tail outcome.TailKind
	}{
		{oddstest.Must(a.Operate(rule.Ge, d, number(5))), "false: 7/9, true: 2/9", outcome.None},
		{oddstest.Must(a.Operate(rule.Gt, number(6), d)), "false: 1/9, true: 8/9", outcome.None},
		{oddstest.Must(a.Operate(rule.Gt, d, number(7))), "false: 8/9", outcome.Lost},
		{oddstest.Must(a.Operate(rule.Min, number(4), d)), "1: 1/3, 2: 1/3, 4: 1/3", outcome.None},
		{oddstest.Must(a.Clamp(d, interval.New(2, 7))), "2: 2/3, 4: 1/9, 5: 1/9, 7: 1/9", outcome.None},
		{oddstest.Must(a.Clamp(d, interval.New(2, 8))), "2: 2/3, 4: 1/9, 5: 1/9", outcome.Numbers},
		{oddstest.Must(a.Forget(d)), "0: 1", outcome.None},
	} {
		if got := odds(a, test.got); got != test.want || test.got.Tail().Kind != test.tail {
			t.Errorf("case %d = %s with tail %v, want %s with kind %d", i, got, test.got.Tail(), test.want, test.tail)
		}
	}
}
