package data

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// namesPerPage is how many names the list shows at once. It bounds the work, since the users of each are counted.
const namesPerPage = "50"

// ListNames lists the events, tags and dimensions, a page at a time.
func (h *Handlers) ListNames(c echo.Context) error {
	params, err := handlers.Params(c)
	if err != nil {
		return err
	}
	return h.listNames(c, params, nil)
}

// listNames draws the list under the refusal of one of its buttons, if there is one.
func (h *Handlers) listNames(c echo.Context, params url.Values, refusal error) (err error) {
	var page view.DataPage
	page.Asked = service.InventoryRequest{Match: params.Get("match"), Kind: params.Get("kind"), After: params.Get("after")}
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	request := page.Asked
	request.Limit = namesPerPage
	if page.Result, err = h.Service.Inventory(c.Request().Context(), request); err != nil {
		page.Result = nil
		return pages.RenderMistake(c, &page.Problem, err, view.Data(&page))
	}
	if page.IsStart() {
		if page.Seen, err = h.seenFields(c); err != nil {
			return err
		}
	}
	if params.Has(view.OpenedParam) { // a field has just been kept
		page.Opened = new(params.Get(view.OpenedParam))
		if page.Offer, err = h.Offer(c); err != nil {
			return err
		}
	}
	if refusal != nil {
		return pages.RenderMistake(c, &page.Problem, refusal, view.Data(&page))
	}
	return pages.Render(c, http.StatusOK, view.Data(&page))
}

// ShowName shows what one name holds, and the forms that change it.
func (h *Handlers) ShowName(c echo.Context) error {
	page, err := h.namePage(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.Name(page))
}

// ConfigureName saves a name's settings, asking first if that would delete days.
func (h *Handlers) ConfigureName(c echo.Context) error {
	page, err := h.namePage(c)
	if err != nil {
		return err
	}
	page.Settings = view.TypedSettings{} // a box that is not ticked sends nothing
	if err := pages.BindForm(c, &page.Settings); err != nil {
		return err
	}
	page.Settings = page.Settings.Respelled(c.Request().Context(), page.Held.Name)
	name := page.Held.Name.Name
	err = h.Acts.Configure(c.Request().Context(), handlers.Actor(c), name, page.Settings.Change(page.Held.Name))
	switch {
	case err == nil:
		return h.redirectToName(c, name, message.New("Saved the settings."))
	case fault.From(err).Field == "confirm":
		return pages.RenderMistake(c, &page.Problem, err, view.ConfirmKeep(page))
	}
	return pages.RenderMistake(c, &page.Problem, err, view.Name(page))
}

// namePage loads what every page about one name shows. The URL gives the name.
func (h *Handlers) namePage(c echo.Context) (*view.NamePage, error) {
	name := c.QueryParam("name")
	if name == "" {
		return nil, fault.New(fault.NotFound, "The address lacks a name; choose one on the Data page.")
	}
	found, err := h.Service.Inventory(c.Request().Context(), service.InventoryRequest{Name: name})
	if err != nil {
		return nil, err
	}
	if len(found.Names) == 0 {
		return nil, fault.New(fault.NotFound, "There is no event, tag or dimension named %q.", name)
	}
	held := found.Names[0]
	page := &view.NamePage{Held: held, Notes: found.NoteMessages(), Settings: view.Untouched(held.Name)}
	if page.Recorded() {
		if page.Kept, err = h.Service.Pages().Kept(c.Request().Context(), held.Name.Name); err != nil {
			return nil, err
		}
		seen, err := h.seenFields(c)
		if err != nil {
			return nil, err
		}
		page.Seen = view.FieldsOf(held.Name.Name, seen)
	}
	if page.Campaign, err = h.Service.CampaignOf(c.Request().Context(), held.Name.Name); err != nil {
		return nil, err
	}
	page.Frame, err = h.Frame(c)
	return page, err
}

// redirectToName ends a posted form by leading to a name's page, with a notice.
func (h *Handlers) redirectToName(c echo.Context, name string, notice message.Message) error {
	return h.RedirectWithNotice(c, paths.Name, url.Values{"name": {name}}, notice)
}
