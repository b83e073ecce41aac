package data

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/upload"
	view "rollcall/views/data"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

const (
	// maxUploadBody limits the whole request: the file, and the form around it.
	maxUploadBody = upload.MaxBytes + pages.MaxFormBytes
	// uploadIdleLimit is how long an upload may stand still. One that moves may take any time.
	uploadIdleLimit = 2 * time.Minute
	maxFormKeyBytes = 64
)

// ImportForm asks for a file.
func (h *Handlers) ImportForm(c echo.Context) (err error) {
	page := view.ImportPage{Uploads: h.Uploads.List(handlers.Actor(c).String())}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Import(&page))
}

// Upload takes a file, and leads to its preview.
func (h *Handlers) Upload(c echo.Context) (err error) {
	id, refusal := h.receiveFile(c)
	if refusal == nil {
		return c.Redirect(http.StatusSeeOther, h.Links.To(paths.Upload(id), nil))
	}
	page := view.ImportPage{Uploads: h.Uploads.List(handlers.Actor(c).String())}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	return pages.RenderMistake(c, &page.Problem, fault.InField("file", refusal), view.Import(&page))
}

// receiveFile streams the file of a multipart form into the store of uploads, and returns its id.
func (h *Handlers) receiveFile(c echo.Context) (id string, err error) {
	r := c.Request()
	if r.ContentLength > maxUploadBody {
		return "", upload.TooLarge()
	}
	r.Body = deadlineBody{http.MaxBytesReader(c.Response(), r.Body, maxUploadBody), http.NewResponseController(c.Response())}
	form, err := r.MultipartReader()
	var key []byte
	for err == nil {
		var part *multipart.Part
		switch part, err = form.NextPart(); {
		case err != nil:
		case part.FormName() == ui.FormKeyParam:
			key, err = io.ReadAll(io.LimitReader(part, maxFormKeyBytes))
		case part.FormName() == "file" && part.FileName() != "":
			name := fmt.Sprintf("%.200s", strings.ToValidUTF8(part.FileName(), "?"))
			return h.Uploads.AddOnce(handlers.Actor(c).String(), string(key), cmp.Or(strings.TrimSpace(name), "upload"), senderReader{part})
		}
	}
	return "", fault.New(fault.InvalidInput, "no file arrived; choose one")
}

// deadlineBody puts off the connection's deadlines before each read, since the server's own are meant for short
// requests.
type deadlineBody struct {
	io.ReadCloser
	connection *http.ResponseController
}

func (b deadlineBody) Read(p []byte) (int, error) {
	// These fail only where there is no deadline to move.
	_ = b.connection.SetReadDeadline(time.Now().Add(uploadIdleLimit))
	_ = b.connection.SetWriteDeadline(time.Now().Add(2 * uploadIdleLimit))
	return b.ReadCloser.Read(p)
}

// senderReader reports a failed read as the sender's fault, so that it is not taken for a failure of the disk.
type senderReader struct{ io.Reader }

func (r senderReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fault.New(fault.InvalidInput, "the upload broke off before the end of the file; try again")
	}
	return n, err
}

// ownUploadID returns the id in the path if that upload is the actor's, and otherwise "", so that someone else's
// upload seems to be gone.
func (h *Handlers) ownUploadID(c echo.Context) string {
	for _, held := range h.Uploads.List(handlers.Actor(c).String()) {
		if held.ID == c.Param("id") {
			return held.ID
		}
	}
	return ""
}

// CancelImport stops an import, and leads to the page that says how far it came.
func (h *Handlers) CancelImport(c echo.Context) error {
	h.Uploads.Cancel(h.ownUploadID(c))
	return h.redirectToUpload(c)
}

// RemoveUpload deletes a file, or the summary of one. What was imported stays.
func (h *Handlers) RemoveUpload(c echo.Context) error {
	if !h.Uploads.Remove(h.ownUploadID(c)) {
		return fault.New(fault.Conflict, "This file is being imported. Cancel that first.")
	}
	return h.RedirectWithNotice(c, paths.Import, nil, message.New("Removed the upload."))
}
