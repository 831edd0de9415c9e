package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

// render writes each term as sides:faces=total, with ^ and _ for the ends and () for left out.
func render(result runtime.Result) string {
	var terms []string
	for _, term := range result.Trace {
		var faces []string
		for _, face := range term.Faces {
			text := face.String() + map[bool]string{true: "^"}[face.Highest] + map[bool]string{true: "_"}[face.Lowest]
			if face.LeftOut {
				text = "(" + text + ")"
			}
			faces = append(faces, text)
		}
		terms = append(terms, fmt.Sprintf("%s:%s=%s", term.Sides, strings.Join(faces, ","), term.Total))
	}
	return strings.Join(terms, " ")
}

func TestAHostCanRenderARoll(t *testing.T) {
	for _, test := range []struct {
		source string
		sides  []int
		want   string
	}{
		{"4d6kh3 + 2[str]", []int{6, 1, 5, 3}, "6:6^,~1~_,5,3=14 0:2=2"},
		{"3d10c>=8", []int{10, 8, 2}, "10:10^,8,2=2"},
		{"d4min3", []int{1}, "4:1→3_=3"},
		{"d6!p", []int{6, 1}, "6:6!^,1→0_=6"},
		{"3dF", []int{1, 2, 3}, "3:-1_,0,1^=0"},
		{"let n = d1 + 4; 2d{9: 0, 3, 0..n}", []int{1, 8, 3}, "1:1^_=1 8:5^,0_=5"},
		{"d{2, d4}", []int{1}, "2:2=2"},
		{`size(2d{"a", 1})`, []int{1, 2}, "2:a,1={1, a}"},
		{"draw(2, {1..5})", []int{5, 1}, "0:5,1=6"},

		{"highest(4d6, 3)", []int{6, 2, 5, 3}, "6:6^,(2),5,3=16"},
		{"lowest(3d6)", []int{2, 2, 5}, "6:2,(2),(5)=9"},
		{"let p = 3d6; highest(p) - lowest(p)", []int{4, 2, 5}, "6:(4),2,5=11"},
		{"lowest(highest(3d6, 2))", []int{4, 2, 5}, "6:4,(2),(5)=11"},
		{"let a = d8; let b = 2d6; highest(pool(a, b)) + lowest(pool(b, a))", []int{7, 2, 5}, "8:7=7 6:2,(5)=7"},
		{"def best(p) = highest(p); best(keep(3d6, <5))", []int{4, 2, 5}, "6:4,(2),5=11"},
		{"highest(3d6kl2)", []int{4, 2, 5}, "6:4,(2),~5~=6"},
		{"lowest(2d6!!)", []int{6, 2, 5}, "6:(6!^),(2),5=13"},
		{"highest(pool(d20 + 5, d20 + 3))", []int{10, 11}, "20:10=10 20:(11)=11"},
		{"highest({d8, 4, d6})", []int{3, 5}, "8:(3)=3 6:5=5"},
		{"d4 + highest(draw(2, {1..5}))", []int{2, 5, 1}, "4:2=2 0:5,(1)=6"},
		{"highest(roll(formula(2d6)))", []int{2, 3}, "6:(2),3=5"},
		{"highest(2d6, 2)", []int{2, 3}, "6:2,3=5"},
	} {
		same(t, test.source, render(scripted(t, runtime.MustCompile(test.source), nil, test.sides...)), test.want)
	}
}

func TestDiceLeftOutPrintAsTheyDid(t *testing.T) {
	same(t, "the text", scripted(t, runtime.MustCompile("highest(2d6)"), nil, 2, 3).String(), "highest(2d6 [2, 3]) = 3")
}

func TestAResultHasItsInputs(t *testing.T) {
	program := runtime.MustCompile("input ac = 15; ac + roll(axe) + roll(axe) + roll(axe, (str: 1))", "axe")
	result := scripted(t, program, runtime.Map{"axe": must(runtime.ParseFormula("2 * str")).Value(), "str": runtime.Int(3), "dex": runtime.Int(0)})
	same(t, "the inputs", fmt.Sprint(result.Inputs), "[{axe 2 * str} {ac 15} {str 3} {str 1}]")
}
