package web_test

import (
	"net/url"
	"strings"
	"testing"

	"rollcall/service"
	"rollcall/service/message"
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

func TestTheQuestionBeforeAttachingNamesControls(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.setBit(t, "c:20371209:0", 92)
	asked := words(s.question(t, url.Values{"name": {"a"}, "pattern": {"c:<yyyyMMdd>:<shard>"}, "shards": {"4"}, "id_base": {"5"}}))
	changes, err := s.service.PreviewAttach(t.Context(), service.Attachment{Name: "a", Pattern: "c:<yyyyMMdd>:<shard>", Shards: 4, IDBase: 5})
	must(t, err)
	told := message.Paragraph(changes...).String()
	for onThePage, elsewhere := range map[string]string{
		"to c:<yyyyMMdd>:<shard> (“Shards” 4 “Id base” 5).": "to c:<yyyyMMdd>:<shard> (--shards 4 --id-base 5).",
		"from these keys alone, use “Replace”.":             "from these keys alone, use --replace.",
		"have a key, so check “Shards”.":                    "have a key, so check --shards.",
	} {
		if !strings.Contains(asked, onThePage) {
			t.Errorf("the page asks %q, want %q in it", asked, onThePage)
		}
		if !strings.Contains(told, elsewhere) {
			t.Errorf("a Go caller is told %q, want %q in it", told, elsewhere)
		}
	}
	if strings.Contains(asked, "--") {
		t.Errorf("the page names a flag: %q", asked)
	}
}
