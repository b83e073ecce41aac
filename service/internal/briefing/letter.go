package briefing

import (
	"net/url"
	"strings"

	"rollcall/internal/dates"
	"rollcall/internal/wording"
	"rollcall/locale"
	"rollcall/service/internal/letter"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/report"
)

// The most characters of one value of a question, such as a query, and of a figure's label.
const (
	longestValue = 120
	longestLabel = 60
)

// mostValues is how many queries, metrics or steps a question states.
const mostValues = 10

// writer words answers in one language.
type writer struct {
	*locale.Language
	// site is the server's base URL, or empty.
	site string
}

// Letter words the briefing. site is the server's base URL, or empty for no links.
func (b *Briefing) Letter(language *locale.Language, site string) letter.Letter {
	w := writer{language, strings.TrimSuffix(site, "/")}
	l := letter.Letter{
		Type: letter.Dashboard, Lang: language.Tag.String(), Time: b.at, Title: b.title,
		Subtitle: w.Say(message.New("%s · %s", dates.Minute(b.at), message.Zone(b.at.Location().String()))),
		Link:     w.link(message.New("Open the dashboard"), "/dashboards/"+b.subject.ID),
	}
	room, unlisted := maxCSVBytes, b.annotations
	for i, a := range b.answers {
		s := w.section(a)
		if a.failure == nil {
			w.attach(&s, a, i+1, &room)
			s.Annotations, unlisted = w.annotations(unlisted, a.lead.Charts)
		}
		l.Sections = append(l.Sections, s)
	}
	switch {
	case b.subject.Kind == report.ReportKind:
		only := &l.Sections[0]
		l.Type, l.Link, only.Title, only.Link = letter.Report, only.Link, "", letter.Link{}
	case len(l.Sections) == 0:
		l.Sections = []letter.Section{{Note: w.Say(message.New("This dashboard has no reports."))}}
	}
	return l
}

func (w writer) link(label message.Message, path string) letter.Link {
	if w.site == "" {
		return letter.Link{}
	}
	return letter.Link{Label: w.Say(label), URL: w.site + path}
}

func (w writer) section(a answer) letter.Section {
	s := letter.Section{
		Title: a.report.Title, Report: a.report.ID, Analysis: a.report.Analysis,
		Link: w.link(message.New("Open the report"), "/reports/"+a.report.ID),
	}
	params, _ := url.ParseQuery(a.report.Params) // they were checked when it was saved
	terms := wording.Terms(params)
	if a.failure != nil {
		s.Question, s.Note = w.question(terms), w.Say(message.New("This report could not be answered."))
		return s
	}
	o := a.result.Summary()
	stated := period.Range{From: o.From, To: o.To}
	s.Question = w.question(append(terms, wording.Dates(stated, o.Counted, o.Compared.Range(), o.ValuesOn)...))
	if len(o.Counted) > 0 {
		stated = o.Counted[0]
	}
	s.Figures, s.Charts = w.figures(a.lead.Figures, stated), w.charts(a.lead.Charts)
	if len(a.lead.Figures) == 0 {
		s.Note = w.Say(message.Sentence(message.New("Nobody is known to match")))
	} else if a.lead.More == 0 {
		s.Note = w.Say(a.lead.Remark)
	} else if s.Note = w.Say(more(a.lead.More)); !a.lead.Remark.IsZero() {
		s.Note = w.Say(message.Paragraph(message.Sentence(more(a.lead.More)), a.lead.Remark))
	}
	return s
}

func more(n int) message.Message { return message.Sense("rows left out", "and %d more", n) }

// question states some terms in one line.
func (w writer) question(terms []wording.Term) string {
	var parts []string
	for _, term := range terms {
		var values []message.Message
		for _, value := range term.Values[:min(len(term.Values), mostValues)] {
			values = append(values, message.Text(shorten(w.Say(value), longestValue)))
		}
		if left := len(term.Values) - len(values); left > 0 {
			values = append(values, more(left))
		}
		if term.Param == "dates" { // which need no label
			parts = append(parts, w.Say(message.List(values)))
		} else {
			parts = append(parts, w.Say(message.New("%s: %s", term.Label, message.List(values))))
		}
	}
	return strings.Join(parts, " · ")
}

// shorten puts a text on one line of at most so many characters.
func shorten(text string, most int) string {
	all := []rune(strings.Join(strings.Fields(text), " "))
	if len(all) > most {
		all = append(all[:most-1], '…')
	}
	return string(all)
}
