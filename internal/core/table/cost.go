package table

import (
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

const (
	// outcomeCost is the work of writing an outcome to a new table, apart from
	// the digits of its weight.
	outcomeCost = 30

	// callCost is the work of taking in one more table, however small.
	callCost = 600

	// objectCost is the work of making a value that allocates.
	objectCost = 300
)

// pay spends the units, if the bytes fit.
func pay(b *work.Budget, units int64, bytes float64) error {
	if err := work.Admit(b, 0, bytes); err != nil {
		return err
	}
	return b.Spend(units)
}

// tableBytes returns the memory of a table of n weights of the given size,
// apart from what its values refer to.
func tableBytes(n float64, size int64) float64 { return 96 + 16*n + work.Bytes(n+1, size) }

// A profile is what the cost of working with some values depends on. That of
// machine integers and booleans is zero.
type profile struct {
	bytes     int64 // that all the values refer to
	size      int64 // of the largest that refers to any, in words
	fractions bool
}

func profileOf(values ...val.Value) profile {
	var p profile
	for _, v := range values {
		p.include(v)
	}
	return p
}

func (p *profile) include(v val.Value) {
	if _, ok := v.Int64(); !ok {
		p.includeOther(v)
	}
}

func (p *profile) includeOther(v val.Value) {
	p.bytes += 3 * v.Bytes() / 2 // small objects take more than they hold, and leave garbage
	switch {
	case v.Kind() != val.KindNumber:
		p.size = max(p.size, v.Bytes()/8)
	case v.Bytes() > 0:
		p.size = max(p.size, int64(v.Bits())/64+1)
		fallthrough
	default:
		p.fractions = p.fractions || !v.IsWhole()
	}
}

func (p profile) with(q profile) profile {
	return profile{p.bytes + q.bytes, max(p.size, q.size), p.fractions || q.fractions}
}

// orderCost returns the work of comparing two of the values.
func (p profile) orderCost() int64 {
	switch {
	case !p.fractions:
		return 8 + p.size
	case p.size == 0:
		return 20
	default:
		return 200 + 2*work.Mul(p.size, p.size)
	}
}

// addCost returns the work of adding two of the values. A fraction needs a gcd.
func (p profile) addCost() int64 {
	switch {
	case p.size == 0 && !p.fractions:
		return 8
	case p.size == 0:
		return 80
	case !p.fractions:
		return objectCost + 4*p.size
	default:
		return 2*objectCost + work.GCD(2*p.size, 2*p.size)
	}
}

// mulCost returns the work of multiplying or dividing two of the numbers.
func (p profile) mulCost() int64 {
	if p.size == 0 {
		return p.addCost()
	}
	return p.addCost() + work.Mul(p.size, p.size)
}

// madeCost returns the work of having made v, beyond that of its operands.
func madeCost(v val.Value) int64 {
	if v.Bytes() == 0 {
		return 0
	}
	return objectCost + v.Bytes()/4
}
