package pools

import (
	"cmp"
	"math"
	"slices"

	"github.com/dice/dice/internal/core/val"
)

// A class is the faces of a source that no question tells apart.
type class struct {
	stock
	face  int       // the lowest of them
	key   val.Value // where it belongs in the order of the walk
	heard bool      // some question does not ignore it
	turn  int
}

// classify merges the faces that have the same label at every tap. Their keys
// come from the tap that makes the finest use of order.
func (s *source) classify() {
	if s.view.most == 0 {
		return
	}
	var lead *tap
	for _, t := range s.taps {
		if t.feed.keys != nil && (lead == nil || t.feed.labels > lead.feed.labels) {
			lead = t
		}
	}
	var seen rowSet
	labels := make([]int, len(s.taps))
	for face := range s.view.faces() {
		heard := false
		for i, t := range s.taps {
			labels[i] = t.labels[face]
			heard = heard || labels[i] != ignored
		}
		i := seen.add(labels)
		if i == len(s.classes) {
			s.classes = append(s.classes, class{face: face, heard: heard})
			if lead != nil && lead.labels[face] != ignored {
				s.classes[i].key = lead.feed.keys[lead.labels[face]]
			} else if heard {
				s.classes[i].key = s.view.support[face]
			}
		}
		s.classes[i].stock = s.classes[i].plus(s.view.face(face))
	}
}

// A route is a way to order the turns of a walk.
type route struct {
	ascending bool
	bySource  bool // one source after another, rather than face by face
}

// routes are in order of preference. Dice with different numbers of sides can
// share a dealer only on the way down.
var routes = []route{{}, {ascending: true}, {bySource: true}, {ascending: true, bySource: true}}

// compare puts the classes that nobody hears last, where they cost nothing.
func (r route) compare(a, b class) int {
	switch {
	case a.heard != b.heard && a.heard:
		return -1
	case a.heard != b.heard:
		return 1
	case r.ascending:
		return val.Order(a.key, b.key)
	}
	return val.Order(b.key, a.key)
}

// A turn deals one class of one source.
type turn struct {
	source *source
	class  int
}

// scheduleCost is the work of trying a route, for one face of one view.
const scheduleCost = 60

// bestRoute returns the route that seems to need the fewest states.
func (p *plan) bestRoute(quota *quota) (route, error) {
	best, fewest := routes[0], math.Inf(1)
	for _, r := range routes {
		if r.bySource && len(p.sources) == 1 {
			break
		}
		if turns, states := p.schedule(r); turns != nil && min(states, math.MaxFloat64) < fewest {
			best, fewest = r, min(states, math.MaxFloat64)
		}
		if err := quota.Spend(scheduleCost * p.faces); err != nil {
			return best, err
		}
	}
	return best, nil
}

// schedule readies the plan for a route, and estimates its number of states.
// It returns no turns if the dealers alone have too many.
func (p *plan) schedule(r route) (turns []turn, states float64) {
	stride := 1
	for _, s := range p.share(r) {
		for i := range s.dealt {
			turns = append(turns, turn{s, i})
		}
		s.stride, s.radix = stride, s.dealerStates()
		states = max(states, float64(stride)*float64(s.radix))
		if states > math.MaxInt32 {
			return nil, 0
		}
		if !r.bySource {
			stride *= s.radix
		}
	}
	if len(turns) == 0 {
		return nil, 0
	}
	if !r.bySource && turns[0].source != turns[len(turns)-1].source {
		slices.SortStableFunc(turns, func(a, b turn) int {
			return r.compare(a.source.dealt[a.class], b.source.dealt[b.class])
		})
	}
	for i, t := range turns {
		t.source.dealt[t.class].turn = i
	}
	for _, g := range p.gauges {
		states *= g.time(len(turns))
	}
	return turns, states
}

// mostHosts bounds the search for a host, which would be quadratic otherwise.
const mostHosts = 32

// share orders the classes of each source, and returns the sources that need a
// dealer of their own.
//
// A d8 that shows neither 8 nor 7 is a d6. So where both flow to the same
// place, one dealer serves: the d6s join its dice when it comes down to 6.
func (p *plan) share(r route) (hosts []*source) {
	sources := slices.Clone(p.sources)
	slices.SortStableFunc(sources, func(a, b *source) int { return len(b.classes) - len(a.classes) })
	for _, s := range sources {
		slices.SortFunc(s.classes, func(a, b class) int {
			if r.ascending {
				return cmp.Or(r.compare(a, b), a.face-b.face)
			}
			return cmp.Or(r.compare(a, b), b.face-a.face)
		})
		s.dealt, s.guests = nil, nil
		recent := hosts[max(len(hosts)-mostHosts, 0):]
		if i := slices.IndexFunc(recent, s.canJoin); i >= 0 {
			recent[i].guests = append(recent[i].guests, s)
		} else if len(s.classes) > 0 {
			s.dealt, hosts = s.classes, append(hosts, s)
		}
	}
	return hosts
}

// canJoin reports whether the classes of s are the last classes of host.
func (s *source) canJoin(host *source) bool {
	if s.view.kind != kindDice || host.view.kind != kindDice || len(s.classes) == 0 ||
		len(s.taps) != len(host.taps) {
		return false
	}
	tail := host.classes[len(host.classes)-len(s.classes):]
	return slices.EqualFunc(s.classes, tail, func(a, b class) bool {
		return a.weight.Cmp(b.weight) == 0 && slices.EqualFunc(s.taps, host.taps, func(x, y *tap) bool {
			return x.feed == y.feed && x.labels[a.face] == y.labels[b.face]
		})
	})
}

// dice returns the number of dice that the dealer of s deals.
func (s *source) dice() int {
	n := s.view.most
	for _, guest := range s.guests {
		n = addCounts(n, guest.view.most)
	}
	return n
}

// dealerStates returns the number of states of the dealer of s.
func (s *source) dealerStates() int {
	if s.view.kind == kindFixed || len(s.classes) == 1 {
		return 1
	}
	if o := s.occupancy(); o != nil {
		return o.radix
	}
	return addCounts(s.dice(), 1)
}
