package web_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"rollcall/service"
)

// evict deletes the keys that match, as a full Redis might.
func (s *site) evict(t *testing.T, match string) {
	t.Helper()
	if err := s.redis.Client.Del(t.Context(), s.redis.Client.Keys(t.Context(), match).Val()...).Err(); err != nil {
		t.Errorf("cannot delete %s: %v", match, err)
	}
}

func TestMembersRouteInPages(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	s.record(t, "signin", "2037-12-09", "zoe", "1000000", "007", "999999", "0")
	var pages []string
	for after := new(""); after != nil; {
		page := decode[service.MembersResult](t, s.get(t, "/api/v1/members?q=all&limit=2&after="+*after), http.StatusOK)
		pages, after = append(pages, strings.Join(page.Members, " ")), page.Next
	}
	if want := []string{"0 999999", "1000000 zoe", "007"}; !slices.Equal(pages, want) {
		t.Errorf("the pages are %q, want %q", pages, want)
	}
}

func TestMembersRouteAsFiles(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	ids := []uint32{0, 9, 2_000_001} // a whole segment lies empty between them
	for _, id := range ids {
		s.record(t, "signin", "2037-12-09", service.UserID(fmt.Sprint(id)))
		must(t, s.redis.Client.SetBit(t.Context(), "recipe", int64(id), 1).Err())
	}
	compressed, err := roaring.BitmapOf(ids...).ToBytes()
	must(t, err)
	for format, want := range map[string]struct{ media, body string }{
		"csv":     {"text/csv; charset=utf-8", "\ufeffuser_id\n0\n9\n2000001\n"},
		"txt":     {"text/plain; charset=utf-8", "0\n9\n2000001\n"},
		"redis":   {"application/octet-stream", s.redis.Client.Get(t.Context(), "recipe").Val()},
		"bitset":  {"application/octet-stream", "\x01\x02" + strings.Repeat("\x00", 249_998) + "\x02"},
		"roaring": {"application/octet-stream", string(compressed)},
	} {
		answer := s.get(t, "/api/v1/members?q=all&limit=1&format="+format)
		if got := answer.Body.String(); got != want.body {
			t.Errorf("%s has %d bytes, %.40q; want %d, %.40q", format, len(got), got, len(want.body), want.body)
		}
		if h := answer.Header(); h.Get("Content-Type") != want.media || h.Get("Content-Disposition") != `attachment; filename="members-2037-12-10.`+format+`"` {
			t.Errorf("%s has the headers %v", format, h)
		}
		if note := answer.Header().Get("Rollcall-Note"); note != "A file holds the whole set, whatever limit says." {
			t.Errorf("%s has the note %q", format, note)
		}
	}
}

func TestMembersRouteRefusesBeforeTheFirstByte(t *testing.T) {
	t.Parallel()
	s := shop(t)
	s.record(t, "read", "2037-12-09", "ann")
	s.record(t, "order", "2037-12-09", "3000000000")
	s.evict(t, "*:day:2037-12-08:signin")
	s.evict(t, "*:offsets:*")
	for target, want := range map[string]struct {
		status      int
		field, says string
	}{
		"q=read[ever]&format=roaring":       {400, "format", "text ids"},
		"q=order[ever]&format=bitset":       {400, "format", "3000000000"},
		"q=vip&format=xml":                  {400, "format", "roaring"},
		"q=vip&after=nobody":                {400, "after", "nobody"},
		"q=not+signin[last+7d]&format=csv":  {409, "partial", "partial=true"},
		"q=read[ever]&format=csv":           {409, "partial", "dictionary"},
		"q=vip&format=txt&partial=sometime": {400, "", "partial"},
	} {
		answer := s.get(t, "/api/v1/members?"+target)
		if got := failure(t, answer, want.status); got.Field != want.field || !strings.Contains(got.Message, want.says) {
			t.Errorf("%s: got %#v, want %+v", target, got, want)
		}
		if h := answer.Header(); h.Get("Content-Disposition") != "" || h.Get("Content-Type") != "application/json" {
			t.Errorf("%s: the error looks like a file: %v", target, h)
		}
	}
	if got := s.get(t, "/api/v1/members?q=signin[last+3d]&format=txt&partial=true").Body.String(); got != "1\n5\n" {
		t.Errorf("the days that are left have %q, want 1 and 5", got)
	}
}

// afterFirstWrite calls a function once a response has begun.
type afterFirstWrite struct {
	http.ResponseWriter
	call func()
}

func (w *afterFirstWrite) Write(part []byte) (int, error) {
	defer w.call()
	w.call = func() {}
	return w.ResponseWriter.Write(part)
}

func TestACutDownloadBreaksTheConnection(t *testing.T) {
	t.Parallel()
	s := emptySite(t)
	// More text ids than are looked up at once, so that the second lookup follows the first bytes.
	for batch := range 2 {
		users := make([]service.UserID, 6000)
		for i := range users {
			users[i] = service.UserID(fmt.Sprintf("user-%d-%d@example.test", batch, i))
		}
		_, err := s.service.ChangeTag(t.Context(), service.TagChange{Tag: "mail", Add: users})
		must(t, err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.ServeHTTP(&afterFirstWrite{w, func() { s.evict(t, "*:offsets:*") }}, r)
	}))
	defer server.Close()
	get, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api/v1/members?q=mail&format=txt", nil)
	must(t, err)
	answer, err := server.Client().Do(get)
	must(t, err)
	defer func() { _ = answer.Body.Close() }()
	if body, err := io.ReadAll(answer.Body); len(body) == 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the download ended with %v after %d bytes, want some bytes and a broken connection", err, len(body))
	}
}
