package api

import (
	"context"
	"net/http"
	"reflect"

	"github.com/labstack/echo/v4"

	"rollcall/service"
	"rollcall/service/fault"
)

// Operation is a handler and the types that it reads and writes. The functions
// here take those from a signature, so the document cannot differ from the code.
type Operation struct {
	Handle echo.HandlerFunc

	// Each type is nil where there is none. Without an answer the status is 204.
	params, body, answer reflect.Type
	// files are the formats besides JSON that the answer can have.
	files []service.ExportFormat
	// keyed says that it takes an Idempotency-Key.
	keyed bool
}

// urlQuery answers the parameters of a URL, and changes nothing.
func urlQuery[Params, Answer any](run func(context.Context, Params) (Answer, error)) Operation {
	return Operation{params: reflect.TypeFor[Params](), answer: reflect.TypeFor[Answer](), Handle: func(c echo.Context) error {
		var params Params
		format, err := bindQuestion(c, &params)
		if err != nil {
			return err
		}
		if format != jsonFormat {
			return fault.Invalid("format", "%.40q is not a format of this route; it answers only in json", format)
		}
		answer, err := run(c.Request().Context(), params)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, answer)
	}}
}

// urlCommand makes the change that the parameters of a URL describe, and has no answer.
func urlCommand[Params any](run func(context.Context, Params) error) Operation {
	return Operation{params: reflect.TypeFor[Params](), Handle: func(c echo.Context) error {
		var params Params
		if err := bindChange(c, &params); err != nil {
			return err
		}
		if c.Request().ContentLength > 0 {
			return fault.New(fault.InvalidInput, "this route takes no body; put its parameters in the URL")
		}
		if err := run(c.Request().Context(), params); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}}
}

// bodyCommand answers a body of at most limit bytes.
func bodyCommand[Body, Answer any](limit int64, run func(context.Context, Body) (Answer, error)) Operation {
	return Operation{body: reflect.TypeFor[Body](), answer: reflect.TypeFor[Answer](), Handle: func(c echo.Context) error {
		body, err := readBody[Body](c, limit)
		if err != nil {
			return err
		}
		answer, err := run(c.Request().Context(), body)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, answer)
	}}
}

// bodyCommandNoContent takes a body of at most limit bytes, and has no answer.
func bodyCommandNoContent[Body any](limit int64, run func(context.Context, Body) error) Operation {
	return Operation{body: reflect.TypeFor[Body](), Handle: func(c echo.Context) error {
		body, err := readBody[Body](c, limit)
		if err != nil {
			return err
		}
		if err := run(c.Request().Context(), body); err != nil {
			return err
		}
		return c.NoContent(http.StatusNoContent)
	}}
}
