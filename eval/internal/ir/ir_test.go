package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/oddstest"
)

var listings = map[string]string{
	"(d4)d6ro1!!pmin2kh3":                "show (1d4)d6ro(face == 1)!!pmin2kh3\n",
	"6d10!>=9c>=7f1":                     "show 6d10!(face >= 9)c(face >= 7)f(face == 1)\n",
	`2dF + d{1..3: 2, "a"}`:              "show 2d{-1..1} + 1d{1..3: 2, \"a\"}\n",
	"d6 * (d4 + 1) > 3 or d2 == 1":       "show (1d6 * (1d4 + 1)) > 3 or 1d2 == 1\n",
	"mean(draw(2, map(3d6, face + d4)))": "show mean(sum(draw(2, map(3d6, face + 1d4))))\n",
	"(a: d4, b: {d6, d8}kl1).a":          "show (a: 1d4, b: sum({1d6, 1d8}kl1)).a\n",
	"def f(n) { given d6 > 1; while true { if d2 == 1 { break } }; n }; f(1)": "def f(n) {\n  given 1d6 > 1\n" +
		"  while true { if 1d2 == 1 { break } }\n  return n\n}\nshow sum(f(1))\n",
}

func TestPrinter(t *testing.T) {
	for source, want := range listings {
		if got := new(ir.Printer).Program(oddstest.Check(t, source).Main); got != want {
			t.Errorf("%s\n got %q\nwant %q", source, got, want)
		}
	}
}

// A Rewriter that changes nothing must copy all that Walk visits, and lose no detail.
func TestRewriterCopies(t *testing.T) {
	var r ir.Rewriter
	r.Expr = func(x ir.Expr) ir.Expr { return r.Operands(x) } //nolint:gocritic // r.Operands would copy r before it is filled in
	r.Body = func(body []ir.Stmt) (copied []ir.Stmt) {
		for _, s := range body {
			copied = append(copied, r.Parts(s))
		}
		return copied
	}
	for source := range listings {
		for _, fn := range ir.Funcs(oddstest.Check(t, source).Main) {
			copied, original := &ir.Func{Body: r.Body(fn.Body)}, map[ir.Node]bool{}
			if got, want := new(ir.Printer).Program(copied), new(ir.Printer).Program(fn); got != want {
				t.Errorf("the copy of %s is %s", want, got)
			}
			ir.Walk(fn, func(n ir.Node) { original[n] = true })
			if ir.ContainsFunc(copied, func(x ir.Expr) bool { return original[x] }) {
				t.Errorf("the copy of %s shares an expression with it", source)
			}
		}
	}
}

func TestCycles(t *testing.T) {
	main := oddstest.Check(t, "def a = b + e; def b = c; def c = a + self; def self = self + leaf; def e = f; def f = e; def leaf = 1; def top = a; top").Main
	got := map[string]string{}
	for fn, cycle := range ir.Cycles(ir.Funcs(main), func(fn *ir.Func) []*ir.Func { return ir.Callees(fn) }) {
		var names []string
		for _, member := range cycle.Funcs {
			names = append(names, member.Name)
		}
		slices.Sort(names)
		got[fn.Name] = strings.Join(names, " ")
	}
	want := map[string]string{"a": "a b c", "b": "a b c", "c": "a b c", "e": "e f", "f": "e f", "self": "self"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A new kind of node must not pass for one with no children.
func TestChildrenPanicsOnAnUnknownNode(t *testing.T) {
	type stranger struct{ ir.At }
	defer func() {
		if got := recover(); got != "unknown node ir_test.stranger" {
			t.Errorf("recovered %v", got)
		}
	}()
	ir.Children(stranger{}, func(ir.Node) {})
}
