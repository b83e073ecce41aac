package builder

import (
	"net/url"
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

// CheckNames blames the first field of the menus that names nothing. The service would blame the query that they make.
func (r Row) CheckNames(kinds Kinds) error { return r.checkNames(kinds, "") }

func (r Row) checkNames(kinds Kinds, at Place) error {
	part, names := "name", []string(nil)
	switch r.Verb.Shape() {
	case ActivityShape, TagShape:
		if r.Name == "" {
			return fault.Invalid(at.Param(part), "choose a name, or remove the condition")
		}
		if !r.Family {
			names = []string{r.Name}
		}
	case TypedShape:
		x, _ := query.Parse(r.Text) // Query reports a mistake
		part, names = "text", query.Names(x)
	}
	for _, name := range names {
		if kinds[name] == "" {
			return fault.Invalid(at.Param(part), "there is no event, tag, dimension or saved audience named %.200q", name)
		}
	}
	for i, row := range r.Rows {
		if err := row.checkNames(kinds, at.Inner(i)); err != nil {
			return err
		}
	}
	return nil
}
