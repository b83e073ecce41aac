package source

import (
	"testing"

	"rollcall/service/fault"
)

func TestAListingHasUpToTwoMillionKeys(t *testing.T) {
	l := &listing{members: map[string]*member{}, coverage: newCoverage(layout{})}
	l.keys = 1_999_999
	if err := l.add([]piece{{}}); err != nil {
		t.Fatal(err)
	}
	if err := l.add([]piece{{}}); err == nil || fault.From(err).Code != fault.OverLimit {
		t.Errorf("one more got %v", err)
	}
}
