package views

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"rollcall/service"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/ui"
)

// The paths of the page of attached keys, and of its forms.
const (
	AttachedPath = "/attached"
	DiscoverPath = "/attached/discover"
	ArchivePath  = "/attached/archive"
	DetachPath   = "/attached/detach"
	RefreshPath  = "/attached/refresh"
)

const linkGlyph ui.Glyph = "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 0 1-4.5-4.5L4.5 7"

var attachedSection = section{AttachedPath, "Attached keys", "Use the bitmaps that your application already writes. Rollcall only reads them.", linkGlyph}

// AttachedPage is the attachments, and the ways to make more.
type AttachedPage struct {
	Form
	Attached []service.Attachment
	// Found is nil until the source is scanned.
	Found *service.Discovery
	Typed AttachForm
}

// AttachForm is an attachment as it was typed.
type AttachForm struct {
	Name        string `form:"name"`
	Pattern     string `form:"pattern"`
	SegmentSize string `form:"segment_size"`
	FirstDayBit string `form:"first_day_bit"`
	Archive     bool   `form:"archive"`
	// Choice stands for three fields in one radio button: the segment size, the first day's bit and the pattern, parted by spaces.
	Choice string `form:"choice"`
}

func choiceOf(a service.Attachment) string {
	return fmt.Sprintf("%d %d %s", a.SegmentSize, a.FirstDayBit, a.Pattern)
}

var firstDayBits = []ui.Option{{Value: "0", Label: "Bit 0"}, {Value: "1", Label: "Bit 1"}}

func (p *AttachedPage) clear() (n int64) {
	for _, proposal := range p.Found.Proposals {
		if proposal.Clear() {
			n++
		}
	}
	return n
}

func (p *AttachedPage) acceptLabel() string {
	return "Attach " + ui.Plural(p.clear(), "clear proposal")
}

// openFirst puts the proposals that are still to be decided before those that are attached.
func (p *AttachedPage) openFirst() []service.Proposal {
	var open, attached []service.Proposal
	for _, each := range p.Found.Proposals {
		if each.Attached {
			attached = append(attached, each)
		} else {
			open = append(open, each)
		}
	}
	return append(open, attached...)
}

func (p *AttachedPage) offersArchive() bool {
	return slices.ContainsFunc(p.Found.Proposals, func(each service.Proposal) bool { return each.Clear() && each.Archive })
}

func (p *AttachedPage) findings() string {
	families := fmt.Sprintf("%d families", len(p.Found.Proposals))
	if len(p.Found.Proposals) == 1 {
		families = "1 family"
	}
	return families + " of bitmaps in " + ui.Plural(p.Found.Scanned, "key")
}

// explore leads to a first question about an attachment.
func (l Links) explore(a service.Attachment) string {
	q := query.Quote(a.Name)
	switch {
	case strings.Contains(a.Pattern, "<value>"):
		return l.To(BreakdownPath, url.Values{"q": {"all"}, "by": {a.Name}})
	case strings.Contains(a.Pattern, "<name>"):
		return l.To(DataPath, url.Values{"match": {a.Name + ":"}})
	case a.Dated():
		return l.To(TrendPath, url.Values{"q": {q}})
	}
	return l.To(AudiencePath, url.Values{"q": {q}})
}

func layoutWords(a service.Attachment) string {
	switch {
	case a.SegmentSize != 0:
		return "· segments of " + ui.Count(&a.SegmentSize)
	case a.PerUser():
		return fmt.Sprintf("· first day at bit %d", a.FirstDayBit)
	}
	return ""
}

func previewWords(p service.Proposal) string {
	words := []string{ui.Plural(p.Keys, "key"), ui.Bytes(&p.Bytes)}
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
