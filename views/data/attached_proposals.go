package data

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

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

func (p *AttachedPage) foundWords() string {
	return message.New("%s of bitmaps in %s", message.Count(len(p.Found.Proposals), "family"), message.Count(p.Found.Scanned, "key")).String()
}

func previewWords(p service.Proposal) string {
	words := []string{message.Count(p.Keys, "key").String(), ui.Bytes(&p.Bytes)}
	if p.First != nil {
		words = append(words, ui.Days(period.Range{From: *p.First, To: *p.Last}))
	}
	if p.Newest != nil && p.Newest.Of != "" {
		where := " in "
		if p.Dated() {
			where = " on "
		}
		words = append(words, ui.Users(&p.Newest.Count)+where+p.Newest.Of)
	} else if p.Newest != nil {
		words = append(words, ui.Users(&p.Newest.Count))
	}
	return strings.Join(words, " · ")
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
