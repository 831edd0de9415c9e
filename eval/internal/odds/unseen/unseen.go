// Package unseen is what is known of dice that have not been listed.
//
// A variable may hold a pool as the handle of a view: which dice were rolled, and what
// has been done with them. Dice that are looked at only once stay anonymous, and a
// question about them has a distribution like any other expression.
//
// Dice that are looked at again are named, and a state's [Knowledge] records each
// question that was asked of them, with its answer. A new question gives a [Need]: the
// state must first be split by P(answer | answers so far), which is the ratio of two
// joint distributions from package pools. So a pool costs only as many states as the
// program can tell apart, however it gets to its questions.
package unseen

import (
	"math/big"
	"slices"

	"github.com/dice/dice/eval/internal/odds/outcome"
	"github.com/dice/dice/eval/internal/odds/pools"
	"github.com/dice/dice/eval/internal/rule"
	"github.com/dice/dice/internal/core/table"
	"github.com/dice/dice/internal/core/val"
	"github.com/dice/dice/internal/core/work"
)

// Pools makes unseen pools, and answers questions about them. Wherever it takes a
// pool, that may be seen or unseen.
type Pools struct {
	algebra   *outcome.Algebra
	meter     *rule.Meter
	store     *pools.Store
	inquiries outcome.Memo[*Inquiry]
	lists     outcome.Memo[[]answer] // numbered by Knowledge, from 1
	ranked    outcome.Memo[val.Value]
	cursors   outcome.Memo[*cursor]
}

// New returns Pools that charge the budget of an algebra.
func New(a *outcome.Algebra) *Pools {
	return &Pools{algebra: a, meter: a.Meter, store: pools.NewStore(a.Budget)}
}

// viewSteps is the cost of making or finding a view.
const viewSteps = 15

// pay charges for making or finding so many views, and for what the store has run up.
func (p *Pools) pay(views int) error {
	if err := p.store.Settle(); err != nil {
		return err
	}
	return p.meter.Step(viewSteps * int64(views))
}

// Is reports whether v is an unseen pool.
func Is(v val.Value) bool {
	_, ok := outcome.Number(outcome.ViewHandle, v)
	return ok
}

func valueOf(view *pools.View) val.Value {
	if pool, known := view.Pool(); known {
		return pool
	}
	return outcome.Handle(outcome.ViewHandle, view.ID())
}

func certain(view *pools.View) outcome.Dist { return outcome.Certain(valueOf(view)) }

// view returns the unseen pool that v stands for, or nil.
func (p *Pools) view(v val.Value) *pools.View {
	if id, ok := outcome.Number(outcome.ViewHandle, v); ok {
		return p.store.View(id)
	}
	return nil
}

func (p *Pools) asView(pool val.Value) *pools.View {
	if view := p.view(pool); view != nil {
		return view
	}
	return p.store.Fixed(pool)
}

// Roll returns a pool of fresh dice. Its own dice leave nothing out: it comes with the
// chance that all of them were followed.
func (p *Pools) Roll(terms ...table.Term) (outcome.Dist, error) {
	var views []*pools.View
	var known []val.Run
	mass, den := big.NewInt(1), big.NewInt(1)
	for _, term := range terms {
		if term.Count == 0 {
			continue
		}
		if term.Die.Len() == 0 {
			return outcome.Unfollowed(), nil
		}
		die, err := p.followed(term, mass, den)
		if err != nil {
			return outcome.Dist{}, err
		}
		if die.Len() == 1 {
			known = append(known, val.Run{Face: die.Values()[0], Count: term.Count})
		} else {
			views = append(views, p.store.Dice(term.Count, die))
		}
	}
	pool, err := rule.NewPool(p.meter, known)
	if err == nil && views != nil {
		if known != nil {
			views = append(views, p.store.Fixed(pool))
		}
		pool, err = p.unite(views...)
	}
	if mass.Cmp(den) == 0 {
		return outcome.Certain(pool), err
	}
	return outcome.Chance(pool, mass, den), err
}

// followed returns the die of a term given that it was followed, and multiplies
// mass/den by the chance that all its dice were.
func (p *Pools) followed(term table.Term, mass, den *big.Int) (*table.Table, error) {
	die, listed := term.Die, term.Die.Mass()
	if listed.Cmp(die.Den()) == 0 {
		return die, nil
	}
	size := work.Units(float64(die.Den().BitLen())*float64(term.Count)/64) + work.Size(den)
	if err := p.algebra.Budget.Spend(4 * work.Power(size)); err != nil {
		return nil, err
	}
	n := big.NewInt(int64(term.Count))
	mass.Mul(mass, new(big.Int).Exp(listed, n, nil))
	den.Mul(den, new(big.Int).Exp(die.Den(), n, nil))
	given, err := p.algebra.Die(outcome.Complete(table.New(die.Values(), die.Weights(), listed)), true)
	if err != nil {
		return nil, err
	}
	return p.algebra.Table(given)
}

// Alike returns the dice of a pool, if they are equal and nothing else can see them.
func (p *Pools) Alike(pool val.Value) (dice table.Term, ok bool) {
	if view := p.view(pool); view != nil && view.Names() == 0 {
		dice.Count, dice.Die, ok = view.Dice()
	}
	return dice, ok
}

// Support returns, in order, every face that a pool can show, and perhaps others.
func (p *Pools) Support(pool val.Value) ([]val.Value, error) { return p.store.Support(p.asView(pool)) }

// Multisets returns how many different pools as large as this one there are, of so many faces.
func (p *Pools) Multisets(pool val.Value, faces int) float64 {
	_, dice := p.asView(pool).Size()
	ways := 1.0
	for i := 1; i < faces; i++ {
		ways = ways * float64(dice+i) / float64(i)
	}
	return ways
}

// Cut returns the dice of a pool that a cut leaves.
func (p *Pools) Cut(pool val.Value, cut val.Cut) val.Value {
	return valueOf(p.store.Cut(p.asView(pool), cut))
}

// Filter returns the dice of a pool that show one of some faces, which are sorted.
func (p *Pools) Filter(pool val.Value, faces []val.Value) val.Value {
	return valueOf(p.store.Filter(p.asView(pool), faces))
}

// Map returns a pool with each face of its support turned into its image.
func (p *Pools) Map(pool val.Value, support, images []val.Value) val.Value {
	return valueOf(p.store.Map(p.asView(pool), support, images))
}

// Union is pool(…), of pools and plain values.
func (p *Pools) Union(parts ...val.Value) (val.Value, error) {
	var views []*pools.View
	var known []val.Value
	for _, part := range parts {
		if !Is(part) {
			known = append(known, part)
			continue
		}
		view, err := p.withoutBooleans(p.view(part))
		if err != nil {
			return part, err
		}
		views = append(views, view)
	}
	if known != nil {
		pool, err := rule.Join(p.meter, known)
		if err != nil || views == nil {
			return pool, err
		}
		views = append(views, p.store.Fixed(pool))
	}
	return p.unite(views...)
}

// withoutBooleans is for a lone die, the one pool that may hold a boolean.
func (p *Pools) withoutBooleans(view *pools.View) (*pools.View, error) {
	if _, most := view.Size(); most != 1 {
		return view, nil
	}
	faces, err := p.store.Support(view)
	if err != nil || !slices.ContainsFunc(faces, func(v val.Value) bool { return v.Kind() == val.KindBool }) {
		return view, err
	}
	numbers := make([]val.Value, len(faces))
	for i, face := range faces {
		numbers[i] = face.AsNumber()
	}
	return p.store.Map(view, faces, numbers), nil
}

func (p *Pools) unite(views ...*pools.View) (val.Value, error) {
	all := p.store.Union(views...)
	if least, _ := all.Size(); least > p.meter.Limits.Dice {
		return val.Value{}, p.meter.Limits.PoolTooLarge()
	}
	return valueOf(all), p.pay(len(views))
}

// mayBeTooLarge reports whether only the dice can tell that a pool is within the limit.
func (p *Pools) mayBeTooLarge(pool val.Value) bool {
	view := p.view(pool)
	if view == nil {
		return false
	}
	_, most := view.Size()
	return most > p.meter.Limits.Dice
}

// Draw returns so many dice of a pool, taken at random.
func (p *Pools) Draw(k Knowledge, count, pool val.Value) (outcome.Dist, error) {
	if dice, ok := p.Alike(pool); ok { // some of those are just fewer of them
		n, err := rule.Drawn(p.meter.Limits, count, dice.Count)
		if err != nil {
			return outcome.Dist{}, err
		}
		return p.Roll(table.Term{Die: dice.Die, Count: n})
	}
	return p.Seen(k, pool, func(deck val.Value) (outcome.Dist, error) {
		n, err := rule.Drawn(p.meter.Limits, count, deck.Size())
		if err != nil {
			return outcome.Dist{}, err
		}
		return certain(p.store.Draw(n, deck)), p.pay(1)
	})
}
