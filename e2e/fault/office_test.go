package fault_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"rollcall/service"
	"rollcall/service/account"
	"rollcall/service/report"
)

// questions reach more of the store than the samples of their analyses do, and are asked beside them.
var questions = map[string]string{
	"count":     "q=active[ever] and has(city) and not vip",
	"trend":     "q=signin&unit=hour&from=yesterday",
	"retention": "start=first(register)&return=signin&by=city",
	"narrowing": "q=signin[ever] and not vip",
	"overlap":   "q=signin&q=order&q=guest&from=2026-12",
	"breakdown": "q=active&by=city&from=2026-12",
	"funnel":    "step=signin&step=order",
	"lifecycle": "q=active",
	"members":   "q=guest or vip",
	"user":      "id=text7",
}

// ofTheServer is the analyses that measure Redis's memory, and so differ from one server to another.
var ofTheServer = map[string]bool{"memory": true, "calculator": true, "inventory": true}

var dailyCount = report.Definition{Heading: report.Heading{Title: "Sign-ins"}, Analysis: "count", Params: "q=signin&to=yesterday"}

// office is the secrets of a store that has some of everything.
type office struct {
	token string
	links []report.Link
}

func furnish(t *testing.T, svc *service.Service) office {
	t.Helper()
	ctx, reports, guests := t.Context(), report.New(svc), numbered("text", 40)
	must(t, svc.Generate(ctx, service.GenerateRequest{Users: 2000, Days: 10, Seed: 1, Amounts: true}, nil))
	signIn(t, svc, "2026-12-21", append(guests, "3000000")...)
	change := service.TagChange{Tag: "guest", Keep: "7d"}
	for _, guest := range guests {
		change.Add = append(change.Add, service.UserID(guest))
	}
	must(t, failure(svc.Once("guests").ChangeTag(ctx, change)))
	must(t, svc.SaveAudience(ctx, service.Audience{Name: "active", Query: "signin or order"}))
	must(t, svc.Erase(ctx, "7"))

	token, err := account.New(svc).AddToken(ctx, account.CommandLine, "app", account.Recorder)
	must(t, err)
	saved, err := reports.Create(ctx, "ada", dailyCount)
	must(t, err)
	board, err := reports.CreateDashboard(ctx, "ada", report.Layout{Heading: report.Heading{Title: "Daily"}, Tiles: []report.Tile{{Report: saved.ID}}})
	must(t, err)
	must(t, reports.SetHomePage(ctx, board.ID))
	live, err := reports.Share(ctx, "ada", report.Subject{Kind: report.DashboardKind, ID: board.ID}, report.Sharing{Expires: "30d"})
	must(t, err)
	frozen, err := reports.Share(ctx, "ada", report.Subject{Kind: report.ReportKind, ID: saved.ID}, report.Sharing{Frozen: true})
	must(t, err)
	signIn(t, svc, "2026-12-24", "3000001") // so that the frozen answer is not the live one
	return office{token, []report.Link{live, frozen}}
}

// view is all that people can see of a store, as JSON.
func (o office) view(t *testing.T, svc *service.Service) map[string]string {
	t.Helper()
	ctx, accounts, reports, view := t.Context(), account.New(svc), report.New(svc), map[string]string{}
	see := func(what string) func(any, error) {
		return func(value any, err error) {
			if err != nil {
				t.Fatalf("%s: %v", what, err)
			}
			text, err := json.MarshalIndent(value, "", " ")
			must(t, err)
			view[what] = string(text)
		}
	}
	for _, analysis := range service.Analyses() {
		if ofTheServer[analysis.Name] {
			continue
		}
		see("the sample of " + analysis.Name)(svc.Run(ctx, analysis.Sample()))
		if text, listed := questions[analysis.Name]; listed {
			params, err := url.ParseQuery(text)
			must(t, err)
			request := analysis.New()
			must(t, service.Bind(request, params))
			see(analysis.Name)(svc.Run(ctx, request))
		}
	}
	see("people")(accounts.People(ctx))
	see("tokens")(accounts.Tokens(ctx))
	see("bearer")(accounts.Bearer(ctx, o.token))
	see("cookie key")(accounts.CookieKey(ctx))
	see("activity")(accounts.Activities(ctx, 0, 100))
	see("reports")(reports.Search(ctx, ""))
	see("dashboards")(reports.Dashboards(ctx))
	see("home")(reports.HomePage(ctx))
	for _, link := range o.links {
		see("links of " + link.Title)(reports.Links(ctx, link.Subject))
		see("link to " + link.Title)(reports.Open(ctx, link.Token, ""))
	}
	return view
}
