package eval_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/eval"
	"github.com/dice/dice/grammar"
)

// A rewrite is a way of changing a program's text but not its odds.
type rewrite string

const (
	swap          rewrite = "swap operands"
	mirror        rewrite = "mirror a comparison"
	defaultInput  rewrite = "make a literal an input's default"
	suppliedInput rewrite = "supply a literal as an input"
	nameWithLet   rewrite = "name a part with let"
	wrapInDef     rewrite = "wrap a part in a def"
	unreadMember  rewrite = "add a member that nothing reads"
	unreadCounter rewrite = "add a counter that nothing reads"
)

var rewrites = []rewrite{swap, mirror, defaultInput, suppliedInput, nameWithLet, unreadMember, wrapInDef, unreadCounter}

// A change is one rewrite at one place.
type change struct {
	edits []edit // in the order of the source
	input *eval.Value
}

// An edit replaces a span of the source.
type edit struct {
	span ast.Span
	text string
}

func insert(at int, text string) edit { return edit{ast.Span{Start: at, End: at}, text} }

// A rewriter holds every change that can be made to a sample. It takes a name that
// is ever a variable to be one everywhere, as the generators' names are.
type rewriter struct {
	sample  sample
	fresh   string // a name that the source lacks
	changes map[rewrite][]change

	variables map[string]bool
	reads     []string // each variable that the walk has met
	anchors   int      // how many things it has met that cannot be moved, such as face and return
}

// A place is what the surroundings of an expression allow.
type place struct {
	before   ast.Stmt // a statement that evaluates it exactly once, if there is one
	total    bool     // a pool here stands for its total
	diceless bool     // it may not roll
	written  bool     // its form matters, so only its parts may be moved
}

// operand is the place of a part whose total is taken, and argument that of one
// that may stay a pool.
func (p place) operand() place  { return place{before: p.before, diceless: p.diceless, total: true} }
func (p place) argument() place { return place{before: p.before, diceless: p.diceless} }

// lazy is p for a part that may be evaluated any number of times.
func (p place) lazy() place {
	p.before = nil
	return p
}

func newRewriter(s sample) (*rewriter, error) {
	file, err := grammar.Parse("test", s.source, grammar.Options{})
	if err != nil {
		return nil, err
	}
	r := &rewriter{sample: s, fresh: "part", changes: map[rewrite][]change{}, variables: map[string]bool{}}
	for strings.Contains(s.source, r.fresh) {
		r.fresh += "_"
	}
	for _, stmt := range file.Stmts {
		if result, ok := stmt.(*ast.ExprStmt); ok {
			r.result(result.X, stmt)
		} else {
			r.stmt(stmt, place{before: stmt})
		}
	}
	return r, nil
}

func (r *rewriter) apply(c change) sample {
	s := sample{source: r.sample.source, inputs: maps.Clone(r.sample.inputs)}
	for _, e := range slices.Backward(c.edits) {
		s.source = s.source[:e.span.Start] + e.text + s.source[e.span.End:]
	}
	if c.input != nil {
		s.inputs[r.fresh] = *c.input
	}
	return s
}

func (r *rewriter) offer(kind rewrite, edits ...edit) {
	r.changes[kind] = append(r.changes[kind], change{edits: edits})
}

func (r *rewriter) text(span ast.Span) string { return r.sample.source[span.Start:span.End] }

func (r *rewriter) declare(names ...*ast.Name) {
	for _, name := range names {
		r.variables[name.Name] = true
	}
}

// result leaves a figure whole, since only then may it be approximate.
func (r *rewriter) result(e ast.Expr, s ast.Stmt) {
	call, ok := e.(*ast.Call)
	r.expr(e, place{before: s, total: true, written: ok && isFigure(call)})
}

func isFigure(call *ast.Call) bool {
	return slices.Contains([]string{"chance", "mean", "variance"}, call.Name.Name)
}

func (r *rewriter) stmt(s ast.Stmt, at place) {
	if s, ok := s.(*ast.ExprStmt); ok {
		r.expr(s.X, at)
		return
	}
	r.anchors++
	switch s := s.(type) {
	case *ast.Let:
		r.expr(s.X, place{before: at.before, diceless: at.diceless, written: s.Pattern.Tuple})
		r.declare(s.Pattern.Names...)
	case *ast.Assign:
		r.expr(s.X, place{before: at.before, diceless: at.diceless, total: s.Op != ast.Eq || s.Part != nil})
	case *ast.Def:
		r.declare(s.Params...)
		r.expr(s.Body, place{})
	case *ast.While:
		r.expr(s.Cond, at.operand().lazy())
		r.loop(s.Body, at)
	case *ast.For:
		r.expr(s.X, at.argument())
		r.declare(s.Pattern.Names...)
		r.loop(s.Body, at)
	case *ast.Return:
		r.expr(s.X, at.argument())
	case *ast.Given:
		r.expr(s.Cond, at.operand())
	case *ast.Show:
		r.result(s.X, s)
	case *ast.Input:
		r.declare(s.Name)
	case *ast.Break:
	default:
		panic(fmt.Sprintf("the rewriter does not know %T", s))
	}
}

func (r *rewriter) loop(body *ast.Block, at place) {
	if at.before != nil {
		r.offer(unreadCounter, insert(at.before.Extent().Start, "var "+r.fresh+" = 0; "), insert(body.Start+1, " "+r.fresh+" += 1; "))
	}
	r.expr(body, at.argument())
}

// expr offers the changes within e, and then those that move e as a whole.
func (r *rewriter) expr(e ast.Expr, at place) {
	if e == nil {
		return
	}
	reads, anchors := len(r.reads), r.anchors
	r.parts(e, at)
	switch e.(type) {
	case *ast.Block, *ast.Range, *ast.Bound: // which are not values
		return
	case *ast.Chain, *ast.Unary, *ast.Number: // which are never pools
		at.total = true
	}
	if at.written || r.anchors > anchors {
		return
	}
	span := e.Extent()
	text := r.text(span)
	if at.before != nil {
		r.offer(nameWithLet, insert(at.before.Extent().Start, "let "+r.fresh+" = "+text+"; "), edit{span, "(" + r.fresh + ")"})
	}
	free := slices.Compact(slices.Sorted(slices.Values(r.reads[reads:])))
	call := r.fresh + "(" + strings.Join(free, ", ") + ")"
	r.offer(wrapInDef, edit{span, "(" + call + ")"}, insert(len(r.sample.source), "\ndef "+call+" = "+text))
	if at.total && !at.diceless {
		r.offer(unreadMember, edit{span, "((v: " + text + ", unread: d6).v)"})
	}
}

func (r *rewriter) parts(e ast.Expr, at place) {
	switch e := e.(type) {
	case *ast.Number:
		r.literal(e)
	case *ast.Bool:
	case *ast.Face:
		r.anchors++
	case *ast.Name:
		if r.variables[e.Name] {
			r.reads = append(r.reads, e.Name)
		}
	case *ast.Text:
		r.each(e.Inserts, at.operand())
	case *ast.Paren:
		r.expr(e.X, at)
	case *ast.Tuple:
		r.each(e.Items, place{before: at.before, diceless: at.diceless, total: !at.written})
	case *ast.Member:
		r.expr(e.X, at.operand())
	case *ast.Index:
		r.parts(e.X, at.argument()) // parentheses around it would make a label of the index
		r.expr(e.Key, at.operand())
	case *ast.Unary:
		r.expr(e.X, at.operand())
	case *ast.Bound:
		r.expr(e.X, at.operand())
	case *ast.Range:
		r.each([]ast.Expr{e.Low, e.High}, at.operand())
	case *ast.Chain:
		r.chain(e, at)
	case *ast.Call:
		r.call(e, at)
	case *ast.If:
		r.conditional(e, at)
	case *ast.Match:
		r.expr(e.X, at.operand())
		for _, arm := range e.Arms {
			r.test(arm.Test, at.lazy())
			r.stmt(arm.Body, place{diceless: at.diceless, total: at.total})
		}
	case *ast.Block:
		for _, s := range e.Stmts {
			r.stmt(s, place{before: s, diceless: at.diceless, total: at.total})
		}
	case *ast.Group:
		r.items(e.Items, at)
		r.modifiers(e.Mods, at)
	case *ast.Dice:
		r.dice(e, at)
	default:
		panic(fmt.Sprintf("the rewriter does not know %T", e))
	}
}

func (r *rewriter) each(list []ast.Expr, at place) {
	for _, e := range list {
		r.expr(e, at)
	}
}

func (r *rewriter) literal(n *ast.Number) {
	use := edit{n.Span, "(" + r.fresh + ")"}
	r.offer(defaultInput, insert(0, "input "+r.fresh+" = "+r.text(n.Span)+"; "), use)
	supplied := change{edits: []edit{insert(0, "input "+r.fresh+"; "), use}, input: new(eval.Rat(n.Value))}
	r.changes[suppliedInput] = append(r.changes[suppliedInput], supplied)
}

// reversed is the operator that gives the same with its operands exchanged.
var reversed = map[ast.Op]ast.Op{
	ast.Add: ast.Add, ast.Mul: ast.Mul, ast.Eq: ast.Eq, ast.Ne: ast.Ne,
	ast.Lt: ast.Gt, ast.Le: ast.Ge, ast.Gt: ast.Lt, ast.Ge: ast.Le,
}

func (r *rewriter) chain(c *ast.Chain, at place) {
	first := at.operand()
	switch c.Links[0].Op {
	case ast.Has:
		first = at.argument()
	case ast.Repeat, ast.Times: // what stands around x decides what it means
		first.written = true
	}
	r.expr(c.First, first)
	left := c.First.Extent()
	for _, link := range c.Links {
		right := link.X.Extent()
		if op, ok := reversed[link.Op]; ok {
			kind := mirror
			if op == link.Op {
				kind = swap
			}
			r.offer(kind, edit{ast.Span{Start: left.Start, End: right.End}, fmt.Sprintf("(%s) %v (%s)", r.text(right), op, r.text(left))})
		}
		left.End = right.End
		switch link.Op {
		case ast.Has:
			r.event(link.X, at.lazy())
		case ast.In:
			r.test(link.X, at)
		case ast.And, ast.Or, ast.Repeat:
			r.expr(link.X, at.operand().lazy())
		default:
			r.expr(link.X, at.operand())
		}
	}
}

// event walks the right side of has, in which only arguments are expressions.
func (r *rewriter) event(e ast.Expr, at place) {
	switch e := e.(type) {
	case *ast.Paren:
		r.event(e.X, at)
	case *ast.Unary:
		r.event(e.X, at)
	case *ast.Chain:
		r.event(e.First, at)
		for _, link := range e.Links {
			r.event(link.X, at)
		}
	case *ast.Call, *ast.Name:
		r.parts(e, at)
	}
}

func (r *rewriter) test(e ast.Expr, at place) {
	switch e := e.(type) {
	case *ast.Paren:
		r.test(e.X, at)
	case *ast.Bound, *ast.Range, *ast.Group:
		r.parts(e, at)
	default: // it may be a condition on face
		r.expr(e, place{diceless: true, written: true})
	}
}

func (r *rewriter) call(c *ast.Call, at place) {
	for i, arg := range c.Args {
		last := i == len(c.Args)-1
		switch name := c.Name.Name; {
		case isFigure(c):
			r.expr(arg, place{total: true})
		case last && name == "map":
			r.expr(arg, at.operand().lazy())
		case last && slices.Contains([]string{"count", "keep", "drop", "any", "all", "exactly", "at_least", "at_most"}, name):
			r.test(arg, at)
		case slices.Contains([]string{"min", "max", "abs", "floor", "clamp"}, name):
			r.expr(arg, at.operand())
		default:
			r.expr(arg, at.argument())
		}
	}
	if c.Name.Name == "min" || c.Name.Name == "max" {
		a, b := c.Args[0].Extent(), c.Args[1].Extent()
		r.offer(swap, edit{a, r.text(b)}, edit{b, r.text(a)})
	}
}

func (r *rewriter) conditional(e *ast.If, at place) {
	r.expr(e.Cond, at.operand())
	r.expr(e.Then, at)
	if e.Else == nil {
		r.anchors++ // it has no value
		return
	}
	r.parts(e.Else, at.lazy())
}

func (r *rewriter) dice(d *ast.Dice, at place) {
	r.each([]ast.Expr{d.Count, d.Sides}, at.operand())
	// A list has a top face only if it is all literals, and its one face may not be a variable.
	for _, face := range d.Faces {
		if _, literal := face.X.(*ast.Number); !literal || len(d.Faces) > 1 && len(d.Mods) == 0 {
			r.items([]ast.Item{face}, at.lazy())
		}
	}
	r.modifiers(d.Mods, at)
}

func (r *rewriter) items(items []ast.Item, at place) {
	for _, item := range items {
		if tuple, ok := item.X.(*ast.Tuple); ok && slices.ContainsFunc(tuple.Items, isRange) { // which is no value
			r.each(tuple.Items, place{diceless: true, total: true})
		} else {
			r.expr(item.X, at.argument().lazy())
		}
		r.expr(item.N, at.operand().lazy())
	}
}

func isRange(e ast.Expr) bool {
	_, ok := e.(*ast.Range)
	return ok
}

func (r *rewriter) modifiers(mods []ast.Modifier, at place) {
	for _, m := range mods {
		// A comparison with no parentheses, as in c>=5, takes only a literal.
		if _, bare := m.Arg.(*ast.Bound); !bare {
			r.test(m.Arg, at)
		}
	}
}
