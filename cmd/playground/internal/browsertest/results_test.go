package browsertest

import (
	"strings"
	"testing"
)

func TestDownloadsAreWhatThePageShows(t *testing.T) {
	p := open(t, "")
	p.write("2d6; d12")
	p.sees(".legend", "d12")
	check := func(format, text string, want int) {
		t.Helper()
		if file := p.download(format); strings.Count(file, text) != want {
			t.Errorf("the %s does not have %q %d times:\n%.500s", format, text, want, file)
		}
	}
	const axis = ">chance</text>"
	check("csv", "\n2d6,7,", 1)
	check("svg", axis, 1)
	p.choose("apart")
	p.until(`$$("article").length == 2`)
	check("svg", axis, 2)

	p.click("#tally")
	p.sees("article", "rolled")
	seed := eval[string](p, `/seed \d+/.exec($("article").innerText)[0]`)
	check("svg", seed, 2)
	check("csv", "\n2d6 (rolled),7,", 1)
}

func TestASweepIsCharted(t *testing.T) {
	skipIfShort(t)
	p := open(t, "")
	p.example("An attack")
	p.fill("#inputs input", "12, 15, 20")
	p.sees("article", "mean against ac", "5.48", "2.48")
	p.sees(".legend", "normal", "disadvantage")

	p.choose("summary")
	p.fill("#percentiles", "5, 99.9")
	p.sees("#figures", "99.9%")
	p.reload()
	p.sees("#figures", "99.9%")
}

func TestADashIsNoRange(t *testing.T) {
	p := open(t, "")
	p.write("input ac = 15\nd20 + 5 >= ac")
	p.sees("article", "55.00%")
	p.fill("#inputs input", "12-20")
	p.sees("#inputs output", "= -8")
	p.sees("#problems", "subtraction", "12..20")
	p.settle() // the odds bring the note again
	p.click("#problems .offer")
	p.sees("article", "70.00%", "30.00%")
	p.until(`!$(".problem") && $("#inputs output").value == ""`)
}

// readTable presses the buttons round a table until there are no more. It returns the figures that
// were never whole beside their labels, and those that were legible while cut.
const readTable = `(async () => {
	const box = $(".scroll"), cells = $$(".scroll td:not(:first-child)"), unread = new Set(cells), faults = [];
	const name = (cell) => cell.parentElement.cells[0].innerText + ":" + cell.cellIndex;
	const look = () => {
		const edges = box.getBoundingClientRect(), right = edges.left + box.clientWidth + 2;
		for (const cell of cells) {
			const own = cell.getBoundingClientRect(), label = cell.parentElement.cells[0].getBoundingClientRect();
			const heading = $(".scroll thead th").getBoundingClientRect();
			const whole = own.left >= label.right - 2 && own.right <= right, legible = getComputedStyle(cell).color != "rgba(0, 0, 0, 0)";
			if (!whole && legible && own.right > label.right + 2 && own.left < right - 4) faults.push("cut " + name(cell));
			const labelled = label.left >= edges.left - 1 && heading.top >= edges.top - 1;
			if (whole && legible && labelled && own.top >= heading.bottom - 2 && own.bottom <= edges.top + box.clientHeight + 2) unread.delete(cell);
		}
	};
	const press = async (arrow) => {
		const button = $$(".beyond button").find((b) => !b.hidden && b.textContent.includes(arrow));
		button?.click();
		await painted();
		look();
		return button;
	};
	await painted();
	look();
	do {
		while (await press("→"));
		while (await press("←"));
	} while (await press("↓"));
	return [...faults, ...[...unread].map((cell) => "unread " + name(cell))];
})()`

func TestEveryFigureCanBeReached(t *testing.T) {
	p := open(t, "")
	for _, width := range []int{1000, phoneWidth} {
		p.resize(width, phoneHeight)
		for script, label := range map[string]string{
			`for n in 1..9 { show "with {n} more": d20 + n }`: "with 9 more",
			`show "twenty": d20; show "twelve": d12`:          "twenty",
			`for n in 1..4 { show "tall {n}": d36 + n }`:      "tall 4",
		} {
			p.write(script)
			p.sees("table", label)
			if faults := eval[[]string](p, readTable); len(faults) > 0 {
				t.Errorf("%s, %d pixels wide: %.20q", script, width, faults)
			}
		}
	}
}

func TestAFailedRollClearsTheLast(t *testing.T) {
	p := open(t, "")
	p.write("6 / (d2 - 1)")
	p.sees("#problems", "division by zero")
	for rolled := false; ; {
		p.run(`$("#problems").replaceChildren()`)
		p.click("#roll")
		p.sees("#problems", "division by zero") // of the roll, or else of the odds
		if trace := p.text("#trace"); trace != "" {
			rolled = true
		} else if rolled {
			return
		}
		if eval[int](p, "window.rolls = (window.rolls ?? 0) + 1") > 60 {
			t.Fatal("a roll that failed never cleared one that did not")
		}
	}
}

func TestTheTallyComesIntoView(t *testing.T) {
	p := open(t, "")
	p.resize(phoneWidth, phoneHeight)
	p.example("An attack")
	p.click("#tally")
	p.sees("article", "rolled")
	p.until(`(({ top, bottom }) => top >= 0 && bottom <= innerHeight)($("article > svg").getBoundingClientRect())`)
}

func TestChoicesHaveButtons(t *testing.T) {
	p := open(t, "")
	p.write(`let first = d1000` + "\n" + `show "sum": choose(10, 20) + oppose(1..3) + choose(100..999)`)
	p.sees("#problems", "maximize") // which the odds lack
	p.click("#roll")
	p.sees("#choice", "Your move", "choose(10, 20)")
	p.sees("#trace small", "first = ")
	die, _, _ := strings.Cut(p.text("#trace"), "\n")
	p.clickText("#choice button", "10")
	p.sees("#choice", "The opponent's move")
	p.clickText("#choice button", "↶")
	p.clickText("#choice button", "20")
	p.clickText("#choice button", "3")
	p.clickText("#choice button", "Choose")
	p.sees("#trace", "sum = 123", die)
	p.until(`!$("#choice .option")`)
}

func TestPlayingAGame(t *testing.T) {
	skipIfShort(t)
	p := open(t, "")
	p.until(`!$("#play").checkVisibility()`)
	p.write(`maximize(choose(1, 3, 2) * 10 + oppose(5, 4))`)
	p.click("#roll")
	p.sees("#trace", "34")
	p.click("#play")
	p.sees("#choice .best", "3")
	p.clickText("#choice button", "2")
	p.sees("#trace", "24")

	p.choose("advice")
	p.sees("article", "choose(1, 3, 2)", "option", "34.00", "14.00")
	p.reload()
	p.sees("article", "option")
	p.write("let r = d6; maximize(r + choose(1, 2))")
	p.sees("#problems", "before any die")
	p.clickText("#status button", "Show its odds")
	p.sees("#results", "range 3..8")
	p.choose("advice")
	p.sees("#problems", "before any die")
	p.click("#tally")
	p.sees("#results", "rolled")
	p.until(`$(".views :checked").value == "exactly"`)
	p.choose("advice")
	p.example("Craps")
	p.until(`$(".views :checked").value == "exactly" && !$("#play").checkVisibility()`)
}

func TestDialectsAreOffered(t *testing.T) {
	skipIfShort(t)
	p := open(t, "")
	for _, c := range []struct{ script, dialect, want string }{
		{`output [explode d6] named "open" \ why \ output d{}`, "anydice", "0.46%"},
		{"/roll 2d6>5", "roll20", "44.44%"},
		{"2d6cs>=5", "foundry", "44.44%"},
		{"2d6mi5", "avrae", "69.44%"},
	} {
		p.setDialect("standard")
		p.write(c.script)
		p.clickText("#problems .offer", "Switch to "+c.dialect)
		p.until(`$("#dialect").value == ` + js(c.dialect))
		p.sees("#results", c.want)
		p.sees("#script-copy .dice", "d6")
	}
}
