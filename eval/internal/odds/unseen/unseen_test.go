package unseen_test

import (
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/odds/oddstest"
	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/unseen"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A roll is some dice, and its chance.
type roll struct {
	pool   val.Value
	chance *big.Rat
}

// listRolls goes through every sequence of n faces, and merges those that make one pool.
func listRolls(n int, faces ...int64) (rolls []roll) {
	var index val.Index
	ways := int(math.Pow(float64(len(faces)), float64(n)))
	for way := range ways {
		runs := make([]val.Run, n)
		for i, rest := 0, way; i < n; i, rest = i+1, rest/len(faces) {
			runs[i] = val.Run{Face: val.Int(faces[rest%len(faces)]), Count: 1}
		}
		i, added := index.Add(val.Pool(runs))
		if added {
			rolls = append(rolls, roll{index.Row(i)[0], new(big.Rat)})
		}
		rolls[i].chance.Add(rolls[i].chance, big.NewRat(1, int64(ways)))
	}
	return rolls
}

// A joint is the chance of each list of answers.
type joint map[string]*big.Rat

func (j joint) add(answers string, chance *big.Rat) {
	if j[answers] == nil {
		j[answers] = new(big.Rat)
	}
	j[answers].Add(j[answers], chance)
}

var sameChance = cmp.Comparer(func(a, b *big.Rat) bool { return a == b || a != nil && b != nil && a.Cmp(b) == 0 })

type bench struct {
	*unseen.Pools
	algebra *outcome.Algebra
}

func newBench(t *testing.T) bench {
	a := outcome.New(oddstest.Meter(t), outcome.Rounding{Precision: 43})
	return bench{unseen.New(a), a}
}

func value(d outcome.Dist, err error) val.Value {
	v, certain := oddstest.Must(d, err).Value()
	if !certain {
		panic("the value is not certain")
	}
	return v
}

func (b bench) roll(n int, faces ...int64) val.Value {
	return value(b.Roll(table.Term{Die: oddstest.Die(faces...), Count: n}))
}

// each visits the outcomes of d, with their chances times that of getting to d.
func (b bench) each(d outcome.Dist, chance *big.Rat, visit func(val.Value, *big.Rat)) {
	t := oddstest.Must(b.algebra.Table(d))
	for i, v := range t.Values() {
		p := new(big.Rat).SetFrac(&t.Weights()[i], t.Den())
		visit(v, p.Mul(p, chance))
	}
}

// A question is a measure, or else the total, of a pool that is made of the three that
// were rolled. Answers from enough up count as one.
type question struct {
	view    *rule.Func
	of      []int
	n       int64 // a last argument of view, unless it is 0
	measure *rule.Func
	enough  float64
}

func (q question) args(pools []val.Value) (args []val.Value) {
	for _, i := range q.of {
		args = append(args, pools[i])
	}
	if q.n != 0 {
		args = append(args, val.Int(q.n))
	}
	return args
}

func (q question) text(answer val.Value) string {
	return interval.New(-interval.Inf, q.enough).Clamp(answer).String() + "; "
}

// ofKnown answers by package rule alone.
func (q question) ofKnown(m *rule.Meter, pools []val.Value) string {
	pool := oddstest.Must(q.view.Call(m, q.args(pools)))
	if q.measure == nil {
		return q.text(oddstest.Must(rule.Total(m, pool)))
	}
	return q.text(oddstest.Must(q.measure.Call(m, []val.Value{pool})))
}

// ask does what a state of the explorer does: it is split whenever a question needs that.
func (b bench) ask(k unseen.Knowledge, pools []val.Value, questions []question, answers string, chance *big.Rat, found joint) {
	if len(questions) == 0 {
		found.add(answers, chance)
		return
	}
	q := questions[0]
	var d outcome.Dist
	if pool := value(b.Apply(k, q.view, q.args(pools), interval.Inf)); q.measure == nil {
		d = oddstest.Must(b.Total(k, pool, false))
	} else {
		d = oddstest.Must(b.Apply(k, q.measure, []val.Value{pool}, q.enough))
	}
	need, blocked := d.Obstacle().(*unseen.Need)
	if !blocked {
		b.each(d, chance, func(v val.Value, p *big.Rat) { b.ask(k, pools, questions[1:], answers+q.text(v), p, found) })
		return
	}
	inquiry, rows, err := b.Split(k, need)
	b.each(oddstest.Must(rows, err), chance, func(v val.Value, p *big.Rat) {
		row, _ := v.Int64()
		after := slices.Clone(pools)
		for i := 0; i < len(after) && inquiry.Reveals(); i++ {
			after[i] = oddstest.Must(b.Reveal(inquiry, int(row), after[i]))
		}
		b.ask(oddstest.Must(b.Learn(k, inquiry, int(row))), after, questions, answers, p, found)
	})
}

func TestAskingAgreesWithListingTheRolls(t *testing.T) {
	same, all := rule.AsPool("same"), interval.Inf
	named := []question{
		{same, []int{0}, 0, nil, all},
		{same, []int{0}, 0, rule.MostOfAKind, all},
		{same, []int{0}, 0, rule.MostOfAKind, 2},
		{same, []int{0}, 0, rule.MostOfAKind, 3},
		{same, []int{0}, 0, rule.LongestRun, 3},
		{same, []int{1}, 0, rule.MostOfAKind, all},
		{rule.Highest, []int{0}, 2, rule.Faces, all},
		{rule.Highest, []int{0}, 1, nil, all},
		{rule.Lowest, []int{1}, 1, nil, all},
		{rule.Unique, []int{0}, 0, rule.Size, all},
		{rule.Union, []int{0, 1}, 0, rule.LongestRun, all},
		{rule.Union, []int{1, 1}, 0, nil, all},
		{rule.Without, []int{0, 1}, 0, rule.Size, all},
		{rule.Pairs, []int{0, 1}, 0, nil, all},
	}
	// The last pool has no name, so only one question may look at it.
	fresh := []question{{rule.Union, []int{0, 2}, 0, nil, all}, {rule.Union, []int{1, 2}, 0, rule.MostOfAKind, all}, {same, []int{2}, 0, nil, all}}
	first, second, third := listRolls(4, 1, 2, 3, 4, 5), listRolls(2, 1, 2, 2, 4), listRolls(1, 1, 2)
	for seed := range uint64(60) {
		r, b := rand.New(rand.NewPCG(seed, 0)), newBench(t)
		questions := []question{oddstest.Pick(r, named...), oddstest.Pick(r, named...), oddstest.Pick(r, named...)}
		questions = slices.Insert(questions, r.IntN(4), oddstest.Pick(r, fresh...))
		want, got := joint{}, joint{}
		for _, x := range first {
			for _, y := range second {
				for _, z := range third {
					answers, chance := "", new(big.Rat).Mul(x.chance, y.chance)
					for _, q := range questions {
						answers += q.ofKnown(b.algebra.Meter, []val.Value{x.pool, y.pool, z.pool})
					}
					want.add(answers, chance.Mul(chance, z.chance))
				}
			}
		}
		x := value(b.Name(0, b.roll(4, 1, 2, 3, 4, 5), 0))
		y := value(b.Name(0, b.roll(2, 1, 2, 2, 4), b.Names(x)))
		b.ask(0, []val.Value{x, y, b.roll(1, 1, 2)}, questions, "", big.NewRat(1, 1), got)
		if !maps.EqualFunc(want, got, func(p, q *big.Rat) bool { return p.Cmp(q) == 0 }) {
			t.Fatalf("seed %d (-want +got):\n%s", seed, cmp.Diff(want, got, sameChance))
		}
	}
}

func TestACursorGoesThroughTheDiceInOrder(t *testing.T) {
	b := newBench(t)
	apply := func(fn *rule.Func, args ...val.Value) (outcome.Dist, error) {
		return b.Apply(0, fn, args, interval.Inf)
	}
	start := value(apply(rule.Sequence, b.roll(4, 1, 3, 3, 7)))
	last, _ := value(apply(rule.LastItem, start)).Int64()
	want, got := joint{}, joint{}
	var turn func(cursor val.Value, faces []val.Value, chance *big.Rat)
	turn = func(cursor val.Value, faces []val.Value, chance *big.Rat) {
		if len(faces) > int(last) {
			got.add(val.Tuple(nil, faces).String(), chance)
			return
		}
		b.each(oddstest.Must(apply(rule.Advance, cursor)), chance, func(next val.Value, p *big.Rat) {
			turn(next, append(slices.Clip(faces), value(apply(rule.Item, next, val.Int(int64(len(faces)))))), p)
		})
	}
	turn(start, nil, big.NewRat(1, 1))
	for _, r := range listRolls(4, 1, 3, 3, 7) {
		want.add(val.Faces(r.pool).String(), r.chance)
	}
	if diff := cmp.Diff(want, got, sameChance); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestNames(t *testing.T) {
	b := newBench(t)
	fresh := b.roll(5, 1, 2, 3, 4, 5, 6)
	named := value(b.Name(0, fresh, 0b1011))
	if b.Names(named) != 0b100 || b.HasAnonymous(named) || !b.HasAnonymous(fresh) {
		t.Fatalf("the names are %b, want the lowest that is free", b.Names(named))
	}
	if seen := oddstest.Must(b.Name(0, b.roll(1, 1, 2), ^unseen.Names(0))); oddstest.Odds(oddstest.Must(b.algebra.Table(seen))) != "{1}: 1/2, {2}: 1/2" {
		t.Error("with no name left, the dice are not seen")
	}

	// Whether there is a double has two answers, though five dice have 252 multisets.
	need := oddstest.Must(b.Apply(0, rule.MostOfAKind, []val.Value{named}, 2)).Obstacle().(*unseen.Need)
	inquiry, rows, err := b.Split(0, need)
	if err != nil || rows.Breadth() != 2 || inquiry.Reveals() {
		t.Fatalf("the split has %d rows and the error %v, want 2 rows", rows.Breadth(), err)
	}
	asked := oddstest.Must(b.Learn(0, inquiry, 0))
	if k, _, err := b.About(asked, 0b1); k != 0 || err != nil {
		t.Errorf("what is known about other dice is %d, %v", k, err)
	}

	// Dice can go back to having no name only if a fresh roll would do as well.
	for name, test := range map[string]struct {
		got  outcome.Dist
		want val.Value
	}{
		"its own": {b.Release(0, named, 0), fresh}, "borrowed": {b.Release(asked, named, 0b100), named},
	} {
		if v, certain := test.got.Value(); !certain || v != test.want {
			t.Errorf("%s dice are released as %v, want %v", name, v, test.want)
		}
	}
	if b.Release(asked, named, 0).Obstacle() == nil || b.Release(0, oddstest.Must(b.Union(named, named)), 0).Obstacle() == nil {
		t.Error("dice that were asked about, or that count twice, are released unseen")
	}
	if _, ok := b.Unname(asked, named, 0); ok {
		t.Error("dice that were asked about lose their name")
	}
}
