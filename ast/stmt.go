package ast

// A Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// A Pattern is one name, or (a, b) to take a tuple apart.
type Pattern struct {
	Span
	Names []*Name
	Tuple bool
}

// A Let is let Pattern = X, or var Pattern = X if it is Mutable.
type Let struct {
	Span
	Mutable bool
	Pattern Pattern
	X       Expr
}

// An Assign is Name = X, Name += X or Name -= X, with the operator [Eq], [Add]
// or [Sub].
type Assign struct {
	Span
	Name *Name
	Op   Op
	At   Span // the operator
	X    Expr
	// Part is nil, or else the [Member] or [Index] that stands in the place of Name and
	// starts with it, as in party[i].hp += 1.
	Part Expr
}

// target returns all that stands before the operator.
func (a *Assign) target() Expr {
	if a.Part != nil {
		return a.Part
	}
	return a.Name
}

// A Def is def Name(Params) = Body, or has a [Block] as its Body.
type Def struct {
	Span
	Name   *Name
	Params []*Name
	Body   Expr
}

// A While is while Cond Body.
type While struct {
	Span
	Cond Expr
	Body *Block
}

// A For is for Pattern in X Body. X may be a [Range].
type For struct {
	Span
	Pattern Pattern
	X       Expr
	Body    *Block
}

// A Break is the statement break.
type Break struct{ Span }

// A Return is return X.
type Return struct {
	Span
	X Expr
}

// A Given is given Cond.
type Given struct {
	Span
	Cond Expr
}

// An Input is input Name, or input Name = Default.
type Input struct {
	Span
	Name    *Name
	Default Expr // nil if absent
}

// An Import is import Path, or import Path as As. Its path has no inserts.
type Import struct {
	Span
	Path *Text
	As   *Name // nil if absent
}

// A Show is show X, or show Label: X.
type Show struct {
	Span
	Label Expr // nil if absent
	X     Expr
}

// An ExprStmt is an expression standing as a statement.
type ExprStmt struct {
	Span
	X Expr
}

func (*Let) stmt()      {}
func (*Assign) stmt()   {}
func (*Def) stmt()      {}
func (*While) stmt()    {}
func (*For) stmt()      {}
func (*Break) stmt()    {}
func (*Return) stmt()   {}
func (*Given) stmt()    {}
func (*Input) stmt()    {}
func (*Import) stmt()   {}
func (*Show) stmt()     {}
func (*ExprStmt) stmt() {}
