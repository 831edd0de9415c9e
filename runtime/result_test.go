package runtime_test

import (
	"encoding/json"
	"math/big"
	"testing"

	"github.com/dice/dice/runtime"
)

// readings returns each Go form that v agrees to take.
func readings(v runtime.Value) map[string]any {
	forms := map[string]any{}
	if n, ok := v.Int(); ok {
		forms["int"] = n
	}
	if r, ok := v.Rat(); ok {
		forms["rat"] = r.RatString()
	}
	if b, ok := v.Bool(); ok {
		forms["bool"] = b
	}
	if s, ok := v.Text(); ok {
		forms["text"] = s
	}
	if members := v.Members(); members != nil {
		forms["members"] = members
	}
	if names := v.Names(); names != nil {
		forms["names"] = names
	}
	return forms
}

func TestValues(t *testing.T) {
	pair := []runtime.Value{runtime.Int(3), runtime.Text("a")}
	huge := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 70))
	for _, tt := range []struct {
		text  string
		made  runtime.Value
		kind  runtime.Kind
		forms map[string]any
		json  string
	}{
		{"14/2", runtime.Int(7), runtime.KindNumber, map[string]any{"int": 7, "rat": "7"}, `7`},
		{"7/2", runtime.Rat(big.NewRat(7, 2)), runtime.KindNumber, map[string]any{"rat": "7/2"}, `3.5`},
		{"2^70", runtime.Rat(huge), runtime.KindNumber, map[string]any{"rat": "1180591620717411303424"}, `1180591620717411303424`},
		{"1 < 2", runtime.Bool(true), runtime.KindBool, map[string]any{"bool": true}, `true`},
		{`"7"`, runtime.Text("7"), runtime.KindText, map[string]any{"text": "7"}, `"7"`},
		{`(3, "a")`, runtime.Tuple(pair...), runtime.KindTuple, map[string]any{"members": pair}, `[3,"a"]`},
		{
			`(n: 3, s: "a")`, must(runtime.NamedTuple([]string{"n", "s"}, pair...)), runtime.KindTuple,
			map[string]any{"members": pair, "names": []string{"n", "s"}}, `{"n":3,"s":"a"}`,
		},
	} {
		v := must(runtime.Roll(tt.text)).Value()
		same(t, tt.text+" as the host makes it", v, tt.made)
		same(t, tt.text+": kind", v.Kind(), tt.kind)
		same(t, tt.text+": forms", readings(v), tt.forms)
		same(t, tt.text+": JSON", string(must(json.Marshal(v))), tt.json)
	}
}

func TestValuesCannotBeChanged(t *testing.T) {
	r := new(big.Rat).SetFrac(new(big.Int).Lsh(big.NewInt(1), 70), big.NewInt(3))
	names, members := []string{"a"}, []runtime.Value{runtime.Rat(r)}
	v := must(runtime.NamedTuple(names, members...))
	before := v.String()

	member, _ := v.Member("a")
	got, _ := member.Rat()
	got.SetInt64(0)
	r.SetInt64(0)
	names[0], members[0] = "b", runtime.Int(0)
	v.Names()[0], v.Members()[0] = "c", runtime.Int(1)
	same(t, "the value", v.String(), before)
}

func TestBadNamedTuples(t *testing.T) {
	for _, names := range [][]string{{"a"}, {"a", "a"}, {"a", "b", "c"}} {
		if v, err := runtime.NamedTuple(names, runtime.Int(1), runtime.Int(2)); err == nil {
			t.Errorf("the names %q gave %s, want an error", names, v)
		}
	}
}

func TestTrace(t *testing.T) {
	face := func(n int) runtime.Face { return runtime.Face{Value: runtime.Int(n), Rolled: runtime.Int(n)} }
	rerolled, exploded, dropped, raised := face(1), face(6), face(2), face(1)
	rerolled.Rerolled, exploded.Exploded, dropped.Dropped, raised.Value = true, true, true, runtime.Int(3)
	rerolled.Lowest, exploded.Highest, raised.Lowest = true, true, true

	program := must(plainEnv().CompileFile("spell.dice", "show \"burn\": 2d6r1!dl1[fire]\nd4min3"))
	result := scripted(t, program, nil, 1, 6, 2, 4, 1)
	same(t, "the outputs", result.Outputs, []runtime.Output{{Label: "burn", Value: runtime.Int(10)}, {Label: "d4min3", Value: runtime.Int(3)}})
	same(t, "the trace", result.Trace, []runtime.Term{
		{Text: "2d6r1!dl1", Label: "fire", File: "spell.dice", Start: 13, End: 22, Sides: runtime.Int(6), Total: runtime.Int(10), Faces: []runtime.Face{rerolled, exploded, dropped, face(4)}},
		{Text: "d4min3", File: "spell.dice", Start: 29, End: 35, Output: 1, Sides: runtime.Int(4), Total: runtime.Int(3), Faces: []runtime.Face{raised}},
	})
	same(t, "the line", result.String(), "burn = 10; d4min3 = 3 (2d6r1!dl1[fire] [1r, 6!, ~2~, 4], d4min3 [1→3])")
	same(t, "the JSON", string(must(json.Marshal(result))), `{"results":[`+
		`{"label":"burn","value":10,"text":"10"},{"label":"d4min3","value":3,"text":"3"}],"dice":[`+
		`{"term":"2d6r1!dl1","label":"fire","faces":[`+
		`{"value":1,"rerolled":true},{"value":6,"exploded":true},{"value":2,"dropped":true},{"value":4}]},`+
		`{"term":"d4min3","faces":[{"value":3,"rolled":1}]}]}`)
}

func TestLinesForChat(t *testing.T) {
	for _, tt := range []struct {
		text  string
		sides []int
		want  string
	}{
		{"7 / 2", nil, "7 / 2 = 7/2"},
		{"2d6[fire] + 3[str]", []int{3, 5}, "2d6[fire] [3, 5] + 3[str] = 11"},
		{"max(d4,\n  d8)", []int{2, 7}, "max(d4, d8) = 7 (d4 [2], d8 [7])"},
		{"4dF", []int{1, 2, 3, 3}, "4dF [-1, 0, 1, 1] = 1"},
		{"let r = d6; r - r", []int{4}, "r - r = 0 (d6 [4])"},
		{"let r = d6; given r > 1; r", []int{1, 5}, "r = 5 (d6 [1r], d6 [5])"},
	} {
		same(t, tt.text, scripted(t, runtime.MustCompile(tt.text), nil, tt.sides...).String(), tt.want)
	}
}

func TestResultOutlivesTheNextRoll(t *testing.T) {
	roller, program := runtime.NewScriptedRoller(1, 2, 3, 4), runtime.MustCompile("2d6")
	first := must(roller.Roll(t.Context(), program, nil))
	must(roller.Roll(t.Context(), program, nil))
	same(t, "the first result", first.String(), "2d6 [1, 2] = 3")
}

func TestAppendOutputs(t *testing.T) {
	program := runtime.MustCompile(`for n in 1..2 { show "{n} dice": n d6 }`)
	outputs, err := runtime.NewScriptedRoller(1, 2, 3).AppendOutputs(t.Context(), []runtime.Output{{Label: "earlier"}}, program, nil)
	same(t, "the outputs", must(outputs, err), []runtime.Output{
		{Label: "earlier"}, {Label: "1 dice", Value: runtime.Int(1)}, {Label: "2 dice", Value: runtime.Int(5)},
	})
}
