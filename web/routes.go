package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/service"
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
	s.get(views.MemoryPath, s.pages.Memory)
	s.get(views.AssetPath+"/:version/:name", handlers.Asset)

	for _, analysis := range service.Analyses() {
		s.get(views.APIPath+"/"+analysis.Name, s.api.Analysis(analysis))
	}
	s.get(views.APIPath+"/contains", api.Lookup(s.api.Service.Contains))
	s.get(views.APIPath+"/calendar", api.Lookup(s.api.Service.Calendar))
	s.get(views.APIPath+"/first-free", api.Lookup(s.api.Service.FirstFree))
	s.get(views.APIPath+"/audiences", api.Lookup(s.api.Audiences))
	s.echo.POST(views.APIPath+"/audiences", s.api.SaveAudience)
	s.echo.DELETE(views.APIPath+"/audiences", s.api.DeleteAudience)
	s.echo.POST(views.APIPath+"/events", s.api.Record)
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
