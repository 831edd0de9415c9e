package prob_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/dice/dice/prob"
)

func TestMain(m *testing.M) {
	// The same cases every time, unless the command line gives another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func rat(n int64) *big.Rat { return big.NewRat(n, 1) }

// A model is a distribution as a plain list of cases, which may repeat.
type model []struct{ x, p *big.Rat }

func (m model) dist() prob.Dist {
	var values, weights []*big.Rat
	for _, c := range m {
		values, weights = append(values, c.x), append(weights, c.p)
	}
	return must(prob.Weighted(values, weights))
}

func (m model) combine(n model, f func(z, x, y *big.Rat) *big.Rat) (out model) {
	for _, a := range m {
		for _, b := range n {
			out = append(out, model{{f(new(big.Rat), a.x, b.x), new(big.Rat).Mul(a.p, b.p)}}...)
		}
	}
	return out
}

// times multiplies every probability by p.
func (m model) times(p *big.Rat) model { return m.combine(model{{rat(0), p}}, (*big.Rat).Add) }

func (m model) chance(event func(x *big.Rat) bool) *big.Rat {
	p := new(big.Rat)
	for _, c := range m {
		if event(c.x) {
			p.Add(p, c.p)
		}
	}
	return p
}

func (m model) outcomes() []*big.Rat {
	set := map[string]*big.Rat{}
	for _, c := range m {
		set[c.x.String()] = c.x
	}
	return slices.SortedFunc(maps.Values(set), (*big.Rat).Cmp)
}

func (m model) pdf(x *big.Rat) *big.Rat {
	return m.chance(func(y *big.Rat) bool { return y.Cmp(x) == 0 })
}

func (m model) cdf(x *big.Rat) *big.Rat {
	return m.chance(func(y *big.Rat) bool { return y.Cmp(x) <= 0 })
}

func (m model) String() string {
	var items []string
	for _, x := range m.outcomes() {
		items = append(items, x.RatString()+": "+m.pdf(x).RatString())
	}
	return "{" + strings.Join(items, ", ") + "}"
}

var numbers = rapid.Custom(func(t *rapid.T) *big.Rat {
	x := big.NewRat(rapid.Int64Range(-6, 6).Draw(t, "num"), rapid.Int64Range(1, 3).Draw(t, "den"))
	return x.Mul(x, rat(rapid.SampledFrom([]int64{1, 1, 1, 1, math.MaxInt64}).Draw(t, "scale")))
})

func models(values *rapid.Generator[*big.Rat]) *rapid.Generator[model] {
	return rapid.Custom(func(t *rapid.T) (m model) {
		total := new(big.Rat)
		for _, x := range rapid.SliceOfN(values, 1, 5).Draw(t, "values") {
			w := rat(rapid.Int64Range(1, 4).Draw(t, "weight"))
			m = append(m, model{{x, w}}...)
			total.Add(total, w)
		}
		return m.times(total.Inv(total))
	})
}

func same(t *rapid.T, what string, got, want fmt.Stringer) {
	t.Helper()
	if got.String() != want.String() {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func TestAlgebra(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, n := models(numbers).Draw(t, "m"), models(numbers).Draw(t, "n")
		d, e := m.dist(), n.dist()
		same(t, "Weighted", d, m)
		same(t, "Add", must(d.Add(e)), m.combine(n, (*big.Rat).Add))
		same(t, "Sub", must(d.Sub(e)), m.combine(n, (*big.Rat).Sub))
		same(t, "Mul", must(d.Mul(e)), m.combine(n, (*big.Rat).Mul))
		if q, err := d.Div(e); n.pdf(rat(0)).Sign() == 0 {
			same(t, "Div", must(q, err), m.combine(n, (*big.Rat).Quo))
		} else if !errors.Is(err, prob.ErrDivisionByZero) {
			t.Fatalf("Div by zero: %v", err)
		}
		same(t, "Neg", d.Neg(), m.combine(n, func(z, x, _ *big.Rat) *big.Rat { return z.Neg(x) }))
		same(t, "Abs", d.Abs(), m.combine(n, func(z, x, _ *big.Rat) *big.Rat { return z.Abs(x) }))
		same(t, "Map", must(d.Map(func(x *big.Rat) *big.Rat { return x.Abs(x) })), d.Abs())
		same(t, "Min", must(prob.Min(d, e)), m.combine(n, func(_, x, y *big.Rat) *big.Rat {
			return slices.MinFunc([]*big.Rat{x, y}, (*big.Rat).Cmp)
		}))
		same(t, "Max", must(prob.Max(d, e)), must(prob.Min(d.Neg(), e.Neg())).Neg())
		mix := must(prob.Mix([]prob.Dist{d, prob.Int(99), e}, []*big.Rat{big.NewRat(1, 2), nil, big.NewRat(1, 3)}))
		same(t, "Mix", mix, append(m.times(big.NewRat(3, 5)), n.times(big.NewRat(2, 5))...))

		first, tie, second := prob.Compare(d, e)
		difference := m.combine(n, (*big.Rat).Sub)
		for i, got := range []*big.Rat{second, tie, first} {
			same(t, "Compare", got, difference.chance(func(x *big.Rat) bool { return x.Sign() == i-1 }))
		}
		if d.Equal(e) != (m.String() == n.String()) || !d.Equal(m.times(rat(7)).dist()) {
			t.Fatal("Equal is wrong")
		}
	})
}

func TestRepeat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, counts := models(numbers).Draw(t, "m"), models(rapid.Map(rapid.Int64Range(0, 3), rat)).Draw(t, "counts")
		var want model
		for _, c := range counts {
			sum := model{{rat(0), c.p}}
			for range c.x.Num().Int64() {
				sum = sum.combine(m, (*big.Rat).Add)
			}
			want = append(want, sum...)
		}
		same(t, "Repeat", must(m.dist().Repeat(counts.dist())), want)
	})
}

func TestQueries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, x, y := models(numbers).Draw(t, "m"), numbers.Draw(t, "x"), numbers.Draw(t, "y")
		d, outcomes := m.dist(), m.outcomes()
		same(t, "PDF", d.PDF(x), m.pdf(x))
		same(t, "CDF", d.CDF(x), m.cdf(x))
		same(t, "CCDF", d.CCDF(x), m.chance(func(v *big.Rat) bool { return v.Cmp(x) >= 0 }))
		same(t, "Interval", d.Interval(x, y), m.chance(func(v *big.Rat) bool { return v.Cmp(x) >= 0 && v.Cmp(y) <= 0 }))
		same(t, "Min", d.Min(), outcomes[0])
		same(t, "Max", d.Max(), outcomes[d.Len()-1])

		mean, square := new(big.Rat), new(big.Rat)
		for _, c := range m {
			term := new(big.Rat).Mul(c.x, c.p)
			mean.Add(mean, term)
			square.Add(square, term.Mul(term, c.x))
		}
		same(t, "Mean", d.Mean(), mean)
		same(t, "Variance", d.Variance(), square.Sub(square, mean.Mul(mean, mean)))

		quantile := func(p *big.Rat) *big.Rat {
			return outcomes[slices.IndexFunc(outcomes, func(v *big.Rat) bool { return m.cdf(v).Cmp(p) >= 0 })]
		}
		p := big.NewRat(rapid.Int64Range(0, 12).Draw(t, "twelfths"), 12)
		got, err := d.Quantile(p)
		if err != nil {
			t.Fatal(err)
		}
		same(t, "Quantile", got, quantile(p))
		same(t, "Median", d.Median(), quantile(big.NewRat(1, 2)))

		top := m.pdf(slices.MaxFunc(outcomes, func(a, b *big.Rat) int { return m.pdf(a).Cmp(m.pdf(b)) }))
		modes := slices.DeleteFunc(outcomes, func(v *big.Rat) bool { return m.pdf(v).Cmp(top) < 0 })
		if got := d.Modes(); fmt.Sprint(got) != fmt.Sprint(modes) {
			t.Fatalf("Modes = %v, want %v", got, modes)
		}
	})
}

func TestZero(t *testing.T) {
	var zero prob.Dist
	for _, d := range []prob.Dist{
		zero, prob.Int(0), prob.Rat(nil), prob.Rat(new(big.Rat)), must(prob.Dice(0, 6)), must(prob.Die(0)),
		must(zero.Add(zero)), must(zero.Repeat(prob.Int(math.MaxInt64))), must(must(prob.Die(6)).Repeat(zero)),
	} {
		got := fmt.Sprint(d, d.Equal(zero), d.CDF(nil), d.Mean(), d.StdDev(), d.Median())
		if want := "{0: 1} true 1/1 0/1 0 0/1"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStdDevOfAHugeVariance(t *testing.T) {
	x, _ := new(big.Rat).SetString("2e200")
	if got := must(must(prob.Die(2)).Mul(prob.Rat(x))).StdDev(); got != 1e200 {
		t.Errorf("StdDev = %g, want 1e200", got)
	}
}

func TestNothingIsShared(t *testing.T) {
	huge, _ := new(big.Rat).SetString("1e30")
	weight := big.NewRat(1, 3)
	d := must(prob.Weighted([]*big.Rat{huge, rat(1)}, []*big.Rat{weight, weight}))
	constant := prob.Rat(huge)
	state := func() string { return fmt.Sprint(d, constant, d.Mean(), d.Variance(), d.CDF(rat(1))) }
	before := state()

	first, tie, second := prob.Compare(d, d)
	all := append(d.Modes(), huge, weight, first, tie, second, d.Min(), d.Max(), d.Mean(), d.Variance(), d.Median(), d.CDF(huge), d.PDF(huge))
	for x, p := range d.All() {
		all = append(all, x, p)
	}
	must(d.Map(func(x *big.Rat) *big.Rat { all = append(all, x); return x }))
	for _, x := range all {
		clear(x.Num().Bits())
		clear(x.Denom().Bits())
	}
	if after := state(); after != before {
		t.Errorf("changed from %s to %s", before, after)
	}
}

func TestConcurrentUse(t *testing.T) {
	d := must(prob.Dice(10, 6))
	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			if d.Median().Cmp(rat(35)) != 0 || d.Mean().Cmp(rat(35)) != 0 {
				t.Error("wrong median or mean")
			}
		})
	}
	wg.Wait()
}

func TestErrors(t *testing.T) {
	d6 := must(prob.Die(6))
	failure := func(_ prob.Dist, err error) error { return err }
	_, quantileErr := d6.Quantile(big.NewRat(3, 2))
	for want, err := range map[string]error{
		"cannot roll -1 dice of 6 sides": failure(prob.Dice(-1, 6)),
		"cannot roll 0 dice of -6 sides": failure(prob.Dice(0, -6)),
		"0 weights for 1 choices":        failure(prob.Mix([]prob.Dist{d6}, nil)),
		"the weight -1 is negative":      failure(prob.Weighted([]*big.Rat{nil}, []*big.Rat{rat(-1)})),
		"no weight is above 0":           failure(prob.Weighted(nil, nil)),
		"cannot repeat -6 times":         failure(d6.Repeat(d6.Neg())),
		"cannot repeat 1/2 times":        failure(d6.Repeat(prob.Rat(big.NewRat(1, 2)))),
		"the function to map is nil":     failure(d6.Map(nil)),
		"no quantile for 3/2":            quantileErr,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestTooLarge(t *testing.T) {
	d6 := must(prob.Die(6))
	for name, build := range map[string]func() (prob.Dist, error){
		"sides":        func() (prob.Dist, error) { return prob.Die(math.MaxInt) },
		"dice":         func() (prob.Dist, error) { return prob.Dice(math.MaxInt, 2) },
		"a million d6": func() (prob.Dist, error) { return prob.Dice(1_000_000, 6) },
		"repeats":      func() (prob.Dist, error) { return d6.Repeat(prob.Int(math.MaxInt64)) },
		"drawn repeats": func() (prob.Dist, error) {
			return d6.Repeat(must(d6.Mul(prob.Int(1_000_000))))
		},
		"quotients": func() (prob.Dist, error) { d := must(prob.Die(100_000)); return d.Div(d) },
		"squares": func() (d prob.Dist, err error) {
			for d = prob.Int(3); err == nil; {
				d, err = d.Mul(d)
			}
			return d, err
		},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := build(); !errors.Is(err, prob.ErrTooLarge) {
				t.Errorf("error = %v, want ErrTooLarge", err)
			}
		})
	}
}

func BenchmarkCDF(b *testing.B) {
	d, x := must(prob.Dice(100, 6)), rat(340)
	for b.Loop() {
		d.CDF(x)
	}
}
