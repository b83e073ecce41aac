package service

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"rollcall/service/fault"
	"rollcall/service/period"
)

// Scope is the parameters that most analyses share.
type Scope struct {
	From  string `form:"from,omitempty" placeholder:"PERIOD" help:"First day: 2026-12-01, 2026-W49, 2026-12, today, yesterday, today-7d or last month."`
	To    string `form:"to,omitempty" placeholder:"PERIOD" help:"Last day, in the same forms (default: today)."`
	Where string `form:"where,omitempty" placeholder:"QUERY" help:"Count only the users who match this query."`
}

// maxPeriods is the most hours, days, weeks or months along one side of a result.
const maxPeriods = 3_700

// span says how long a range is when from is left out.
type span struct {
	unit period.Unit
	// periods is 0 for a range that is whatever to names.
	periods int
}

var (
	justTo     = span{unit: period.Daily}
	allHistory = span{period.Daily, period.Calendar().Len()}
)

// usualSpan is 30 days, 12 weeks or 12 months. Hours are those of to.
func usualSpan(unit period.Unit) span {
	switch unit {
	case period.Hourly:
		return justTo
	case period.Daily:
		return span{unit, 30}
	default:
		return span{unit, 12}
	}
}

// days resolves the range, widened to whole units.
func (s Scope) days(today period.Day, usual span) (period.Range, error) {
	days, err := period.Parse(cmp.Or(typed(s.To), "today"), today)
	if err != nil {
		return days, fault.InField("to", err)
	}
	if from := typed(s.From); from != "" {
		first, err := period.Parse(from, today)
		if err != nil {
			return days, fault.InField("from", err)
		}
		days.From = first.From
	} else if usual.periods > 0 {
		days.From = max(usual.unit.Add(days.To, 1-usual.periods), period.Calendar().From)
	}
	if days.From > days.To {
		return days, fault.Invalid("from", "the range begins on %s, after it ends on %s", days.From, days.To)
	}
	return usual.unit.Widen(days), nil
}

// split cuts a range into the periods along one side of a result.
func split(days period.Range, unit period.Unit) ([]period.Range, error) {
	periods := unit.Split(days)
	if len(periods) > maxPeriods || unit == period.Hourly && 24*len(periods) > maxPeriods {
		return nil, fault.InField("from", fault.New(fault.OverLimit,
			"%s to %s has more than %d %ss; narrow the range, or take a longer unit", days.From, days.To, maxPeriods, unit))
	}
	return periods, nil
}

// typed is a parameter without stray spaces, and with full-width digits and signs in their ASCII forms.
func typed(text string) string { return strings.TrimSpace(width.Fold.String(text)) }

// choose reads a parameter that is one of some words. The first is its default.
func choose[Word ~string](field, text string, words ...Word) (Word, error) {
	word := cmp.Or(Word(strings.ToLower(typed(text))), words[0])
	if slices.Contains(words, word) {
		return word, nil
	}
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = string(w)
	}
	last := len(list) - 1
	return "", fault.Invalid(field, "%s is %s or %s, not %.40q", field, strings.Join(list[:last], ", "), list[last], text)
}

func chooseUnit(text string) (period.Unit, error) {
	return choose("unit", text, period.Daily, period.Weekly, period.Monthly)
}

// whole reads a parameter that is a whole number within bounds.
func whole(field, text string, usual, least, most int) (int, error) {
	if typed(text) == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(typed(text))
	if err != nil || n < least || n > most {
		return 0, fault.Invalid(field, "%s is a whole number from %d to %d, not %.40q", field, least, most, text)
	}
	return n, nil
}

// filled is the values of a repeated parameter that are not blank.
func filled(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return strings.TrimSpace(text) == "" })
}

// inValue says which value of a repeated parameter a mistake is in.
func inValue(index int, err error) error {
	mistake := *fault.From(err)
	if mistake.Field == "" {
		return err
	}
	mistake.Index = index
	return &mistake
}

// isCompared reads the parameter compare.
func isCompared(text string) (bool, error) {
	compare, err := choose("compare", text, "none", "previous")
	return compare == "previous", err
}
