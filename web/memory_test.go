package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
)

func TestMemoryPages(t *testing.T) {
	t.Parallel()
	s := shop(t)
	must(t, s.redis.Client.SetBit(t.Context(), "seen", 20_000_000, 1).Err())
	key := shown{"#keys tbody tr:first-child th": "seen", "#keys tbody tr:first-child .highest": "20,000,000"}
	s.play(t, []scenario{
		{"findings", "/memory", 200, shown{".findings .badge": "sparse", ".remedy li:first-child p": "Copy the users of seen into Rollcall, as the tag seen.",
			".direct p": "This command deletes the key seen in database 0, which drops 1 member: 20000000. It does nothing if the key has changed since the audit."}},
		{"largest keys", "/memory", 200, key},
		{"family", "/memory/family?server=store&pattern=seen", 200, key},
		{"no such family", "/memory/family?server=store&pattern=unseen", 404, nil},
		{"long pattern", "/memory?match=" + strings.Repeat("x", 1001), 400, shown{"#match-mistake strong": "Key pattern:"}},
		{"calculator", "/calculator", 200, shown{"#lost": "4,983 users", "[data-kind=bitmap] strong": "375 MB"}},
		{"calculator's mistake", "/calculator?users=10&range=5", 400, shown{"#range[aria-invalid]": "5"}},
	})
}

func TestALongAuditRunsInTheBackground(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	var pairs []string
	for i := range 60_000 {
		pairs = append(pairs, fmt.Sprint("cache:", i), "x")
	}
	must(t, s.redis.Client.MSet(t.Context(), pairs).Err())
	if first := s.get(t, "/memory"); first.Header().Get("Refresh") == "" || !strings.Contains(first.Body.String(), "<progress") {
		t.Fatal("the page shows no progress")
	}
	shows := func(keys string) func() bool {
		return func() bool {
			return strings.Contains(words(s.page(t, "/memory", 200).Find(".answer")), "in "+keys+" keys")
		}
	}
	redistest.Await(t, "the audit", shows("60,000"))
	must(t, s.redis.Client.Del(t.Context(), "cache:0").Err())
	if !shows("60,000")() {
		t.Error("the last audit is not shown")
	}
	if status := s.send(request(t, http.MethodPost, "/memory", http.NoBody)).Code; status != http.StatusSeeOther {
		t.Fatalf("asking for another audit has the status %d", status)
	}
	redistest.Await(t, "the second audit", shows("59,999"))
}
