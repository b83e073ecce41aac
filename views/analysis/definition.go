package analysis

import (
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/paths"
)

// Definition is a saved audience or formula, as the pages that they share see it.
type Definition struct {
	Name, Description, Version string
	// Text is the query or the metric.
	Text string
	// Audiences and Formulas are those that depend on it.
	Audiences, Formulas []string
}

// DefinitionKind is what differs between the pages of saved audiences and those of formulas.
type DefinitionKind struct {
	Kind service.Kind
	// List is the section of the page that lists them.
	List layout.Section
	// Param is the field that holds the text.
	Param string

	newPath, editPath, renamePath, deletePath string
	// answerURL is the page that gives the number of one.
	answerURL func(l layout.Links, name string) string

	create, saveAsNew, usedBy, nameHint, textLabel, textHint message.Message
	// The rest say what becomes of the dependents: whenever it changes, with this change, and if it is to be deleted.
	follow, willFollow, inUse message.Message
}

// AudienceKind and FormulaKind are the two kinds of definition.
var (
	AudienceKind = &DefinitionKind{
		Kind: service.AudienceKind, List: audiencesSection, Param: "query",
		newPath: paths.NewAudience, editPath: paths.EditAudience, renamePath: paths.RenameAudience, deletePath: paths.DeleteAudience,
		answerURL: func(l layout.Links, name string) string {
			return l.AudienceURL(service.CountRequest{Query: query.Quote(name)})
		},
		create:     message.New("New audience"),
		saveAsNew:  message.New("Save as a new audience"),
		usedBy:     message.Sense("other audiences", "Used by"),
		nameHint:   message.New("What queries and menus will call it."),
		textLabel:  message.New("Query"),
		textHint:   message.New("No date range is saved: an event with no [period] follows the question that uses the audience."),
		follow:     message.New("These use it, directly or through another audience, and change with it."),
		willFollow: message.New("These will count by the new query at once. Any that cannot use it will stop working."),
		inUse:      message.New("These depend on it. It can be deleted once no formula and no other audience does, so change or delete those first."),
	}
	FormulaKind = &DefinitionKind{
		Kind: service.FormulaKind, List: formulasSection, Param: "metric",
		newPath: paths.NewFormula, editPath: paths.EditFormula, renamePath: paths.RenameFormula, deletePath: paths.DeleteFormula,
		answerURL: func(l layout.Links, name string) string {
			return l.Ask(paths.Metric, &service.MetricRequest{Metric: query.Formula{Name: name}.String()})
		},
		create:     message.New("New formula"),
		saveAsNew:  message.New("Save as a new formula"),
		usedBy:     message.New("Used by formulas"),
		nameHint:   message.New("What metrics and menus will call it."),
		textLabel:  message.New("Metric"),
		textHint:   message.New("Choose from the menus, or type any arithmetic with + - * / and parentheses. No date range is saved."),
		follow:     message.New("These use it, directly or through another formula, and change with it."),
		willFollow: message.New("These will use the new metric at once. Any that cannot use it will stop working."),
		inUse:      message.New("These depend on it. It can be deleted once no other formula does, so change or delete those first."),
	}
)
