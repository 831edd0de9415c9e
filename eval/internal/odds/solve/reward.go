package solve

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// A walk may collect a reward at each visit to a node. Over the walks that are leaving
// node v, let x₀(v) count the visits, x₁(v) add up the reward so far, and x₂(v) its
// square. If v gives r, and y(v) is what arrives there, y(v) = Σ x(u)·P(u→v), then
//
//	x₁(v) = y₁(v) + x₀(v)·E[r]
//	x₂(v) = y₂(v) + 2·y₁(v)·E[r] + x₀(v)·E[r²]
//
// Each is the equation of the visits to a chain that is entered at v with the mass of
// the later terms. So all three are solved alike, and a total that has no bound needs no
// states of its own.

// A Reward is what one total gains at some nodes.
type Reward struct {
	Means   []*big.Rat
	Squares []*big.Rat // the means of the square, or nil if only the mean is wanted
}

// A Vector is whole numbers over one denominator.
type Vector struct {
	Nums []big.Int
	Den  *big.Int
}

// At returns one of the numbers. The zero Vector gives nil for both its parts.
func (x Vector) At(i int) (fraction struct{ Num, Den *big.Int }) {
	if x.Den != nil {
		fraction.Num, fraction.Den = &x.Nums[i], x.Den
	}
	return fraction
}

// Sums is a total and its square, each summed over the walks that come to each end.
type Sums struct{ Total, Square Vector }

// Collect returns the probability of each end, and the sums of some rewards that are
// given at the paying nodes. No step leads to node 0, and it pays nothing.
func Collect(b *work.Budget, nodes []Node, ends, paying []int32, rewards []Reward) (Vector, []Sums, error) {
	c := collector{budget: b, nodes: slices.Clone(nodes), ends: ends, paying: paying}
	chances, visits := c.split(c.visits(slices.Concat(ends, paying)))
	c.allEnd = c.err == nil && len(ends) == 1 && chances.Nums[0].Cmp(chances.Den) == 0
	sums := make([]Sums, len(rewards))
	for i, r := range rewards {
		first := c.times(visits, r.Means, 1)
		if r.Squares == nil {
			sums[i].Total = c.atEnds(first)
			continue
		}
		total, soFar := c.split(c.spread(first, slices.Concat(ends, paying)))
		arriving := c.plus(soFar, first, -1)
		sums[i] = Sums{total, c.atEnds(c.plus(c.times(arriving, r.Means, 2), c.times(visits, r.Squares, 1), 1))}
	}
	return chances, sums, c.err
}

// A collector does arithmetic on vectors. After an error it gives zeros.
type collector struct {
	budget       *work.Budget
	nodes        []Node
	ends, paying []int32
	allEnd       bool // every walk comes to the one end
	err          error
}

func zeros(n int) Vector { return Vector{make([]big.Int, n), big.NewInt(1)} }

// pays reports whether the budget allows for so many products of numbers of two sizes.
func (c *collector) pays(count int, m, n int64) bool {
	if c.err == nil {
		c.err = c.budget.Fits(work.Units(work.Bytes(float64(count), m+n)))
	}
	if c.err == nil {
		c.err = c.budget.Spend(int64(count) * (work.Call + work.Alloc(m+n) + work.Mul(m, n)))
	}
	return c.err == nil
}

func (x Vector) size() int64 {
	size := work.Size(x.Den)
	for i := range x.Nums {
		size = max(size, work.Size(&x.Nums[i]))
	}
	return size
}

func (c *collector) visits(wanted []int32) (x Vector) {
	if c.err == nil {
		x.Nums, x.Den, c.err = Visits(c.budget, c.nodes, wanted)
	}
	if c.err != nil {
		return zeros(len(wanted))
	}
	return x
}

// split returns the parts of a vector that are for the ends and for the paying nodes.
func (c *collector) split(x Vector) (ends, paying Vector) {
	return Vector{x.Nums[:len(c.ends)], x.Den}, Vector{x.Nums[len(c.ends):], x.Den}
}

// times multiplies each number of x by its factor, and by scale.
func (c *collector) times(x Vector, factors []*big.Rat, scale int64) Vector {
	product, common := zeros(len(x.Nums)), big.NewInt(1)
	var g big.Int
	for _, f := range factors {
		if !f.IsInt() && c.pays(8, work.Size(common), work.Size(f.Denom())) {
			common.Mul(common.Quo(common, g.GCD(nil, nil, common, f.Denom())), f.Denom())
		}
	}
	size, by := x.size(), big.NewInt(scale)
	for i, f := range factors {
		if c.pays(2, size, work.Size(common)+work.Size(f.Num())) {
			g.Quo(common, f.Denom())
			product.Nums[i].Mul(&x.Nums[i], g.Mul(g.Mul(&g, f.Num()), by))
		}
	}
	product.Den.Mul(x.Den, common)
	return product
}

// plus returns x + sign × y.
func (c *collector) plus(x, y Vector, sign int64) Vector {
	sum := zeros(len(x.Nums))
	if !c.pays(2*len(x.Nums)+8, x.size(), y.size()) {
		return sum
	}
	var g, forX, forY big.Int
	g.GCD(nil, nil, x.Den, y.Den)
	forX.Quo(y.Den, &g)
	forY.Mul(forY.Quo(x.Den, &g), big.NewInt(sign))
	for i := range sum.Nums {
		sum.Nums[i].Add(sum.Nums[i].Mul(&x.Nums[i], &forX), g.Mul(&y.Nums[i], &forY))
	}
	sum.Den.Mul(x.Den, &forX)
	return sum
}

// spread returns what comes to the wanted nodes, of masses that enter at the paying
// ones. A chain has no negative weights, so those masses are spread apart.
func (c *collector) spread(masses Vector, wanted []int32) Vector {
	x := zeros(len(wanted))
	for _, sign := range []int{1, -1} {
		entry := Node{Den: big.NewInt(1)}
		for i, v := range c.paying {
			if masses.Nums[i].Sign() == sign {
				entry.Next = append(entry.Next, v)
				entry.Weights = append(entry.Weights, *new(big.Int).Abs(&masses.Nums[i]))
			}
		}
		if entry.Next != nil {
			c.nodes[0] = entry
			x = c.plus(x, c.visits(wanted), int64(sign))
		}
	}
	x.Den.Mul(x.Den, masses.Den)
	return x
}

// atEnds is spread for the ends alone.
func (c *collector) atEnds(masses Vector) Vector {
	if !c.allEnd {
		return c.spread(masses, c.ends)
	}
	sum := Vector{make([]big.Int, 1), masses.Den}
	for i := range masses.Nums {
		sum.Nums[0].Add(&sum.Nums[0], &masses.Nums[i])
	}
	return sum
}
