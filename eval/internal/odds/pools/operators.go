package pools

import "github.com/dice/dice/internal/core/val"

// Each operator has a table, out, from its own labels to those of the feed that
// it flows into.

// A cutter counts off the first N dice from one end. Until the dice that it
// holds are due, better ones may displace them, but it never holds more than N.
type cutter struct {
	queue
	out         []int
	asked       val.Cut
	least, most int // dice that flow in

	cut val.Cut // the same as asked, perhaps seen from the other end
}

func (c *cutter) time(out *feed, turns int) float64 {
	states, best := c.feed.time(turns), c.asked
	if c.least == c.most {
		// To keep the highest N is then to drop the lowest size-N.
		other := val.Cut{Keep: !best.Keep, High: !best.High, N: c.most - best.N}
		if c.use(other, turns) < c.use(best, turns) {
			best = other
		}
	}
	states *= c.use(best, turns)
	for position := range c.labels {
		out.expect(c.out[c.flip(position)], c.window(position))
	}
	return states
}

func (c *cutter) use(cut val.Cut, turns int) float64 {
	o := lowFirst
	if cut.High {
		o = highFirst
	}
	c.cut = cut
	states := c.arrange(o, cut.N, turns)
	if !cut.Keep {
		states *= 2 // it cannot close early
	}
	return states
}

func (c *cutter) advance(t *tape, out *feed, enough int) bool {
	counted := t.write(t.read())
	room := c.cut.N - t.next[counted]
	if c.cut.Keep {
		enough = 0
	}
	c.load(t, min(room+enough, plenty))
	for i, r := range c.held {
		label, first := c.out[c.flip(r.label)], min(r.count, room)
		room, c.held[i].count = room-first, first
		if !c.cut.Keep {
			out.emit(label, r.count-first)
		}
	}
	c.release(t, func(r run) {
		t.next[counted] += r.count
		if c.cut.Keep {
			out.emit(c.out[c.flip(r.label)], r.count)
		}
	})
	return c.dry || c.cut.Keep && t.next[counted] == c.cut.N
}

// A uniquer passes on the first die of each label, and remembers the label for
// as long as another may come.
type uniquer struct {
	queue
	out  []int
	most int
}

func (u *uniquer) time(out *feed, turns int) float64 {
	states := u.feed.time(turns) * u.arrange(anyOrder, u.most, turns)
	for label, window := range u.windows {
		out.expect(u.out[label], window)
	}
	return states
}

func (u *uniquer) advance(t *tape, out *feed, _ int) bool {
	u.dry = u.pull(t, 1)
	u.recall(t)
	for _, r := range u.runs {
		if u.hold(r.label, 0) == 0 {
			u.hold(r.label, 1)
			out.emit(u.out[r.label], 1)
		}
	}
	u.release(t, func(run) {})
	return u.dry
}

// A subtracter holds, for each label, the dice of one feed less those of another.
type subtracter struct {
	queue
	minus feed
	out   []int
	most  int
}

func (s *subtracter) time(out *feed, turns int) float64 {
	states := s.feed.time(turns) * s.minus.time(turns)
	for label, window := range s.minus.windows {
		s.expect(label, window)
	}
	for label, window := range s.windows {
		out.expect(s.out[label], window)
	}
	return states * s.arrange(anyOrder, s.most, turns)
}

func (s *subtracter) advance(t *tape, out *feed, _ int) bool {
	minusDry := s.minus.pull(t, plenty)
	s.load(t, plenty)
	s.dry = s.dry && minusDry
	for _, r := range s.minus.runs {
		s.hold(r.label, -r.count)
	}
	s.release(t, func(r run) { out.emit(s.out[r.label], r.count) })
	return s.dry
}

// A setter gives one die for each label, once its count is complete. Its table
// has a row for each count from 1.
type setter struct {
	queue
	out  []int
	most int
}

func (s *setter) time(out *feed, turns int) float64 {
	states := s.feed.time(turns) * s.arrange(anyOrder, s.most, turns)
	for i, label := range s.out {
		if window := s.windows[i%s.labels]; !window.empty() {
			out.expect(label, span{window.hi, window.hi})
		}
	}
	return states
}

func (s *setter) advance(t *tape, out *feed, _ int) bool {
	s.load(t, s.most)
	s.release(t, func(r run) { out.emit(s.out[(r.count-1)*s.labels+r.label], 1) })
	return s.dry
}

// A pairer matches the dice of two queues, highest first. Its table has a row
// for each label of the first.
//
// The side that is ahead must remember its unmatched dice, but only as far as
// they matter: two neighbouring faces are alike once the other side has passed
// every face with which they would make different pairs. For face.a > face.b,
// all that wait are alike, and the state is just their number.
type pairer struct {
	sides [2]queue
	out   []int
	most  int
	// For each side and position, the last position of the other side that
	// tells it from the position before, or -1.
	differs [2][]int
}

// label returns the label of the pair of two positions.
func (p *pairer) label(a, b int) int {
	rows, columns := p.sides[0].labels, p.sides[1].labels
	return p.out[(rows-1-a)*columns+columns-1-b]
}

func (p *pairer) compareNeighbours() {
	for side := range p.differs {
		for range p.sides[side].labels {
			p.differs[side] = append(p.differs[side], -1)
		}
	}
	for a := range p.differs[0] {
		for b := range p.differs[1] {
			if a > 0 && p.label(a, b) != p.label(a-1, b) {
				p.differs[0][a] = b
			}
			if b > 0 && p.label(a, b) != p.label(a, b-1) {
				p.differs[1][b] = a
			}
		}
	}
}

func (p *pairer) time(out *feed, turns int) float64 {
	first, second := &p.sides[0], &p.sides[1]
	states := first.time(turns) * first.arrange(highFirst, p.most, turns) *
		second.time(turns) * second.arrange(highFirst, p.most, turns)
	for a := range first.labels {
		for b := range second.labels {
			if x, y := first.window(a), second.window(b); !x.empty() && !y.empty() {
				out.expect(p.label(a, b), span{max(x.lo, y.lo), max(x.hi, y.hi)})
			}
		}
	}
	// A side that is all dealt before the other begins waits whole.
	for side := range p.sides {
		if ahead, behind := &p.sides[side], &p.sides[1-side]; ahead.due[ahead.labels-1] < behind.due[0] {
			states *= multichoose(ahead.labels, p.most)
		}
	}
	return states
}

func (p *pairer) advance(t *tape, out *feed, _ int) bool {
	first, second := &p.sides[0], &p.sides[1]
	first.dry, second.dry = first.pull(t, p.most), second.pull(t, p.most)
	first.recall(t)
	second.recall(t)
	rest := [2][]run{first.admit(), second.admit()}
	for len(rest[0]) > 0 && len(rest[1]) > 0 {
		a, b := &rest[0][0], &rest[1][0]
		if !first.isDue(t, a.label) || !second.isDue(t, b.label) {
			break
		}
		n := min(a.count, b.count)
		out.emit(p.label(a.label, b.label), n)
		for side := range rest {
			rest[side][0].count -= n
			if rest[side][0].count == 0 {
				rest[side] = rest[side][1:]
			}
		}
	}
	for side := range rest {
		if p.sides[side].dry && len(rest[side]) == 0 {
			return true
		}
		p.blur(t, side, rest[side])
		p.sides[side].save(t)
	}
	return false
}

// blur moves each unmatched run that is due to the first position like it.
func (p *pairer) blur(t *tape, side int, runs []run) {
	own, other, differs := &p.sides[side], &p.sides[1-side], p.differs[side]
	for i := 0; i < len(runs) && own.isDue(t, runs[i].label); i++ {
		r := &runs[i]
		for r.label > 0 && (differs[r.label] < 0 || other.due[differs[r.label]] <= t.turn) {
			r.label--
			t.work++
		}
		if i > 0 && runs[i-1].label == r.label {
			r.count, runs[i-1].count = r.count+runs[i-1].count, 0
		}
	}
}
