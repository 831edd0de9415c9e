package normal_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/odds/normal"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// listing returns a program on one line.
func listing(main *ir.Func) string {
	return strings.Join(strings.Fields(new(ir.Printer).Program(main)), " ")
}

var forms = []struct{ name, source, want string }{
	{"constants are folded", "let n = 2 + 1; (n * 2)d6 + abs(-n)", "show 6d6 + 3"},
	{"a fault is left for the run", "1 / 0", "show 1 / 0"},
	{"a constant goes on the right", "10 < d20", "show 1d20 > 10"},
	{"but not of a difference", "10 - d6", "show 10 - 1d6"},
	{"nor where the message of a fault would change", `1 + d{1, "a"}`, `show 1 + 1d{1, "a"}`},
	{"an input has its default", "input n = 3; n d6", "show 3d6"},
	{"an input with no value is left to fail", "input n; n", "show input n"},
	{"a decided if goes", "let hard = false; if hard { d4 } else { d8 }", "show 1d8"},
	{"a condition that may be no boolean is checked", "d{true, 2} and d6 > 3", "show condition(1d{true, 2}) and 1d6 > 3"},
	{"a roll that is read twice keeps its name", "let r = d6; r - r", "r = 1d6 show r - r"},
	{"so does one that is read for each die", "let r = d6; 3d{r + 1}", "r = 1d6 show 3d{r + 1}"},
	{"and one that may not be read", "let r = 1 / dF; d2 == 1 and r > 0", "r = 1 / 1d{-1..1} show 1d2 == 1 and r > 0"},
	{"an argument is not rolled twice", "def f(n) = n + n; f(d6)", "def f(n) { return n + n } show f(1d6)"},
	{"a def that may fail keeps its call", "def f(n) = 1 / n; f(d6 - 1)", "def f(n) { return 1 / n } show f(1d6 - 1)"},
	{"a member that may fail is not dropped", "(a: d6, b: 1 / dF).a", "show (a: 1d6, b: 1 / 1d{-1..1}).a"},
	{
		"a tail call is a loop", "def f(n) = if n > 9 { n } else { f(n + d6) }; f(0)",
		"def f(n) { while true { if n > 9 { return n } else { n = n + 1d6 again } } } show f(0)",
	},
	{
		"what is added to it is summed", "def f = if d6 < 6 { 1 } else { 6 + f }; f",
		"def f() { $1 = 0 while true { if 1d6 < 6 { $1 = $1 + 1 break } else { $1 = $1 + 6 again } } return $1 } show f()",
	},
	{
		"ranked dice are added up together", "let p = 5d6; 1 + nth(p, 2) - d4 + lowest(p)",
		"p = 5d6 show 1 - 1d4 + sum(pool(lowest(highest(p, 2), 1), lowest(p, 1)))",
	},
	{"unless one may not be there", "let p = 5d6; nth(p, (d6)) + lowest(p)", "p = 5d6 show nth(p, 1d6) + sum(lowest(p, 1))"},
	{"rivals are their margin", "let a = d6; let b = d8; a > b + 1 or b == a", "a = 1d6 b = 1d8 $1 = a - b show $1 > (0 + 1) or 0 == $1"},
	{"unless one is read alone", "let a = d6; let b = d8; a > b or b == a or a == 1", "a = 1d6 b = 1d8 show a > b or b == a or a == 1"},
	{
		"an argument waits for those that read its parameter", "def f(a, b) = if d2 == 1 { a } else { f(b, a) }; f(1, 2)",
		"def f(a, b) { while true { if 1d2 == 1 { return a } else { $1 = b b = a a = $1 again } } } show f(1, 2)",
	},
}

func TestForms(t *testing.T) {
	for _, test := range forms {
		if got := listing(oddstest.Form(t, test.source).Main); got != test.want {
			t.Errorf("%s: %s\n got %s\nwant %s", test.name, test.source, got, test.want)
		}
	}
}

func TestSpellingsMeet(t *testing.T) {
	for _, spellings := range [][]string{
		{
			"d20 + 5 >= 15", "15 <= 5 + d20", "not (d20 + 5 < 15)", "d20[hit] + 5[str] >= 15",
			"let r = d20; r + 5 >= 15", "let bonus = 5; let dc = 3 * bonus; d20 + bonus >= dc",
			"def check(bonus, dc) = d20 + bonus >= dc; check(5, 15)", "def hits(r) = r + 5 >= 15; hits(d20)",
			"true and d20 + 5 >= 15", "(hit: d20 + 5 >= 15, damage: d8).hit",
		},
		{"6d10!c>=8", "count(6d10!, >=8)", "size(keep(6d10!, >=8))", "size(drop(6d10!, <8))", "let p = 6d10!; count(p, >=8)"},
		{
			"def f = if d6 < 6 { 0 } else { 1 + f }; f", "def f = if d6 < 6 { 0 } else { f + 1 }; f",
			"def f = if d6 < 6 { 0 } else { let rest = f; 1 + rest }; f",
		},
	} {
		want := listing(oddstest.Form(t, spellings[0]).Main)
		for _, source := range spellings[1:] {
			if got := listing(oddstest.Form(t, source).Main); got != want {
				t.Errorf("%s\n got %s\nwant %s", source, got, want)
			}
		}
	}
}

func TestWhichRecursionsBecomeLoops(t *testing.T) {
	for source, loops := range map[string]bool{
		"def f = if d6 == 6 { 1 } else { g }; def g = if d6 == 6 { 2 } else { f }; f": true,
		"def f = if d2 == 1 { 0 } else { f - d4 }; f":                                 true,
		"def f { if d2 == 1 { return 0 }; f }; f":                                     true,
		"def f = if d2 == 1 { 1 } else { 2 * f }; f":                                  false,
		"def f = if d2 == 1 { 1 } else { 2 - f }; f":                                  false,
		"def f = if d3 < 3 { 1 } else { f + f }; f":                                   false,
		"def f = if d2 == 1 { true } else { 1 + f }; f":                               false, // 0 + true is not true
		"def f { given d6 > 1; if d2 == 1 { 0 } else { 1 + f } }; f":                  false,
	} {
		main := oddstest.Form(t, source).Main
		recurses := len(ir.Cycles(ir.Funcs(main), func(fn *ir.Func) []*ir.Func { return ir.Callees(fn) })) > 0
		if recurses == loops {
			t.Errorf("%s: recurses is %t in %s", source, recurses, listing(main))
		}
	}
}

// The source is rolled and put in normal form again, perhaps at the same time.
func TestTheSourceIsLeftAlone(t *testing.T) {
	for _, test := range forms {
		main := oddstest.Check(t, test.source).Main
		oddstest.Must(normal.Form(main, normal.Config{Limits: oddstest.Limits()}))
		if got, want := listing(main), listing(oddstest.Check(t, test.source).Main); got != want {
			t.Errorf("%s has become %s", want, got)
		}
	}
}

func TestAllows(t *testing.T) {
	for source, allowed := range map[string][]int64{"let n = 2; n + n": {2}, "let n = d3; n + n": {1, 2, 3}} {
		main := oddstest.Check(t, source).Main
		form := oddstest.Must(normal.Form(main, normal.Config{Limits: oddstest.Limits()}))
		for n := range int64(5) {
			if got := form.Allows(oddstest.Find[*ir.Assign](t, main).Var, val.Int(n)); got != slices.Contains(allowed, n) {
				t.Errorf("%s: Allows(%d) = %t", source, n, got)
			}
		}
	}
}

func TestSplittingTuplesAddsLittle(t *testing.T) {
	row := func(x string) string { return "(" + strings.Repeat(x+", ", 16) + ")\n" }
	source := "let a = " + row("0") + "let b = " + row("a") + "var t = " + row("b") + "var n = 0\n"
	for i := range 64 {
		source += fmt.Sprintf("t[%d][%d][1] = d2\n", i/4+1, i%4+1)
	}
	nodes := 0
	ir.Reach(oddstest.Form(t, source+strings.Repeat("n += t == t\n", 100)+"n").Main, func(ir.Node) { nodes++ })
	if nodes > 50_000 {
		t.Errorf("its normal form has %d nodes", nodes)
	}
}

func TestBudget(t *testing.T) {
	config := normal.Config{Limits: oddstest.Limits(), Budget: work.New(t.Context(), 10, 1<<20, 1, nil)}
	if _, err := normal.Form(oddstest.Check(t, "d6 + d8").Main, config); !errors.Is(err, work.ErrWork) {
		t.Errorf("error = %v, want ErrWork", err)
	}
}
