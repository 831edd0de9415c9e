package runtime_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dice/dice/runtime"
)

const rulesFile = `input proficiency = 2
let luck = d4
def check(bonus, dc) = d20 + bonus + proficiency >= dc
def lucky = luck + luck
def share(gold, ways) = gold / ways
show "passed over": d100
`

func loadRules() *runtime.Env { return must(plainEnv().Load("rules.dice", rulesFile)) }

func TestCompileAgainstRules(t *testing.T) {
	program := must(loadRules().Compile("check(str, 15)", "str"))
	same(t, "with the file's default", scripted(t, program, &sheet{str: 3}, 10).Value(), runtime.Bool(true))
	inputs := runtime.Map{"str": runtime.Int(3), "proficiency": runtime.Int(0)}
	same(t, "with the host's value", scripted(t, program, inputs, 10).Value(), runtime.Bool(false))
}

func TestLetsOfRulesAreRolledOnceInEachRun(t *testing.T) {
	program := must(loadRules().Compile("lucky"))
	same(t, "one run", scripted(t, program, nil, 3).Value(), runtime.Int(6))
	same(t, "the next", scripted(t, program, nil, 1).Value(), runtime.Int(2))
}

func TestCall(t *testing.T) {
	rules := loadRules()
	easy := must(rules.Call("check", runtime.Int(3), runtime.Int(10)))
	hard := must(rules.Call("check", runtime.Int(3), runtime.Int(20)))
	same(t, "the easy roll", scripted(t, easy, nil, 12).String(), "check = true (d20 [12])")
	same(t, "the hard roll", scripted(t, hard, nil, 12).String(), "check = false (d20 [12])")
	same(t, "the easy odds", exact(t, easy, nil).P(runtime.Bool(true)).RatString(), "4/5")
	same(t, "the hard odds", exact(t, hard, nil).P(runtime.Bool(true)).RatString(), "3/10")
}

func TestBadCalls(t *testing.T) {
	rules := loadRules()
	_, err := rules.Call("chekc")
	same(t, "the hint", fault(t, err, runtime.ErrSyntax).Hint, `did you mean "check"?`)
	_, err = rules.Call("check", runtime.Int(1))
	if e := fault(t, err, runtime.ErrSyntax); !strings.Contains(e.Message, "takes 2, not 1") {
		t.Errorf("%q does not say how many arguments are wanted", e.Message)
	}
}

func TestErrorInRulesNamesTheirFile(t *testing.T) {
	_, err := loadRules().Roll(t.Context(), "1 + share(10, 0)")
	e := fault(t, err, runtime.ErrRun)
	same(t, "the error", e.Error(), "rules.dice:5:30: division by zero")
	if len(e.Calls) != 1 || e.Calls[0].File != "<expr>" || e.Calls[0].Column != 5 {
		t.Errorf("got the calls %+v, want one at <expr>:1:5", e.Calls)
	}
}

func TestLoadChecksDefsThatNothingCalls(t *testing.T) {
	_, err := plainEnv().Load("rules.dice", "def unused = nonsense")
	same(t, "the error", fault(t, err, runtime.ErrSyntax).Error(), `rules.dice:1:14: unknown name "nonsense"`)
}

func TestEnvsAreImmutable(t *testing.T) {
	base := must(plainEnv().Load("base.dice", "def bonus = 1"))
	house := must(base.Load("house.dice", "def bonus = 2\ndef extra = 3"))
	defined := must(base.Define("bonus", runtime.Int(4)))
	for want, env := range []*runtime.Env{1: base, 2: house, 4: defined} {
		if env != nil {
			same(t, "the bonus", must(env.Roll(t.Context(), "bonus")).Value(), runtime.Int(want))
		}
	}
	if _, err := base.Compile("extra"); !errors.Is(err, runtime.ErrSyntax) {
		t.Errorf("a later file's def in the earlier Env: got %v, want a syntax error", err)
	}
}

func TestExec(t *testing.T) {
	env, roller := plainEnv(), runtime.NewScriptedRoller(6, 2, 2, 5, 1)
	for _, step := range []struct{ line, want string }{
		{"let hand = 3d6", "(3d6 [6, 2, 2])"},
		{"hand has double", "hand has double = true"}, // still a pool, and not rolled again
		{"def wound = d6", ""},
		{"var hp = 10", ""},
		{"hp -= wound; hp -= wound", "(d6 [5], d6 [1])"},
		{"let hand = hp; hand", "hand = 4"},
	} {
		next, result, err := env.Exec(t.Context(), roller, "<line>", step.line, nil)
		if err != nil {
			t.Fatal(err)
		}
		same(t, step.line, result.String(), step.want)
		env = next
	}
	written := slices.DeleteFunc(env.Definitions(), func(d runtime.Definition) bool { return d.Source == "" })
	slices.SortFunc(written, func(a, b runtime.Definition) int { return strings.Compare(a.Name, b.Name) })
	same(t, "the definitions", written, []runtime.Definition{
		{Name: "hand", Source: "let hand = 4"},
		{Name: "hp", Source: "var hp = 4"},
		{Name: "wound", Source: "def wound = d6"},
	})
}

func TestFailedExecChangesNothing(t *testing.T) {
	env, _, err := plainEnv().Exec(t.Context(), runtime.NewRoller(1), "<line>", "var hp = 10", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := env.Exec(t.Context(), runtime.NewRoller(1), "<line>", "hp = 0; 1 / hp", nil); !errors.Is(err, runtime.ErrRun) {
		t.Fatalf("got %v, want a run-time error", err)
	}
	same(t, "hp", must(env.Roll(t.Context(), "hp")).Value(), runtime.Int(10))
}

func TestDialect(t *testing.T) {
	env := plainEnv()
	same(t, "in Dices", must(env.WithDialect(runtime.Dices).Roll(t.Context(), "7/2")).Value().String(), "4")
	same(t, "in the standard dialect", must(env.Roll(t.Context(), "7/2")).Value().String(), "7/2")
}

func TestRollNeedsAResult(t *testing.T) {
	for _, text := range []string{"", "# a comment", "let r = d6"} {
		_, err := runtime.Roll(text)
		same(t, text, fault(t, err, runtime.ErrRun).Message, "there is nothing to roll")
	}
}

func TestBadConfigs(t *testing.T) {
	one := []runtime.Value{runtime.Int(1)}
	for want, config := range map[string]runtime.Config{
		"cannot be negative":      {Limits: runtime.Limits{Steps: -1}},
		`"d6" cannot be a name`:   {Dice: map[string][]runtime.Value{"d6": one}},
		`"if" cannot be a name`:   {Dice: map[string][]runtime.Value{"if": one}},
		`"blank" has no faces`:    {Dice: map[string][]runtime.Value{"blank": nil}},
		`"idle" has no Call`:      {Functions: map[string]runtime.Function{"idle": {}}},
		`"vague" has no Holds`:    {Events: map[string]runtime.Event{"vague": {}}},
		`the name "double" twice`: {Dice: map[string][]runtime.Value{"double": one}, Functions: map[string]runtime.Function{"double": twice}},
	} {
		if _, err := runtime.NewEnv(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
