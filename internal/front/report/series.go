package report

import (
	"context"
	"math/big"
	"slices"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

// A series is one distribution to lay out: a result, or one member of its tuples.
type series struct {
	*source
	label         label
	shape         shape
	isChance      chanceTest
	outlined      bool  // an overview has its chance, mean or value
	size          int   // the number of outcomes
	bytes, widest int64 // of the outcomes that it keeps, and of the largest

	// These are nil once it has been condensed. So are the odds of a member.
	odds    *runtime.Odds
	values  []runtime.Value
	weights func(i int) *big.Int

	// These are filled in on first use.
	statistics     *statistics
	spread         *spread
	members        []*series
	hasMoreMembers bool
}

// A source is what the members of a result share with it.
type source struct {
	ctx       context.Context
	fullLabel string
	method    runtime.Method
	estimate  runtime.Estimate
	nearBest  bool
	// Estimated odds count as Exact if they are shown as a tally, or no roll can change them.
	tally, certain bool
	// figure writes the outcomes, if they are a chance, mean or variance that could only
	// be approximated.
	figure func(runtime.Value) string
	// The weights add up to mass, and the paths that were not followed to rest.
	den, mass, rest *big.Int

	denText string // filled in on first use
	credit  int64  // until the next look at the context
}

// A shape is a kind of distribution. Those of one shape can share a table.
type shape uint8

const (
	shapeOther   shape = iota // tuples, or many texts
	shapeLone                 // one certain value
	shapeBoolean              // true and false
	shapeNumeric              // numbers
	shapeFew                  // a few texts, perhaps among numbers
)

// fewOutcomes is as many as can each have a column.
const fewOutcomes = 8

func (l layout) newSeries(r Result) *series {
	s := &series{label: newLabel(r), odds: r.Odds, size: r.Odds.Len(), values: make([]runtime.Value, 0, r.Odds.Len())}
	s.source = &source{ctx: l.ctx, fullLabel: r.Label(), method: r.Odds.Method(), den: r.Odds.Denominator(), mass: new(big.Int)}
	s.estimate, _ = r.Odds.Estimate()
	s.nearBest = r.Odds.NearBest()
	if r.Odds.Text(runtime.Value{}) != (runtime.Value{}).String() {
		s.figure = r.Odds.Text
	}
	if s.estimated() && !s.isFigure() && l.Format != JSON && l.Format != CSV && (r.Tally || isCertain(r.Odds) && !s.nearBest) {
		s.tally, s.certain, s.method = r.Tally, !r.Tally, runtime.Exact
	}
	s.isChance = func(member ...int) bool { return s.odds != nil && oddsAreChances(s.odds, member...) }
	s.weights = func(i int) *big.Int {
		_, w := r.Odds.Outcome(i)
		return w
	}
	for v, w := range r.Odds.All() {
		s.poll()
		bytes := outcomeBytes(v, w)
		s.values, s.bytes, s.widest = append(s.values, v), s.bytes+bytes, max(s.widest, bytes)
		s.mass.Add(s.mass, w)
	}
	s.rest, s.shape = new(big.Int).Sub(s.den, s.mass), s.findShape()
	if s.exact() { // the empty die of AnyDice has no outcome, and leaves nothing out
		s.rest.SetInt64(0)
	}
	return s
}

// isCertain reports whether estimated odds are of a number that no roll can change.
func isCertain(odds *runtime.Odds) bool {
	margin, settled := meanMarginOf(odds)
	return odds.Len() == 1 && settled && margin.Sign() == 0
}

// poll halts if the context has ended. Every pass over the outcomes calls it, most of
// them through weight.
func (s *series) poll() {
	if s.credit -= int64(len(s.den.Bits())) + max(s.widest, 64); s.credit < 0 {
		s.credit = pollBytes
		check(s.ctx.Err())
	}
}

// pollBytes of outcomes pass between looks at the context, which are slow in a browser.
const pollBytes = 64 << 10

// weight returns that of outcome i, which may not be changed.
func (s *series) weight(i int) *big.Int {
	s.poll()
	return s.weights(i)
}

func (s *series) findShape() shape {
	if len(s.values) == 0 {
		return shapeOther
	}
	switch first, last := s.values[0].Kind(), s.values[len(s.values)-1].Kind(); {
	case first == runtime.KindBool && last == runtime.KindBool:
		return shapeBoolean
	case len(s.values) == 1 && (s.exact() || s.isFigure()):
		return shapeLone
	case last == runtime.KindNumber:
		return shapeNumeric
	case last != runtime.KindTuple && len(s.values) <= fewOutcomes:
		return shapeFew
	default:
		return shapeOther
	}
}

func (s *series) exact() bool     { return s.method == runtime.Exact }
func (s *series) truncated() bool { return s.method == runtime.Truncated }
func (s *series) estimated() bool { return s.method == runtime.Estimated }
func (s *series) isFigure() bool  { return s.figure != nil }

// rawText returns an outcome as it prints, and text as it is safe to.
func (s *series) rawText(v runtime.Value) string {
	if s.isFigure() {
		return s.figure(v)
	}
	return v.String()
}

func (s *series) text(v runtime.Value) string { return display.Printable(s.rawText(v)) }

func (s *series) denominator() string {
	if s.denText == "" {
		s.denText = s.den.String()
	}
	return s.denText
}

// weightOf returns the weight of v, among a few outcomes.
func (s *series) weightOf(v runtime.Value) *big.Int {
	if i := slices.IndexFunc(s.values, v.Equal); i >= 0 {
		return s.weight(i)
	}
	return new(big.Int)
}
