package normal

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/rule"
)

// checkConditions spells out the check of each condition that might be no boolean. That
// also keeps its place for the error, wherever its value comes from.
func (n *normaliser) checkConditions() error {
	check := func(x *ir.Expr) {
		if !n.Facts.Of(*x).Is(facts.Bool) {
			*x = &ir.Apply{At: (*x).Pos(), Fn: rule.Condition, Args: []ir.Expr{*x}}
		}
	}
	checkTests := func(tests ...*ir.Test) {
		for _, test := range tests {
			check(&test.Cond)
		}
	}
	ir.Reach(n.Main, func(node ir.Node) {
		n.work += nodeWork / 4
		switch node := node.(type) {
		case *ir.If:
			for i := range node.Arms {
				check(&node.Arms[i].Cond)
			}
		case *ir.Loop:
			check(&node.Cond)
		case *ir.Given:
			check(&node.Cond)
		case *ir.Logic:
			for i := range node.Operands {
				check(&node.Operands[i])
			}
		case *ir.Filter:
			checkTests(node.Test)
		case *ir.Dice:
			checkTests(node.Tests()...)
		case *ir.Group:
			checkTests(node.Tests()...)
		}
	})
	return nil
}
