package data

import (
	"path"
	"strconv"
	"strings"

	"rollcall/service/importer"
	"rollcall/views/ui"
)

// What the rows of a file become.
const (
	IntoEvents     = "events"
	IntoEvent      = "event"
	IntoTag        = "tag"
	IntoDimensions = "dimensions"
)

// ImportChoices is the preview's form. It names columns by their position.
type ImportChoices struct {
	// Into says which of the fields count. The others keep what was typed, unseen.
	Into string `form:"into,omitempty"`
	importer.Options
	// Names is what the dimensions are called, by position, where not after their headers.
	Names map[int]string `form:"name,omitempty"`
}

// UndatedChoices is how a file without dates or events opens: as the dimensions at some positions, or if there are
// none as a tag that is named after the file.
func UndatedChoices(fileName string, dimensions []int) (c ImportChoices) {
	if len(dimensions) == 0 {
		name := strings.TrimSuffix(fileName, ".gz")
		c.Into, c.Tag = IntoTag, strings.TrimSuffix(name, path.Ext(name))
		return c
	}
	c.Into = IntoDimensions
	for _, position := range dimensions {
		c.Dimensions = append(c.Dimensions, strconv.Itoa(position))
	}
	return c
}

// Chosen is the options for the importer. It leaves out the fields that Into hides.
func (c ImportChoices) Chosen() importer.Options {
	o := c.Options
	o.Event, o.EventColumn, o.Tag, o.Date, o.DryRun = "", "", "", "", false
	switch c.Into {
	case IntoEvent:
		o.Event, o.Date = strings.TrimSpace(c.Event), strings.TrimSpace(c.Date)
	case IntoTag:
		o.Tag = strings.TrimSpace(c.Tag)
	case IntoDimensions:
	default:
		o.EventColumn, o.Date = c.EventColumn, strings.TrimSpace(c.Date)
	}
	o.Dimensions = nil
	for _, column := range c.Dimensions {
		if position, err := strconv.Atoi(column); err == nil && c.Names[position] != "" {
			column += "=" + c.Names[position]
		}
		o.Dimensions = append(o.Dimensions, column)
	}
	return o
}

var (
	intoOptions = []ui.Option{
		{Value: IntoEvents, Label: "Events named by a column"}, {Value: IntoEvent, Label: "One event"},
		{Value: IntoTag, Label: "A tag"}, {Value: IntoDimensions, Label: "Only dimensions"},
	}
	dateOrderOptions = []ui.Option{
		{Label: "Automatic"}, {Value: "dmy", Label: "Day, month, year"},
		{Value: "mdy", Label: "Month, day, year"}, {Value: "ymd", Label: "Year, month, day"},
	}
	encodingOptions = []ui.Option{
		{Label: "Automatic (Unicode)"}, {Value: "gbk", Label: "GBK (简体中文)"}, {Value: "gb18030", Label: "GB 18030 (简体中文)"},
		{Value: "big5", Label: "Big5 (繁體中文)"}, {Value: "shift_jis", Label: "Shift JIS (日本語)"}, {Value: "euc-kr", Label: "EUC-KR (한국어)"},
		{Value: "windows-1252", Label: "Windows-1252 (Western)"}, {Value: "windows-1250", Label: "Windows-1250 (Central European)"},
		{Value: "windows-1251", Label: "Windows-1251 (Cyrillic)"}, {Value: "macintosh", Label: "Mac OS Roman"}, {Value: "utf-16le", Label: "UTF-16"},
	}
	separatorOptions = []ui.Option{
		{Label: "Automatic"}, {Value: ",", Label: "Comma"}, {Value: ";", Label: "Semicolon"}, {Value: "tab", Label: "Tab"},
		{Value: "|", Label: "Vertical bar"}, {Value: "space", Label: "Spaces"}, {Value: "，", Label: "Full-width comma"},
		{Value: `\001`, Label: "Ctrl-A (Hive)"},
	}
	headerOptions = []ui.Option{{Label: "Automatic"}, {Value: "yes", Label: "Names the columns"}, {Value: "no", Label: "Is data"}}
	// importFields is those that show their own mistakes.
	importFields = []string{
		"into", "event-column", "event", "tag", "user-column", "time-column", "date", "dimension", "date-order", "encoding", "delimiter", "sheet",
		"header", "file-timezone",
	}
)
