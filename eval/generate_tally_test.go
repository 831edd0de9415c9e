package eval_test

import (
	"strings"
	"testing"
)

// The odds keep only as much of a variable as the rest of a program can tell apart. These
// programs keep tallies in short loops, and read them in every way that might hide some
// of their detail: so a demand that asks too little gives a wrong number here.

func TestTalliesEqualTheEnumeration(t *testing.T) {
	t.Parallel()
	count, all := census{}, *programs*3
	for seed := range all {
		count[agree(t, generate(seeded(seed), (*generator).tallies), 2500)]++
	}
	count.log(t)
	if count[inFull] < all*4/5 || count[refused] > 0 {
		t.Errorf("of %d programs, 4 in 5 must be compared in full, and all must compile", all)
	}
}

// shuffled puts the three tallies for X, Y and Z in some order, and a number for K.
func (g *generator) shuffled(template string) string {
	order := g.pick("abc", "bac", "abc", "bac", "acb", "cab", "bca", "cba")
	return strings.NewReplacer("X", order[:1], "Y", order[1:2], "Z", order[2:], "K", g.between(0, 4)).Replace(template)
}

func (g *generator) tallyTest() string {
	return g.shuffled(g.pick("X > Y", "X - Y < 2", "X >= Y + K", "X == Y", "abs(X - Y) >= 2", "X > K", "K >= X", "X != K", "X % 2 == 0",
		"(X + Y) % 3 == 1", "X + Y <= K", "max(X, Y) < K", "X in 1..K", "X * 2 < K", "-X < K", "X / 2 >= 1", "few(X)", "X > K and Y < X"))
}

func (g *generator) tallyChange() string {
	switch g.random.IntN(8) {
	case 0:
		return "if " + g.tallyTest() + " { " + g.tallyChange() + " }"
	case 1:
		return "if coin == 1 { " + g.tallyChange() + " } else { " + g.shuffled(g.pick("X += 1", "X -= 1", "X = 0", "break", "return X", "X += 2")) + " }"
	case 2, 3:
		return g.shuffled(g.pick("X = Y", "X -= Y", "X += Y", "X = X * 2", "X = K - X", "X = min(X + 1, K)", "X = max(X - 1, 0)", "X += Y - Z", "X = K",
			"X += Y > K", "X = Z + (X - Y)", "X += 1 / 2", "X += turn"))
	}
	return g.shuffled(g.pick("X += 1", "X += d2", "X -= d2", "X += d{-1, 2}", "X = coin + X", "X += K * coin", "X -= 1"))
}

func (g *generator) tallyReading() string {
	if g.random.IntN(3) == 0 {
		return g.tallyTest()
	}
	return g.shuffled(g.pick("X", "X + Y", "X - Y", "X * Y", "2 * X - K", "X * d2", "X / 2", "X % 3", "min(X, K)", "clamp(X - Y, -1, K)", "sign(X)",
		"floor(X / 2)", "X * X", "if Y > K { X } else { Z }", "if X > Y { X } else { 0 }", "(Y > K) * X", "twice(X) + Y", "(p: X, q: Y).p", "{X, Y}kh1"))
}

func (g *generator) tallies() string {
	turns, changes := g.between(2, 3), g.tallyChange()+"\n"+g.shuffled(g.pick("X += coin", "X += d2", "X -= coin"))
	if g.random.IntN(2) == 0 {
		changes += "\n" + g.tallyChange()
	}
	loop := g.pick("for turn in 1.."+turns+" {\n"+changes+"\n}", "var turn = 0\nwhile turn < "+turns+" {\nturn += 1\n"+changes+"\n}")
	game := "var (a, b, c) = (0, " + g.pick("0", "1", "-1", "coin") + ", " + g.between(0, 2) + ")\n" + loop + "\n"
	if g.random.IntN(4) == 0 {
		game += g.tallyChange() + "\n"
		game = strings.NewReplacer("+= turn", "+= 1", "break", "a += 1").Replace(game)
	}
	defs := "def few(n) = n <= 2\ndef twice(n) { var sum = 0; for i in 1..2 { sum += n }; sum }\n"
	if strings.Contains(game, "return") || g.random.IntN(2) == 0 {
		return defs + "def game {\n" + game + g.tallyReading() + "\n}\ndef subject = " + g.pick("game", "game", "min(game, 2)", "3 - game", "game > 1") + "\nsubject"
	}
	return defs + "def game {\n" + game + "(a: a, b: b, c: c)\n}\ndef subject {\n" +
		g.pick("let (a, b, c) = game\n", "let g = game\nlet a = g.a\nlet b = g.b\nlet c = g.c\n") + g.tallyReading() + "\n}\nsubject"
}
