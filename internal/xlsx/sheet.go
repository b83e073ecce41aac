package xlsx

import (
	"errors"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"rollcall/service/amount"
	"rollcall/service/table"
)

// sheet is a header, and a function that gives add each row in turn.
type sheet struct {
	name    string
	columns []string
	widths  []int
	rows    func(add func(...table.Cell) error) error
}

func (s sheet) addTo(file *excelize.File) error {
	styles, err := newStyles(file)
	if err != nil {
		return err
	}
	stream, err := s.open(file)
	if err != nil {
		return err
	}
	values := make([]any, len(s.columns))
	for i, column := range s.columns {
		if values[i], err = textCell(column, styles.header); err != nil {
			return err
		}
	}
	if err := stream.SetRow("A1", values); err != nil {
		return err
	}
	line := 1
	err = s.rows(func(cells ...table.Cell) (err error) {
		for i, cell := range cells {
			if values[i], err = styles.cell(cell); err != nil {
				return err
			}
		}
		line++
		return stream.SetRow("A"+strconv.Itoa(line), values)
	})
	if err != nil {
		return err
	}
	return stream.Flush()
}

// open sets all that a sheet says before and after its rows.
func (s sheet) open(file *excelize.File) (*excelize.StreamWriter, error) {
	err := errors.Join(
		// A new sheet says that it has one cell, and some readers believe it.
		file.SetSheetDimension(s.name, ""),
		// Excel would flag every id, and offer to turn it into a number.
		file.AddIgnoredErrors(s.name, "A1:XFD1048576", excelize.IgnoredErrorsNumberStoredAsText))
	if err != nil {
		return nil, err
	}
	stream, err := file.NewStreamWriter(s.name)
	if err != nil {
		return nil, err
	}
	const margin = 2
	for i, width := range s.widths {
		if err := stream.SetColWidth(i+1, i+1, float64(min(width, widest)+margin)); err != nil {
			return nil, err
		}
	}
	return stream, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

// styles is the ids of the styles in a workbook.
type styles struct{ header, text, count, rate, fraction int }

// These are Excel's own numbers for the formats @ and #,##0.
const asText, withSeparators = 49, 3

func newStyles(file *excelize.File) (s styles, err error) {
	add := func(style excelize.Style) int {
		id, failure := file.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	s.header, s.text = add(excelize.Style{NumFmt: asText, Font: &excelize.Font{Bold: true}}), add(excelize.Style{NumFmt: asText})
	s.count, s.rate = add(excelize.Style{NumFmt: withSeparators}), add(excelize.Style{CustomNumFmt: new("0.0%")})
	s.fraction = add(excelize.Style{CustomNumFmt: new("#,##0.0#####")})
	return s, err
}

// largestExact is the largest whole number of which Excel keeps every digit.
const largestExact = 999_999_999_999_999

// cell has no value for what is not known.
func (s styles) cell(c table.Cell) (excelize.Cell, error) {
	if fraction, ok := c.Fraction(); ok {
		return excelize.Cell{StyleID: s.rate, Value: fraction}, nil
	}
	if digits, ok := c.Digits(); ok {
		return s.decimal(digits)
	}
	switch n, whole := c.Whole(); {
	case whole && max(n, -n) > largestExact:
		return textCell(strconv.FormatInt(n, 10), s.text)
	case whole:
		return excelize.Cell{StyleID: s.count, Value: n}, nil
	case c == table.Cell{} || c.String() == "":
		return excelize.Cell{}, nil
	}
	return textCell(c.String(), s.text)
}

// keptDigits is how many significant digits of a number Excel keeps.
const keptDigits = 15

// decimal gives a sum as text if Excel would change one of its digits. A quotient, which has more places, is rounded anyway.
func (s styles) decimal(digits string) (excelize.Cell, error) {
	whole, fraction, _ := strings.Cut(digits, ".")
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil || len(fraction) <= amount.Places && len(strings.TrimLeft(whole+fraction, "-0")) > keptDigits:
		return textCell(digits, s.text)
	case fraction == "":
		return excelize.Cell{StyleID: s.count, Value: number}, nil
	}
	return excelize.Cell{StyleID: s.fraction, Value: number}, nil
}
