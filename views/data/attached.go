package data

import (
	"net/url"
	"strings"

	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

const linkGlyph ui.Glyph = "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.2 3.2 0 0 1 4.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.2 3.2 0 0 1-4.5-4.5L4.5 7"

var attachedSection = layout.Section{
	Group: layout.DataGroup,
	Path:  paths.Attached,
	Title: message.New("Attached keys"),
	Lead:  message.New("Use the bitmaps that your application already writes. Rollcall only reads them."),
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

// layoutWords follows the pattern of an attachment with its mapping.
func layoutWords(a service.Attachment) message.Message {
	var parts []message.Message
	switch size := ui.Count(&a.SegmentSize); {
	case a.SegmentSize != 0 && a.FirstSegment != 0:
		parts = append(parts, message.New("· segments of %s, counted from %d", size, a.FirstSegment))
	case a.SegmentSize != 0:
		parts = append(parts, message.New("· segments of %s", size))
	case a.FirstSegment != 0:
		parts = append(parts, message.New(", counted from %d", a.FirstSegment))
	}
	if a.Shards != 0 {
		parts = append(parts, message.Plural(a.Shards, "· %d shard", "· %d shards"))
	}
	if a.IDBase != 0 {
		parts = append(parts, message.New("· ids from %d", a.IDBase))
	}
	if a.PerUser() {
		parts = append(parts, message.New("· %s at bit %d", firstDayWords(a.FirstDay), a.FirstDayBit))
	}
	return message.Join("%s %s", parts)
}

// firstDayWords leaves a day as it was typed, unless that is its plain form.
func firstDayWords(typed string) message.Message {
	if typed == "" {
		return message.Sense("of a key per user", "first day")
	}
	if day, err := period.ParseDay(typed); err == nil && day.String() == typed {
		return day.Words()
	}
	return message.Text(typed)
}
