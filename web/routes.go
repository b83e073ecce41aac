package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/views"
)

func (s *Server) route() {
	s.get(views.OverviewPath, s.pages.Overview)
	s.get(views.RetentionPath, s.pages.Retention)
	s.get(views.AudiencePath, s.pages.Audience)
	s.get(views.TrendPath, s.pages.Trend)
	s.get(views.BreakdownPath, s.pages.Breakdown)
	s.get(views.FunnelPath, s.pages.Funnel)
	s.get(views.LifecyclePath, s.pages.Lifecycle)
	s.get(views.StickinessPath, s.pages.Stickiness)
	s.get(views.StreaksPath, s.pages.Streaks)
	s.get(views.OverlapPath, s.pages.Overlap)
	s.get(views.AudiencesPath, s.pages.Audiences)
	s.form(views.NewAudiencePath, s.pages.NewAudience, s.pages.CreateAudience)
	s.form(views.EditAudiencePath, s.pages.EditAudience, s.pages.UpdateAudience)
	s.form(views.DeleteAudiencePath, s.pages.ConfirmDeleteAudience, s.pages.DeleteAudience)
	s.get(views.MembersPath, s.pages.Members)
	s.get(views.UserPath, s.pages.User)
	s.get(views.DataPath, s.pages.Data)
	s.form(views.NamePath, s.pages.Name, s.pages.ConfigureName)
	s.form(views.EditTagPath, s.pages.Name, s.pages.EditTag)
	s.form(views.NewTagPath, s.pages.NewTag, s.pages.CreateTag)
	s.form(views.SnapshotPath, s.pages.NewSnapshot, s.pages.SaveSnapshot)
	s.form(views.DeleteNamePath, s.pages.DeleteName, s.pages.DeleteName)
	s.form(views.DeleteDaysPath, s.pages.DeleteDays, s.pages.DeleteDays)
	s.form(views.ErasePath, s.pages.ConfirmErase, s.pages.Erase)
	s.form(views.ImportPath, s.pages.Import, s.pages.Upload)
	s.form(views.ImportPath+"/:id", s.pages.ShowUpload, s.pages.StartImport)
	s.echo.POST(views.ImportPath+"/:id"+views.CancelUploadPath, s.pages.CancelImport)
	s.echo.POST(views.ImportPath+"/:id"+views.RemoveUploadPath, s.pages.RemoveUpload)
	s.get(views.MemoryPath, s.pages.Memory)
	s.get(views.APIPagePath, s.pages.API)
	s.get(views.AssetPath+"/:version/:name", handlers.Asset)

	for _, route := range s.api.Routes() {
		if route.Method == http.MethodGet {
			s.get(views.APIPath+route.Path, route.Handle)
		} else {
			s.echo.Add(route.Method, views.APIPath+route.Path, route.Handle)
		}
	}
	s.get("/healthz", api.Health)
}

// get also answers HEAD, which Echo leaves out.
func (s *Server) get(path string, handler echo.HandlerFunc) {
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, path, handler)
}

// form routes a page that changes something, and what it posts.
func (s *Server) form(path string, show, submit echo.HandlerFunc) {
	s.get(path, show)
	s.echo.POST(path, submit)
}
