package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"rollcall/service/table"
)

// writeTable aligns columns by their width on a screen, where a Chinese
// character takes two places. Columns of numbers go to the right.
func writeTable(w io.Writer, t table.Table) error {
	lines := make([][]string, 1+len(t.Rows))
	widths := make([]int, len(t.Columns))
	alignLeft := make([]bool, len(t.Columns))
	put := func(line, column int, text string) {
		text = printable(text)
		lines[line] = append(lines[line], text)
		widths[column] = max(widths[column], uniseg.StringWidth(text))
	}
	for column, header := range t.Columns {
		put(0, column, header)
		alignLeft[column] = len(t.Rows) == 0
	}
	for line, cells := range t.Rows {
		for column, cell := range cells {
			put(1+line, column, cell.String())
			alignLeft[column] = alignLeft[column] || !cell.Numeric() && cell != (table.Cell{}) && cell.String() != ""
		}
	}
	out := bufio.NewWriter(w)
	for _, cells := range lines {
		for column, text := range cells {
			padding := strings.Repeat(" ", widths[column]-uniseg.StringWidth(text))
			if alignLeft[column] {
				cells[column] = text + padding
			} else {
				cells[column] = padding + text
			}
		}
		_, _ = fmt.Fprintln(out, strings.TrimRight(strings.Join(cells, "  "), " ")) // Flush reports an error
	}
	return out.Flush()
}
