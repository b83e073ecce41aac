package intake

import (
	"rollcall/service/fault"
	"rollcall/service/internal/importer"
	"rollcall/service/message"
)

// FeedColumns says what is made of each row. Its fields are those of [importer.Options] that suit a feed.
type FeedColumns struct {
	Event        string   `json:"event,omitempty" form:"event"`
	EventColumn  string   `json:"event_column,omitempty" form:"event-column"`
	Tag          string   `json:"tag,omitempty" form:"tag"`
	Dimensions   []string `json:"dimensions,omitempty" form:"dimension"`
	UserColumn   string   `json:"user_column,omitempty" form:"user-column"`
	TimeColumn   string   `json:"time_column,omitempty" form:"time-column"`
	Date         string   `json:"date,omitempty" form:"date"`
	DateOrder    string   `json:"date_order,omitempty" form:"date-order"`
	FileTimezone string   `json:"file_timezone,omitempty" form:"file-timezone"`
	Times        bool     `json:"times,omitempty" form:"times"`
	Amounts      []string `json:"amounts,omitempty" form:"amount"`
	Properties   []string `json:"properties,omitempty" form:"property"`
	Decimal      string   `json:"decimal,omitempty" form:"decimal"`
}

// ColumnsOf picks a feed's columns from the options of an import. It refuses those that are only for a file.
func ColumnsOf(o importer.Options) (FeedColumns, error) {
	for flag, given := range map[string]string{"encoding": o.Encoding, "delimiter": o.Delimiter, "header": o.Header} {
		if given != "" {
			return FeedColumns{}, fault.Invalid(flag, "a feed reads UTF-8 JSON or a table, and no file; leave out %s", message.Flag(flag))
		}
	}
	return FeedColumns{
		Event: o.Event, EventColumn: o.EventColumn, Tag: o.Tag, Dimensions: o.Dimensions, UserColumn: o.UserColumn, TimeColumn: o.TimeColumn,
		Date: o.Date, DateOrder: o.DateOrder, FileTimezone: o.FileTimezone, Times: o.Times, Amounts: o.Amounts, Properties: o.Properties, Decimal: o.Decimal,
	}, importer.CheckStream(o)
}

func (c FeedColumns) options() importer.Options {
	return importer.Options{
		Event: c.Event, EventColumn: c.EventColumn, Tag: c.Tag, Dimensions: c.Dimensions, UserColumn: c.UserColumn, TimeColumn: c.TimeColumn,
		Date: c.Date, DateOrder: c.DateOrder, FileTimezone: c.FileTimezone, Times: c.Times, Amounts: c.Amounts, Properties: c.Properties, Decimal: c.Decimal,
	}
}
