// Package outcome is what an expression gives in the odds reading: a value, or a
// distribution that carries its own tail.
//
// The tail is the paths that were not followed. Every operation works out the tail
// of its result from those of its operands, and one that cannot tell makes it Lost. So
// what is known of a tail cannot outlive the operation that made it untrue, and no
// operation, not even one that forgets the value, drops its probability.
package outcome

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/phase"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A Dist is a distribution. The zero Dist is 0 for certain.
type Dist struct {
	v val.Value
	r *random // nil if it is v for certain
}

// A random is a table, or a recipe for one that has not been needed yet: a sum or a
// product is often only compared or averaged. Or else it is no table at all.
type random struct {
	table   *table.Table
	terms   []table.Term // of numbers, to be added to offset
	offset  val.Value
	factors [2]*table.Table // of numbers
	tail    Tail
	kept    bool // by the algebra, so that its tables count as held

	moments  *Moments // all that is known of numbers that have no end
	obstacle Obstacle
}

// A Tail is what is known of the paths that a distribution does not list.
type Tail struct {
	Kind TailKind
	// For Numbers, Range bounds them, and Whole bounds the listed outcomes too.
	Range, Whole interval.Interval
	law          *phase.Law // of all the outcomes, if they are Numbers and it is known
}

// A TailKind is a kind of Tail.
type TailKind uint8

// The kinds, from the best.
const (
	None    TailKind = iota
	Numbers          // the paths end, without a fault, in numbers
	Lost             // they may fail, or never end
)

// An Obstacle is something that a caller must do before there can be any outcomes.
type Obstacle interface{ Obstacle() }

// Certain returns v for certain.
func Certain(v val.Value) Dist { return Dist{v: v} }

// Complete returns a table that leaves nothing out.
func Complete(t *table.Table) Dist { return listed(t, Tail{}) }

// Held is Complete for a table whose memory is already counted as held.
func Held(t *table.Table) Dist { return Dist{r: &random{table: t, kept: true}} }

// Listed returns a table, of which it knows nothing but what it lists.
func Listed(t *table.Table) Dist {
	if t.Len() > 0 && t.IsComplete() {
		return Complete(t)
	}
	return listed(t, Tail{Kind: Lost})
}

func listed(t *table.Table, tail Tail) Dist {
	if t.Len() == 0 {
		tail = Tail{Kind: Lost}
	}
	return Dist{r: &random{table: t, tail: tail}}
}

// Unfollowed returns the outcomes of a path that was cut: none.
func Unfollowed() Dist { return Listed(noOutcomes) }

var noOutcomes = table.New(nil, nil, big.NewInt(1))

// Blocked returns no outcomes yet. Every operation hands it on as it is.
func Blocked(o Obstacle) Dist {
	d := Unfollowed()
	d.r.obstacle = o
	return d
}

// Value returns the only outcome, if d is certain.
func (d Dist) Value() (v val.Value, certain bool) { return d.v, d.r == nil }

// IsCertain reports whether d is a value, rather than a distribution.
func (d Dist) IsCertain() bool { return d.r == nil }

// Stopped reports whether there is no outcome to go on with: d is blocked, or none of
// it was followed. It then stands for whatever would have been made of it.
func (d Dist) Stopped() bool { return d.r != nil && d.r.table != nil && d.r.table.Len() == 0 }

// Obstacle returns what blocks d, or nil.
func (d Dist) Obstacle() Obstacle {
	if d.r == nil {
		return nil
	}
	return d.r.obstacle
}

// Tail returns what is known of the paths that d does not list.
func (d Dist) Tail() Tail {
	if d.r == nil {
		return Tail{}
	}
	return d.r.tail
}

// OnlyMoments reports whether d has moments in place of outcomes. Such a distribution
// can be added to, multiplied, mixed and held, but not listed.
func (d Dist) OnlyMoments() bool { return d.r != nil && d.r.moments != nil }

// IsKept reports whether the memory of d is already counted as held.
func (d Dist) IsKept() bool { return d.r != nil && d.r.kept }

// TopKind returns the kind of the greatest outcome. D has not stopped.
func (d Dist) TopKind() val.Kind {
	switch {
	case d.r == nil:
		return d.v.Kind()
	case d.r.table == nil:
		return val.KindNumber
	}
	return d.r.table.Values()[d.r.table.Len()-1].Kind()
}

// IsNumeric reports whether d has outcomes, all of them numbers.
func (d Dist) IsNumeric() bool { return !d.Stopped() && d.TopKind() == val.KindNumber }

// May reports whether d has v, which is no number, as an outcome.
func (d Dist) May(v val.Value) bool {
	if d.r == nil {
		return d.v == v
	}
	return d.r.table != nil && slices.Contains(d.r.table.Values(), v)
}

// Handles returns the outcomes of a distribution that are handles.
func (d Dist) Handles() []val.Value {
	if d.r == nil || d.r.table == nil {
		return nil
	}
	values := d.r.table.Values()
	first := len(values) // they sort last
	for first > 0 && values[first-1].Kind() == val.KindHandle {
		first--
	}
	return values[first:]
}

// Breadth is a lower bound on the number of outcomes of a sum, and a guess for a product.
func (d Dist) Breadth() int64 {
	switch r := d.r; {
	case r == nil || r.moments != nil:
		return 1
	case r.table != nil:
		return int64(r.table.Len())
	case r.terms == nil:
		return int64(max(r.factors[0].Len(), r.factors[1].Len()))
	}
	n := int64(1)
	for _, term := range d.r.terms {
		n += int64(term.Count) * int64(term.Die.Len()-1)
	}
	return n
}

// Bounds returns bounds on numeric outcomes, with those of a tail of Numbers.
func (d Dist) Bounds() interval.Interval {
	switch r := d.r; {
	case r == nil:
		return interval.Of(d.v)
	case r.tail.Kind == Numbers:
		return r.tail.Whole
	case r.moments != nil:
		return interval.Every
	case r.table != nil:
		return boundsOf(r.table)
	case r.terms == nil:
		return boundsOf(r.factors[0]).Mul(boundsOf(r.factors[1]))
	}
	bounds := interval.Of(d.r.offset)
	for _, term := range d.r.terms {
		bounds = bounds.Add(boundsOf(term.Die).Mul(interval.Point(term.Count)))
	}
	return bounds
}

func boundsOf(t *table.Table) interval.Interval {
	if t.Len() == 0 {
		return interval.None
	}
	return interval.Of(t.Values()[0]).Hull(interval.Of(t.Values()[t.Len()-1]))
}

// bounds returns the bounds of a tail that is not Lost.
func (t Tail) bounds() interval.Interval {
	if t.Kind == None {
		return interval.None
	}
	return t.Range
}

// tailOf returns the tail of an operation on numbers that cannot fail. A path of it is
// not followed if that of either operand is not. Law is nil if laws have no such operation.
func tailOf(op func(a, b interval.Interval) interval.Interval, law func(l, m *phase.Law) *phase.Law, x, y Dist) Tail {
	tail := Tail{Kind: max(x.Tail().Kind, y.Tail().Kind)}
	if tail.Kind != Numbers {
		return tail
	}
	if law != nil {
		tail.law = law(x.Law(), y.Law())
	}
	tail.Range, tail.Whole = interval.None, op(x.Bounds(), y.Bounds())
	if x.Tail().Kind == Numbers {
		tail.Range = op(x.Tail().Range, y.Bounds())
	}
	if y.Tail().Kind == Numbers {
		tail.Range = tail.Range.Hull(op(x.Bounds(), y.Tail().Range))
	}
	return tail
}

// lostWith returns the tail of any other operation.
func lostWith(operands ...Dist) Tail {
	for _, d := range operands {
		if d.Tail().Kind != None {
			return Tail{Kind: Lost}
		}
	}
	return Tail{}
}

// Missing returns the probability of what d leaves out.
func (a *Algebra) Missing(d Dist) (float64, error) {
	if d.OnlyMoments() {
		return d.r.moments.Missing(), nil
	}
	t, err := a.Table(d)
	if err != nil {
		return 0, err
	}
	return quotient(new(big.Int).Sub(t.Den(), t.Mass()), t.Den()), nil
}

// quotient is 0 only if a is.
func quotient(a, b *big.Int) float64 {
	const bits, least = 128, 0x1p-1074
	if a.Sign() == 0 {
		return 0
	}
	q, _ := new(big.Float).SetPrec(bits).Quo(new(big.Float).SetPrec(bits).SetInt(a), new(big.Float).SetPrec(bits).SetInt(b)).Float64()
	return max(q, least)
}
