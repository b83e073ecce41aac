package pages

import (
	"net/http"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"golang.org/x/text/width"

	"rollcall/handlers"
	"rollcall/internal/dates"
	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/query"
	analysisview "rollcall/views/analysis"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// BeginQuestion binds a request and gathers what every page of an analysis shows.
func (s *Site) BeginQuestion(c echo.Context, request service.Request) (q analysisview.Question, err error) {
	if q, err = s.BeginWithoutNames(c, request); err != nil {
		return q, err
	}
	mentions := analysisview.Mentions(request, c.QueryParams())
	if err = s.FindNames(c, &q, mentions); err == nil && len(q.Shortened) > 0 {
		if first := q.FirstMentions(request); len(first) > 0 {
			err = s.FindNames(c, &q, append(mentions, first...))
		}
	}
	return q, err
}

// FindNames gives a page the names for its menus, among them those that some queries mention.
func (s *Site) FindNames(c echo.Context, q *analysisview.Question, mentions []query.Expr) error {
	list, err := s.Service.Pages().Shortlist(c.Request().Context(), mentions, likely.Events, q.EnoughDays(c.QueryParams()))
	if err == nil {
		q.Names, q.Shortened, q.Families, q.DimensionValues = list.Names, list.Shortened, list.Families, list.Values
		q.PropertyValues = list.PropertyValues
	}
	return err
}

// BeginWithoutNames is BeginQuestion for a page that has no menu of names.
func (s *Site) BeginWithoutNames(c echo.Context, request service.Request) (q analysisview.Question, err error) {
	params, err := handlers.Params(c)
	if err != nil {
		return q, err
	}
	for _, word := range []string{"unit", "mode", "show", "compare"} { // menus know only the plain spelling
		if params.Has(word) {
			params.Set(word, strings.ToLower(strings.TrimSpace(width.Fold.String(params.Get(word)))))
		}
	}
	if q.Frame, err = s.Frame(c); err != nil {
		return q, err
	}
	// The fields show a time as the day that is answered. One that cannot be read stays, for the question to refuse.
	ends, _ := dates.ReadEnds(params.Get("from"), params.Get("to"), q.Now.Location())
	for end, text := range map[string]string{"from": ends.From, "to": ends.To} {
		if params.Has(end) {
			params[end][0] = ui.PlainDate(text)
		}
	}
	if err := service.Bind(request, params); err != nil {
		return q, err
	}
	q.Typed = analysisview.TypedScope(params)
	q.Reopened, err = s.reopened(c)
	return q, err
}

// RenderAnswer records how a question went, and then renders the page that holds q. A
// mistake in the question stays on its page; any other error is returned.
func RenderAnswer(c echo.Context, q *analysisview.Question, result service.Result, err error, page templ.Component) error {
	if err == nil {
		q.Outcome = new(result.Summary())
		NoteFreshness(c, &q.Frame, result)
		return Render(c, http.StatusOK, page)
	}
	return RenderMistake(c, &q.Problem, err, page)
}

// NoteFreshness has a page say when the oldest of its attached keys were read. result may be nil.
func NoteFreshness(c echo.Context, frame *layout.Frame, result service.Result) {
	if result == nil {
		return
	}
	if asOf := result.Summary().AsOf; asOf != nil && (frame.AsOf == nil || asOf.Before(*frame.AsOf)) {
		frame.AsOf, frame.Here = asOf, c.Request().URL.RequestURI()
	}
}

// RenderEmpty shows how to bring data in, in place of a page that has nothing to answer from.
func (s *Site) RenderEmpty(c echo.Context, q analysisview.Question) error {
	return Render(c, http.StatusOK, layout.Empty(q.Frame, c.Path()))
}
