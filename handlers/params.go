package handlers

import (
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
)

// Params reads the parameters of a URL. Unlike Echo, it refuses those that
// cannot be read: dropping one would answer a different question.
func Params(c echo.Context) (url.Values, error) {
	params, err := url.ParseQuery(c.QueryString())
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "the parameters of the URL cannot be read (%w); percent-encode their values", err)
	}
	return params, nil
}

// ScheduledTime reads the :scheduled part of a path, which names one run of a report by its time in Unix seconds.
func ScheduledTime(c echo.Context) (int64, error) {
	scheduled, err := strconv.ParseInt(c.Param("scheduled"), 10, 64)
	if err != nil {
		return 0, fault.New(fault.NotFound, "there is no such run; a run is named by its scheduled time, in Unix seconds")
	}
	return scheduled, nil
}
