package eval_test

import (
	"fmt"
	"slices"
	"strings"
)

// A generator writes small random programs that mostly compile and mostly have
// few enough rolls to list. Choice 0 always leads to an end.
type generator struct {
	random interface{ IntN(int) int }
	vars   []variable
	defs   []string // each takes a number and a pool
	names  int
	dice   int // how many more terms may be written
	inLoop bool
	inDef  bool
}

type variable struct {
	name          string
	pool, mutable bool
}

func newGenerator(random interface{ IntN(int) int }) *generator {
	return &generator{random: random, dice: 3}
}

// A scripted roller ignores weights, so the enumerator is given each weighted die
// with its faces repeated.
var (
	weighted = []string{"LOADED", "d{1: 2, 3}", "RANGED", "d{0: 1/2, 1..2: 1/4, 9: 0}"}
	spread   = []string{"LOADED", "d{1, 1, 3}", "RANGED", "d{0, 0, 1, 2}"}
)

func (g *generator) pick(options ...string) string { return options[g.random.IntN(len(options))] }

// expand picks a template, and fills in its holes at the given depth.
func (g *generator) expand(depth int, templates ...string) string {
	var out strings.Builder
	parts := strings.Split(g.pick(templates...), "$")
	out.WriteString(parts[0])
	for _, part := range parts[1:] {
		switch part[0] {
		case 'N':
			out.WriteString(g.number(depth))
		case 'P':
			out.WriteString(g.pool(depth))
		case 'C':
			out.WriteString(g.condition(depth))
		case 'T':
			out.WriteString(g.test())
		case 'E':
			out.WriteString(g.event(depth))
		default:
			out.WriteString(g.pick("1", "2", "3", "0"))
		}
		out.WriteString(part[1:])
	}
	return out.String()
}

func (g *generator) variable(want func(variable) bool) (string, bool) {
	var names []string
	for _, v := range g.vars {
		if want(v) {
			names = append(names, v.name)
		}
	}
	if len(names) == 0 {
		return "", false
	}
	return g.pick(names...), true
}

func (g *generator) term() string {
	if g.dice--; g.dice < 0 {
		return g.pick("{1, 2}", "{2, 2, 3}", "{1..3}")
	}
	return g.pick("", "2", "", "2", "3", "(d2)", "0") +
		g.expand(0, "d2", "d3", "d3", "d4", "dF", "LOADED", "RANGED", "d{2, 1/2, d2}", "d(d2 + 1)", "d{coin}") +
		g.pick("", "", "", "", "", "ro1", "", "", "r1", "ro(face > 2)") +
		g.pick("", "", "", "", "", "", "", "", "", "", "!o1", "!o(>=2)", "!1", "!!1", "!p1", "!!p1") +
		g.pick("", "", "", "", "", "", "min2", "max2") +
		g.expand(0, "", "", "", "", "kh1", "kl1", "kh2", "dl1", "dh1", "kh2kl1", "kl($K)")
}

func (g *generator) pool(depth int) string {
	if depth == 0 || g.random.IntN(3) == 0 {
		if name, ok := g.variable(func(v variable) bool { return v.pool }); ok && g.random.IntN(5) < 4 {
			return name
		}
		return g.term()
	}
	return g.expand(depth-1, "highest($P, $K)", "lowest($P)", "keep($P, $T)", "drop($P, $T)", "unique($P)", "pool($P, $P)",
		"pool($P, $N)", "without($P, $P)", "without($P, $K)", "map($P, face % 2)", "map($P, 4 - face + $N)",
		"map($P, if face == 1 { d2 } else { face })", "map(sets($P), face.size * face.value)", "map(pairs($P, $P), face.a - face.b)",
		"draw(2, {1..3: 2})", "draw(1, pool($P, 1))", "{sum($P), $N}kh1", "(if $C { $P } else { $P })", "2d{$N, 1}", "map($P, 6 / (face + 2))")
}

func (g *generator) test() string {
	return g.expand(0, "1", ">=2", "<2", "!=2", "2..3", "{1, 3}", "face % 2 == 0", ">=$N", "face > $K and face != 3")
}

func (g *generator) event(depth int) string {
	if depth == 0 {
		return g.expand(0, "1", "double", "triple", "straight", "straight(2)", "all_equal", "all_different", "any($T)", "all($T)",
			"exactly($K, $T)", "at_least($K, $T)", "at_most($K, $T)", "of_a_kind(2)")
	}
	return g.expand(depth-1, "$E", "not $E", "($E or $E)", "($E and $E)")
}

func (g *generator) number(depth int) string {
	if depth == 0 || g.random.IntN(5) == 0 {
		if name, ok := g.variable(func(variable) bool { return true }); ok && g.random.IntN(4) < 3 {
			return name
		}
		if g.random.IntN(3) > 0 && g.dice > 0 {
			return "(" + g.term() + ")"
		}
		return g.pick("1", "2", "3", "0")
	}
	if len(g.defs) > 0 && g.random.IntN(4) == 0 {
		return g.pick(g.defs...) + g.expand(depth-1, "($N, $P)")
	}
	return g.expand(depth-1, "($N + $N)", "($N - $N)", "($N * $N)", "($N / 2)", "($N % 3)", "(-$N)", "max($N, $N)", "min($N, $N)",
		"abs($N)", "floor($N / 2)", "sum($P)", "size($P)", "count($P, $T)", "count($P, $T)", "nth(pool($P, 0), 1)", "nth($P, 2)",
		"most_of_a_kind($P)", "longest_run($P)", "($C)", "(if $C { $N } else { $N })", "(match $N { $T: $N, else: $N })",
		"{$N, $N}c>=2f1", "(2d3c(>=$N))", "(6 / ($N + 1))", "(a: $N, b: 1).a", "(d2x($N))", "mean(d2 * $N)", "chance(d2 > count($P, 1))", "highest(sets($P)).size")
}

func (g *generator) condition(depth int) string {
	if depth == 0 {
		return g.expand(0, "$N > $K", "$N == $K", "$N <= $N")
	}
	return g.expand(depth-1, "$N >= $N", "$N != $K", "$N < $K", "($C and $C)", "($C or $C)", "(not $C)", "$P has $E", "$N in 1..2",
		"$N in {0, 3}", "faces($P) == (1, 2)")
}

func (g *generator) declare(pool, mutable bool) string {
	g.names++
	name := fmt.Sprintf("v%d", g.names)
	g.vars = append(g.vars, variable{name, pool, mutable})
	return name
}

// questions asks several things of the same pools.
func (g *generator) questions() string {
	var lines []string
	for range 2 + g.random.IntN(2) {
		pool := g.pool(g.random.IntN(2))
		lines = append(lines, "let "+g.declare(true, false)+" = "+pool)
	}
	return strings.Join(lines, "\n") + g.expand(1, "\n($N, $N, $C)\n$N")
}

func (g *generator) script() string {
	var lines []string
	if g.random.IntN(3) == 1 {
		lines = append(lines, g.let(false))
	}
	for i := range g.random.IntN(3) {
		outer := g.vars
		g.vars = append(slices.Clone(outer), variable{"n", false, true}, variable{"p", true, true})
		g.inDef, g.dice = true, 1
		name := fmt.Sprintf("f%d", i)
		end := g.expand(1, "$N", "$N", "if $C { $N } else { $N }",
			"if n > 0 and n < 4 { "+name+"(n - 1, p) + $N } else { $N }",
			"if d3 == 1 { "+name+"($K, p) } else { $N }",
			"if d4 == 1 { 1 + "+name+"(n, p) } else { n }")
		lines = append(lines, "def "+name+"(n, p) "+g.block(1, end))
		g.vars, g.inDef, g.defs = outer, false, append(g.defs, name)
	}
	g.dice = 3
	for range 1 + g.random.IntN(2) {
		lines = append(lines, g.let(true))
	}
	for range 1 + g.random.IntN(3) {
		lines = append(lines, g.statement(2))
	}
	for range 1 + g.random.IntN(2) {
		lines = append(lines, "show "+g.expand(1, "$N", "($N, $N)", "$C", "\"{$N}!\""))
		if g.random.IntN(6) == 1 {
			lines = append(lines, g.assignment())
		}
	}
	return strings.Join(lines, "\n")
}

func (g *generator) let(mutable bool) string {
	pool := g.random.IntN(3) == 1
	value := g.expand(g.random.IntN(2), map[bool]string{false: "$N", true: "$P"}[pool])
	return map[bool]string{false: "let ", true: "var "}[mutable] + g.declare(pool, mutable) + " = " + value
}

func (g *generator) assignment() string {
	if name, ok := g.variable(func(v variable) bool { return v.mutable && v.pool }); ok && g.random.IntN(2) == 1 {
		return name + " = " + g.pool(1)
	}
	if name, ok := g.variable(func(v variable) bool { return v.mutable && !v.pool }); ok {
		return name + g.expand(g.random.IntN(2), " += $N", " -= $N", " = $N", " += 1")
	}
	return g.let(true)
}

// block writes some statements, and then end.
func (g *generator) block(depth int, end string) string {
	outer := g.vars
	var lines []string
	for range 1 + g.random.IntN(2) {
		lines = append(lines, g.statement(depth))
	}
	g.vars = outer
	return "{\n" + strings.Join(append(lines, end), "\n") + "\n}"
}

func (g *generator) loopBody(depth int, end string) string {
	outer := g.inLoop
	g.inLoop = true
	defer func() { g.inLoop = outer }()
	return g.block(depth, end)
}

func (g *generator) statement(depth int) string {
	choice := g.random.IntN(12)
	if depth == 0 {
		choice %= 5
	}
	switch choice {
	case 2:
		return g.let(g.random.IntN(2) == 1)
	case 3:
		if g.inLoop {
			return g.expand(0, "if $C { break }")
		}
	case 4:
		if g.inDef {
			return g.expand(0, "if $C { return $N }", "if $C { return $N }", "given d3 > 1 or $C")
		}
		if depth == 2 {
			return g.expand(0, "given $C")
		}
	case 5, 6:
		return g.expand(1, "if $C ") + g.block(depth-1, "")
	case 7:
		return g.expand(0, "if $C ") + g.block(depth-1, "") + " else " + g.block(depth-1, "")
	case 8, 9:
		source, outer := g.expand(0, "1..2", "1..2", "1..3", "(2, $N)", "$P", "2d3", "1..min($N, 2)"), g.vars
		defer func() { g.vars = outer }()
		return "for " + g.declare(false, false) + " in " + source + " " + g.loopBody(depth-1, "")
	case 10:
		counter := g.declare(false, false)
		return fmt.Sprintf("var %s = 0\nwhile %[1]s < 2 %s", counter, g.loopBody(depth-1, counter+g.pick(" += 1", " += d2", " += d{0, 1, 2}")))
	case 11:
		if pool, ok := g.variable(func(v variable) bool { return v.mutable && v.pool }); ok {
			return fmt.Sprintf("while size(%s) > 0 and d2 == 1 {\n%[1]s = %s\n%s\n}", pool, g.pool(1), g.assignment())
		}
		return "while d4 == 1 " + g.loopBody(depth-1, "")
	}
	return g.assignment()
}
