package pages

import (
	"github.com/labstack/echo/v4"

	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
)

// CheckListed refuses a posted form whose page listed other dependents than there are now, so that it is asked again.
func CheckListed(c echo.Context, dependents report.Dependents) error {
	var form struct {
		Listed string `form:"listed"`
	}
	if err := BindForm(c, &form); err != nil {
		return err
	}
	if form.Listed != "" && form.Listed != layout.ListedDigest(dependents) && !dependents.None() {
		return fault.New(fault.Conflict, "What depends on it has changed since you were asked, so nothing was done. This is the list now.")
	}
	return nil
}

// WithDependents is the notice of a change, and how much it affects.
func WithDependents(done message.Message, dependents report.Dependents) message.Message {
	return message.Paragraph(done, dependents.Summary())
}
