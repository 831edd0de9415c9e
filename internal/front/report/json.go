package report

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

// writeJSON prints one object, with a line for each outcome.
func writeJSON(out sink, results []Result, opts Options) error {
	out.print(`{"results": [`)
	for i, r := range results {
		if i > 0 {
			out.print(", ")
		}
		s := newStream(r.Odds, opts)
		out.print(string(appendJSONHead(nil, r, s)))
		if err := s.write(out, s.appendJSON); err != nil {
			return err
		}
		out.print("\n  ]\n}")
	}
	out.print("]}\n")
	return nil
}

func appendJSONHead(buf []byte, r Result, s *stream) []byte {
	field := func(name string, json []byte) { buf = append(append(buf, `, "`+name+`": `...), json...) }
	text := func(name, text string) { field(name, appendJSONString(nil, text)) }
	buf = appendJSONString(append(buf, "{\n  \"label\": "...), r.Label())
	text("method", r.Odds.Method().String())
	text("denominator", s.den.String())
	text("remaining", r.Odds.Remaining().RatString())
	if d, ok := r.Odds.Dist(); ok {
		text("mean", d.Mean().RatString())
		text("variance", d.Variance().RatString())
		field("sd", appendFloat(nil, d.StdDev()))
		text("min", d.Min().RatString())
		text("max", d.Max().RatString())
		if s.opts.View == Summary {
			sp := newSeries(r).spread()
			field("quartiles", jsonTexts(sp.quartiles[:]))
			field("modes", jsonTexts(sp.modes))
		}
	}
	if e, ok := r.Odds.Estimate(); ok {
		field("samples", strconv.AppendInt(nil, int64(e.Samples), 10))
		field("seed", strconv.AppendUint(nil, e.Seed, 10))
		field("margin", appendFloat(nil, e.Margin))
		text("reason", e.Reason)
	}
	return append(buf, ",\n  \"outcomes\": ["...)
}

func jsonTexts(numbers []runtime.Value) []byte {
	return []byte(`["` + joinEach(numbers, runtime.Value.String, `", "`) + `"]`)
}

func (s *stream) appendJSON(buf []byte, o outcome) []byte {
	if o.index > 0 {
		buf = append(buf, ',')
	}
	buf = appendJSONValue(append(buf, "\n    {\"value\": "...), o.value)
	buf = appendJSONString(append(buf, `, "text": `...), s.odds.Text(o.value))
	buf = s.appendJSONChance(append(buf, ", "...), o.weight)
	if o.running != nil {
		name := `, "at_least": {`
		if s.opts.View == AtMost {
			name = `, "at_most": {`
		}
		buf = append(s.appendJSONChance(append(buf, name...), o.running), '}')
	}
	return append(buf, '}')
}

func (s *stream) appendJSONChance(buf []byte, weight *big.Int) []byte {
	buf = s.digits.Append(append(buf, `"weight": "`...), weight)
	return appendFloat(append(buf, `", "p": `...), nearest(weight, s.den))
}

func appendJSONValue(buf []byte, v runtime.Value) []byte {
	if n, ok := v.Int(); ok {
		return strconv.AppendInt(buf, int64(n), 10)
	}
	json, _ := v.MarshalJSON() // which cannot fail
	return appendSafeJSON(buf, json)
}

// appendFloat appends the shortest form of f. JSON has no infinity, so that is
// the largest float.
func appendFloat(buf []byte, f float64) []byte {
	return strconv.AppendFloat(buf, max(-math.MaxFloat64, min(f, math.MaxFloat64)), 'g', -1, 64)
}

func appendJSONString(buf []byte, s string) []byte {
	buf = append(buf, '"')
	for _, r := range s {
		if r == '"' || r == '\\' {
			buf = append(buf, '\\')
		}
		buf = appendJSONRune(buf, r)
	}
	return append(buf, '"')
}

// appendSafeJSON appends compact JSON, escaping what JSON allows and a terminal
// should not be sent.
func appendSafeJSON(buf, json []byte) []byte {
	for _, r := range string(json) {
		buf = appendJSONRune(buf, r)
	}
	return buf
}

func appendJSONRune(buf []byte, r rune) []byte {
	if display.IsUnsafe(r) {
		return fmt.Appendf(buf, `\u%04x`, r)
	}
	return utf8.AppendRune(buf, r)
}
