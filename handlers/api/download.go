package api

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service"
)

// stallLimit is how long a download may go without progress. It replaces the
// server's limit on a whole answer, which a large set on a slow line would pass.
const stallLimit = 5 * time.Minute

// The headers that say of an export what its file has no place for.
const (
	stateHeader   = "Rollcall-State"
	omittedHeader = "Rollcall-Omitted"
	noteHeader    = "Rollcall-Note"
)

// download sends a file as write makes it. Until its first byte, a failure can still be an ordinary answer.
func download(c echo.Context, name string, outcome service.Outcome, format service.ExportFormat, write func(io.Writer) error) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, mediaType(format))
	header.Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-%s.%s"`, name, outcome.To, format))
	if c.Request().Method == http.MethodHead {
		return c.NoContent(http.StatusOK)
	}
	err := write(progressing{c.Response()})
	if err != nil {
		for _, name := range []string{echo.HeaderContentType, echo.HeaderContentDisposition, stateHeader, omittedHeader, noteHeader} {
			header.Del(name)
		}
	}
	return err
}

func mediaType(format service.ExportFormat) string {
	switch format {
	case service.CSVFormat:
		return "text/csv; charset=utf-8"
	case service.TextFormat:
		return "text/plain; charset=utf-8"
	default:
		return echo.MIMEOctetStream
	}
}

// progressing moves the deadline of a response on with every write.
type progressing struct{ response http.ResponseWriter }

func (p progressing) Write(part []byte) (int, error) {
	_ = http.NewResponseController(p.response).SetWriteDeadline(time.Now().Add(stallLimit)) // fails only where there is no deadline
	return p.response.Write(part)
}
