package xlsx

import (
	"errors"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"rollcall/service/message"
	"rollcall/service/table"
)

// AboutName is what the second sheet is called, for the caller to word.
var AboutName = message.Sense("name of a sheet", "about")

const (
	// aboutWidth is that of the column of values, and mostInRow as many characters as its tallest row shows.
	aboutWidth = 100
	mostInRow  = 1500
)

// addAbout adds the second sheet. A long value, as a query may be, goes on in the rows below its label.
// The sheet is not streamed, since excelize would pack two streams in either order.
func addAbout(file *excelize.File, name string, about table.Table) error {
	if _, err := file.NewSheet(name); err != nil {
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
			if err := file.SetSheetRow(name, "A"+strconv.Itoa(line), &[]string{escape(label), escape(string(part))}); err != nil {
				return err
			}
			label = ""
		}
	}
	last := "B" + strconv.Itoa(max(line, 1))
	return errors.Join(
		file.SetSheetDimension(name, "A1:"+last),
		file.SetCellStyle(name, "A1", last, wrapped),
		file.SetColWidth(name, "A", "A", 20),
		file.SetColWidth(name, "B", "B", aboutWidth))
}
