package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/maypok86/otter/v2"
	"golang.org/x/sync/singleflight"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/handlers/team"
	"rollcall/internal/cache"
	"rollcall/service/account"
)

const (
	// repeatWindow is how long a form that is posted again counts as a repeat.
	repeatWindow = 10 * time.Minute
	// pageWindow takes its place for a form that is answered with a page, which goes stale and may hold a secret.
	pageWindow = 30 * time.Second
	// keptPostBytes bounds the responses that wait for a repeat. Each counts as postOverhead beside its body.
	keptPostBytes, postOverhead = 32 << 20, 4096
)

// posts holds the forms that this server is handling, and its responses to those that have succeeded.
type posts struct {
	running singleflight.Group
	// done has the last post of each form, so that changing a value and changing it back are both new posts.
	done cache.Cache[string, *post]
	// server tells this server's claims in Redis from those of the others.
	server string
}

// post is one posted form with its response.
type post struct {
	content  string
	response *recorded
	until    time.Time
	// actor is whose the response is, and credentials is what their browser holds once it has that response.
	actor       account.Actor
	credentials team.Credentials
}

func (p *post) window() time.Duration {
	if p.response.status == http.StatusSeeOther {
		return repeatWindow
	}
	return pageWindow
}

func newPosts() *posts {
	return &posts{server: rand.Text(), done: otter.Must(&otter.Options[string, *post]{
		MaximumWeight:    keptPostBytes,
		Weigher:          func(_ string, p *post) uint32 { return uint32(postOverhead + p.response.body.Cap()) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, *post]) time.Duration { return e.Value.window() }),
	})}
}

func digest(first, second string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(first), first, second)))
}

// formID names one form in one browser.
func formID(form *pages.Posted, who team.Credentials) string { return digest(form.Key, who.String()) }

// contentOf stands for where a form was posted, and with what.
func contentOf(form *pages.Posted) string { return digest(form.Target, form.Fields.Encode()) }

// postOnce gives a form that is posted again with the same key, content and credentials the response of its first
// post. It stands ahead of the guards, since the first post may have ended the session that the second still has.
func (s *Server) postOnce(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if c.Request().Method != http.MethodPost || isAPI(c) || c.Path() == "" {
			return next(c)
		}
		if err := pages.ReadPosted(c); err != nil {
			return err
		}
		form := pages.PostedForm(c)
		if form == nil || form.Key == "" {
			return next(c)
		}
		// A browser drops its first request at a second press, and that must not stop the work halfway.
		c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
		id, content, ran := formID(form, s.team.CredentialsOf(c.Request())), contentOf(form), false
		shared, _, _ := s.posts.running.Do(id+content, func() (any, error) {
			if kept, ok := s.posts.done.GetIfPresent(id); ok && kept.content == content && s.now().Before(kept.until) {
				return kept, nil
			}
			ran = true
			return s.postFirst(c, next, content), nil
		})
		first := shared.(*post)
		if ran || first.actor.Role == "" {
			return first.response.send(c)
		}
		return s.limitRedisWaits(func(c echo.Context) error { return s.repeat(c, first, next) })(c)
	}
}

// postFirst handles a form, and keeps the response if it has succeeded. Nothing is kept for someone unknown, whose
// forms do no harm when they are repeated.
func (s *Server) postFirst(c echo.Context, next echo.HandlerFunc, content string) *post {
	form, before := pages.PostedForm(c), s.team.CredentialsOf(c.Request())
	p := &post{content: content, response: record(c, next)}
	p.until, p.actor, p.credentials = s.now().Add(p.window()), handlers.Actor(c), before.After(p.response.header)
	if p.response.status < http.StatusBadRequest && p.actor.Role != "" {
		// The second press may come before or after the browser has taken a new session's cookie.
		s.posts.done.Set(formID(form, before), p)
		s.posts.done.Set(formID(form, p.credentials), p)
	}
	return p
}

// repeat sends the first post's response, unless its owner has since logged out or been given another role.
func (s *Server) repeat(c echo.Context, first *post, next echo.HandlerFunc) error {
	actor, err := s.team.Identify(s.echo.NewContext(first.credentials.On(c.Request()), nil))
	if err != nil {
		return err
	}
	if actor != first.actor {
		return next(c)
	}
	handlers.SetActor(c, actor)
	return first.response.send(c)
}

func (s *Server) now() time.Time { return s.site.Service.Home().Now() }
