package saved

import (
	"errors"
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

// These handlers answer visitors, who have a link and no login. No parameter of the URL changes what is asked.

const (
	passCookie  = "rollcall_pass"
	passSeconds = int(report.PassLifetime / time.Second)
	// unlockedParam marks the request that follows a right password, to find out whether the browser has kept the pass.
	unlockedParam = "unlocked"
)

// keepPrivate keeps an answer out of caches and search engines, where it would outlive its link.
func keepPrivate(c echo.Context) {
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
}

func (h *Handlers) newVisit(c echo.Context) *view.Visit {
	keepPrivate(c)
	framed := h.Frameable && c.Request().Header.Get("Sec-Fetch-Dest") != "document" // over plain HTTP a browser does not say
	visit := &view.Visit{Links: h.LinksFor(c), Token: c.Param("token"), MayBeFramed: framed, Origin: handlers.Origin(c)}
	visit.Again = visit.To(paths.SharedLink(visit.Token), handlers.LanguageParam(c))
	return visit
}

// openLink loads what the link in the path shows, and passes it to show. If the link needs a password that the
// visitor has not given, it asks for that instead.
func (h *Handlers) openLink(c echo.Context, show func(*view.Visit) error) (err error) {
	visit, pass := h.newVisit(c), ""
	if cookie, err := c.Cookie(passCookie); err == nil {
		pass = cookie.Value
	}
	visit.Showing, err = h.Reports.Open(service.WithoutWho(c.Request().Context()), visit.Token, pass)
	switch unlocked := c.QueryParams().Has(unlockedParam); {
	case err == nil && unlocked:
		return c.Redirect(http.StatusSeeOther, visit.Again)
	case err == nil:
		return show(visit)
	case fault.From(err).Code == fault.Unauthorized:
		visit.PassLost = unlocked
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

// VisitFile sends the table of one report of a link, as CSV or as a workbook.
func (h *Handlers) VisitFile(c echo.Context) error {
	return h.openLink(c, func(visit *view.Visit) error {
		for _, tile := range visit.Showing.Tiles {
			switch c.Param("file") {
			case paths.TileFile(tile.Place):
				return sendShared(c, service.CSVFormat, tile.Answer)
			case paths.Workbook(paths.TileFile(tile.Place)):
				return sendShared(c, service.XLSXFormat, tile.Answer)
			}
		}
		return echo.ErrNotFound
	})
}

// sendShared states the question as the link's page does. It leaves out the notes, which may have names that are not for visitors.
func sendShared(c echo.Context, format service.ExportFormat, answer report.Answer) error {
	if answer.Result == nil {
		return fault.New(fault.Unavailable, "a shared report cannot be answered: %w", answer.Failure)
	}
	o := answer.Result.Summary()
	return handlers.SendAnswer(c, format, answer, service.Outcome{State: o.State, From: o.From, To: o.To, Timezone: o.Timezone, Counted: o.Counted, ValuesOn: o.ValuesOn})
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
	next := handlers.LanguageParam(c)
	if visit.MayBeFramed {
		next.Set(unlockedParam, "1")
		if cookie.Secure { // another site's frame keeps no other kind, and keeps this one for that site alone
			cookie.SameSite, cookie.Partitioned = http.SameSiteNoneMode, true
		}
	}
	c.SetCookie(cookie)
	return c.Redirect(http.StatusSeeOther, visit.To(paths.SharedLink(visit.Token), next))
}

// FailVisitor shows a visitor that a link has failed. It leaves out the cause, which may name keys, data or Redis.
func (h *Handlers) FailVisitor(c echo.Context, failure handlers.Failure) error {
	keepPrivate(c)
	if failure.Status == http.StatusNotFound {
		return pages.Render(c, failure.Status, view.LinkGone(h.LinksFor(c)))
	}
	return pages.Render(c, failure.Status, view.LinkFailed(h.LinksFor(c), errors.Is(failure.Shown, stall.Err)))
}
