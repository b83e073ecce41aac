package web

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/service/fault"
)

// scraperLifetime is how long a token is remembered after its last scrape. Tokens are forgotten only while the
// store can be asked, so none is lost during an outage.
const scraperLifetime = time.Hour

type headerDigest [sha256.Size]byte

// scrapers remembers the tokens that have lately been let in to the metrics, by the digest of their header.
type scrapers struct {
	mu       sync.Mutex
	admitted map[headerDigest]time.Time
}

// admit takes the outcome of checking a header, and reports whether it may scrape. While the store
// cannot be asked, the last outcome stands.
func (s *scrapers) admit(header string, outcome error) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	digest := sha256.Sum256([]byte(header))
	if outcome != nil && !fault.From(outcome).Code.BadInput() {
		_, known := s.admitted[digest]
		return known
	}
	maps.DeleteFunc(s.admitted, func(other headerDigest, at time.Time) bool {
		return other == digest || time.Since(at) > scraperLifetime
	})
	if outcome == nil && header != "" {
		s.admitted[digest] = time.Now()
	}
	return outcome == nil
}

// scrape serves the metrics to anyone who is logged in or has a token. Tokens are kept in Redis, and the metrics
// matter most when that is down, so a token that was let in lately is then still let in. Its role is
// then not known, so it does not get the chosen metrics.
func (s *Server) scrape(c echo.Context) error {
	request, header := c.Request(), ""
	ctx, cancel := context.WithTimeout(request.Context(), probeTimeout)
	defer cancel()
	c.SetRequest(request.WithContext(ctx))
	err := s.require(account.Enter)(func(echo.Context) error { return nil })(c)
	actor := handlers.Actor(c)
	c.SetRequest(request)
	handlers.SetActor(c, actor)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fault.New(fault.Unavailable, "Redis does not answer, so the token cannot be checked")
	}
	if err != nil || actor.Token { // with a session cookie, the header is a proxy's and proves nothing
		header = request.Header.Get(echo.HeaderAuthorization)
	}
	if !s.scrapers.admit(header, err) {
		return err
	}
	if actor.Role.May(account.View) {
		s.metrics.withChosen.ServeHTTP(c.Response(), request)
	} else {
		s.metrics.operating.ServeHTTP(c.Response(), request)
	}
	return nil
}
