package data

import (
	"regexp"
	"strings"
)

// The reader names the command's flags. On the page, its advice names the controls.
var flagAdvice = []struct {
	flags *regexp.Regexp
	page  string
}{
	{regexp.MustCompile(`: say what the rows are with --event .*`), "; choose it here, or import the rows as one event, a tag or only dimensions"},
	{regexp.MustCompile(`: name it with --time-column .*`), "; choose it here, or give one day for all rows"},
	{regexp.MustCompile(`: name it with --user-column .*`), "; choose it here"},
	{regexp.MustCompile(`; choose one by its position, as in --.*`), "; choose one here"},
	{regexp.MustCompile(`; write --dimension \d+=NAME$`), "; type a name beside it"},
	{regexp.MustCompile(`^--date is for a file without times; .*`), "one day for all rows is for a file without times; clear it, or leave the time column automatic"},
	{regexp.MustCompile(`^--date is for (.*); leave out --date$`), "this is for $1; leave it empty"},
	{regexp.MustCompile(`^--(date|date-order|header) must`), "this must"},
	{regexp.MustCompile(`^--[a-z-]+: `), ""},
	{regexp.MustCompile(`, pass --date-order `), ", choose --date-order "},
	{regexp.MustCompile(`--date-order dmy if`), "“Day, month, year” if"},
	{regexp.MustCompile(`--date-order mdy if`), "“Month, day, year” if"},
	{regexp.MustCompile(`--date-order ymd if`), "“Year, month, day” if"},
	{regexp.MustCompile(`say which is right with --date-order$`), "choose the right one here"},
	{regexp.MustCompile(`name the file's encoding, such as --encoding gbk`), "choose the file's encoding, such as GBK"},
	{regexp.MustCompile(`name another encoding with --encoding$`), "choose another encoding"},
	{regexp.MustCompile(`pass --encoding utf-16le`), "choose UTF-16"},
	{regexp.MustCompile(`pass --skip-bad-rows$`), "tick “Skip bad rows”"},
	{regexp.MustCompile(`pass --header (yes|no)\.$`), "say so under “First row”."},
	{regexp.MustCompile(`pass --user-column \d+ to count by `), "set the user column to "},
	{regexp.MustCompile(`pass --user-column \d+\.$`), "choose it as the user column."},
	{regexp.MustCompile(`name it with --file-timezone`), "give the file’s time zone"},
	{regexp.MustCompile(`with --sheet NAME$`), "here"},
	{regexp.MustCompile(`leave out --sheet$`), "choose Automatic"},
	{regexp.MustCompile(`; --sheet chooses another\.$`), "."},
}

// pageWords rewords a message of the reader.
func pageWords(message string) string {
	if !strings.Contains(message, "--") {
		return message
	}
	for _, advice := range flagAdvice {
		message = advice.flags.ReplaceAllString(message, advice.page)
	}
	return message
}

func pageNotes(notes []string) []string {
	worded := make([]string, len(notes))
	for i, note := range notes {
		worded[i] = pageWords(note)
	}
	return worded
}
