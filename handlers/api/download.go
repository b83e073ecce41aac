package api

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/service"
)

// downloadIdleLimit is how long a download may go without progress. It replaces the
// server's limit on a whole answer, which a large set on a slow line would pass.
const downloadIdleLimit = 5 * time.Minute

// These headers carry what an exported file has no place for: how far it can be trusted, and whom it leaves out.
const (
	stateHeader   = "Rollcall-State"
	omittedHeader = "Rollcall-Omitted"
	noteHeader    = "Rollcall-Note"
)

// download streams a file while write makes it. If write fails before its first byte, the client gets an ordinary
// error and none of the headers of a file.
func download(c echo.Context, name string, outcome service.Outcome, format service.ExportFormat, write func(io.Writer) error) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, mediaType(format))
	header.Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-%s.%s"`, name, outcome.To, format))
	if c.Request().Method == http.MethodHead {
		return c.NoContent(http.StatusOK)
	}
	err := write(deadlineWriter{c.Response()})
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

// deadlineWriter puts off the connection's write deadline with every write.
type deadlineWriter struct{ response http.ResponseWriter }

func (w deadlineWriter) Write(part []byte) (int, error) {
	_ = http.NewResponseController(w.response).SetWriteDeadline(time.Now().Add(downloadIdleLimit)) // fails only where there is no deadline
	return w.response.Write(part)
}
