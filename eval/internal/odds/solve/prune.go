package solve

import (
	"math"
	"math/big"
)

var certainLoss = big.NewInt(1)

// Cut returns a node from which all the probability leaks away.
func Cut() Node { return Node{Den: certainLoss} }

// Prune cuts as many of the nodes that have steps as it can while losing at most some
// probability, given the visits from [Approximate].
//
// A path is lost where it first comes to a node that is cut, which is no likelier than
// the visits to that node. So it cuts the least visited, while those add up to little
// enough. They are sorted by their binary exponent.
func Prune(nodes []Node, visits []float64, most float64) {
	const exponents = 1100
	rank := func(p float64) int {
		if _, exponent := math.Frexp(p); p > 0 {
			return min(exponent+exponents-2, exponents-1)
		}
		return 0
	}
	var sums [exponents]float64
	for v, p := range visits {
		if len(nodes[v].Next) > 0 {
			sums[rank(p)] += p
		}
	}
	kept := 0
	for lost := sums[0]; lost <= most && kept < exponents-1; lost += sums[kept] {
		kept++
	}
	for v, p := range visits {
		if len(nodes[v].Next) > 0 && rank(p) < kept {
			nodes[v] = Cut()
		}
	}
}
