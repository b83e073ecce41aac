package web_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/web"
)

// now is a Thursday at noon in the store's zone, Asia/Shanghai.
var now = time.Date(2037, time.December, 10, 4, 0, 0, 0, time.UTC)

// site is a server on a real Redis of its own.
type site struct {
	*web.Server
	redis   *redistest.Redis
	service *service.Service
}

func emptySite(t *testing.T) *site {
	t.Helper()
	redis := redistest.Single(t)
	svc, err := service.Open(t.Context(), service.Config{Redis: redis.URL, Timezone: "Asia/Shanghai", Now: func() time.Time { return now }})
	must(t, err)
	t.Cleanup(func() { _ = svc.Close() })
	return &site{web.New(web.Config{Service: svc, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}), redis, svc}
}

// shop is a site with six users, few enough to check every number by eye.
func shop(t *testing.T) *site {
	t.Helper()
	s := emptySite(t)
	s.record(t, "register", "2037-12-07", "1", "2", "3", "4")
	s.record(t, "register", "2037-12-08", "5", "6")
	s.record(t, "signin", "2037-12-07", "1", "2", "3", "4")
	s.record(t, "signin", "2037-12-08", "1", "2", "3", "5", "6")
	s.record(t, "signin", "2037-12-09", "1", "5")
	s.record(t, "signin", "2037-12-10", "1")
	s.set(t, "city", "北京", "1", "2", "5")
	s.set(t, "city", "New York", "3")
	_, err := s.service.ChangeTag(t.Context(), service.TagChange{Tag: "vip", Add: []service.UserID{"1", "3"}})
	must(t, err)
	return s
}

func (s *site) record(t *testing.T, event, day string, users ...service.UserID) {
	t.Helper()
	for _, user := range users {
		_, err := s.service.Record(t.Context(), service.Event{Event: event, User: user, Time: day})
		must(t, err)
	}
}

func (s *site) set(t *testing.T, dimension, value string, users ...service.UserID) {
	t.Helper()
	for _, user := range users {
		must(t, s.service.UpdateUsers(t.Context(), service.UserUpdate{User: user, Dimensions: map[string]*string{dimension: &value}}))
	}
}

func request(t *testing.T, method, target string, body io.Reader) *http.Request {
	return httptest.NewRequestWithContext(t.Context(), method, "http://localhost:8080"+target, body)
}

func (s *site) send(r *http.Request) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	s.ServeHTTP(answer, r)
	return answer
}

func (s *site) get(t *testing.T, target string) *httptest.ResponseRecorder {
	return s.send(request(t, http.MethodGet, target, nil))
}

// page follows a redirect as a browser does, and checks the status.
func (s *site) page(t *testing.T, target string, status int) *goquery.Document {
	t.Helper()
	answer := s.get(t, target)
	if answer.Code == http.StatusSeeOther {
		answer = s.get(t, answer.Header().Get("Location"))
	}
	page, err := goquery.NewDocumentFromReader(answer.Body)
	must(t, err)
	if answer.Code != status {
		t.Fatalf("GET %s: status %d, want %d; the page says %q", target, answer.Code, status, words(page.Find("[role=alert]")))
	}
	return page
}

// words is what the elements show, with a bar between one element and the next.
// A control shows its value.
func words(elements *goquery.Selection) string {
	return strings.Join(elements.Map(func(_ int, element *goquery.Selection) string {
		if element.Is("input") {
			return element.AttrOr("value", "")
		}
		return strings.Join(strings.Fields(element.Text()), " ")
	}), " | ")
}

// shown maps a CSS selector to its words. The empty string means that nothing matches.
type shown map[string]string

type scenario struct {
	name, target string
	status       int
	want         shown
}

func (s *site) play(t *testing.T, scenarios []scenario) {
	for _, sc := range scenarios {
		t.Run(sc.name, func(t *testing.T) {
			page := s.page(t, sc.target, sc.status)
			for selector, want := range sc.want {
				if got := words(page.Find(selector)); got != want {
					t.Errorf("%s shows %q, want %q", selector, got, want)
				}
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
