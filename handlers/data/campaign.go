package data

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/data"
)

// NewCampaign shows the form that divides the users of the URL's query for a campaign.
func (h *Handlers) NewCampaign(c echo.Context) (err error) {
	var page view.CampaignPage
	if page.AudienceForm, err = h.audienceForm(c); err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.NewCampaign(&page))
}

// StartCampaign makes a treated tag and a held-out one of the users who match the URL's query now.
func (h *Handlers) StartCampaign(c echo.Context) (err error) {
	var page view.CampaignPage
	if page.AudienceForm, err = h.audienceForm(c); err != nil {
		return err
	}
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	request := page.Typed
	request.Query, request.From, request.To, request.Where = page.Asked.Query, page.Asked.From, page.Asked.To, page.Asked.Where
	campaign, err := h.Acts.StartCampaign(c.Request().Context(), handlers.Actor(c), request)
	if err != nil {
		page.Lossy = request.Partial || fault.From(err).Field == "partial"
		return pages.RenderMistake(c, &page.Problem, err, view.NewCampaign(&page))
	}
	return h.redirectToName(c, campaign.Treated.Tag, message.New("Started the campaign. Nothing has been sent yet."))
}
