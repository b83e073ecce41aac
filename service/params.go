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
