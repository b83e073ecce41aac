package cli

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// queryError is a mistake together with the query that has it.
type queryError struct {
	mistake *fault.Error
	query   string
}

func (e *queryError) Error() string { return e.mistake.Message }

func (e *queryError) Words() message.Message { return e.mistake.Words() }

func (e *queryError) Unwrap() error { return e.mistake }

// pointer is the query, or the part of a long one around the mistake, over a caret.
func (e *queryError) pointer() string {
	const reach = 60
	query := []rune(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(e.query))
	at := min(e.mistake.Position-1, len(query))
	before, after := string(query[max(0, at-reach):at]), string(query[at:min(at+reach, len(query))])
	if at > reach {
		before = "…" + before
	}
	if at+reach < len(query) {
		after += "…"
	}
	before = printable(before)
	return fmt.Sprintf("  %s%s\n  %s^\n", before, printable(after), strings.Repeat(" ", uniseg.StringWidth(before)))
}

// pointAt attaches to a mistake the query that its position counts in.
func pointAt(params url.Values, err error) error {
	mistake := fault.From(err)
	// An Index does not count blank values.
	queries := slices.DeleteFunc(slices.Clone(params[mistake.Field]), func(query string) bool { return strings.TrimSpace(query) == "" })
	if mistake.Position == 0 || mistake.Index >= len(queries) {
		return err
	}
	return &queryError{mistake: mistake, query: queries[mistake.Index]}
}
