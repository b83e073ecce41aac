package data

import (
	"net/url"
	"path"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/importer"
	"rollcall/service/message"
	"rollcall/views/ui"
)

// What the rows of a file become.
const (
	IntoEvents     = "events"
	IntoEvent      = "event"
	IntoTag        = "tag"
	IntoDimensions = "dimensions"
)

// What is done with stored totals that a file would change.
const (
	StoredAdd       = "add"
	StoredOverwrite = "overwrite"
)

// ImportChoices is the preview's form. A file's names columns by their position.
type ImportChoices struct {
	// Into says which of the fields count. The others keep what was typed, unseen.
	Into string `form:"into,omitempty"`
	importer.Options
	// Names is what the dimensions are called, by the nameKey of their columns, where not after their headers.
	Names map[string]string `form:"name,omitempty"`
	// AmountNames and PropertyNames are the same for amounts and properties.
	AmountNames   map[string]string `form:"amount-name,omitempty"`
	PropertyNames map[string]string `form:"property-name,omitempty"`
	// Stored takes the place of the options Add and Overwrite, of which only one may be given.
	Stored string `form:"stored,omitempty"`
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
	o.Dimensions, o.Amounts, o.Properties = withNames(c.Dimensions, c.Names), withNames(c.Amounts, c.AmountNames), withNames(c.Properties, c.PropertyNames)
	o.Add, o.Overwrite = c.Stored == StoredAdd, c.Stored == StoredOverwrite
	if c.Into == IntoTag || c.Into == IntoDimensions {
		o.Times, o.Amounts, o.Properties, o.Add, o.Overwrite = false, nil, nil, false, false
	}
	if len(o.Amounts) == 0 {
		o.Decimal = ""
	}
	return o
}

// MissingName says that the event or the tag which Into asks for has no name yet. It is nil otherwise.
func (c ImportChoices) MissingName() *fault.Error {
	switch options := c.Chosen(); {
	case c.Into == IntoEvent && options.Event == "":
		return fault.Invalid("event", "say what these users did, or import the rows in another way")
	case c.Into == IntoTag && options.Tag == "":
		return fault.Invalid("tag", "name the tag that every user in the file gets")
	}
	return nil
}

// nameKey stands for a column between the brackets of a field's name.
func nameKey(column string) string { return url.QueryEscape(column) }

// withNames spells the chosen columns as COL[=NAME]. It leaves out the blank of a menu.
func withNames(columns []string, names map[string]string) (typed []string) {
	for _, column := range columns {
		if name := names[nameKey(column)]; name != "" {
			column += "=" + name
		}
		if strings.TrimSpace(column) != "" {
			typed = append(typed, column)
		}
	}
	return typed
}

var (
	automaticChoice = message.Sense("found from the file", "Automatic")

	intoOptions = []ui.Option{
		{Value: IntoEvents, Label: message.New("Events named by a column")},
		{Value: IntoEvent, Label: message.Sense("import as", "One event")},
		{Value: IntoTag, Label: message.Sense("import as", "A tag")},
		{Value: IntoDimensions, Label: message.New("Only dimensions")},
	}
	dateOrderOptions = []ui.Option{
		{Label: automaticChoice},
		{Value: "dmy", Label: message.New("Day, month, year")},
		{Value: "mdy", Label: message.New("Month, day, year")},
		{Value: "ymd", Label: message.New("Year, month, day")},
	}
	encodingOptions = []ui.Option{
		{Label: message.New("Automatic (Unicode)")},
		{Value: "gbk", Label: message.New("GBK (简体中文)")},
		{Value: "gb18030", Label: message.New("GB 18030 (简体中文)")},
		{Value: "big5", Label: message.New("Big5 (繁體中文)")},
		{Value: "shift_jis", Label: message.New("Shift JIS (日本語)")},
		{Value: "euc-kr", Label: message.New("EUC-KR (한국어)")},
		{Value: "windows-1252", Label: message.New("Windows-1252 (Western)")},
		{Value: "windows-1250", Label: message.New("Windows-1250 (Central European)")},
		{Value: "windows-1251", Label: message.New("Windows-1251 (Cyrillic)")},
		{Value: "macintosh", Label: message.Text("Mac OS Roman")},
		{Value: "utf-16le", Label: message.Text("UTF-16")},
	}
	separatorOptions = []ui.Option{
		{Label: automaticChoice},
		{Value: ",", Label: message.New("Comma")},
		{Value: ";", Label: message.New("Semicolon")},
		{Value: "tab", Label: message.Sense("separator", "Tab")},
		{Value: "|", Label: message.New("Vertical bar")},
		{Value: "space", Label: message.Sense("separator", "Spaces")},
		{Value: "，", Label: message.New("Full-width comma")},
		{Value: `\001`, Label: message.New("Ctrl-A (Hive)")},
	}
	decimalOptions = []ui.Option{
		{Label: automaticChoice},
		{Value: "point", Label: message.New("Point, as in 1,234.50")},
		{Value: "comma", Label: message.New("Comma, as in 1.234,50")},
	}
	headerOptions = []ui.Option{
		{Label: automaticChoice},
		{Value: "yes", Label: message.New("Names the columns")},
		{Value: "no", Label: message.New("Is data")},
	}
	// importFields is those that show their own mistakes.
	importFields = []string{
		"into", "event-column", "event", "tag", "user-column", "time-column", "date", "dimension", "date-order", "encoding", "delimiter", "sheet",
		"header", "file-timezone", "amount", "property", "decimal", "add",
	}
)
