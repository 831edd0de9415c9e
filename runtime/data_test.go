package runtime_test

import (
	"encoding/json"
	"math"
	"math/big"
	"net/netip"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/runtime"
)

type stats struct{ Str, MaxHP int }

type knight struct {
	stats
	Name    string `json:"title,omitempty"`
	AC      uint8  `json:"armour" dice:"ac"`
	Secret  string `dice:"-"`
	Speed   float64
	Gold    *big.Rat
	Axe     runtime.Formula
	Resists []string
	Slots   map[int]bool
	Home    netip.Addr
	Squire  *knight
	IDs     [2]int
	Extra   any
	hidden  int
}

func TestGoDataBothWays(t *testing.T) {
	hero := knight{
		stats: stats{3, 20}, Name: "Kay", AC: 15, Speed: 0.1, Gold: big.NewRat(1, 3), Axe: must(runtime.ParseFormula("d1 + str")),
		Resists: []string{"fire"}, Slots: map[int]bool{2: false, 1: true}, Home: netip.IPv6Loopback(), IDs: [2]int{4, 5},
		Extra: map[string]any{"list": []any{1, "a", true}},
	}
	v := must(runtime.ValueOf(&hero))
	same(t, "the value", v.String(), "(str: 3, max_hp: 20, title: Kay, ac: 15, speed: 1/10, gold: 1/3, axe: d1 + str, resists: (fire), "+
		"slots: (1: true, 2: false), home: ::1, ids: (4, 5), extra: (list: (1, a, true)))")
	got, _ := bothReadings(t, runtime.MustCompile("roll(hero.axe, hero)", "hero"), runtime.Map{"hero": v})
	same(t, "its formula", got, "4")
	got, _ = bothReadings(t, runtime.MustCompile("roll(axe) + ac", "axe", "ac"), v)
	same(t, "as inputs", got, "19")

	back := knight{Secret: "kept", hidden: 1}
	if err := v.Decode(&back); err != nil {
		t.Fatal(err)
	}
	hero.Secret, hero.hidden = "kept", 1
	if diff := cmp.Diff(hero, back, cmp.AllowUnexported(knight{}),
		cmp.Comparer(func(a, b runtime.Formula) bool { return a == b }),
		cmp.Comparer(func(a, b netip.Addr) bool { return a == b }),
		cmp.Comparer(func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })); diff != "" {
		t.Error(diff)
	}
}

func TestDataThatCouldMislead(t *testing.T) {
	type weapon struct {
		runtime.Formula
		Aim int
	}
	type spare struct{ *runtime.Formula }
	type address struct {
		netip.Addr
		HP int
	}
	levels := map[int]int{}
	for level := 1; level <= 12; level++ {
		levels[level] = 100 * level
	}
	for _, c := range []struct {
		data       any
		read, want string
	}{
		{levels, "x[2]", "200"},
		{weapon{must(runtime.ParseFormula("d1")), 2}, "roll(x.formula) + x.aim", "3"},
		{spare{}, "size(x)", "0"},
		{address{netip.IPv6Loopback(), 3}, "x.hp", "3"},
		{json.Number("12.5"), "x * 2", "25"},
		{big.NewFloat(0.5), "x * 2", "1"},
	} {
		v := must(runtime.ValueOf(c.data))
		got, _ := bothReadings(t, runtime.MustCompile(c.read, "x"), runtime.Map{"x": v})
		same(t, c.read, got, c.want)
		back := reflect.New(reflect.TypeOf(c.data)).Interface()
		if err := v.Decode(back); err != nil || must(runtime.ValueOf(back)).String() != v.String() {
			t.Errorf("%s came back as %v, %v", v, back, err)
		}
	}
	if err := runtime.Int(3).Decode(new(spare)); err == nil {
		t.Error("a number filled a struct")
	}
}

func TestDataThatIsNoValue(t *testing.T) {
	ring := &knight{Squire: &knight{}}
	ring.Squire.Squire = ring
	list, table := []any{nil}, map[string]any{}
	list[0], table["me"] = list, table
	var self, deep any
	self, deep = &self, 1
	for range 3000 {
		deep = []any{deep}
	}
	wide := any(1)
	for range 60 {
		wide = []any{wide, wide}
	}
	for want, data := range map[string]any{
		"at squire.squire: it holds itself": ring,
		"at [0]: it holds itself":           list,
		`at ["me"]: it holds itself`:        table,
		"{}: it holds itself":               self,
		"over 2,000 deep":                   deep,
		"over 1,000,000 members":            wide,
		"no value is nil":                   nil,
		"at [1]: no value is NaN":           []float64{1, math.NaN()},
		"at hook: no value is a func()":     struct{ Hook func() }{},
		"a key of the type bool":            map[bool]int{true: 1},
		"would miss this key":               map[int]int{0: 10, 1: 20},
		"but does not export it": struct {
			stats `dice:"base"`
		}{},
		`two fields for the member "hp"`: struct{ HP, Hp int }{},
	} {
		if _, err := runtime.ValueOf(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func valueOfScript(source string) runtime.Value { return must(runtime.Roll(source)).Value() }

func TestDecodingLosesNothing(t *testing.T) {
	for source, want := range map[string]string{
		"(str: 7/2)":                  "at str: the number 7/2 does not fit the type int",
		"(ac: 256)":                   "at ac: the number 256 does not fit the type uint8",
		"(ac: -1)":                    "does not fit",
		"(speed: 10^400)":             "does not fit",
		"(str: true)":                 "does not fit",
		"(strr: 1)":                   `has no field for the member "strr"`,
		"(squire: (resists: (1, 2)))": "at squire.resists[0]: the number 1 does not fit the type string",
		"(ids: (1, 2, 3))":            "does not fit",
		"(slots: (a: true))":          "does not fit",
		`(axe: "d6 +")`:               "at axe: <formula>:1",
		"(axe: true)":                 "a formula must be",
		"(1, 2)":                      "does not fit",
		"0":                           "does not fit",
	} {
		if err := valueOfScript(source).Decode(new(knight)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
	if err := runtime.Int(1).Decode(1); err == nil {
		t.Error("it decoded into no pointer")
	}
	var inOrder struct{ A, B int }
	var cards []int
	if err := valueOfScript("(1, 2)").Decode(&inOrder); err != nil || inOrder.B != 2 {
		t.Errorf("got %v, %v", inOrder, err)
	}
	if err := poolOf(3, 1).Decode(&cards); err != nil || !cmp.Equal(cards, []int{1, 3}) {
		t.Errorf("got %v, %v", cards, err)
	}
}

func TestAFormulaComesBackFromAScript(t *testing.T) {
	tight := must(runtime.NewEnv(runtime.Config{Limits: runtime.TightLimits()}))
	var made struct{ Small, Large runtime.Formula }
	if err := must(tight.Roll(t.Context(), "let n = d1 + 1; (small: formula(n d6), large: formula(20000d6))")).Value().Decode(&made); err != nil {
		t.Fatal(err)
	}
	same(t, "its text", made.Small.String(), "(2) d6")
	same(t, "its roll", scripted(t, made.Small.Program(), nil, 3, 4).Value(), runtime.Int(7))
	same(t, "its mean", must(made.Small.Program().Mean(t.Context(), nil)), 7)
	same(t, "its kind", made.Small.Value().Kind(), runtime.KindFormula)
	_, err := runtime.NewRoller(1).Value(t.Context(), made.Large.Program(), nil)
	_ = fault(t, err, runtime.ErrLimit)
}

func TestANumberInJSONIsAFormula(t *testing.T) {
	for data, want := range map[string]string{`3`: "3", `-0.5`: "-1/2", `1e3`: "1000", `"d1 + 1"`: "2", `null`: "7", `true`: "", `[1]`: "", `"d6 +"`: ""} {
		weapon := struct{ Damage runtime.Formula }{must(runtime.ParseFormula("7"))}
		got := ""
		if err := json.Unmarshal([]byte(`{"damage": `+data+`}`), &weapon); err == nil {
			got = must(runtime.NewRoller(1).Value(t.Context(), weapon.Damage.Program(), nil)).String()
		}
		same(t, data, got, want)
	}
}
