package bench

import (
	"context"
	"math/rand/v2"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"github.com/dice/dice/runtime"
)

// A full attack reads two sheets, rolls a weapon's formula (twice on a critical), and halves
// the damage if the target resists it. Each language has the sheets as its own data and the
// formula compiled, and is called from Go for each attack.

// fullMean is 2d6 + 3 on 10 to 19 and twice that on 20, halved and rounded down.
const fullMean = 0.5*(5-0.25) + 0.05*(10-0.25)

const fullDice = `
def attack(hero, target) {
  let r = d20
  if r < 20 and r + hero.skill < target.ac { return 0 }
  var damage = roll(hero.damage, hero)
  if r == 20 { damage += roll(hero.damage, hero) }
  if hero.kind in target.resists { floor(damage / 2) } else { damage }
}`

func fullInDice() func() int {
	type sheet struct {
		Str, Skill, AC int
		Kind           string
		Resists        []string
		Damage         runtime.Formula
	}
	hero := must(runtime.ValueOf(sheet{Str: 3, Skill: 5, Kind: "fire", Damage: must(runtime.ParseFormula("2d6 + str"))}))
	target := must(runtime.ValueOf(sheet{AC: 15, Resists: []string{"cold", "fire"}}))
	attack := must(must(must(runtime.NewEnv(runtime.Config{})).Load("rules", fullDice)).Rule("attack"))
	ctx, roller := context.Background(), runtime.NewRoller(1)
	return func() int { return whole(must(attack.Value(ctx, roller, nil, hero, target))) }
}

type goSheet struct {
	str, skill, ac int
	kind           string
	resists        []string
	damage         func(*rand.Rand, *goSheet) int
}

func fullAttack(rng *rand.Rand, hero, target *goSheet) int {
	r := roll(rng, 1, 20)
	if r < 20 && r+hero.skill < target.ac {
		return 0
	}
	damage := hero.damage(rng, hero)
	if r == 20 {
		damage += hero.damage(rng, hero)
	}
	if slices.Contains(target.resists, hero.kind) {
		return damage / 2
	}
	return damage
}

func fullInGo(rng *rand.Rand) func() int {
	hero := &goSheet{str: 3, skill: 5, kind: "fire", damage: func(rng *rand.Rand, s *goSheet) int { return roll(rng, 2, 6) + s.str }}
	target := &goSheet{ac: 15, resists: []string{"cold", "fire"}}
	return func() int { return fullAttack(rng, hero, target) }
}

const fullLua = `
local roll, floor = roll, math.floor
hero = {str = 3, skill = 5, kind = "fire", damage = function(s) return roll(2, 6) + s.str end}
target = {ac = 15, resists = {cold = true, fire = true}}

function attack(hero, target)
  local r = roll(1, 20)
  if r < 20 and r + hero.skill < target.ac then return 0 end
  local damage = hero.damage(hero)
  if r == 20 then damage = damage + hero.damage(hero) end
  if target.resists[hero.kind] then return floor(damage / 2) end
  return damage
end`

func fullInLua(rng *rand.Rand) func() int {
	state := lua.NewState()
	state.SetGlobal("roll", state.NewFunction(func(l *lua.LState) int {
		l.Push(lua.LNumber(roll(rng, l.CheckInt(1), l.CheckInt(2))))
		return 1
	}))
	must(0, state.DoString(fullLua))
	attack, hero, target := state.GetGlobal("attack"), state.GetGlobal("hero"), state.GetGlobal("target")
	return func() int {
		must(0, state.CallByParam(lua.P{Fn: attack, NRet: 1, Protect: true}, hero, target))
		damage := state.CheckInt(-1)
		state.Pop(1)
		return damage
	}
}

const fullStarlark = `
hero = struct(str = 3, skill = 5, kind = "fire", damage = lambda s: roll(2, 6) + s.str)
target = struct(ac = 15, resists = ("cold", "fire"))

def attack(hero, target):
    r = roll(1, 20)
    if r < 20 and r + hero.skill < target.ac:
        return 0
    damage = hero.damage(hero)
    if r == 20:
        damage += hero.damage(hero)
    return damage // 2 if hero.kind in target.resists else damage
`

func fullInStarlark(rng *rand.Rand) func() int {
	thread := new(starlark.Thread)
	globals := must(starlark.ExecFileOptions(new(syntax.FileOptions), thread, "rules", fullStarlark, starlark.StringDict{
		"struct": starlark.NewBuiltin("struct", starlarkstruct.Make),
		"roll": starlark.NewBuiltin("roll", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return starlark.MakeInt(roll(rng, must(starlark.AsInt32(args[0])), must(starlark.AsInt32(args[1])))), nil
		}),
	}))
	attack, args := globals["attack"], starlark.Tuple{globals["hero"], globals["target"]}
	return func() int { return must(starlark.AsInt32(must(starlark.Call(thread, attack, args, nil)))) }
}
