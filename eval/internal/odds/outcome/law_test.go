package outcome_test

import (
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

func (all truth) mapped(f func(val.Value) val.Value) truth {
	image := truth{}
	for v, p := range all {
		image[f(v)] += p
	}
	return image
}

// lawful returns a number whose table leaves out a great deal, so only its law can be right.
func (m maker) lawful(depth int) twin {
	if depth == 0 {
		faces := oddstest.Pick(m.r, []int64{4, 1, 2, 3}, []int64{1, -1, 0, 0, 2}, []int64{3, 1, 1, 1, 5}, []int64{0, 1, 2})
		if m.r.IntN(4) == 0 {
			return twin{outcome.Complete(oddstest.Die(faces...)), truthOf(oddstest.Die(faces...)), fmt.Sprint("d", faces)}
		}
		same := func(v val.Value) (val.Value, error) { return v, nil }
		die := oddstest.Must(m.MapFaces(exploding(faces...), same, same))
		total := func(precision int) outcome.Dist {
			return oddstest.Must(m.Total(die, outcome.Reach{Dice: 1, Precision: precision, Enough: interval.Inf}))
		}
		return twin{total(2), truthOf(oddstest.Must(m.Table(total(50)))), fmt.Sprint("d", faces, "!")}
	}
	x, y := m.lawful(depth-1), m.lawful(m.r.IntN(depth))
	op := oddstest.Pick(m.r, rule.Add, rule.Sub, rule.Max, rule.Min)
	switch m.r.IntN(8) {
	case 0, 1:
		c := oddstest.Pick(m.r, val.Int(-1), val.Int(2), val.Int(5), val.Over(val.Int(1), val.Int(2)))
		op, y = oddstest.Pick(m.r, op, rule.Mul), twin{outcome.Certain(c), truth{c: 1}, c.String()}
	case 2:
		fn := oddstest.Pick(m.r, rule.Abs, rule.Floor, rule.Ceil, rule.Round)
		third := val.Over(val.Int(1), val.Int(3))
		d, ok, err := m.Function(fn, oddstest.Must(m.Operate(rule.Mul, x.Dist, outcome.Certain(third))))
		if !oddstest.Must(ok, err) {
			return x
		}
		return twin{d, x.truth.mapped(func(v val.Value) val.Value {
			return oddstest.Must(fn.Call(m.Meter, []val.Value{val.Times(v, third)}))
		}), fn.Name + "(" + x.name + " / 3)"}
	case 3:
		mixed := twin{truth: truth{}, name: "d{" + x.name + ", 3: " + y.name + "}"}
		mixed.Dist = oddstest.Must(m.Mix([]outcome.Dist{x.Dist, y.Dist}, []big.Int{*big.NewInt(1), *big.NewInt(3)}, big.NewInt(4)))
		for i, part := range []truth{x.truth, y.truth} {
			for v, p := range part {
				mixed.truth[v] += p * float64(1+2*i) / 4
			}
		}
		return mixed
	case 4:
		return twin{oddstest.Must(m.Repeat(number(2), x.Dist)), m.combine(rule.Add, x.truth, x.truth), "2 x " + x.name}
	}
	all := m.combine(op, x.truth, y.truth)
	maps.DeleteFunc(all, func(_ val.Value, p float64) bool { return p < 1e-17 })
	return twin{oddstest.Must(m.Operate(op, x.Dist, y.Dist)), all, fmt.Sprint("(", x.name, " ", op, " ", y.name, ")")}
}

func checkComplete(t *testing.T, a *outcome.Algebra, name string, d outcome.Dist, want truth) {
	t.Helper()
	got := truthOf(oddstest.Must(a.Table(d)))
	if d.Tail().Kind != outcome.None {
		t.Errorf("%s has a tail", name)
	}
	for v, p := range want {
		if math.Abs(got[v]-p) > 1e-11 {
			t.Errorf("%s is %v with the chance %v, want %v", name, v, got[v], p)
		}
	}
}

func TestLawsAgainstListedRolls(t *testing.T) {
	const tries = 300
	lawful := 0
	for seed := range uint64(tries) {
		m := maker{outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43}), rand.New(rand.NewPCG(seed, 1))}
		x, y := m.lawful(2), m.lawful(0)
		if !x.HasLaw() {
			continue
		}
		lawful++
		window := interval.New(float64(m.r.IntN(8)-6), float64(2+m.r.IntN(12)))
		checkComplete(t, m.Algebra, fmt.Sprint(x.name, " in ", window), oddstest.Must(m.Settle(x.Dist, window)), x.truth.mapped(window.Clamp))
		checkComplete(t, m.Algebra, x.name+" % 3", oddstest.Must(m.Modulo(x.Dist, val.Int(3))), m.combine(rule.Mod, x.truth, truth{val.Int(3): 1}))
		op := oddstest.Pick(m.r, rule.Lt, rule.Eq, rule.Ge)
		checkComplete(t, m.Algebra, fmt.Sprint(x.name, op, y.name), oddstest.Must(m.Operate(op, x.Dist, y.Dist)), m.combine(op, x.truth, y.truth))

		var sum, squares float64
		for v, p := range x.truth {
			f, _ := v.Rat().Float64()
			sum, squares = sum+p*f, squares+p*f*f
		}
		got := oddstest.Must(m.Moments(x.Dist))
		mean, _ := got.Mean.Float64()
		variance, _ := got.Variance.Float64()
		if got.Missing() != 0 || math.Abs(mean-sum) > 1e-9 || math.Abs(variance+sum*sum-squares) > 1e-6 {
			t.Errorf("%s has the moments %v, want %v and %v", x.name, got, sum, squares-sum*sum)
		}
	}
	if lawful < tries/2 {
		t.Errorf("only %d of %d had a law", lawful, tries)
	}
}

// Two laws that agree as far as they are listed must not be taken for one draw.
func TestDrawsAreToldApartByTheirLaws(t *testing.T) {
	a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
	same := func(v val.Value) (val.Value, error) { return v, nil }
	var handles []outcome.Dist
	for _, extra := range [][]int64{{1, 2}, {1, 3}, {1, 2}} {
		die := exploding(3, 1, 2)
		die.ExtraStop = oddstest.Die(extra...)
		first := oddstest.Must(a.Total(oddstest.Must(a.MapFaces(die, same, same)), outcome.Reach{Dice: 1, Precision: 1, Enough: interval.Inf}))
		handle, _, err := a.Defer(first)
		handles = append(handles, oddstest.Must(handle, err))
	}
	if handles[0] == handles[1] || handles[0] != handles[2] {
		t.Errorf("the handles are %v, want only the first and the last alike", handles)
	}
}

func TestARoundedSumIsJustUnderTheExactOne(t *testing.T) {
	a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 10, Eager: true})
	die := oddstest.Must(a.Total(exploding(3, 1, 2), outcome.Reach{Dice: 1, Precision: 20, Enough: interval.Inf}))
	sum := oddstest.Must(a.Operate(rule.Add, oddstest.Must(a.Repeat(number(45), die)), number(7)))
	var rounded *table.Table
	if err := a.Shortening(sum, func(d outcome.Dist) (err error) { rounded, err = a.Table(d); return err }); err != nil {
		t.Fatal(err)
	}
	exact := oddstest.Must(a.Table(sum))
	lost := new(big.Rat).Sub(rounded.Missing(), exact.Missing())
	if f, _ := lost.Float64(); f <= 0 || f > 1e-20 || rounded.Den().BitLen() > a.Rounding.Bits()+1 {
		t.Errorf("rounding to %d bits lost %v", rounded.Den().BitLen(), f)
	}
	for i, v := range rounded.Values() {
		at, _ := slices.BinarySearchFunc(exact.Values(), v, val.Order)
		if new(big.Rat).SetFrac(&rounded.Weights()[i], rounded.Den()).Cmp(new(big.Rat).SetFrac(&exact.Weights()[at], exact.Den())) > 0 {
			t.Errorf("the chance of %v was rounded up", v)
		}
	}
}
