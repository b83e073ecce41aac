package web_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
)

func TestAttachingNamesControlsOnThePageAndFlagsElsewhere(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	_, err := s.service.Attach(t.Context(), service.Attachment{Name: "dau", Pattern: "dau:<yyyyMMdd>:<shard>"})
	if err == nil || !strings.HasPrefix(err.Error(), "<shard> needs --shards: ") {
		t.Errorf("a Go caller is told %v", err)
	}
	form := url.Values{"name": {"dau"}, "pattern": {"dau:<yyyyMMdd>:<shard>"}}
	if got := words(s.pageAfter(t, "/attached", form, 400).Find("#shards-mistake")); !strings.Contains(got, "<shard> needs “Shards”: ") {
		t.Errorf("the page says %q", got)
	}
}
