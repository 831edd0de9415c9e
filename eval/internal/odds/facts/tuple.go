package facts

import (
	"slices"

	"github.com/dice/dice/eval/internal/odds/interval"
	"github.com/dice/dice/eval/internal/rule"
)

// lengths bounds the number of members of its tuples.
func (f Fact) lengths() interval.Interval {
	switch {
	case !f.May(Tuple):
		return interval.None
	case f.Members == nil:
		return counts
	}
	return interval.Point(len(f.Members))
}

// Picked returns the Members that an index may pick: those from one place up to another.
func (f Fact) Picked(key Fact) (from, to int) {
	if key.May(Text) && f.Names != nil {
		return 0, len(f.Members)
	}
	places := key.Bounds().Outward()
	low, high := max(places.Low, 1), min(places.High, float64(len(f.Members)))
	if low > high {
		return 0, 0
	}
	return int(low) - 1, int(high)
}

// Named is Picked for a name.
func (f Fact) Named(name string) (from, to int) {
	at := slices.Index(f.Names, name)
	return max(at, 0), at + 1
}

// alwaysHas reports whether every value is a tuple in which key picks a member.
func (f Fact) alwaysHas(key Fact) bool {
	return f.Is(Tuple) && f.Members != nil && key.Is(Whole) && interval.New(1, float64(len(f.Members))).Holds(key.Range)
}

// replaced returns what holds once v has taken the place of one of some members.
func (f Fact) replaced(from, to int, v Fact) Fact {
	switch {
	case !f.May(Tuple):
		return Fact{}
	case f.Members == nil:
		return list(f.Item().Join(v))
	}
	members := slices.Clone(f.Members)
	for i := from; i < to; i++ {
		members[i] = members[i].Join(v)
	}
	if to == from+1 {
		members[from] = v
	}
	return tuple(f.Names, members)
}

// applyToTuple is Apply for the functions that read tuples as lists, and is not ok for others.
func applyToTuple(fn *rule.Func, args []Fact) (_ Fact, safe, ok bool) {
	if len(args) == 0 && fn.Form != rule.FormCombinations {
		return Fact{}, false, false
	}
	if fn.Form == rule.FormCombinations {
		members := make([]Fact, len(args))
		for i, choices := range args {
			members[i] = choices.Item()
		}
		return list(tuple(fn.Names, members)), false, true
	}
	switch t := args[0]; {
	case fn == rule.Index && t.Members == nil:
		return t.Item(), false, true
	case fn == rule.Index:
		from, to := t.Picked(args[1])
		return joinAll(t.Members[from:to]), t.alwaysHas(args[1]), true
	case fn == rule.Put:
		from, to := t.Picked(args[1])
		f := t.replaced(from, to, args[2])
		return f, t.alwaysHas(args[1]) && f.hasShape(), true
	case fn.Form == rule.FormWith:
		from, to := t.Named(fn.Names[0])
		f := t.replaced(from, to, args[1])
		return f, t.Is(Tuple) && from < to && f.hasShape(), true
	case fn == rule.Size:
		return whole(t.sizes().Hull(t.lengths())), t.Is(Pool | Tuple), true
	case fn == rule.Contains:
		return boolean, !t.May(Formula) && args[1].Is(Pool|Tuple), true
	case fn == rule.Members:
		return pool(t.lengths(), t.Item().asNumber()), t.Is(Tuple) && t.Members != nil, true
	case fn == rule.Reverse && t.Is(Tuple) && t.Members != nil:
		names, members := slices.Clone(t.Names), slices.Clone(t.Members)
		slices.Reverse(names)
		slices.Reverse(members)
		return tuple(names, members), true, true
	case fn == rule.Reverse:
		return list(t.Item()), t.Is(Pool | Tuple), true
	case fn == rule.Wholes:
		return list(whole(t.Bounds().Hull(args[1].Bounds()).Outward())), false, true
	}
	return Fact{}, false, false
}
