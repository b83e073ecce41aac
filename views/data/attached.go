package data

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

const linkGlyph ui.Glyph = "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 0 1-4.5-4.5L4.5 7"

var attachedSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Attached,
	Title: "Attached keys",
	Lead:  "Use the bitmaps that your application already writes. Rollcall only reads them.",
	Glyph: linkGlyph,
}

// AttachedPage is the attachments, and the ways to make more.
type AttachedPage struct {
	layout.Form
	Attached []service.Attachment
	// Found is nil until the source is scanned.
	Found *service.Discovery
	Typed AttachForm
}

func (p *AttachedPage) hasMistakeIn(name string) bool {
	return p.Problem != nil && p.Problem.Field == name
}

// exploreURL leads to a first question about an attachment.
func exploreURL(l layout.Links, a service.Attachment) string {
	q := query.Quote(a.Name)
	switch {
	case strings.Contains(a.Pattern, "<value>"):
		return l.To(paths.Breakdown, url.Values{"q": {"all"}, "by": {a.Name}})
	case strings.Contains(a.Pattern, "<name>"):
		return l.To(paths.Data, url.Values{"match": {a.Name + ":"}})
	case a.Dated():
		return l.To(paths.Trend, url.Values{"q": {q}})
	}
	return l.To(paths.Audience, url.Values{"q": {q}})
}

func layoutWords(a service.Attachment) string {
	var words strings.Builder
	if a.SegmentSize != 0 {
		words.WriteString(" · segments of " + ui.Count(&a.SegmentSize))
	}
	if a.FirstSegment != 0 {
		fmt.Fprintf(&words, ", counted from %d", a.FirstSegment)
	}
	if a.Shards != 0 {
		words.WriteString(" · " + message.Count(a.Shards, "shard").String())
	}
	if a.IDBase != 0 {
		fmt.Fprintf(&words, " · ids from %d", a.IDBase)
	}
	if a.PerUser() {
		fmt.Fprintf(&words, " · %s at bit %d", cmp.Or(a.FirstDay, "first day"), a.FirstDayBit)
	}
	return strings.TrimSpace(words.String())
}
