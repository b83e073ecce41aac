package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/api"
	"rollcall/handlers/pages"
	"rollcall/service/account"
	analysisview "rollcall/views/analysis"
	"rollcall/views/paths"
)

// addRoutes lists every route with the permission that it needs, by the parts of the sidebar.
func (s *Server) addRoutes() {
	s.addAnalysisRoutes()
	s.addDataRoutes()
	s.addSourceRoutes()
	s.addSavedRoutes()
	s.addDeliveryRoutes()
	s.addAlertRoutes()
	s.addSDKRoutes()
	if s.site.Accounts != nil {
		s.addTeamRoutes()
	}
	for _, route := range s.api.Routes() {
		s.add(route.Method, paths.API+route.Path, route.Needs, route.Handle)
	}
	s.get(paths.Assets+"/:version/:name", account.Public, pages.Asset)
	s.get(paths.Health, account.Public, api.Health)
	s.get(paths.Ready, account.Public, s.ready)
	s.get(paths.Metrics, account.Public, s.scrape) // it checks the token itself
}

func (s *Server) addAnalysisRoutes() {
	// The home page is exempt from the guard for its dashboard's sake, so the overview behind it is guarded here.
	overview := s.analysis.Page(analysisview.ViewOf("overview"))
	s.get(paths.Home, account.View, s.saved.Home(handlers.RestrictIDs(overview)))
	for _, v := range analysisview.Views() {
		s.get(v.Section.Path, handlers.PermissionFor(v.Analysis()), s.analysis.Page(v))
	}
	s.get(paths.Choices, account.View, s.analysis.Choices)
	audiences, formulas := s.analysis.SavedAudiences(), s.analysis.SavedFormulas()
	s.get(paths.Audiences, account.View, audiences.List)
	s.form(paths.NewAudience, account.Edit, audiences.New, audiences.Create)
	s.form(paths.EditAudience, account.Edit, audiences.Edit, audiences.Update)
	s.form(paths.RenameAudience, account.Edit, audiences.RenameForm, audiences.Rename)
	s.form(paths.DeleteAudience, account.Edit, audiences.ConfirmDelete, audiences.Delete)
	s.get(paths.Formulas, account.View, formulas.List)
	s.form(paths.NewFormula, account.Edit, formulas.New, formulas.Create)
	s.form(paths.EditFormula, account.Edit, formulas.Edit, formulas.Update)
	s.form(paths.RenameFormula, account.Edit, formulas.RenameForm, formulas.Rename)
	s.form(paths.DeleteFormula, account.Edit, formulas.ConfirmDelete, formulas.Delete)
}

func (s *Server) addDataRoutes() {
	s.get(paths.Data, account.View, s.data.ListNames)
	s.get(paths.Name, account.View, s.data.ShowName)
	s.post(paths.Name, account.Edit, s.data.ConfigureName)
	s.post(paths.KeepField, account.Edit, s.data.KeepField)
	s.form(paths.EditTag, account.Edit, s.data.ShowName, s.data.EditTag)
	s.form(paths.NewTag, account.Edit, s.data.NewTag, s.data.CreateTag)
	s.form(paths.Snapshot, account.Edit, s.data.NewSnapshot, s.data.SaveSnapshot)
	s.form(paths.NewCampaign, account.Edit, s.data.NewCampaign, s.data.StartCampaign)
	s.form(paths.DeleteName, account.Administer, s.data.DeleteName, s.data.DeleteName)
	s.form(paths.DeleteDays, account.Administer, s.data.DeleteDays, s.data.DeleteDays)
	s.form(paths.Erase, account.Administer, s.data.ConfirmErase, s.data.Erase)
	s.form(paths.Import, account.Edit, s.data.ImportForm, s.data.Upload)
	s.form(paths.Import+"/:id", account.Edit, s.data.ShowUpload, s.data.StartImport)
	s.post(paths.Import+"/:id"+paths.CancelSuffix, account.Edit, s.data.CancelImport)
	s.post(paths.Import+"/:id"+paths.RemoveSuffix, account.Edit, s.data.RemoveUpload)
	s.get(paths.Attached, account.View, s.data.ListAttached)
	s.post(paths.Attached, account.Administer, s.data.Attach)
	s.form(paths.Discover, account.Administer, s.data.Discover, s.data.AcceptProposals)
	s.post(paths.Archive, account.Administer, s.data.Archive)
	s.form(paths.Detach, account.Administer, s.data.Detach, s.data.Detach)
	s.post(paths.Refresh, account.View, s.data.Refresh)
	s.get(paths.Memory, account.View, s.data.Memory)
	s.post(paths.Memory, account.View, s.data.AuditAgain)
	s.get(paths.KeyFamily, account.Edit, s.data.KeyFamily)
	s.get(paths.Calculator, account.View, s.data.Calculator)
	s.get(paths.APIPage, account.View, s.data.APIPage)
}

func (s *Server) addSourceRoutes() {
	const feed = paths.Feeds + "/:id"
	s.get(paths.Sources, account.Edit, s.data.Sources)
	s.post(paths.ClearAside, account.Edit, s.data.ClearAside)
	if s.site.Accounts != nil {
		s.post(paths.SourceToken, account.Administer, s.data.AddSourceToken)
	}
	s.form(paths.NewFeed, account.Administer, s.data.NewFeed, s.data.AddFeed)
	s.post(paths.DraftFeed, account.Administer, s.data.DraftFeed)
	s.form(feed+paths.EditSuffix, account.Administer, s.data.EditFeed, s.data.UpdateFeed)
	s.post(feed+paths.PauseSuffix, account.Administer, s.data.PauseFeed)
	s.form(feed+paths.DeleteSuffix, account.Administer, s.data.ConfirmRemoveFeed, s.data.RemoveFeed)
}

func (s *Server) addSavedRoutes() {
	const report, dashboard = paths.Reports + "/:id", paths.Dashboards + "/:id"
	s.get(paths.Reports, account.View, s.saved.ListReports)
	s.form(paths.NewReport, account.Edit, s.saved.NewReport, s.saved.SaveReport)
	s.get(report, account.View, s.saved.Report)
	s.get(report+paths.RunsSuffix+"/:scheduled", account.View, s.saved.ReportRun)
	s.form(report+paths.EditSuffix, account.Edit, s.saved.EditReport, s.saved.SaveReport)
	s.post(report+paths.CopySuffix, account.Edit, s.saved.CopyReport)
	s.form(report+paths.PlaceSuffix, account.Edit, s.saved.ChoosePlace, s.saved.PlaceReport)
	s.form(report+paths.DeleteSuffix, account.Edit, s.saved.ConfirmDeleteReport, s.saved.DeleteReport)
	s.get(paths.Dashboards, account.View, s.saved.Dashboards)
	s.form(paths.NewDashboard, account.Edit, s.saved.EditDashboard, s.saved.SaveDashboard)
	s.post(paths.StarterDashboard, account.Edit, s.saved.MakeStarter)
	s.get(dashboard, account.View, s.saved.Dashboard)
	s.form(dashboard+paths.EditSuffix, account.Edit, s.saved.EditDashboard, s.saved.SaveDashboard)
	s.post(dashboard+paths.HomeSuffix, account.Edit, s.saved.ChooseHome)
	s.form(dashboard+paths.DeleteSuffix, account.Edit, s.saved.ConfirmDeleteDashboard, s.saved.DeleteDashboard)
	s.get(paths.Annotations, account.View, s.saved.Annotations)
	s.post(paths.Annotations, account.Edit, s.saved.Annotate)
	s.form(paths.Annotations+"/:id"+paths.EditSuffix, account.Edit, s.saved.EditAnnotation, s.saved.UpdateAnnotation)
	s.form(paths.Annotations+"/:id"+paths.DeleteSuffix, account.Edit, s.saved.ConfirmDeleteAnnotation, s.saved.DeleteAnnotation)
	s.form(paths.Share, account.Edit, s.saved.Share, s.saved.CreateLink)
	s.post(paths.RevokeLink+":id", account.Edit, s.saved.RevokeLink)
	s.form(paths.Shared+":token", account.Public, s.saved.Visit, s.saved.Unlock)
	s.get(paths.Shared+":token/:file", account.Public, s.saved.VisitFile)
}

func (s *Server) addDeliveryRoutes() {
	const subscription, message, channel = paths.Subscriptions + "/:id", paths.Outbox + "/:id", paths.Channels + "/:id"
	s.get(paths.Subscriptions, account.Edit, s.delivery.Subscriptions)
	s.form(paths.Send, account.Edit, s.delivery.SendForm, s.delivery.Subscribe)
	s.post(paths.SendNow, account.Edit, s.delivery.SendNow)
	s.form(subscription+paths.EditSuffix, account.Edit, s.delivery.SendForm, s.delivery.Subscribe)
	s.post(subscription+paths.PauseSuffix, account.Edit, s.delivery.Pause)
	s.form(subscription+paths.DeleteSuffix, account.Edit, s.delivery.ConfirmUnsubscribe, s.delivery.Unsubscribe)
	s.get(paths.Outbox, account.Edit, s.delivery.Outbox)
	s.post(message+paths.ResendSuffix, account.Edit, s.delivery.Resend)
	s.post(message+paths.DiscardSuffix, account.Edit, s.delivery.Discard)
	s.get(paths.Channels, account.Edit, s.delivery.Channels)
	s.form(paths.NewChannel, account.Administer, s.delivery.ChannelForm, s.delivery.SaveChannel)
	s.form(channel+paths.EditSuffix, account.Administer, s.delivery.ChannelForm, s.delivery.SaveChannel)
	s.post(channel+paths.TestSuffix, account.Administer, s.delivery.TestChannel)
	s.form(channel+paths.DeleteSuffix, account.Administer, s.delivery.ConfirmDeleteChannel, s.delivery.DeleteChannel)
}

// addAlertRoutes lists the pages of alerts.
func (s *Server) addAlertRoutes() {
	const alert = paths.Alerts + "/:id"
	s.get(paths.Alerts, account.Edit, s.delivery.Alerts)
	s.form(paths.NewAlert, account.Edit, s.delivery.EditAlert, s.delivery.SaveAlert)
	s.get(alert, account.Edit, s.delivery.Alert)
	s.form(alert+paths.EditSuffix, account.Edit, s.delivery.EditAlert, s.delivery.SaveAlert)
	s.post(alert+paths.CheckSuffix, account.Edit, s.delivery.CheckAlert)
	s.post(alert+paths.MuteSuffix, account.Edit, s.delivery.MuteAlert)
	s.form(alert+paths.DeleteSuffix, account.Edit, s.delivery.ConfirmDeleteAlert, s.delivery.DeleteAlert)
}

func (s *Server) addTeamRoutes() {
	s.form(paths.Login, account.Public, s.team.LoginForm, s.team.Login)
	s.form(paths.LoginLink, account.Public, s.team.LinkForm, s.team.LoginByLink)
	s.get(paths.SignOn, account.Public, s.team.BeginSignOn)
	s.get(paths.SignOnCallback, account.Public, s.team.FinishSignOn)
	s.post(paths.ResumeForm, account.Public, s.team.ResumeForm)
	s.form(paths.Setup, account.Public, s.team.SetupForm, s.team.Setup)
	s.post(paths.Logout, account.Public, s.team.Logout)
	s.form(paths.Password, account.View, s.team.PasswordForm, s.team.ChangePassword)
	s.form(paths.People, account.Administer, s.team.People, s.team.AddPerson)
	s.form(paths.Person, account.Administer, s.team.Person, s.team.SetRole)
	s.post(paths.PersonPassword, account.Administer, s.team.SetPassword)
	s.post(paths.EndSessions, account.Administer, s.team.EndSessions)
	s.post(paths.RemovePerson, account.Administer, s.team.RemovePerson)
	s.form(paths.Tokens, account.Administer, s.team.Tokens, s.team.AddToken)
	s.form(paths.RemoveToken, account.Administer, s.team.ConfirmRemoveToken, s.team.RemoveToken)
	s.get(paths.Log, account.Administer, s.team.Activity)
}

// add registers a route behind its guards. All routes are registered here, so none can lack them.
// A GET route also answers HEAD, which Echo leaves out.
func (s *Server) add(method, path string, needs account.Permission, handler echo.HandlerFunc) {
	methods := []string{method}
	if method == http.MethodGet {
		methods = append(methods, http.MethodHead)
		s.site.Needs[path] = needs
	}
	s.echo.Match(methods, path, handler, s.guards(method, path, needs)...)
}

func (s *Server) get(path string, needs account.Permission, handler echo.HandlerFunc) {
	s.add(http.MethodGet, path, needs, handler)
}

func (s *Server) post(path string, needs account.Permission, handler echo.HandlerFunc) {
	s.add(http.MethodPost, path, needs, handler)
}

// form registers a page that shows a form, and the handler that the form is posted to.
func (s *Server) form(path string, needs account.Permission, show, submit echo.HandlerFunc) {
	s.get(path, needs, show)
	s.post(path, needs, submit)
}
