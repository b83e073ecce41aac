package saved

import (
	"cmp"
	"html"
	"net/url"

	"rollcall/service/account"
	"rollcall/service/message"
	"rollcall/service/report"
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var linksSection = layout.Section{
	Group: layout.TeamGroup,
	Path:  paths.Share,
	Title: message.New("Share links"),
	Lead:  message.New("Reports and dashboards that open with no login."),
	Glyph: ui.LinkGlyph,
}

// SharePage is the links of one subject with the form for another, or every link.
type SharePage struct {
	layout.Form
	// Subject is zero on the page of every link.
	Subject report.Subject
	Title   string
	Typed   TypedLink
	Listed  []ListedLink
	// Frameable says that some other site may show the links in a frame.
	Frameable bool
}

// TypedLink is the form of a link.
type TypedLink struct {
	report.Sharing
	// HadPassword says that a password was typed before the form was refused. The page does not send it back.
	HadPassword bool `form:"had_password"`
}

// ListedLink is a link and its whole address.
type ListedLink struct {
	report.Link
	URL string
}

// frameHTML is the line that shows the link in another site's page.
func (l ListedLink) frameHTML() string {
	return `<iframe src="` + html.EscapeString(l.URL) + `" title="` + html.EscapeString(cmp.Or(l.FrozenTitle, l.Title)) + `" width="100%" height="400"></iframe>`
}

// SubjectParams names a subject in the URL of paths.Share. The zero Subject has none.
func SubjectParams(subject report.Subject) url.Values {
	if subject == (report.Subject{}) {
		return nil
	}
	return url.Values{"kind": {string(subject.Kind)}, "id": {subject.ID}}
}

// ReportSubject is a report as what a link shows.
func ReportSubject(id string) report.Subject { return report.Subject{Kind: report.ReportKind, ID: id} }

// DashboardSubject is a dashboard as what a link shows.
func DashboardSubject(id string) report.Subject {
	return report.Subject{Kind: report.DashboardKind, ID: id}
}

var lifetimes = []ui.Option{
	{Value: "", Label: message.Sense("a link expires", "Never")},
	{Value: "1d", Label: message.Sense("a link expires", "After a day")},
	{Value: "7d", Label: message.Sense("a link expires", "After 7 days")},
	{Value: "30d", Label: message.Sense("a link expires", "After 30 days")},
	{Value: "90d", Label: message.Sense("a link expires", "After 90 days")},
	{Value: "365d", Label: message.Sense("a link expires", "After a year")},
}

func (p *SharePage) subjectURL() string {
	if p.Subject.Kind == report.DashboardKind {
		return p.To(paths.Dashboard(p.Subject.ID), nil)
	}
	return p.To(paths.Report(p.Subject.ID), nil)
}

// lifetimeWords says who made a link, and how long it lasts.
func (p *SharePage) lifetimeWords(link report.Link) message.Message {
	made := message.New("Made %s.", LocalTime(p.Frame, link.Created))
	if link.Author != "" {
		made = message.New("Made %s by %s.", LocalTime(p.Frame, link.Created), account.Who(link.Author))
	}
	if link.Expires == nil {
		return message.Paragraph(made, message.Sense("link", "It does not expire."))
	}
	return message.Paragraph(made, message.Sense("link", "It expires %s.", LocalTime(p.Frame, *link.Expires)))
}

func shareURL(l layout.Links, kind report.Kind, id string) string {
	return l.To(paths.Share, SubjectParams(report.Subject{Kind: kind, ID: id}))
}
