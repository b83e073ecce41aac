package report

import (
	"strings"
	"testing"

	"rollcall/service/fault"
)

func TestAFrozenAnswerHasUpTo8MB(t *testing.T) {
	empty, _ := freeze(Showing{})
	titled := func(bytes int) Showing {
		return Showing{Heading: Heading{Title: strings.Repeat("x", bytes-len(empty))}}
	}
	if _, err := freeze(titled(8_000_000)); err != nil {
		t.Error(err)
	}
	if _, err := freeze(titled(8_000_001)); err == nil || fault.From(err).Code != fault.OverLimit {
		t.Errorf("got the error %v", err)
	}
}
