package table

import (
	"math/big"

	"github.com/dice/dice/internal/core/work"
)

// Quantile returns the index of the first outcome with at least some share at or below it, or
// Len if there is none. Slack is the weight that those before it fall short by, rounded up.
func (t *Table) Quantile(b *work.Budget, share *big.Rat) (at int, slack *big.Int, _ error) {
	size := work.Size(t.den) + work.Size(share.Denom())
	if err := b.Spend(2*work.Div(size, work.Size(share.Denom())) + int64(t.Len())*work.Add(size)); err != nil {
		return 0, nil, err
	}
	slack = new(big.Int).Mul(t.den, share.Num())
	slack.Neg(slack.Div(slack.Neg(slack), share.Denom()))
	for ; at < t.Len() && t.weights[at].Cmp(slack) < 0; at++ {
		slack.Sub(slack, &t.weights[at])
	}
	return at, slack, nil
}
