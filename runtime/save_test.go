package runtime_test

import (
	"encoding/json"
	"encoding/xml"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dice/dice/runtime"
)

func anyValue(depth int) *rapid.Generator[runtime.Value] {
	texts := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"hit points", "a\r\nb", "if", "d6", "face", "", "\x00", "ａ", "a\u200b", "\ufeff", "”{}", "x"}))
	return rapid.Custom(func(t *rapid.T) runtime.Value {
		switch kind := rapid.IntRange(0, 3+2*min(depth, 1)).Draw(t, "kind"); kind {
		case 0:
			return runtime.Int(rapid.Int().Draw(t, "n"))
		case 1:
			r := big.NewRat(rapid.Int64().Draw(t, "top"), rapid.Int64Min(1).Draw(t, "bottom"))
			return runtime.Rat(r.Mul(r, r).Neg(r))
		case 2:
			return runtime.Bool(rapid.Bool().Draw(t, "b"))
		case 3:
			return runtime.Text(texts.Draw(t, "text"))
		default:
			members := rapid.SliceOfN(anyValue(depth-1), 0, 3).Draw(t, "members")
			if kind == 4 {
				return runtime.Tuple(members...)
			}
			return must(runtime.NamedTuple(rapid.SliceOfNDistinct(texts, len(members), len(members), rapid.ID).Draw(t, "names"), members...))
		}
	})
}

// reloaded returns what comes back from the JSON of v.
func reloaded[T any](v T) (loaded T) {
	if err := json.Unmarshal(must(json.Marshal(v)), &loaded); err != nil {
		panic(err)
	}
	return loaded
}

func TestEveryValueLoadsAgain(t *testing.T) {
	env := must(plainEnv().Load("rules", "def faces(p) = 0"))
	rapid.Check(t, func(t *rapid.T) {
		v := anyValue(3).Draw(t, "v")
		source := lastDefinition(must(env.Define("v", v))).Source
		for how, got := range map[string]runtime.Value{
			"saved":       runtime.Value(reloaded(runtime.SavedValue(v))),
			"as a result": reloaded(runtime.Output{Value: v}).Value,
			source:        must(env.Roll(t.Context(), source+"\nv")).Value(),
		} {
			if !got.Equal(v) {
				t.Fatalf("%s, %q came back as %q", how, v, got)
			}
		}
	})
}

// Saved games hold these texts. They must load for ever.
func TestTheExactFormOfAValue(t *testing.T) {
	v := must(runtime.NamedTuple([]string{"gold", "hit points", "bag"},
		runtime.Rat(big.NewRat(-1, 3)), runtime.Tuple(runtime.Bool(true)), runtime.Tuple(runtime.Tuple(), runtime.Text("\"{\r\x00"))))
	const text = `(gold: -1/3, "hit points": (true,), bag: ((), "\"\{\r\u0000"))`
	same(t, "the text", string(must(v.MarshalText())), text)
	same(t, "the JSON", string(must(json.Marshal(runtime.SavedValue(v)))), string(must(json.Marshal(text))))

	type sheet struct{ V runtime.Value }
	var loaded sheet
	if err := xml.Unmarshal(must(xml.Marshal(sheet{v})), &loaded); err != nil || !loaded.V.Equal(v) {
		t.Errorf("XML gave %v, %v", loaded.V, err)
	}
}

func TestValuesLoadFromJSON(t *testing.T) {
	for text, want := range map[string]string{
		`3`: "3", `-0.1`: "-1/10", `2.5E+3`: "2500", `123456789012345678901234567890`: "123456789012345678901234567890",
		`true`: "true", `"1/3"`: `"1/3"`, `[]`: "()", `{}`: "()", `null`: "7",
		`{"z": [1, "a"], "a": {"b": false}}`: `(z: (1, "a"), a: (b: false))`,
	} {
		v := runtime.Int(7)
		if err := json.Unmarshal([]byte(text), &v); err != nil {
			t.Error(err)
		}
		same(t, text, string(must(v.MarshalText())), want)
	}
}

func TestWhatIsNoValueIsRefused(t *testing.T) {
	v := runtime.Int(7)
	for _, text := range []string{``, `[1`, `1 2`, `[null]`, `{"a": 1, "a": 2}`, `1e999999`, `1e-99999999999999999999`, strings.Repeat("[", 1e6)} {
		if v.UnmarshalJSON([]byte(text)) == nil {
			t.Errorf("the JSON %.40s was accepted", text)
		}
	}
	for _, text := range []string{``, `d6`, `orc`, `1/0`, `1 + 1`, `1/2/3`, `-"a"`, `not 1`, `"{1}"`, `1; 2`, `{d4}`, `(1, d6)`, `let a = 1`, `(1`} {
		if v.UnmarshalText([]byte(text)) == nil {
			t.Errorf("the text %s was accepted", text)
		}
	}
	same(t, "the value afterwards", v.String(), "7")
}

func TestPoolsKeepTheirSource(t *testing.T) {
	for text, want := range map[string]string{
		"{}": "{}", "d{true}": "d{true}", `{"a\r": 2, (1,), -1/2}`: `{-1/2, "a\r": 2, (1,)}`,
		"{1..7}": "{1, 2, 3, 4, 5, 6, 7}", "{-9..-2: 2, -1..99999, 100001}": "{-9..-2: 2, -1..99999, 100001}",
	} {
		for _, text := range []string{text, want} {
			env, _, err := plainEnv().Exec(t.Context(), nil, "line", "let p = "+text, nil)
			if err != nil {
				t.Fatal(err)
			}
			same(t, text, lastDefinition(env).Source, "let p = "+want)
		}
	}
}

func TestAResultLoadsAgain(t *testing.T) {
	program := runtime.MustCompile("show \"hit\": 3d6r1!min3kh2[fire] / 7\nmean(1 / d2!)")
	result := scripted(t, program, nil, 1, 2, 6, 4, 5)
	loaded := reloaded(result)
	same(t, "the line", loaded.String(), "hit = 11/7; mean(1 / d2!) = ≈0.623225 (3d6r1!min3kh2[fire] [1r, ~2→3~, 6!, ~4~, 5])")
	same(t, "the JSON", string(must(json.Marshal(loaded))), string(must(json.Marshal(result))))
}

func TestWhatCouldNotLoadDoesNotMarshal(t *testing.T) {
	type game struct{ Dice runtime.Roller }
	deep := runtime.Int(1)
	for range 2001 {
		deep = runtime.Tuple(deep)
	}
	for want, v := range map[string]any{
		"a copy of a Roller": game{}, "a Program": runtime.MustCompile("d6"), "an Env": plainEnv(), "Faces": runtime.NewFaces(),
		"not UTF-8": runtime.SavedValue(runtime.Tuple(runtime.Text("\xff"))), "too deeply": runtime.SavedValue(deep),
	} {
		if text, err := json.Marshal(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %s, %v; want an error with %q", text, err, want)
		}
	}
	deep = deep.Members()[0]
	same(t, "the deepest value", runtime.Value(reloaded(runtime.SavedValue(deep))).Equal(deep), true)

	held := new(game)
	loaded := reloaded(held)
	same(t, "the rolls of a roller held by value", nextRolls(t, &loaded.Dice), nextRolls(t, &held.Dice))
}
