package query

import (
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
	var places []At
	want := Replace(before, func(e Expr) Expr {
		if name, ok := e.(Name); ok && name.Name == from {
			places = append(places, name.At)
			return Name{name.At, to}
		}
		return e
	})
	renamed := replaceTokens(text, places, Quote(to))
	if after, err := Parse(renamed); err == nil && after.String() == want.String() {
		return renamed, nil
	}
	// A bare word can run into its neighbour, or read as the window of a funnel.
	renamed = replaceTokens(text, places, strconv.QuoteToGraphic(to))
	if _, err := Parse(renamed); err != nil {
		return "", err
	}
	return renamed, nil
}

// replaceTokens puts a word in place of the tokens that begin at some places, which are in order.
func replaceTokens(text string, places []At, word string) string {
	var out strings.Builder
	l := lexer{source: []rune(text)}
	for _, at := range places {
		out.WriteString(string(l.source[l.next:at-1]) + word)
		l.next = int(at) - 1
		l.token()
	}
	return out.String() + string(l.source[l.next:])
}
