package data

import (
	"cmp"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/intake"
	"rollcall/service/message"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// seenFields is only for those who may keep them: a sender chooses the names, which may hold anything.
func (h *Handlers) seenFields(c echo.Context) ([]intake.SeenField, error) {
	if !h.BareFrame(c).May(account.Edit) {
		return nil, nil
	}
	return h.Intake.SeenFields(c.Request().Context())
}

// KeepField declares a field that SDKs send. The URL gives its event as name on the event's own page, and as event on the Data page.
func (h *Handlers) KeepField(c echo.Context) error {
	var field view.KeptField
	if err := pages.BindForm(c, &field); err != nil {
		return err
	}
	event := cmp.Or(c.QueryParam("name"), c.QueryParam("event"))
	name, change, notice := event, service.NameSettings{}, message.Message{}
	switch {
	case field.Dimension != "":
		name, change.Dimension, notice = field.Dimension, true, message.New("From now on, %s is kept as a dimension.", field.Dimension)
	case field.Amount != "":
		change.Amounts, notice = new(service.NameList([]string{field.Amount})), message.New("From now on, %s keeps the amount %s.", event, field.Amount)
	case field.Property != "":
		change.Properties, notice = new(service.NameList([]string{field.Property})), message.New("From now on, %s keeps the property %s.", event, field.Property)
	}
	err := h.Acts.Configure(c.Request().Context(), handlers.Actor(c), name, change)
	switch onOwnPage := c.QueryParam("name") != ""; {
	case err == nil && onOwnPage:
		return h.redirectToName(c, event, notice)
	case err == nil:
		return h.RedirectWithNotice(c, paths.Data, url.Values{view.OpenedParam: {event}}, notice)
	case onOwnPage:
		page, failure := h.namePage(c)
		if failure != nil {
			return failure
		}
		return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
	}
	return h.listNames(c, url.Values{view.OpenedParam: {event}}, err)
}
