package ir

import "slices"

// A Rewriter copies a node, and puts what its functions give in place of the
// expressions and statements directly below it, in order of evaluation.
type Rewriter struct {
	Expr func(Expr) Expr
	Body func([]Stmt) []Stmt
	Var  func(*Var) *Var // if not nil, it renames every variable
}

func (r Rewriter) name(v *Var) *Var {
	if r.Var == nil || v == nil {
		return v
	}
	return r.Var(v)
}

// Operands returns a copy of x with its operands rewritten. A Call keeps its Func.
func (r Rewriter) Operands(x Expr) Expr {
	switch x := x.(type) {
	case *Arg, *Input, *Formula:
		return x
	case *Const:
		return new(*x)
	case *Read:
		return &Read{x.At, r.name(x.Var)}
	case *Total:
		return &Total{x.At, r.Expr(x.X), x.Optional}
	case *Fold:
		return &Fold{x.At, r.Expr(x.First), r.steps(x.Steps)}
	case *Logic:
		return &Logic{x.At, x.And, r.exprs(x.Operands)}
	case *Apply:
		return &Apply{x.At, x.Fn, r.exprs(x.Args)}
	case *Call:
		return &Call{x.At, x.Func, r.exprs(x.Args)}
	case *Block:
		return &Block{x.At, r.Body(x.Body), r.name(x.Result)}
	case *Filter:
		return &Filter{x.At, r.Expr(x.X), r.test(x.Test), x.Keep}
	case *Map:
		return &Map{x.At, r.Expr(x.X), r.name(x.Face), r.Expr(x.Body)}
	case *Draw:
		return &Draw{x.At, r.Expr(x.N), r.Expr(x.X)}
	case *Label:
		return &Label{x.At, r.Expr(x.X), x.Label}
	case *Figure:
		return &Figure{x.At, x.Kind, r.Expr(x.X), x.Whole, r.optional(x.Share)}
	case *Roll:
		return &Roll{x.At, r.Expr(x.X), r.optional(x.Sheet)}
	case *Choice:
		choice := *x
		choice.Options = r.Expr(x.Options)
		return &choice
	case *Game:
		return &Game{At: x.At, Rules: x.Rules, Args: r.exprs(x.Args), X: r.Expr(x.X)}
	case *Dice:
		return r.dice(*x)
	case *Group:
		return &Group{At: x.At, Items: r.items(x.Items), Tail: r.tail(x.Tail)}
	default:
		panic(Unknown(x))
	}
}

// Parts returns a copy of s with its expressions and bodies rewritten.
func (r Rewriter) Parts(s Stmt) Stmt {
	switch s := s.(type) {
	case *Break, *Again:
		return s
	case *Assign:
		return &Assign{s.At, r.name(s.Var), r.Expr(s.X)}
	case *If:
		arms := make([]Arm, len(s.Arms))
		for i, arm := range s.Arms {
			arms[i] = Arm{r.Expr(arm.Cond), r.Body(arm.Body)}
		}
		return &If{s.At, arms, r.Body(s.Else)}
	case *Loop:
		return &Loop{s.At, r.Expr(s.Cond), r.Body(s.Head), r.Body(s.Body), r.Body(s.Tail)}
	case *Return:
		return &Return{s.At, r.Expr(s.X)}
	case *Given:
		return &Given{s.At, r.Expr(s.Cond)}
	case *Show:
		shown := *s
		shown.Label, shown.X = r.Expr(s.Label), r.Expr(s.X)
		return &shown
	case *Export:
		return &Export{s.At, s.Name, s.Mutable, r.Expr(s.X)}
	default:
		panic(Unknown(s))
	}
}

func (r Rewriter) optional(x Expr) Expr {
	if x == nil {
		return nil
	}
	return r.Expr(x)
}

// rewritten returns a copy of a list with each element changed. Nil stays nil.
func rewritten[T any](list []T, change func(*T)) []T {
	list = slices.Clone(list)
	for i := range list {
		change(&list[i])
	}
	return list
}

func (r Rewriter) exprs(list []Expr) []Expr {
	return rewritten(list, func(x *Expr) { *x = r.Expr(*x) })
}

func (r Rewriter) steps(list []Step) []Step {
	return rewritten(list, func(s *Step) { s.X = r.Expr(s.X) })
}

func (r Rewriter) items(list []Item) []Item {
	return rewritten(list, func(item *Item) { *item = Item{r.Expr(item.X), r.optional(item.High), r.optional(item.N), item.Each} })
}

func (r Rewriter) test(t *Test) *Test {
	if t == nil {
		return nil
	}
	args := rewritten(t.Args, func(arg *Operand) { *arg = Operand{r.Expr(arg.X), r.name(arg.Bind)} })
	return &Test{t.At, args, r.name(t.Face), r.Expr(t.Cond)}
}

func (r Rewriter) tail(t Tail) Tail {
	return Tail{t.Label, rewritten(t.Cuts, func(cut *Cut) { cut.N = r.Expr(cut.N) }), r.test(t.Hits), r.test(t.Misses)}
}

func (r Rewriter) dice(d Dice) *Dice {
	d.Count, d.Sides, d.Faces = r.Expr(d.Count), r.optional(d.Sides), r.items(d.Faces)
	d.Rerolls = rewritten(d.Rerolls, func(t **Test) { *t = r.test(*t) })
	if d.Explosion != nil {
		explosion := *d.Explosion
		explosion.Test = r.test(explosion.Test)
		d.Explosion = &explosion
	}
	d.Clamps, d.Tail = r.steps(d.Clamps), r.tail(d.Tail)
	return &d
}
