package analysis

import (
	"cmp"
	"context"

	"rollcall/handlers"
	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/fault"
	"rollcall/service/message"
	view "rollcall/views/analysis"
)

// membersPerPage is as many ids as fit a screen or two.
const membersPerPage = "120"

// members counts the page's query, and then lists its users. The page keeps the count even if the list is refused.
func (h *Handlers) members(ctx context.Context, page *view.MembersPage) (count service.Result, err error) {
	if page.Count, err = h.Service.Count(ctx, page.CountRequest()); err != nil {
		return nil, err
	}
	return page.Count, h.listMembers(ctx, page)
}

func (h *Handlers) listMembers(ctx context.Context, page *view.MembersPage) error {
	request := page.Asked
	request.Limit = cmp.Or(request.Limit, membersPerPage)
	result, err := h.Acts.Members(ctx, handlers.ActorOf(ctx), request, account.OnPage)
	if err != nil {
		return err
	}
	page.Result, page.Downloads = result, view.Downloads()
	whole, err := h.tryExport(ctx, page, service.CSVFormat)
	if err != nil {
		return err
	}
	page.Omitted = whole.Omitted
	for i := range page.Downloads {
		switch download := &page.Downloads[i]; download.Format {
		case service.TextFormat: // it holds any set
		case service.CSVFormat:
			download.Warning, err = whole.CSVWarning(ctx)
		default:
			download.Refusal, err = h.refusal(ctx, page, download.Format)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// refusal is why a format cannot hold the set, if it cannot. A browser shows no reason for a download that fails,
// so the page finds it first.
func (h *Handlers) refusal(ctx context.Context, page *view.MembersPage, format service.ExportFormat) (message.Message, error) {
	_, err := h.tryExport(ctx, page, format)
	if err != nil && fault.From(err).Field == "format" {
		return fault.From(err).Words(), nil
	}
	return message.Message{}, err
}

// tryExport runs the checks that come before a download of the whole set.
func (h *Handlers) tryExport(ctx context.Context, page *view.MembersPage, format service.ExportFormat) (*service.Export, error) {
	return h.Service.Export(ctx, page.WholeSet(), string(format)) //nolint:forbidigo // it is never written, so no id leaves
}
