package report

import (
	"math"
	"strconv"
)

// A scale maps the numbers from low to high onto a stretch of a canvas.
type scale struct {
	low, high  float64
	start, end float64
	step       float64 // between ticks
	percent    bool
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// bounds returns the least and the greatest of the numbers that are finite.
func bounds(numbers []float64) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, x := range numbers {
		if isFinite(x) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// plottable reports whether floats can tell places between low and high apart.
func plottable(low, high float64) bool {
	return isFinite(high-low) && high-low > 1e-300 && high-low > 1e-9*max(-low, high)
}

// valueScale covers low to high, widened to end on ticks.
func valueScale(low, high, start, end float64, percent bool) scale {
	step := niceStep((high - low) / 7)
	const fuzz = 1e-9
	return scale{math.Floor(low/step+fuzz) * step, math.Ceil(high/step-fuzz) * step, start, end, step, percent}
}

func (s scale) at(x float64) float64 { return s.start + (x-s.low)/(s.high-s.low)*(s.end-s.start) }

func (s scale) ticks() (ticks []float64) {
	const fuzz = 1e-6
	for n := math.Ceil(s.low/s.step - fuzz); n <= s.high/s.step+fuzz; n++ {
		ticks = append(ticks, n*s.step)
	}
	return ticks
}

// label writes a tick, with just the digits that tell it from the next.
func (s scale) label(x float64) string {
	step, unit := s.step, ""
	if s.percent {
		x, step, unit = 100*x, 100*step, "%"
	}
	magnitude := func(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)) + 1e-9)) }
	switch {
	case x == 0:
		return "0" + unit
	case math.Abs(x) >= 1e9 || step < 1e-6:
		return strconv.FormatFloat(x, 'e', max(magnitude(x)-magnitude(step), 0), 64) + unit
	default:
		return strconv.FormatFloat(x, 'f', max(-magnitude(step), 0), 64) + unit
	}
}
