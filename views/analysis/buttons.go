package analysis

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"

	"rollcall/views/ui"
)

// The parameters by which a button changes the question as it submits the form. A link could not
// know of the choices that were not yet sent. The page redirects to an address without them.
const (
	// SetParam holds parameters, encoded as in a URL, that replace the form's.
	SetParam = "set"
	// DropParam names one value of a repeated parameter to leave out, counted from 0: step=1.
	DropParam = "drop"
	// RaiseParam names one such value to move up a place.
	RaiseParam = "raise"
	// AllDataParam asks for the range of [Question.AllData].
	AllDataParam = "all-data"
)

// removeValue is the attributes of a button that leaves out one value of a repeated parameter.
func removeValue(f ui.Field) templ.Attributes { return valueButton(DropParam, f) }

// raiseValue is the attributes of a button that moves one value of a repeated parameter up a place.
func raiseValue(f ui.Field) templ.Attributes { return valueButton(RaiseParam, f) }

func valueButton(param string, f ui.Field) templ.Attributes {
	return templ.Attributes{"name": param, "value": url.Values{f.Name: {strconv.Itoa(f.Index)}}.Encode(), "data-stay": true}
}
