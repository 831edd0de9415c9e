package pools

import (
	"cmp"
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// A plan is the questions of a roll as state machines, ready to be scheduled.
type plan struct {
	*roll
	gauges   []gauge
	exponent *exponentGauge // one of the gauges, or nil
	sources  []*source      // those of the roll, then known dice
	place    int
	faces    int64 // in all the supports: the measure of the work of planning
}

// A source is dice to be dealt. Known dice are a draw of a whole deck.
type source struct {
	view *View
	taps []*tap

	classes []class

	// These follow from the schedule.
	dealt         []class   // the classes in order, unless it is a guest
	guests        []*source // whose dice its dealer deals too
	stride, radix int       // of its dealer's digit in a cell
}

// The work of planning for one view, and the work and memory for each face of it.
const (
	viewCost  = 2000
	faceCost  = 150
	faceBytes = 128
)

func (s *Store) newPlan(r *roll, quota *quota) (*plan, error) {
	p := &plan{roll: r}
	for _, q := range r.questions {
		if _, err := s.Support(q.Of); err != nil {
			return nil, err
		}
		p.faces += q.Of.treeFaces()
	}
	for _, v := range r.sources {
		if _, err := s.Support(v); err != nil {
			return nil, err
		}
		p.sources, p.faces = append(p.sources, &source{view: v}), p.faces+int64(v.faces())
	}
	if err := quota.Spend(viewCost*int64(r.nodes) + faceCost*p.faces); err != nil {
		return nil, err
	}
	if err := quota.hold(faceBytes * p.faces); err != nil {
		return nil, err
	}
	carried := p.chooseExponent()
	for i, q := range r.questions {
		if i == carried {
			p.gauges = append(p.gauges, p.exponent)
			p.connect(&p.exponent.feed, q.Of, labelsFor(q))
		} else {
			p.gauges = append(p.gauges, p.newGauge(q))
		}
	}
	for _, src := range p.sources {
		if err := s.budget.Poll(); err != nil {
			return nil, err
		}
		src.classify()
	}
	return p, nil
}

func (v *View) treeFaces() int64 {
	faces := int64(len(v.support))
	for _, p := range v.operands {
		faces += p.treeFaces()
	}
	return faces
}

// chooseExponent picks the question with the most answers among those that can
// be an exponent, and returns its index or -1.
func (p *plan) chooseExponent() int {
	best, widest := -1, 0
	for i, q := range p.questions {
		v := q.Of
		g := &exponentGauge{limit: plenty}
		switch {
		case v.most < 2 || len(v.support) == 0:
			continue
		case q.Measure == Size && v.least < v.most && q.limit() > v.most/4:
			// Under a lower cap, states that close early save more.
			g.lattice, g.limit = lattice{step: val.Int(1), points: []int{1}}, q.limit()
		case q.Measure == Total:
			var origin val.Value
			if v.least == v.most {
				origin, g.dice = v.support[0], v.most
			}
			var ok bool
			g.lattice, ok = newLattice(v.support, origin, v.most)
			if !ok {
				continue
			}
		default:
			continue
		}
		g.labels = len(g.points)
		if width := v.most * max(-g.points[0], g.points[g.labels-1]); width > widest {
			best, widest, p.exponent = i, width, g
		}
	}
	return best
}

// labelsFor gives every face its own label, or one to all if q just counts.
func labelsFor(q Question) []int {
	if q.Measure == Size {
		return make([]int, len(q.Of.support))
	}
	return identity(len(q.Of.support))
}

func identity(n int) []int {
	labels := make([]int, n)
	for i := range labels {
		labels[i] = i
	}
	return labels
}

func keyed(faces []val.Value) feed { return feed{labels: len(faces), keys: faces} }

func (p *plan) newGauge(q Question) gauge {
	faces, labels, limit := q.Of.support, labelsFor(q), counted{q.limit()}
	switch q.Measure {
	case Size:
		g := &sizeGauge{feed{labels: 1, presence: q.limit() <= 1}, limit}
		p.connect(&g.feed, q.Of, labels)
		return g
	case MostOfAKind:
		g := &kindGauge{queue{feed: keyed(faces)}, limit}
		p.connect(&g.feed, q.Of, labels)
		return g
	case LongestRun:
		g := &runGauge{queue{feed: keyed(chain(faces, labels))}, limit, q.Of.most}
		g.presence = true
		p.connect(&g.feed, q.Of, labels)
		return g
	case Total:
		g := &totalGauge{feed{labels: len(faces)}, numbered{faces: faces}}
		g.values.Add(val.Int(0))
		p.connect(&g.feed, q.Of, labels)
		return g
	default:
		g := &facesGauge{queue{feed: feed{labels: len(faces)}}, numbered{faces: faces}}
		p.connect(&g.feed, q.Of, labels)
		return g
	}
}

// chain labels numbers so that x+1 comes right after x, and no other neighbours
// are consecutive. It returns a face for each label.
func chain(faces []val.Value, labels []int) (keys []val.Value) {
	fraction := func(i int) val.Value { return val.Modulo(faces[i].AsNumber(), val.Int(1)) }
	sorted := identity(len(faces))
	slices.SortFunc(sorted, func(a, b int) int { return cmp.Or(val.Order(fraction(a), fraction(b)), a-b) })
	for _, i := range sorted {
		face := faces[i].AsNumber()
		if len(keys) > 0 && !val.Same(val.Plus(keys[len(keys)-1], val.Int(1)), face) {
			keys = append(keys, face) // a label that never comes
		}
		labels[i], keys = len(keys), append(keys, face)
	}
	return keys
}

// connect makes the dice of v flow into f, with a label for each face of its
// support. This is where a question's demand travels down to the sources.
func (p *plan) connect(f *feed, v *View, labels []int) {
	if !slices.ContainsFunc(labels, func(label int) bool { return label != ignored }) {
		p.skip(v)
		return
	}
	switch v.kind {
	case kindFixed:
		p.sources = append(p.sources, &source{view: v})
		p.sources[len(p.sources)-1].tap(f, labels)
	case kindDice, kindDraw:
		p.sources[p.places[p.place]].tap(f, labels)
		p.place++
	case kindUnion, kindFilter, kindMap:
		for _, operand := range v.operands {
			p.connect(f, operand, pullBack(v, operand, labels, ignored))
		}
	default:
		f.ops = append(f.ops, p.newOperator(v, labels))
	}
}

// skip passes over the places of a view whose dice make no difference.
func (p *plan) skip(v *View) {
	if v.IsSource() {
		p.place++
	}
	for _, operand := range v.operands {
		p.skip(operand)
	}
}

func (s *source) tap(f *feed, labels []int) {
	t := &tap{s, f, labels}
	s.taps, f.taps = append(s.taps, t), append(f.taps, t)
}

// pullBack takes something known of each face of v, and returns it for each
// face of an operand whose dice go into v one by one; dropped if they do not.
func pullBack[T int | val.Value](v, operand *View, known []T, dropped T) []T {
	result := make([]T, len(operand.support))
	for i, face := range operand.support {
		ok := true
		if v.kind == kindFilter || v.kind == kindMap {
			face, ok = v.image(face)
		}
		if at, found := slices.BinarySearchFunc(v.support, face, val.Order); ok && found {
			result[i] = known[at]
		} else {
			result[i] = dropped
		}
	}
	return result
}

func (p *plan) newOperator(v *View, out []int) operator {
	operand := v.operands[0]
	in, labels := queue{feed: keyed(operand.support)}, identity(len(operand.support))
	switch v.kind {
	case kindCut:
		// Ranks do not change if neighbours that are alike become one face.
		c := &cutter{asked: v.cut, least: operand.least, most: operand.most}
		c.asked.N = min(v.cut.N, operand.most)
		for i, label := range out {
			if i == 0 || label != out[i-1] {
				c.out, c.keys = append(c.out, label), append(c.keys, v.support[i])
			}
			labels[i] = len(c.out) - 1
		}
		c.labels = len(c.out)
		p.connect(&c.feed, operand, labels)
		return c
	case kindSets:
		s := &setter{in, out, operand.most}
		p.connect(&s.feed, operand, labels)
		return s
	case kindPairs:
		pairs := &pairer{out: out, most: v.most}
		for i, side := range v.operands {
			pairs.sides[i].feed = keyed(side.support)
			p.connect(&pairs.sides[i].feed, side, identity(len(side.support)))
		}
		pairs.compareNeighbours()
		return pairs
	}
	// Unique and Without treat each face apart, so an ignored one stays ignored.
	for i, label := range out {
		if label == ignored {
			labels[i] = ignored
		}
	}
	if v.kind == kindUnique {
		u := &uniquer{in, out, operand.most}
		u.presence = true
		p.connect(&u.feed, operand, labels)
		return u
	}
	s := &subtracter{in, keyed(operand.support), out, operand.most}
	p.connect(&s.feed, operand, labels)
	p.connect(&s.minus, v.operands[1], pullBack(v, v.operands[1], labels, ignored))
	return s
}
