package report

import (
	"strings"
	"testing"

	"rollcall/service/fault"
	"rollcall/service/internal/document"
)

func TestAFrozenAnswerHasUpTo8MB(t *testing.T) {
	answer := Answer{Failure: fault.New(fault.NotFound, "there is no %s", "signin")}
	empty := len(document.Encode(answer))
	frozen := func(bytes int) (string, error) {
		answer.Report.Title = strings.Repeat("x", bytes-empty)
		return freeze(answer.stored(), answer)
	}
	// The messages give way to the English.
	for bytes, said := range map[int]bool{7_999_000: true, 8_000_000: false} {
		if text, err := frozen(bytes); err != nil || strings.Contains(text, `"said"`) != said {
			t.Errorf("%d bytes were frozen in %d, with the error %v", bytes, len(text), err)
		}
	}
	if _, err := frozen(8_000_001); err == nil || fault.From(err).Code != fault.OverLimit {
		t.Errorf("got the error %v", err)
	}
}
