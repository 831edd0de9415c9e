package grammar_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/internal/core/work"
)

func Example() {
	file, _ := grammar.Parse("<expr>", "4D6 K3+2  # strength", grammar.Options{})
	fmt.Print(ast.Format(file))

	_, err := grammar.Parse("<expr>", "6d10>=7", grammar.Options{})
	if fault, ok := errors.AsType[*ast.Error](err); ok {
		fmt.Println(fault.Report())
	}
	// Output:
	// 4d6kh3 + 2  # strength
	// <expr>:1:5: >= touches several dice, so it could count the dice that match, or compare their total
	//   6d10>=7
	//       ^^
	// write 6d10c>=7 to count dice, or 6d10 >= 7 for the total
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = order.AppendUint16(raw, unit)
	}
	return string(raw)
}

func TestEncodings(t *testing.T) {
	const text = "# é\nlet a = d6\n\n\"🎲 {a}\"\n"
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, raw := range map[string]string{
		"BOM":       "\uFEFF" + text,
		"CRLF":      crlf,
		"CR":        strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16 LE": inUTF16("\uFEFF"+crlf, binary.LittleEndian),
		"UTF-16 BE": inUTF16("\uFEFF"+text, binary.BigEndian),
	} {
		if got := mustParse(t, raw, grammar.Options{}).Source.Text; got != text {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAReplacementCharacterIsText(t *testing.T) {
	mustParse(t, "\"\uFFFD\"", grammar.Options{})
}

func TestUnreadableFiles(t *testing.T) {
	for _, c := range []messageCase{
		{"d6\r\n# caf\xe9", "2:6", "invalid text"},
		{"\uFEFF# caf\xe9", "1:6", "invalid text"},
		{"\x7fELF\x02\x01\x01\x00", "1:1", "binary file"},
		{inUTF16("3d6", binary.LittleEndian), "1:1", "another encoding"},
		{"\xff\xfe1\x00+", "1:2", "invalid text"},
		{"\xff\xfe1\x00\x3c\xd81\x00", "1:2", "invalid text"},
		{"\xff\xfe\x00\x001\x00\x00\x00", "1:1", "another encoding"},
	} {
		checkMessage(t, mustFail(t, c.text, grammar.Options{}).Diagnostic, c)
	}
}

// nestings gives, for each way of nesting, a program that is n deep.
var nestings = map[string]func(n int) string{
	"parentheses": nest("(", "1", ")"),
	"calls":       nest("f(", "1", ")"),
	"groups":      nest("{", "1", "}"),
	"face lists":  nest("d{", "1", "}"),
	"sides":       nest("d(", "1", ")"),
	"modifiers":   nest("d6k(", "1", ")"),
	"inserts":     nest(`"{`, "1", `}"`),
	"blocks":      nest("while a {", "1", "}"),
	"conditions":  nest("if ", "a", " {}"),
	"arms":        nest("match a {1:", "1", "}"),
	"else ifs":    func(n int) string { return "if a {}" + strings.Repeat("else if a {}", n-1) },
	"minus signs": nest("-", "1", ""),
	"nots":        nest("not ", "a", ""),
	"powers":      nest("2^", "2", ""),
	"members":     nest("", "t", ".a"),
	"mixed":       func(n int) string { return nest("not 1 + (", "t", ").a")(n/3) + strings.Repeat(".a", n%3) },
}

func nest(before, middle, after string) func(int) string {
	return func(n int) string { return strings.Repeat(before, n) + middle + strings.Repeat(after, n) }
}

func checkLimit(t *testing.T, err *ast.Error, name string) {
	t.Helper()
	if !errors.Is(err, ast.ErrLimit) || !strings.Contains(err.Message, name+" limit") {
		t.Errorf("got %v, want the %s limit", err, name)
	}
}

func TestNestingLimit(t *testing.T) {
	for name, program := range nestings {
		t.Run(name, func(t *testing.T) {
			mustParse(t, program(work.DefaultNesting), grammar.Options{})
			checkLimit(t, mustFail(t, program(work.DefaultNesting+1), grammar.Options{}), "nesting")
			checkLimit(t, mustFail(t, program(100_000), grammar.Options{MaxSource: 1 << 30}), "nesting")
			checkLimit(t, mustFail(t, program(6), grammar.Options{MaxNesting: 5}), "nesting")
		})
	}
	huge := grammar.Options{MaxNesting: 1 << 30}
	checkLimit(t, mustFail(t, nestings["parentheses"](100_000), huge), "nesting")
	checkLimit(t, mustFail(t, nestings["parentheses"](100_000), dices), "nesting")
}

func TestSourceLimit(t *testing.T) {
	text := strings.Repeat(" ", work.DefaultSource)
	mustParse(t, text, grammar.Options{})
	checkLimit(t, mustFail(t, text+" ", grammar.Options{}), "source size")
	checkLimit(t, mustFail(t, "3d6", grammar.Options{MaxSource: 2}), "source size")
}

// A longProgram is a start, a middle repeated up to some size, and an end.
type longProgram [3]string

func (p longProgram) of(size int) string { return p[0] + strings.Repeat(p[1], size/len(p[1])) + p[2] }

// longPrograms are flat, and would each show up some step that is quadratic.
var longPrograms = map[string]longProgram{
	"sum":        {"", "1+", "1"},
	"signs":      {"", "-1+", "1"},
	"repeats":    {"", "d6x", "d6"},
	"modifiers":  {"4d6", "k1", ""},
	"notes":      {"", "d66+", "1"},
	"statements": {"", "a\n", ""},
	"ifs":        {"", "if a {} else if b {}\n", ""},
	"comments":   {"1", " #\n", "+1"},
	"inserts":    {`"`, "{1}", `"`},
	"whole":      {"", "1234567", ""},
	"fraction":   {"0.", "1234567", "5"},
}

func TestLongPrograms(t *testing.T) {
	for name, p := range longPrograms {
		t.Run(name, func(t *testing.T) { mustParse(t, p.of(10_000), grammar.Options{}) })
	}
	sum := mustParse(t, longPrograms["sum"].of(250_000), grammar.Options{})
	if links := len(sum.Stmts[0].(*ast.ExprStmt).X.(*ast.Chain).Links); links != 125_000 {
		t.Errorf("the sum has %d links", links)
	}
}

func TestNumbersAreExactAndInLowestTerms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Powers of two and five are what can cancel.
		n := new(big.Int).SetBytes(rapid.SliceOfN(rapid.Byte(), 0, 40).Draw(t, "bytes"))
		n.Mul(n, new(big.Int).Exp(big.NewInt(5), big.NewInt(rapid.Int64Range(0, 70).Draw(t, "fives")), nil))
		digits := "0" + n.Lsh(n, rapid.UintRange(0, 70).Draw(t, "twos")).String()
		point := rapid.IntRange(1, len(digits)).Draw(t, "point")
		text := strings.TrimSuffix(digits[:point]+"."+digits[point:], ".")

		want, _ := new(big.Rat).SetString(strings.TrimSuffix(text, ".") + "e0")
		if got := shape(mustParse(t, text, grammar.Options{})); got != want.RatString() {
			t.Fatalf("%s is %s, want %s", text, got, want.RatString())
		}
	})
}

func TestIsName(t *testing.T) {
	for _, s := range strings.Fields("x _ a1 dc15 dr1 dx dfoo df1 k w6 урон e\u0301 \u212Ah iff") {
		if !grammar.IsName(s) || shape(mustParse(t, s, grammar.Options{})) != s {
			t.Errorf("%q is a name", s)
		}
	}
	others := strings.Split("|1a|a b|a-b| a|d|D|dF|dFr1|dx2|d6|d6foo|LET|ａ|a\u200b|\u0301|a\xff", "|")
	for _, s := range append(others, grammar.Keywords()...) {
		if grammar.IsName(s) {
			t.Errorf("%q is no name", s)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	run := func(name, text string) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := grammar.Parse("bench", text, grammar.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("plain", "3d6+10")
	run("formula", "max(4d6kh3, d20) + 2")
	run("script", scripts(b)["poker.dice"])
	for name, p := range longPrograms {
		run("250KB/"+name, p.of(250_000))
	}
}
