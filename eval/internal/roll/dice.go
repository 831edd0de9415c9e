package roll

import (
	"context"
	"slices"

	"github.com/dice/dice/eval/internal/ir"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/random"
	"github.com/dice/dice/internal/core/val"
)

// plain reports whether d is numbered dice that take one draw each. Those are
// drawn in batches; any others one at a time.
func plain(d *ir.Dice) bool { return d.Sides != nil && d.Rerolls == nil && d.Explosion == nil }

// aheadSteps bounds the work done for one term at compile time.
const aheadSteps = 2000

func (c *compiler) aheadMeter() *rule.Meter {
	if c.meter == nil {
		c.meter = &rule.Meter{Trial: true}
	}
	c.meter.Start(context.Background(), c.limits)
	c.meter.Cap(aheadSteps)
	return c.meter
}

// settled returns the setting of d, if it can be known in advance.
func (c *compiler) settled(d *ir.Dice) *ir.Setting {
	if c.lastSettled == d {
		return c.lastSetting
	}
	values, ok := ir.ConstantOperands(d.Operands())
	s := new(ir.Setting)
	if !ok || d.Settle(c.aheadMeter(), values, s) != nil {
		s = nil
	}
	c.lastSettled, c.lastSetting = d, s
	if s != nil {
		c.Bytes += c.meter.Bytes
	}
	return s
}

type diceTerm struct {
	*ir.Dice
	tail      tail
	operands  operands
	setting   *ir.Setting // if it is known in advance
	plan      random.Plan // likewise, for plain dice that are one chunk
	layout    *layout     // likewise, for a face list
	faces     []expr      // nil for a range
	faceCost  []int64
	rerolls   []test
	exploding test
}

func (c *compiler) dice(d *ir.Dice, form form) expr {
	t := &diceTerm{Dice: d, setting: c.settled(d)}
	if t.setting == nil {
		t.operands = c.operands(d.Operands())
	} else if d.Sides == nil {
		t.layout, _ = newLayout(c.aheadMeter(), t.setting) // if that is too much work, each run does it
		c.Bytes += c.meter.Bytes
		if l := t.layout; l != nil {
			l.low, l.high, l.numeric = t.listedEnds(t.setting)
		}
	} else if sides, small := t.setting.Sides.Int64(); small && t.setting.Count > 0 {
		t.plan = random.NewPlan(random.Chunk(t.setting.Count, uint64(sides)), uint64(sides))
	}
	t.faces, t.faceCost = c.items(d.Faces)
	for _, reroll := range d.Rerolls {
		t.rerolls = append(t.rerolls, c.test(reroll))
	}
	if d.Explosion != nil {
		t.exploding = c.test(d.Explosion.Test)
	}
	t.tail = c.tail(&d.At, &d.Tail, form)
	t.tail.traced = !d.Repeat
	return t.roll
}

// items compiles the items that are not ranges, each with its cost.
func (c *compiler) items(items []ir.Item) (compiled []expr, costs []int64) {
	if len(items) == 0 {
		return nil, nil
	}
	compiled, costs = make([]expr, len(items)), make([]int64, len(items))
	for i, item := range items {
		if !item.Spreads() {
			costs[i] = c.apart(func() { compiled[i] = c.expr(item.X) })
		}
	}
	return compiled, costs
}

// A throw is one evaluation of a term.
type throw struct {
	*diceTerm
	m *Machine
	s *ir.Setting
	l *layout
}

func (t *diceTerm) roll(m *Machine) val.Value {
	th := throw{t, m, t.setting, t.layout}
	if th.s == nil {
		th.s = m.setting()
		base := t.operands.push(m)
		m.check(t, t.Settle(&m.Meter, m.stack[base:], th.s))
		m.stack = m.stack[:base]
	}
	if t.Sides == nil && th.l == nil {
		var err error
		th.l, err = newLayout(&m.Meter, th.s)
		m.check(t, err)
	}
	v := th.all()
	if t.setting == nil {
		m.spare = append(m.spare, th.s)
	}
	return v
}

func (th *throw) all() val.Value {
	m, n := th.m, th.s.Count
	first, faces := len(m.dice), len(m.pending)
	if sides, small := th.s.Sides.Int64(); small && plain(th.Dice) && !m.Scripted {
		if m.rolled+n > m.Limits.Dice {
			m.fail(th.Dice, m.Limits.TooManyDice())
		}
		if !m.tracing && th.tail.onlyAdds() && th.Clamps == nil && float64(sides)*float64(n) < sumReach {
			return th.sumPlain(n, uint64(sides))
		}
		th.addPlain(n, uint64(sides))
	} else {
		for range n {
			th.chain()
			if len(m.dice)-first > m.Limits.Dice {
				m.fail(th.Dice, m.Limits.PoolTooLarge())
			}
		}
	}
	if !m.tracing || th.Repeat {
		return th.tail.finish(m, th.s, first, faces)
	}
	th.markEnds(m.pending[faces:])
	v := th.tail.finish(m, th.s, first, faces)
	m.Terms[len(m.Terms)-1].Sides = th.s.Sides
	return v
}

// nextPlan plans, and pays for, the next of the plain dice that are left.
func (th *throw) nextPlan(left int, sides uint64) random.Plan {
	plan := th.plan
	if plan.Count != left {
		plan = random.NewPlan(random.Chunk(left, sides), sides)
	}
	th.m.count(th.Dice, plan.Count)
	return plan
}

func (th *throw) sumPlain(n int, sides uint64) val.Value {
	total := th.Shift * int64(n)
	for n > 0 {
		plan := th.nextPlan(n, sides)
		total, n = total+th.m.Stream.Sum(&plan), n-plan.Count
	}
	return val.Int(total)
}

func (th *throw) addPlain(n int, sides uint64) {
	m := th.m
	if n > fewDice {
		m.dice = slices.Grow(m.dice, n)
	}
	for n > 0 {
		plan := th.nextPlan(n, sides)
		m.ints, n = m.Stream.Append(m.ints[:0], &plan), n-plan.Count
		if th.Clamps != nil {
			for _, side := range m.ints { // a clamp runs no code that could disturb these
				face := val.Int(int64(side) + 1 + th.Shift)
				th.add(face, face, 0)
			}
			continue
		}
		dice, pending := m.dice, m.pending
		for _, side := range m.ints {
			face := val.Int(int64(side) + 1 + th.Shift)
			dice = append(dice, die{face, int32(len(pending)), 1})
			if m.tracing {
				pending = append(pending, m.pack(face, face, 0))
			}
		}
		m.dice, m.pending = dice, pending
		if m.tracing {
			m.countTrace(th.Dice, faceBytes*int64(plan.Count))
		}
	}
}

// add adds a die that was rolled once.
func (th *throw) add(value, rolled val.Value, marks Marks) {
	m := th.m
	if th.Clamps != nil {
		value = th.clamp(value)
	}
	m.dice = append(m.dice, die{value, int32(len(m.pending)), 1})
	m.record(th.Dice, value, rolled, marks)
}

func (th *throw) clamp(value val.Value) val.Value {
	th.m.step(th.Dice, int64(len(th.Clamps)))
	value, err := th.Clamp(&th.m.Meter, th.s, value)
	th.m.check(th.Dice, err)
	return value
}

// suspect is how many matches in a row make it worth asking whether every face
// matches. The answer does not depend on luck: if all do, this is always reached.
const suspect = 64

// chain rolls one die, with its explosions.
func (th *throw) chain() {
	m, face := th.m, th.rerolled()
	if th.Explosion == nil {
		th.add(face, face, 0)
		return
	}
	value, start := face, len(m.pending)
	var total val.Value
	for extra := 0; ; extra++ {
		var marks Marks
		if (extra == 0 || !th.Explosion.Once) && th.explodes(face) {
			marks = Exploded
		}
		var err error
		if th.Explosion.Compound {
			m.record(th.Dice, value, face, marks)
			total, err = th.Explosion.Join(&m.Meter, extra, total, value)
			m.check(th.Dice, err)
		} else {
			th.add(value, face, marks)
		}
		if marks == 0 {
			break
		}
		if extra == suspect && th.every(func(v val.Value) bool { return !th.Once && th.isRerolled(v) || th.explodes(v) }) {
			m.fail(th.Explosion, rule.ErrEndlessExplosion)
		}
		face = th.rerolled()
		value, err = th.Explosion.Extra(&m.Meter, face)
		m.check(th.Dice, err)
	}
	if th.Explosion.Compound {
		th.compound(total, start)
	}
}

// compound adds a chain as one die. In the trace its last roll makes up for a
// clamp, so that the faces still add up.
func (th *throw) compound(total val.Value, start int) {
	m, value := th.m, th.clamp(total)
	m.dice = append(m.dice, die{value, int32(start), int32(len(m.pending) - start)})
	if m.tracing && !val.Same(value, total) {
		last := &m.pending[len(m.pending)-1]
		counted, rolled := m.Unpack(*last)
		*last = m.pack(val.Plus(counted, val.Minus(value, total)), rolled, last.Marks)
	}
}

func (th *throw) explodes(face val.Value) bool {
	if th.exploding == nil {
		return val.Same(face, th.Top(th.s))
	}
	return th.exploding(th.m, face)
}

func (th *throw) isRerolled(face val.Value) bool {
	for _, matches := range th.rerolls {
		if matches(th.m, face) {
			return true
		}
	}
	return false
}

// rerolled returns a face that stands.
func (th *throw) rerolled() val.Value {
	face := th.face()
	for tries := 0; (tries == 0 || !th.Once) && th.isRerolled(face); tries++ {
		if tries == suspect && th.every(th.isRerolled) {
			th.m.fail(th.Rerolls[0], rule.ErrEndlessReroll)
		}
		th.m.record(th.Dice, face, face, Rerolled)
		face = th.face()
	}
	return face
}

func (th *throw) face() val.Value {
	m := th.m
	if th.Sides != nil {
		m.count(th.Dice, 1)
		return val.Plus(m.side(th.Dice, th.s.Sides), val.Int(1+th.Shift))
	}
	span, place := m.listedSide(th.Dice, th.s, th.l)
	if th.faces[span] == nil {
		face, err := th.s.Spans[span].Side(&m.Meter, place)
		m.check(th.Dice, err)
		return face
	}
	face := m.item(th.Dice, th.faces[span], th.faceCost[span])
	if th.Lone {
		return face
	}
	return face.AsNumber()
}

// item evaluates something that is evaluated afresh for each die.
func (m *Machine) item(at ir.Node, x expr, cost int64) val.Value {
	m.step(at, cost)
	memory := m.mark()
	v := x(m)
	m.release(memory, v.Bytes())
	return v
}

// mostProbed bounds the faces that every tries. Beyond it, the limit on dice
// ends the roll.
const mostProbed = 10_000

// every reports whether all the faces that can come up are known to match.
func (th *throw) every(matches func(val.Value) bool) bool {
	if val.Order(th.s.Sides, val.Int(mostProbed)) > 0 {
		return false
	}
	all := func(span ir.Span) bool {
		n, _ := span.Count.Int64()
		for i := range n {
			if face, err := span.Side(&th.m.Meter, val.Int(i)); err != nil || !matches(face) {
				return false
			}
		}
		return true
	}
	if th.Sides != nil {
		return all(ir.Span{First: val.Int(1 + th.Shift), Count: th.s.Sides})
	}
	for i, span := range th.s.Spans {
		known, constant := th.Faces[i].X.(*ir.Const)
		switch {
		case span.N.IsZero():
		case th.faces[i] == nil:
			if !all(span) {
				return false
			}
		case !constant || !matches(known.Value.AsNumber()):
			return false
		}
	}
	return true
}
