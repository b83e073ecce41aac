package data

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/message"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// Sources shows the feeds, the rows that were set aside, and how to point an SDK at this server.
func (h *Handlers) Sources(c echo.Context) error {
	page, err := h.sourcesPage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Sources(page))
}

func (h *Handlers) sourcesPage(c echo.Context) (page *view.SourcesPage, err error) {
	ctx, page := c.Request().Context(), &view.SourcesPage{Origin: handlers.Origin(c)}
	if page.Frame, err = h.Frame(c); err != nil {
		return nil, err
	}
	if page.Feeds, err = h.Intake.Feeds(ctx); err != nil {
		return nil, err
	}
	if page.Aside, err = h.Intake.Aside(ctx); err != nil {
		return nil, err
	}
	if len(page.Feeds) > 0 {
		if page.Alerts, err = h.Deliveries.Alerts(ctx); err != nil {
			return nil, err
		}
	}
	page.Offer, err = h.Offer(c)
	return page, err
}

// AddSourceToken makes a recorder's token, and shows the SDKs' lines with it in place. It does not redirect, since the
// token would have to be kept where every server finds it.
func (h *Handlers) AddSourceToken(c echo.Context) error {
	page, err := h.sourcesPage(c)
	if err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	if page.Token, err = h.Acts.AddToken(c.Request().Context(), page.Actor, page.Typed.Name, account.Recorder); err != nil {
		return pages.RenderMistake(c, &page.Problem, err, view.Sources(page))
	}
	return pages.Render(c, http.StatusOK, view.Sources(page))
}

// ClearAside removes the rows that the source in the URL has had set aside.
func (h *Handlers) ClearAside(c echo.Context) error {
	var source intake.Origin
	if err := pages.BindQuery(c, &source); err != nil {
		return err
	}
	if _, err := h.Acts.ClearAside(c.Request().Context(), handlers.Actor(c), source); err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Sources, nil, message.New("Cleared the rows from %s.", source.Words()))
}

// PauseFeed pauses a feed or resumes it.
func (h *Handlers) PauseFeed(c echo.Context) error {
	var typed struct {
		Paused bool `form:"paused"`
	}
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	feed, err := h.Acts.PauseFeed(c.Request().Context(), handlers.Actor(c), c.Param("id"), typed.Paused)
	if err != nil {
		return err
	}
	notice := message.New("Resumed the feed %s. It goes on where it stopped.", feed.Name)
	if feed.Paused {
		notice = message.New("Paused the feed %s.", feed.Name)
	}
	return h.RedirectWithNotice(c, paths.Sources, nil, notice)
}

// ConfirmRemoveFeed asks before a feed is removed.
func (h *Handlers) ConfirmRemoveFeed(c echo.Context) error {
	ctx := c.Request().Context()
	feed, err := h.Intake.Feed(ctx, c.Param("id"))
	if err != nil {
		return err
	}
	alerts, err := h.Deliveries.Alerts(ctx)
	if err != nil {
		return err
	}
	frame, err := h.Frame(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.RemoveFeed(frame, feed.Feed, alerts))
}

// RemoveFeed removes a feed.
func (h *Handlers) RemoveFeed(c echo.Context) error {
	feed, err := h.Acts.RemoveFeed(c.Request().Context(), handlers.Actor(c), c.Param("id"))
	if err != nil {
		return err
	}
	return h.RedirectWithNotice(c, paths.Sources, nil, message.New("Removed the feed %s.", feed.Name))
}
