package data

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"

	"rollcall/internal/dates"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

// proposals lists either the proposals that need no question answered, or the others.
// Those that are already attached come last.
func (p *AttachedPage) proposals(clearOnes bool) []service.Proposal {
	var open, attached []service.Proposal
	for _, each := range p.Found.Proposals {
		switch {
		case each.Clear() != clearOnes:
		case each.Attached:
			attached = append(attached, each)
		default:
			open = append(open, each)
		}
	}
	return append(open, attached...)
}

// firstDayOf is the first day that one of a proposal's choices suggests, or "" if none needs one.
func firstDayOf(p service.Proposal) string {
	if at := slices.IndexFunc(p.Choices, func(c service.Choice) bool { return c.FirstDay != "" }); at >= 0 {
		return p.Choices[at].FirstDay
	}
	return ""
}

func (p *AttachedPage) foundWords() message.Message {
	return message.Plural(len(p.Found.Proposals), "%d family of bitmaps in %s", "%d families of bitmaps in %s", message.Count(p.Found.Scanned, "key"))
}

func previewWords(p service.Proposal) message.Message {
	words := []message.Message{message.Count(p.Keys, "key"), message.Text(ui.Bytes(&p.Bytes))}
	if p.First != nil {
		words = append(words, dates.Days(period.Range{From: *p.First, To: *p.Last}))
	}
	switch {
	case p.Newest == nil:
	case p.Newest.Of == "":
		words = append(words, ui.Users(&p.Newest.Count))
	case p.Dated():
		words = append(words, message.Sense("users on a day", "%s on %s", ui.Users(&p.Newest.Count), p.MessageOf(p.Newest.Of)))
	default:
		words = append(words, message.Sense("users in a key", "%s in %s", ui.Users(&p.Newest.Count), p.Newest.Of))
	}
	return message.Join("%s · %s", words)
}

// ProposalRows is the one form of all clear proposals.
type ProposalRows struct {
	Rows []AttachForm `form:"rows"`
}

// rowPrefix begins the names of the fields of one of the ProposalRows.
func rowPrefix(row int) string { return fmt.Sprintf("rows[%d].", row) }

// attachRowURL is where the ProposalRows go to have only one attached.
func attachRowURL(l layout.Links, row int) string {
	return l.To(paths.Attached, url.Values{"row": {strconv.Itoa(row)}})
}
