package roll

import (
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// markEnds marks the faces that showed the die's lowest and highest sides.
func (th *throw) markEnds(faces []Face) {
	low, high, ok := th.ends()
	for i := 0; ok && i < len(faces); i++ {
		face := &faces[i]
		_, rolled := th.m.Unpack(*face)
		if rolled == low || face.wide && val.Same(rolled, low) {
			face.Marks |= Lowest
		}
		if rolled == high || face.wide && val.Same(rolled, high) {
			face.Marks |= Highest
		}
	}
}

// ends returns the lowest and highest sides that can come up, if all are known numbers.
func (th *throw) ends() (low, high val.Value, ok bool) {
	if th.Sides != nil {
		return val.Int(1 + th.Shift), val.Plus(th.s.Sides, val.Int(th.Shift)), true
	}
	if th.layout == nil {
		return th.listedEnds(th.s)
	}
	return th.layout.low, th.layout.high, th.layout.numeric
}

func (t *diceTerm) listedEnds(s *ir.Setting) (low, high val.Value, ok bool) {
	for i, span := range s.Spans {
		var first, last val.Value
		known, constant := t.Faces[i].X.(*ir.Const)
		switch {
		case span.N.IsZero() || span.Count.IsZero():
			continue
		case t.Faces[i].High != nil:
			first, last = span.First, val.Plus(span.First, val.Minus(span.Count, val.Int(1)))
		case constant && known.Value.Kind() == val.KindNumber:
			first, last = known.Value, known.Value
		default:
			return low, high, false
		}
		if !ok || val.Order(first, low) < 0 {
			low = first
		}
		if !ok || val.Order(last, high) > 0 {
			high = last
		}
		ok = true
	}
	return low, high, ok
}
