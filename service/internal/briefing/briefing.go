// Package briefing makes a letter of the answers of a report or a dashboard. Its readers have no login, so like a share
// link's visitors they get the questions as typed and their totals, but not an answer's notes or the cause of a failure.
// They do get the annotations on the days of its charts.
package briefing

import (
	"context"
	"slices"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/internal/analysis"
	"rollcall/service/period"
	"rollcall/service/report"
)

// Briefing is the answers of a report or a dashboard at one time, in no language yet.
type Briefing struct {
	subject report.Subject
	title   string
	// at is in the store's zone.
	at          time.Time
	answers     []answer
	annotations []report.Annotation
}

// answer has a result and its lead, or else a failure.
type answer struct {
	report  report.Report
	result  service.Result
	lead    analysis.Lead
	failure error
}

func (a answer) hasChartOverTime() bool {
	return slices.ContainsFunc(a.lead.Charts, analysis.Chart.OverTime)
}

// Ask answers a report, or each report of a dashboard, as it was meant on a day. It fails only if the subject cannot be read.
func Ask(ctx context.Context, svc *service.Service, reports *report.Reports, subject report.Subject, at time.Time, day period.Day) (*Briefing, error) {
	title, saved, err := read(ctx, reports, subject)
	if err != nil {
		return nil, err
	}
	zone, _, err := svc.Timezone(ctx)
	if err != nil {
		return nil, err
	}
	b := &Briefing{subject: subject, title: title, at: at.In(zone)}
	for _, one := range saved { // one at a time, since each uses every processor
		a := answer{report: one}
		a.result, a.lead, a.failure = analysis.Brief(ctx, day, func(ctx context.Context) (service.Result, error) {
			request, err := one.Request()
			if err != nil {
				return nil, err
			}
			return svc.Run(ctx, request)
		})
		b.answers = append(b.answers, a)
	}
	if slices.ContainsFunc(b.answers, answer.hasChartOverTime) {
		list, _ := reports.Annotations(ctx, report.AnnotationRange{}) // the numbers are worth sending without them
		b.annotations = list.Annotations
	}
	return b, nil
}

func read(ctx context.Context, reports *report.Reports, subject report.Subject) (title string, saved []report.Report, err error) {
	switch subject.Kind {
	case report.ReportKind:
		one, err := reports.Get(ctx, subject.ID)
		return one.Title, []report.Report{one}, err
	case report.DashboardKind:
		dashboard, all, err := reports.Dashboard(ctx, subject.ID)
		return dashboard.Title, all, err
	}
	return "", nil, fault.Invalid("kind", "a message shows a report or a dashboard, not %.20q", subject.Kind)
}

// Title is that of the report or the dashboard.
func (b *Briefing) Title() string { return b.title }

// Passing is the first failure of a report that may pass, as when Redis is away or the question was throttled.
func (b *Briefing) Passing() error {
	for _, a := range b.answers {
		if fault.Passing(a.failure) {
			return a.failure
		}
	}
	return nil
}
