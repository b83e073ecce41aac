package api

import (
	"net/http"

	"rollcall/service"
)

// Route is one row of the table from which the API is both served and described.
type Route struct {
	Method string
	// Path lies under /api/v1.
	Path    string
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
		{post, "/events", "Record an event, and say whether it is the user's first that day", repeatable(exchange(maxEventBody, a.record))},
		{post, "/events/batch", "Record up to 10,000 events", repeatable(exchange(maxBatchBody, a.recordBatch))},
		{del, "/events", "Take a user out of one day of an event", repeatable(act(a.undo))},
		{post, "/tags", "Give a tag to users and take it from others, and say for whom that is a change", repeatable(exchange(maxBatchBody, a.changeTag))},
		{post, "/users", "Set or clear the dimensions of up to 10,000 users", repeatable(exchange(maxBatchBody, a.updateUsers))},
		{del, "/user", "Erase a user from every stored set and from the dictionary", act(a.erase)},

		{get, "/contains", "Say whether a user matches a query", ask(a.Service.Contains)},
		{get, "/calendar", "List a user's days of an event, with their streaks", ask(a.Service.Calendar)},
		{get, "/first-free", "Find the lowest numeric id that is not in a set", ask(a.Service.FirstFree)},

		{get, "/audiences", "List the saved audiences", ask(a.audiences)},
		{post, "/audiences", "Define or redefine an audience", accept(maxAudienceBody, a.saveAudience)},
		{del, "/audiences", "Delete an audience that no other uses", act(a.deleteAudience)},

		{get, "/openapi.json", "Describe the API in OpenAPI 3.0", ask(a.openAPI())},
	}
	for _, analysis := range service.Analyses() {
		routes = append(routes, Route{get, "/" + analysis.Name, "Run the " + analysis.Name + " analysis", a.analysis(analysis)})
	}
	return routes
}
