package intake

import (
	"errors"
	"strings"
	"time"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/internal/feed/kafka"
	"rollcall/service/internal/feed/sqlfeed"
	"rollcall/service/message"
)

// maxFeedURLBytes leaves room for an authority's certificate, and for a client's with its key.
const maxFeedURLBytes = 32_000

func schemeOf(url string) string {
	scheme, _, _ := strings.Cut(url, "://")
	return strings.ToLower(scheme)
}

// source checks a feed's URL and table, and does not connect. zone is that of times without an offset.
func (f storedFeed) source(zone *time.Location) (feed.Source, error) {
	if len(f.URL) > maxFeedURLBytes {
		return nil, fault.Invalid("url", "the URL has %d bytes, and the limit is %d", len(f.URL), maxFeedURLBytes)
	}
	if _, rest, _ := strings.Cut(f.URL, "://"); strings.HasPrefix(rest, ":") && strings.Contains(f.URL, "@") {
		return nil, fault.Invalid("url", "a password needs a user; put one before the host, as in USER@HOST")
	}
	config := feed.Config{ID: f.ID, URL: f.URL, Query: f.Query, Cursor: f.Cursor, Key: f.Key, Late: f.Late, Zone: zone}
	switch schemeOf(f.URL) {
	case "kafka":
		return kafka.New(config)
	case "mysql", "mariadb", "postgres", "postgresql":
		return sqlfeed.New(config)
	}
	return nil, fault.Invalid("url", "the URL must begin with kafka://, mysql:// or postgres://")
}

// explain says where a driver's error is from, and masks the secrets that it may quote.
func explain(source feed.Source, err error) error {
	if err == nil {
		return nil
	}
	known, ours := errors.AsType[*fault.Error](err)
	words := message.Of(err)
	for _, secret := range source.Secrets() {
		if secret != "" && strings.Contains(words.String(), secret) {
			words = message.Text(strings.ReplaceAll(words.String(), secret, "***"))
		}
	}
	switch {
	case !ours:
		return fault.New(fault.Unavailable, "cannot read %s: %s", source.Address(), words)
	case words.String() != err.Error():
		return known.Saying(words)
	}
	return err
}
