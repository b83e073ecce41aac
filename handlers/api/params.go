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
)

const jsonFormat = "json"

// bindQuestion fills a request from the URL, and returns the format that the answer should have.
func bindQuestion[Pointer any](c echo.Context, request Pointer) (format string, err error) {
	params, err := bind(c, request, sharedParams())
	return cmp.Or(params.Get("format"), jsonFormat), err
}

// bindChange fills a request from the URL, and lets no other parameter pass: an undo
// that overlooked from= would take the wrong day.
func bindChange[Pointer any](c echo.Context, request Pointer) error {
	_, err := bind(c, request, nil)
	return err
}

// bind refuses what binding would drop, and so answer a different question.
func bind[Pointer any](c echo.Context, request Pointer, tolerated fields) (url.Values, error) {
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
			return nil, fault.Invalid(name, "there is no parameter %.40q; this route takes %s", name, cmp.Or(strings.Join(own.names(), ", "), "none"))
		case known && field.Type.Kind() != reflect.Slice && len(slices.Compact(slices.Clone(params[name]))) > 1:
			return nil, fault.Invalid(name, "%s has several values; give it once", name)
		}
	}
	err = service.Bind(request, params)
	bindPath(c, request)
	return params, err
}

// bindPath fills the fields that are tagged path. Tag them form:"-" or json:"-" too.
func bindPath[Pointer any](c echo.Context, request Pointer) {
	structure := reflect.ValueOf(request).Elem()
	for name, f := range fieldsOf(structure.Type(), "path") {
		structure.FieldByIndex(f.Index).SetString(c.Param(name))
	}
}

// sharedParams may be sent with any question, since scripts send one set to several.
var sharedParams = sync.OnceValue(func() fields {
	all := fields{"format": {}}
	for _, analysis := range service.Analyses() {
		maps.Copy(all, fieldsOf(reflect.TypeOf(analysis.New()).Elem(), "form"))
	}
	return all
})
