package api

import (
	"cmp"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
)

const jsonFormat = "json"

// bindQueryParams fills the request of a query from the URL, and returns the format that the answer should have.
// It ignores parameters that belong to other analyses, and says so in a header, since a file has no notes.
func bindQueryParams[Pointer any](c echo.Context, request Pointer) (format string, err error) {
	params, err := bindParams(c, request, analysisParams())
	for _, note := range ignoredParams(c, request) {
		c.Response().Header().Add(noteHeader, headerText(c.Request().Context(), note))
	}
	return cmp.Or(params.Get("format"), jsonFormat), err
}

// bindOwnParams fills a request from the URL, and refuses any parameter that is not the request's own. Commands
// use it: an undo that overlooked from= would take the wrong day.
func bindOwnParams[Pointer any](c echo.Context, request Pointer) error {
	_, err := bindParams(c, request, nil)
	return err
}

// bindParams fills a request from the URL. It refuses an unknown parameter and a repeated one, since dropping
// either would answer a different question. Those in tolerated, and those that begin with _, are overlooked.
func bindParams[Pointer any](c echo.Context, request Pointer, tolerated fields) (url.Values, error) {
	params, err := handlers.Params(c)
	if err != nil {
		return nil, err
	}
	own := fieldsOf(reflect.TypeOf(request).Elem(), "form")
	for _, name := range slices.Sorted(maps.Keys(params)) {
		field, known := own[name]
		_, harmless := tolerated[name]
		switch {
		case !known && !harmless && !strings.HasPrefix(name, "_"):
			return nil, unknownParam(name, own)
		case known && !field.repeats() && len(slices.Compact(slices.Clone(params[name]))) > 1:
			return nil, fault.Invalid(name, "%s has several values; give it once", name)
		}
	}
	err = service.Bind(request, params)
	bindPath(c, request)
	return params, err
}

func unknownParam(name string, own fields) error {
	if len(own) == 0 {
		return fault.Invalid(name, "there is no parameter %.40q; this route takes none", name)
	}
	return fault.Invalid(name, "there is no parameter %.40q; this route takes %s", name, message.List(own.names()))
}

// bindPath fills the fields that are tagged path from the parts of the route, such as :id. Tag such a field
// form:"-" or json:"-" too.
func bindPath[Pointer any](c echo.Context, request Pointer) {
	structure := reflect.ValueOf(request).Elem()
	for name, f := range fieldsOf(structure.Type(), "path") {
		structure.FieldByIndex(f.Index).SetString(c.Param(name))
	}
}

// analysisParams are the parameters of all the analyses. Any query tolerates them, since scripts send one set of
// parameters to several routes.
var analysisParams = sync.OnceValue(func() fields {
	all := fields{"format": {}}
	for _, analysis := range service.Analyses() {
		maps.Copy(all, fieldsOf(reflect.TypeOf(analysis.New()).Elem(), "form"))
	}
	return all
})
