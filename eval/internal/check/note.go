package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/internal/core/val"
)

// This file holds the notes on text that is valid, but is seldom what its writer meant.

// Suspicions are the notes that depend on code that may not have been checked yet.
type suspicions struct {
	searches int              // through the whole program
	rolled   map[*ir.Var]bool // the parameters that some call passes dice to
	tuples   map[*ir.Var]bool // the variables that have been seen to get one
}

// noteIf makes a note once the whole program is checked, if it holds then.
func (c *checker) noteIf(holds func() bool, n ast.Node, message, hint string) {
	file := c.file
	c.later = append(c.later, func() {
		c.file = file
		if c.takesNotes() && holds() {
			c.note(n, message, hint)
		}
	})
}

// noteDoubledParameter warns of damage + damage, which reads as two rolls.
func (c *checker) noteDoubledParameter(sum *ast.Chain) {
	if op := sum.Links[0].Op; c.def == nil || op != ast.Add && op != ast.Sub {
		return
	}
	times := map[*binding]int{}
	for _, term := range append([]ast.Link{{Op: ast.Add, X: sum.First}}, sum.Links...) {
		name, ok := unparen(unlabel(term.X)).(*ast.Name)
		if !ok || term.Op != ast.Add {
			continue
		}
		b, _ := c.findVar(name.Name)
		if times[b]++; b != nil && b.kind == "parameter" && times[b] == 2 {
			c.noteIf(func() bool { return c.isPassedDice(b.v) }, name,
				name.Name+" is rolled once, before the call, so this doubles one roll",
				fmt.Sprintf("write 2 * %s to say so, or pass a formula(…) and write roll(%[1]s) + roll(%[1]s)", name.Name))
		}
	}
}

// isPassedDice reports whether some call has dice as the argument for a parameter, or
// hands on a parameter of its own for which that holds.
func (c *checker) isPassedDice(param *ir.Var) bool {
	if c.suspicions.rolled != nil {
		return c.suspicions.rolled[param]
	}
	var queue []*ir.Var
	handedTo := map[*ir.Var][]*ir.Var{}
	visit := ir.Reacher(func(n ir.Node) {
		call, ok := n.(*ir.Call)
		for i := 0; ok && i < len(call.Args); i++ {
			if read, ok := call.Args[i].(*ir.Read); ok {
				handedTo[read.Var] = append(handedTo[read.Var], call.Func.Params[i])
			} else if ir.TraitsOf(call.Args[i])&ir.Rolls != 0 {
				queue = append(queue, call.Func.Params[i])
			}
		}
	})
	visit(c.main)
	for _, d := range c.funcs {
		visit(&ir.Call{Func: d.fn})
	}
	rolled := map[*ir.Var]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if v := queue[0]; !rolled[v] {
			rolled[v], queue = true, append(queue, handedTo[v]...)
		}
	}
	c.suspicions.rolled = rolled
	return rolled[param]
}

type hiddenInput struct {
	by *ast.Name
	v  *ir.Var
}

// hiddenInputs returns the inputs that the names of a pattern are about to hide.
func (c *checker) hiddenInputs(p ast.Pattern) (hidden []hiddenInput) {
	if c.silent { // its results are passed over, and looking for a name may check another file
		return nil
	}
	for _, name := range p.Names {
		if b, _ := c.findVar(name.Name); b != nil && b.kind == "input" {
			hidden = append(hidden, hiddenInput{name, b.v})
		}
	}
	return hidden
}

// mostSearches keeps checking linear.
const mostSearches = 16

// noteHiddenInputs warns of a loop that seems to sweep an input. Its body cannot read one
// that it hides, so any read that it reaches is a def's.
func (c *checker) noteHiddenInputs(hidden []hiddenInput, loop *ir.Loop) {
	for _, input := range hidden {
		reached := func() (found bool) {
			if c.suspicions.searches++; !input.v.Global || c.suspicions.searches > mostSearches {
				return false
			}
			ir.Reach(&ir.If{Else: loop.Body}, func(n ir.Node) {
				read, ok := n.(*ir.Read)
				found = found || ok && read.Var == input.v
			})
			return found
		}
		c.noteIf(reached, input.by, fmt.Sprintf("a def that this loop calls still sees the input %s, not the loop's", input.by.Name),
			"pass it to the def as an argument")
	}
}

// noteLookup warns of {8: 0, 9: 1}, since nobody writes no copies of a face.
func (c *checker) noteLookup(group *ast.Group) {
	i := slices.IndexFunc(group.Items, func(item ast.Item) bool { return isNumber(item.N) && literal(item.N).IsZero() })
	if i >= 0 {
		item := group.Items[i]
		c.note(item.N, fmt.Sprintf("this is a pool with no copies of %s, not a lookup", c.text(item.X)),
			fmt.Sprintf("to look a value up, write match v { %s: 0, … }, or index a tuple", c.text(item.X)))
	}
}

// noteStrictTest warns of ro<2 or !>5 on a die with faces from low to high. Whoever
// meant the one face that it matches would have named it.
func (c *checker) noteStrictTest(mod ast.Modifier, low, high val.Value) {
	bound, ok := mod.Arg.(*ast.Bound)
	if !ok || bound.Op != ast.Lt && bound.Op != ast.Gt {
		return
	}
	face, next := low, val.Plus(low, val.Int(1))
	if bound.Op == ast.Gt {
		face, next = high, val.Minus(high, val.Int(1))
	}
	if !val.Same(*literal(bound.X), next) {
		return
	}
	modifier := c.text(ast.Span{Start: mod.Start, End: bound.Start})
	c.note(mod, fmt.Sprintf("%s matches only %s, where Roll20 would include %s", c.text(bound), face, next),
		fmt.Sprintf("write %s%s for that face alone, or %[1]s%[3]s=%[4]s to include it", modifier, strings.Replace(face.String(), "-", "=-", 1), bound.Op, next))
}

// noteTupleTest warns of count(3d6, t), which reads as a count of the members of t.
func (c *checker) noteTupleTest(pool ir.Expr, test ast.Expr) {
	if dice, ok := pool.(*ir.Dice); !ok || dice.Sides == nil {
		return
	}
	_, isTuple := unparen(test).(*ast.Tuple)
	if name, ok := unparen(test).(*ast.Name); ok {
		b, _ := c.findVar(name.Name)
		isTuple = b != nil && (c.suspicions.tuples[b.v] || b.known != nil && c.isTuple(b.known))
	}
	if isTuple {
		c.note(test, "no face of these dice is a tuple, so none matches", "to match any of its members, write face in "+c.text(test))
	}
}

// noteLabelledTuple warns of (t)[i], which reads as an index. Of what may or may not be a
// tuple, it asks that both are parameters: (bonus)[str] is a fair label.
func (c *checker) noteLabelledTuple(e *ast.Labelled, x ir.Expr) {
	kindOf := func(name string) string {
		if b, _ := c.findVar(name); b != nil {
			return b.kind
		}
		return ""
	}
	labelled := c.text(unparen(e.X))
	if !c.takesNotes() || labelled == e.Label {
		return
	}
	words := strings.FieldsFunc(e.Label, func(r rune) bool { return strings.ContainsRune(" +-*/()", r) })
	if c.isTuple(x) && slices.ContainsFunc(words, func(word string) bool { return kindOf(word) != "" }) ||
		kindOf(labelled) == "parameter" && kindOf(e.Label) == "parameter" {
		hint := "to pick a member, name the tuple with let, and index the name"
		if kindOf(labelled) != "" {
			hint = "to pick a member, leave the parentheses out"
		}
		c.note(e, "brackets after parentheses hold a label, not an index", hint)
	}
}
