package message_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"rollcall/service/message"
)

var form = message.Wording{
	Fields: map[string]message.Message{"unit": message.Text("the unit"), "prefix": message.Text("key prefix")},
	Advice: map[message.Topic]string{
		{Name: "choose"}:               "choose one here",
		{Field: "column", Name: "use"}: "set the column to %[2]s",
	},
}

func TestEnglish(t *testing.T) {
	for want, m := range map[string]message.Message{
		"":                       message.And([]string{}),
		"a":                      message.And([]string{"a"}),
		"a and b":                message.And([]string{"a", "b"}),
		"a, 5% and c":            message.And([]string{"a", "5%", "c"}),
		"1 day, or 0 days":       message.Join("%s, or %s", []message.Message{message.Count(1, "day"), message.Count(0, "day")}),
		"12,345 bad rows":        message.Count(12345, "bad row"),
		"2 families":             message.Count(2, "family"),
		"1 key has no TTL":       message.Plural(1, "%d key has no %s", "%d keys have no %s", "TTL"),
		"1,000 keys have no TTL": message.Plural(1000, "%d key has no %s", "%d keys have no %s", "TTL"),
		"One. Two.":              message.Paragraph(message.New("One."), message.Message{}, message.New("Two.")),
		"100%s":                  message.Text("100%s"),
		"École is closed.":       message.Sentence(message.Of(errors.New("école is closed"))),
		`line 1234 has "ab"`:     message.New("line %d has %.2q", 1234, message.New("abc")),
	} {
		if m.String() != want || m.With(form).String() != want {
			t.Errorf("got %q, and on a form %q; want %q", m, m.With(form).String(), want)
		}
	}
}

func TestAnEdgeWordsFieldsAndAdviceAtAnyDepth(t *testing.T) {
	choose := message.Advice("sheet", "choose", "pass --sheet %s", "NAME")
	for _, c := range []struct {
		m                      message.Message
		field, english, onForm string
	}{
		{message.New("%s is day, not %q", message.Field("unit"), "unit"), "unit", `unit is day, not "unit"`, `the unit is day, not "unit"`},
		{message.New("use another %s", message.Flag("prefix")), "prefix", "use another --prefix", "use another key prefix"},
		{message.New("raise %s", message.Flag("max-names")), "max-names", "raise --max-names", "raise --max-names"},
		{message.Advice("column", "use", "pass --column %d for %s", 2, "uid"), "column", "pass --column 2 for uid", "set the column to uid"},
		{message.Advice("sheet", "omit", "leave out --sheet"), "sheet", "leave out --sheet", "leave out --sheet"},
		{message.Sentence(choose), "sheet", "Pass --sheet NAME.", "Choose one here."},
		{message.Of(message.Errorf("line 2: %w", message.Errorf("%w; %s", io.EOF, choose))), "sheet", "line 2: EOF; pass --sheet NAME", "line 2: EOF; choose one here"},
	} {
		if c.m.String() != c.english || c.m.With(message.Wording{}).String() != c.english || c.m.With(form).String() != c.onForm {
			t.Errorf("got %q, and on a form %q; want %q and %q", c.m, c.m.With(form).String(), c.english, c.onForm)
		}
		if !c.m.Mentions(c.field) || c.m.Mentions("other") || c.m.Mentions("") {
			t.Errorf("%q should mention %s alone", c.m, c.field)
		}
	}
	if m := message.New("there is no event %s", "unit"); m.Mentions("unit") {
		t.Errorf("%q takes a name for a field", m)
	}
}

func TestAnErrorKeepsItsCausesAndAllOfItsText(t *testing.T) {
	err := message.Errorf("%s: %w, then %w", message.Field("unit"), io.EOF, io.ErrClosedPipe)
	if !errors.Is(err, io.EOF) || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("%q lost a cause", err)
	}
	for want, wrapped := range map[string]error{
		"saving: " + err.Error():       fmt.Errorf("saving: %w", err),
		"EOF, and " + err.Error():      fmt.Errorf("%w, and %w", io.EOF, err),
		"the " + err.Error() + "\nEOF": errors.Join(errors.Join(err, nil), io.EOF),
	} {
		if got := message.Of(wrapped).With(form).String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRecallFallsBackOnTheText(t *testing.T) {
	var said message.Said
	said.Add(message.New("Removed."))
	notes := []string{"Added later.", said.Add(message.New("Check %s.", message.Field("unit")))}
	var got []string
	for _, m := range said.RecallAll(notes) {
		got = append(got, m.With(form).String())
	}
	if want := []string{"Added later.", "Check the unit."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
