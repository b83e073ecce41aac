package intake

import (
	"context"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/internal/feed"
	"rollcall/service/internal/feed/sqlfeed"
	"rollcall/service/message"
)

// maxFeedURLBytes leaves room for an authority's certificate, and for a client's with its key.
const maxFeedURLBytes = 32_000

func schemeOf(url string) string {
	scheme, _, _ := strings.Cut(url, "://")
	return strings.ToLower(scheme)
}

// source checks a feed's URL and table, and does not connect to it.
func (in *Intake) source(ctx context.Context, f storedFeed) (feed.Source, error) {
	if len(f.URL) > maxFeedURLBytes {
		return nil, fault.Invalid("url", "the URL has %d bytes, and the limit is %d", len(f.URL), maxFeedURLBytes)
	}
	if _, rest, _ := strings.Cut(f.URL, "://"); strings.HasPrefix(rest, ":") && strings.Contains(f.URL, "@") {
		return nil, fault.Invalid("url", "a password needs a user; put one before the host, as in USER@HOST")
	}
	now, err := in.service.Now(ctx)
	if err != nil {
		return nil, err
	}
	config := feed.Config{ID: f.ID, URL: f.URL, Query: f.Query, Cursor: f.Cursor, Key: f.Key, Late: f.Late, Zone: now.Location()}
	switch schemeOf(f.URL) {
	case "mysql", "mariadb", "postgres", "postgresql":
		return sqlfeed.New(config)
	case "kafka":
		_ = config
	}
	return nil, fault.Invalid("url", "the URL must begin with kafka://, mysql:// or postgres://")
}

// masked is an error of a source without the source's secrets, which a driver may have quoted.
func masked(source feed.Source, err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range source.Secrets() {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	if text == err.Error() {
		return err
	}
	return fault.From(err).Saying(message.Text(text))
}
