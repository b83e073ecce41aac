package saved

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/stall"
	"rollcall/views/paths"
	view "rollcall/views/saved"
)

// These handlers answer visitors, who have a link and no login. None reads the URL's parameters.

const (
	passCookie  = "rollcall_pass"
	passSeconds = 12 * 60 * 60
)

// keepPrivate keeps an answer out of caches and search engines, where it would outlive its link.
func keepPrivate(c echo.Context) {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
}

func (h *Handlers) newVisit(c echo.Context) *view.Visit {
	keepPrivate(c)
	return &view.Visit{Links: h.Links, Token: c.Param("token")}
}

// openLink loads what the link in the path shows, and passes it to show. If the link needs a password that the
// visitor has not given, it asks for that instead.
func (h *Handlers) openLink(c echo.Context, show func(*view.Visit) error) (err error) {
	visit, pass := h.newVisit(c), ""
	if cookie, err := c.Cookie(passCookie); err == nil {
		pass = cookie.Value
	}
	visit.Showing, err = h.Reports.Open(service.WithoutWho(c.Request().Context()), visit.Token, pass)
	switch {
	case err == nil:
		return show(visit)
	case fault.From(err).Code == fault.Unauthorized:
		return pages.Render(c, http.StatusUnauthorized, view.AskPassword(visit))
	}
	return err
}

// Visit shows the report or dashboard of a link.
func (h *Handlers) Visit(c echo.Context) error {
	return h.openLink(c, func(visit *view.Visit) (err error) {
		if visit.Zone, err = zoneOf(visit.Showing); err != nil {
			return err
		}
		return pages.Render(c, http.StatusOK, view.Shared(visit))
	})
}

// zoneOf takes the time zone from an answer, which saves a visit from asking Redis. It is nil if there is no answer.
func zoneOf(showing *report.Showing) (zone *time.Location, err error) {
	if i := slices.IndexFunc(showing.Tiles, func(tile report.ShownTile) bool { return tile.Answer.Result != nil }); i >= 0 {
		zone, err = time.LoadLocation(showing.Tiles[i].Answer.Result.Summary().Timezone)
	}
	return zone, err
}

// VisitCSV sends the table of one report of a link.
func (h *Handlers) VisitCSV(c echo.Context) error {
	return h.openLink(c, func(visit *view.Visit) error {
		for i, tile := range visit.Showing.Tiles {
			if c.Param("file") != paths.TileFile(i) {
				continue
			}
			if tile.Answer.Result == nil {
				return fault.New(fault.Unavailable, "a shared report cannot be answered: %w", tile.Answer.Failure)
			}
			return sendCSV(c, tile.Answer)
		}
		return echo.ErrNotFound
	})
}

func sendCSV(c echo.Context, answer report.Answer) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, "text/csv; charset=utf-8")
	header.Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-%s.csv"`, answer.Report.Analysis, answer.Result.Summary().To))
	return answer.Result.Table().WriteCSV(c.Response())
}

// Unlock takes the password of a link, and remembers it in a cookie that only that link is sent.
func (h *Handlers) Unlock(c echo.Context) error {
	visit := h.newVisit(c)
	var typed struct {
		Password string `form:"password"`
	}
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	pass, err := h.Reports.Unlock(c.Request().Context(), c.RealIP(), visit.Token, typed.Password)
	if err != nil {
		if code := fault.From(err).Code; code != fault.Unauthorized && code != fault.Throttled {
			return err
		}
		return pages.RenderMistake(c, &visit.Problem, err, view.AskPassword(visit))
	}
	cookie := handlers.NewCookie(c, passCookie, pass, passSeconds)
	cookie.Path = visit.URL()
	c.SetCookie(cookie)
	return c.Redirect(http.StatusSeeOther, visit.URL())
}

// FailVisitor shows a visitor that a link has failed. It leaves out the cause, which may name keys, data or Redis.
func (h *Handlers) FailVisitor(c echo.Context, failure handlers.Failure) error {
	keepPrivate(c)
	if failure.Status == http.StatusNotFound {
		return pages.Render(c, failure.Status, view.LinkGone(h.Links))
	}
	return pages.Render(c, failure.Status, view.LinkFailed(h.Links, errors.Is(failure.Shown, stall.Err)))
}
