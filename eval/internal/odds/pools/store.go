package pools

import (
	"slices"

	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Sizes in bytes on a 64-bit machine. Every machine charges these, so that
// they agree.
const (
	viewBytes   = 320 // with its entries in the Store
	valueBytes  = 16
	weightBytes = 32 // without its digits
)

// A Store makes views and answers questions about them. It belongs to one
// goroutine, and holds the memory that it keeps against its budget.
type Store struct {
	budget  *work.Budget
	views   []*View
	buckets map[bucket][]*View
	asked   map[Question]*table.Table

	// Making a view cannot fail, so its cost waits for the next call that can.
	owedWork, owedBytes int64
}

type bucket struct {
	head
	hash uint64
}

// NewStore returns an empty Store that charges b.
func NewStore(b *work.Budget) *Store {
	return &Store{budget: b, buckets: map[bucket][]*View{}, asked: map[Question]*table.Table{}}
}

// View returns the view with the given ID.
func (s *Store) View(id int) *View { return s.views[id] }

// Dice returns n independent rolls of a die, as an anonymous source. Dice are
// told apart by the table's pointer.
func (s *Store) Dice(n int, die *table.Table) *View {
	return s.intern(recipe{head: head{kind: kindDice, n: n, die: die}})
}

// Draw returns n dice of a known pool, taken without replacement, as an
// anonymous source. The deck has at least n.
func (s *Store) Draw(n int, deck val.Value) *View {
	return s.intern(recipe{head: head{kind: kindDraw, n: n}, known: deck})
}

// Named returns the source under a name of one bit, or anonymous if that is 0.
func (s *Store) Named(source *View, name Names) *View {
	r := source.recipe
	r.name = name
	return s.intern(r)
}

// Fixed returns known dice.
func (s *Store) Fixed(pool val.Value) *View {
	return s.intern(recipe{head: head{kind: kindFixed}, known: pool})
}

// Without returns p less one die for each equal die of q.
func (s *Store) Without(p, q *View) *View {
	return s.derive(recipe{head: head{kind: kindWithout}}, p, q)
}

// Cut returns the dice of p that a cut leaves.
func (s *Store) Cut(p *View, cut val.Cut) *View {
	return s.derive(recipe{head: head{kind: kindCut, cut: cut}}, p)
}

// Filter returns the dice of p that show one of the faces, which are sorted.
func (s *Store) Filter(p *View, faces []val.Value) *View {
	return s.derive(recipe{head: head{kind: kindFilter}, from: faces}, p)
}

// Map returns p with each face from[i] turned into to[i], where from is the
// Support of p.
func (s *Store) Map(p *View, from, to []val.Value) *View {
	return s.derive(recipe{head: head{kind: kindMap}, from: from, to: to}, p)
}

// Unique returns one die of each face of p.
func (s *Store) Unique(p *View) *View { return s.derive(recipe{head: head{kind: kindUnique}}, p) }

// Sets returns one (size, value) for each different face of p.
func (s *Store) Sets(p *View) *View { return s.derive(recipe{head: head{kind: kindSets}}, p) }

// Pairs matches the dice of p and q, highest with highest.
func (s *Store) Pairs(p, q *View) *View {
	return s.derive(recipe{head: head{kind: kindPairs}}, p, q)
}

// Rewrite returns p with some of its parts replaced. It calls f on the parts of p
// from the top down: a result other than nil replaces that part, and otherwise its
// operands are rewritten in turn. A part that is shared may be offered only once,
// since a view can spell out a tree of any size.
func (s *Store) Rewrite(p *View, f func(*View) *View) *View {
	const few = 32 // nodes, which cost less to walk than to remember
	if p.nodes <= few {
		return s.rewrite(p, f, nil)
	}
	return s.rewrite(p, f, map[*View]*View{})
}

// RewritePlaces is Rewrite that offers a part at each place where it occurs, so it is
// for f to keep the walk short.
func (s *Store) RewritePlaces(p *View, f func(*View) *View) *View { return s.rewrite(p, f, nil) }

func (s *Store) rewrite(p *View, f func(*View) *View, done map[*View]*View) (result *View) {
	if done != nil {
		s.owedWork += 100
		if done[p] != nil {
			return done[p]
		}
		defer func() { done[p] = result }()
	}
	if replacement := f(p); replacement != nil {
		return replacement
	}
	var few [4]*View
	operands := few[:0]
	for _, operand := range p.operands {
		operands = append(operands, s.rewrite(operand, f, done))
	}
	if slices.Equal(operands, p.operands) {
		return p
	}
	return s.derive(p.recipe, operands...)
}

// derive applies an operation. It never folds a source away, since even dice
// that are all dropped count in the denominator.
func (s *Store) derive(r recipe, operands ...*View) *View {
	if !slices.ContainsFunc(operands, func(p *View) bool { return p.kind != kindFixed }) {
		known := make([]val.Value, len(operands))
		for i, p := range operands {
			known[i] = p.known
			s.owedWork += applyCost(r.kind, len(p.known.Runs()))
		}
		return s.Fixed(r.apply(known))
	}
	p := operands[0]
	if r.kind == kindUnion && len(operands) == 1 || r.kind == kindCut && kept(r.cut, p.most) == p.most {
		return p
	}
	r.operands = slices.Clone(operands)
	return s.intern(r)
}

// applyCost is the work of an operation on so many runs of known dice.
func applyCost(k kind, runs int) int64 {
	if k == kindSets || k == kindPairs {
		return 150 + 200*int64(runs) // each run makes a tuple
	}
	return 150 + 40*int64(runs)
}

func (s *Store) intern(r recipe) *View {
	key := bucket{r.head, r.known.Hash()}
	for _, p := range r.operands {
		key.hash = val.Mix(key.hash, uint64(p.id))
	}
	for _, faces := range [][]val.Value{r.from, r.to} {
		for _, face := range faces {
			key.hash = val.Mix(key.hash, face.Hash())
		}
	}
	faces := int64(len(r.from) + len(r.to))
	s.owedWork += 100 + 5*(faces+int64(len(r.operands)))
	for _, v := range s.buckets[key] {
		if val.Same(v.known, r.known) && slices.Equal(v.operands, r.operands) &&
			slices.EqualFunc(v.from, r.from, val.Same) && slices.EqualFunc(v.to, r.to, val.Same) {
			return v
		}
	}
	v := &View{recipe: r, id: len(s.views)}
	v.from, v.to = slices.Clone(r.from), slices.Clone(r.to)
	v.summarize()
	s.views, s.buckets[key] = append(s.views, v), append(s.buckets[key], v)
	s.owedBytes += viewBytes + r.known.Bytes() + valueBytes*faces + 8*int64(len(r.operands))
	return v
}

// Settle pays for the views made and walked since it was last called.
func (s *Store) Settle() error {
	if err := s.budget.Hold(s.owedBytes); err != nil {
		return err
	}
	owed := s.owedWork
	s.owedWork, s.owedBytes = 0, 0
	return s.budget.Spend(owed)
}
