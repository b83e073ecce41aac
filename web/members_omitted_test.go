package web_test

import (
	"strings"
	"testing"
)

func TestAnExportSaysThatItLeavesOutLostIDs(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "signin", "2037-12-09", "ann", "bob", "eve")
	const members = "/members?q=signin[2037-12-09]&partial=true"
	if header := s.get(t, "/api/v1"+members+"&format=txt").Header(); header.Get("Rollcall-State") != "complete" || header.Get("Rollcall-Omitted") != "" {
		t.Errorf("with nothing lost, the headers are %v", header)
	}
	must(t, s.redis.Client.HDel(t.Context(), "rollcall:offsets:0", "0", "2").Err())
	const note = "Some users are left out, because their ids were lost from the dictionary"
	for format, want := range map[string]string{"txt": "1 5 bob", "csv": "\ufeffuser_id 1 5 bob"} {
		answer := s.get(t, "/api/v1"+members+"&format="+format)
		if got := strings.Join(strings.Fields(answer.Body.String()), " "); got != want {
			t.Errorf("the %s file has %q, want %q", format, got, want)
		}
		if header := answer.Header(); header.Get("Rollcall-State") != "partial" || header.Get("Rollcall-Omitted") != "2" ||
			!strings.HasPrefix(header.Get("Rollcall-Note"), note) || !strings.Contains(header.Get("Content-Disposition"), "members-incomplete-2037-12-10."+format) {
			t.Errorf("the %s file has the headers %v", format, header)
		}
	}
	whole := s.page(t, members, 200)
	if got := words(whole.Find(".notes")); !strings.Contains(got, note) {
		t.Errorf("the list has the notes %q", got)
	}
	// The first id alone reaches none of the lost ones.
	if got := words(s.page(t, members+"&limit=1", 200).Find("#omitted")); !strings.HasPrefix(got, "The files leave out 2 users") {
		t.Errorf("the downloads say %q", got)
	}
}
