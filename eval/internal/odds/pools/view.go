// Package pools finds the exact joint distribution of questions about pools of
// dice, without listing the rolls.
//
// A [View] is a pool that has not been looked at yet: sources of dice and what
// is done to them. A [Question] measures a view, and [Store.Solve] answers any
// number of questions about the same dice.
//
// Solve multiplies out questions that share no dice, and then tries in turn:
//
//   - a closed form for one question (closed.go, rank.go, keep.go);
//   - a walk through the faces (walk.go), for which plan.go turns the views into
//     state machines and schedule.go chooses the order;
//   - a listing of every multiset (list.go), if that costs less.
package pools

import (
	"math"
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// Names is a set of source names, one bit each.
type Names uint64

type kind uint8

const (
	kindFixed kind = iota
	kindDice
	kindDraw
	kindUnion
	kindWithout
	kindCut
	kindFilter
	kindMap
	kindUnique
	kindSets
	kindPairs
)

// A View is an immutable description of a pool. Equal views of one Store are
// one pointer.
//
// An anonymous source is a fresh roll at each place where it occurs. Every
// occurrence of a named source, in any question of one Solve, is the same roll.
type View struct {
	recipe

	id                 int
	names              Names
	anonymous, repeats bool
	least, most        int
	height             int
	nodes              int         // of the tree that it spells out
	support            []val.Value // once it has been asked for
}

// A recipe is what tells one view from another.
type recipe struct {
	head
	known    val.Value // the pool of Fixed; the deck of Draw
	operands []*View
	from, to []val.Value // Filter keeps from; Map turns from into to
}

// A head is the part of a recipe that == can compare.
type head struct {
	kind kind
	n    int // the dice of a source
	die  *table.Table
	name Names
	cut  val.Cut
}

// ID returns the number of v in its Store, counting from 0.
func (v *View) ID() int { return v.id }

// Pool returns the dice of v, if they are known.
func (v *View) Pool() (val.Value, bool) {
	if v.kind != kindFixed {
		return val.Value{}, false
	}
	return v.known, true
}

// IsSource reports whether v came from Dice or Draw, named or not.
func (v *View) IsSource() bool { return v.kind == kindDice || v.kind == kindDraw }

// Dice returns the arguments of v, if it came from Dice.
func (v *View) Dice() (n int, die *table.Table, ok bool) {
	if v.kind != kindDice {
		return 0, nil, false
	}
	return v.n, v.die, true
}

// Beside returns the one source of v and the known dice beside it, if that is all that v is, and
// the source came from Dice. Otherwise the source is nil.
func (v *View) Beside() (source *View, known val.Value) {
	switch {
	case v.kind == kindDice:
		return v, val.Pool(nil)
	case v.kind == kindUnion && len(v.operands) == 2 && v.operands[0].kind == kindDice && v.operands[1].kind == kindFixed:
		return v.operands[0], v.operands[1].known
	}
	return nil, known
}

// SeesOnly reports whether v is plainly made of no named dice but those that show some faces.
func (v *View) SeesOnly(faces func(val.Value) bool) bool {
	if v.kind != kindFilter {
		return false
	}
	source, _ := v.operands[0].Beside()
	return source != nil && !slices.ContainsFunc(v.from, func(face val.Value) bool { return !faces(face) })
}

// Names returns the named sources in v.
func (v *View) Names() Names { return v.names }

// HasAnonymous reports whether some source in v has no name.
func (v *View) HasAnonymous() bool { return v.anonymous }

// Repeats reports whether some named source occurs twice in v.
func (v *View) Repeats() bool { return v.repeats }

// Size returns bounds on the number of dice in v.
func (v *View) Size() (least, most int) { return v.least, v.most }

// Height returns the depth of operations in v: 0 for a source or known dice.
func (v *View) Height() int { return v.height }

// Multisets returns how many different pools the source v can be. For a draw
// from a deck with uneven repeats it is an upper bound.
func (v *View) Multisets() float64 {
	if v.kind == kindDice {
		return multichoose(v.die.Len(), v.n)
	}
	// A hand is as well told by the cards that it leaves.
	size := v.known.Size()
	return min(multichoose(len(v.known.Runs()), min(v.n, size-v.n)), choose(size, v.n))
}

// multichoose counts the ways to share n dice among so many faces.
func multichoose(faces, n int) float64 {
	if n == 0 {
		return 1
	}
	return choose(faces+n-1, n)
}

func choose(n, k int) float64 {
	if k > n {
		return 0
	}
	ways := 1.0
	for i := 0; i < min(k, n-k) && !math.IsInf(ways, 1); i++ {
		ways = ways * float64(n-i) / float64(i+1)
	}
	return ways
}

// summarize works out what the accessors return, from the operands' own.
func (v *View) summarize() {
	v.names, v.anonymous, v.nodes = v.name, v.IsSource() && v.name == 0, 1
	for _, p := range v.operands {
		v.repeats = v.repeats || p.repeats || v.names&p.names != 0
		v.names |= p.names
		v.anonymous = v.anonymous || p.anonymous
		v.height = max(v.height, p.height+1)
		v.nodes = addCounts(v.nodes, p.nodes)
	}
	v.least, v.most = v.bounds()
}

func (v *View) bounds() (least, most int) {
	switch v.kind {
	case kindFixed:
		return v.known.Size(), v.known.Size()
	case kindDice, kindDraw:
		return v.n, v.n
	case kindUnion:
		for _, p := range v.operands {
			least, most = addCounts(least, p.least), addCounts(most, p.most)
		}
		return least, most
	}
	p, q := v.operands[0], v.operands[len(v.operands)-1]
	switch v.kind {
	case kindWithout:
		return max(p.least-q.most, 0), p.most
	case kindCut:
		return kept(v.cut, p.least), kept(v.cut, p.most)
	case kindFilter:
		return 0, p.most
	case kindUnique, kindSets:
		return min(p.least, 1), p.most
	default:
		return min(p.least, q.least), min(p.most, q.most)
	}
}

// addCounts saturates far above any limit, at the same point on every machine.
func addCounts(a, b int) int { return int(min(int64(a)+int64(b), math.MaxInt32)) }

// kept returns how many dice a cut leaves of so many.
func kept(cut val.Cut, size int) int {
	low, high := cut.Ranks(size)
	return high - low
}

// apply returns what the operation gives when its operands are the given pools.
func (r *recipe) apply(operands []val.Value) val.Value {
	switch r.kind {
	case kindUnion:
		var runs []val.Run
		for _, p := range operands {
			runs = append(runs, p.Runs()...)
		}
		return val.Pool(runs)
	case kindWithout:
		return val.Without(operands[0], operands[1])
	case kindCut:
		return r.cut.Apply(operands[0])
	case kindUnique:
		return val.Unique(operands[0])
	case kindSets:
		return val.Sets(operands[0])
	case kindPairs:
		return val.Pairs(operands[0], operands[1])
	}
	runs := make([]val.Run, 0, len(operands[0].Runs()))
	for _, run := range operands[0].Runs() {
		if face, ok := r.image(run.Face); ok {
			runs = append(runs, val.Run{Face: face, Count: run.Count})
		}
	}
	return val.Pool(runs)
}

// image returns what a Filter or Map makes of a face, unless it drops it.
func (r *recipe) image(face val.Value) (val.Value, bool) {
	i, ok := slices.BinarySearchFunc(r.from, face, val.Order)
	if ok && r.kind == kindMap {
		return r.to[i], true
	}
	return face, ok
}
