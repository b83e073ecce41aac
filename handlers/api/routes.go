package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

// Route is one row of the table from which the API is both served and described.
type Route struct {
	Method string
	// Path lies under /api/v1. A part such as :id fills the field tagged path:"id" of the parameters or the body.
	Path    string
	Needs   account.Permission
	Summary string
	Operation
}

// The limits on bodies, in bytes.
const (
	// maxEventBody holds the longest name, id, time, amounts and properties, even with every byte escaped.
	maxEventBody = 64_000
	// maxBatchBody holds service.MaxBatch events with the longest names and ids, indented and with their Chinese escaped.
	maxBatchBody = 16_000_000
	// maxDefinitionBody holds the longest query or metric and description, even with every character escaped.
	maxDefinitionBody = 256_000
	// maxAttachmentBody is for the routes of attached keys, which take at most a name, a pattern and some numbers.
	maxAttachmentBody = 16_000
)

// Routes lists every route of the API.
func (a *API) Routes() []Route {
	const get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete
	routes := []Route{
		{post, "/events", account.Record, "Record an event with its amounts and properties, and say whether it is the user's first that day", idempotent(bodyCommand(maxEventBody, a.record))},
		{post, "/events/batch", account.Record, "Record up to 10,000 events", idempotent(bodyCommand(maxBatchBody, a.recordBatch))},
		{del, "/events", account.Record, "Take a user out of one day of an event, with all the times, amounts and properties of that day", idempotent(urlCommand(a.undo))},
		{post, "/tags", account.Record, "Give a tag to users and take it from others, and say for whom that is a change", idempotent(bodyCommand(maxBatchBody, a.changeTag))},
		{post, "/users", account.Record, "Set or clear the dimensions of up to 10,000 users", idempotent(bodyCommand(maxBatchBody, a.updateUsers))},
		{post, "/aliases", account.Record, "Make an anonymous id and a user one user, on earlier days too. The first link of an anonymous id wins, and the answer names its user", bodyCommand(maxEventBody, a.link)},
		{del, "/user", account.Administer, "Erase a user from every stored set and from the dictionary", idempotent(urlCommand(a.erase))},
		{post, "/configure", account.Edit, "Change the settings of a name, and what an event keeps. Only an admin may set keep", bodyCommandNoContent(maxEventBody, a.configure)},
		{get, "/fields", account.Edit, "List the fields that SDKs have sent in the last week and that are not kept", urlQuery(a.seenFields)},
		{get, "/set-aside", account.Edit, "List the newest rows of each feed and token that could not be taken, with their reasons", urlQuery(a.aside)},
		{del, "/set-aside", account.Edit, "Remove the rows that a feed or a token has had set aside", urlCommand(a.clearAside)},

		{get, "/contains", account.Record, "Say whether a user matches a query", urlQuery(a.Service.Contains)},
		{get, "/calendar", account.Record, "List a user's days of an event, with their streaks", urlQuery(a.Service.Calendar)},
		{get, "/first-free", account.Record, "Find the lowest numeric id that is not in a set", urlQuery(a.Service.FirstFree)},

		{get, "/audiences", account.View, "List the saved audiences", urlQuery(a.audiences)},
		{post, "/audiences", account.Edit, "Define or redefine an audience: with version only over that one, with new only if the name is free. Rollcall-Note headers name what changes with it", noting(bodyCommandNoContent(maxDefinitionBody, a.saveAudience))},
		{post, "/audiences/rename", account.Edit, "Rename an audience, also in all that is saved and uses it", bodyCommandNoContent(maxDefinitionBody, a.renameAudience)},
		{del, "/audiences", account.Edit, "Delete an audience that no other uses. Rollcall-Note headers name what depends on it", noting(urlCommand(a.deleteAudience))},
		{post, "/campaigns", account.Edit, "Divide the users who match a query now into a treated tag and a held-out one, and give the address of the experiment that compares them", idempotent(bodyCommand(maxDefinitionBody, a.startCampaign))},
		{get, "/formulas", account.View, "List the saved formulas", urlQuery(a.formulas)},
		{post, "/formulas", account.Edit, "Define or redefine a formula: with version only over that one, with new only if the name is free. Rollcall-Note headers name what changes with it", noting(bodyCommandNoContent(maxDefinitionBody, a.saveFormula))},
		{post, "/formulas/rename", account.Edit, "Rename a formula, also in all that is saved and uses it", bodyCommandNoContent(maxDefinitionBody, a.renameFormula)},
		{del, "/formulas", account.Edit, "Delete a formula that no other uses. Rollcall-Note headers name what depends on it", noting(urlCommand(a.deleteFormula))},
		{get, "/dependents", account.Edit, "List the audiences, formulas, reports, dashboards, live links, alerts and subscriptions that depend on a name", urlQuery(a.dependents)},

		{post, "/reports/:id/links", account.Edit, "Make a link that shows a report with no login", bodyCommand(maxLinkBody, a.share(report.ReportKind))},
		{post, "/dashboards/:id/links", account.Edit, "Make a link that shows a dashboard with no login", bodyCommand(maxLinkBody, a.share(report.DashboardKind))},
		{get, "/links", account.Edit, "List the links that still open", urlQuery(a.links)},
		{del, "/links/:id", account.Edit, "Revoke a link", urlCommand(a.revoke)},

		{get, "/reports", account.View, "List or search the saved reports", urlQuery(a.reports)},
		{post, "/reports", account.Edit, "Save a report", bodyCommand(maxReportBody, a.createReport)},
		{get, "/reports/:id", account.View, "Answer a report", reportQuery(a.liveAnswer)},
		{put, "/reports/:id", account.Edit, "Replace a report, unless it has been saved since the given version", bodyCommand(maxReportBody, a.updateReport)},
		{del, "/reports/:id", account.Edit, "Delete a report with its links and runs", urlCommand(a.deleteReport)},
		{get, "/reports/:id/runs", account.View, "List the scheduled runs of a report, newest first", urlQuery(a.runs)},
		{get, "/reports/:id/runs/:scheduled", account.View, "Give the frozen answer of one run", reportQuery(a.frozenAnswer)},

		{get, "/dashboards", account.View, "List the dashboards", urlQuery(a.dashboards)},
		{post, "/dashboards", account.Edit, "Save a dashboard", bodyCommand(maxReportBody, a.createDashboard)},
		{get, "/dashboards/:id", account.View, "Answer every report of a dashboard", urlQuery(a.dashboard)},
		{put, "/dashboards/:id", account.Edit, "Replace a dashboard, unless it has been saved since the given version", bodyCommand(maxReportBody, a.updateDashboard)},
		{del, "/dashboards/:id", account.Edit, "Delete a dashboard with its links", urlCommand(a.deleteDashboard)},

		{get, "/annotations", account.View, "List the annotations that have a day in a range, or all", urlQuery(a.Reports.Annotations)},
		{post, "/annotations", account.Edit, "Put a note on every chart that has a day. The same day and text again gives the same one", bodyCommand(maxAnnotationBody, a.annotate)},
		{get, "/annotations/:id", account.View, "Describe an annotation", urlQuery(a.annotation)},
		{put, "/annotations/:id", account.Edit, "Replace an annotation, unless it has been saved since the given version", bodyCommand(maxAnnotationBody, a.updateAnnotation)},
		{del, "/annotations/:id", account.Edit, "Delete an annotation", urlCommand(a.deleteAnnotation)},

		{get, "/channels", account.Edit, "List the channels, without their addresses", urlQuery(a.channels)},
		{post, "/channels", account.Administer, "Add a channel. A webhook without a secret is given one, which only this answer has", bodyCommand(maxChannelBody, a.addChannel)},
		{get, "/channels/:id", account.Edit, "Describe a channel, without its address", urlQuery(a.channel)},
		{put, "/channels/:id", account.Administer, "Replace a channel, unless it has been saved since the given version. A url, secret, to or lang that is left out stays", bodyCommand(maxChannelBody, a.updateChannel)},
		{del, "/channels/:id", account.Administer, "Delete a channel with the messages that wait for it", urlCommand(a.deleteChannel)},
		{post, "/channels/:id/test", account.Administer, "Send a test message, and answer once the other side has accepted it", urlCommand(a.testChannel)},

		{post, "/reports/:id/send", account.Edit, "Send a report to a channel, and answer once the other side has accepted it", bodyCommandNoContent(maxSendingBody, a.send(report.ReportKind))},
		{post, "/dashboards/:id/send", account.Edit, "Send a dashboard to a channel, and answer once the other side has accepted it", bodyCommandNoContent(maxSendingBody, a.send(report.DashboardKind))},
		{get, "/reports/:id/preview", account.Edit, "Give the text that a report would be sent as, in the languages of some channels", urlQuery(a.preview(report.ReportKind))},
		{get, "/dashboards/:id/preview", account.Edit, "Give the text that a dashboard would be sent as, in the languages of some channels", urlQuery(a.preview(report.DashboardKind))},
		{post, "/audiences/send", account.Edit, "Put the ids of the users who match a query in the outbox of a webhook that may be sent ids", idempotent(bodyCommand(maxReportBody, a.sendAudience))},

		{get, "/subscriptions", account.Edit, "List the subscriptions", urlQuery(a.subscriptions)},
		{post, "/subscriptions", account.Edit, "Send a report, a dashboard or the ids of an audience on a schedule", bodyCommand(maxReportBody, a.subscribe)},
		{get, "/subscriptions/:id", account.Edit, "Describe a subscription, with its last and next runs", urlQuery(a.subscription)},
		{put, "/subscriptions/:id", account.Edit, "Replace a subscription, unless it has been saved since the given version", bodyCommand(maxReportBody, a.updateSubscription)},
		{del, "/subscriptions/:id", account.Edit, "Delete a subscription", urlCommand(a.unsubscribe)},

		{get, "/alerts", account.Edit, "List the alerts, each as it was last judged", urlQuery(a.alerts)},
		{post, "/alerts", account.Edit, "Watch a metric, Redis or a feed, and tell some channels when its status changes", bodyCommand(maxReportBody, a.createAlert)},
		{post, "/alerts/backtest", account.Edit, "Judge the last 90 days by a rule, and save and send nothing", bodyCommand(maxReportBody, a.backtestDraft)},
		{get, "/alerts/:id", account.Edit, "Describe an alert as it was last judged", urlQuery(a.alert)},
		{put, "/alerts/:id", account.Edit, "Replace an alert, unless it has been saved since the given version", bodyCommand(maxReportBody, a.updateAlert)},
		{del, "/alerts/:id", account.Edit, "Delete an alert with its history", urlCommand(a.deleteAlert)},
		{post, "/alerts/:id/check", account.Edit, "Judge the last finished period now, and send a message if the status has changed", urlCommandWithAnswer(a.checkAlert)},
		{post, "/alerts/:id/mute", account.Edit, "Have an alert send nothing, either for a length of time or until a time", bodyCommand(maxSendingBody, a.muteAlert)},
		{post, "/alerts/:id/unmute", account.Edit, "End the mute of an alert, and send any news that it has held back", urlCommandWithAnswer(a.unmuteAlert)},
		{get, "/alerts/:id/history", account.Edit, "List the changes of an alert's status, newest first", urlQuery(a.alertHistory)},
		{get, "/alerts/:id/backtest", account.Edit, "Judge the last 90 days by the rule of an alert", urlQuery(a.backtestAlert)},

		{get, "/outbox", account.Edit, "List the messages that wait, have failed or were lately sent", urlQuery(a.outbox)},
		{post, "/outbox/:id/resend", account.Edit, "Put a failed message in the outbox again, under its old id", urlCommand(a.resend)},
		{del, "/outbox/:id", account.Edit, "Discard a message that waits or has failed", urlCommand(a.discard)},

		{get, "/feeds", account.Administer, "List the feeds with their lag, rate and last error, and without their credentials", urlQuery(a.feeds)},
		{post, "/feeds", account.Administer, "Add a topic or a table, if it can be read", bodyCommand(maxFeedBody, a.addFeed)},
		{post, "/feeds/preview", account.Administer, "Show what a feed would make of some rows, and save nothing", bodyCommand(maxFeedBody, a.previewFeed)},
		{get, "/feeds/:id", account.Administer, "Describe a feed with its lag, rate and last error", urlQuery(a.feed)},
		{put, "/feeds/:id", account.Administer, "Change a feed, which keeps its position, unless it has been saved since the given version. What is left out stays", bodyCommand(maxFeedBody, a.updateFeed)},
		{del, "/feeds/:id", account.Administer, "Remove a feed with its position", urlCommand(a.removeFeed)},
		{post, "/feeds/:id/pause", account.Administer, "Have servers stop reading a feed", urlCommandWithAnswer(a.pauseFeed(true))},
		{post, "/feeds/:id/resume", account.Administer, "Have servers go on from where a feed was paused", urlCommandWithAnswer(a.pauseFeed(false))},

		{get, "/discover", account.Administer, "Scan the source, and propose an attachment for each family of bitmaps", urlQuery(a.discover)},
		{post, "/discover", account.Administer, "Scan the source, and attach the proposals that have no question", bodyCommand(maxAttachmentBody, a.acceptProposals)},
		{get, "/attachments", account.View, "List the attachments", urlQuery(a.attachments)},
		{post, "/attachments", account.Administer, "Give a name to the keys of a pattern", bodyCommand(maxAttachmentBody, a.attach)},
		{del, "/attachments", account.Administer, "End an attachment, and leave its keys and its archive. Rollcall-Note headers name what depends on it", noting(urlCommand(a.detach))},
		{post, "/attachments/archive", account.Administer, "Copy an attached event's days into the store", bodyCommand(maxAttachmentBody, a.archive)},
		{post, "/attachments/refresh", account.View, "Forget what this process has read of attached keys", urlCommand(a.refresh)},

		{get, "/openapi.json", account.Enter, "Describe the API in OpenAPI 3.0", urlQuery(a.openAPI())},
	}
	for _, analysis := range service.Analyses() {
		routes = append(routes, a.analysisRoute(analysis))
	}
	for i, route := range routes {
		// Saving a report tries its question as its page will ask it, so only reading goes without Who.
		if route.Method == get {
			routes[i].Handle = withoutWho(route.Handle)
		}
	}
	return routes
}

// withoutWho spares a route the work of printing the query behind each number, which neither JSON nor CSV has.
func withoutWho(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.SetRequest(c.Request().WithContext(service.WithoutWho(c.Request().Context())))
		return next(c)
	}
}
