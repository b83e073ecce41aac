package importer

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"rollcall/service/message"
)

var errNoResult = message.Errorf("the formula has no saved result; open the workbook in a spreadsheet and save it")

// rows is the source for a sheet. A row's line is its number in the sheet.
func (b *workbook) rows(sheet string, summary *Summary) (source, error) {
	part, err := b.openSheet(sheet)
	if err != nil {
		return nil, damagedWorkbook(err)
	}
	walk := &storedRows{part: part}
	var cells []string
	var numbers stored
	reached, noted := 0, false
	return func() (row, error) {
		for {
			if err := walk.next(); errors.Is(err, io.EOF) {
				return row{}, io.EOF
			} else if err != nil {
				return row{}, damagedWorkbook(err)
			}
			if walk.line <= reached || walk.line > excelize.TotalRows {
				return row{}, damagedWorkbook(message.Errorf("row %d is out of place", walk.line))
			}
			r := row{line: walk.line, cells: cells[:0], stored: numbers.reset("")}
			for _, cell := range walk.cells {
				if err := b.spell(&r, cell); err != nil {
					return row{}, damagedWorkbook(err)
				}
			}
			if reached, cells = r.line, r.cells; r.width() == 0 && r.flaws == nil {
				continue
			}
			if !noted && walk.hidden {
				noted = true
				summary.note("Rows that are hidden or filtered out were read too, first on line %d.", r.line)
			}
			return r, nil
		}
	}, nil
}

// spell puts into a row the text that a careful export would have for a cell.
func (b *workbook) spell(r *row, cell storedCell) (err error) {
	text := cell.value
	if !b.own {
		text = trim(text)
	}
	switch {
	case text == "" && cell.formula && (!cell.saved || cell.typ != "str"):
		r.markUnusable(cell.column, errNoResult)
	case text == "" && !cell.formula:
		return nil
	case cell.typ == "s":
		text, err = b.texts.at(text)
	case cell.typ == "b":
		text = strings.ToUpper(strconv.FormatBool(text != "0"))
	case cell.typ == "" || cell.typ == "n":
		format := b.format(cell.style)
		text = spellNumber(text, format, b.from1904)
		r.stored.numbers = append(r.stored.numbers, storedNumber{column: cell.column, text: text, unit: format.unit})
	}
	r.cells = append(r.cells, make([]string, max(cell.column+1-len(r.cells), 0))...)
	r.cells[cell.column] = text
	return err
}

// openSheet finds a sheet's XML in the archive.
func (b *workbook) openSheet(name string) (*xmlPart, error) {
	part, err := b.openPart(sheetLinksPart)
	if err != nil {
		return nil, err
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	if err := part.Decode(&links); err != nil {
		return nil, err
	}
	for _, sheet := range b.file.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if sheet.Name == name && link.ID == sheet.ID {
				return b.openPart(strings.TrimLeft(link.Target, "./"))
			}
		}
	}
	return nil, message.Errorf("the sheet %q is missing", name)
}

// storedCell is a cell as a sheet's XML has it.
type storedCell struct {
	column, style int
	typ, value    string
	// saved says that the cell has a value, if only an empty one.
	formula, saved bool
}

// storedRows walks a sheet in place of excelize's row iterator. That does not say
// whether 1234567890123450 is text or a rounded number, ends quietly at broken
// XML, and gives blank texts when its temporary file cannot be written.
type storedRows struct {
	part   *xmlPart
	line   int
	hidden bool
	cells  []storedCell
	ended  bool
}

func (s *storedRows) next() error {
	s.cells = s.cells[:0]
	s.part.startItem()
	for !s.ended {
		token, err := s.part.Token()
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			if err := s.enter(element); err != nil {
				return err
			}
		case xml.EndElement:
			switch element.Name.Local {
			case "row":
				return nil
			case "sheetData":
				s.ended = true // a button further on has an element called row too
			}
		}
	}
	return io.EOF
}

func (s *storedRows) enter(element xml.StartElement) (err error) {
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	// A row or a cell that does not say where it is follows the one before.
	switch name, last := element.Name.Local, len(s.cells)-1; {
	case name == "row":
		s.hidden, _ = strconv.ParseBool(attribute("hidden"))
		if s.line++; attribute("r") != "" {
			s.line, err = strconv.Atoi(attribute("r"))
		}
	case name == "c":
		cell := storedCell{typ: attribute("t")}
		cell.style, _ = strconv.Atoi(attribute("s"))
		if place := attribute("r"); place != "" {
			cell.column, _, err = excelize.CellNameToCoordinates(place)
			cell.column--
		} else if last >= 0 {
			cell.column = s.cells[last].column + 1
		}
		if s.cells = append(s.cells, cell); max(len(s.cells), cell.column+1) > maxColumns {
			return tooWide(s.line)
		}
	case last < 0:
	case name == "f":
		s.cells[last].formula = true
	case name == "v":
		s.cells[last].saved = true
		err = s.part.DecodeElement(&s.cells[last].value, &element)
	case name == "is":
		s.cells[last].value, err = s.part.richText(element)
	}
	return err
}
