package report

import (
	"bufio"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"

	"github.com/dice/dice/runtime"
)

// writeJSON prints one object, with a line for each outcome.
func writeJSON(out *bufio.Writer, results []Result, opts Options) error {
	out.WriteString(`{"results": [`)
	for i, r := range results {
		if i > 0 {
			out.WriteString(", ")
		}
		out.Write(appendJSONHead(out.AvailableBuffer(), r))
		den := r.Odds.Denominator()
		for i := range r.Odds.Len() {
			v, w := r.Odds.Outcome(i)
			buf := out.AvailableBuffer()
			if i > 0 {
				buf = append(buf, ',')
			}
			value, _ := v.MarshalJSON()
			buf = appendSafeJSON(append(buf, "\n    {\"value\": "...), value)
			buf = appendJSONString(append(buf, `, "text": `...), r.Odds.Text(v))
			buf = w.Append(append(buf, `, "weight": "`...), 10)
			buf = appendFloat(append(buf, `", "p": `...), nearest(w, den))
			out.Write(append(buf, '}'))
		}
		out.WriteString("\n  ]\n}")
	}
	_, err := out.WriteString("]}\n")
	return err
}

func appendJSONHead(buf []byte, r Result) []byte {
	exact := func(name string, x *big.Rat) { buf = append(buf, `"`+name+`": "`+x.RatString()+`", `...) }
	buf = appendJSONString(append(buf, "{\n  \"label\": "...), r.Label)
	buf = append(buf, `, "method": "`+r.Odds.Method().String()+`", "denominator": "`+r.Odds.Denominator().String()+`", `...)
	exact("remaining", r.Odds.Remaining())
	if d, ok := r.Odds.Dist(); ok {
		exact("mean", d.Mean())
		exact("variance", d.Variance())
		exact("min", d.Min())
		exact("max", d.Max())
		buf = append(appendFloat(append(buf, `"sd": `...), d.StdDev()), ", "...)
	}
	if e, ok := r.Odds.Estimate(); ok {
		buf = fmt.Appendf(buf, `"samples": %d, "seed": %d, "margin": %s, "reason": %s, `, e.Samples, e.Seed, appendFloat(nil, e.Margin), appendJSONString(nil, e.Reason))
	}
	return append(buf, "\n  \"outcomes\": ["...)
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
	if isUnsafe(r) {
		return fmt.Appendf(buf, `\u%04x`, r)
	}
	return utf8.AppendRune(buf, r)
}

var _ runtime.Value
