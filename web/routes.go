package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/service/account"
	"rollcall/views/paths"
)

func (s *Server) route() {
	s.get(paths.Home, account.View, s.pages.Home)
	s.get(paths.Overview, account.View, handlers.Typed(s.pages.Overview))
	s.get(paths.Retention, account.View, handlers.Typed(s.pages.Retention))
	s.get(paths.Audience, account.View, handlers.Typed(s.pages.Audience))
	s.get(paths.Trend, account.View, handlers.Typed(s.pages.Trend))
	s.get(paths.Breakdown, account.View, handlers.Typed(s.pages.Breakdown))
	s.get(paths.Funnel, account.View, handlers.Typed(s.pages.Funnel))
	s.get(paths.Lifecycle, account.View, handlers.Typed(s.pages.Lifecycle))
	s.get(paths.Stickiness, account.View, handlers.Typed(s.pages.Stickiness))
	s.get(paths.Streaks, account.View, handlers.Typed(s.pages.Streaks))
	s.get(paths.Overlap, account.View, handlers.Typed(s.pages.Overlap))
	s.get(paths.Audiences, account.View, s.pages.Audiences)
	s.form(paths.NewAudience, account.Edit, s.pages.NewAudience, s.pages.CreateAudience)
	s.form(paths.EditAudience, account.Edit, s.pages.EditAudience, s.pages.UpdateAudience)
	s.form(paths.DeleteAudience, account.Edit, s.pages.ConfirmDeleteAudience, s.pages.DeleteAudience)
	s.get(paths.Members, account.Edit, s.pages.Members)
	s.get(paths.User, account.Edit, s.pages.User)
	s.get(paths.Data, account.View, s.pages.Data)
	s.get(paths.Name, account.View, s.pages.Name)
	s.post(paths.Name, account.Edit, s.pages.ConfigureName)
	s.form(paths.EditTag, account.Edit, s.pages.Name, s.pages.EditTag)
	s.form(paths.NewTag, account.Edit, s.pages.NewTag, s.pages.CreateTag)
	s.form(paths.Snapshot, account.Edit, s.pages.NewSnapshot, s.pages.SaveSnapshot)
	s.form(paths.DeleteName, account.Administer, s.pages.DeleteName, s.pages.DeleteName)
	s.form(paths.DeleteDays, account.Administer, s.pages.DeleteDays, s.pages.DeleteDays)
	s.form(paths.Erase, account.Administer, s.pages.ConfirmErase, s.pages.Erase)
	s.form(paths.Import, account.Edit, s.pages.Import, s.pages.Upload)
	s.form(paths.Import+"/:id", account.Edit, s.pages.ShowUpload, s.pages.StartImport)
	s.post(paths.Import+"/:id"+paths.CancelSuffix, account.Edit, s.pages.CancelImport)
	s.post(paths.Import+"/:id"+paths.RemoveSuffix, account.Edit, s.pages.RemoveUpload)
	s.routeReports()
	s.get(paths.Attached, account.View, s.pages.Attached)
	s.post(paths.Attached, account.Administer, s.pages.Attach)
	s.form(paths.Discover, account.Administer, s.pages.Discover, s.pages.AcceptProposals)
	s.post(paths.Archive, account.Administer, s.pages.Archive)
	s.form(paths.Detach, account.Administer, s.pages.Detach, s.pages.Detach)
	s.post(paths.Refresh, account.View, s.pages.Refresh)
	s.get(paths.Memory, account.View, handlers.Typed(s.pages.Memory))
	s.post(paths.Memory, account.View, handlers.Typed(s.pages.AuditAgain))
	s.get(paths.KeyFamily, account.Edit, s.pages.KeyFamily)
	s.get(paths.Calculator, account.View, s.pages.Calculator)
	s.get(paths.APIPage, account.View, s.pages.API)
	if s.pages.Accounts != nil {
		s.routeAccounts()
	}
	s.form(paths.Share, account.Edit, s.pages.Share, s.pages.CreateLink)
	s.post(paths.RevokeLink+":id", account.Edit, s.pages.RevokeLink)
	s.form(paths.Shared+":token", account.Public, s.pages.Visit, s.pages.Unlock)
	s.get(paths.Shared+":token/:file", account.Public, s.pages.VisitCSV)
	s.get(paths.Assets+"/:version/:name", account.Public, handlers.Asset)

	for _, route := range s.api.Routes() {
		if route.Method == http.MethodGet {
			s.get(paths.API+route.Path, route.Needs, route.Handle)
		} else {
			s.echo.Add(route.Method, paths.API+route.Path, route.Handle, s.need(route.Needs))
		}
	}
	s.get(paths.Health, account.Public, api.Health)
	s.get(paths.Ready, account.Public, s.ready)
	s.get(paths.Metrics, account.Public, s.scrape) // it checks the token itself
}

func (s *Server) routeAccounts() {
	s.form(paths.Login, account.Public, s.pages.LoginForm, s.pages.Login)
	s.form(paths.Setup, account.Public, s.pages.SetupForm, s.pages.Setup)
	s.post(paths.Logout, account.Public, s.pages.Logout)
	s.form(paths.Password, account.View, s.pages.PasswordForm, s.pages.ChangePassword)
	s.form(paths.People, account.Administer, s.pages.People, s.pages.AddPerson)
	s.form(paths.Person, account.Administer, s.pages.Person, s.pages.SetRole)
	s.post(paths.PersonPassword, account.Administer, s.pages.SetPassword)
	s.post(paths.RemovePerson, account.Administer, s.pages.RemovePerson)
	s.form(paths.Tokens, account.Administer, s.pages.Tokens, s.pages.AddToken)
	s.form(paths.RemoveToken, account.Administer, s.pages.ConfirmRemoveToken, s.pages.RemoveToken)
	s.get(paths.Log, account.Administer, s.pages.Activity)
}

func (s *Server) routeReports() {
	const report, dashboard = paths.Reports + "/:id", paths.Dashboards + "/:id"
	s.get(paths.Reports, account.View, s.pages.ListReports)
	s.form(paths.NewReport, account.Edit, s.pages.NewReport, s.pages.SaveReport)
	s.get(report, account.View, s.pages.Report)
	s.get(report+paths.RunsSuffix+"/:scheduled", account.View, s.pages.ReportRun)
	s.form(report+paths.EditSuffix, account.Edit, s.pages.EditReport, s.pages.SaveReport)
	s.post(report+paths.CopySuffix, account.Edit, s.pages.CopyReport)
	s.form(report+paths.PlaceSuffix, account.Edit, s.pages.ChoosePlace, s.pages.PlaceReport)
	s.form(report+paths.DeleteSuffix, account.Edit, s.pages.ConfirmDeleteReport, s.pages.DeleteReport)
	s.get(paths.Dashboards, account.View, s.pages.Dashboards)
	s.form(paths.NewDashboard, account.Edit, s.pages.EditDashboard, s.pages.SaveDashboard)
	s.get(dashboard, account.View, s.pages.Dashboard)
	s.form(dashboard+paths.EditSuffix, account.Edit, s.pages.EditDashboard, s.pages.SaveDashboard)
	s.post(dashboard+paths.HomeSuffix, account.Edit, s.pages.ChooseHome)
	s.form(dashboard+paths.DeleteSuffix, account.Edit, s.pages.ConfirmDeleteDashboard, s.pages.DeleteDashboard)
}

// get also answers HEAD, which Echo leaves out.
func (s *Server) get(path string, needs account.Permission, handler echo.HandlerFunc) {
	s.pages.Needs[path] = needs
	s.echo.Match([]string{http.MethodGet, http.MethodHead}, path, handler, s.need(needs))
}

func (s *Server) post(path string, needs account.Permission, handler echo.HandlerFunc) {
	s.echo.POST(path, handler, s.need(needs))
}

// form routes a page that changes something, and what it posts.
func (s *Server) form(path string, needs account.Permission, show, submit echo.HandlerFunc) {
	s.get(path, needs, show)
	s.post(path, needs, submit)
}
