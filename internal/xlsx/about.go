package xlsx

import (
	"errors"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"rollcall/service/table"
)

const (
	aboutSheet = "about"
	// aboutWidth is that of the column of values, and mostInRow as many characters as its tallest row shows.
	aboutWidth = 100
	mostInRow  = 1500
)

// addAbout adds the second sheet. A long value, as a query may be, goes on in the rows below its label.
// The sheet is not streamed, since excelize would pack two streams in either order.
func addAbout(file *excelize.File, about table.Table) error {
	if _, err := file.NewSheet(aboutSheet); err != nil {
		return err
	}
	wrapped, err := file.NewStyle(&excelize.Style{NumFmt: asText, Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}})
	if err != nil {
		return err
	}
	line := 0
	for _, row := range about.Rows {
		label := row[0].String()
		for part := range slices.Chunk([]rune(row[1].String()), mostInRow) {
			line++
			if err := file.SetSheetRow(aboutSheet, "A"+strconv.Itoa(line), &[]string{escape(label), escape(string(part))}); err != nil {
				return err
			}
			label = ""
		}
	}
	last := "B" + strconv.Itoa(max(line, 1))
	return errors.Join(
		file.SetSheetDimension(aboutSheet, "A1:"+last),
		file.SetCellStyle(aboutSheet, "A1", last, wrapped),
		file.SetColWidth(aboutSheet, "A", "A", 20),
		file.SetColWidth(aboutSheet, "B", "B", aboutWidth))
}
