package runtime_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/runtime"
)

func TestIntDiceIsDiceRoundedDown(t *testing.T) {
	floor := func(x *big.Rat) *big.Rat { return x.SetInt(new(big.Int).Div(x.Num(), x.Denom())) }
	for _, row := range crowRows(t) {
		d := diceOK(runtime.ParseIntDice(row[0]))
		want := diceOK(diceOK(d.Dice().Dist()).Map(floor))
		if !diceOK(d.Dist()).Equal(want) || diceOK(d.StdDev()) != want.StdDev() {
			t.Errorf("%v: the table or the deviation is wrong", d)
		}
		x := want.Median()
		n := x.Num().Int64()
		got := diceFigures(new(big.Rat).SetInt(d.Min()), new(big.Rat).SetInt(d.Max()), diceOK(d.Mean()), diceOK(d.Variance()),
			diceOK(d.PDF(n)), diceOK(d.CDF(n)), diceOK(d.CCDF(n)), diceOK(d.Interval(-3, n)))
		if want := diceFigures(want.Min(), want.Max(), want.Mean(), want.Variance(),
			want.PDF(x), want.CDF(x), want.CCDF(x), want.Interval(big.NewRat(-3, 1), x)); got != want {
			t.Errorf("%v: figures = %s, want %s", d, got, want)
		}
		rolled, exact := diceOK(d.Roll(rand.NewPCG(5, 6))), diceOK(d.Dice().Roll(rand.NewPCG(5, 6)))
		if floor(exact).Num().Int64() != rolled {
			t.Errorf("%v: rolled %d, want %v", d, rolled, exact)
		}
	}
}

func TestIntDiceRoundsOnlyAtTheEnd(t *testing.T) {
	half := big.NewRat(1, 2)
	d := diceOK(runtime.NewIntDice(1, 6, half))
	for want, got := range map[string]runtime.IntDice{
		"0":          {},
		"-d6/2":      d.Neg(),
		"2d6/2":      d.Add(d),
		"-d6/2+d6/2": d.Sub(d),
		"d6/2+5/2":   d.AddRat(half).AddInt(2),
		"d6/2-5/2":   d.SubRat(half).SubInt(2),
		"d6":         d.MulRat(half).MulInt(4),
		"d6/3":       diceOK(diceOK(d.DivRat(half)).DivInt(3)),
	} {
		if got.String() != want || !got.Equal(runtime.MustParseIntDice(want)) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestHugeIntDice(t *testing.T) {
	d := runtime.MustParseIntDice("1000000d6 + d2/2")
	if got := diceFigures(diceOK(d.Mean()), diceOK(d.Variance())); got != "7000001/2 35000003/12" {
		t.Errorf("mean and variance = %s", got)
	}
	if _, err := runtime.MustParseIntDice("1000000d6/2").StdDev(); !errors.Is(err, ast.ErrLimit) {
		t.Errorf("StdDev: %v", err)
	}
	if _, err := runtime.MustParseIntDice("d6 + 9223372036854775807").Roll(nil); !errors.Is(err, ast.ErrLimit) {
		t.Errorf("Roll: %v", err)
	}
}

func ExampleIntDice() {
	d := runtime.MustParseIntDice(" 3*2d10 - 2d6/4 + d8*6/8 + 10")
	fmt.Println(d, "runs from", d.Min(), "to", d.Max())
	// Output: 2d10*3+d8*3/4-2d6/4+10 runs from 13 to 75
}
