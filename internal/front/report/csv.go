package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

// writeCSV prints a record for each outcome, with the names that JSON gives its
// fields. In a cumulative view the chance is named after the view.
func writeCSV(out sink, results []Result, opts Options) error {
	if opts.View == Summary {
		writeCSVSummary(out, results)
		return nil
	}
	chance := "p"
	if opts.View.cumulative() {
		chance += "_" + strings.ReplaceAll(opts.View.String(), "-", "_")
	}
	out.print("label,value,text," + chance + ",weight,denominator," + csvMethodHeading)
	for _, r := range results {
		s := newStream(r.Odds, opts)
		start := append(appendCSVText(nil, oneLine(r.Label())), ',')
		end := appendCSVMethod([]byte(","+s.den.String()+","), r.Odds)
		err := s.write(out, func(buf []byte, o outcome) []byte {
			text, weight := r.Odds.Text(o.value), cmp.Or(o.running, o.weight)
			if buf = append(buf, start...); o.value.Kind() == runtime.KindNumber {
				buf = appendJSONValue(buf, o.value)
			} else {
				buf = appendCSVText(buf, text)
			}
			buf = appendCSVValue(append(buf, ','), o.value, text)
			buf = appendFloat(append(buf, ','), nearest(weight, s.den))
			return append(s.digits.Append(append(buf, ','), weight), end...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

const csvMethodHeading = "method,remaining,margin\n"

// appendCSVMethod appends the fields that end every record of odds.
func appendCSVMethod(buf []byte, odds *runtime.Odds) []byte {
	remaining := odds.Remaining()
	estimate, _ := odds.Estimate()
	buf = appendFloat(append(buf, odds.Method().String()+","...), nearest(remaining.Num(), remaining.Denom()))
	return append(appendFloat(append(buf, ','), estimate.Margin), '\n')
}

// writeCSVSummary prints a record for each result and each member of a tuple.
func writeCSVSummary(out sink, results []Result) {
	out.print("label,mean,sd,min,q1,median,q3,max,mode,modes," + csvMethodHeading)
	for _, r := range results {
		s := newSeries(r)
		out.print(string(appendCSVSummary(nil, s)))
		for _, member := range s.members(s.memberNames()) {
			member.label.base += " of " + s.label.base
			out.print(string(appendCSVSummary(nil, member)))
		}
	}
}

// appendCSVSummary gives a condition its chance as its mean, as the language does.
// The mode is the first of the likeliest outcomes, and modes is how many there are.
func appendCSVSummary(buf []byte, s *series) []byte {
	buf = append(appendCSVText(buf, s.label.String()), ',')
	if len(s.values) == 0 {
		return appendCSVMethod(append(buf, ",,,,,,,,0,"...), s.odds)
	}
	sp := s.spread()
	mode := appendCSVText(nil, s.odds.Text(sp.modes[0]))
	if d, ok := s.dist(); ok {
		buf = append(appendJSONValue(buf, runtime.Rat(d.Mean())), ',')
		buf = append(appendFloat(buf, d.StdDev()), ',')
		for _, v := range []runtime.Value{s.values[0], sp.quartiles[0], sp.quartiles[1], sp.quartiles[2], s.values[len(s.values)-1]} {
			buf = append(appendJSONValue(buf, v), ',')
		}
		mode = appendJSONValue(nil, sp.modes[0])
	} else {
		if s.shape == shapeBoolean {
			buf = appendFloat(buf, nearest(s.weightOf(runtime.Bool(true)), s.den))
		}
		buf = append(buf, ",,,,,,,"...)
	}
	buf = append(append(buf, mode...), ","+strconv.Itoa(len(sp.modes))+","...)
	return appendCSVMethod(buf, s.odds)
}

// appendCSVRun appends a run as one record, after one of its labels if asked.
func appendCSVRun(buf []byte, outputs []runtime.Output, heading bool) []byte {
	if heading {
		for _, output := range outputs {
			buf = append(appendCSVText(buf, oneLine(output.Label)), ',')
		}
		buf = endRecord(buf)
	}
	for _, output := range outputs {
		buf = append(appendCSVValue(buf, output.Value, output.Text()), ',')
	}
	return endRecord(buf)
}

// endRecord turns the comma after the last field into a line end.
func endRecord(buf []byte) []byte { return append(buf[:max(len(buf)-1, 0)], '\n') }

// appendCSVValue appends the text of v as a field. A number keeps its sign.
func appendCSVValue(buf []byte, v runtime.Value, text string) []byte {
	if v.Kind() == runtime.KindNumber {
		return append(buf, text...)
	}
	return appendCSVText(buf, text)
}

// appendCSVText appends a field, after an apostrophe if a spreadsheet would take
// it for a formula. Some spreadsheets split at semicolons, so those are quoted too.
func appendCSVText(buf []byte, text string) []byte {
	text = display.Printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		text = "'" + text
	}
	if text == "" || strings.ContainsAny(text, `",;`) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(buf, text...)
}
