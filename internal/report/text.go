package report

import "bufio"

func writeText(out *bufio.Writer, tables []Table, opts Options) {
	for _, t := range tables {
		out.WriteString(t.Title + "\n")
		for _, row := range t.Rows {
			out.WriteString(row[0].Text + "  " + row[1].Text + "\n")
		}
	}
}
