package ir

// Children calls visit for each node directly below n, in order of evaluation.
// It does not enter the function that a Call calls.
func Children(n Node, visit func(Node)) {
	switch n := n.(type) {
	case *Const, *Read, *Arg:
	case *Input:
		each(visit, n.Default)
	case *Total:
		visit(n.X)
	case *Fold:
		visit(n.First)
		for _, step := range n.Steps {
			visit(step.X)
		}
	case *Logic:
		each(visit, n.Operands...)
	case *Apply:
		each(visit, n.Args...)
	case *Call:
		each(visit, n.Args...)
	case *Block:
		each(visit, n.Body...)
	case *Filter:
		visit(n.X)
		for _, arg := range n.Test.Args {
			visit(arg.X)
		}
		visit(n.Test.Cond)
	case *Map:
		each(visit, n.X, n.Body)
	case *Draw:
		each(visit, n.N, n.X)
	case *Label:
		visit(n.X)
	case *Figure:
		each(visit, n.Share, n.X)
	case *Formula:
		visit(n.X)
	case *Roll:
		each(visit, n.X, n.Sheet)
	case *Choice:
		visit(n.Options)
	case *Game:
		each(visit, n.Args...)
		visit(n.X)
	case *Dice:
		termChildren(visit, n.Operands(), n.Faces, n.Tests())
	case *Group:
		termChildren(visit, n.Operands(), n.Items, n.Tests())
	default:
		stmtChildren(n, visit)
	}
}

func stmtChildren(n Node, visit func(Node)) {
	switch n := n.(type) {
	case *Func:
		each(visit, n.Body...)
	case *Assign:
		visit(n.X)
	case *If:
		for _, arm := range n.Arms {
			visit(arm.Cond)
			each(visit, arm.Body...)
		}
		each(visit, n.Else...)
	case *Loop:
		visit(n.Cond)
		each(visit, n.Head...)
		each(visit, n.Body...)
		each(visit, n.Tail...)
	case *Return:
		visit(n.X)
	case *Given:
		visit(n.Cond)
	case *Show:
		each(visit, n.Label, n.X)
	case *Export:
		visit(n.X)
	case *Break, *Again:
	default:
		panic(Unknown(n))
	}
}

func termChildren(visit func(Node), operands []Operand, items []Item, tests []*Test) {
	for _, operand := range operands {
		visit(operand.X)
	}
	for _, item := range items {
		if !item.Spreads() {
			visit(item.X)
		}
	}
	for _, test := range tests {
		visit(test.Cond)
	}
}

func each[N Node](visit func(Node), nodes ...N) {
	for _, n := range nodes {
		if n := Node(n); n != nil {
			visit(n)
		}
	}
}

// Tests returns the tests of the count modifiers.
func (t *Tail) Tests() []*Test {
	switch {
	case t.Hits == nil:
		return nil
	case t.Misses == nil:
		return []*Test{t.Hits}
	}
	return []*Test{t.Hits, t.Misses}
}

// Tests returns the tests of all the modifiers.
func (d *Dice) Tests() []*Test {
	tests := append(d.Tail.Tests(), d.Rerolls...)
	if d.Explosion != nil && d.Explosion.Test != nil {
		tests = append(tests, d.Explosion.Test)
	}
	return tests
}

// Walk calls visit for n and every node below it, parents first.
func Walk(n Node, visit func(Node)) {
	var walk func(Node)
	walk = func(n Node) {
		visit(n)
		Children(n, walk)
	}
	walk(n)
}

// Contains reports whether n or a node below it is an N.
func Contains[N Node](n Node) bool { return ContainsFunc(n, func(N) bool { return true }) }

// ContainsFunc reports whether n or a node below it is an N that passes a test.
func ContainsFunc[N Node](n Node, test func(N) bool) (found bool) {
	Walk(n, func(n Node) {
		match, ok := n.(N)
		found = found || ok && test(match)
	})
	return found
}

// Reach is Walk that also enters, once, each function that is called.
func Reach(n Node, visit func(Node)) { Reacher(visit)(n) }

// Reacher returns Reach for any number of nodes, which enters a function only once
// for all of them.
func Reacher(visit func(Node)) func(Node) { return reacher(visit, true) }

func reacher(visit func(Node), entersClosed bool) func(Node) {
	seen := map[*Func]bool{}
	return func(n Node) {
		for queue := []Node{n}; len(queue) > 0; queue = queue[1:] {
			Walk(queue[0], func(n Node) {
				visit(n)
				if call, ok := n.(*Call); ok && !seen[call.Func] && (entersClosed || !call.Func.Closed) {
					seen[call.Func] = true
					queue = append(queue, call.Func)
				}
			})
		}
	}
}

// Binds calls visit for each variable that n itself gives a value.
func Binds(n Node, visit func(*Var)) {
	var tests []*Test
	switch n := n.(type) {
	case *Func:
		for _, param := range n.Params {
			visit(param)
		}
	case *Assign:
		if n.Var != nil {
			visit(n.Var)
		}
	case *Map:
		visit(n.Face)
	case *Filter:
		tests = []*Test{n.Test}
	case *Dice:
		tests = n.Tests()
	case *Group:
		tests = n.Tests()
	}
	for _, test := range tests {
		visit(test.Face)
		for _, arg := range test.Args {
			visit(arg.Bind)
		}
	}
}

// Free returns the variables from outside that an expression or a function
// reads, itself or through what it calls, in order of appearance.
func Free(n Node) []*Var {
	var free []*Var
	known := map[*Var]bool{}
	reacher(func(n Node) {
		Binds(n, func(v *Var) { known[v] = true })
		if read, ok := n.(*Read); ok && !known[read.Var] {
			known[read.Var] = true
			free = append(free, read.Var)
		}
	}, false)(n)
	return free
}

// Height returns how deeply nodes nest below n, which bounds the stack that
// evaluating it takes.
func Height(n Node) int {
	height := 0
	Children(n, func(child Node) { height = max(height, Height(child)) })
	return height + 1
}

// VariableOf returns the variable that x reads, or takes the total of, or nil.
func VariableOf(x Expr) *Var {
	if total, ok := x.(*Total); ok {
		x = total.X
	}
	if read, ok := x.(*Read); ok {
		return read.Var
	}
	return nil
}
