package pools

import "github.com/dice/dice/internal/core/val"

// A gauge is a Measure as a state machine. Its result so far is one integer,
// which starts at 0.
type gauge interface {
	// time is operator.time.
	time(turns int) float64
	// advance takes one turn, and reports whether the result is final.
	advance(t *tape, result int) (next int, final bool)
	// answer turns a final result into a value.
	answer(result int) val.Value
}

// counted is part of the gauges whose result is the answer, up to a limit.
type counted struct{ limit int }

func (counted) answer(result int) val.Value { return val.Int(int64(result)) }

func (c counted) report(result int, dry bool) (int, bool) {
	return min(result, c.limit), dry || result >= c.limit
}

type sizeGauge struct {
	feed
	counted
}

func (g *sizeGauge) advance(t *tape, size int) (int, bool) {
	dry := g.pull(t, g.limit-size)
	for _, r := range g.runs {
		size += r.count
	}
	return g.report(size, dry)
}

type kindGauge struct {
	queue
	counted
}

func (g *kindGauge) time(turns int) float64 {
	return g.feed.time(turns) * g.arrange(anyOrder, g.limit, turns)
}

func (g *kindGauge) advance(t *tape, most int) (int, bool) {
	g.load(t, g.limit)
	for _, r := range g.held {
		most = max(most, r.count)
	}
	g.release(t, func(run) {})
	return g.report(most, g.dry)
}

// A runGauge has consecutive labels just where faces are consecutive.
type runGauge struct {
	queue
	counted
	most int
}

func (g *runGauge) time(turns int) float64 {
	states, o := g.feed.time(turns), highFirst
	if g.arrange(lowFirst, g.most, turns) < g.arrange(highFirst, g.most, turns) {
		o = lowFirst
	}
	return states * g.arrange(o, g.most, turns)
}

func (g *runGauge) advance(t *tape, longest int) (int, bool) {
	g.load(t, 1)
	length, wanted := t.read(), t.read() // the run so far, and the position that extends it
	for i := range g.held {
		g.held[i].count = 1
	}
	g.release(t, func(r run) {
		if r.label != wanted {
			length = 0
		}
		length, wanted = length+1, r.label+1
		longest = max(longest, length)
	})
	if wanted == g.labels || g.isDue(t, wanted) || length == 0 {
		length, wanted = 0, 0
	}
	t.next = append(t.next, length, wanted)
	return g.report(longest, g.dry)
}

// numbered is part of the gauges whose result is the number of a value.
type numbered struct {
	faces  []val.Value // of each label
	values val.Index
}

func (n *numbered) answer(result int) val.Value { return n.values.Row(result)[0] }

func (n *numbered) number(t *tape, v val.Value) int {
	i, added := n.values.Add(v)
	t.work += 50 + 2*v.Bytes()
	if added {
		t.bytes += 4*valueBytes + v.Bytes()
	}
	return i
}

// A totalGauge adds up faces of any kind. Its value number 0 is the number 0.
type totalGauge struct {
	feed
	numbered
}

func (g *totalGauge) advance(t *tape, result int) (int, bool) {
	dry := g.pull(t, plenty)
	for _, r := range g.runs {
		total, face := g.answer(result), g.faces[r.label]
		if r.count > 1 || !total.IsZero() {
			// Total is asked only of faces that add up, or of a single die.
			face, _ = val.Mul(face, val.Int(int64(r.count)))
			face, _ = val.Add(total, face)
		}
		result = g.number(t, face)
	}
	return result, dry
}

// A facesGauge holds every die to the end.
type facesGauge struct {
	queue
	numbered
}

func (g *facesGauge) advance(t *tape, _ int) (int, bool) {
	g.load(t, plenty)
	if !g.dry {
		g.save(t)
		return 0, false
	}
	runs := make([]val.Run, len(g.held))
	for i, r := range g.held {
		runs[i] = val.Run{Face: g.faces[r.label], Count: r.count}
	}
	return g.number(t, val.Pool(runs)), true
}

// An exponentGauge keeps a total or a size out of the state altogether. The
// walk carries it as the exponent of a polynomial in place of each weight, and
// so moves all the totals of a state in one pass over memory.
type exponentGauge struct {
	feed
	lattice
	dice  int // that count the origin
	limit int // on the exponent
}

func (g *exponentGauge) advance(t *tape, _ int) (int, bool) {
	dry := g.pull(t, plenty)
	for _, r := range g.runs {
		t.shift += g.points[r.label] * r.count
	}
	return 0, dry
}

func (g *exponentGauge) answer(exponent int) val.Value { return g.total(g.dice, exponent) }
