package table

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/dice/dice/internal/core/val"
)

func TestExamples(t *testing.T) {
	half := New([]val.Value{val.Int(1)}, []big.Int{*big.NewInt(2)}, big.NewInt(4))
	for want, got := range map[string]*Table{
		"{true: 1, of 1}":                Certain(val.Bool(true)),
		"{-1: 1, 0: 1, 1: 1, of 3}":      must(Uniform(nil, -1, 1)),
		"{2: 1, 3: 2, 4: 1, of 4}":       must(Sum(nil, Term{d(2), 2})),
		"{2: 4, of 16}":                  must(Sum(nil, Term{half, 2})),
		"{1: 1, of 2}":                   must(Reduce(nil, half)),
		"{1000000000: 1, of 1}":          must(Sum(nil, Term{d(1), 1e9})),
		"{9223372036854775807: 1, of 1}": must(Uniform(nil, math.MaxInt64, math.MaxInt64)),
	} {
		if got.String() != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	if got := half.Missing(); got.Cmp(big.NewRat(1, 2)) != 0 {
		t.Errorf("Missing = %v, want 1/2", got)
	}
	if got := d(6).Bytes(); got != 472 {
		t.Errorf("Bytes = %d, want 472 on every machine", got)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestBrokenContractsAreErrors(t *testing.T) {
	word, half := Certain(val.Text("hit")), Certain(ratio(1, 2))
	moments := func(t *Table) error {
		_, _, err := t.Moments(nil)
		return err
	}
	for name, c := range map[string]struct{ got, want error }{
		"empty range":       {failure(Uniform(nil, 2, 1)), errEmpty},
		"negative count":    {failure(Sum(nil, Term{d(6), -1})), errCount},
		"fractional repeat": {failure(Repeat(nil, half, d(6))), errCount},
		"negative repeat":   {failure(Repeat(nil, Certain(val.Int(-1)), d(6))), errCount},
		"product":           {failure(Product(nil, word, d(6))), errNotNumbers},
		"max":               {failure(Max(nil, d(6), word)), errNotNumbers},
		"compare":           {failure(Compare(nil, d(6), word)), errNotNumbers},
		"compare sum":       {failure(CompareSum(nil, []Term{{word, 3}}, val.Int(1))), errNotNumbers},
		"compare product":   {failure(CompareProduct(nil, d(6), d(6), val.Bool(true))), errNotNumbers},
		"moments of a text": {moments(word), errNotNumbers},
		"moments of none":   {moments(New(nil, nil, one)), errEmpty},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestBuilder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var u Builder
		want, from := newNaive(weight(t, 300)), anything(t)
		for range between(t, 0, 200) {
			v, w := from(t), oneOf(t, new(big.Int), weight(t, 3), weight(t, 63), weight(t, 200))
			want.add(v, new(big.Int).Set(w))
			u.Add(v, w)
			w.SetInt64(99)
		}
		got := u.Table(want.den)
		u.Add(from(t), weight(t, 70))
		result(t, want, nil)(got, nil)
	})
}

var operations = []func(p, q val.Value) (val.Value, error){val.Add, val.Sub, val.Mul, val.Div, val.Mod}

func TestMapAndCombine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := die(t, 20, oneOf(t, numbers(t), anything(t))), die(t, 6, numbers(t))
		op, c := oneOf(t, operations...), smallInt(t)
		want, err := naiveCombine(naiveOf(x), naiveOf(y), op)
		result(t, want, err)(Combine(nil, x, y, op))
		want, err = naiveCombine(naiveOf(Certain(c)), naiveOf(x), op)
		result(t, want, err)(Map(nil, x, func(v val.Value) (val.Value, error) { return op(c, v) }))
		result(t, want, err)(Combine(nil, Certain(c), x, op))
	})
}

func TestMapSharesWeightsWhenOrderIsKept(t *testing.T) {
	x := d(6)
	if y := must(Map(nil, x, func(v val.Value) (val.Value, error) { return val.Mul(v, v) })); &y.Weights()[0] != &x.Weights()[0] {
		t.Error("the weights were copied")
	}
}

func TestMix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tables, from := make([]*Table, between(t, 1, 5)), oneOf(t, smallInt, anything(t))
		for i := range tables {
			tables[i] = die(t, 12, from)
		}
		parts, den := make([]Part, between(t, 0, 30)), big.NewInt(1)
		for i := range parts {
			parts[i] = Part{oneOf(t, weight(t, 2), new(big.Int), weight(t, 70)), oneOf(t, tables...)}
			den.Add(den, parts[i].Weight)
		}
		check := result(t, naiveMix(parts, den), nil)
		check(Mix(nil, parts, den))
		check(Mix(nil, parts, den)) // the parts were not changed
	})
}

func TestMixOfManyDifferentTables(t *testing.T) {
	parts := make([]Part, 2*maxGroups)
	for i := range parts {
		parts[i] = Part{one, d(int64(smallPart + 1 + i%2))}
	}
	half := big.NewInt(maxGroups)
	want := naiveMix([]Part{{half, parts[0].Table}, {half, parts[1].Table}}, big.NewInt(2*maxGroups))
	result(t, want, nil)(Mix(nil, parts, big.NewInt(2*maxGroups)))
}

func TestProduct(t *testing.T) {
	sieved := counted(t)
	rapid.Check(t, func(t *rapid.T) {
		wide := func(t *rapid.T) val.Value { return val.Int(between(t, -900, 900)) }
		from := oneOf(t, wide, smallInt, numbers(t))
		x, y := die(t, 10, from), die(t, 30, from)
		want := must(naiveCombine(naiveOf(x), naiveOf(y), val.Mul))
		result(t, want, nil)(Product(nil, x, y))
		if s, ok := newSieve(x, y); ok && s.windows() < 1000 {
			result(t, want, nil)(s.run(nil))
			*sieved++
		}
		c := threshold(t, want)
		split(t, want, c)(CompareProduct(nil, x, y, c))
	})
}

func TestMinMaxAndCompare(t *testing.T) {
	pick := func(sign int) func(p, q val.Value) (val.Value, error) {
		return func(p, q val.Value) (val.Value, error) {
			if p.Rat().Cmp(q.Rat()) == sign {
				return p, nil
			}
			return q, nil
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		from := numbers(t)
		x, y := die(t, 10, from), die(t, 10, from)
		result(t, must(naiveCombine(naiveOf(x), naiveOf(y), pick(-1))), nil)(Min(nil, x, y))
		result(t, must(naiveCombine(naiveOf(x), naiveOf(y), pick(1))), nil)(Max(nil, x, y))
		split(t, must(naiveCombine(naiveOf(x), naiveOf(y), val.Sub)), val.Int(0))(Compare(nil, x, y))
	})
}

func TestReduce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, scale := naiveOf(die(t, 6, anything(t))), weight(t, oneOf[uint](t, 0, 5, 150))
		shared := new(big.Int).Set(x.den)
		for _, o := range x.outcomes {
			shared.GCD(nil, nil, shared, o.weight)
		}
		scaled, want := newNaive(times(x.den, scale)), newNaive(new(big.Int).Quo(x.den, shared))
		for _, o := range x.outcomes {
			scaled.add(o.value, times(o.weight, scale))
			want.add(o.value, new(big.Int).Quo(o.weight, shared))
		}
		result(t, want, nil)(Reduce(nil, scaled.table()))
	})
}

func TestMoments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := die(t, 12, numbers(t))
		if x.Len() == 0 {
			return
		}
		average := func(f func(v *big.Rat) *big.Rat) *big.Rat {
			sum := new(big.Rat)
			for i, v := range x.Values() {
				chance := new(big.Rat).SetFrac(&x.Weights()[i], x.Mass())
				sum.Add(sum, chance.Mul(chance, f(v.Rat())))
			}
			return sum
		}
		wantMean := average(func(v *big.Rat) *big.Rat { return v })
		wantVariance := average(func(v *big.Rat) *big.Rat {
			distance := new(big.Rat).Sub(v, wantMean)
			return distance.Mul(distance, distance)
		})
		mean, variance, err := x.Moments(nil)
		if err != nil || mean.String() != wantMean.String() || variance.String() != wantVariance.String() {
			t.Fatalf("got %v, %v, %v; want %v, %v", mean, variance, err, wantMean, wantVariance)
		}
	})
}

// randomInt returns a number of exactly so many bits.
func randomInt(r *rand.Rand, bits int) *big.Int {
	bytes := make([]byte, bits/8+1)
	for i := range bytes {
		bytes[i] = byte(r.Uint32())
	}
	bytes[0] |= 0x80
	x := new(big.Int).SetBytes(bytes)
	return x.Rsh(x, uint(8*len(bytes)-bits))
}

func TestGCDOfHugeNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, bits := range [][3]int{{90_000, 90_000, 10}, {120_000, 70_000, 500}, {3000, 3000, 80_000}, {1, 1, 70_000}} {
		shared := randomInt(r, bits[2])
		x, y := times(randomInt(r, bits[0]), shared), times(randomInt(r, bits[1]), shared)
		if got, want := must(gcd(nil, x, y)), new(big.Int).GCD(nil, nil, x, y); got.Cmp(want) != 0 {
			t.Errorf("sizes %v: got %d bits, want %d", bits, got.BitLen(), want.BitLen())
		}
	}
}
