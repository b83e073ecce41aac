package layout

import (
	"path"
	"slices"
	"strings"

	"rollcall/views/paths"
	"rollcall/views/ui"
)

// formKind is what the page of an unsent form knows of the form's own page.
type formKind struct {
	// pattern matches the form's path, and title says what sending it does.
	pattern, title string
	// anew is where the same fields make a new subject, once the form's own has been deleted.
	// nameField is the field that takes the subject's name there.
	anew, anewButton, nameField string
}

var formKinds = []formKind{
	{pattern: paths.NewAudience, title: "Save a new audience"},
	{pattern: paths.EditAudience, title: "Change an audience", anew: paths.NewAudience, anewButton: "Save it as a new audience", nameField: "name"},
	{pattern: paths.RenameAudience, title: "Rename an audience"},
	{pattern: paths.NewReport, title: "Save a new report"},
	{pattern: paths.Reports + "/*" + paths.EditSuffix, title: "Change a report"},
	{pattern: paths.Reports + "/*" + paths.PlaceSuffix, title: "Add a report to a dashboard"},
	{pattern: paths.NewDashboard, title: "Save a new dashboard"},
	{pattern: paths.Dashboards + "/*" + paths.EditSuffix, title: "Change a dashboard", anew: paths.NewDashboard, anewButton: "Save it as a new dashboard"},
	{pattern: paths.Share, title: "Make a public link"},
	{pattern: paths.Name, title: "Change the settings of a name"},
	{pattern: paths.NewTag, title: "Make a new tag"},
	{pattern: paths.EditTag, title: "Add users to a tag", anew: paths.NewTag, anewButton: "Make a new tag of them", nameField: "tag"},
	{pattern: paths.Snapshot, title: "Save the users of a query as a tag"},
	{pattern: paths.Import + "/*", title: "Import a file"},
	{pattern: paths.Attached, title: "Attach keys"},
	{pattern: paths.Discover, title: "Attach keys"},
	{pattern: paths.People, title: "Add a person"},
	{pattern: paths.Person, title: "Change a person’s role"},
	{pattern: paths.Tokens, title: "Make a token"},
	{pattern: paths.Setup, title: "Create the first admin"},
}

func (u *Unsent) kind() formKind {
	target, _, _ := strings.Cut(u.Target, "?")
	if target == paths.EditTag && u.fields.Has("remove") {
		return formKind{title: "Remove users from a tag"}
	}
	for _, kind := range formKinds {
		if matches, _ := path.Match(kind.pattern, target); matches {
			return kind
		}
	}
	return formKind{title: "What you typed"}
}

// passwordLabels lists the fields that no page may send back.
var passwordLabels = map[string]string{"old": "Current password", "password": "Password"}

// fieldLabels has the usual fields, in the order in which forms have them. Any other is shown under its own name.
var fieldLabels = []ui.Option{
	{Value: "pattern", Label: "Pattern"},
	{Value: "name", Label: "Name"},
	{Value: "to", Label: "New name"},
	{Value: "tag", Label: "Tag"},
	{Value: "title", Label: "Title"},
	{Value: "query", Label: "Query"},
	{Value: "description", Label: "Description"},
	{Value: "role", Label: "Role"},
	{Value: "keep", Label: "Keep for"},
	{Value: "hourly", Label: "Count by the hour too"},
	{Value: "ids", Label: "User ids"},
	{Value: "frozen", Label: "Frozen"},
	{Value: "expires", Label: "Expires"},
	{Value: "timezone", Label: "Time zone"},
	{Value: "follow", Label: "Follow today"},
	{Value: "schedule.every", Label: "Freeze the answer every"},
	{Value: "schedule.weekday", Label: "Day of the week"},
	{Value: "schedule.on", Label: "Day of the month"},
	{Value: "schedule.at", Label: "Time of day"},
	{Value: "schedule.keep", Label: "Runs kept"},
}

// unshownFields are filled by a page or its buttons, with values that mean nothing to a reader. Each also stands
// for the names that have it as a part, such as tiles[0].report.
var unshownFields = []string{
	"add", "afresh", "analysis", "another", "choice", "confirm", "confirmed", "dashboard", "discard", "down", "enter",
	"following", "had_password", "home", "listed", "match", "menus", "opened", "params", "remove", "replaces", "same_question",
	"search", "searched", "tiles", "token", "up", "version", "words",
}

func labelRank(name string) int {
	if i := slices.IndexFunc(fieldLabels, func(o ui.Option) bool { return o.Value == name }); i >= 0 {
		return i
	}
	return len(fieldLabels)
}

func labelOf(name string) (label string, shown bool) {
	if i := labelRank(name); i < len(fieldLabels) {
		return fieldLabels[i].Label, true
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '[' })
	return name, !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(unshownFields, part) })
}
