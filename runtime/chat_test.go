package runtime_test

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"sync"
	"testing"

	"github.com/dice/dice/ast"
	"github.com/dice/dice/grammar"
	"github.com/dice/dice/runtime"
)

func chatEnv(dialect runtime.Dialect) *runtime.Env {
	return must(runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()})).WithDialect(dialect)
}

func TestReferencesArePasted(t *testing.T) {
	program := must(chatEnv(runtime.Roll20).Compile("/gr @{damage}*2 for ?{Who|Bob}"))
	same(t, "inputs", program.Inputs(), []runtime.Input{{Name: "damage", Required: true}, {Name: "Who", Default: "Bob"}})
	for _, c := range []struct {
		damage runtime.Value
		want   string
	}{
		{runtime.Int(-3), "@{damage}*2 = -6"},
		{runtime.Rat(big.NewRat(1, 3)), "@{damage}*2 = 2/3"},
		{runtime.Text("1d6+@{target|str}"), "@{damage} [5]*2 = 11"},
		{must(runtime.ParseFormula("d8")).Value(), "@{damage} [5]*2 = 10"},
	} {
		target := must(runtime.ValueOf(map[string]int{"str": 3}))
		result := must(runtime.NewScriptedRoller(5).Roll(t.Context(), program, runtime.Map{"damage": c.damage, "target": target}))
		same(t, "the roll", []string{result.String(), result.Command(), result.Comment()}, []string{c.want, "/gmroll", "for Bob"})
		same(t, "the first input", result.Inputs[0].Value.String(), c.damage.String())
	}
	for _, inputs := range []runtime.Inputs{nil, runtime.Map{"damage": runtime.Tuple()}} {
		if _, err := runtime.NewRoller(1).Value(t.Context(), program, inputs); err == nil || !strings.Contains(err.Error(), `"damage"`) {
			t.Errorf("with %v: %v", inputs, err)
		}
	}
}

func TestTheCommandIsThatOfALineWithRolls(t *testing.T) {
	for message, want := range map[string]string{"/w gm I hide [[1d20]]": "/w", "/me hides\n/gr 1d20": "/gmroll", "I hide [[1d20]]": ""} {
		same(t, message, must(chatEnv(runtime.Roll20).Roll(t.Context(), message)).Command(), want)
	}
}

func TestEveryReadingFillsReferences(t *testing.T) {
	formula := must(chatEnv(runtime.Foundry).Formula("(@level)d1 + @missing"))
	program := formula.Program()
	var wg sync.WaitGroup
	for level := range 8 {
		wg.Go(func() {
			inputs, roller := runtime.Map{"level": runtime.Int(level)}, runtime.NewRoller(1)
			outcome, _ := must(program.Odds(t.Context(), inputs, nil))[0].Outcome(0)
			got := fmt.Sprint(outcome, must(roller.Value(t.Context(), program, inputs)), must(program.Mean(t.Context(), inputs)),
				must(roller.AppendOutputs(t.Context(), nil, program, inputs))[0].Value, len(must(program.Fill(inputs)).Notes()))
			same(t, "the readings", got, fmt.Sprint(level, level, level, level, 1))
		})
	}
	wg.Wait()
	_, err := runtime.NewRoller(1).Value(t.Context(), runtime.MustCompile("roll(f)", "f"), runtime.Map{"f": formula.Value()})
	if err == nil || !strings.Contains(err.Error(), "references") {
		t.Errorf("a script rolled it with no values: %v", err)
	}
}

func TestAMessageSeesConstantsButNoDefs(t *testing.T) {
	env := must(must(chatEnv(runtime.Standard).Load("rules", "def floor(n) = 99")).Define("str", runtime.Int(7)))
	same(t, "the total", must(env.WithDialect(runtime.Roll20).Roll(t.Context(), "floor(@{str}/2)")).Value().String(), "3")
}

func TestAnEditedMessage(t *testing.T) {
	file := must(grammar.Parse("test", "4d1k1+1", grammar.Options{Dialect: ast.Avrae}))
	ast.Inspect(file.Stmts[1], func(n ast.Node) bool {
		if number, ok := n.(*ast.Number); ok {
			number.Value = big.NewRat(10, 1)
		}
		return true
	})
	program := must(chatEnv(runtime.Standard).CompileTree(file))
	same(t, "the total", must(runtime.NewRoller(1).Value(t.Context(), program, nil)).String(), "14")
}

func TestReferencesHoldToTightLimits(t *testing.T) {
	inputs := runtime.Map{"a0": runtime.Text(""), "long": runtime.Text(strings.Repeat("1+", 1000) + "1"), "self": runtime.Text("@self")}
	for i := range 50 {
		inputs[fmt.Sprint("a", i+1)] = runtime.Text(fmt.Sprintf("@a%d@a%[1]d", i))
	}
	for _, text := range []string{"1@a50", "@long+@long", "@self"} {
		if _, err := must(chatEnv(runtime.Foundry).Compile(text)).Fill(inputs); !errors.Is(err, runtime.ErrLimit) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAChatFormulaIsNotSavedAsTheStandardLanguage(t *testing.T) {
	for text, dialect := range map[string]runtime.Dialect{"d6!>5": runtime.Roll20, "2d6r1 + @str": runtime.Foundry, "d6/2": runtime.Avrae} {
		formula := must(chatEnv(dialect).Formula(text))
		var decoded runtime.Formula
		if err := decoded.UnmarshalValue(formula.Value()); err != nil {
			t.Fatal(err)
		}
		for _, f := range []runtime.Formula{formula, decoded} {
			same(t, "the text", f.String(), text)
			if saved, err := f.MarshalText(); err == nil {
				t.Errorf("%s was saved as %s", text, saved)
			}
		}
	}
}

func TestCriticals(t *testing.T) {
	program := must(chatEnv(runtime.Roll20).Compile("3d20cs>[[20-floor(5/2)]] + 2d20cf[[abs(ceil(-5/2))]]cf[[round(5/2)]]"))
	result := must(runtime.NewScriptedRoller(18, 17, 1, 1, 3).Roll(t.Context(), program, nil))
	var got []string
	for _, term := range result.Trace {
		for _, face := range term.Faces {
			got = append(got, fmt.Sprint(result.Critical(term, face)))
		}
	}
	same(t, "criticals", got, []string{"true false", "false false", "false true", "false false", "false true"})
}

func TestARefusalNamesTheDialect(t *testing.T) {
	for text, want := range map[string]string{
		"1d6xo6":                 "the foundry dialect reads this as 1d6!o6",
		"5d10cs>=8":              "the foundry dialect reads this as 5d10c>=8",
		"1d20cs1cf20":            "the roll20 dialect reads this as 1d20\nthe foundry dialect reads this as 1d20c20",
		"1d20 adv":               "the avrae dialect reads this as 2d20kh1",
		"/r 1d20+@{str} stealth": "the roll20 dialect reads this as input str; 1d20 + str",
		"4d6p1":                  "the avrae dialect reads this; dice fmt --dialect avrae --standard spells it out",
		"2d6 fire":               "",
		"d20 + bonsu":            "",
	} {
		_, err := runtime.Compile(text)
		fault, _ := errors.AsType[*runtime.Error](err)
		if !strings.HasSuffix(fault.Hint, want) || want == "" && strings.Contains(fault.Hint, "dialect") {
			t.Errorf("%s: %s", text, fault.Hint)
		}
	}
}

func ExampleInlineRolls() {
	env, _ := runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()})
	env = env.WithDialect(runtime.Avrae)
	for _, inline := range runtime.InlineRolls("I swing [[1d20+5 adv]] for [[ 1d8[fire] burning ]].") {
		program, _ := env.Compile(inline.Text)
		fmt.Printf("%d..%d %s, comment %q\n", inline.Start, inline.End, inline.Text, program.Comment())
	}
	// Output:
	// 8..22 1d20+5 adv, comment ""
	// 27..50 1d8[fire] burning, comment "burning"
}

// BenchmarkCompileDialects is read as ratios to its first line.
func BenchmarkCompileDialects(b *testing.B) {
	for _, dialect := range []runtime.Dialect{runtime.Standard, runtime.Dices, runtime.Roll20, runtime.Foundry, runtime.Avrae} {
		b.Run(dialect.String(), func(b *testing.B) {
			env := chatEnv(dialect)
			for b.Loop() {
				must(env.Compile("1d20+5"))
			}
		})
	}
}
