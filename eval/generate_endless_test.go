package eval_test

import (
	"strconv"
	"strings"
)

// These programs have far too many rolls to list, so that whether their odds are
// exact depends on what the engine sees in them.

// between picks a whole number.
func (g *generator) between(low, high int) string {
	return strconv.Itoa(low + g.random.IntN(high-low+1))
}

// judge reads a finite result off x, with bounds from low to high.
func (g *generator) judge(x string, low, high int) string {
	a, b := g.between(low, (low+high)/2), g.between((low+high)/2+1, high)
	return strings.NewReplacer("X", x, "A", a, "B", b).Replace(g.pick(
		"X <= B", "X < B", "X >= A", "X > A", "B >= X", "A < X", "X == A", "X != B", "X + 1 > B", "2 * X <= B", "X in A..B",
		"min(X, B)", "clamp(X, A, B)", "max(min(B, X), A)", "if X > A { d2 } else { 0 }",
		`match X { <=A: "low", <B: "middle", else: "high" }`))
}

// trial is a condition that often holds.
func (g *generator) trial() string {
	return g.pick("d2 == 1", "d3 > 1", "d6 <= 4", "d4 != 1", "d6 + 1 >= 4", "max(d3, d3) == 3")
}

// counting is statements that leave an unbounded count in n.
func (g *generator) counting() string {
	return "var n = 0\n" + strings.ReplaceAll(g.pick(
		"while not (TRIAL) { n += 1 }",
		"while d3 == 1 { n = n + d2 }",
		"while true {\nn += 1\nif TRIAL { break }\n}",
		"var hp = 3\nwhile hp > 0 {\nif TRIAL { hp -= d2 }\nn += 1\n}",
		"var run = 0\nwhile run < 2 {\nn += 1\nrun = if d6 > 1 { run + 1 } else { 0 }\n}",
		"var foe = (hp: 3, turns: 0)\nwhile foe.hp > 0 {\nif TRIAL { foe.hp -= d2 }\nfoe.turns += 1\n}\nn = foe.turns",
		"var seen = (0, 0)\nwhile 0 in seen {\nseen[d2] += 1\nn += 1\n}",
	), "TRIAL", g.trial())
}

// endless is a script whose rolls have no bound.
func (g *generator) endless() string {
	switch g.random.IntN(8) {
	case 0:
		return g.counting() + "\n" + g.judge("n", 1, 8)
	case 1:
		return "def turns {\n" + g.counting() + "\nn\n}\n" + g.judge(g.pick("turns", "turns", "(turns + d2)", "max(turns, turns)"), 1, 8)
	case 2:
		return "def game {\n" + g.counting() + "\n(turns: n, won: " + g.trial() + ")\n}\n" +
			g.pick(g.judge("game.turns", 1, 8), "game.won", "let g = game\ng.won and g.turns <= "+g.between(1, 6))
	case 3:
		return "def tries(n) {\nif " + g.trial() + " { n } else { tries(" + g.pick("n + 1", "min(n + 1, 4)", "3 - n") + ") }\n}\n" +
			g.judge("tries(1)", 1, 6)
	case 4:
		return "def tries {\nif " + g.trial() + " { 1 } else { " + g.pick("1 + tries", "tries + d2") + " }\n}\n" +
			g.pick(g.judge("tries", 1, 6), g.judge("tries", 1, 6), "tries")
	case 5:
		return g.winByTwo()
	default:
		return g.judge(g.pick("(d6!)", "(d4!!)", "(2d6!)", "(d6!p)", "(d6! + d4)", "(d4! + d6! - 1)", "max(d6!, d8!)", "min(d4!, d6!)",
			"(2d6!!kh1)", "(2d6!c>=5)"), 2, 14)
	}
}

func (g *generator) winByTwo() string {
	goOn := g.pick("abs(a - b) < 2", "a < b + 2 and b < a + 2", "a - b < 2 and b - a < 2", "max(a, b) < 3 or abs(a - b) < 2")
	return "var a = 0\nvar b = 0\nwhile " + goOn + " {\nif " + g.trial() + " { a += 1 } else { b += 1 }\n}\n" +
		g.pick("a > b", "a - b", "a >= b + 2", "a + b <= 6")
}

// large holds a measure of a large pool against a threshold.
func (g *generator) large() string {
	pool := g.between(12, 30) + g.pick("d6", "d8", "d10")
	start := ""
	if g.random.IntN(3) == 1 {
		start, pool = "let p = "+pool+"\n", "p"
	}
	measure := g.pick("most_of_a_kind(P)", "longest_run(P)", "count(P, >=5)", "size(unique(P))", "sum(highest(P, 2))", "nth(P, 5)")
	return start + g.judge(strings.ReplaceAll(measure, "P", pool), 3, 10)
}
