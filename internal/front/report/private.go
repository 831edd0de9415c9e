package report

import (
	"iter"
	"math/big"

	"github.com/dice/dice/internal/private"
	"github.com/dice/dice/runtime"
)

var (
	labelParts      = private.LabelParts.(func(*runtime.Odds) (string, iter.Seq2[string, runtime.Value]))
	meanMarginOf    = private.MeanMargin.(func(*runtime.Odds) (*big.Rat, bool))
	leastOf         = private.Least.(func(*runtime.Odds) (runtime.Value, bool))
	oddsAreChances  = private.OddsAreChances.(func(*runtime.Odds, ...int) bool)
	outputIsAChance = private.OutputIsAChance.(func(runtime.Result, int, ...int) bool)
)
