package data

import (
	"maps"

	"rollcall/service/message"
)

// importWording gives the importer's advice in terms of the page's controls. The importer's own names the command's flags.
var importWording = message.Wording{Advice: map[message.Topic]string{
	{Name: "bad value"}: message.Phrase("%[2]s"),
	{Name: "ambiguous"}: message.Phrase("both %[1]s and %[2]s could be meant; choose one here"),
	{Name: "no header"}: message.Phrase("column %[1]d has no header to take a name from; type a name beside it"),

	{Field: "event", Name: "missing"}:        message.Phrase("no column names the event; choose it here, or import the rows as one event, a tag or only dimensions"),
	{Field: "time-column", Name: "missing"}:  message.Phrase("no column of dates was found, and events need one; choose it here, or give one day for all rows"),
	{Field: "user-column", Name: "missing"}:  message.Phrase("no column of user ids was found; choose it here"),
	{Field: "user-column", Name: "stand-in"}: message.Phrase("set the user column to %[2]s"),
	{Field: "user-column", Name: "rival"}:    message.Phrase("choose it as the user column"),
	{Field: "user-column", Name: "log"}:      message.Phrase("The lines were read as messages of Segment or Sensors Analytics. To read them as plain rows, choose a user column."),
	{Field: "dimension", Name: "unnamed"}:    message.Phrase("column %d has no header to name the dimension after; type a name beside it"),

	{Field: "date", Name: "with time column"}: message.Phrase("one day for all rows is for a file without times; clear it, or leave the time column automatic"),
	{Field: "date", Name: "file has times"}:   message.Phrase("this is for a file without times, but %s has them; leave it empty"),
	{Field: "date", Name: "invalid"}:          message.Phrase("this must be one day, such as 2026-04-03, today or yesterday, not %q"),

	{Field: "date-order", Name: "invalid"}:    message.Phrase("this must be dmy, mdy or ymd, not %q"),
	{Field: "date-order", Name: "missing"}:    message.Phrase("no date in the file shows the order of day and month; for %q on line %d, choose %s"),
	{Field: "date-order", Name: "dmy"}:        message.Phrase("“Day, month, year” if it is %[2]s"),
	{Field: "date-order", Name: "mdy"}:        message.Phrase("“Month, day, year” if it is %[2]s"),
	{Field: "date-order", Name: "ymd"}:        message.Phrase("“Year, month, day” if it is %[2]s"),
	{Field: "date-order", Name: "two orders"}: message.Phrase("mend the file, or choose the right one here"),

	{Field: "amount", Name: "lacking"}:    message.Phrase("if the file has such a column, tick it and give it that name"),
	{Field: "decimal", Name: "invalid"}:   message.Phrase("this must be point or comma, not %q"),
	{Field: "decimal", Name: "missing"}:   message.Phrase("no amount in %s shows its decimal mark; for %q on line %d, choose “Point” if it is %s, or “Comma” if it is %s"),
	{Field: "decimal", Name: "two marks"}: message.Phrase("mend the file, or choose the right one here"),
	{Field: "decimal", Name: "assumed"}:   message.Phrase("No amount in %s shows its decimal mark, and %q on line %d was read as %s. If that is wrong, say so under “Decimal mark”."),

	{Field: "file-timezone", Name: "missing"}: message.Phrase("give the file’s time zone"),
	{Field: "skip-bad-rows", Name: "set"}:     message.Phrase("tick “Skip bad rows”"),

	{Field: "encoding", Name: "missing"}:  message.Phrase("line %d is not UTF-8 text; choose the file's encoding, such as GBK for a file from Chinese Windows"),
	{Field: "encoding", Name: "wrong"}:    message.Phrase("line %d is not %s text; choose another encoding"),
	{Field: "encoding", Name: "not text"}: message.Phrase("the file is not plain text; save it as CSV or .xlsx, or choose UTF-16 if it is UTF-16"),

	{Field: "header", Name: "invalid"}:         message.Phrase("this must be yes or no, not %q"),
	{Field: "header", Name: "may be data"}:     message.Phrase("Line %d (%s) was taken as the header. If it is data, say so under “First row”."),
	{Field: "header", Name: "may be a header"}: message.Phrase("%q on line %d was read as a user. If it is a header, say so under “First row”."),

	{Field: "sheet", Name: "missing"}:     message.Phrase("the workbook has rows on the sheets %s; choose one here"),
	{Field: "sheet", Name: "no workbook"}: message.Phrase("the file is not an .xlsx workbook, so it has no sheets; choose Automatic"),
	{Field: "sheet", Name: "passed over"}: message.Phrase("Of the sheets %s, only %q was read."),
}, Fields: map[string]message.Message{"add": message.New("“Add”"), "overwrite": message.New("“Overwrite”")}}

// sampleWording is importWording for a preview that has not read all of the file.
var sampleWording = func() message.Wording {
	advice := maps.Clone(importWording.Advice)
	advice[message.Topic{Field: "date-order", Name: "missing"}] = message.Phrase("no date in the first rows shows the order of day and month; for %q on line %d, choose %s")
	advice[message.Topic{Field: "decimal", Name: "missing"}] = message.Phrase("no amount in the first rows of %s shows its decimal mark; for %q on line %d, choose “Point” if it is %s, or “Comma” if it is %s")
	return message.Wording{Advice: advice, Fields: importWording.Fields}
}()
