package analysis

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	view "rollcall/views/analysis"
)

// pressedButton names the parameter of the button that changed a question as it sent it. It is blank if none did.
func pressedButton(c echo.Context) string {
	for _, button := range []string{view.SetParam, view.DropParam, view.RaiseParam} {
		if c.QueryParams().Has(button) {
			return button
		}
	}
	return ""
}

// followButton redirects to the question as the button has changed it.
func (h *Handlers) followButton(c echo.Context, params url.Values, button string) error {
	change, err := url.ParseQuery(params.Get(button))
	if err != nil {
		return fault.New(fault.InvalidInput, "the parameter %s cannot be read: %w", button, err)
	}
	if button == view.SetParam {
		maps.Copy(params, change)
	} else if err := moveValues(params, change, button); err != nil {
		return err
	}
	params.Del(button)
	return h.redirectToQuestion(c, params)
}

// moveValues drops or raises the value that places gives for each repeated parameter.
func moveValues(params, places url.Values, button string) error {
	for name := range places {
		values := params[name]
		i, err := strconv.Atoi(places.Get(name))
		switch {
		case err != nil || i < 0:
			return fault.New(fault.InvalidInput, "the parameter %s needs the place of a value, not %.40q", button, places.Get(name))
		case i >= len(values): // a script leaves out a parameter whose values are all blank
		case button == view.DropParam:
			params[name] = slices.Delete(values, i, i+1)
		case i > 0:
			values[i-1], values[i] = values[i], values[i-1]
		}
	}
	return nil
}

// showAllData redirects to the question over all the days of its events.
func (h *Handlers) showAllData(c echo.Context, q *view.Question) error {
	params := maps.Clone(c.QueryParams())
	params.Del(view.AllDataParam)
	maps.Copy(params, q.AllData())
	return h.redirectToQuestion(c, params)
}

// redirectToQuestion leads to the same page with other parameters. It leaves out the blank ones, which mean their defaults.
func (h *Handlers) redirectToQuestion(c echo.Context, params url.Values) error {
	for name, values := range params {
		params[name] = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	}
	return c.Redirect(http.StatusSeeOther, h.Links.To(c.Path(), params))
}
