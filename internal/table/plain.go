package table

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/val"
	"github.com/dice/dice/internal/work"
)

// Certain returns the table whose only outcome is v.
func Certain(v val.Value) *Table {
	return New([]val.Value{v}, []big.Int{*big.NewInt(1)}, big.NewInt(1))
}

// Uniform returns the whole numbers from low to high, equally likely.
func Uniform(b *work.Budget, low, high int64) (*Table, error) {
	n := float64(uint64(high-low)) + 1
	if err := b.Fits(work.Units(48 * n)); err != nil {
		return nil, err
	}
	if err := b.Spend(work.Units(20 * n)); err != nil {
		return nil, err
	}
	values, weights, one := make([]val.Value, int(n)), make([]big.Int, int(n)), []big.Word{1}
	for i := range values {
		values[i] = val.Int(low + int64(i))
		weights[i].SetBits(one)
	}
	return New(values, weights, big.NewInt(int64(n))), nil
}

// A Builder gathers outcomes in any order. The zero Builder is empty.
type Builder struct {
	index   val.Index
	weights []big.Int
}

// Add adds w, which it does not keep, to the weight of v.
func (u *Builder) Add(v val.Value, w *big.Int) {
	if w.Sign() == 0 {
		return
	}
	i, added := u.index.Add(v)
	if added {
		u.weights = append(u.weights, big.Int{})
	}
	u.weights[i].Add(&u.weights[i], w)
}

// Len returns the number of different outcomes so far.
func (u *Builder) Len() int { return u.index.Len() }

// Table returns the outcomes over den, which it keeps.
func (u *Builder) Table(den *big.Int) *Table {
	order := make([]int, u.Len())
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return val.Order(u.index.Row(i)[0], u.index.Row(j)[0]) })
	values, weights := make([]val.Value, len(order)), make([]big.Int, len(order))
	for at, i := range order {
		values[at] = u.index.Row(i)[0]
		weights[at].Set(&u.weights[i])
	}
	return New(values, weights, den)
}

// Map returns the distribution of f(t).
func Map(b *work.Budget, t *Table, f func(val.Value) (val.Value, error)) (*Table, error) {
	return Combine(b, t, Certain(val.Int(0)), func(v, _ val.Value) (val.Value, error) { return f(v) })
}

// Combine returns the distribution of f(x, y).
func Combine(b *work.Budget, x, y *Table, f func(x, y val.Value) (val.Value, error)) (*Table, error) {
	var u Builder
	var w big.Int
	each := 60 + work.Words(x.den.BitLen())*work.Words(y.den.BitLen())
	if err := b.Afford(work.Units(float64(each) * float64(x.Len()) * float64(y.Len()))); err != nil {
		return nil, err
	}
	for i, p := range x.values {
		if err := b.Spend(each * int64(y.Len())); err != nil {
			return nil, err
		}
		for j, q := range y.values {
			v, err := f(p, q)
			if err != nil {
				return nil, err
			}
			u.Add(v, w.Mul(&x.weights[i], &y.weights[j]))
		}
	}
	return u.Table(new(big.Int).Mul(x.den, y.den)), nil
}

// A Part is one branch of a mixture.
type Part struct {
	Weight *big.Int
	Table  *Table
}

// Mix returns the mixture in which each part has probability Weight/den.
func Mix(b *work.Budget, parts []Part, den *big.Int) (*Table, error) {
	lcm := big.NewInt(1)
	var g, w big.Int
	for _, p := range parts {
		g.GCD(nil, nil, lcm, p.Table.den)
		lcm.Mul(lcm, g.Quo(p.Table.den, &g))
	}
	var u Builder
	for _, p := range parts {
		if err := b.Spend(100 * int64(p.Table.Len())); err != nil {
			return nil, err
		}
		g.Mul(g.Quo(lcm, p.Table.den), p.Weight)
		for i, v := range p.Table.values {
			u.Add(v, w.Mul(&g, &p.Table.weights[i]))
		}
	}
	return u.Table(lcm.Mul(lcm, den)), nil
}

// A Term is Count independent draws from Die.
type Term struct {
	Die   *Table
	Count int
}

// Sum returns the distribution of the total of all the draws.
func Sum(b *work.Budget, terms ...Term) (*Table, error) {
	sum := Certain(val.Int(0))
	for _, term := range terms {
		for range term.Count {
			var err error
			if sum, err = Combine(b, sum, term.Die, val.Add); err != nil {
				return nil, err
			}
		}
	}
	return sum, nil
}

// Repeat returns the total of a random number of draws from die.
func Repeat(b *work.Budget, counts, die *Table) (*Table, error) {
	parts := make([]Part, counts.Len())
	for i, v := range counts.values {
		n, _ := v.Int64()
		sum, err := Sum(b, Term{die, int(n)})
		if err != nil {
			return nil, err
		}
		parts[i] = Part{&counts.weights[i], sum}
	}
	return Mix(b, parts, counts.den)
}

// Product returns the distribution of x*y, for numbers.
func Product(b *work.Budget, x, y *Table) (*Table, error) { return Combine(b, x, y, val.Mul) }

// Min returns the distribution of the lesser of x and y, for numbers.
func Min(b *work.Budget, x, y *Table) (*Table, error) {
	return Combine(b, x, y, func(p, q val.Value) (val.Value, error) {
		return slices.MinFunc([]val.Value{p, q}, val.Order), nil
	})
}

// Max returns the distribution of the greater of x and y, for numbers.
func Max(b *work.Budget, x, y *Table) (*Table, error) {
	return Combine(b, x, y, func(p, q val.Value) (val.Value, error) {
		return slices.MaxFunc([]val.Value{p, q}, val.Order), nil
	})
}

// A Split is the weights, over Den, of the three results of a comparison.
type Split struct{ Less, Equal, Greater, Den *big.Int }

// Compare compares x with y, for numbers.
func Compare(b *work.Budget, x, y *Table) (Split, error) {
	t, err := Combine(b, x, y, func(p, q val.Value) (val.Value, error) { return val.Int(int64(val.Order(p, q))), nil })
	if err != nil {
		return Split{}, err
	}
	parts := [3]*big.Int{new(big.Int), new(big.Int), new(big.Int)}
	for i, v := range t.values {
		parts[val.Sign(v)+1].Set(&t.weights[i])
	}
	return Split{parts[0], parts[1], parts[2], t.den}, nil
}

// CompareSum compares the Sum of terms with c, for numbers.
func CompareSum(b *work.Budget, terms []Term, c val.Value) (Split, error) {
	t, err := Sum(b, terms...)
	if err != nil {
		return Split{}, err
	}
	return Compare(b, t, Certain(c))
}

// CompareProduct compares x*y with c, for numbers.
func CompareProduct(b *work.Budget, x, y *Table, c val.Value) (Split, error) {
	t, err := Product(b, x, y)
	if err != nil {
		return Split{}, err
	}
	return Compare(b, t, Certain(c))
}

// Reduce returns t over its lowest common denominator.
func Reduce(b *work.Budget, t *Table) (*Table, error) {
	if err := b.Spend(t.Bytes()); err != nil {
		return nil, err
	}
	g := new(big.Int).Set(t.den)
	for i := range t.weights {
		if g.GCD(nil, nil, g, &t.weights[i]).BitLen() == 1 {
			return t, nil
		}
	}
	weights := make([]big.Int, t.Len())
	for i := range weights {
		weights[i].Quo(&t.weights[i], g)
	}
	return New(t.values, weights, g.Quo(t.den, g)), nil
}

// Numeric reports whether every outcome is a number.
func (t *Table) Numeric() bool { return t.Len() == 0 || t.values[t.Len()-1].Kind() == val.KindNumber }

// Mass returns the sum of the weights.
func (t *Table) Mass() *big.Int {
	mass := new(big.Int)
	for i := range t.weights {
		mass.Add(mass, &t.weights[i])
	}
	return mass
}

// Missing returns the probability of the paths that were not followed.
func (t *Table) Missing() *big.Rat {
	return new(big.Rat).SetFrac(new(big.Int).Sub(t.den, t.Mass()), t.den)
}

// Bytes returns the memory that t takes.
func (t *Table) Bytes() int64 { return 96 + int64(t.Len())*(48+8*work.Words(t.den.BitLen())) }

// Moments returns the mean and variance of what was followed.
func (t *Table) Moments(b *work.Budget) (mean, variance *big.Rat, err error) {
	if err := b.Spend(10 * t.Bytes()); err != nil {
		return nil, nil, err
	}
	mean, variance = new(big.Rat), new(big.Rat)
	for i, v := range t.values {
		term := new(big.Rat).SetInt(&t.weights[i])
		mean.Add(mean, term.Mul(term, v.Rat()))
		variance.Add(variance, term.Mul(term, v.Rat()))
	}
	mass := new(big.Rat).SetInt(t.Mass())
	mean.Quo(mean, mass)
	variance.Quo(variance, mass)
	return mean, variance.Sub(variance, mass.Mul(mean, mean)), nil
}
