package service_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/delivery"
	"rollcall/service/intake"
	"rollcall/service/report"
)

// answers is JSON by question. A question is an analysis as its URL ends, or the name of a list of records.
type answers map[string]json.RawMessage

// notInBackups are the lists that a restored store begins without.
var notInBackups = []string{"set aside", "fields"}

// answer asks the analyses among some questions, and reads every list of records. It writes nothing.
func (f *fixture) answer(questions []string) answers {
	f.t.Helper()
	all := f.readRecords()
	for _, question := range questions {
		name, query, isAnalysis := strings.Cut(question, "?")
		if !isAnalysis {
			continue
		}
		params, err := url.ParseQuery(query)
		f.must(err)
		analyses := service.Analyses()
		request := analyses[slices.IndexFunc(analyses, func(a service.Analysis) bool { return a.Name == name })].New()
		f.must(service.Bind(request, params))
		all[question] = f.asJSON(f.Run(f.t.Context(), request))
	}
	return all
}

func (f *fixture) asJSON(value any, err error) json.RawMessage {
	f.t.Helper()
	f.must(err)
	text, err := json.Marshal(value)
	f.must(err)
	return text
}

func (f *fixture) readRecords() answers {
	ctx, accounts, reports, in := f.t.Context(), account.New(f.Service), report.New(f.Service), intake.New(f.Service)
	deliveries := delivery.New(f.Service, reports, delivery.Config{})
	all := answers{
		"audiences":     f.asJSON(f.Audiences(ctx)),
		"formulas":      f.asJSON(f.Formulas(ctx)),
		"attachments":   f.asJSON(f.Attachments(ctx)),
		"campaign":      f.asJSON(f.CampaignOf(ctx, "winback:holdout-20")),
		"people":        f.asJSON(accounts.People(ctx)),
		"tokens":        f.asJSON(accounts.Tokens(ctx)),
		"activities":    f.asJSON(accounts.Activities(ctx, 0, 100)),
		"dashboards":    f.asJSON(reports.Dashboards(ctx)),
		"home page":     f.asJSON(reports.HomePage(ctx)),
		"annotations":   f.asJSON(reports.Annotations(ctx, report.AnnotationRange{})),
		"failures":      f.asJSON(reports.Failures(ctx)),
		"channels":      f.asJSON(deliveries.Channels(ctx)),
		"subscriptions": f.asJSON(deliveries.Subscriptions(ctx)),
		"outbox":        f.asJSON(deliveries.Outbox(ctx)),
		"feeds":         f.asJSON(in.Feeds(ctx)),
		"set aside":     f.asJSON(in.Aside(ctx)),
		"fields":        f.asJSON(in.SeenFields(ctx)),
	}
	alerts, err := deliveries.Alerts(ctx)
	all["alerts"] = f.asJSON(alerts, err)
	for _, alert := range alerts {
		all["history of the alert "+alert.Title] = f.asJSON(deliveries.AlertHistory(ctx, alert.ID))
	}
	saved, err := reports.Search(ctx, "")
	all["reports"] = f.asJSON(saved, err)
	for _, r := range saved {
		all["runs of "+r.Title] = f.asJSON(reports.History(ctx, r.ID))
		all["the run of "+r.Title] = f.asJSON(reports.RunAnswer(ctx, r.ID, f.now.Unix()))
		links, err := reports.Links(ctx, report.Subject{Kind: report.ReportKind, ID: r.ID})
		all["links of "+r.Title] = f.asJSON(links, err)
		for _, link := range links {
			pass, err := reports.Unlock(ctx, "here", link.Token, specimenPassword)
			f.must(err)
			all["the link "+link.ID] = f.asJSON(reports.Open(ctx, link.Token, pass))
		}
	}
	return all
}

// expectAnswers wants every field that was frozen to have its old value. New fields and other notes are welcome.
func (f *fixture) expectAnswers(frozen, got answers) {
	f.t.Helper()
	mayDiffer := cmp.FilterPath(func(path cmp.Path) bool {
		field, isField := path.Last().(cmp.MapIndex)
		was, _ := path.Last().Values()
		return isField && (!was.IsValid() || field.Key().String() == "notes")
	}, cmp.Ignore())
	for question, answer := range frozen {
		if diff := cmp.Diff(f.decodeExactly(answer), f.decodeExactly(got[question]), mayDiffer); diff != "" {
			f.t.Errorf("%s, as it was frozen (-) and now (+):\n%s", question, diff)
		}
	}
}

// decodeExactly keeps every digit of a number.
func (f *fixture) decodeExactly(text json.RawMessage) (value any) {
	f.t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	f.must(decoder.Decode(&value))
	return value
}
