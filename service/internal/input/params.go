// Package input reads and checks what people type: the parameters of a request, names and user ids.
package input

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Normalize drops the spaces around a parameter, and turns full-width digits and signs into their ASCII forms.
func Normalize(text string) string { return strings.TrimSpace(width.Fold.String(text)) }

// OneOf reads a parameter that is one of some words. The first is its default.
func OneOf[Word ~string](field, text string, words ...Word) (Word, error) {
	word := cmp.Or(Word(strings.ToLower(Normalize(text))), words[0])
	if slices.Contains(words, word) {
		return word, nil
	}
	return "", fault.Invalid(field, "%s is %s, not %.40q", message.Field(field), message.Or(words), text)
}

// groupedDigits is a number as pages show it: 1,000.
var groupedDigits = regexp.MustCompile(`^\d{1,3}(,\d{3})+$`)

// ChineseUnits has the words that may follow a number of days, weeks or months.
var ChineseUnits = map[period.Unit][]string{period.Daily: {"天", "日"}, period.Weekly: {"周"}, period.Monthly: {"个月", "月"}}

// WholeOf is Whole for a number of days, weeks or months, which may name that unit: 7, 7d, 7 days or 7天.
func WholeOf(unit period.Unit, field, text string, usual, least, most int) (int, error) {
	for _, word := range append([]string{unit.Plural(), string(unit), string(unit[:1])}, ChineseUnits[unit]...) {
		if number, found := strings.CutSuffix(strings.ToLower(Normalize(text)), word); found && number != "" {
			text = number
			break
		}
	}
	return Whole(field, text, usual, least, most)
}

// Whole reads a parameter that is a whole number from least to most. A blank one gives usual.
func Whole(field, text string, usual, least, most int) (int, error) {
	digits := Normalize(text)
	if digits == "" {
		return usual, nil
	}
	if groupedDigits.MatchString(digits) {
		digits = strings.ReplaceAll(digits, ",", "")
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n < least || n > most {
		return 0, fault.Invalid(field, "%s is a whole number from %d to %d, not %.40q", message.Field(field), least, most, text)
	}
	return n, nil
}

// NonBlank leaves out the blank values of a repeated parameter.
func NonBlank(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" })
}

// AtIndex says which value of a repeated parameter a mistake is in.
func AtIndex(index int, err error) error {
	mistake := *fault.From(err)
	if mistake.Field == "" {
		return err
	}
	mistake.Index = index
	return &mistake
}
