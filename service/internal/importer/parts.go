package importer

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// The parts of a workbook's archive, as partName spells their ends.
const (
	workbookPart   = "xl/workbook.xml"
	sheetLinksPart = "xl/_rels/workbook.xml.rels"
	textsPart      = "xl/sharedstrings.xml"
)

// maxItemBytes bounds the XML of one row or one text, which is held whole.
const maxItemBytes = 16 << 20

// partName evens out the letter case and the slashes in which writers differ.
func partName(name string) string { return strings.ToLower(strings.ReplaceAll(name, `\`, "/")) }

// findPart is nil if no part's name has the ending.
func findPart(archive *zip.Reader, ending string) *zip.File {
	at := slices.IndexFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(partName(part.Name), partName(ending)) })
	if at < 0 {
		return nil
	}
	return archive.File[at]
}

// xmlPart is a part that is unpacked as it is read.
type xmlPart struct {
	*xml.Decoder
	content io.Reader
	// size is what was read since startItem.
	size int
}

func (b *workbook) openPart(ending string) (*xmlPart, error) {
	packed := findPart(b.archive, ending)
	if packed == nil {
		return nil, message.Errorf("it has no part %q", ending)
	}
	content, err := packed.Open()
	if err != nil {
		return nil, err
	}
	b.closers = append(b.closers, content)
	part := &xmlPart{content: stoppable{content, b.stopped}}
	part.Decoder = xml.NewDecoder(part)
	return part, nil
}

func (p *xmlPart) startItem() { p.size = 0 }

func (p *xmlPart) Read(into []byte) (int, error) {
	if p.size > maxItemBytes {
		return 0, fault.New(fault.TooLarge, "a row or a text of the workbook unpacks to over 16 MiB, the limit")
	}
	n, err := p.content.Read(into)
	p.size += n
	return n, err
}

// escapedText is how a workbook writes what XML cannot hold, in UTF-16: _x000D_.
var escapedText = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// richText reads a text that may be cut into runs of different fonts.
func (p *xmlPart) richText(element xml.StartElement) (string, error) {
	var text struct {
		Plain string   `xml:"t"`
		Runs  []string `xml:"r>t"`
	}
	err := p.DecodeElement(&text, &element)
	return escapedText.ReplaceAllStringFunc(text.Plain+strings.Join(text.Runs, ""), func(escaped string) string {
		var units []uint16
		for digits := range strings.FieldsFuncSeq(escaped, func(r rune) bool { return r == '_' || r == 'x' }) {
			unit, _ := strconv.ParseUint(digits, 16, 16) // the pattern lets only four hex digits through
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	}), err
}

// sharedTexts is the texts of a workbook, which its cells give by number.
type sharedTexts struct {
	all  strings.Builder
	ends []int32
}

func (b *workbook) readTexts() error {
	if findPart(b.archive, textsPart) == nil {
		return nil
	}
	part, err := b.openPart(textsPart)
	for err == nil {
		var token xml.Token
		token, err = part.Token()
		if element, ok := token.(xml.StartElement); ok && element.Name.Local == "si" {
			var text string
			part.startItem()
			if text, err = part.richText(element); err == nil {
				err = b.texts.add(trim(text))
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (t *sharedTexts) add(text string) error {
	if t.all.Len()+len(text)+4*len(t.ends) > maxWorkbookBytes {
		return fault.New(fault.TooLarge, "the workbook has over 200 MiB of different texts; save the sheet as CSV, which has no limit")
	}
	t.all.WriteString(text)
	t.ends = append(t.ends, int32(t.all.Len()))
	return nil
}

func (t *sharedTexts) at(number string) (string, error) {
	i, err := strconv.Atoi(number)
	switch {
	case err != nil || i < 0 || i >= len(t.ends):
		return "", message.Errorf("a cell refers to the text %q, which is missing", shorten(number))
	case i == 0:
		return t.all.String()[:t.ends[0]], nil
	}
	return t.all.String()[t.ends[i-1]:t.ends[i]], nil
}
