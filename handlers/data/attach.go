package data

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"rollcall/handlers"
	"rollcall/handlers/pages"
	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/query"
	view "rollcall/views/data"
	"rollcall/views/paths"
)

// AcceptProposals attaches the proposals that raise no question, with the names and choices in the form's rows. A
// form without rows accepts them as a new scan proposes them.
func (h *Handlers) AcceptProposals(c echo.Context) error {
	var form struct {
		view.ProposalRows
		Archive bool `form:"archive"`
	}
	if err := pages.BindForm(c, &form); err != nil {
		return err
	}
	page, err := h.attachedPage(c)
	if err != nil {
		return err
	}
	ctx, before := c.Request().Context(), len(page.Attached)
	if page.Found, err = h.Service.Discover(ctx, nil); err != nil {
		return err
	}
	if len(form.Rows) > 0 {
		err = h.acceptRows(ctx, page.Found, form.Rows)
	} else {
		err = h.Acts.Accept(ctx, handlers.Actor(c), page.Found, form.Archive, nil)
	}
	if err != nil {
		return err
	}
	if page.Attached, err = h.Service.Attachments(ctx); err != nil {
		return err
	}
	// A redirect would scan again, and lose the notes on what was refused. Posting this twice does no harm.
	page.Done = handlers.Language(c).Say(message.Plural(len(page.Attached)-before, "Made %d attachment.", "Made %d attachments."))
	return h.showAttached(c, page)
}

// acceptRows attaches the clear proposals that have a row in the form, with that row's name and choice
// about archiving, and marks them in found. A proposal that was not on the page is left alone.
func (h *Handlers) acceptRows(ctx context.Context, found *service.Discovery, rows []view.AttachForm) error {
	hasRow := map[int]bool{}
	for _, row := range rows {
		typed, err := row.Attachment()
		if err != nil {
			return err
		}
		at := slices.IndexFunc(found.Proposals, func(each service.Proposal) bool { return each.Clear() && each.Pattern == typed.Pattern })
		if at < 0 || hasRow[at] {
			continue
		}
		hasRow[at] = true
		proposal := &found.Proposals[at]
		// Keys with a bit per day can be read only through an archive, whatever the row says.
		if proposal.Archive && !typed.Archive && !typed.PerUser() {
			proposal.Archive, proposal.Notes = false, nil // the notes were about archiving
		}
		proposal.Name, proposal.Archive = typed.Name, proposal.Archive || typed.Archive
	}
	var chosen service.Discovery
	var places []int // where each chosen proposal stands in found
	for at, proposal := range found.Proposals {
		// Accepting passes over one that is attached already, but the log's line lists it.
		if hasRow[at] || proposal.Attached {
			chosen.Proposals, places = append(chosen.Proposals, proposal), append(places, at)
		}
	}
	err := h.Acts.Accept(ctx, handlers.ActorOf(ctx), &chosen, true, nil)
	for i, at := range places {
		found.Proposals[at] = chosen.Proposals[i]
	}
	return err
}

// Attach makes the attachment that was typed, or that was chosen in a proposal's row. If its name is in use, it
// first shows what would change and asks.
func (h *Handlers) Attach(c echo.Context) error {
	page, err := h.attachedPage(c)
	if err != nil {
		return err
	}
	var form struct {
		view.AttachForm
		view.ProposalRows
		// Confirmed is the digest of the changes that were agreed to.
		Confirmed string `form:"confirmed"`
		// Discard is the box that must be ticked before stored days are replaced.
		Discard bool `form:"discard"`
		// Afresh comes from the button that asks to replace the stored days. It leads to that question.
		Afresh bool `form:"afresh"`
	}
	if err := pages.BindForm(c, &form); err != nil {
		return err
	}
	if page.Typed = form.AttachForm; c.QueryParam("row") != "" {
		row, err := strconv.Atoi(c.QueryParam("row"))
		if err != nil || row < 0 || row >= len(form.Rows) {
			return fault.Invalid("row", "the form has no such row")
		}
		page.Typed = form.Rows[row]
	}
	page.Typed.Replace = page.Typed.Replace || form.Afresh
	ctx := c.Request().Context()
	attachment, err := page.Typed.Attachment()
	question := view.AttachQuestion{Attachment: attachment}
	if err == nil {
		question.Changes, err = h.Service.PreviewAttach(ctx, attachment)
	}
	if len(question.Changes) > 0 {
		agreed := form.Confirmed == question.Digest()
		if !agreed || form.Afresh || attachment.Replace && !form.Discard {
			question.Outdated = !agreed && form.Confirmed != "" && !form.Afresh
			return pages.Render(c, http.StatusOK, view.ConfirmAttach(page, question))
		}
	}
	var keys *service.AttachedKeys
	if err == nil {
		keys, err = h.Acts.Attach(ctx, handlers.Actor(c), attachment, nil)
	}
	if err != nil {
		return pages.RenderMistake(c, &page.Problem, view.AttachMistake(err), view.Attached(page))
	}
	next := paths.Attached
	if page.Typed.Choice != "" {
		next = paths.Discover
	}
	notice := message.New("Attached %s as %s.", message.Count(keys.Keys, "key"), query.Quote(keys.Name))
	return h.RedirectWithNotice(c, next, nil, view.AttachNotice(notice, keys.NoteMessages()))
}
