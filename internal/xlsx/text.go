package xlsx

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"rollcall/service/fault"
)

// textCell refuses what excelize would change or cut short in silence.
func textCell(text string, style int) (excelize.Cell, error) {
	if !utf8.ValidString(text) {
		return excelize.Cell{}, fault.Invalid("format", "%.40q is not UTF-8 text, which is all that an Excel cell holds; export csv", text)
	}
	escaped := escape(text)
	if len(escaped) > excelize.TotalCellChars && len(utf16.Encode([]rune(escaped))) > excelize.TotalCellChars {
		return excelize.Cell{}, fault.Invalid("format", "the text %.20q… is longer than the %s characters that an Excel cell holds; export csv",
			text, humanize.Comma(excelize.TotalCellChars))
	}
	return excelize.Cell{StyleID: style, Value: escaped}, nil
}

// A workbook spells a character that XML cannot hold as _x0001_, and the first underscore of a text that looks so
// as _x005F_. excelize does not do the one, misses texts that overlap in the other, and would escape our escapes
// again. So they pass through it with a stand-in for their underscores, which the archive turns back.
const standIn = '\x7f'

// escapeLike also matches fewer digits, which LibreOffice takes too, and an end that will itself be escaped.
var escapeLike = regexp.MustCompile(`^_x[0-9A-Fa-f]{1,4}[_\x00-\x1f\x7f\x{FFFE}\x{FFFF}]`)

func escape(text string) string {
	var out strings.Builder
	for i, r := range text {
		unfit := r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF
		if unfit || r == standIn || r == '_' && escapeLike.MatchString(text[i:]) {
			fmt.Fprintf(&out, "%cx%04X%[1]c", standIn, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// archive is a zip file in whose parts every standIn becomes an underscore.
type archive struct{ *zip.Writer }

func newArchive(w io.Writer) archive { return archive{zip.NewWriter(w)} }

func (a archive) Create(name string) (io.Writer, error) {
	part, err := a.Writer.Create(name)
	return archivePart{part}, err
}

type archivePart struct{ to io.Writer }

func (p archivePart) Write(xml []byte) (int, error) {
	return p.to.Write(bytes.ReplaceAll(xml, []byte{standIn}, []byte{'_'}))
}
