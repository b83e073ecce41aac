package query

import (
	"slices"
	"strconv"
	"strings"
)

// Rename returns the text of a query with another name wherever from stands as an event, a tag or an audience.
// The rest stays as it was typed. Its error is that of Parse, for the text before or after.
func Rename(text, from, to string) (string, error) {
	before, err := Parse(text)
	if err != nil {
		return "", err
	}
	r := renaming{from: from, to: to}
	want := r.query(before)
	renamed := r.replaceTokens(text, false, Quote(to))
	if after, err := Parse(renamed); err == nil && after.String() == want.String() {
		return renamed, nil
	}
	// A bare word can run into its neighbour, or read as the window of a funnel.
	renamed = r.replaceTokens(text, false, strconv.QuoteToGraphic(to))
	if _, err := Parse(renamed); err != nil {
		return "", err
	}
	return renamed, nil
}

// RenameInMetric is Rename for the text of a metric, in which from may also stand as a formula.
func RenameInMetric(text, from, to string) (string, error) {
	before, err := ParseMetric(text)
	if err != nil {
		return "", err
	}
	r := renaming{from: from, to: to}
	want := r.metric(before)
	renamed := r.replaceTokens(text, true, Quote(to))
	if after, err := ParseMetric(renamed); err == nil && after.String() == want.String() {
		return renamed, nil
	}
	// A bare word can also read as a number, or as arithmetic.
	renamed = r.replaceTokens(text, true, strconv.QuoteToGraphic(to))
	if _, err := ParseMetric(renamed); err != nil {
		return "", err
	}
	return renamed, nil
}

// renaming changes a name in a tree, and notes the places where it stood.
type renaming struct {
	from, to string
	places   []At
}

func (r *renaming) name(at At, name string) string {
	if name != r.from {
		return name
	}
	r.places = append(r.places, at)
	return r.to
}

func (r *renaming) query(e Expr) Expr {
	return Replace(e, func(e Expr) Expr {
		switch e := e.(type) {
		case Name:
			return Name{e.At, r.name(e.At, e.Name)}
		case Filtered:
			return Filtered{e.At, r.name(e.At, e.Event), e.Condition}
		}
		return e
	})
}

func (r *renaming) metric(m Metric) Metric {
	switch m := m.(type) {
	case Formula:
		return Formula{m.At, r.name(m.At, m.Name)}
	case Users:
		return Users{m.At, r.query(m.X)}
	case Measure:
		return Measure{m.At, r.query(m.X), m.Amount}
	case Negative:
		return Negative{m.At, r.metric(m.X)}
	case Arithmetic:
		return Arithmetic{m.At, m.Operation, r.metric(m.Left), r.metric(m.Right)}
	}
	return m
}

// replaceTokens puts a word in place of the tokens that begin at the places.
func (r *renaming) replaceTokens(text string, metric bool, word string) string {
	var out strings.Builder
	source, next := []rune(text), At(1)
	for _, t := range lex(text, metric) {
		if _, found := slices.BinarySearch(r.places, t.at); found {
			out.WriteString(string(source[next-1:t.at-1]) + word)
			next = t.end
		}
	}
	return out.String() + string(source[next-1:])
}
