package layout

import (
	"path"
	"slices"
	"strings"

	"rollcall/service/message"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// formKind is what the page of an unsent form knows of the form's own page.
type formKind struct {
	// pattern matches the form's path, and title says what sending it does.
	pattern string
	title   message.Message
	// anew is where the same fields make a new subject, once the form's own has been deleted.
	// nameField is the field that takes the subject's name there.
	anew, nameField string
	anewButton      message.Message
}

var formKinds = []formKind{
	{pattern: paths.NewAudience, title: message.New("Save a new audience")},
	{pattern: paths.EditAudience, title: message.New("Change an audience"), anew: paths.NewAudience, anewButton: message.New("Save it as a new audience"), nameField: "name"},
	{pattern: paths.RenameAudience, title: message.New("Rename an audience")},
	{pattern: paths.NewFormula, title: message.New("Save a new formula")},
	{pattern: paths.EditFormula, title: message.New("Change a formula"), anew: paths.NewFormula, anewButton: message.New("Save it as a new formula"), nameField: "name"},
	{pattern: paths.RenameFormula, title: message.New("Rename a formula")},
	{pattern: paths.NewAlert, title: message.New("Save a new alert")},
	{pattern: paths.Alerts + "/*" + paths.EditSuffix, title: message.New("Change an alert"), anew: paths.NewAlert, anewButton: message.New("Save it as a new alert")},
	{pattern: paths.NewReport, title: message.New("Save a new report")},
	{pattern: paths.Reports + "/*" + paths.EditSuffix, title: message.New("Change a report")},
	{pattern: paths.Reports + "/*" + paths.PlaceSuffix, title: message.New("Add a report to a dashboard")},
	{pattern: paths.NewDashboard, title: message.New("Save a new dashboard")},
	{pattern: paths.StarterDashboard, title: message.New("Make the dashboard")},
	{pattern: paths.Dashboards + "/*" + paths.EditSuffix, title: message.New("Change a dashboard"), anew: paths.NewDashboard, anewButton: message.New("Save it as a new dashboard")},
	{pattern: paths.Annotations, title: message.New("Add a note")},
	{pattern: paths.Annotations + "/*" + paths.EditSuffix, title: message.New("Change a note"), anew: paths.Annotations, anewButton: message.New("Save it as a new note")},
	{pattern: paths.Share, title: message.New("Make a public link")},
	{pattern: paths.Send, title: message.New("Save a new subscription")},
	{pattern: paths.SendNow, title: message.New("Send now")},
	{pattern: paths.Subscriptions + "/*" + paths.EditSuffix, title: message.New("Change a subscription")},
	{pattern: paths.NewChannel, title: message.New("Add a channel")},
	{pattern: paths.Channels + "/*" + paths.EditSuffix, title: message.New("Change a channel")},
	{pattern: paths.Name, title: message.New("Change the settings of a name")},
	{pattern: paths.NewTag, title: message.New("Make a new tag")},
	{pattern: paths.EditTag, title: message.New("Add users to a tag"), anew: paths.NewTag, anewButton: message.New("Make a new tag of them"), nameField: "tag"},
	{pattern: paths.Snapshot, title: message.New("Save the users of a query as a tag")},
	{pattern: paths.NewCampaign, title: message.New("Start a campaign")},
	{pattern: paths.Import + "/*", title: message.New("Import a file")},
	{pattern: paths.NewFeed, title: message.New("Add a feed")},
	{pattern: paths.Attached, title: message.New("Attach keys")},
	{pattern: paths.Discover, title: message.New("Attach keys")},
	{pattern: paths.People, title: message.New("Add a person")},
	{pattern: paths.Person, title: message.New("Change a person’s role")},
	{pattern: paths.Tokens, title: message.New("Make a token")},
	{pattern: paths.SourceToken, title: message.New("Make a token")},
	{pattern: paths.Setup, title: message.New("Create the first admin")},
}

func (u *Unsent) kind() formKind {
	target, _, _ := strings.Cut(u.Target, "?")
	if target == paths.EditTag && u.fields.Has("remove") {
		return formKind{title: message.New("Remove users from a tag")}
	}
	for _, kind := range formKinds {
		if matches, _ := path.Match(kind.pattern, target); matches {
			return kind
		}
	}
	return formKind{title: message.New("What you typed")}
}

// passwordLabels lists the fields that no page may send back.
var passwordLabels = map[string]message.Message{
	"old": message.New("Current password"), "password": message.New("Password"),
	"url": message.New("Webhook address"), "secret": message.New("Signing secret"), "recipients": message.New("Recipients"),
	"address": message.Sense("of a feed", "Address"),
}

// isPasted reports whether one of those fields is part of a channel's address, which no password manager should take.
func isPasted(name string) bool { return name != "old" && name != "password" }

// fieldLabels has the usual fields, in the order in which forms have them. Any other is shown under its own name.
var fieldLabels = []ui.Option{
	{Value: "pattern", Label: message.New("Pattern")},
	{Value: "name", Label: message.New("Name")},
	{Value: "to", Label: message.New("New name")},
	{Value: "tag", Label: message.New("Tag")},
	{Value: "title", Label: message.New("Title")},
	{Value: "query", Label: message.New("Query")},
	{Value: "metric", Label: message.New("Metric")},
	{Value: "where", Label: message.New("Only among")},
	{Value: "unit", Label: message.New("Period")},
	{Value: "when", Label: message.Sense("alert", "Condition")},
	{Value: "threshold", Label: message.Sense("alert", "Threshold")},
	{Value: "no_data", Label: message.New("Treat a period in which nothing was recorded as no data, not as 0")},
	{Value: "wait", Label: message.New("Wait for late data")},
	{Value: "redis", Label: message.New("What to watch")},
	{Value: "fullness", Label: message.Sense("alert", "Threshold")},
	{Value: "lag", Label: message.Sense("alert", "Threshold")},
	{Value: "feed", Label: message.New("Name of the feed")},
	{Value: "cursor", Label: message.New("Cursor")},
	{Value: "key", Label: message.Sense("of a table", "Key")},
	{Value: "late", Label: message.New("Wait for late rows")},
	{Value: "for", Label: message.New("Mute for")},
	{Value: "description", Label: message.New("Description")},
	{Value: "role", Label: message.New("Role")},
	{Value: "allow", Label: message.New("Events and dimensions that it may write")},
	{Value: "new-ids", Label: message.New("New ids a day")},
	{Value: "rate", Label: message.New("Messages a second")},
	{Value: "holdout", Label: message.New("Hold out")},
	{Value: "salt", Label: message.New("Salt")},
	{Value: "keep", Label: message.New("Keep for")},
	{Value: "hourly", Label: message.New("Count by the hour too")},
	{Value: "times", Label: message.New("Count how often each user does it")},
	{Value: "amounts", Label: message.New("Add an amount")},
	{Value: "properties", Label: message.New("Add a property")},
	{Value: "ids", Label: message.New("User ids")},
	{Value: "frozen", Label: message.New("Frozen")},
	{Value: "annotations", Label: message.New("Show the notes on its charts")},
	{Value: "text", Label: message.New("What happened")},
	{Value: "day", Label: message.Sense("of an annotation", "Day")},
	{Value: "last_day", Label: message.Sense("of an annotation", "Last day")},
	{Value: "expires", Label: message.New("Expires")},
	{Value: "timezone", Label: message.New("Time zone")},
	{Value: "follow", Label: message.New("Follow today")},
	{Value: "language", Label: message.New("Language of its messages")},
	{Value: "allow_ids", Label: message.New("May be sent ids")},
	{Value: "schedule.every", Label: message.New("Repeat every")},
	{Value: "schedule.weekday", Label: message.New("Day of the week")},
	{Value: "schedule.on", Label: message.New("Day of the month")},
	{Value: "schedule.at", Label: message.New("Time of day")},
	{Value: "schedule.keep", Label: message.New("Runs kept")},
}

// plainLabels has the rarer fields, which English calls by their own names.
var plainLabels = message.Said{
	message.Sense("field", "event"),
	message.Sense("field", "event-column"),
	message.Sense("field", "dimension"),
	message.Sense("field", "user-column"),
	message.Sense("field", "time-column"),
	message.Sense("field", "date"),
	message.Sense("field", "date-order"),
	message.Sense("field", "encoding"),
	message.Sense("field", "delimiter"),
	message.Sense("field", "sheet"),
	message.Sense("field", "skip-bad-rows"),
	message.Sense("field", "header"),
	message.Sense("field", "file-timezone"),
	message.Sense("field", "into"),
	message.Sense("field", "amount"),
	message.Sense("field", "property"),
	message.Sense("field", "decimal"),
	message.Sense("field", "stored"),
	message.Sense("field", "archive"),
	message.Sense("field", "first_day"),
	message.Sense("field", "first_day_bit"),
	message.Sense("field", "first_segment"),
	message.Sense("field", "id_base"),
	message.Sense("field", "segment_size"),
	message.Sense("field", "shards"),
	message.Sense("field", "replace"),
	message.Sense("field", "partial"),
}

// unshownFields are filled by a page or its buttons, with values that mean nothing to a reader. Each also stands
// for the names that have it as a part, such as tiles[0].report.
var unshownFields = []string{
	"add", "afresh", "analysis", "another", "channels", "choice", "confirm", "confirmed", "dashboard", "discard", "down", "draft", "enter",
	"following", "had_password", "home", "keep-amount", "keep-dimension", "keep-property", "listed", "match", "menus", "opened", "params", "paused", "remove", "replaces", "same_question",
	"search", "searched", "tiles", "up", "version", "words",
}

func labelRank(name string) int {
	if i := slices.IndexFunc(fieldLabels, func(o ui.Option) bool { return o.Value == name }); i >= 0 {
		return i
	}
	return len(fieldLabels)
}

func labelOf(name string) (label message.Message, shown bool) {
	if i := labelRank(name); i < len(fieldLabels) {
		return fieldLabels[i].Label, true
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' })
	return plainLabels.Recall(name), !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(unshownFields, part) })
}
