package table

import (
	"regexp"
	"strings"
)

// readAsValue matches what a spreadsheet takes for something other than text, and so spells in its own way.
var readAsValue = regexp.MustCompile(`(?i)^(` + strings.Join([]string{
	// numbers, amounts and percentages
	`\(?[$€£¥￥]?(\p{Nd}[\p{Nd},]*\.?\d*|\.\d+)(e[+-]?\d+)? ?%?\)?`,
	// dates and times
	`(\d{1,4}[-/.]\d{1,2}([-/.]\d{1,4})?|\d{1,2}[-/]\d{4})([ T]\d+:[\d:.]+)?`,
	`\d+:[\d:.]+( ?[ap]m)?`,
	`\d{1,4}[-/ ]?` + monthName + `([-/ ]?\d{1,4})?`,
	monthName + `[-/ ]?\d{1,4}([-/, ]+\d{2,4})?`,
	`\d+年\d+月(\d+日)?|\d+月\d+日`,
	`true|false`,
}, "|") + `)$`)

const monthName = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`

// exactDigits is how many digits of a number a spreadsheet keeps.
const exactDigits = 15

// SurvivesCSV reports whether a text is still the same once it has been written as CSV and opened in a spreadsheet.
// It is not if it gets the apostrophe that guards a formula, or reads as a date or as a number that is spelt otherwise.
func SurvivesCSV(text string) bool {
	if strings.Trim(text, "0123456789") == "" {
		return len(text) <= 1 || len(text) <= exactDigits && text[0] != '0'
	}
	return Text(text).field() == text && !readAsValue.MatchString(strings.TrimSpace(text))
}
