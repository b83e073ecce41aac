package service_test

import (
	"slices"
	"strings"
	"testing"

	"rollcall/service"
)

func TestEachHistoryBeginsOnItsOwnDay(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.fill()
	f.record("page:/home", "2026-12-01", "1")
	f.record("page:/new", "2026-12-15", "1")
	f.record("read", "2026-12-02", "1")
	f.setBits("pv:home:20261210", 0, 1)
	f.setBits("pv:new:20261220", 0, 1)
	_, err := f.Attach(t.Context(), service.Attachment{Name: "pv", Pattern: "pv:<name>:<yyyyMMdd>"})
	f.must(err)
	for q, want := range map[string]string{
		"first(pv:new)":                          "The history of pv:new begins on 2026-12-10; anything earlier is not known.",
		"first(page:/new)":                       "The earliest record of page:/new is from 2026-12-15; the days before count as having no users.",
		"first(page:*)":                          "The earliest record of page:/home and page:/new is from 2026-12-01; the days before count as having no users.",
		"first(signin or order or read or pv:*)": "The histories of the events begin between 2026-12-02 and 2026-12-23; anything earlier is not known.",
		"first(signin or order)": "The history of signin begins on 2026-12-22; anything earlier is not known. " +
			"The history of order begins on 2026-12-23; anything earlier is not known.",
	} {
		notes := slices.DeleteFunc(f.count(q).Notes, func(note string) bool { return !strings.HasPrefix(note, "The ") })
		if got := strings.Join(notes, " "); got != want {
			t.Errorf("%s has the notes %q, want %q", q, got, want)
		}
	}
}
