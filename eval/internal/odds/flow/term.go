package flow

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
)

func (b *builder) dice(x *Expr, d *ir.Dice, total *ir.Total) {
	x.Node, x.Term = d, &Term{Total: total, Rerolls: make([]*Lambda, len(d.Rerolls))}
	x.Cost, x.Rolls, x.Unbounded = x.Cost+8, true, d.Explosion != nil && !d.Explosion.Once
	x.Term.Counts = b.Facts.Of(d.Count).IsCount()
	for i, test := range d.Rerolls {
		b.test(x, &x.Term.Rerolls[i], test)
	}
	if d.Explosion != nil && d.Explosion.Test != nil {
		b.test(x, &x.Term.Explodes, d.Explosion.Test)
	}
	b.tail(x, &d.Tail, b.Facts.Face(d))
	item := x.Term.Face
	if d.Clamps != nil && !item.Is(Window) { // which look at the face
		x.Term.Face, item = All, All
	}
	if d.Rerolls != nil || d.Explosion != nil {
		item = All
	}
	b.termOperands(x, d.Operands(), d.Faces, item)
}

func (b *builder) group(x *Expr, g *ir.Group, total *ir.Total) {
	x.Node, x.Term = g, &Term{Total: total}
	b.tail(x, &g.Tail, b.Facts.Faces(g.Items))
	if x.Term.Face.Is(Reward) {
		x.Term.Face = All
	}
	b.termOperands(x, g.Operands(), g.Items, x.Term.Face)
}

// test returns what a test demands of a face.
func (b *builder) test(x *Expr, l **Lambda, t *ir.Test) *Demand {
	return b.lambda(x, l, t.Face, t.Args, t.Cond, All)[0]
}

// tail passes the demand on a term down to its dice, of which face holds.
func (b *builder) tail(x *Expr, tail *ir.Tail, face facts.Fact) {
	t := x.Term
	t.Share = All
	switch tests := tail.Tests(); {
	case tests != nil:
		t.Scores = make([]*Lambda, len(tests))
		for i, test := range tests {
			t.Face = both(t.Face, b.test(x, &t.Scores[i], test))
			if !b.Facts.Harmless(test.Cond) {
				x.Demand = orAll(x.Demand)
			}
		}
		if x.Demand.Is(Reward) || x.Demand != nil && tail.Misses == nil {
			t.Share = ofSummand(x.Demand, facts.Count)
		}
		t.Face = faces(t.Face).face()
	case t.Total != nil:
		t.Share = ofSummand(x.Demand, face)
		t.Face = t.Share
	default:
		t.Face = x.Demand.face()
	}
	if tail.Cuts != nil {
		t.Face = faces(t.Face).face()
	}
	t.Face = fit(t.Face, face)
}

func (b *builder) termOperands(x *Expr, operands []ir.Operand, items []ir.Item, d *Demand) {
	for _, operand := range operands {
		slot := -1
		if operand.Bind != nil {
			slot = b.slot(operand.Bind)
		}
		b.operand(x, operand.X, All, slot)
	}
	x.Term.Items = make([]*Expr, len(items))
	for i, item := range items {
		if !item.Spreads() {
			x.Term.Items[i], _ = b.part(x, item.X, d)
		}
	}
}
