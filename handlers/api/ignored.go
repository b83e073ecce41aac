package api

import (
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/message"
)

// ignoredParams has a note for each parameter of another analysis that the URL gives a value.
// Any other that the request lacks has been refused, or begins with _ in order to be overlooked.
func ignoredParams[Pointer any](c echo.Context, request Pointer) (notes []message.Message) {
	own := fieldsOf(reflect.TypeOf(request).Elem(), "form")
	for _, name := range analysisParams().names() {
		if _, known := own[name]; !known && name != "format" && c.QueryParam(name) != "" {
			notes = append(notes, message.New("The parameter %s was ignored, because this route does not take it.", message.Field(name)))
		}
	}
	return notes
}

// noteIgnored adds those notes to an answer, if it is of a kind that has notes.
func noteIgnored[Pointer, Answer any](c echo.Context, request Pointer, answer Answer) {
	if result, ok := any(answer).(service.Result); ok {
		service.AddNotes(result, ignoredParams(c, request)...)
	}
}
