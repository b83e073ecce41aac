package data

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service/fault"
	"rollcall/service/intake"
	"rollcall/service/message"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// NewFeed asks for a feed's address. Once a draft holds that, it previews the feed that the URL describes.
func (h *Handlers) NewFeed(c echo.Context) error {
	page := new(view.FeedForm)
	if err := pages.BindQuery(c, &page.Typed); err != nil {
		return err
	}
	// The status is 200 even if choices are missing, since that is how the page usually begins.
	return h.showFeedForm(c, page, nil)
}

// DraftFeed has the store hold an address, and leads back to the form, whose other fields are in the URL.
func (h *Handlers) DraftFeed(c echo.Context) error {
	var typed view.TypedAddress
	page := new(view.FeedForm)
	if err := cmp.Or(pages.BindForm(c, &typed), pages.BindQuery(c, &page.Typed)); err != nil {
		return err
	}
	ctx, author, setup := c.Request().Context(), handlers.Actor(c).String(), typed.Setup()
	var err error
	if strings.TrimSpace(setup.URL) == "" && page.Typed.Draft != "" {
		setup, err = h.Intake.Draft(ctx, author, page.Typed.Draft)
		setup.Password = typed.Password
	}
	var id string
	if err == nil {
		id, err = h.Intake.DraftFeed(ctx, author, setup)
	}
	if err != nil {
		return h.showFeedForm(c, page, err)
	}
	params := c.QueryParams()
	params.Set(view.DraftParam, id)
	return c.Redirect(http.StatusSeeOther, h.Links.To(paths.NewFeed, params))
}

// AddFeed saves the feed that has been previewed.
func (h *Handlers) AddFeed(c echo.Context) error {
	ctx, by, page := c.Request().Context(), handlers.Actor(c), new(view.FeedForm)
	if err := pages.BindForm(c, &page.Typed); err != nil {
		return err
	}
	draft, err := h.Intake.Draft(ctx, by.String(), page.Typed.Draft)
	if missing := page.Typed.MissingName(); err == nil && missing != nil {
		err = missing
	}
	var added intake.NewFeed
	if err == nil {
		added, err = h.Acts.AddFeed(ctx, by, page.Typed.Setup(draft))
	}
	if err != nil {
		return h.showFeedForm(c, page, err)
	}
	_ = h.Intake.DropDraft(ctx, by.String(), page.Typed.Draft) // it expires anyway
	notice := message.New("Added the feed %s.", added.Name)
	if added.Warning != "" {
		notice = message.Paragraph(notice, message.Sentence(added.MessageOf(added.Warning)))
	}
	return h.RedirectWithNotice(c, paths.Sources, nil, notice)
}

// showFeedForm previews the form's feed and renders the form, with the reason why it was refused unless that is nil.
func (h *Handlers) showFeedForm(c echo.Context, page *view.FeedForm, refusal error) (err error) {
	if page.Frame, err = h.Frame(c); err != nil {
		return err
	}
	problem := cmp.Or(refusal, h.previewFeed(c, page))
	if problem != nil && !fault.From(problem).Code.BadInput() {
		return problem
	}
	page.Settle(problem)
	if refusal != nil {
		return pages.Render(c, handlers.Status(fault.From(refusal).Code), view.NewFeed(page))
	}
	return pages.Render(c, http.StatusOK, view.NewFeed(page))
}

func (h *Handlers) previewFeed(c echo.Context, page *view.FeedForm) error {
	if page.Typed.Draft == "" {
		return nil
	}
	ctx, by := c.Request().Context(), handlers.Actor(c)
	draft, err := h.Intake.Draft(ctx, by.String(), page.Typed.Draft)
	if err != nil {
		return err
	}
	page.Held, page.IsTopic = true, draft.IsTopic()
	if page.Preview, err = h.Acts.PreviewFeed(ctx, by, page.Typed.Setup(draft)); c.Request().Method == http.MethodGet && page.TakeLikelyChoices() {
		page.Preview, err = h.Acts.PreviewFeed(ctx, by, page.Typed.Setup(draft))
	}
	return err
}

// EditFeed shows the form that changes a feed's address or password.
func (h *Handlers) EditFeed(c echo.Context) error {
	page, err := h.feedAddressForm(c)
	if err != nil {
		return err
	}
	return pages.Render(c, http.StatusOK, view.EditFeed(page))
}

// UpdateFeed saves a new address or password, if the source can be read with it.
func (h *Handlers) UpdateFeed(c echo.Context) error {
	page, err := h.feedAddressForm(c)
	if err != nil {
		return err
	}
	var typed view.TypedAddress
	if err := pages.BindForm(c, &typed); err != nil {
		return err
	}
	if _, err := h.Acts.UpdateFeed(c.Request().Context(), page.Actor, page.Feed.ID, typed.Version, typed.Setup()); err != nil {
		return pages.RenderMistake(c, &page.Problem, view.AtAddress(err), view.EditFeed(page))
	}
	return h.RedirectWithNotice(c, paths.Sources, nil, message.Sense("a title", "Saved %s.", page.Feed.Name))
}

func (h *Handlers) feedAddressForm(c echo.Context) (*view.FeedAddressForm, error) {
	feed, err := h.Intake.Feed(c.Request().Context(), c.Param("id"))
	if err != nil {
		return nil, err
	}
	page := &view.FeedAddressForm{Feed: feed.Feed}
	page.Frame, err = h.Frame(c)
	return page, err
}
