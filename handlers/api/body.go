package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
)

// readBody decodes a body of at most limit bytes, which must be one JSON object with no unknown field.
func readBody[T any](c echo.Context, limit int64, into *T) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.TooLarge, "the body is larger than %s, the most that this route takes", humanize.Bytes(uint64(limit)))
	}
	if err != nil {
		return fault.New(fault.InvalidInput, "the body did not arrive whole: %w", err)
	}
	// The decoder would put U+FFFD for each bad byte, and so merge different users.
	if !utf8.Valid(body) {
		return fault.New(fault.InvalidInput, "the body is not UTF-8 text; send JSON as UTF-8")
	}
	// Windows tools begin a UTF-8 file with a byte-order mark.
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return explainJSON(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fault.New(fault.InvalidInput, "the body goes on after its JSON object; send one object a request")
	}
	return nil
}

// explainJSON says what is wrong with a body without naming Go's types.
func explainJSON(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.New(fault.InvalidInput, "the body is not JSON: %w, at byte %d", syntax, syntax.Offset)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fault.New(fault.InvalidInput, "the body must be a JSON object, not a JSON %s", wrong.Value)
		}
		return fault.Invalid(wrong.Field, "%q must be a %s, not a JSON %s", wrong.Field, wrong.Type.Kind(), wrong.Value)
	}
	switch {
	case errors.Is(err, io.EOF):
		return fault.New(fault.InvalidInput, "the body is empty; send a JSON object")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fault.New(fault.InvalidInput, "the body is not JSON: it ends before its object does")
	default:
		return fault.New(fault.InvalidInput, "the body cannot be used: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
}
