package engine

import (
	"testing"

	"rollcall/service/fault"
)

func TestOnly64PlansWait(t *testing.T) {
	q := newQueue(heavyBytes, mostHeavy)
	for n := range 64 {
		if _, _, _, err := q.board(digestOf(n)); err != nil {
			t.Fatal(err)
		}
	}
	if _, _, _, err := q.board(digestOf(0)); err != nil {
		t.Errorf("a plan that is already waiting got %v", err)
	}
	if _, _, _, err := q.board(digestOf(64)); err == nil || fault.From(err).Code != fault.Throttled {
		t.Errorf("one more got %v", err)
	}
}
