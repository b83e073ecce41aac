package pages

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service/account"
	"rollcall/service/report"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// annotationsWait is how long a page that has its answer waits for the notes. It is then drawn without them.
const annotationsWait = time.Second

// annotateCharts lets the charts of a page show the notes of their days. They are read when the first chart over time is drawn.
func (s *Site) annotateCharts(c echo.Context, frame layout.Frame) {
	r := c.Request()
	notes := chart.Annotations{All: sync.OnceValues(func() (all []chart.Annotation, err error) {
		ctx, cancel := context.WithTimeout(r.Context(), annotationsWait)
		defer cancel()
		list, err := s.Reports.Annotations(ctx, report.AnnotationRange{})
		for _, a := range list.Annotations {
			all = append(all, chart.Annotation{Days: a.Days(), Text: a.Text})
		}
		return all, err
	})}
	// No link can lead back to the answer of a posted form.
	if r.Method != http.MethodPost && frame.CanOpen(paths.Annotations) {
		notes.URL, notes.MayAdd = s.Links.To(paths.Annotations, url.Values{"back": {r.URL.RequestURI()}}), frame.May(account.Edit)
	}
	c.SetRequest(r.WithContext(chart.WithAnnotations(r.Context(), notes)))
}
