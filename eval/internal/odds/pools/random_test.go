package pools

import (
	"fmt"
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
)

// A maker builds random views, each together with its naive meaning.
type maker struct {
	t       *rapid.T
	store   *Store
	palette dice
	dice    []*table.Table
	sources []naiveSource
	named   []example
	rolls   int // of all the sources together
}

type example struct {
	view *View
	text string
	eval func(rolled []dice) dice
}

// mostRolls keeps the enumeration of one case to a few milliseconds.
const mostRolls = 1500

func ints(ns ...int64) (faces dice) {
	for _, n := range ns {
		faces = append(faces, val.Int(n))
	}
	return faces
}

func fraction(num, den int64) val.Value { return val.Rat(big.NewRat(num, den)) }

func tuple(ns ...int64) val.Value { return val.Tuple(nil, ints(ns...)) }

var palettes = []dice{
	ints(1, 2, 3, 4, 5),
	ints(1, 2, 3, 4, 5, 6, 7),
	ints(-2, -1, 0, 1, 3),
	ints(3, 6, 9, 15),
	ints(1, 2, 1000, 1<<62),
	{fraction(1, 2), val.Int(1), fraction(3, 2), val.Int(2), fraction(5, 2)},
	{val.Int(1), val.Int(2), val.BigInt(new(big.Int).Lsh(unit, 70))},
	{val.Text("a"), val.Text("b"), val.Text("c")},
	{tuple(0, 1), tuple(1, 0), tuple(1, 1), tuple(2, -1)},
	{val.Int(1), val.Text("a"), tuple(1, 2)},
}

func newMaker(t *rapid.T) *maker {
	return &maker{t: t, store: NewStore(nil), palette: rapid.SampledFrom(palettes).Draw(t, "palette"), rolls: 1}
}

// upTo is about uniform, where rapid's ranges favour their ends.
func (m *maker) upTo(n int) int {
	return int(val.Mix(1, rapid.Uint64().Draw(m.t, "choice")) % uint64(n+1))
}

func (m *maker) pick(faces dice) val.Value { return faces[m.upTo(len(faces)-1)] }

func (m *maker) pool(most int) (p dice) {
	for range m.upTo(most) {
		p = append(p, m.pick(m.palette))
	}
	return sorted(p)
}

// die favours fair dice on the first faces of the palette, which can share a
// dealer, and now and then has weights of several words or a missing part.
func (m *maker) die() *table.Table {
	if len(m.dice) > 0 && m.upTo(3) == 0 {
		return m.dice[m.upTo(len(m.dice)-1)]
	}
	var b table.Builder
	den, style := new(big.Int), m.upTo(5)
	for _, face := range m.palette[:1+m.upTo(len(m.palette)-1)] {
		w := big.NewInt(1)
		if style > 2 {
			w.SetInt64(int64(m.upTo(3)))
		}
		if style == 5 {
			w.Lsh(w, 61).Add(w, w).Sub(w, big.NewInt(int64(w.Sign())))
		}
		if den.Add(den, w); w.Sign() > 0 {
			b.Add(face, w)
		}
	}
	if den.Sign() == 0 || m.upTo(4) == 0 {
		den.Add(den, big.NewInt(2))
	}
	m.dice = append(m.dice, b.Table(den))
	return m.dice[len(m.dice)-1]
}

func (m *maker) source() example {
	if len(m.named) > 0 && (m.upTo(2) > 0 || m.rolls > mostRolls/3) {
		return m.named[m.upTo(len(m.named)-1)]
	}
	var e example
	var s naiveSource
	deck, die := m.pool(7), m.die()
	n, draw := 5-m.upTo(m.upTo(5)), m.upTo(3) == 0
	for ; s.den == nil || len(s.outcomes)*m.rolls > mostRolls; n-- {
		if draw {
			n = min(n, len(deck))
			s, e.view, e.text = everyDraw(n, deck), m.store.Draw(n, poolOf(deck)), fmt.Sprintf("draw(%d, %v)", n, deck)
		} else if n < 5 || die.Len() < 5 {
			s, e.view = everyRoll(n, die), m.store.Dice(n, die)
			e.text = fmt.Sprintf("%dd%v", n, weightsOf(asJoint(die), 1))
		}
	}
	index := len(m.sources)
	m.sources, m.rolls = append(m.sources, s), m.rolls*max(len(s.outcomes), 1)
	e.eval = func(rolled []dice) dice { return rolled[index] }
	if m.upTo(1) == 0 {
		e.view, e.text = m.store.Named(e.view, 1<<index), fmt.Sprintf("#%d:%s", index, e.text)
		m.named = append(m.named, e)
	}
	return e
}

func (m *maker) support(e example) dice {
	faces, err := m.store.Support(e.view)
	if err != nil {
		m.t.Fatal(err)
	}
	return faces
}

func (m *maker) view(depth int) example {
	if depth == 0 {
		if m.upTo(7) > 0 {
			return m.source()
		}
		p := m.pool(4)
		return example{m.store.Fixed(poolOf(p)), fmt.Sprint(p), func([]dice) dice { return p }}
	}
	s, p := m.store, m.view(m.upTo(depth-1))
	unary := func(v *View, text string, f func(dice) dice) example {
		return example{v, fmt.Sprintf("%s(%s)", text, p.text), func(r []dice) dice { return f(p.eval(r)) }}
	}
	binary := func(build func(p, q *View) *View, text string, f func(p, q dice) dice) example {
		q := m.view(m.upTo(depth - 1))
		text = fmt.Sprintf("%s(%s, %s)", text, p.text, q.text)
		return example{build(p.view, q.view), text, func(r []dice) dice { return f(p.eval(r), q.eval(r)) }}
	}
	switch m.upTo(11) {
	case 0, 1:
		union := func(p, q *View) *View { return s.Union(p, q) }
		return binary(union, "union", func(p, q dice) dice { return sorted(slices.Concat(p, q)) })
	case 2:
		return binary(s.Without, "without", naiveWithout)
	case 3:
		return binary(s.Pairs, "pairs", naivePairs)
	case 4:
		return unary(s.Unique(p.view), "unique", distinct)
	case 5:
		return unary(s.Sets(p.view), "sets", naiveSets)
	case 6, 7:
		faces := m.test(m.support(p))
		return unary(s.Filter(p.view, faces), fmt.Sprint("filter", faces), func(p dice) dice {
			return slices.DeleteFunc(slices.Clone(p), func(f val.Value) bool { return countOf(faces, f) == 0 })
		})
	case 8:
		from, to := m.support(p), dice{}
		for range from {
			to = append(to, m.pick(m.palette))
		}
		return unary(s.Map(p.view, from, to), fmt.Sprint("map", from, to), func(p dice) (mapped dice) {
			for _, face := range p {
				mapped = append(mapped, to[slices.IndexFunc(from, func(f val.Value) bool { return val.Same(f, face) })])
			}
			return sorted(mapped)
		})
	}
	cut := m.cut()
	return unary(s.Cut(p.view, cut), fmt.Sprintf("cut%+v", cut), func(p dice) dice { return naiveCut(p, cut) })
}

func (m *maker) cut() val.Cut {
	return val.Cut{Keep: m.upTo(1) == 0, High: m.upTo(1) == 0, N: (1 + m.upTo(8)) / 2}
}

// test chooses some faces: any, or for pairs those whose first member wins.
func (m *maker) test(support dice) (faces dice) {
	compare := m.upTo(1) == 0
	for _, face := range support {
		a, _ := face.Member("a")
		if b, isPair := face.Member("b"); compare && isPair {
			if val.Order(a, b) > 0 {
				faces = append(faces, face)
			}
		} else if m.upTo(2) > 0 {
			faces = append(faces, face)
		}
	}
	return faces
}

// shape turns the numbers in v into 0. It is a handle if v holds a text.
func shape(v val.Value) val.Value {
	zeros, err := val.Mul(v, val.Int(0))
	if err != nil {
		return val.Handle(0)
	}
	return zeros
}

// question asks something that the faces of e allow.
func (m *maker) question(e example) Question {
	q := Question{Measure: Measure(m.upTo(int(Faces))), Of: e.view}
	faces := m.support(e)
	numbers := len(faces) == 0 || faces[len(faces)-1].Kind() == val.KindNumber
	tuples := !numbers && !slices.ContainsFunc(faces, func(f val.Value) bool {
		return shape(f).Kind() != val.KindTuple || !val.Same(shape(f), shape(faces[0]))
	})
	if q.Measure == Total && !numbers && !tuples && e.view.most > 1 || q.Measure == LongestRun && !numbers {
		q.Measure = Size
	}
	if q.Measure != Total && q.Measure != Faces {
		q.Cap = m.upTo(4)
	}
	return q
}

// problem returns some questions and their joint distribution. On the way it
// checks what each view claims about its size and its faces.
func (m *maker) problem() ([]Question, weights) {
	examples, questions := make([]example, 1+m.upTo(m.upTo(3))), []Question{}
	for i := range examples {
		examples[i] = m.view(m.upTo(4))
		questions = append(questions, m.question(examples[i]))
		m.t.Logf("measure %d, cap %d, of %s", questions[i].Measure, questions[i].Cap, examples[i].text)
	}
	return questions, enumerate(m.sources, func(rolled []dice) (row dice) {
		for i, e := range examples {
			p := e.eval(rolled)
			if least, most := e.view.Size(); len(p) < least || len(p) > most {
				m.t.Fatalf("%v has not %d to %d dice", p, least, most)
			}
			for _, face := range p {
				if _, ok := slices.BinarySearchFunc(m.support(e), face, val.Order); !ok {
					m.t.Fatalf("%v is not in the support %v", face, m.support(e))
				}
			}
			row = append(row, naiveAnswer(questions[i], p))
		}
		return row
	})
}
