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

// bindParams fills a request from the URL, and returns the format that the answer should have.
func bindParams[Pointer any](c echo.Context, request Pointer) (format string, err error) {
	params, err := handlers.Params(c)
	if err != nil {
		return "", err
	}
	if err := checkParams(reflect.TypeOf(request).Elem(), params); err != nil {
		return "", err
	}
	return cmp.Or(params.Get("format"), jsonFormat), service.Bind(request, params)
}

// paramsOf gives the type of each parameter of a request.
func paramsOf(request reflect.Type) map[string]reflect.Type {
	params := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(request) {
		if name, _, _ := strings.Cut(field.Tag.Get("form"), ","); name != "" {
			params[name] = field.Type
		}
	}
	return params
}

// sharedParams may be sent to any route, since scripts send one set to several.
var sharedParams = sync.OnceValue(func() map[string]reflect.Type {
	all := map[string]reflect.Type{"format": reflect.TypeFor[string]()}
	for _, analysis := range service.Analyses() {
		maps.Copy(all, paramsOf(reflect.TypeOf(analysis.New()).Elem()))
	}
	return all
})

// checkParams refuses what binding would drop, and so answer a different question.
func checkParams(request reflect.Type, params url.Values) error {
	own := paramsOf(request)
	for _, name := range slices.Sorted(maps.Keys(params)) {
		switch {
		case own[name] == nil && sharedParams()[name] == nil && !strings.HasPrefix(name, "_"):
			return fault.Invalid(name, "there is no parameter %.40q; this route takes %s",
				name, strings.Join(append(slices.Sorted(maps.Keys(own)), "format"), ", "))
		case own[name] != nil && own[name].Kind() != reflect.Slice && len(slices.Compact(slices.Clone(params[name]))) > 1:
			return fault.Invalid(name, "%s has several values; give it once", name)
		}
	}
	return nil
}
