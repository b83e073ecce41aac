package handlers

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/internal/xlsx"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/service/table"
)

// TableFormats is the files in which any table is offered.
var TableFormats = []service.ExportFormat{service.CSVFormat, service.XLSXFormat}

// SendTable sends the table of a result in one of TableFormats. A workbook has about as its second sheet.
func SendTable(c echo.Context, analysis string, format service.ExportFormat, result service.Result, about table.Table) error {
	language := FileLanguage(c)
	return Download(c, analysis, result.Summary(), format, func(w io.Writer) error {
		if format == service.XLSXFormat {
			return xlsx.Write(w, analysis, language.Say(xlsx.AboutName), result.Table().In(language), about.In(language))
		}
		return result.Table().In(language).WriteCSV(w)
	})
}

// SendAnswer is SendTable for a report's answer. A workbook has the report's title and question, and only as much of
// the outcome as is given here.
func SendAnswer(c echo.Context, format service.ExportFormat, answer report.Answer, outcome service.Outcome) error {
	params, _ := url.ParseQuery(answer.Report.Params) // they were checked when the report was saved
	about := outcome.About(answer.Report.Analysis, params)
	about.Rows = slices.Insert(about.Rows, 0, []table.Cell{table.Words(message.Sense("about a workbook", "report")), table.Text(answer.Report.Title)})
	return SendTable(c, answer.Report.Analysis, format, answer.Result, about)
}

// Download streams a file while write makes it. If write fails before its first byte, the client gets an ordinary
// error and none of the headers of a file.
func Download(c echo.Context, name string, outcome service.Outcome, format service.ExportFormat, write func(io.Writer) error) error {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, MediaType(format))
	header.Set(echo.HeaderContentDisposition, fmt.Sprintf(`attachment; filename="%s-%s.%s"`, name, outcome.To, format))
	if c.Request().Method == http.MethodHead {
		return c.NoContent(http.StatusOK)
	}
	err := write(deadlineWriter{c.Response()})
	if err != nil {
		header.Del(echo.HeaderContentType)
		header.Del(echo.HeaderContentDisposition)
	}
	return err
}

// MediaType is the Content-Type of a file.
func MediaType(format service.ExportFormat) string {
	switch format {
	case service.CSVFormat:
		return "text/csv; charset=utf-8"
	case service.TextFormat:
		return "text/plain; charset=utf-8"
	case service.XLSXFormat:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	default:
		return echo.MIMEOctetStream
	}
}

// downloadIdleLimit is how long a download may go without progress. It replaces the
// server's limit on a whole answer, which a large set on a slow line would pass.
const downloadIdleLimit = 5 * time.Minute

// deadlineWriter puts off the connection's write deadline with every write.
type deadlineWriter struct{ response http.ResponseWriter }

func (w deadlineWriter) Write(part []byte) (int, error) {
	_ = http.NewResponseController(w.response).SetWriteDeadline(time.Now().Add(downloadIdleLimit)) // fails only where there is no deadline
	return w.response.Write(part)
}
