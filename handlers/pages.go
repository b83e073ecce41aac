// Package handlers answers requests for pages: each handler binds a request,
// calls the service and renders a view. It also turns errors into statuses.
package handlers

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"golang.org/x/text/width"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	"rollcall/upload"
	"rollcall/views"
)

// Pages holds the handlers of the dashboard.
type Pages struct {
	Service *service.Service
	// Accounts is nil where there is no login.
	Accounts *account.Accounts
	Reports  *report.Reports
	// Needs is the permission of each page, by its path.
	Needs   map[string]account.Permission
	Uploads *upload.Store
	Links   views.Links
	Demo    bool
}

// Params reads the parameters of a URL. Unlike Echo, it refuses those that
// cannot be read: dropping one would answer a different question.
func Params(c echo.Context) (url.Values, error) {
	params, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "the parameters of the URL cannot be read (%w); percent-encode their values", err)
	}
	return params, nil
}

func (p *Pages) frame(c echo.Context) (frame views.Frame, err error) {
	frame = p.bareFrame(c)
	frame.Done = p.takeNotice(c)
	frame.Now, err = p.Service.Now(c.Request().Context())
	return frame, err
}

// bareFrame asks nothing of the store.
func (p *Pages) bareFrame(c echo.Context) views.Frame {
	frame := views.Frame{Links: p.Links, Demo: p.Demo, Actor: Actor(c), Logins: p.Accounts != nil, Needs: p.Needs}
	frame.TotalsOnly = !frame.May(account.Edit)
	return frame
}

// begin binds a request and gathers what every page of an analysis shows.
func (p *Pages) begin(c echo.Context, request service.Request) (q views.Question, err error) {
	params, err := Params(c)
	if err != nil {
		return q, err
	}
	for _, word := range []string{"unit", "mode", "show", "compare"} { // menus know only the plain spelling
		if params.Has(word) {
			params.Set(word, strings.ToLower(strings.TrimSpace(width.Fold.String(params.Get(word)))))
		}
	}
	if err := service.Bind(request, params); err != nil {
		return q, err
	}
	if q.Frame, err = p.frame(c); err != nil {
		return q, err
	}
	catalog, err := p.Service.Catalog(c.Request().Context(), service.CatalogRequest{})
	if err != nil {
		return q, err
	}
	q.Names = catalog.Names
	if q.Reopened, err = p.reopened(c); err != nil {
		return q, err
	}
	q.Typed = service.Scope{From: params.Get("from"), To: params.Get("to"), Where: params.Get("where")}
	q.DimensionValues, err = p.menuValues(c.Request().Context(), q.Names)
	return q, err
}

// answer records how a question went, and then renders the page that holds q. A
// mistake in the question stays on its page; any other error is returned.
func answer(c echo.Context, q *views.Question, result service.Result, err error, page templ.Component) error {
	if err == nil {
		q.Outcome = new(result.Summary())
		noteFreshness(c, &q.Frame, result)
		return render(c, http.StatusOK, page)
	}
	return redraw(c, &q.Problem, err, page)
}

// noteFreshness has a page say when the oldest of its attached keys were read. result may be nil.
func noteFreshness(c echo.Context, frame *views.Frame, result service.Result) {
	if result == nil {
		return
	}
	if asOf := result.Summary().AsOf; asOf != nil && (frame.AsOf == nil || asOf.Before(*frame.AsOf)) {
		frame.AsOf, frame.Here = asOf, c.Request().URL.RequestURI()
	}
}

func (p *Pages) empty(c echo.Context, q views.Question) error {
	return render(c, http.StatusOK, views.Empty(q.Frame, c.Path(), origin(c)))
}

// render sends nothing until the page is whole, so that a failure can still become an error page.
func render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}
