package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/val"
)

// A Printer lists code for people to read, much as it would be written. The zero
// Printer is ready for use.
type Printer struct {
	hidden map[*Var]string
}

// Name returns the name of a variable. One that has none is numbered.
func (p *Printer) Name(v *Var) string {
	if v.Name != "" {
		return v.Name
	}
	if p.hidden == nil {
		p.hidden = map[*Var]string{}
	}
	if p.hidden[v] == "" {
		p.hidden[v] = "$" + strconv.Itoa(len(p.hidden)+1)
	}
	return p.hidden[v]
}

// Program lists the functions that main can reach, and then main.
func (p *Printer) Program(main *Func) string {
	var text strings.Builder
	for _, fn := range Funcs(main)[1:] {
		fmt.Fprintf(&text, "def %s(%s) %s\n", fn.Name, joined(fn.Params, p.Name), p.block(fn.Body))
	}
	for _, s := range main.Body {
		text.WriteString(p.stmt(s) + "\n")
	}
	return text.String()
}

func joined[T any](list []T, spell func(T) string) string {
	parts := make([]string, len(list))
	for i, item := range list {
		parts[i] = spell(item)
	}
	return strings.Join(parts, ", ")
}

func either(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

func (p *Printer) block(bodies ...[]Stmt) string {
	var lines []string
	for _, body := range bodies {
		for _, s := range body {
			lines = append(lines, p.stmt(s))
		}
	}
	text := strings.Join(lines, "\n")
	if !strings.Contains(text, "\n") {
		return "{ " + text + " }"
	}
	return "{\n  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n}"
}

func (p *Printer) stmt(s Stmt) string {
	switch s := s.(type) {
	case *Assign:
		if s.Var == nil {
			return p.Expr(s.X)
		}
		return p.Name(s.Var) + " = " + p.Expr(s.X)
	case *If:
		var arms []string
		for _, arm := range s.Arms {
			arms = append(arms, "if "+p.Expr(arm.Cond)+" "+p.block(arm.Body))
		}
		if s.Else != nil {
			arms = append(arms, p.block(s.Else))
		}
		return strings.Join(arms, " else ")
	case *Loop:
		return "while " + p.Expr(s.Cond) + " " + p.block(s.Head, s.Body, s.Tail)
	case *Break:
		return "break"
	case *Again:
		return "again"
	case *Return:
		return "return " + p.Expr(s.X)
	case *Given:
		return "given " + p.Expr(s.Cond)
	case *Show:
		return "show " + p.Expr(s.X)
	case *Export:
		return "export " + s.Name
	default:
		panic(Unknown(s))
	}
}

// Expr lists an expression.
func (p *Printer) Expr(x Expr) string {
	switch x := x.(type) {
	case *Const:
		return constant(x.Value)
	case *Read:
		return p.Name(x.Var)
	case *Input:
		return "input " + x.Name
	case *Arg:
		return "argument " + strconv.Itoa(x.Index+1)
	case *Total:
		if _, ok := x.X.(*Dice); ok {
			return p.Expr(x.X)
		}
		return "sum(" + p.Expr(x.X) + ")"
	case *Fold:
		return p.fold(x)
	case *Logic:
		parts := make([]string, len(x.Operands))
		for i, operand := range x.Operands {
			if parts[i] = p.Expr(operand); Contains[*Logic](operand) {
				parts[i] = "(" + parts[i] + ")"
			}
		}
		return strings.Join(parts, either(x.And, " and ", " or "))
	case *Apply:
		return p.apply(x)
	case *Call:
		return x.Func.Name + "(" + joined(x.Args, p.Expr) + ")"
	case *Block:
		return p.block(x.Body)
	case *Filter:
		return either(x.Keep, "keep(", "drop(") + p.Expr(x.X) + ", " + p.test(x.Test) + ")"
	case *Map:
		return "map(" + p.Expr(x.X) + ", " + p.Expr(x.Body) + ")"
	case *Draw:
		return "draw(" + p.Expr(x.N) + ", " + p.Expr(x.X) + ")"
	case *Label:
		return p.operand(x.X) + "[" + x.Label + "]"
	case *Figure:
		return p.call(string(x.Kind), x.X, x.Share)
	case *Formula:
		return p.call("formula", x.X, nil)
	case *Roll:
		return p.call("roll", x.X, x.Sheet)
	case *Choice:
		return p.call(x.Name(), x.Options, nil)
	case *Game:
		return p.call(x.Rules.Name(), x.X, nil)
	case *Dice:
		return p.dice(x) + p.tail(&x.Tail)
	case *Group:
		return p.items(x.Items) + p.tail(&x.Tail)
	default:
		panic(Unknown(x))
	}
}

func (p *Printer) call(name string, x, optional Expr) string {
	if optional == nil {
		return name + "(" + p.Expr(x) + ")"
	}
	return name + "(" + p.Expr(x) + ", " + p.Expr(optional) + ")"
}

func constant(v val.Value) string {
	switch {
	case v == Unset:
		return "unset"
	case v.Kind() == val.KindText:
		return strconv.Quote(v.Brief())
	}
	return v.Brief()
}

// operand puts x in parentheses if it has an operator.
func (p *Printer) operand(x Expr) string {
	switch x.(type) {
	case *Fold, *Logic:
		return "(" + p.Expr(x) + ")"
	}
	return p.Expr(x)
}

func (p *Printer) fold(x *Fold) string {
	var opens []string // the last is outermost
	var text strings.Builder
	text.WriteString(p.operand(x.First))
	for i, step := range x.Steps {
		if step.Op == rule.Min || step.Op == rule.Max {
			opens = append(opens, step.Op.String()+"(")
			text.WriteString(", " + p.Expr(step.X) + ")")
			continue
		}
		if i > 0 && tightness(step.Op) > tightness(x.Steps[i-1].Op) {
			opens = append(opens, "(")
			text.WriteString(")")
		}
		text.WriteString(" " + step.Op.String() + " " + p.operand(step.X))
	}
	slices.Reverse(opens)
	return strings.Join(opens, "") + text.String()
}

func tightness(op rule.Op) int {
	switch {
	case op.IsComparison():
		return 0
	case op <= rule.Sub:
		return 1
	case op <= rule.Mod:
		return 2
	}
	return 3
}

func (p *Printer) apply(x *Apply) string {
	switch x.Fn.Form {
	case rule.FormMember:
		return p.operand(x.Args[0]) + x.Fn.Name
	case rule.FormTuple:
		parts := make([]string, len(x.Args))
		for i, arg := range x.Args {
			if parts[i] = p.Expr(arg); x.Fn.Names != nil {
				parts[i] = x.Fn.Names[i] + ": " + parts[i]
			}
		}
		return "(" + strings.Join(parts, ", ") + ")"
	default:
		if x.Fn.Identity {
			return p.Expr(x.Args[0])
		}
		return x.Fn.Name + "(" + joined(x.Args, p.Expr) + ")"
	}
}

func (p *Printer) test(t *Test) string {
	text := p.Expr(t.Cond)
	for _, arg := range t.Args {
		text += " where " + p.Name(arg.Bind) + " = " + p.Expr(arg.X)
	}
	return text
}

func (p *Printer) items(items []Item) string {
	return "{" + joined(items, func(item Item) string {
		text := p.Expr(item.X)
		if item.High != nil {
			text += ".." + p.Expr(item.High)
		} else if item.Each {
			text = "each of " + text
		}
		if item.N != nil {
			text += ": " + p.Expr(item.N)
		}
		return text
	}) + "}"
}

// number lists a number of a dice term.
func (p *Printer) number(x Expr) string {
	if _, ok := x.(*Const); ok {
		return p.Expr(x)
	}
	return "(" + p.Expr(x) + ")"
}

func (p *Printer) dice(d *Dice) string {
	text := p.number(d.Count) + "d"
	switch sides, _ := SmallConstant(d.Sides); {
	case d.Sides == nil:
		text += p.items(d.Faces)
	case d.Shift != 0:
		text += fmt.Sprintf("{%d..%d}", 1+d.Shift, sides+d.Shift)
	default:
		text += p.number(d.Sides)
	}
	for _, reroll := range d.Rerolls {
		text += either(d.Once, "ro(", "r(") + p.test(reroll) + ")"
	}
	if x := d.Explosion; x != nil {
		text += "!" + either(x.Compound, "!", "") + either(x.Penetrate, "p", "") + either(x.Once, "o", "")
		if x.Test != nil {
			text += "(" + p.test(x.Test) + ")"
		}
	}
	for _, clamp := range d.Clamps {
		text += either(clamp.Op == rule.Max, "min", "max") + p.number(clamp.X)
	}
	return text
}

func (p *Printer) tail(t *Tail) (text string) {
	for _, cut := range t.Cuts {
		text += either(cut.Keep, "k", "d") + either(cut.High, "h", "l") + p.number(cut.N)
	}
	for i, test := range t.Tests() {
		text += "cf"[i:i+1] + "(" + p.test(test) + ")"
	}
	return text
}
