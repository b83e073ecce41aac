package data

import (
	"cmp"
	"strings"

	"rollcall/service/message"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// call is an example request on the API page.
type call struct {
	title, text          message.Message
	method, target, body string
	// key is its Idempotency-Key, if it has one.
	key string
	// answer is what a store answers when the calls are made in order. It is empty for a 204.
	answer string
}

// The examples write only made-up names and users, since people will run them on a real store.
var apiGroups = []struct {
	title, subtitle message.Message
	calls           []call
}{
	{message.Sense("API calls", "Record"), message.New("A new name is created by its first write. A user id is any text or whole number."), []call{
		{
			title: message.New("An event"), text: message.New("first is true once for each user and day, however many requests race."),
			target: "/events", body: `{"event":"example:signin","user":"example:ann"}`, answer: `{"first":true}`,
		},
		{
			title: message.New("A batch"), text: message.New("Up to 10,000 events. One bad item refuses them all."),
			target: "/events/batch", answer: `{"first":[false,true]}`,
			body: `{"events":[{"event":"example:signin","user":"example:ann"},{"event":"example:signin","user":"example:bo"}]}`,
		},
		{
			title: message.New("An order, with its amount"), text: message.New("Each request adds to the sums. With a key of its own, such as the order's number, it can be repeated and counts once."),
			target: "/events", key: "example-order-1", answer: `{"first":true}`,
			body: `{"event":"example:order","user":"example:ann","amounts":{"revenue":19.90},"properties":{"platform":"ios"}}`,
		},
		{
			title: message.New("Claim a coupon"), text: message.New("After a timeout or a 503, send the request again with the same key to learn its true answer."),
			target: "/tags", key: "example-claim-1", body: `{"tag":"example:coupon","add":["example:ann"],"keep":"7d"}`, answer: `{"added":[true],"removed":[]}`,
		},
		{
			title: message.New("Describe users"), text: message.New("A user has one value of each dimension. null clears it."),
			target: "/users", body: `{"users":[{"user":"example:ann","dimensions":{"example:city":"Lisbon"}}]}`, answer: `{"updated":1}`,
		},
	}},
	{message.Sense("API calls", "Ask"), message.New("Every analysis is a route too, with the parameters of its page. Add format=csv or format=xlsx for a file."), []call{
		{
			title: message.New("Is this user in?"), text: message.New("q is any query."),
			target: "/contains?q=example:coupon&user=example:ann", answer: `{"contains":true,…}`,
		},
		{
			title: message.New("A sign-in calendar"), text: message.New("A user's days, with their current and longest streak."),
			target: "/calendar?event=example:signin&user=example:ann", answer: `{"days":[…],"streak":1,"longest":1,…}`,
		},
		{
			title: message.New("The first free id"), text: message.New("The lowest number that is not in a set."),
			target: "/first-free?q=example:coupon&start=1", answer: `{"id":"1",…}`,
		},
		{
			title: message.New("How many?"), text: message.New("The users of today, unless from and to say otherwise."),
			target: "/count?q=example:signin", answer: `{"count":2,…}`,
		},
	}},
	{message.Sense("API calls", "Take back"), message.New("Neither is an error if there is nothing to remove."), []call{
		{
			title: message.New("Undo an event"), text: message.New("Today's, unless time names another day."),
			method: "DELETE", target: "/events?event=example:signin&user=example:ann",
		},
		{
			title: message.New("Erase a user"), text: message.New("From every stored set, for good. Attached keys and backups keep them."),
			method: "DELETE", target: "/user?id=example:bo",
		},
	}},
}

// apiIntro says how to run the calls.
func apiIntro(f layout.Frame) message.Message {
	var token message.Message
	if f.Logins {
		token = message.New("Set %s to an API token, which an admin makes under Tokens. Each line says which role the token needs.", ui.Mono("TOKEN"))
	}
	return message.Paragraph(
		message.New("The lines below run in order, as they are, and write only names and users that begin with %s.", ui.Mono("example:")),
		token,
		message.New("The %s describes every route.", ui.Linked(f.To(paths.API+"/openapi.json", nil), message.New("OpenAPI document"))),
	)
}

// route is the method and the path of the route that the call goes to.
func (c call) route() (method, path string) {
	path, _, _ = strings.Cut(c.target, "?")
	if c.body != "" {
		return cmp.Or(c.method, "POST"), path
	}
	return cmp.Or(c.method, "GET"), path
}

func (c call) curl(base string) string {
	command := "curl "
	if c.method != "" {
		command += "-X " + c.method + " "
	}
	lines := []string{command + shellQuote(base+c.target), `-H "Authorization: Bearer $TOKEN"`}
	if c.key != "" {
		lines = append(lines, "-H "+shellQuote("Idempotency-Key: "+c.key))
	}
	if c.body != "" {
		lines = append(lines, "-H 'Content-Type: application/json'", "-d "+shellQuote(c.body))
	}
	return strings.Join(lines, " \\\n  ")
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

var apiSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.APIPage,
	Title: message.Text("API"),
	Lead:  message.New("Record and ask from your own application."),
	Glyph: ui.CodeGlyph,
}
