package eval_test

import (
	"strings"
	"testing"
)

// These programs have the shapes that the normal form rearranges and that demands lump:
// handfuls that feed one another, scores that are gathered, decks that are dealt from, and
// tuples whose members are assigned. Many only nearly have them.

func TestRearrangedScriptsEqualTheEnumeration(t *testing.T) {
	for name, kind := range map[string]func(*generator) string{
		"handfuls": (*generator).handfuls, "scores": (*generator).scores, "decks": (*generator).decks, "walks": (*generator).walks,
		"records": (*generator).records, "parties": (*generator).parties,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			count := census{}
			for seed := range *programs {
				count[agree(t, generate(seeded(seed), kind), 4000)]++
			}
			count.log(t)
			if count[inFull] < *programs*4/5 || count[refused] > 0 {
				t.Errorf("of %d programs, 4 in 5 must be compared in full, and all must compile", *programs)
			}
		})
	}
}

// ending makes results, or a def, of some statements and expressions.
func (g *generator) ending(stmts string, result func() string) string {
	switch g.random.IntN(3) {
	case 0:
		return stmts + "\nshow " + result() + "\nshow " + result()
	case 1:
		return "def subject {\n" + stmts + "\n" + result() + "\n}\nsubject"
	}
	return stmts + "\n" + result()
}

func (g *generator) handfuls() string {
	stmts := "let k = " + g.pick("1", "2", "d2") + "\nlet hit = " + g.pick("2d3", "(d2)d3", "(coin + 1)d2", "2d2ro1", "2d3kh1", "2d{0, 2}", "2d(d2)", "(k)d3", "(2 * coin)d3") +
		"\nlet crits = " + g.pick("count(hit, 3)", "count(hit, >k)", "size(hit)", "count(hit, 1)", "count(hit, d2)", "min(1, count(hit, 2))") +
		"\nlet wound = (" + g.pick("crits", "count(hit, 2)", "count(hit, >=2)", "size(hit) - crits", "count(hit, 1) + 1", "size(keep(hit, <2)) * 2") + ")" + g.pick("d2", "d2", "d{1, k}", "d2kl1")
	if g.random.IntN(3) == 0 {
		stmts += "\nvar s = 0\n" + g.pick("for i in 1..2 { s += count(wound, i) }", "if count(wound, 1) > 0 { s = crits }", "s = d2; s = count(wound, s)") + "\nlet more = s"
	} else {
		stmts += "\nlet more = " + g.pick("0", "coin", "count(wound, 2)", "(count(wound, 2))d2c2")
	}
	return g.ending(stmts, func() string {
		return g.pick("count(wound, 2) + crits", "sum(wound) + more", "count(wound, 1) > crits", "1 + size(wound) - crits + more", "sum(highest(wound))",
			"size(pool(hit, wound))", "if crits > 0 { sum(wound) } else { more }", "sum(map(wound, face * k))", "more * crits", "count(wound, crits)")
	})
}

func (g *generator) scores() string {
	stmts := ""
	for _, name := range []string{"a", "b", "c", "e"} {
		stmts += "let " + name + " = " + g.pick("d3", "d2", "d3 - 2", "d2 / 2", "d2 == 1", "2d2kh1") + "\n"
	}
	gathered := func() string {
		return g.pick("max(a, b, c, e)", "min(e, 2, c, a)", "a + b + c + e", "3 - e + a - b + d2 - c", "cost(a) + cost(b) + cost(c)", "a * b + c + e + a",
			"(a > 1) + (b > 1) + (e > 0)", "count({a, b, c, e}, >=1)", "sum(highest(pool(a, b, e, d2), 2))", "a + b + c + 1 / (e + 2)", "b",
			"if a > 0 and b > 0 and c < 2 { 1 } else { 0 }", "if a == 1 or e == 1 or d2 == 1 or c == 2 { e } else { 0 }")
	}
	stmts += g.pick("let kept = GATHERED >= 0 or coin == 1", "let first = GATHERED", "var t = 0; if GATHERED > 1 { t = GATHERED }")
	for strings.Contains(stmts, "GATHERED") {
		stmts = strings.Replace(stmts, "GATHERED", "("+gathered()+")", 1)
	}
	return "def cost(v) = match v { <1: 0, 1: 3, else: 4 }\n" + g.ending(stmts, func() string { return "(" + gathered() + ") * 10 + (" + gathered() + ")" })
}

func (g *generator) decks() string {
	stmts := "var deck = " + g.pick("{1, 2, 3, 5}", "{1: 2, 3: 2}", "{1..4}", "{0, 2, 2, 6}") + "\nvar hand = " + g.pick("{}", "{2}", "draw(1, deck)") +
		"\nvar score = 0\nfor turn in 1..3 {\nlet card = draw(1, deck)\n" +
		g.pick("deck = without(deck, card)", "deck = without(deck, card)", "deck = pool(deck, 2)\ndeck = without(deck, card)", "deck = without(deck, turn)",
			"hand = without(hand, card)\ndeck = without(deck, card)") + "\n" +
		g.pick("hand = pool(hand, card)", "hand = pool(hand, card)", "score += card >= 3", "score += count(card, turn)") + "\n" +
		g.pick("if hand has turn { hand = without(hand, turn); score += 1 }", "score += count(hand, >turn)", "if hand has 5 { score += 2 }",
			"let left = count(deck, <=turn); score += left") + "\n}"
	return g.ending(stmts, func() string {
		return g.pick("score", "score > 1", "score + size(hand)", "count(deck, >=3)", "sum(deck)", "count(hand, 1) + count(hand, >=5)", "size(deck) + score")
	})
}

func (g *generator) walks() string {
	stmts := "let p = " + g.pick("3d6", "2d8", "3d{1, 5/2, 4, 6}", "pool(d4, d6, 3)", "4d4kh3") + "\nvar s = 0\nvar last = 0\nfor v in p {\n" +
		g.pick("if v >= 5 { s += 1 }\nif v == 1 { s -= 1 }", "s += v", "s += v % 2", "if v > last + 1 { s += 1 }\nlast = v", "if coin == 1 { s += v }",
			"s += match v { 1: 2, 6: 3, else: 0 }", "s = 2 * s + (v > 2)", "if v == 4 { break }\ns += 1", "s += 1; last += v > 3", "s += s + 1") + "\n}"
	return g.ending(stmts, func() string {
		return g.pick("s", "s + last", "s > 0 and highest(p) == 6", "s + count(p, 2)", "s * sum(p)", "s + sum(map(p, if face <= 2 { d2 } else { face > 5 }))")
	})
}

// changes writes some statements, alone or under a condition or in a loop.
func (g *generator) changes(change, condition func() string) (stmts string) {
	for range 2 + g.random.IntN(2) {
		stmts += "\n" + strings.NewReplacer("CHANGE", change(), "OTHER", change(), "COND", condition()).Replace(g.pick(
			"CHANGE", "CHANGE", "if COND { CHANGE }", "if COND { CHANGE } else { OTHER }", "for i in 1..2 { CHANGE }", "for i in 1..2 { if COND { CHANGE } }"))
	}
	return stmts
}

func (g *generator) records() string {
	const defs = "def hurt(h, n) { h.hp -= n; h }\n"
	stmts := "let i = " + g.pick("d1", "d2") + "\nvar hero = (hp: " + g.pick("3", "d3") + ", ac: 2, bag: (0, " + g.pick("1", "coin == 1") + "))\nvar old = hero"
	stmts += g.changes(func() string {
		return g.pick("hero.hp -= d2", "hero.ac += hero.hp", "hero.bag[i] += 1", `hero["hp"] = coin`, `hero[d{"hp", "ac"}] -= 1`, "hero[i] = hero.ac", "old = hero",
			"hero = hurt(hero, d2)", "hero.bag = reverse(hero.bag)", "hero = (hp: hero.ac, ac: hero.hp, bag: hero.bag)", "hero = old", "hero.hp = max(hero.hp - d2, 0)",
			"hero.bag[d2] = hero.hp", "old.ac = hero.hp / 2", "hero.bag += (1, i)")
	}, func() string {
		return g.pick("hero.hp > 0", "hero[i] >= 2", "1 in hero.bag", "hero == old", "hero.hp > hero.ac", "coin == 1")
	})
	if g.random.IntN(4) == 3 {
		return defs + stmts + g.pick("\nhero", "\nold.bag")
	}
	return defs + g.ending(stmts, func() string {
		return g.pick("hero.hp", "hero.hp > 0", "hero.ac + old.hp", "hero.bag[i] > 1", "size(hero)", "2 in hero", "hero[i] % 2", "sum(members(hero.bag))")
	})
}

func (g *generator) parties() string {
	stmts := "let i = " + g.pick("d1 + 1", "d2") + "\nvar s = 0\nvar hp = " + g.pick("(2, 3, 1)", "(2, d2, 0)", "(1, 5/2, true)", "faces(pool(d2, 1, 3))", "if coin == 1 { (1, 2, 3) } else { (2, 2, 0, 4) }")
	stmts += g.changes(func() string {
		return g.pick("hp[d3] -= 1", "hp[i] -= d2", "hp[1] = hp[3]", "hp[i + 1] += hp[i]", "hp = reverse(hp)", "s += hp[i]", "for h in hp { s += h > 0 }", "hp[i] = 0",
			"hp[s % 3 + 1] -= 2", "for k in 1..size(hp) { hp[k] -= 1 }", "hp[d2] = s", "s += 1; hp[s] += 1", "hp = hp * 2", "s = hp[2]; hp[2] = hp[1]")
	}, func() string {
		return g.pick("hp[i] > 0", "0 in hp", "hp[1] > hp[2]", "s in hp", "members(hp) has double", "coin == 1")
	})
	if g.random.IntN(4) == 3 {
		return stmts + "\nhp"
	}
	return g.ending(stmts, func() string {
		return g.pick("hp[1] > 0", "hp[d3] <= 0", "s", "count(members(hp), >0)", "s + size(hp)", "i in hp", "reverse(hp)[1] >= 1", "highest(members(hp))", "hp[2] + hp[3]")
	})
}
