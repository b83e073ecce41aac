package web_test

import (
	"fmt"
	"testing"

	"rollcall/internal/kafkatest"
	"rollcall/service/intake"
)

// sourceActs has a request of a page and one of the API for each act on feeds and their rows.
func (s *team) sourceActs(t *testing.T) []actRow {
	topic := kafkatest.New(t, 1)
	draft, err := intake.New(s.service).DraftFeed(t.Context(), "token admin", intake.FeedSetup{URL: topic.URL})
	must(t, err)
	byPage, byAPI, setup := s.addFeed(t, "a", "pay", topic), s.addFeed(t, "b", "pay", topic), fmt.Sprintf(`{"name": "c", "url": %q}`, topic.URL)
	return []actRow{
		{"PreviewFeed", "GET/sources/feeds/new", "", "draft=" + draft, "", 200},
		{"PreviewFeed", "POST/api/v1/feeds/preview", "", "", setup, 200},
		{"AddFeed", "POST/sources/feeds/new", "", "", "feed=d&draft=" + draft, 303},
		{"AddFeed", "POST/api/v1/feeds", "", "", setup, 200},
		{"UpdateFeed", "POST/sources/feeds/:id/edit", byPage, "", "version=1", 303},
		{"UpdateFeed", "PUT/api/v1/feeds/:id", byAPI, "", `{"version": 1}`, 200},
		{"PauseFeed", "POST/sources/feeds/:id/pause", byPage, "", "paused=true", 303},
		{"PauseFeed", "POST/api/v1/feeds/:id/pause", byAPI, "", "", 200},
		{"RemoveFeed", "POST/sources/feeds/:id/delete", byPage, "", "", 303},
		{"RemoveFeed", "DELETE/api/v1/feeds/:id", byAPI, "", "", 204},
		{"ClearAside", "POST/sources/clear", "", "kind=feed&name=c", "", 303},
		{"ClearAside", "DELETE/api/v1/set-aside", "", "kind=token&name=shop", "", 204},
		{"AddToken", "POST/sources/token", "", "", "name=sdk", 200},
		{"Configure", "POST/data/keep-field", "", "event=signin", "keep-property=platform", 303},
	}
}
