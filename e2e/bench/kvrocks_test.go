//go:build servers

package main

import (
	"strings"
	"testing"
)

func TestKvrocksAgreesWithRedis(t *testing.T) {
	opt := tiny(1_000_003, "^kvrocks$")
	opt.kvrocks = "kvrocks"
	var out strings.Builder
	if err := run(t.Context(), opt, &out); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "### "+kvrocksTable.title) {
		t.Errorf("no table of Kvrocks in:\n%s", &out)
	}
}
