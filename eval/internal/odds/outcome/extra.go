package outcome

import (
	"math/big"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// WithExtraDice mixes what pool makes of n dice and the extra ones that they bring.
// The order of the dice does not matter, so all that has to be drawn is how many rolls
// explode: n exploding dice are n plain dice that stop and k that explode.
func (a *Algebra) WithExtraDice(x Explosion, n int, reach Reach, pool func(...table.Term) (Dist, error)) (Dist, error) {
	if n == 0 {
		return pool()
	}
	depth, err := a.depth(x, reach)
	if err != nil {
		return Dist{}, err
	}
	if x.ExtraStop == x.Stop && x.ExtraAgain == x.Again {
		return a.withExplosions(x, n, depth, reach, func(k int) (Dist, error) {
			return pool(table.Term{Die: x.Stop, Count: n}, table.Term{Die: x.Again, Count: k})
		})
	}
	reach.Enough = interval.Inf
	// First rolls differ from extra ones, so draw how many of those explode first.
	var first table.Builder
	first.Add(val.Int(0), x.Stop.Den())
	if depth > 0 {
		first.Add(val.Int(1), x.Again.Den())
	}
	exploding, err := a.Repeat(Certain(val.Int(int64(n))), Listed(first.Table(new(big.Int).Add(x.Stop.Den(), x.Again.Den()))))
	if err != nil {
		return exploding, err
	}
	return a.withCount(exploding, func(j int) (Dist, error) {
		return a.withExplosions(x, j, depth-1, reach, func(k int) (Dist, error) {
			return pool(table.Term{Die: x.Stop, Count: n - j}, table.Term{Die: x.Again, Count: j},
				table.Term{Die: x.ExtraStop, Count: j}, table.Term{Die: x.ExtraAgain, Count: k})
		})
	})
}

func (a *Algebra) withCount(counts Dist, next func(int) (Dist, error)) (Dist, error) {
	return a.Bind(counts, func(count val.Value) (Dist, error) {
		n, _ := count.Int64()
		return next(int(n))
	})
}

// withExplosions draws how many rolls of n dice explode. With a depth set, each die is cut
// there. Otherwise it is cheaper to cut their sum.
func (a *Algebra) withExplosions(x Explosion, n, depth int, reach Reach, next func(int) (Dist, error)) (Dist, error) {
	if n == 0 || x.ExtraAgain == nil {
		return next(0)
	}
	dice, times := 1, n
	if reach.Depth == nil {
		dice, times, depth = n, 1, -1
	}
	exact := reach.Depth == nil && reach.Enough <= deepestExact && x.IsComplete()
	if exact {
		depth = int(reach.Enough)
	}
	t, err := a.negativeBinomial(x, dice, depth, reach.Precision)
	if err != nil {
		return Dist{}, err
	}
	if exact {
		explosions, err := a.fill(Listed(t), interval.Every, val.Int(int64(depth)))
		if err != nil {
			return explosions, err
		}
		return a.withCount(explosions, next)
	}
	explosions, err := a.Repeat(Certain(val.Int(int64(times))), Listed(t))
	if err != nil {
		return explosions, err
	}
	return a.withCount(explosions, next)
}

// negativeBinomial returns how many rolls of n dice explode: k has the weight
// C(n+k-1, k) × again^k × stop^n, over all^(n+k). It stops at last, or if that is
// negative, at the precision.
func (a *Algebra) negativeBinomial(x Explosion, n, last, precision int) (*table.Table, error) {
	again, stop := x.Again.Den(), x.Stop.Den()
	all := new(big.Int).Add(again, stop)
	if err := a.Budget.Spend(2 * work.Power(work.Words(all.BitLen()*n))); err != nil {
		return nil, err
	}
	weight, den := new(big.Int).Exp(stop, big.NewInt(int64(n)), nil), new(big.Int).Exp(all, big.NewInt(int64(n)), nil)
	left := new(big.Int).Set(den)
	var weights []big.Int
	var counts []val.Value
	for k := 0; ; k++ {
		counts, weights = append(counts, val.Int(int64(k))), append(weights, big.Int{})
		weights[k].Set(weight)
		left.Sub(left, weight)
		if k == last || last < 0 && left.BitLen()+precision < den.BitLen() {
			break
		}
		weight.Mul(weight, again).Mul(weight, big.NewInt(int64(n+k))).Quo(weight, big.NewInt(int64(k+1)))
		left.Mul(left, all)
		den.Mul(den, all)
		// This pays for bringing the weight to the last denominator too.
		size := work.Size(den)
		if err := a.Budget.Spend(400 + 8*work.Mul(size, work.Size(all)) + work.Mul(size, work.Words(k*all.BitLen()))); err != nil {
			return nil, err
		}
		if err := a.Budget.Fits(8 * size * int64(k)); err != nil {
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
