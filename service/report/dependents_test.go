package report_test

import (
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"

	"rollcall/internal/redisproc/redistest"
	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/report"
)

func (m *team) define(name, query string) {
	m.t.Helper()
	must(m.t, m.service.SaveAudience(m.t.Context(), service.Audience{Name: name, Query: query}))
}

func (m *team) ask(title, analysis, params string) report.Report {
	m.t.Helper()
	return m.save(report.Definition{Heading: report.Heading{Title: title}, Analysis: analysis, Params: params})
}

func (m *team) record(events ...string) {
	m.t.Helper()
	for _, event := range events {
		_, err := m.service.Record(m.t.Context(), service.Event{Event: event, User: "1", Amounts: &service.Amounts{"revenue": {}}})
		must(m.t, err)
	}
}

// listed is the dependents by their names and titles, with a bar between one kind and the next.
func listed(d report.Dependents, err error) string {
	if err != nil {
		return err.Error()
	}
	words := append(slices.Clone(d.Audiences), "|")
	for _, r := range d.Reports {
		words = append(words, r.Title)
	}
	words = append(words, "|")
	for _, dashboard := range d.Dashboards {
		words = append(words, dashboard.Title)
	}
	words = append(words, "|")
	for _, link := range d.Links {
		words = append(words, link.Title)
	}
	return strings.Join(words, " ")
}

func TestDependentsOfEveryKindOfName(t *testing.T) {
	t.Parallel()
	m, ctx := newTeam(t, redistest.Single(t)), t.Context()
	m.record("page:a", "page:b", "unused")
	must(t, m.service.UpdateUsers(ctx, service.UserUpdate{User: "1", Dimensions: map[string]*string{"city": new("signin"), "plan": new("free")}}))
	m.define("active", "signin")
	m.define("local", "active and has(city)")
	m.define("readers", "page:*")
	deep := m.ask("Deep", "count", "q=all&where=local")
	m.ask("Cross", "breakdown", "q=all&by=plan,city")
	m.ask("Value", "count", "q=city+%3D+signin")
	m.ask("Pages", "trend", "q=page:*")
	m.ask("Readers", "count", "q=readers")
	board, err := m.CreateDashboard(ctx, "ada", report.Layout{Heading: report.Heading{Title: "Board"}, Tiles: []report.Tile{{Report: deep.ID}}})
	must(t, err)
	_, err = m.Share(ctx, "ada", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{})
	must(t, err)
	m.share(deep.ID, report.Sharing{Frozen: true})

	for name, want := range map[string]string{
		"signin": "active local | Deep | Board | Board",
		"active": "local | Deep | Board | Board",
		"city":   "local | Cross Deep Value | Board | Board",
		"plan":   "| Cross | |",
		"page:a": "| | |",
		"unused": "| | |",
	} {
		expect(t, name, listed(m.Dependents(ctx, name)), want)
	}
	must(t, m.service.Delete(ctx, "page:a"))
	expect(t, "a family's last name", listed(m.Dependents(ctx, "page:b")), "readers | Pages Readers | |")

	expect(t, "a new description", listed(m.DependentsOfSaving(ctx, service.Audience{Name: "readers", Query: " page:* ", Description: "Read"})), "| | |")
	expect(t, "a new query", listed(m.DependentsOfSaving(ctx, service.Audience{Name: "readers", Query: "signin"})), "| Readers | |")
}

func TestDependentsOfAnAttachedFamily(t *testing.T) {
	t.Parallel()
	m, ctx := newTeam(t, redistest.Single(t)), t.Context()
	must(t, m.redis.Client.SetBit(ctx, "app:like:2026-12-24", 1, 1).Err())
	_, err := m.service.Attach(ctx, service.Attachment{Name: "did", Pattern: "app:<name>:<yyyy-MM-dd>"})
	must(t, err)
	m.record("download")
	m.ask("Member", "count", "q=did:like")
	m.ask("Family", "count", "q=did:*")
	m.ask("Wider", "count", "q=d*")
	expect(t, "the attachment", listed(m.DependentsOfAttachment(ctx, "did")), "| Family Member | |")
	expect(t, "a name beside it", listed(m.Dependents(ctx, "download")), "| | |")
}

// A parameter takes a query if it refuses an unknown name as a query does.
func TestEveryQueryOfEveryAnalysisIsFoundAndRenamed(t *testing.T) {
	t.Parallel()
	m, ctx := newTeam(t, redistest.Single(t)), t.Context()
	m.record("register", "order", "read", "view", "cart")
	_, err := m.service.ChangeTag(ctx, service.TagChange{Tag: "vip", Add: []service.UserID{"1"}})
	must(t, err)
	must(t, m.service.UpdateUsers(ctx, service.UserUpdate{User: "1", Dimensions: map[string]*string{"city": new("北京")}}))
	_, err = m.service.Record(ctx, service.Event{Event: "order", User: "1", Amounts: &service.Amounts{"revenue": amount.Whole(5)}})
	must(t, err)
	m.define("old", "signin")
	var saved []report.Report
	for _, analysis := range service.Analyses() {
		if !analysis.Totals {
			continue
		}
		before := len(saved)
		for _, param := range paramsOf(analysis) {
			with := func(value string) string {
				params := service.Params(analysis.Sample())
				params[param] = append([]string{value}, params[param][min(1, len(params[param])):]...)
				return params.Encode()
			}
			failure := m.Answer(ctx, report.Report{Definition: report.Definition{Analysis: analysis.Name, Params: with("nobody")}}).Failure
			if failure != nil && strings.Contains(failure.Message, "no event, tag or audience named nobody") {
				saved = append(saved, m.ask(analysis.Name+" "+param, analysis.Name, with("old")))
			}
		}
		if len(saved) == before {
			t.Errorf("%s takes no query", analysis.Name)
		}
	}
	found, err := m.Dependents(ctx, "old")
	must(t, err)
	expect(t, "reports found", len(found.Reports), len(saved))
	must(t, m.RenameAudience(ctx, "bo", "old", "new name"))
	for _, r := range saved {
		renamed, err := m.Get(ctx, r.ID)
		must(t, err)
		expect(t, r.Title, renamed.Params, strings.Replace(r.Params, "=old", "="+url.QueryEscape(`"new name"`), 1))
	}
}

func paramsOf(analysis service.Analysis) (params []string) {
	for _, field := range reflect.VisibleFields(reflect.TypeOf(analysis.New()).Elem()) {
		if name, _, _ := strings.Cut(field.Tag.Get("form"), ","); name != "" {
			params = append(params, name)
		}
	}
	return params
}
