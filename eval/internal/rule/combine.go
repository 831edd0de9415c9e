package rule

import (
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// A listing gathers new tuples, which may be far more than what they are made from. It
// holds them to the limits as they come.
type listing struct {
	m      *Meter
	tuples []val.Value
	bytes  int64
}

func (l *listing) add(names []string, items []val.Value) error {
	t := val.Tuple(names, items)
	l.tuples, l.bytes = append(l.tuples, t), l.bytes+t.Bytes()
	switch limits := l.m.Limits; {
	case len(l.tuples) > limits.Dice:
		return limits.PoolTooLarge()
	case l.bytes > limits.Memory:
		return limits.TooMuchMemory()
	default:
		if err := limits.Check(t); err != nil {
			return err
		}
	}
	return l.m.Step(4*allocationSteps + int64(len(items)))
}

// Wholes gives the tuple of the whole numbers from its first argument to its second.
var Wholes = &Func{Name: "wholes", Call: func(m *Meter, args []val.Value) (val.Value, error) {
	first, count, err := Spread(m, args[0], args[1])
	if err != nil {
		return first, err
	}
	n, _ := m.Limits.Count(count, "")
	if n > m.Limits.Dice {
		return first, m.Limits.PoolTooLarge()
	}
	if err := m.Step(int64(n)); err != nil {
		return first, err
	}
	items := make([]val.Value, n)
	for i := range items {
		if items[i], err = Add.Apply(m, first, val.Int(int64(i))); err != nil {
			return first, err
		}
	}
	return m.Admit(val.Tuple(nil, items))
}}

// Combinations returns the function that takes a tuple of choices for each member, and gives
// the tuple of every way to choose, with the last member varying fastest.
func Combinations(names []string) *Func {
	return &Func{Name: "combinations", Form: FormCombinations, Names: names, Call: func(m *Meter, args []val.Value) (val.Value, error) {
		ways := int64(1)
		for _, choices := range args {
			ways = min(ways*int64(len(choices.Items())), int64(m.Limits.Dice)+1)
		}
		if ways > int64(m.Limits.Dice) {
			return val.Value{}, m.Limits.PoolTooLarge()
		}
		all := listing{m: m}
		for way := range int(ways) {
			items := make([]val.Value, len(args))
			for i, choices := range slices.Backward(args) {
				n := len(choices.Items())
				items[i], way = choices.Items()[way%n], way/n
			}
			if err := all.add(names, items); err != nil {
				return val.Value{}, err
			}
		}
		return m.Admit(val.Tuple(nil, all.tuples))
	}}
}

// Subsets gives a pool with a tuple for each different part of a pool. Its second argument
// is a pool of the sizes that are wanted, each from 0 to that of the first.
var Subsets = &Func{Name: "subsets", Pools: 2, GivesPool: true, Call: func(m *Meter, args []val.Value) (val.Value, error) {
	pool, parts := args[0], listing{m: m}
	if err := m.Step(int64(pool.Size())); err != nil {
		return pool, err
	}
	faces, higher := make([]val.Value, 0, pool.Size()), make([]int, 0, pool.Size())
	for _, run := range pool.Runs() {
		end := len(faces) + run.Count
		for range run.Count {
			faces, higher = append(faces, run.Face), append(higher, end)
		}
	}
	for _, run := range args[1].Runs() {
		size, _ := run.Face.Int64()
		if err := parts.addSubsets(faces, higher, int(size)); err != nil {
			return pool, err
		}
	}
	return Join(m, parts.tuples)
}}

// addSubsets adds the different parts of one size, in order. For each of the sorted faces,
// higher has the place of the first that is above it.
//
// The next part raises the last pick that leaves room for those after it to the next higher
// face, and takes the rest from straight behind that. So no part comes twice.
func (l *listing) addSubsets(faces []val.Value, higher []int, size int) error {
	picks := make([]int, size)
	for raised, from := 0, 0; ; from = higher[picks[raised]] {
		items := make([]val.Value, size)
		for i := range picks {
			if i >= raised {
				picks[i] = from + i - raised
			}
			items[i] = faces[picks[i]]
		}
		if err := l.add(nil, items); err != nil {
			return err
		}
		for raised = size - 1; raised >= 0 && higher[picks[raised]]+size-raised > len(faces); {
			raised--
		}
		if raised < 0 {
			return nil
		}
	}
}
