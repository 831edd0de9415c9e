package report

import (
	"fmt"
	"testing"
)

func TestLinesGiveNoChanceToImpossibleOutcomes(t *testing.T) {
	for _, c := range []struct {
		program string
		view    View
		want    string // the first series' stretches, as outcome:percent
	}{
		{"d{0, 0, 4, 5}; d{0, 4}", Exactly, "0:50 | 4:25 5:25"},
		{"d{0, 0, 4, 5}; d{0, 4}", AtLeast, "0:100 1:50 4:50 5:25"},
		{"d{0, 0, 4, 5}; d{0, 4}", AtMost, "0:50 3:50 4:75 5:100"},
		{"d{1, 3}; d4", Exactly, "1:50 | 3:50"},
		{"2 * d2; 2 * d3", Exactly, "2:50 | 4:50"},
		{"d{1, 2, 3, 6}/2; d2/2", Exactly, "0.5:25 1:25 1.5:25 | 3:25"},
		{"d{0..99, 1900..1999}; d{0..99, 1900..1999}", Exactly, "25:25 75:25 | 1925:25 1975:25"},
	} {
		table := tablesOf(t, oddsOf(t, c.program, nil), Options{View: c.view})[0]
		rows := make([]int, len(table.Rows))
		for i := range rows {
			rows[i] = i
		}
		drawn := chart{Table: table, xs: table.places()}
		got := joinEach(drawn.stretches(rows, 1, drawn.unit()), func(stretch []point) string {
			return joinEach(stretch, func(p point) string { return fmt.Sprintf("%g:%.0f", p.x, 100*p.y) }, " ")
		}, " | ")
		if got != c.want {
			t.Errorf("%s, %v: got %s, want %s", c.program, c.view, got, c.want)
		}
	}
}
