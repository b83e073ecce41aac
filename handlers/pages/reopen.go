package pages

import (
	"cmp"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/report"
	analysisview "rollcall/views/analysis"
)

// reopened finds the report whose question an analysis's page is changing, if there is one.
// Its Version is the one at which it was opened, so that saving it back notices a change made since.
func (s *Site) reopened(c echo.Context) (*report.Report, error) {
	if !handlers.Actor(c).Role.May(account.Edit) {
		return nil, nil
	}
	saved, err := s.ReportIfAny(c, c.QueryParam(analysisview.ReportParam))
	if saved != nil {
		saved.Version = OpenedVersion(c, *saved)
	}
	return saved, err
}

// ReportIfAny finds a report. It returns nil for a blank id, and for a report that has been deleted.
func (s *Site) ReportIfAny(c echo.Context, id string) (*report.Report, error) {
	if id == "" {
		return nil, nil
	}
	switch saved, err := s.Reports.Get(c.Request().Context(), id); {
	case err == nil:
		return &saved, nil
	case fault.From(err).Code == fault.NotFound:
		return nil, nil
	default:
		return nil, err
	}
}

// OpenedVersion is the version of a report that the URL says was opened, or else its stored version.
func OpenedVersion(c echo.Context, saved report.Report) int {
	version, _ := strconv.Atoi(c.QueryParam(analysisview.VersionParam)) // 0 if the URL has none
	return cmp.Or(version, saved.Version)
}
