package report

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/dice/dice/runtime"
)

// A Percentile is a share of a distribution, from above 0 to below 100.
type Percentile struct{ percent *big.Rat }

const mostPercentiles = 100

var (
	quartiles      = []Percentile{{big.NewRat(25, 1)}, {big.NewRat(50, 1)}, {big.NewRat(75, 1)}}
	listSeparator  = regexp.MustCompile(`\s*,\s*|\s+`)
	percentileForm = regexp.MustCompile(`^\d{0,3}\.?\d{1,20}$`)
)

// ParsePercentiles reads a list such as 5,95,99.9, and puts it in order.
func ParsePercentiles(list string) (all []Percentile, _ error) {
	for _, item := range listSeparator.Split(strings.TrimSpace(list), -1) {
		text := strings.TrimSuffix(item, "%")
		if !percentileForm.MatchString(text) {
			return nil, fmt.Errorf("%q is not a percentile: write a list such as 5,95,99.9", item)
		}
		percent, _ := new(big.Rat).SetString(text)
		if percent.Sign() == 0 || percent.Cmp(big.NewRat(100, 1)) >= 0 {
			return nil, fmt.Errorf("a percentile is above 0 and below 100, and %s is not", text)
		}
		all = append(all, Percentile{percent})
	}
	if all = inOrder(all); len(all) > mostPercentiles {
		return nil, fmt.Errorf("there may be at most %d percentiles", mostPercentiles)
	}
	return all, nil
}

func inOrder(list []Percentile) []Percentile {
	slices.SortFunc(list, Percentile.compare)
	return slices.CompactFunc(list, func(a, b Percentile) bool { return a.compare(b) == 0 })
}

func (p Percentile) compare(other Percentile) int { return p.percent.Cmp(other.percent) }

// String returns the number, as in 99.9.
func (p Percentile) String() string {
	places, _ := p.percent.FloatPrec()
	return p.percent.FloatString(places)
}

func (p Percentile) heading() string {
	if p.compare(quartiles[1]) == 0 {
		return "median"
	}
	return p.String() + "%"
}

// of returns that share of a weight, rounded up.
func (p Percentile) of(weight *big.Int) *big.Int {
	den := new(big.Int).Mul(p.percent.Denom(), big.NewInt(100))
	x := new(big.Int).Mul(weight, p.percent.Num())
	return x.Quo(x.Sub(x.Add(x, den), big.NewInt(1)), den)
}

// A quantile is the least outcome with a share at or below it, of the paths that were followed.
type quantile struct {
	Percentile
	value runtime.Value
	firm  bool   // in truncated odds, the paths not followed cannot change it
	mark  string // how the true one relates to it, unless the odds are exact
}

// summaryShares returns the quartiles and the percentiles that are asked for, in order.
func (o Options) summaryShares() []Percentile {
	return inOrder(slices.Concat(quartiles, o.Percentiles))
}

// quantiles needs no table of running sums, which would double the memory of the odds.
func (s *series) quantiles(shares []Percentile) []quantile {
	sum, next := new(big.Int), 0
	return each(shares, func(p Percentile) quantile {
		for goal := p.of(s.mass); sum.Cmp(goal) < 0; next++ {
			sum.Add(sum, s.weight(next))
		}
		// The rest may lie all above the quantile, or all below it.
		goal, below := p.of(s.den), new(big.Int).Sub(sum, s.weight(next-1))
		q := quantile{Percentile: p, value: s.values[next-1], mark: "≈"}
		// A share that is rarer than one roll, or than the rest, finds only an end of what was seen.
		switch {
		case s.lacksOnlyRest() && sum.Cmp(goal) >= 0 && below.Add(below, s.rest).Cmp(goal) < 0:
			q.firm, q.mark = true, ""
		case next == s.size && goal.Cmp(s.mass) > 0, s.estimated() && goal.Cmp(s.mass) == 0:
			q.mark = "≥"
		case s.estimated() && goal.Cmp(big.NewInt(1)) == 0:
			q.mark = "≤"
		}
		return q
	})
}

// quantile returns that of one of the summaryShares.
func (l layout) quantile(s *series, p Percentile) quantile {
	all := l.spread(s).quantiles
	i, _ := slices.BinarySearchFunc(all, p, quantile.compare)
	return all[i]
}

func (l layout) quantileValues(s *series, shares []Percentile) []runtime.Value {
	return each(shares, func(p Percentile) runtime.Value { return l.quantile(s, p).value })
}

func (l layout) quantileCell(s *series, p Percentile) Cell {
	q := l.quantile(s, p)
	return l.landmark(s, q.mark, q.value)
}
