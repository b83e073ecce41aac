package api

import (
	"net/http"

	"rollcall/service"
	"rollcall/service/account"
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
	// maxEventBody is many times the longest name, id and time, even with every byte escaped.
	maxEventBody = 16_000
	// maxBatchBody holds service.MaxBatch of the longest events, indented and with their Chinese escaped.
	maxBatchBody = 16_000_000
	// maxAudienceBody holds the longest query and description, even with every character escaped.
	maxAudienceBody = 256_000
)

// Routes lists every route of the API.
func (a *API) Routes() []Route {
	const get, post, del = http.MethodGet, http.MethodPost, http.MethodDelete
	routes := []Route{
		{post, "/events", account.Record, "Record an event, and say whether it is the user's first that day", repeatable(exchange(maxEventBody, a.record))},
		{post, "/events/batch", account.Record, "Record up to 10,000 events", repeatable(exchange(maxBatchBody, a.recordBatch))},
		{del, "/events", account.Record, "Take a user out of one day of an event", repeatable(act(a.undo))},
		{post, "/tags", account.Record, "Give a tag to users and take it from others, and say for whom that is a change", repeatable(exchange(maxBatchBody, a.changeTag))},
		{post, "/users", account.Record, "Set or clear the dimensions of up to 10,000 users", repeatable(exchange(maxBatchBody, a.updateUsers))},
		{del, "/user", account.Administer, "Erase a user from every stored set and from the dictionary", act(a.erase)},

		{get, "/contains", account.Record, "Say whether a user matches a query", ask(a.Service.Contains)},
		{get, "/calendar", account.Record, "List a user's days of an event, with their streaks", ask(a.Service.Calendar)},
		{get, "/first-free", account.Record, "Find the lowest numeric id that is not in a set", ask(a.Service.FirstFree)},

		{get, "/audiences", account.View, "List the saved audiences", ask(a.audiences)},
		{post, "/audiences", account.Edit, "Define or redefine an audience", accept(maxAudienceBody, a.saveAudience)},
		{del, "/audiences", account.Edit, "Delete an audience that no other uses", act(a.deleteAudience)},

		{get, "/openapi.json", account.Enter, "Describe the API in OpenAPI 3.0", ask(a.openAPI())},
	}
	for _, analysis := range service.Analyses() {
		routes = append(routes, Route{get, "/" + analysis.Name, needs(analysis), "Run the " + analysis.Name + " analysis", a.analysis(analysis)})
	}
	return routes
}
