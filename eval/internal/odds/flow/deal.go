package flow

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
)

// To take cards out of a pool, one must know which are equal, and that demands all of both.
// But cards that were just dealt from a deck are sure to be in it. Then taking them out
// commutes with lumping, and a deck needs no more kinds of card than the program asks for.

// findDeals returns the draws and the calls of without in each card = draw(n, deck) that is
// followed by without(deck, card), with neither of them assigned in between.
func findDeals(g *Graph, sources []ir.Expr) map[ir.Expr]bool {
	const farthest = 8
	deals, joins := map[ir.Expr]bool{}, map[int]bool{}
	for _, in := range g.Code {
		joins[in.Target] = true
	}
	for pc, source := range sources {
		draw, ok := source.(*ir.Draw)
		if !ok || g.Code[pc].Op != Assign {
			continue
		}
		deck, card := readBy(draw.X), g.Vars[g.Code[pc].Store.Slot]
		for next := pc + 1; deck != nil && deck != card && next <= pc+farthest && g.Code[next].Op == Assign && !joins[next]; next++ {
			if without, ok := sources[next].(*ir.Apply); ok && without.Fn == rule.Without && readBy(without.Args[0]) == deck && readBy(without.Args[1]) == card {
				deals[draw], deals[without] = true, true
			}
			if v := g.Vars[g.Code[next].Store.Slot]; v == deck || v == card {
				break
			}
		}
	}
	return deals
}

// readBy returns the variable that is all of a pool, or nil.
func readBy(x ir.Expr) *ir.Var {
	if union, ok := x.(*ir.Apply); ok && union.Fn == rule.Union && len(union.Args) == 1 {
		x = union.Args[0]
	}
	if read, ok := x.(*ir.Read); ok {
		return read.Var
	}
	return nil
}

// ofWithout is for without(p, q). Unless q was dealt from p, the faces that q can show must
// be told apart.
func (b *builder) ofWithout(x *ir.Apply, d *Demand) []*Demand {
	if b.deals[x] {
		return []*Demand{d, d}
	}
	return []*Demand{faces(both(d.face(), comparedWith(rule.Eq, b.Facts.Of(x.Args[1]).Item()))), All}
}
