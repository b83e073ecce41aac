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

// reopened is the report whose question an analysis's page is changing, with the version from which that began.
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

func OpenedVersion(c echo.Context, saved report.Report) int {
	version, _ := strconv.Atoi(c.QueryParam(analysisview.VersionParam)) // 0 if the URL has none
	return cmp.Or(version, saved.Version)
}
