package runtime_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/prob"
	"github.com/dice/dice/runtime"
)

// crowRows returns the input, string, min, max, mean and variance of each case.
func crowRows(t testing.TB) (rows [][]string) {
	data, err := os.ReadFile("testdata/crow-strings.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return rows[1:]
}

// diceOK returns a result that must come with no error.
func diceOK[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func diceFigures(figures ...*big.Rat) string {
	texts := make([]string, len(figures))
	for i, x := range figures {
		texts[i] = x.RatString()
	}
	return strings.Join(texts, " ")
}

func TestDiceAgainstCrow(t *testing.T) {
	source := rand.NewPCG(1, 2)
	for _, row := range crowRows(t) {
		d, want := runtime.MustParseDice(row[0]), strings.Join(row[2:], " ")
		if d.String() != row[1] || !runtime.MustParseDice(row[1]).Equal(d) {
			t.Errorf("%q: String = %q, want %q", row[0], d, row[1])
		}
		if got := diceFigures(d.Min(), d.Max(), d.Mean(), d.Variance()); got != want {
			t.Errorf("%q: figures = %s, want %s", row[0], got, want)
		}
		odds := diceOK(d.Dist())
		if got := diceFigures(odds.Min(), odds.Max(), odds.Mean(), odds.Variance()); got != want || odds.StdDev() != d.StdDev() {
			t.Errorf("%q: figures of the table = %s, want %s", row[0], got, want)
		}
		for range 20 {
			if x := diceOK(d.Roll(source)); odds.PDF(x).Sign() == 0 {
				t.Errorf("%q: rolled %v", row[0], x)
			}
		}
	}
}

func TestDiceArithmetic(t *testing.T) {
	var zero runtime.Dice
	d, half := runtime.D6(2).AddInt(1), big.NewRat(1, 2)
	doubled := runtime.D6(1)
	for range 70 {
		doubled = doubled.Add(doubled)
	}
	all := runtime.D3(1).Add(runtime.D4(2)).Add(runtime.D6(3)).Add(runtime.D8(4)).Add(runtime.D10(5)).
		Add(runtime.D12(6)).Add(runtime.D20(7)).Add(runtime.D30(8)).Add(runtime.D100(9)).Add(runtime.D1000(-10))
	for _, test := range []struct {
		got  runtime.Dice
		want string
	}{
		{zero, "0"},
		{zero.Neg().Add(zero).MulInt(3), "0"},
		{runtime.D6(0), "0"},
		{diceOK(runtime.NewDice(0, 6, half)), "0"},
		{diceOK(runtime.NewDice(3, 0, half)), "0"},
		{diceOK(runtime.NewDice(3, 6, nil)), "0"},
		{diceOK(runtime.NewDice(3, 7, big.NewRat(-2, 3))), "-3d7*2/3"},
		{all, "-10d1000+9d100+8d30+7d20+6d12+5d10+4d8+3d6+2d4+d3"},
		{d.Neg(), "-2d6-1"},
		{d.Add(d), "4d6+2"},
		{d.Sub(d), "-2d6+2d6"},
		{d.Add(d.MulInt(2)).Neg(), "-2d6*2-2d6-3"},
		{d.AddRat(half), "2d6+3/2"},
		{d.SubRat(half), "2d6+1/2"},
		{d.SubInt(math.MinInt64), "2d6+9223372036854775809"},
		{d.MulRat(half), "2d6/2+1/2"},
		{d.MulInt(0), "0"},
		{diceOK(d.DivRat(half)), "2d6*2+2"},
		{diceOK(d.DivInt(-3)), "-2d6/3-1/3"},
		{doubled, "1180591620717411303424d6"},
		{runtime.MustParseDice("\ufeff3\u00a0D\t6\r\n+\u200b1"), "3d6+1"},
	} {
		if test.got.String() != test.want || !test.got.Equal(runtime.MustParseDice(test.want)) {
			t.Errorf("got %v, want %s", test.got, test.want)
		}
	}
	for _, other := range []string{"2d6", "3d6+1", "2d8+1", "2d6*2+1", "2d6+d4+1"} {
		if d.Equal(runtime.MustParseDice(other)) {
			t.Errorf("%v equals %s", d, other)
		}
	}
	if _, err := d.DivInt(0); !errors.Is(err, prob.ErrDivisionByZero) {
		t.Errorf("DivInt(0): %v", err)
	}
	for _, n := range [][2]int{{-1, 6}, {0, -6}} {
		if _, err := runtime.NewDice(n[0], n[1], half); err == nil {
			t.Errorf("NewDice(%d, %d) did not fail", n[0], n[1])
		}
	}
}

func TestParseDiceErrors(t *testing.T) {
	for text, want := range map[string]string{
		"+":                      `1:2: expected dice or a number, found the end of the text`,
		"3d6 +  ":                `1:6: expected dice or a number, found the end of the text`,
		"d6+-1":                  `1:4: expected dice or a number, found "-"`,
		"4d6kh3":                 `1:4: expected "+" or "-", found "k"`,
		"d6 d6":                  `1:4: expected "+" or "-", found "d"`,
		"1.5":                    `1:2: expected "+" or "-", found "."`,
		"d6/2*3":                 `1:5: expected "+" or "-", found "*"`,
		"2*3":                    `1:4: expected dice after the multiplier, found the end of the text`,
		"d2xd6":                  `1:4: expected a number, found "d"`,
		"d6 +\n\u00a0\u00a02d6²": `2:6: expected "+" or "-", found "²"`,
		"d6\xff":                 `1:3: expected "+" or "-", found a byte that is not UTF-8`,
		"d6 / 0 0":               `1:4: division by zero`,
		"0/0":                    `1:2: division by zero`,
		"2d 9223372036854775808": `1:4: a die has more sides than the limit of 9223372036854775807`,
		strings.Repeat("1", 1e5): `1:1: the text is longer than the limit of 65536 bytes`,
	} {
		kind := ast.ErrSyntax
		if strings.Contains(want, "limit") {
			kind = ast.ErrLimit
		}
		if _, err := runtime.ParseDice(text); !errors.Is(err, kind) || err.Error() != "<dice>:"+want {
			t.Errorf("%.20q: error = %v, want %s", text, err, want)
		}
	}
}

func FuzzParseDice(f *testing.F) {
	for _, row := range crowRows(f) {
		f.Add(row[0])
	}
	for _, text := range []string{"d6/0", "2x", "d\r\n\xff", "99999999999999999999d9223372036854775807x3/7"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := runtime.ParseDice(text)
		if err != nil {
			e, ok := errors.AsType[*ast.Error](err)
			lines := strings.Split(text, "\n")
			if !ok || e.Line < 1 || e.Line > len(lines) || e.Column < 1 ||
				e.Column+e.Length > utf8.RuneCountInString(lines[e.Line-1])+1 {
				t.Fatalf("the error has no position in the text: %v", err)
			}
			return
		}
		printed := d.String()
		if again, err := runtime.ParseDice(printed); len(printed) <= 64<<10 && (err != nil || !again.Equal(d)) {
			t.Fatalf("%s parses back as %v, %v", printed, again, err)
		}
		if d.Min().Cmp(d.Max()) > 0 || d.Variance().Sign() < 0 {
			t.Fatalf("%s has impossible figures", printed)
		}
	})
}

func TestDiceAsText(t *testing.T) {
	var weapon struct {
		Weight runtime.Dice
		Damage runtime.IntDice
	}
	if err := json.Unmarshal([]byte(`{"Weight": "1 + d4/2", "Damage": "2D X3"}`), &weapon); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(`{"Damage": "d6!"}`), &weapon); !errors.Is(err, ast.ErrSyntax) {
		t.Errorf("error = %v, want a syntax error", err)
	}
	if got, want := string(diceOK(json.Marshal(weapon))), `{"Weight":"d4/2+1","Damage":"2d6*3"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// These rolls are promised for ever: if this test fails, mend the code.
func TestDiceRollsNeverChange(t *testing.T) {
	for _, test := range [][2]string{
		{"0", "0 0 0"},
		{"d20", "16 13 16"},
		{"2d10x5 + 3d6 + 10", "96 110 51"},
		{"d4*3/4 - d2/4 + 1/3", "17/6 17/6 5/6"},
		{"1000d6 + 5d1", "3479 3638 3458"},
		{"3d5000000000", "10851187475 5360390533 5410474860"},
		{"4d9223372036854775807", "27364214429214020047 11296575417373518602 13127033967033433025"},
	} {
		d, source := runtime.MustParseDice(test[0]), rand.NewPCG(1, 2)
		if got := diceFigures(diceOK(d.Roll(source)), diceOK(d.Roll(source)), diceOK(d.Roll(source))); got != test[1] {
			t.Errorf("%s rolled %s, want %s", test[0], got, test[1])
		}
	}
}

func TestDiceRollsFollowTheOdds(t *testing.T) {
	const rolls = 50_000
	d, source := runtime.MustParseDice("2d3 - d4/2 + d2*3"), rand.NewPCG(3, 4)
	counts := map[string]float64{}
	for range rolls {
		counts[diceOK(d.Roll(source)).String()]++
	}
	for x, p := range diceOK(d.Dist()).All() {
		chance, _ := p.Float64()
		if want := rolls * chance; math.Abs(counts[x.String()]-want) > 4*math.Sqrt(want) {
			t.Errorf("rolled %v %g times, want about %g", x, counts[x.String()], want)
		}
	}
	if x := diceOK(runtime.MustParseDice("d9223372036854775807").Roll(nil)); x.Sign() <= 0 {
		t.Errorf("rolled %v with no source", x)
	}
}

func TestHugeDice(t *testing.T) {
	if got := runtime.D6(1_000_000).Variance().String(); got != "8750000/3" {
		t.Errorf("Variance = %s", got)
	}
	for _, text := range []string{"1000000d6", "d1000000000", "1000000d1000000", "99999999999999999999d6"} {
		d := runtime.MustParseDice(text)
		_, err := d.CDF(d.Mean())
		if !errors.Is(err, ast.ErrLimit) || !errors.Is(err, prob.ErrTooLarge) {
			t.Errorf("%s: CDF: %v", text, err)
		}
	}
	for _, text := range []string{"10000000d6 + d4", "99999999999999999999d1"} {
		if _, err := runtime.MustParseDice(text).Roll(nil); !errors.Is(err, ast.ErrLimit) {
			t.Errorf("%s: Roll: %v", text, err)
		}
	}
	ones := runtime.MustParseDice("99999999999999999999d1")
	if p := diceOK(ones.PDF(ones.Max())); p.String() != "1/1" {
		t.Errorf("PDF = %v", p)
	}
}

func TestDiceSharedByGoroutines(t *testing.T) {
	d := runtime.MustParseDice("3d6 + d2/2")
	var wg sync.WaitGroup
	for i := range uint64(64) {
		mine := d
		wg.Go(func() {
			four, five := big.NewRat(4, 1), big.NewRat(5, 1)
			figures := []*big.Rat{
				diceOK(mine.PDF(four)), diceOK(mine.CDF(five)), diceOK(mine.CCDF(five)), diceOK(mine.Interval(four, five)),
				diceOK(mine.Floor().CDF(4)), diceOK(mine.Floor().Mean()), diceOK(mine.Dist()).Mean(),
			}
			if got, want := diceFigures(figures...), "1/432 1/54 427/432 7/432 5/432 11 45/4"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			for _, x := range append(figures, diceOK(mine.Roll(rand.NewPCG(i, i)))) {
				x.SetInt64(0)
			}
		})
	}
	wg.Wait()
}

func BenchmarkDiceRoll(b *testing.B) {
	for _, text := range []string{"3d6+2", "100d6", "2d10*3-2d6/4"} {
		d, source := runtime.MustParseDice(text), rand.NewPCG(1, 2)
		b.Run("Dice/"+text, func(b *testing.B) {
			for b.Loop() {
				diceOK(d.Roll(source))
			}
		})
		b.Run("IntDice/"+text, func(b *testing.B) {
			for b.Loop() {
				diceOK(d.Floor().Roll(source))
			}
		})
	}
}

func ExampleDice() {
	d := runtime.D10(2).MulInt(5).Add(runtime.D6(3)).AddInt(10)
	fmt.Println(d, "has a mean of", d.Mean())
	fmt.Println(d.CCDF(big.NewRat(125, 1)))
	fmt.Println(d.Roll(rand.NewPCG(1, 2)))
	// Output:
	// 2d10*5+3d6+10 has a mean of 151/2
	// 1/1080 <nil>
	// 96/1 <nil>
}

func ExampleParseDice() {
	fmt.Println(runtime.ParseDice("10 + 2D x3 + d20 + d20"))
	_, err := runtime.ParseDice("4d6kh3")
	fmt.Println(err)
	// Output:
	// 2d20+2d6*3+10 <nil>
	// <dice>:1:4: expected "+" or "-", found "k"
}
