package outcome_test

import (
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// exploding returns a die whose first face explodes.
func exploding(faces ...int64) outcome.Explosion {
	stop, again := oddstest.Die(faces[1:]...), oddstest.Die(faces[0])
	return outcome.Explosion{Stop: stop, Again: again, ExtraStop: stop, ExtraAgain: again}
}

func number(n int64) outcome.Dist { return outcome.Certain(val.Int(n)) }

func odds(a *outcome.Algebra, d outcome.Dist) string { return oddstest.Odds(oddstest.Must(a.Table(d))) }

func TestTotalOfAnExplosion(t *testing.T) {
	d3, once := exploding(3, 1, 2), exploding(3, 1, 2)
	once.ExtraStop, once.ExtraAgain = oddstest.Die(1, 2, 3), nil
	const oneExtra = "1: 1/3, 2: 1/3, 4: 1/9, 5: 1/9"
	for _, test := range []struct {
		name  string
		die   outcome.Explosion
		reach outcome.Reach
		want  string
		tail  outcome.TailKind
	}{
		{"to a depth", d3, outcome.Reach{Dice: 1, Depth: new(1), Enough: interval.Inf}, oneExtra, outcome.Numbers},
		{"until 1/9 is within 1/8", d3, outcome.Reach{Dice: 1, Precision: 3, Enough: interval.Inf}, oneExtra, outcome.Numbers},
		{"further, as two dice share that", d3, outcome.Reach{Dice: 2, Precision: 3, Enough: interval.Inf}, oneExtra + ", 7: 1/27, 8: 1/27", outcome.Numbers},
		{"as far as can be told apart", d3, outcome.Reach{Dice: 1, Precision: 1, Enough: 8}, oneExtra + ", 7: 1/27, 8: 2/27", outcome.None},
		{"once", once, outcome.Reach{Dice: 1, Precision: 40, Enough: interval.Inf}, oneExtra + ", 6: 1/9", outcome.None},
	} {
		a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
		if d := oddstest.Must(a.Total(test.die, test.reach)); odds(a, d) != test.want || d.Tail().Kind != test.tail {
			t.Errorf("%s: got %s with tail %v, want %s with kind %d", test.name, odds(a, d), d.Tail(), test.want, test.tail)
		}
	}
}

// A die of n sides explodes K times, where K is geometric with the mean 1/(n-1) and the
// variance n/(n-1)². Its total is n × K plus a die of n-1 sides.
func TestMomentsOfAnExplosion(t *testing.T) {
	a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
	for faces, n := []int64{1}, int64(2); n <= 10; n++ {
		faces = slices.Insert(faces, 0, n)
		got := oddstest.Must(a.Moments(oddstest.Must(a.Total(exploding(faces...), outcome.Reach{Dice: 1, Moments: true}))))
		mean := new(big.Rat).Add(big.NewRat(n, n-1), big.NewRat(n, 2))
		variance := new(big.Rat).Add(big.NewRat(n*n*n, (n-1)*(n-1)), big.NewRat((n-1)*(n-1)-1, 12))
		if got.Missing() != 0 || got.Mean.Cmp(mean) != 0 || got.Variance.Cmp(variance) != 0 {
			t.Errorf("d%d! has the moments %v, want 1, %v and %v", n, got, mean, variance)
		}
	}
}

// Two exploding d3 bring k extra dice with the chance (k + 1) × (1/3)^k × (2/3)².
func TestExtraDice(t *testing.T) {
	alike, unlike := exploding(3, 1, 2), exploding(3, 1, 2)
	unlike.ExtraStop, unlike.ExtraAgain = oddstest.Die(0, 1), oddstest.Die(2) // as with !p
	for _, die := range []outcome.Explosion{alike, unlike} {
		a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
		sizes := func(reach outcome.Reach) outcome.Dist {
			return oddstest.Must(a.WithExtraDice(die, 2, reach, func(terms ...table.Term) (outcome.Dist, error) {
				size := 0
				for _, term := range terms {
					size += term.Count
				}
				return number(int64(size)), nil
			}))
		}
		d := sizes(outcome.Reach{Dice: 2, Precision: 10, Enough: interval.Inf})
		if left := oddstest.Must(a.Missing(d)); !strings.HasPrefix(odds(a, d), "2: 4/9, 3: 8/27, 4: 4/27, 5: 16/243, ") || left > 0x1p-10 || d.Tail().Kind != outcome.Lost {
			t.Errorf("the sizes are %s, and leave %g in the tail %v", odds(a, d), left, d.Tail())
		}
		// At depth 1, each die is alone with the chance 2/3, or brings one with 2/9.
		if got, want := odds(a, sizes(outcome.Reach{Dice: 2, Depth: new(1)})), "2: 4/9, 3: 8/27, 4: 4/81"; got != want {
			t.Errorf("at depth 1 the sizes are %s, want %s", got, want)
		}
	}
}
