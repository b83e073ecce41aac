package importer

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// rows is the source for a sheet. A row's line is its number in the sheet.
func (b *workbook) rows(sheet string, summary *Summary) (source, error) {
	part, err := b.openSheet(sheet)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	values, err := b.file.Rows(sheet)
	if err != nil {
		return nil, damagedWorkbook(errors.Join(err, part.Close()))
	}
	b.closers = append(b.closers, part, values)
	kinds := &cellKinds{decoder: xml.NewDecoder(part)}
	reached, noted := 0, false
	return func() (row, error) {
		for {
			if err := kinds.nextRow(); errors.Is(err, io.EOF) {
				return row{}, io.EOF
			} else if err != nil {
				return row{}, damagedWorkbook(err)
			}
			if kinds.line <= reached || kinds.line > excelize.TotalRows {
				return row{}, damagedWorkbook(fmt.Errorf("row %d is out of place", kinds.line))
			}
			r := row{line: kinds.line}
			for ; reached < r.line && err == nil; reached++ {
				values.Next()
				r.cells, err = values.Columns()
			}
			if err != nil {
				return row{}, damagedWorkbook(err)
			}
			b.spell(&r, kinds.cells)
			if r.width() == 0 && r.unusable == nil {
				continue
			}
			if !noted && values.GetRowOpts().Hidden {
				noted = true
				summary.note("Rows that are hidden or filtered out were read too, first on line %d.", r.line)
			}
			return r, nil
		}
	}, nil
}

// spell turns raw values into the text that a careful export would have.
func (b *workbook) spell(r *row, kinds []cellKind) {
	for _, kind := range kinds {
		if kind.column >= len(r.cells) {
			continue
		}
		cell := trim(r.cells[kind.column])
		switch {
		case cell == "" && kind.formula && (!kind.saved || kind.typ != "str"):
			r.unusable = append(r.unusable, cellFlaw{kind.column, "the formula has no saved result; open the workbook in a spreadsheet and save it"})
		case kind.typ == "b" && cell != "":
			cell = strings.ToUpper(strconv.FormatBool(cell != "0"))
		case kind.typ == "" || kind.typ == "n":
			cell = spellNumber(cell, b.format(kind.style), b.from1904)
		}
		r.cells[kind.column] = cell
	}
}

// openSheet finds a sheet's XML in the archive.
func (b *workbook) openSheet(name string) (io.ReadCloser, error) {
	open := func(ending string) (io.ReadCloser, error) {
		at := slices.IndexFunc(b.archive.File, func(part *zip.File) bool { return strings.HasSuffix(partName(part.Name), partName(ending)) })
		if at < 0 {
			return nil, fmt.Errorf("it has no part %q", ending)
		}
		return b.archive.File[at].Open()
	}
	part, err := open("xl/_rels/workbook.xml.rels")
	if err != nil {
		return nil, err
	}
	defer part.Close()
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	if err := xml.NewDecoder(part).Decode(&links); err != nil {
		return nil, err
	}
	for _, sheet := range b.file.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if sheet.Name == name && link.ID == sheet.ID {
				return open(strings.TrimLeft(link.Target, "./"))
			}
		}
	}
	return nil, fmt.Errorf("the sheet %q is missing", name)
}

// cellKind is what a cell is, apart from its value.
type cellKind struct {
	column, style int
	typ           string
	// saved says that the cell has a value, if only an empty one.
	formula, saved bool
}

// cellKinds walks a sheet beside excelize. Its row iterator does not say whether
// 1234567890123450 is text or a rounded number, and ends quietly at broken XML;
// its calls for one cell load the whole sheet into memory.
type cellKinds struct {
	decoder *xml.Decoder
	line    int
	cells   []cellKind
	ended   bool
}

func (k *cellKinds) nextRow() error {
	k.cells = k.cells[:0]
	for !k.ended {
		token, err := k.decoder.Token()
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if err := k.enter(element); err != nil {
				return err
			}
		case xml.EndElement:
			switch element.Name.Local {
			case "row":
				return nil
			case "sheetData":
				k.ended = true // a button further on has an element called row too
			}
		}
	}
	return io.EOF
}

func (k *cellKinds) enter(element xml.StartElement) (err error) {
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	// A row or a cell that does not say where it is follows the one before.
	switch last := len(k.cells) - 1; element.Name.Local {
	case "row":
		if k.line++; attribute("r") != "" {
			k.line, err = strconv.Atoi(attribute("r"))
		}
	case "c":
		cell := cellKind{typ: attribute("t")}
		cell.style, _ = strconv.Atoi(attribute("s"))
		if place := attribute("r"); place != "" {
			cell.column, _, err = excelize.CellNameToCoordinates(place)
			cell.column--
		} else if last >= 0 {
			cell.column = k.cells[last].column + 1
		}
		if k.cells = append(k.cells, cell); len(k.cells) > excelize.MaxColumns {
			return excelize.ErrColumnNumber
		}
	case "f":
		if last >= 0 {
			k.cells[last].formula = true
		}
	case "v":
		if last >= 0 {
			k.cells[last].saved = true
		}
	}
	return err
}
