package odds

import (
	"math/big"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// A chain is one die with its explosions: some rolls that explode, and then one
// that stops. Each table is conditional on its roll exploding or stopping, and its
// denominator is the weight of that. A die that cannot explode has only stop.
type chain struct {
	stop, burst           *table.Table // the first roll
	extraStop, extraBurst *table.Table // later ones; with !o there is no extraBurst
}

func (c *chain) tables() []**table.Table {
	return []**table.Table{&c.stop, &c.burst, &c.extraStop, &c.extraBurst}
}

func (c *chain) isNumeric() bool {
	for _, t := range c.tables() {
		if *t != nil && !(*t).Numeric() {
			return false
		}
	}
	return true
}

// chainOf applies the term's explosion and clamps to a die.
func (th *throw) chainOf(die *table.Table) (c *chain, err error) {
	if c = (&chain{stop: die}); th.Burst != nil {
		if c, err = th.exploded(die); err != nil {
			return nil, err
		}
		if th.Burst.Compound {
			total, err := th.chainTotal(c)
			if err != nil {
				return nil, th.Burst.Error(err)
			}
			c = &chain{stop: total}
		}
	}
	if th.Clamps == nil {
		return c, nil
	}
	return th.mapChain(c, func(face val.Value) (val.Value, error) { return th.Clamp(&th.meter, &th.s, face) })
}

func (th *throw) exploded(die *table.Table) (*chain, error) {
	burst, stop, err := th.partition(die, func(face val.Value) (bool, error) {
		if th.bursts == nil {
			return val.Same(face, th.Top(&th.s)), nil
		}
		return th.matches(th.f, th.bursts, face)
	})
	switch {
	case err != nil || burst.Len() == 0:
		return &chain{stop: die}, err
	case stop.Den().Sign() == 0 && !th.Burst.Once:
		return nil, th.Burst.Error(rule.ErrEndlessExplosion)
	}
	extra := &chain{extraStop: stop, extraBurst: burst}
	if th.Burst.Once {
		extra = &chain{extraStop: die}
	}
	if extra, err = th.mapChain(extra, func(face val.Value) (val.Value, error) { return th.Burst.Extra(&th.meter, face) }); err != nil {
		return nil, err
	}
	extra.stop, extra.burst = stop, burst
	return th.mapChain(extra, func(face val.Value) (val.Value, error) { return face, nil })
}

// mapChain maps every face of a chain.
func (th *throw) mapChain(c *chain, image func(val.Value) (val.Value, error)) (*chain, error) {
	mapped := *c
	for _, t := range mapped.tables() {
		if *t == nil || (*t).Len() == 0 {
			continue
		}
		r, err := tabled(table.Map(th.Budget, *t, image))
		if err == nil {
			*t, err = th.die(r, th.Lone)
		}
		if err != nil {
			return nil, err
		}
	}
	return &mapped, nil
}

// depth returns how many extra rolls of each chain are followed: the fewest that
// leave count × p^(depth+1) within the precision, where p is the chance to explode.
func (th *throw) depth(c *chain) (int, error) {
	switch {
	case th.Depth != nil && c.extraBurst == nil:
		return min(*th.Depth, 1), nil
	case th.Depth != nil:
		return *th.Depth, nil
	case c.extraBurst == nil:
		return 1, nil
	}
	burst, all := c.burst.Den(), new(big.Int).Add(c.burst.Den(), c.stop.Den())
	left, den := new(big.Int).Lsh(big.NewInt(int64(th.s.Count)), uint(th.precision)), big.NewInt(1)
	for depth := 0; ; depth++ {
		if left.Mul(left, burst).Cmp(den.Mul(den, all)) <= 0 {
			return depth, nil
		}
		if err := th.affordChain(c, depth); err != nil {
			return 0, err
		}
		if err := th.Budget.Spend(100 + 2*work.Words(den.BitLen())*work.Words(all.BitLen())); err != nil {
			return 0, err
		}
	}
}

// affordChain fails if chainTotal has no hope at this depth: each of its steps
// handles a table that grows in both length and width.
func (th *throw) affordChain(c *chain, depth int) error {
	d, width := float64(depth), float64(c.burst.Den().BitLen()+c.stop.Den().BitLen())
	return th.Budget.Afford(work.Units(d * d * float64(c.burst.Len()) * (100 + d*width/64) / 3))
}

// chainTotal returns the total of one chain. From the last roll that is followed
// back to the first, a chain is a roll that stops, or one that explodes plus a
// shorter chain.
func (th *throw) chainTotal(c *chain) (*table.Table, error) {
	if c.burst == nil {
		return c.stop, nil
	}
	depth, err := th.depth(c)
	if err == nil {
		err = th.affordChain(c, depth)
	}
	if err != nil {
		return nil, err
	}
	rest := unfollowed()
	for roll := depth; roll >= 0; roll-- {
		stop, burst := c.extraStop, c.extraBurst
		if roll == 0 {
			stop, burst = c.stop, c.burst
		}
		if burst == nil {
			rest = result{d: &dist{table: stop}}
			continue
		}
		longer, err := th.operate(rule.Add, result{d: &dist{table: burst}}, rest)
		var t *table.Table
		if err == nil {
			t, err = th.table(longer)
		}
		if err == nil {
			rest, err = tabled(th.burstOrStop(stop, burst.Den(), t))
		}
		if err != nil {
			return nil, err
		}
	}
	total, err := th.die(rest, false)
	if err == nil {
		th.chainFloor(c, depth, total)
	}
	return total, err
}

// burstOrStop is branch for a second table that is over a multiple of its weight,
// as a sum with an exploding roll is. The weight cancels.
func (th *throw) burstOrStop(stop *table.Table, weight *big.Int, longer *table.Table) (*table.Table, error) {
	all := new(big.Int).Add(stop.Den(), weight)
	if longer.Len() == 0 {
		return table.New(stop.Values(), stop.Weights(), all), nil
	}
	rest := new(big.Int).Quo(longer.Den(), weight)
	t, err := th.branch(stop, big.NewInt(1), table.New(longer.Values(), longer.Weights(), rest))
	if err != nil {
		return nil, err
	}
	return table.New(t.Values(), t.Weights(), all.Mul(all, rest)), nil
}

// pools returns the pool of n chains, as a mixture of pools of plain dice. The
// order of the dice does not matter, so all that has to be drawn is how many rolls
// explode: n chains are n dice that stop and k that explode.
func (th *throw) pools(c *chain, n int) (result, error) {
	if c.burst == nil || n == 0 {
		return th.poolOf(part{n, c.stop})
	}
	depth, err := th.depth(c)
	if err != nil {
		return result{}, err
	}
	if c.extraStop == c.stop && c.extraBurst == c.burst {
		bursts, err := th.explosions(c, n, depth)
		if err != nil {
			return bursts, err
		}
		return th.bindCount(bursts, func(k int) (result, error) { return th.poolOf(part{n, c.stop}, part{k, c.burst}) })
	}
	// First rolls differ from extra ones, so draw how many of those explode first.
	var first table.Builder
	first.Add(val.Int(0), c.stop.Den())
	if depth > 0 {
		first.Add(val.Int(1), c.burst.Den())
	}
	exploding, err := tabled(table.Sum(th.Budget, table.Term{Die: first.Table(new(big.Int).Add(c.stop.Den(), c.burst.Den())), Count: n}))
	if err != nil {
		return exploding, err
	}
	return th.bindCount(exploding, func(j int) (_ result, err error) {
		bursts := certain(val.Int(0))
		if c.extraBurst != nil && j > 0 {
			if bursts, err = th.explosions(c, j, depth-1); err != nil {
				return bursts, err
			}
		}
		return th.bindCount(bursts, func(k int) (result, error) {
			return th.poolOf(part{n - j, c.stop}, part{j, c.burst}, part{j, c.extraStop}, part{k, c.extraBurst})
		})
	})
}

func (th *throw) bindCount(counts result, next func(int) (result, error)) (result, error) {
	return th.bind(counts, func(count val.Value) (result, error) {
		n, _ := count.Int64()
		return next(int(n))
	})
}

// explosions returns how many rolls of n chains explode. With a depth set, each chain
// is cut there. Otherwise it is cheaper to cut their sum, which is negative
// binomial: k has the weight C(n+k-1, k) × burst^k × stop^n, over all^(n+k).
func (th *throw) explosions(c *chain, n, depth int) (result, error) {
	if th.Depth == nil {
		return tabled(th.negativeBinomial(c, n, -1))
	}
	one, err := th.negativeBinomial(c, 1, depth)
	if err != nil {
		return result{}, err
	}
	return sumOf(one, n), nil
}

// negativeBinomial stops at last, or if that is negative, at the precision.
func (th *throw) negativeBinomial(c *chain, n, last int) (*table.Table, error) {
	burst, stop := c.burst.Den(), c.stop.Den()
	all := new(big.Int).Add(burst, stop)
	if err := th.spend(powerCost(all, n)); err != nil {
		return nil, err
	}
	weight, den := new(big.Int).Exp(stop, big.NewInt(int64(n)), nil), new(big.Int).Exp(all, big.NewInt(int64(n)), nil)
	left := new(big.Int).Set(den)
	var weights []big.Int
	var counts []val.Value
	for k := 0; ; k++ {
		counts, weights = append(counts, val.Int(int64(k))), append(weights, big.Int{})
		weights[k].Set(weight)
		if left.Sub(left, weight); k == last || last < 0 && left.BitLen()+th.precision < den.BitLen() {
			break
		}
		weight.Mul(weight, burst).Mul(weight, big.NewInt(int64(n+k))).Quo(weight, big.NewInt(int64(k+1)))
		left.Mul(left, all)
		den.Mul(den, all)
		// This pays for bringing the weight to the last denominator too.
		words := work.Words(den.BitLen())
		if err := th.Budget.Spend(400 + words*(8*work.Words(all.BitLen())+int64(k)*work.Words(all.BitLen())/8)); err != nil {
			return nil, err
		}
		if err := th.Budget.Fits(8 * words * int64(k)); err != nil {
			return nil, err
		}
	}
	scale := big.NewInt(1)
	for k := len(weights) - 1; k >= 0; k-- {
		weights[k].Mul(&weights[k], scale)
		scale.Mul(scale, all)
	}
	return table.New(counts, weights, den), nil
}

// powerCost is a bound on the work of base^n, by schoolbook multiplication.
func powerCost(base *big.Int, n int) float64 {
	words := float64(base.BitLen()) * float64(n) / 64
	return words * words
}
