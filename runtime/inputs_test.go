package runtime_test

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

func TestInputs(t *testing.T) {
	program := runtime.MustCompile("input level = 1 + 1\nd6 + 10 * str + 100 * level", "str")
	for want, inputs := range map[string]runtime.Inputs{
		"234": &sheet{str: 3},
		"254": runtime.Map{"str": runtime.Int(5), "unused": runtime.Text("x")},
		"704": runtime.Map{"str": runtime.Int(0), "level": runtime.Int(7)},
	} {
		same(t, "the value", scripted(t, program, inputs, 4).Value().String(), want)
	}
}

func TestInputsAreListed(t *testing.T) {
	program := runtime.MustCompile("input ac\ninput level = 1 + 1\nd20 + str + level >= ac", "str", "dex")
	same(t, "the inputs", program.Inputs(), []runtime.Input{
		{Name: "str", Required: true},
		{Name: "ac", Required: true},
		{Name: "level", Default: "1 + 1"},
	})
}

func TestMissingInputIsAnError(t *testing.T) {
	program := runtime.MustCompile("d6 + dex", "dex")
	for _, inputs := range []runtime.Inputs{nil, runtime.Map{}, runtime.Map(nil), &sheet{}} {
		_, rollErr := runtime.NewRoller(1).Value(t.Context(), program, inputs)
		_, oddsErr := program.Odds(t.Context(), inputs, nil)
		for _, err := range []error{rollErr, oddsErr} {
			if e := fault(t, err, runtime.ErrRun); !strings.Contains(e.Message, "dex") {
				t.Errorf("%q does not name the input", e.Message)
			}
		}
	}
}

// A countingSheet records how often it is read.
type countingSheet map[string]int

func (c countingSheet) Input(name string) (runtime.Value, bool) {
	c[name]++
	return runtime.Int(2), true
}

func TestEachInputIsReadOnce(t *testing.T) {
	program := runtime.MustCompile("def hit = d6 + str\nhit + hit + str", "str", "dex")
	rolled, computed := countingSheet{}, countingSheet{}
	scripted(t, program, rolled, 1, 1)
	exact(t, program, computed)
	same(t, "reads by a roll", rolled, countingSheet{"str": 1})
	same(t, "reads by the odds", computed, countingSheet{"str": 1})
}

func TestNotesAreListed(t *testing.T) {
	notes := runtime.MustCompile("d6 +\n  d66").Notes()
	if len(notes) != 1 || notes[0].Line != 2 || notes[0].Column != 3 || !strings.Contains(notes[0].Message, "66 sides") {
		t.Errorf("got the notes %+v, want one about d66 at 2:3", notes)
	}
}

type weapon struct {
	Damage runtime.Formula `json:"damage" xml:"damage,attr"`
}

func TestFormulaInData(t *testing.T) {
	const saved = `{"damage":"2d6+str"}`
	var fromJSON, fromXML weapon
	if err := json.Unmarshal([]byte(saved), &fromJSON); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(`<weapon damage="2d6+str"/>`), &fromXML); err != nil {
		t.Fatal(err)
	}
	for _, w := range []weapon{fromJSON, fromXML} {
		same(t, "the roll", scripted(t, w.Damage.Program(), &sheet{str: 3}, 2, 5).String(), "2d6 [2, 5]+str = 10")
		same(t, "the inputs", w.Damage.Program().Inputs(), []runtime.Input{{Name: "str", Required: true}})
		same(t, "the JSON", string(must(json.Marshal(w))), saved)
	}
}

func TestBadFormulaFailsAtLoadTime(t *testing.T) {
	for _, text := range []string{"2d6 +", "6d10>=7", "flor(d6 / 2)", "max(d6)"} {
		w := weapon{must(runtime.ParseFormula("d4"))}
		err := json.Unmarshal([]byte(`{"damage": "`+text+`"}`), &w)
		same(t, "the line at fault", fault(t, err, runtime.ErrSyntax).Excerpt, text)
		same(t, "the formula afterwards", w.Damage.String(), "d4")
	}
}

func TestAbsentFormulaIsNotZero(t *testing.T) {
	var w weapon
	if err := json.Unmarshal([]byte(`{}`), &w); err != nil {
		t.Fatal(err)
	}
	_, err := runtime.NewRoller(1).Value(t.Context(), w.Damage.Program(), nil)
	same(t, "the message", fault(t, err, runtime.ErrRun).Message, "this formula is empty, so it has no result")
}

func TestAFormulaWithNoResultNeverGivesZero(t *testing.T) {
	if _, err := runtime.ParseFormula("let bonus = 2"); !errors.Is(err, runtime.ErrSyntax) {
		t.Errorf("a formula with no result: %v", err)
	}
	var unset runtime.Formula
	if result, err := runtime.NewRoller(1).Roll(t.Context(), unset.Program(), nil); !errors.Is(err, runtime.ErrRun) {
		t.Errorf("the zero formula rolled %v, %v", result, err)
	}
	if _, err := unset.Program().Odds(t.Context(), nil, nil); !errors.Is(err, runtime.ErrRun) {
		t.Errorf("the odds of the zero formula: %v", err)
	}
}

func TestAnInputIsRequiredIfAnyFileRequiresIt(t *testing.T) {
	env, _ := runtime.NewEnv(runtime.Config{})
	env, err := env.Load("rules", "input a = 1\ndef f = a")
	if err != nil {
		t.Fatal(err)
	}
	program, err := env.Compile("input a\nf + a")
	if err != nil {
		t.Fatal(err)
	}
	same(t, "the inputs", program.Inputs(), []runtime.Input{{Name: "a", Required: true}})
}

func TestExecLeavesAloneTheVarsOfALoadedFile(t *testing.T) {
	env, _ := runtime.NewEnv(runtime.Config{})
	env, err := env.Load("rules", "input a\nvar n = a\nn += d6")
	if err != nil {
		t.Fatal(err)
	}
	if _, result, err := env.Exec(t.Context(), runtime.NewScriptedRoller(), "line", "1 + 1", nil); err != nil || result.Value().String() != "2" {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestValueAgreesWithRollOnAnyInput(t *testing.T) {
	program := runtime.MustCompile("input level = 2\n2d6 + 3 * (str - level) - str", "str")
	half, huge := runtime.Rat(big.NewRat(1, 2)), runtime.Rat(new(big.Rat).SetInt64(1<<62))
	for _, inputs := range []runtime.Map{
		{"str": runtime.Int(-4), "level": runtime.Int(1)}, {"str": runtime.Int(4)},
		{"str": half, "level": runtime.Bool(true)}, {"str": huge, "level": runtime.Int(0)},
	} {
		v, err := runtime.NewRoller(3).Value(t.Context(), program, inputs)
		result, tracedErr := runtime.NewRoller(3).Roll(t.Context(), program, inputs)
		if err != nil || tracedErr != nil || !v.Equal(result.Value()) {
			t.Errorf("%v: %v, %v, but traced %v, %v", inputs, v, err, result, tracedErr)
		}
	}
}
