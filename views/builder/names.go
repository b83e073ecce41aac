package builder

import (
	"net/url"
	"slices"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/query"
)

// Fields is the parameters of the menus' form that can name something, by what they hold.
type Fields struct{ Names, Prefixes, Queries, Additions []string }

// FieldsOf sorts the parameters of a URL. It leaves out the blank ones.
func FieldsOf(params url.Values) (fields Fields) {
	for param := range params {
		dot := strings.LastIndex(param, ".")
		if !OwnsParam(param) || dot < 0 || params.Get(param) == "" {
			continue
		}
		switch at := Place(param[len("row"):dot]); param {
		case at.Param("name"):
			if params.Get(at.Param("family")) == "" {
				fields.Names = append(fields.Names, param)
			} else {
				fields.Prefixes = append(fields.Prefixes, param)
			}
		case at.Param("text"):
			fields.Queries = append(fields.Queries, param)
		case at.Param("add"):
			fields.Additions = append(fields.Additions, param)
		}
	}
	return fields
}

// FamilyParam is the parameter which says that a row's name, given by its own parameter, is the prefix of a family.
func FamilyParam(nameParam string) string { return strings.TrimSuffix(nameParam, "name") + "family" }

// CheckNames blames the first field of the menus that names nothing. The service would blame the query that they make,
// so ask puts that field to it as a query by itself, for its words and advice.
func (r Row) CheckNames(catalog Catalog, ask func(text string) error) error {
	return r.checkNames(catalog, ask, "")
}

func (r Row) checkNames(catalog Catalog, ask func(string) error, at Place) error {
	part, text := "name", ""
	switch r.Verb.Shape() {
	case ActivityShape, TagShape:
		if r.Name == "" {
			return fault.Invalid(at.Param(part), "choose a name, or remove the condition")
		}
		if !r.Family {
			text = query.Quote(r.Name)
		}
	case TypedShape:
		part, text = "text", r.Text
	}
	x, _ := query.Parse(text) // Query reports a mistake
	if slices.ContainsFunc(query.Names(x), func(name string) bool { return catalog[name].Kind == "" }) {
		if err := ask(text); err != nil {
			blamed := *fault.From(err)
			if blamed.Field = at.Param(part); text != r.Text {
				blamed.Position = 0
			}
			return &blamed
		}
	}
	if r.Verb.Shape() != GroupShape {
		return nil
	}
	for i, row := range r.Rows {
		if err := row.checkNames(catalog, ask, at.Inner(i)); err != nil {
			return err
		}
	}
	return nil
}
