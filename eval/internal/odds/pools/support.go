package pools

import (
	"math/bits"
	"slices"

	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// tupleBytes is the size of a face of Sets or Pairs.
const tupleBytes = 176

// Support returns, in order, every face that p can show, and perhaps some that
// it cannot. The result must not be changed.
func (s *Store) Support(p *View) ([]val.Value, error) {
	if err := s.Settle(); err != nil {
		return nil, err
	}
	if p.support != nil || p.most == 0 {
		return p.support, nil
	}
	for _, operand := range p.operands {
		if _, err := s.Support(operand); err != nil {
			return nil, err
		}
	}
	units, bytes := p.supportCost()
	if err := s.budget.Spend(units); err != nil {
		return nil, err
	}
	if err := s.budget.Hold(bytes); err != nil {
		return nil, err
	}
	p.support = p.findSupport()
	if p.support == nil {
		p.support = []val.Value{}
	}
	return p.support, nil
}

// supportCost and findSupport need the support of the operands.
func (v *View) supportCost() (units, bytes int64) {
	faces := 0
	switch v.kind {
	case kindFixed, kindDraw:
		faces = v.faces()
	case kindFilter, kindMap, kindUnion:
		for _, p := range v.operands {
			faces = addCounts(faces, len(p.support))
		}
	case kindSets, kindPairs:
		tuples := float64(v.most)
		if v.kind == kindPairs {
			tuples = float64(len(v.operands[1].support))
		}
		tuples *= float64(len(v.operands[0].support))
		return work.Units(150 * tuples), work.Units(tupleBytes * tuples)
	}
	return sortCost(faces), valueBytes * int64(faces)
}

// sortCost is the work of sorting so many values, or of looking each one up.
func sortCost(n int) int64 { return 15 * int64(n) * int64(bits.Len(uint(n))) }

func (v *View) findSupport() (faces []val.Value) {
	switch v.kind {
	case kindDice:
		return v.die.Values()
	case kindFixed, kindDraw:
		for _, run := range v.known.Runs() {
			faces = append(faces, run.Face)
		}
		return faces
	case kindUnion:
		for _, p := range v.operands {
			faces = append(faces, p.support...)
		}
		return sortedSet(faces)
	case kindFilter, kindMap:
		for _, face := range v.operands[0].support {
			if face, ok := v.image(face); ok {
				faces = append(faces, face)
			}
		}
		return sortedSet(faces)
	case kindSets:
		for size := range v.most {
			for _, face := range v.operands[0].support {
				faces = append(faces, val.SetFace(val.Run{Face: face, Count: size + 1}))
			}
		}
		return faces
	case kindPairs:
		for _, a := range v.operands[0].support {
			for _, b := range v.operands[1].support {
				faces = append(faces, val.PairFace(a, b))
			}
		}
		return faces
	default:
		return v.operands[0].support
	}
}

func sortedSet(faces []val.Value) []val.Value {
	slices.SortFunc(faces, val.Order)
	return slices.CompactFunc(faces, val.Same)
}
