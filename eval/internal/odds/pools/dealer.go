package pools

import (
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/work"
)

// A dealer decides how many of a source's dice show each class in turn. What
// it must remember is one digit, which is 0 before its first turn and after its
// last.
type dealer interface {
	// begin starts the turn of the next class.
	begin(class int) error
	// counts returns how many dice can show the class.
	counts(digit int) span
	// moves returns a move for each count from the lowest. If nothing more will
	// be asked after the count settles or any greater one, it may end with one
	// move for all of those. The result is valid until the next call.
	moves(digit, settles int) ([]move, error)
}

// A move is a weight, and a change to the dealer's digit.
type move struct {
	weight words
	size   int64 // of the weight, in 64-bit words
	change int
}

// moveBytes is the size of a move, without the digits of its weight.
const moveBytes = 40

func newMove(weight *big.Int, change int) move { return move{weight.Bits(), work.Size(weight), change} }

func (s *source) newDealer(quota *quota) (dealer, error) {
	if s.view.kind == kindFixed {
		return &knownDealer{classes: s.dealt}, nil
	}
	if o := s.occupancy(); o != nil {
		return o, o.tabulate(quota)
	}
	d := &countingDealer{source: s, quota: quota, dice: s.dice(), from: make([]stock, len(s.dealt)+1)}
	for i, c := range slices.Backward(s.dealt) {
		d.from[i] = d.from[i+1].plus(c.stock)
	}
	if err := quota.hold(24 * int64(d.dice+1)); err != nil {
		return nil, err
	}
	d.hands = make([]*choices, d.dice+1)
	d.rolls = [2][]*big.Int{make([]*big.Int, d.dice+1), make([]*big.Int, d.dice+1)}
	return d, nil
}

// A knownDealer has no choice.
type knownDealer struct {
	classes []class
	count   int
}

var stay = []move{newMove(unit, 0)}

func (d *knownDealer) begin(class int) error {
	d.count = d.classes[class].cards
	return nil
}

func (d *knownDealer) counts(int) span { return span{d.count, d.count} }

func (d *knownDealer) moves(int, int) ([]move, error) { return stay, nil }

// A countingDealer's digit is the number of dice dealt. With n in hand, k show
// the class in ways(n, k) ways. Those with k ≥ K, whatever the later dice
// show, are all the rolls of n dice from this class on, less the cases k < K:
//
//	rolls(from here, n) − Σ ways(n, k)·rolls(after here, n−k).
type countingDealer struct {
	*source
	quota *quota
	dice  int
	from  []stock // all the classes from each one on

	class   int
	waiting int           // the dice of guests that have not joined yet
	late    *big.Int      // their number of rolls
	hands   []*choices    // by the number of dice in hand
	rolls   [2][]*big.Int // from this class on, and after it, by the number of dice
	bytes   struct{ ways, turn int64 }

	tally   tally
	scratch []move
}

// choices are the moves for one number of dice in hand, as far as they have
// been needed. Both lists begin at the lowest count.
type choices struct {
	exactly []move
	atLeast []move
}

func (d *countingDealer) begin(class int) error {
	if err := d.quota.Spend(3 * int64(d.dice)); err != nil {
		return err
	}
	d.class = class
	d.quota.release(&d.bytes.turn)
	d.rolls[0], d.rolls[1] = d.rolls[1], d.rolls[0]
	clear(d.rolls[1])
	// Most dice have runs of equal weights, which share their ways.
	if w := d.dealt[class].weight; class == 0 || w == nil || w.Cmp(d.dealt[class-1].weight) != 0 {
		d.quota.release(&d.bytes.ways)
		clear(d.hands)
	}
	for _, h := range d.hands {
		if h != nil {
			clear(h.atLeast)
		}
	}
	d.waiting, d.late = 0, unit
	for _, guest := range d.guests {
		if joins := len(d.dealt) - len(guest.classes); joins > class {
			late, err := timesRolls(d.quota, d.late, d.from[joins], guest.view.n)
			if err != nil {
				return err
			}
			d.waiting, d.late = d.waiting+guest.view.n, late
		}
	}
	return nil
}

func (d *countingDealer) last() bool { return d.class == len(d.dealt)-1 }

func (d *countingDealer) counts(dealt int) span {
	if dealt == d.dice {
		return span{}
	}
	return d.dealt[d.class].counts(d.dice-d.waiting-dealt, d.from[d.class+1].cards, d.last())
}

func (d *countingDealer) moves(dealt, settles int) ([]move, error) {
	counts, n := d.counts(dealt), d.dice-d.waiting-dealt
	switch {
	case d.last():
		rolls, err := d.rollsFrom(0, n)
		if err != nil {
			return nil, err
		}
		d.scratch = append(d.scratch[:0], newMove(rolls, -dealt))
		return d.scratch, nil
	case dealt == d.dice:
		return stay, nil
	}
	h := d.hands[n]
	if h == nil {
		h = &choices{}
		d.hands[n] = h
	}
	exact := min(max(settles, counts.lo), counts.hi+1) - counts.lo
	if err := d.extend(h, n, counts.lo, exact); err != nil || settles > counts.hi {
		return h.exactly[:min(exact, len(h.exactly))], err
	}
	for len(h.atLeast) <= exact {
		h.atLeast = append(h.atLeast, move{})
	}
	if h.atLeast[exact].weight == nil {
		weight, err := d.allBut(h.exactly[:exact], n)
		if err != nil {
			return nil, err
		}
		h.atLeast[exact] = newMove(weight, n+d.waiting)
	}
	d.scratch = append(append(d.scratch[:0], h.exactly[:exact]...), h.atLeast[exact])
	return d.scratch, nil
}

// extend works out the first moves for n dice.
func (d *countingDealer) extend(h *choices, n, lowest, moves int) error {
	s := d.dealt[d.class].stock
	for i := len(h.exactly); i < moves; i++ {
		var err error
		ways := new(big.Int)
		if i == 0 {
			ways, err = s.rolls(d.quota, lowest)
		} else {
			var before big.Int
			if err = d.quota.Spend(work.Call + s.stepCost(before.SetBits(h.exactly[i-1].weight))); err == nil {
				d.tally.step(ways, &before, s, n, lowest+i-1)
			}
		}
		if err == nil {
			err = d.quota.track(&d.bytes.ways, 3*moveBytes+weightSize(ways))
		}
		if err != nil {
			return err
		}
		h.exactly = append(h.exactly, newMove(ways, lowest+i))
	}
	return nil
}

// allBut returns the weight of the ways to finish that begin with none of the moves.
func (d *countingDealer) allBut(moves []move, n int) (*big.Int, error) {
	all, err := d.rollsFrom(0, n)
	if err != nil {
		return nil, err
	}
	var m multiplier
	others := make(words, len(all.Bits()))
	for _, move := range moves {
		after, err := d.rollsFrom(1, n-move.change)
		if err == nil {
			err = d.quota.Spend(work.MulAdd(move.size, work.Size(after)))
		}
		if err != nil {
			return nil, err
		}
		m.addProduct(others, after.Bits(), move.weight)
	}
	weight := new(big.Int).SetBits(others)
	weight.Sub(all, weight)
	if d.waiting > 0 {
		weight.Mul(weight, d.late)
	}
	if err := d.quota.Spend(4*work.Call + work.Mul(work.Size(all), work.Size(d.late))); err != nil {
		return nil, err
	}
	return weight, d.quota.track(&d.bytes.turn, weightSize(weight))
}

// rollsFrom returns the rolls of n dice from this class on (0) or after it (1).
func (d *countingDealer) rollsFrom(skip, n int) (*big.Int, error) {
	known, s := d.rolls[skip], d.from[d.class+skip]
	if known[n] != nil {
		return known[n], nil
	}
	var err error
	// Neighbours are asked for together, and a power is one step from the next.
	switch {
	case s.weight != nil && n > 0 && known[n-1] != nil:
		err = d.quota.Spend(3*work.Call + work.Mul(work.Size(known[n-1]), work.Size(s.weight)))
		known[n] = new(big.Int).Mul(known[n-1], s.weight)
	case s.weight != nil && n < d.dice && known[n+1] != nil:
		err = d.quota.Spend(2*work.Call + work.Div(work.Size(known[n+1]), work.Size(s.weight)))
		known[n] = new(big.Int).Quo(known[n+1], s.weight)
	default:
		known[n], err = s.rolls(d.quota, n)
	}
	if err != nil {
		return nil, err
	}
	return known[n], d.quota.track(&d.bytes.turn, 2*weightSize(known[n])) // it lasts two turns
}
