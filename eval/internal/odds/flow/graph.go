// Package flow turns a program in normal form into flow graphs, and finds what is
// demanded of each variable at each place and of each expression.
//
// That is one analysis, which goes backwards from the results. Liveness is its
// coarsest answer: a variable is dead where nothing is demanded of it. A def gets a
// graph for each demand that is made of its value, so a bound outside it reaches the
// counter inside. Nothing here changes once it has been built.
package flow

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/facts"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
)

// A Graph is the code of the top level, of a def, or of an expression that has
// variables of its own.
type Graph struct {
	ID     int
	Node   ir.Node
	Demand *Demand // on its value
	Code   []Instr
	Vars   []*ir.Var // by slot
	// Inputs are the slots that a caller fills: the parameters, and then Captured.
	Inputs   []Need
	Captured []*ir.Var
	// Results is the slot in which the top level counts its results.
	Results int
	Given   *ir.Given // the last, if there is one
	Loops   []*Loop
	// Recursion is set for a def that can reach itself.
	Recursion *ir.Cycle
	// Bounds holds the numbers that the argument of a figure can give.
	Bounds interval.Interval
	Aim    facts.Fact // of a game
	Height int        // of its syntax, which bounds the stack that it takes
	Traits
}

// Traits says what running something may involve.
type Traits struct {
	Rolls     bool
	Recurses  bool
	Unbounded bool // it may explode, recurse or run a while
}

func (t *Traits) include(other Traits) {
	*t = Traits{t.Rolls || other.Rolls, t.Recurses || other.Recurses, t.Unbounded || other.Unbounded}
}

// An Op is what an instruction does.
type Op uint8

// The operations. All but Jump, Return and Restart can go on to the next instruction.
const (
	Assign  Op = iota // X to Store
	Branch            // to Target unless X holds
	Jump              // to Target
	Return            // X
	Restart           // since a given has failed
	Show              // X, under Label
	Enter             // the statement that Summary describes
	Choose            // a member of X to Store; At is the Choice
)

// An Instr is an instruction. Its index in its graph is a place.
type Instr struct {
	Op      Op
	At      ir.Node
	X       *Expr // for a Show, nil if another graph finds this result
	Store   Store
	Target  int
	Label   *Expr
	Summary *Summary // nil if the statement is always run in place

	Loop  *Loop // the innermost
	While *Loop // the outermost that need not end
	Calls *Calls

	// Needs has the slots that are live before it, in order.
	Needs []Need
	// Shifts has the groups of those whose differences are all that matters.
	Shifts [][]Need
	// Shared has the slots that it reads and that are read again, by it or later. They
	// cannot hold a draw that has not been made, since the two reads must agree.
	Shared []int
	// Forgets is set for a store if states that differ before it may be alike after it.
	Forgets bool
	// Payoffs has the needs of a game that are payoffs, or have some among their members.
	Payoffs []Need
}

// A Need is a demand on a slot.
type Need struct {
	Slot   int
	Demand *Demand
}

// DemandOn returns what some needs demand of a slot.
func DemandOn(needs []Need, slot int) *Demand {
	if i, found := slices.BinarySearchFunc(needs, slot, func(n Need, slot int) int { return n.Slot - slot }); found {
		return needs[i].Demand
	}
	return nil
}

// A Store is where a value goes. Its Demand is nil if nothing will read it.
type Store struct {
	Need
	// Adds is set if the value is the slot's own, a number, plus others.
	Adds bool
	// Eager is set if a draw is best made at once: the next instruction needs that
	// anyway, or else a loop's states would not repeat.
	Eager bool
	// Carried is set if the innermost loop takes the value into its next turn, and
	// Endless if a while does.
	Carried, Endless bool
}

// Reads returns what the instruction itself demands of a slot, or All if it has no expression
// that reads it.
func (in *Instr) Reads(slot int) *Demand {
	if in.X == nil || in.Op == Show {
		return All
	}
	return orAll(DemandOn(needsOf(in.X.Uses), slot))
}

// A Loop is the instructions from Start up to End.
type Loop struct {
	At         *ir.Loop
	Start, End int
	// Counters are slots that a while only adds to, and that have no bound. They have
	// no bearing on which way it goes.
	Counters Set
	Finite   bool // all that it stores has finitely many values, or is a reward
	Recurs   bool // it is a recursion in a game, whose turns start in several places
}

// A Set is a set of slots.
type Set []uint64

// Has reports whether s has a slot.
func (s Set) Has(slot int) bool { return slot/64 < len(s) && s[slot/64]>>(slot%64)&1 != 0 }

func (s *Set) add(slot int) {
	for len(*s) <= slot/64 {
		*s = append(*s, 0)
	}
	(*s)[slot/64] |= 1 << (slot % 64)
}

// next returns the places that may follow pc.
func (g *Graph) next(pc int) []int {
	switch in := &g.Code[pc]; in.Op {
	case Branch:
		return []int{pc + 1, in.Target}
	case Jump:
		return []int{in.Target}
	case Return, Restart:
		return nil
	default:
		return []int{pc + 1}
	}
}

// An Expr is an expression, with what is demanded of it.
type Expr struct {
	ID     int
	Node   ir.Expr
	Demand *Demand
	// Discards is set if nothing is demanded, and Node cannot fail. Then all there is
	// to do is to evaluate the Operands, which might.
	Discards bool
	// Deals is set for a Draw whose cards are about to be taken out of their deck, and for
	// the call of without that does so. Both its operands must be narrowed by Demand.
	Deals bool
	// Operands are evaluated first, once each. Those of a term or a Filter go to the
	// slots in Binds, where those are not negative.
	Operands []*Expr
	Binds    []int

	Slot     int     // of a Read
	Lambda   *Lambda // of a Filter or a Map
	Term     *Term   // of Dice or a Group
	Callee   *Graph  // of a Call, a Block or a Figure
	Captures []int   // the slots of what Callee captures

	Uses []Use // in order of slot
	Cost int64 // in steps, of what it does for certain values
	// Builds is set if it makes a pool. It is then Reused if what is around it depends on other
	// variables too, and so may need it again for the same values.
	Builds, Reused bool
	Traits
}

// A Use is a variable that an expression reads.
type Use struct {
	Need
	Once bool // it is read at most once
}

// A Lambda is put to each face of a pool: a test, or the body of a map.
type Lambda struct {
	*Expr
	Face int // its slot
}

// Comparison returns the sides of a test that compares something of the face alone with
// something that is not of the face. For any other they are nil.
func (l *Lambda) Comparison() (op rule.Op, measure, target *Lambda) {
	fold, ok := l.Node.(*ir.Fold)
	if !ok || len(fold.Steps) != 1 || !fold.Steps[0].Op.IsComparison() {
		return op, nil, nil
	}
	isFace := func(use Use) bool { return use.Slot == l.Face }
	left, right := l.Operands[0], l.Operands[1]
	if len(left.Uses) != 1 || !isFace(left.Uses[0]) || slices.ContainsFunc(right.Uses, isFace) {
		return op, nil, nil
	}
	return fold.Steps[0].Op, &Lambda{left, l.Face}, &Lambda{right, l.Face}
}

// A Term is the parts of a dice term or a group that are evaluated for each die.
type Term struct {
	Counts   bool    // the number of its dice is always whole, and not negative
	Items    []*Expr // nil for a range
	Rerolls  []*Lambda
	Explodes *Lambda
	Scores   []*Lambda // for hits, and then for misses
	Total    *ir.Total // around it, or nil
	// Face is the demand on each die as it ends up, and Share that on what one die and
	// its explosions add to a total or a count.
	Face, Share *Demand
}
