package api

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/gif"
	"net/http"
	"sync"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/intake"
)

// SDK holds the handlers of the routes that speak the protocols of Segment and Sensors Analytics. They check the token themselves,
// since it may be in the URL or the body.
type SDK struct {
	Intake *intake.Intake
	// Accounts is nil for a server without logins, which takes any token or none.
	Accounts *account.Accounts
}

// received is the answer to every request that need not be repeated.
type received struct {
	Success bool `json:"success"`
	// SetAside counts the bad messages. A collector is not told.
	SetAside int `json:"set_aside,omitempty"`
}

// Segment handles a route of Segment's HTTP API. kind is the type of a message that names none.
func (s *SDK) Segment(kind string) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, err := readText(c, intake.MaxRequestBytes)
		if err != nil {
			return err
		}
		token := headerToken(c.Request())
		if token == "" && bytes.Contains(body, []byte(`"writeKey"`)) {
			messages, err := intake.SegmentMessages(string(body), kind)
			if err != nil {
				return err
			}
			return s.receive(c, messages.WriteKey(), func() (intake.Messages, error) { return messages, nil })
		}
		return s.receive(c, token, func() (intake.Messages, error) { return intake.SegmentMessages(string(body), kind) })
	}
}

// Sensors handles a posted form or a beacon of Sensors Analytics, or the request for an image that has the form as its query.
func (s *SDK) Sensors(c echo.Context) error {
	return s.receive(c, cmp.Or(c.QueryParam("token"), headerToken(c.Request())), func() (intake.Messages, error) {
		body, err := readText(c, intake.MaxRequestBytes)
		if err != nil {
			return intake.Messages{}, err
		}
		return intake.SensorsMessages(cmp.Or(string(body), c.Request().URL.RawQuery))
	})
}

// receive decodes only for a token that may send.
func (s *SDK) receive(c echo.Context, token string, decode func() (intake.Messages, error)) error {
	from, err := s.identify(c, token)
	if err != nil {
		return err
	}
	messages, err := decode()
	if err != nil {
		return err
	}
	// A page that is being left drops its requests, and that must not stop a write halfway.
	setAside, err := s.Intake.Receive(context.WithoutCancel(c.Request().Context()), from, messages)
	switch {
	case err != nil:
		return err
	case c.Request().Method != http.MethodPost:
		return c.Blob(http.StatusOK, "image/gif", pixel())
	case from.Token.Role == account.Collector:
		setAside = 0
	}
	return c.JSON(http.StatusOK, received{true, setAside})
}

func (s *SDK) identify(c echo.Context, token string) (from intake.Sender, err error) {
	from.Address = c.RealIP()
	if s.Accounts == nil {
		return from, nil
	}
	if token == "" {
		return from, fault.New(fault.Unauthorized, "a token is needed: as Segment's write key, or as token in the URL for Sensors Analytics")
	}
	if from.Token, err = s.Accounts.TokenOf(c.Request().Context(), token); err != nil {
		return from, err
	}
	handlers.SetActor(c, from.Token.Actor())
	return from, from.Token.Actor().Need(account.Collect)
}

// headerToken is the user name of basic authentication, as Segment's SDKs send their write key, or a bearer's token.
func headerToken(r *http.Request) string {
	if name, _, basic := r.BasicAuth(); basic {
		return name
	}
	token, _ := handlers.BearerToken(r)
	return token
}

var pixel = sync.OnceValue(func() []byte {
	var file bytes.Buffer
	_ = gif.Encode(&file, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.Transparent}), nil) // a buffer takes every write
	return file.Bytes()
})
