package crow

import (
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/internal/core/random"
	"github.com/dice/dice/internal/core/val"
)

// maxDice keeps a roll to a fraction of a second, since nothing can cancel it.
const maxDice = 10_000_000

// Roll rolls the groups in order, which is part of the promise that a source gives
// the same rolls for ever. A nil source is math/rand/v2's own generator.
func (s *Sum) Roll(source rand.Source) (val.Value, error) {
	if n, ok := s.dice.Int64(); !ok || n > maxDice {
		return val.Value{}, fmt.Errorf("%w: cannot roll more than %d dice at once", ast.ErrLimit, maxDice)
	}
	if source == nil {
		source = globalSource{}
	}
	stream := random.Stream{Source: source}
	return val.Plus(s.constant, total(s.groups, func(g group) val.Value {
		return val.Times(g.roll(&stream), g.factor)
	})), nil
}

// roll returns the total of the dice, before the factor.
func (g group) roll(stream *random.Stream) val.Value {
	count, _ := g.count.Int64()
	if _, fits := val.MulInt64(count, g.sides); fits {
		plan := random.NewPlan(int(count), uint64(g.sides))
		return val.Int(stream.Sum(&plan))
	}
	sum, side := big.NewInt(count), new(big.Int)
	for range count {
		sum.Add(sum, side.SetUint64(stream.Below(uint64(g.sides))))
	}
	return val.BigInt(sum)
}

type globalSource struct{}

func (globalSource) Uint64() uint64 { return rand.Uint64() }
