package importer

import (
	"regexp"
	"strings"
)

var (
	// rowCountLine is what psql, mysql, sqlcmd, SQL*Plus, Db2, Hive, Spark and ClickHouse print under a result.
	rowCountLine = regexp.MustCompile(`^(\(\d+ (rows?( affected)?|row\(s\) affected|行记录|行受影响)\)` +
		`|\d+ (rows?|record\(s\)) (in set|selected)([.,]| \(|$).*` +
		`|已选择 ?\d+ ?行。|Time taken: [\d.]+ seconds.*|only showing top \d+ rows?)$`)
	// afterRowCount is the timing, and the prompt for the next query, that may follow it.
	afterRowCount = regexp.MustCompile(`^((Time|时间|Completion time|完成时间)[:：].*|\w+(=[#>]|( \[.*\])?>)( .*)?)$`)
)

// footers finds the lines that a SQL client adds under a table. They may stand
// anywhere, since results are often joined into one file.
type footers struct {
	// line and text are those of the first.
	line int
	text string
	// within says that the last line was a footer's.
	within bool
}

// take reports whether a line that is not blank belongs to a footer.
func (f *footers) take(number int, text string) bool {
	f.within = f.within && afterRowCount.MatchString(text) || mayCountRows(text) && rowCountLine.MatchString(text)
	if f.within && f.line == 0 {
		f.line, f.text = number, text
	}
	return f.within
}

// mayCountRows spares nearly every row of a file the regular expression.
func mayCountRows(text string) bool {
	if isDigit(text[0]) {
		in := scanner{text}
		in.number()
		return strings.HasPrefix(in.rest, " r")
	}
	return text[0] == '(' || strings.HasPrefix(text, "Time ") || strings.HasPrefix(text, "only ") || strings.HasPrefix(text, "已选择")
}

func (f *footers) note(summary *Summary) {
	if f.line > 0 {
		summary.note("Line %d, %q, is the footer of a SQL client, and was left out.", f.line, shorten(f.text))
	}
}
