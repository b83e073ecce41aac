package report

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/internal/admin"
	"rollcall/service/message"
	"rollcall/service/query"
)

// Dependents is all that is saved and depends on a name: by naming it, by naming an audience or a formula that depends on it,
// or by naming a family of which it is the only member. Frozen answers depend on nothing.
type Dependents struct {
	Name      string            `json:"name"`
	Audiences []string          `json:"audiences"`
	Reports   []DependentReport `json:"reports"`
	// Dashboards is those that hold any of the reports.
	Dashboards []DependentDashboard `json:"dashboards"`
	// Links is the live links to any of the reports and dashboards.
	Links    []DependentLink `json:"links"`
	Formulas []string        `json:"formulas,omitempty"`
	// Alerts and Subscriptions are found only by Reports that delivery.New has been given. The subscriptions include
	// those to any of the reports and dashboards.
	Alerts        []DependentAlert        `json:"alerts,omitempty"`
	Subscriptions []DependentSubscription `json:"subscriptions,omitempty"`
}

// DependentReport is a report among Dependents.
type DependentReport struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	Scheduled bool   `json:"scheduled"`
}

// DependentDashboard is a dashboard among Dependents.
type DependentDashboard struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// DependentLink is a link among Dependents. It has nothing that opens the link.
type DependentLink struct {
	ID      string  `json:"id"`
	Subject Subject `json:"subject"`
	// Title is the subject's.
	Title  string `json:"title"`
	Author string `json:"author"`
}

// Dependents finds what depends on an event, a tag, a dimension, an audience or a formula.
func (r *Reports) Dependents(ctx context.Context, name string) (Dependents, error) {
	usage, err := admin.UsageOf(ctx, r.home.Store, name)
	if err != nil {
		return Dependents{}, err
	}
	return r.dependents(ctx, name, usage)
}

// DependentsOfAttachment finds what depends on any name that an attachment gives.
func (r *Reports) DependentsOfAttachment(ctx context.Context, name string) (Dependents, error) {
	name = strings.TrimSpace(name)
	usage, err := admin.UsageOfAttachment(ctx, r.home.Store, name)
	if err != nil {
		return Dependents{}, err
	}
	return r.dependents(ctx, name, usage)
}

// DependentsOfSaving finds what saving an audience would change. That is nothing if it is new, or keeps its query.
func (r *Reports) DependentsOfSaving(ctx context.Context, audience service.Audience) (Dependents, error) {
	return r.dependentsOfSaving(ctx, audience.Name, audience)
}

// DependentsOfSavingFormula is DependentsOfSaving for a formula.
func (r *Reports) DependentsOfSavingFormula(ctx context.Context, formula service.Formula) (Dependents, error) {
	return r.dependentsOfSaving(ctx, formula.Name, formula)
}

func (r *Reports) dependentsOfSaving(ctx context.Context, name string, what admin.Definable) (Dependents, error) {
	if redefines, err := admin.Redefines(ctx, r.home.Store, what); err != nil || !redefines {
		return Dependents{}, err
	}
	return r.Dependents(ctx, strings.TrimSpace(name))
}

func (r *Reports) dependents(ctx context.Context, name string, usage *admin.Usage) (Dependents, error) {
	found := Dependents{
		Name: name, Audiences: usage.Audiences, Formulas: usage.Formulas,
		Reports: []DependentReport{}, Dashboards: []DependentDashboard{}, Links: []DependentLink{},
	}
	reports, err := r.reports.All(ctx)
	if err != nil {
		return Dependents{}, err
	}
	titles := map[Subject]string{}
	for _, report := range reports {
		if report.uses(usage) {
			found.Reports = append(found.Reports, DependentReport{report.ID, report.Title, report.Schedule != nil})
			titles[Subject{ReportKind, report.ID}] = report.Title
		}
	}
	if len(found.Reports) == 0 {
		err := r.addFollowers(ctx, &found, usage, titles)
		return found, err
	}
	slices.SortFunc(found.Reports, func(a, b DependentReport) int { return cmp.Or(cmp.Compare(a.Title, b.Title), cmp.Compare(a.ID, b.ID)) })

	dashboards, err := r.Dashboards(ctx)
	if err != nil {
		return Dependents{}, err
	}
	for _, dashboard := range dashboards {
		if slices.ContainsFunc(dashboard.Tiles, func(tile Tile) bool { return titles[Subject{ReportKind, tile.Report}] != "" }) {
			found.Dashboards = append(found.Dashboards, DependentDashboard{dashboard.ID, dashboard.Title})
			titles[Subject{DashboardKind, dashboard.ID}] = dashboard.Title
		}
	}
	if err := r.addFollowers(ctx, &found, usage, titles); err != nil {
		return Dependents{}, err
	}
	links, err := r.Links(ctx, Subject{})
	for _, link := range links {
		if title := titles[link.Subject]; title != "" && !link.Frozen {
			found.Links = append(found.Links, DependentLink{link.ID, link.Subject, title, link.Author})
		}
	}
	return found, err
}

func (d Definition) uses(usage *admin.Usage) bool {
	params, _ := url.ParseQuery(d.Params) // check encoded them
	for _, by := range params["by"] {
		// One value can hold two dimensions, with a comma between them.
		for _, dimension := range append(strings.FieldsFunc(by, func(r rune) bool { return r == ',' || r == '，' }), by) {
			if usage.InName(strings.TrimSpace(dimension)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(wording.QueryParams, func(param string) bool { return slices.ContainsFunc(params[param], usage.InQuery) }) ||
		slices.ContainsFunc(wording.MetricParams, func(param string) bool { return slices.ContainsFunc(params[param], usage.InMetric) })
}

// None reports whether nothing depends on the name.
func (d Dependents) None() bool {
	return len(d.Audiences)+len(d.Formulas)+len(d.Reports)+len(d.Alerts)+len(d.Subscriptions) == 0
}

// Summary counts what a change to the name affects, in one sentence. It says nothing if there is nothing.
func (d Dependents) Summary() message.Message {
	var counts []message.Message
	add := func(n int, count message.Message) {
		if n > 0 {
			counts = append(counts, count)
		}
	}
	add(len(d.Audiences), message.Count(len(d.Audiences), "saved audience"))
	add(len(d.Formulas), message.Count(len(d.Formulas), "saved formula"))
	add(len(d.Reports), message.Count(len(d.Reports), "report"))
	add(len(d.Dashboards), message.Count(len(d.Dashboards), "dashboard"))
	add(len(d.Links), message.Count(len(d.Links), "live public link"))
	add(len(d.Alerts), message.Count(len(d.Alerts), "alert"))
	add(len(d.Subscriptions), message.Count(len(d.Subscriptions), "subscription"))
	if counts == nil {
		return message.Message{}
	}
	return message.New("This affects what depends on %s: %s.", query.Quote(d.Name), message.And(counts))
}

// Notes is Summary and then a sentence that names each of them, for those who cannot follow a link.
func (d Dependents) Notes() []message.Message {
	if d.None() {
		return nil
	}
	notes, name := []message.Message{d.Summary()}, query.Quote(d.Name)
	for _, audience := range d.Audiences {
		notes = append(notes, message.New("The saved audience %s depends on %s.", query.Quote(audience), name))
	}
	for _, formula := range d.Formulas {
		notes = append(notes, message.New("The saved formula %s depends on %s.", query.Quote(formula), name))
	}
	for _, report := range d.Reports {
		if report.Scheduled {
			notes = append(notes, message.New("The scheduled report %q (%s) depends on %s.", report.Title, report.ID, name))
		} else {
			notes = append(notes, message.New("The report %q (%s) depends on %s.", report.Title, report.ID, name))
		}
	}
	for _, dashboard := range d.Dashboards {
		notes = append(notes, message.New("The dashboard %q (%s) depends on %s.", dashboard.Title, dashboard.ID, name))
	}
	for _, link := range d.Links {
		notes = append(notes, message.New("The live public link %s, which shows %q, depends on %s.", link.ID, link.Title, name))
	}
	for _, alert := range d.Alerts {
		notes = append(notes, message.New("The alert %q (%s) depends on %s.", alert.Title, alert.ID, name))
	}
	for _, subscription := range d.Subscriptions {
		notes = append(notes, message.New("The subscription to %.200q (%s) depends on %s.", subscription.Title, subscription.ID, name))
	}
	return notes
}
