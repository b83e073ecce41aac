package api

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
)

// maxEmptyBody holds {} with any indenting.
const maxEmptyBody = 100

// readOnlyURL reads the parameters of a command that takes no body. It lets {} pass, which many clients send for none.
func readOnlyURL[Params any](c echo.Context) (params Params, err error) {
	if err := bindOwnParams(c, &params); err != nil {
		return params, err
	}
	text, err := io.ReadAll(http.MaxBytesReader(c.Response(), c.Request().Body, maxEmptyBody))
	if text = bytes.Join(bytes.Fields(text), nil); err != nil || len(text) > 0 && string(text) != "{}" {
		return params, fault.New(fault.InvalidInput, "this route takes no body; put its parameters in the URL")
	}
	return params, nil
}

// readBody decodes a JSON body of at most limit bytes. It refuses parameters in the URL, which would be
// overlooked.
func readBody[Body any](c echo.Context, limit int64) (body Body, err error) {
	if err := bindOwnParams(c, &struct{}{}); err != nil {
		return body, err
	}
	text, err := readText(c, limit)
	if err != nil {
		return body, err
	}
	// The decoder would put U+FFFD for each bad byte, and so merge different users.
	if !utf8.Valid(text) {
		return body, fault.New(fault.InvalidInput, "the body is not UTF-8 text; send JSON as UTF-8")
	}
	// Windows tools begin a UTF-8 file with a byte-order mark.
	body, err = decode[Body](bytes.TrimPrefix(text, []byte("\ufeff")))
	bindPath(c, &body)
	return body, err
}

// readText reads a body, and unpacks one that is gzipped. The limit is for its bytes both before and after that.
func readText(c echo.Context, limit int64) (text []byte, err error) {
	body := http.MaxBytesReader(c.Response(), c.Request().Body, limit)
	packed := strings.EqualFold(c.Request().Header.Get(echo.HeaderContentEncoding), "gzip")
	if packed {
		body, err = gzip.NewReader(body)
	}
	if err == nil {
		text, err = io.ReadAll(http.MaxBytesReader(c.Response(), body, limit))
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return nil, fault.New(fault.TooLarge, "the body is larger than %s, the most that this route takes", humanize.Bytes(uint64(limit)))
	case err != nil && packed:
		return nil, fault.New(fault.InvalidInput, "the body is not whole gzip, as Content-Encoding says: %w", err)
	case err != nil:
		return nil, fault.New(fault.InvalidInput, "the body did not arrive whole: %w", err)
	}
	return text, nil
}
