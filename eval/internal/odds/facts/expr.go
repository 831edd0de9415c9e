package facts

import (
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
)

// Of returns what holds of an expression. It may be a new one, made of the
// program's variables.
func (f *Facts) Of(x ir.Expr) Fact { return f.find(x).Fact }

// AllNumeric reports whether every term of a sum is a number or a boolean.
func (f *Facts) AllNumeric(terms []ir.Summand) bool {
	return !slices.ContainsFunc(terms, func(t ir.Summand) bool { return !f.Of(t.X).Is(Numeric) })
}

// Safe reports whether all that x does itself is to make a value of its operands,
// which cannot fail.
func (f *Facts) Safe(x ir.Expr) bool { return f.find(x).safe }

// Harmless reports whether n always comes to an end without a fault, and so do its parts
// and all that it calls.
func (f *Facts) Harmless(n ir.Node) bool {
	harmless := true
	switch n := n.(type) {
	case *ir.Block, *ir.Func, *ir.Assign, *ir.Return:
	case *ir.If:
		harmless = !slices.ContainsFunc(n.Arms, func(arm ir.Arm) bool { return !f.Of(arm.Cond).Is(Bool) })
	case *ir.Call:
		if _, known := f.harmless[n.Func]; !known {
			f.harmless[n.Func] = false // for a recursion
			f.harmless[n.Func] = f.Harmless(n.Func)
		}
		harmless = f.harmless[n.Func]
	case ir.Expr:
		harmless = f.Safe(n)
	default:
		harmless = false
	}
	ir.Children(n, func(part ir.Node) { harmless = harmless && f.Harmless(part) })
	return harmless
}

func (f *Facts) find(x ir.Expr) finding {
	if read, ok := x.(*ir.Read); ok {
		fact := f.Var(read.Var)
		return finding{Fact: fact.without(Unset), safe: !fact.May(Unset)}
	}
	if known, ok := x.(*ir.Const); ok && known.Value.Bytes() == 0 {
		return finding{Fact: OfValue(known.Value), safe: true}
	}
	found := f.exprs[x]
	if found == nil {
		found = new(finding)
		f.exprs[x] = found
	}
	if found.pass != f.pass {
		found.Fact, found.safe = f.derive(x)
		found.pass = f.pass
	}
	return *found
}

func (f *Facts) derive(x ir.Expr) (_ Fact, safe bool) {
	switch x := x.(type) {
	case *ir.Const:
		if _, ok := f.values[x.Value]; !ok {
			f.values[x.Value] = OfValue(x.Value)
		}
		return f.values[x.Value], true
	case *ir.Input: // which is left only if it has no value
		return Fact{}, false
	case *ir.Total:
		total, safe := Total(f.Of(x.X))
		if x.Optional && !f.Of(x.X).Item().Is(Number) {
			return total.Join(f.Of(x.X)), true
		}
		return total, safe
	case *ir.Fold:
		fact, safe := f.Of(x.First), true
		for _, step := range x.Steps {
			var ok bool
			fact, ok = Operate(step.Op, fact, f.Of(step.X))
			safe = safe && ok
		}
		return fact, safe
	case *ir.Logic:
		return boolean, !slices.ContainsFunc(x.Operands, func(operand ir.Expr) bool { return !f.Of(operand).Is(Bool) })
	case *ir.Apply:
		return f.apply(x)
	case *ir.Call:
		return f.Var(x.Func.Result), false
	case *ir.Block:
		return f.Var(x.Result), false
	case *ir.Filter:
		p := f.Of(x.X)
		return pool(upTo(p.sizes()), p.Item()), f.Of(x.Test.Cond).Is(Bool)
	case *ir.Map:
		return pool(f.Of(x.X).sizes(), f.Of(x.Body).asNumber()), true
	case *ir.Draw:
		return pool(f.Of(x.N).counted(), f.Of(x.X).Item()), false
	case *ir.Figure:
		return figure(x.Kind, f.Of(x.X)), false
	case *ir.Roll:
		return anything, false
	case *ir.Choice:
		return f.Of(x.Options).Item(), false
	case *ir.Game:
		return f.Of(x.X), false
	case *ir.Dice:
		return f.dice(x)
	case *ir.Group:
		return f.finish(&x.Tail, f.groupSize(x), f.Faces(x.Items).asNumber()), false
	default:
		panic(ir.Unknown(x))
	}
}

func (f *Facts) apply(x *ir.Apply) (_ Fact, safe bool) {
	switch {
	case x.Fn.Event:
		return boolean, false
	case x.Fn.Host && !f.varied[x.Fn]:
		return number(interval.Every), false
	case x.Fn.Host:
		return anything, false
	}
	args := make([]Fact, len(x.Args))
	for i, arg := range x.Args {
		args[i] = f.Of(arg)
	}
	return Apply(x.Fn, args)
}

func figure(kind ir.FigureKind, of Fact) Fact {
	if kind == ir.Variance {
		return number(counts)
	}
	return number(of.Bounds().Hull(interval.New(0, 1)))
}

// Faces returns what holds of the faces that some items give.
func (f *Facts) Faces(items []ir.Item) (face Fact) {
	for _, item := range items {
		if item.Each {
			face = face.Join(f.Of(item.X).Item())
		} else if item.High == nil {
			face = face.Join(f.Of(item.X))
		} else if span := f.span(item); !span.IsEmpty() {
			face = face.Join(whole(span))
		}
	}
	return face
}

func (f *Facts) span(item ir.Item) interval.Interval {
	return interval.New(f.Of(item.X).Bounds().Low, f.Of(item.High).Bounds().High).Outward()
}

func (f *Facts) groupSize(g *ir.Group) interval.Interval {
	size := interval.Point(0)
	for _, item := range g.Items {
		faces := interval.Point(1)
		if item.High != nil {
			span := f.span(item)
			faces = interval.New(0, span.Sub(span).High+1).Max(interval.Point(0))
		} else if item.Each {
			faces = f.Of(item.X).lengths()
		}
		if item.N != nil {
			faces = faces.Mul(f.Of(item.N).counted())
		}
		size = size.Add(faces)
	}
	return size
}

// sides returns what holds of one draw of a die, before any modifier.
func (f *Facts) sides(d *ir.Dice) Fact {
	switch {
	case d.Sides != nil:
		return whole(interval.New(1, max(f.Of(d.Sides).counted().High, 1)).Add(interval.Point(int(d.Shift))))
	case d.Lone:
		return f.Faces(d.Faces)
	}
	return f.Faces(d.Faces).asNumber()
}

// Face returns what holds of a die of a term, once it has exploded and been bounded.
func (f *Facts) Face(d *ir.Dice) Fact {
	face := f.sides(d)
	if d.Explosion != nil && d.Explosion.Penetrate {
		extra, _ := Operate(rule.Sub, face, whole(interval.Point(1)))
		face = face.Join(extra)
	}
	if d.Explosion != nil && d.Explosion.Compound && face.Kinds != 0 {
		if face.Is(Numeric) {
			face.Range = face.Range.Mul(interval.New(1, interval.Inf))
		} else {
			face = anything.without(Pool)
		}
	}
	for _, clamp := range d.Clamps {
		face, _ = Operate(clamp.Op, face, f.Of(clamp.X))
	}
	return face
}

func (f *Facts) dice(d *ir.Dice) (_ Fact, safe bool) {
	count := f.Of(d.Count)
	size, hasSides := count.counted(), false
	if d.Sides != nil {
		hasSides = f.Of(d.Sides).Bounds().Low >= 1
		safe = f.Of(d.Sides).IsCount() && count.IsCount() && size.High <= mostSafeDice
	}
	for _, item := range d.Faces {
		if item.High != nil {
			hasSides = hasSides || f.Of(item.X).Bounds().High+1 <= f.Of(item.High).Bounds().Low
		} else {
			hasSides = hasSides || !item.Each || f.Of(item.X).lengths().Low >= 1
		}
	}
	if !hasSides {
		size = upTo(size)
	}
	if d.Explosion != nil && !d.Explosion.Compound {
		size.High = interval.Inf
	}
	for _, cut := range d.Cuts {
		safe = safe && f.Of(cut.N).IsCount()
	}
	return f.finish(&d.Tail, size, f.Face(d)), safe && len(d.Tests()) == 0 && d.Explosion == nil && d.Clamps == nil
}

// finish applies the tail of a term to its dice.
func (f *Facts) finish(t *ir.Tail, size interval.Interval, face Fact) Fact {
	if size.IsEmpty() {
		return Fact{}
	}
	for _, cut := range t.Cuts {
		if cut.Keep {
			size = size.Min(f.Of(cut.N).counted())
		} else {
			size = upTo(size)
		}
	}
	switch {
	case t.Hits == nil:
		return pool(size, face)
	case t.Misses == nil:
		return whole(upTo(size))
	}
	return whole(size.Hull(size.Neg()))
}
