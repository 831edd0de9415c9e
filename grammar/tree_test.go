package grammar_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
)

type treeCase struct{ text, shape string }

var trees = []treeCase{
	{"t[i + 1].a[2]", "[[[t at [i + 1]] .a] at 2]"},
	{"f(1)[i]", "[f(1) at i]"},
	{"(1, 2)[i]; (a: 1)[i]; ()[i]", "[tuple(|1 2) at i]; [tuple(a|1) at i]; [tuple(|) at i]"},
	{"(f(1, 2))[i]", `[(f(1 2)) label "i"]`},
	{"t[2d6[fire]]", `[t at [dice(2 6) label "fire"]]`},
	{"t[i].hp -= 1", "set- t:[[t at i] .hp] 1"},
	{"v in t", "[v in t]"},
	{`import "a" as b; IMPORT "c"; b.f(import, as)`, `import ["a"] as b; import ["c"]; b.f(import as)`},
	// Text.
	{"", ""},
	{"#!/usr/bin/env dice\n\n; ;\n", ""},
	{"010 + 1.50 + 0.125", "[10 + 3/2 + 1/8]"},
	{"２ｄ６＋３", "[dice(2 6) + 3]"},
	{"1\u200b0\u00a0−\u30002 × 3 ÷ 4 – 5", "[10 - [2 * 3 / 4] - 5]"},
	{"a ≤ b or a ≥ b or a ≠ b", "[[a <= b] or [a >= b] or [a != b]]"},
	{"LET Ab = TRUE AND NOT Face", "let Ab [<true> and [not <face>]]"},
	{"x + _ + dc15 + dr1 + dx + df1 + dd6 + урон + 命中 + e\u0301", "[x + _ + dc15 + dr1 + dx + df1 + dd6 + урон + 命中 + e\u0301]"},
	{`"a\"\\\n\{} # ×"`, `["a\"\\\n{} # ×"]`},
	{`“say "hi"”`, `["say \"hi\""]`},
	{`"a{1 + d6}b{"{n}"}"`, `["a" "b" ""]{[1 + dice(nil 6)]}{["" ""]{n}}`},
	{`"{if a { 1 } else { {2, 3} }}"`, `["" ""]{[if a {1} {group(2 3)}]}`},

	// Line ends.
	{"a\nb;c", "a; b; c"},
	{"a +\n\nb", "[a + b]"},
	{"a # one\n# two\n  + b\n  - c\n  * e\n  / f", "[a + b - [c * e / f]]"},
	{"a\nand b\nOR c", "[[a and b] or c]"},
	{"a\nandy\norder", "a; andy; order"},
	{"f(\na\n,\nb\n,\n)", "f(a b)"},
	{"d{\n1:\n2,\n3\n}", "dice(nil {1:2 3})"},
	{"let a =\n1", "let a 1"},
	{"(if a {\nb\nc\n})", "([if a {b; c} nil])"},
	{"if a { 1 }\n# why\nelse { 2 }", "[if a {1} {2}]"},
	{"# first\n-2", "[- 2]"},
	{"a; -2", "a; [- 2]"},
	{"a;\n+2", "a; [+ 2]"},
	{"def f {\na\n-2\n}", "def f() {a; [- 2]}"},

	// Dice.
	{"3D", "dice(3 nil)"},
	{"d", "dice(nil nil)"},
	{"3 d 6", "dice(3 6)"},
	{"2W6 + 1к4 + 1Д4", "[dice(2 6) + dice(1 4) + dice(1 4)]"},
	{"d% + 4dF + df", "[dice(nil %) + dice(4 F) + dice(nil F)]"},
	{"d % 2", "[dice(nil nil) % 2]"},
	{"(d4)d6", "dice((dice(nil 4)) 6)"},
	{"n d6", "dice(n 6)"},
	{"f(n)d6", "dice(f(n) 6)"},
	{"2d(n + 2)", "dice(2 ([n + 2]))"},
	{"d4d6kh1", "dice(dice(nil 4) 6 kh1)"},
	{`d{"hit": 3, 0..9}`, `dice(nil {["hit"]:3 [0 .. 9]})`},
	{"if d {1} else {d{1}}", "[if dice(nil nil) {1} {dice(nil {1})}]"},
	{"{}", "group()"},
	{"{1..13: 4}kh5", "group([1 .. 13]:4 kh5)"},
	{"{2d6, d12}d1c>3", "group(dice(2 6) dice(nil 12) dl1 c[> 3])"},
	{"2d6[fire] + 3 [str]", `[[dice(2 6) label "fire"] + [3 label "str"]]`},
	{"d{t}.a.b", "[[dice(nil {t}) .a] .b]"},

	// Modifiers.
	{"d4r1rr4", "dice(nil 4 r1 r4)"},
	{"4D6 RO<3 K3", "dice(4 6 ro[< 3] kh3)"},
	{"dFr=-1", "dice(nil F r[== [- 1]])"},
	{"d6r(face % 2 == 0)!(>=n)", "dice(nil 6 r([[<face> % 2] == 0]) !([>= n]))"},
	{"d6! + d6!! + d6!p + d6!!p5 + d6!o", "[dice(nil 6 !) + dice(nil 6 !!) + dice(nil 6 !p) + dice(nil 6 !!p5) + dice(nil 6 !o)]"},
	{"d6!-1", "[dice(nil 6 !) - 1]"},
	{"a==d6!or b", "[[a == dice(nil 6 !)] or b]"},
	{"4d6min2max(n)dhdl(d2)", "dice(4 6 min2 max(n) dh dl(dice(nil 2)))"},
	{"3d20d1 kl1", "dice(3 20 dl1 kl1)"},
	{"6d10c>=7f1", "dice(6 10 c[>= 7] f1)"},
	{"6d10c!=1 > 2", "[dice(6 10 c[!= 1]) > 2]"},
	{"3dkh2has 1", "[dice(3 nil kh2) has 1]"},

	// Comparisons that touch a term and have one reading.
	{"3d6>=10", "[dice(3 6) >= 10]"},
	{"d20>=10", "[dice(nil 20) >= 10]"},
	{"2d20kh>=n", "[dice(2 20 kh) >= n]"},
	{"2d20d1<5", "[dice(2 20 dl1) < 5]"},
	{"2d6==4", "[dice(2 6) == 4]"},
	{"4dF>2", "[dice(4 F) > 2]"},
	{"2d{0..3}>4", "[dice(2 {[0 .. 3]}) > 4]"},
	{"6d10c>7>2", "[dice(6 10 c[> 7]) > 2]"},
	{"2d6+1>=5", "[[dice(2 6) + 1] >= 5]"},

	// Operators.
	{"1 + 2 * 3 % 4 - 5", "[1 + [2 * 3 % 4] - 5]"},
	{"not a == b and c or e", "[[[not [a == b]] and c] or e]"},
	{"-2^-3^4*5", "[[- [2 ^ [- [3 ^ 4]]]] * 5]"},
	{"5--1+-+2", "[5 - [- 1] + [- [+ 2]]]"},
	{"v in -1..n + 1", "[v in [[- 1] .. [n + 1]]]"},
	{"count(p, <=n / 5)", "count(p [<= [n / 5]])"},
	{"3d6x2/3", "[[dice(3 6) times 2] / 3]"},
	{"dx2", "[dice(nil nil) times 2]"},
	{"-d2xd6x2xn", "[- [dice(nil 2) repeat dice(nil 6) times 2 repeat n]]"},
	{"(1 + d2) x (d6 + 1)", "[([1 + dice(nil 2)]) repeat ([dice(nil 6) + 1])]"},
	{"x x 2", "[x times 2]"},
	{"3d6 has 1 or double", "[[dice(3 6) has 1] or double]"},
	{"p has not -1 and q", "[[p has [not [- 1]]] and q]"},
	{"p has (f(2) and not 1)", "[p has ([f(2) and [not 1]])]"},
	{"(1, 2) + (a: 1) + (3,)", "[tuple(|1 2) + tuple(a|1) + tuple(|3)]"},

	// Statements.
	{"let (a, b) = t; var c = 1; c = 2; c += 3; c -= 4", "let (a b) t; var c 1; set== c 2; set+ c 3; set- c 4"},
	{"def f = 1; def g() = (a); def h(a, b) { return a }", "def f() 1; def g() (a); def h(a b) {return a}"},
	{"input a; input b = 2; given a; show a; show a: b", "input a nil; input b 2; given a; show nil a; show a b"},
	{"while a { break }; for (a, b) in t {}", "while a {break}; for (a b) t {}"},
	{"for v in {1, 2} { v }", "for v group(1 2) {v}"},
	{"1 + if a { 1 } else if b { 2 } else { 3 } * 4", "[1 + [[if a {1} [if b {2} {3}]] * 4]]"},
	{"match v { <=6: 1, 7..9: { 2 }, {1, 2}: n += 1, else: {}, }", "[match v [<= 6]: 1, [7 .. 9]: {2}, group(1 2): set+ n 1, nil: {}]"},
	{"match v {\n1: if a { 1 }\n-1: break\nelse: 3\n}", "[match v 1: [if a {1} nil], [- 1]: break, nil: 3]"},
	{"match v { 1: {d8, d6}kh1, 2: {a,}, 3: { show a: b } }", "[match v 1: group(dice(nil 8) dice(nil 6) kh1), 2: group(a), 3: {show a b}]"},
	{"if match a { 1: b } { c }", "[if [match a 1: b] {c} nil]"},
}

var dicesTrees = []treeCase{
	{" \n", ""},
	{"3 W 20", "dice(3 20)"},
	{"2xd6", "[2 signed dice(nil 6)]"},
	{"d4d6d8", "[dice(nil 4) signed dice(nil 6) signed dice(nil 8)]"},
	{"5 3", "[5 signed 3]"},
	{"3(d4+1)(2)", "[3 signed ([dice(nil 4) + 1]) signed (2)]"},
	{"1-d6/2*3/4", "[1 - [dice(nil 6) round [2 * 3] round 4]]"},
	{"-2x3*-4", "[[- [2 signed 3]] * [- 4]]"},
	{"2M ax(d66)\nABS(1)min(1,2)", "[2 signed (dice(nil 66)) signed abs(1) signed min(1 2)]"},
}

func TestTrees(t *testing.T) {
	for opts, cases := range map[grammar.Options][]treeCase{{}: trees, dices: dicesTrees} {
		for _, c := range cases {
			t.Run(c.text, func(t *testing.T) {
				file := mustParse(t, c.text, opts)
				if got := shape(file); got != c.shape {
					t.Errorf("got  %s\nwant %s", got, c.shape)
				}
				if len(file.Notes) > 0 {
					t.Errorf("unexpected note: %s", file.Notes[0].Message)
				}
				checkSpans(t, file)
				checkFormat(t, file)
			})
		}
	}
}

func TestSpans(t *testing.T) {
	file := mustParse(t, "let a = -2 d6 kh1[x] × f(1).b  # c\n", grammar.Options{})
	let := file.Stmts[0].(*ast.Let)
	chain := let.X.(*ast.Chain)
	label := chain.First.(*ast.Unary).X.(*ast.Labelled)
	dice := label.X.(*ast.Dice)
	member := chain.Links[0].X.(*ast.Member)

	var got []string
	for _, n := range []ast.Node{let, chain.First, label, dice, dice.Sides, dice.Mods[0], chain.Links[0].At, member, member.X, file.Comments[0]} {
		got = append(got, file.Source.Text[n.Extent().Start:n.Extent().End])
	}
	want := []string{"let a = -2 d6 kh1[x] × f(1).b", "-2 d6 kh1[x]", "2 d6 kh1[x]", "2 d6 kh1", "6", "kh1", "×", "f(1).b", "f(1)", "# c"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
