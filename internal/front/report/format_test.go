package report

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dice/dice/internal/core/display"
	"github.com/dice/dice/runtime"
)

var markupElements = strings.Fields("html head meta title style body h1 h2 section div table thead tbody tfoot tr th td p svg rect path text circle polyline")

// markupText checks that a picture or a page is well formed and has only the
// elements that reports use, and returns its text.
func markupText(t *testing.T, markup string, format Format) string {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(markup))
	if format == HTML {
		decoder.Strict, decoder.AutoClose = false, []string{"meta"}
	}
	var text strings.Builder
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%v in\n%s", err, markup)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if !slices.Contains(markupElements, token.Name.Local) || slices.ContainsFunc(token.Attr, func(a xml.Attr) bool {
				return strings.HasPrefix(a.Name.Local, "on") || strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")
			}) {
				t.Fatalf("unexpected %v in\n%s", token, markup)
			}
		}
	}
}

func records(t *testing.T, text string) [][]string {
	t.Helper()
	all, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return all
}

func TestEveryLayoutIsWellFormed(t *testing.T) {
	for _, program := range awkward {
		results := oddsOf(t, program, nil)
		for _, view := range Views() {
			as := func(format Format) string { return printed(t, results, Options{Format: format, View: view}) }
			markupText(t, as(SVG), SVG)
			markupText(t, as(HTML), HTML)
			records(t, as(CSV))
			if as(Markdown); !json.Valid([]byte(as(JSON))) {
				t.Errorf("%s: bad JSON", program)
			}
		}
	}
}

var hostile = []string{
	`<script>alert(1)</script>`, `" onload="x`, `&lt;]]><!--`, `=1+1`, ` @SUM(A1)`, `-2+3`, `a;=1`, `a|b *c* [d](e) http://f`, `%s %d`,
	"\x1b[2Jclear", "a\tb\r\nc", "\u202eevil\u009b\x00\x7f\uffff",
}

func TestHostileTextStaysText(t *testing.T) {
	program := runtime.MustCompile(`
		show x: d{x, "plain"}; show x: d6; show "{x}2": d8; show x: d2 > 1; show x: x; show x: (a: x, b: d2)
		for v in (x, "other") { show d4 > 1 }`, "x")
	for _, text := range hostile {
		inputs := runtime.Map{"x": runtime.Text(text)}
		odds, err := program.Odds(t.Context(), inputs, nil)
		if err != nil {
			t.Fatal(err)
		}
		run, err := runtime.NewRoller(1).Roll(t.Context(), program, inputs)
		if err != nil {
			t.Fatal(err)
		}
		for format := range HTML + 1 {
			opts := Options{Format: format, Title: text, Width: 200}
			checkHostile(t, text, format, printed(t, Results(odds), opts))
			if format <= CSV {
				var out strings.Builder
				if err := WriteRoll(&out, run, opts); err != nil {
					t.Fatal(err)
				}
				checkHostile(t, text, format, out.String())
			}
		}
	}
}

func checkHostile(t *testing.T, text string, format Format, out string) {
	t.Helper()
	ok := !strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && display.IsUnsafe(r) })
	switch format {
	case Text:
		ok = ok && strings.Contains(out, display.Printable(text))
	case JSON:
		var got struct{ Results []struct{ Label string } }
		ok = ok && json.Unmarshal([]byte(out), &got) == nil && got.Results[0].Label == text
	case CSV:
		for _, field := range slices.Concat(records(t, out)...) {
			ok = ok && strings.IndexAny(strings.TrimSpace(field), "=+-@") != 0
		}
	case Markdown:
		for _, markup := range []string{"<s", "a|b", "*c*", "[d]", "p://", "&l"} {
			ok = ok && !strings.Contains(strings.ReplaceAll(out, `\`+markup, ""), markup)
		}
	case SVG, HTML:
		ok = ok && strings.Contains(markupText(t, out, format), display.Printable(text))
	}
	if !ok {
		t.Errorf("%q as %v:\n%s", text, format, out)
	}
}

func TestStreamsGiveEveryOutcomeOnAnyNumberOfWorkers(t *testing.T) {
	results := oddsOf(t, "400d6", nil)
	odds := results[0].Odds
	d, _ := odds.Dist()
	for _, view := range []View{Exactly, AtLeast, AtMost} {
		text := printed(t, results, Options{Format: CSV, View: view})
		rows := records(t, text)[1:]
		if len(rows) != odds.Len() || len(text) < 4*chunkBytes {
			t.Fatalf("%v: %d rows in %d bytes", view, len(rows), len(text))
		}
		for _, row := range rows {
			want := d.PDF(rat(row[1]))
			switch view {
			case AtLeast:
				want = d.CCDF(rat(row[1]))
			case AtMost:
				want = d.CDF(rat(row[1]))
			default:
			}
			p, _ := want.Float64()
			if rat(row[4]+"/"+row[5]).Cmp(want) != 0 || row[3] != strconv.FormatFloat(p, 'g', -1, 64) {
				t.Fatalf("%v: wrong row for %s", view, row[1])
			}
		}
		for _, format := range []Format{JSON, CSV} {
			one := printed(t, results, Options{Format: format, View: view})
			if printed(t, results, Options{Format: format, View: view, Workers: 3}) != one {
				t.Errorf("%v as %v differs with three workers", view, format)
			}
		}
	}
}

type failingWriter struct{ writes, failAt int }

func (f *failingWriter) Write(p []byte) (int, error) {
	if f.writes++; f.writes >= f.failAt {
		return 0, io.ErrClosedPipe
	}
	return len(p), nil
}

func TestAStreamStopsAtTheFirstFailure(t *testing.T) {
	results := oddsOf(t, "500d6", nil)
	for failAt := 1; failAt < 6; failAt++ {
		w := &failingWriter{failAt: failAt}
		if err := WriteOdds(t.Context(), w, results, Options{Format: JSON, Workers: 3}); !errors.Is(err, io.ErrClosedPipe) || w.writes != failAt {
			t.Errorf("failing at write %d: %v after %d", failAt, err, w.writes)
		}
	}
}

func TestJSONFields(t *testing.T) {
	var got, want any
	text := printed(t, oddsOf(t, `d2/2; (a: "x", b: true)`, nil), Options{Format: JSON})
	err := errors.Join(json.Unmarshal([]byte(text), &got), json.Unmarshal([]byte(`{"results": [
		{"label": "d2/2", "method": "exact", "denominator": "2", "remaining": "0",
		 "mean": "3/4", "variance": "1/16", "sd": 0.25, "min": "1/2", "max": "1",
		 "outcomes": [{"value": 0.5, "text": "1/2", "weight": "1", "p": 0.5}, {"value": 1, "text": "1", "weight": "1", "p": 0.5}]},
		{"label": "(a: \"x\", b: true)", "method": "exact", "denominator": "1", "remaining": "0",
		 "outcomes": [{"value": {"a": "x", "b": true}, "text": "(a: x, b: true)", "weight": "1", "p": 1}]}]}`), &want))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestChartsShowTheExactFractionOnHover(t *testing.T) {
	if chart := tablesOf(t, oddsOf(t, "2d6; d12", nil), Options{})[0].Chart(); !strings.Contains(chart, "<title>value 7\n2d6: 16.67%, 6/36\nd12: 8.33%, 1/12</title>") {
		t.Error(chart)
	}
}
