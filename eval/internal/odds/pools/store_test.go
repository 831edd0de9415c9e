package pools

import (
	"testing"

	"github.com/dice/dice/internal/core/val"
)

func TestEqualViewsAreOnePointer(t *testing.T) {
	s, d6 := NewStore(nil), fair(6)
	build := func(faces ...int64) *View {
		return s.Union(s.Filter(s.Dice(3, d6), ints(faces...)), s.Fixed(poolOf(dice{val.Text("a")})))
	}
	if v := build(1, 2); v != build(1, 2) || v == build(1, 3) || s.View(v.ID()) != v {
		t.Error("views are not told apart by their contents")
	}
	if p := s.Dice(3, d6); s.Named(p, 4) == p || s.Named(s.Named(p, 4), 0) != p {
		t.Error("a name does not come off")
	}
}

func TestViewsKnowTheirSources(t *testing.T) {
	s := NewStore(nil)
	p := plain(s, 3, 6)
	a, b := s.Named(p, 1), s.Named(s.Draw(2, poolOf(ints(1, 2, 3, 4))), 4)
	type facts struct {
		names                      Names
		anonymous, repeats, source bool
		height                     int
	}
	for i, c := range []struct {
		v    *View
		want facts
	}{
		{p, facts{0, true, false, true, 0}},
		{b, facts{4, false, false, true, 0}},
		{s.Union(p, p), facts{0, true, false, true, 0}},
		{s.Union(s.Union(a, p), b), facts{5, true, false, false, 1}},
		{s.Pairs(a, s.Unique(b)), facts{5, false, false, false, 2}},
		{s.Without(s.Union(a, p), highest(s, a, 0)), facts{1, true, true, false, 2}},
	} {
		if got := (facts{c.v.Names(), c.v.HasAnonymous(), c.v.Repeats(), c.v.IsSource(), c.v.Height()}); got != c.want {
			t.Errorf("case %d: got %+v, want %+v", i, got, c.want)
		}
	}
	if n, die, ok := a.Dice(); n != 3 || die.Len() != 6 || !ok || a.Multisets() != 56 || b.Multisets() != 6 {
		t.Error("a source does not describe itself")
	}
}

func TestRewriteVisitsEachPlaceAndFolds(t *testing.T) {
	s := NewStore(nil)
	p := plain(s, 2, 6)
	rolls := []dice{ints(1, 5), ints(2, 6)}
	v := s.Rewrite(highest(s, s.Union(p, s.Unique(p)), 3), func(v *View) *View {
		if v != p {
			return nil
		}
		v, rolls = s.Fixed(poolOf(rolls[0])), rolls[1:]
		return v
	})
	if pool, ok := v.Pool(); !ok || !val.Same(pool, poolOf(ints(2, 5, 6))) {
		t.Errorf("got %v, %v", pool, ok)
	}
}
