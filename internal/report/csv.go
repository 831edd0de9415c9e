package report

import (
	"strings"

	"github.com/dice/dice/runtime"
)

// appendCSVRun appends a run as one record, after one of its labels if asked.
func appendCSVRun(buf []byte, outputs []runtime.Output, heading bool) []byte {
	if heading {
		for _, output := range outputs {
			buf = append(appendCSVText(buf, output.Label), ',')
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
	text = printable(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@＝＋－＠") == 0 {
		text = "'" + text
	}
	if text == "" || strings.ContainsAny(text, `",;`) {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(buf, text...)
}
