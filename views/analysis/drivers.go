package analysis

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/views/chart"
	"rollcall/views/layout"
	"rollcall/views/ui"
)

// The most rows of a tile's chart, of a page's, and of the events that its table lists as left out.
const (
	driversInTile  = 5
	driversInChart = 12
	leftOutInTable = 20
)

// candidateMenu offers what can be tried as a driver.
var candidateMenu = Menu{
	key: "candidate", draws: service.SearchRequest{Kinds: eventMenu.draws.Kinds, Families: true},
	groups: func(o offer) []ui.Group {
		return append(eventMenu.groups(o), ui.Group{Label: message.Sense("heading of choices", "Families"), Options: ui.Options(familyQueries(o.prefixes))})
	},
}

var (
	withIt    = message.Sense("users", "Did it")
	withoutIt = message.Sense("users", "Did not")
)

// Suggest asks about the cohorts that Retention opens on.
func (p *driversPage) Suggest() {
	asked := &p.Asked
	if asked.Events = withoutBlanks(asked.Events); asked.Start == "" {
		cohorts := service.RetentionRequest{Return: asked.Return}
		suggestCohorts(&cohorts, p.Names.Of(service.EventKind))
		asked.Start, asked.Return = cohorts.Start, cohorts.Return
	}
	p.followData(&asked.Scope, anyOf(asked.Start, asked.Return), cmp.Or(period.Unit(asked.Unit), period.Daily), retentionCohorts)
}

func (p *driversPage) offset() ui.Field {
	usual := service.UsualDriversOffset(period.Unit(p.Asked.Unit))
	return p.Field("offset", message.Sense("drivers", "Measured period"), p.Asked.Offset, message.Text(strconv.Itoa(usual)))
}

// events is the fields of the chosen events, and the blank one that adds another.
func (p *driversPage) events() (chosen []ui.Field, next ui.Field) {
	chosen, blank := p.fields("event", message.New("Event"), p.Asked.Events), message.New("Add an event…")
	if len(chosen) == 0 {
		blank = message.New("each event")
	}
	next = p.Field("event", message.New("Add an event"), "", blank)
	next.Index = len(chosen)
	return chosen, next
}

// notes leaves out the one that stands with the answer, where a share link shows it too.
func (p *driversPage) notes() []message.Message {
	return slices.DeleteFunc(p.Result.NoteMessages(), message.New(service.DriversCauseNote).Equal)
}

// cohortDays is those on which the users who count started.
func cohortDays(r *service.DriversResult) period.Range {
	if len(r.Counted) > 0 {
		return r.Counted[0]
	}
	return period.Range{From: r.From, To: r.To}
}

func noCohortWords(r *service.DriversResult) message.Message {
	switch r.Cohort.Users.State {
	case service.Future:
		return message.New("It is too early to tell, since %s is not over or not imported yet for anyone who started in these days. Choose earlier ones.", wording.Offset(r.Unit, r.Offset))
	case service.Missing:
		return message.New("The data for these days has expired or is lost. Choose other days.")
	default:
		return message.New("Nobody started %s. Try other days or another event, or measure sooner after the start.", daysWords(cohortDays(r)))
	}
}

// driversWords gives the highest finding and the lowest, or says why there is none.
func driversWords(l layout.Links, r *service.DriversResult) message.Message {
	var (
		when, before  = wording.CameBack(r.Unit, string(service.ReturnOn), r.Offset, 0), wording.Offset(r.Unit, r.Offset)
		higher, lower = r.Findings(service.DriverHigher), r.Findings(service.DriverLower)
		rate          = func(of service.Retained) message.Message {
			return numberLink(l, of.Retained, ui.Strong(message.Text(ui.Rate(of.Rate))))
		}
		name      = func(d service.Driver) message.Message { return ui.Strong(message.Text(d.Event)) }
		sentences []message.Message
	)
	if len(higher) > 0 {
		d := higher[0]
		sentences = append(sentences, message.New("%s goes most with coming back: of the users who did it before their %s, %s came back %s, against %s of the rest.",
			name(d), before, rate(d.With), when, rate(d.Without)))
	}
	switch {
	case len(lower) > 0 && len(higher) > 0:
		sentences = append(sentences, message.New("%s goes most with leaving: %s against %s.", name(lower[0]), rate(lower[0].With), rate(lower[0].Without)))
	case len(lower) > 0:
		d := lower[0]
		sentences = append(sentences, message.New("%s goes most with leaving: of the users who did it before their %s, %s came back %s, against %s of the rest.",
			name(d), before, rate(d.With), when, rate(d.Without)))
	case len(higher) > 0:
	case slices.ContainsFunc(r.Drivers, func(d service.Driver) bool { return !d.IsReturn }):
		sentences = append(sentences, message.New("No other event makes a difference that chance could not explain."))
	default:
		sentences = append(sentences, message.New("No other event can be judged: each has too few users with or without it, or lacks some days."))
	}
	all := message.New("Of all the %s who started %s, %s came back %s.", usersLink(l, r.Cohort.Users), daysWords(cohortDays(r)), rate(r.Cohort), when)
	if len(higher)+len(lower) == 0 {
		return message.Paragraph(all, sentences[0])
	}
	return message.Paragraph(sentences...)
}

// windowOfDrivers says whom the table divides, and when an event counts.
func windowOfDrivers(r *service.DriversResult) message.Message {
	window := wording.Offset(r.Unit, 0)
	if r.Offset > 1 {
		window = wording.Offsets(r.Unit, 0, r.Offset-1)
	}
	return message.New("Users are divided by what they did in their %s.", window)
}

// driversChart draws only the findings, from the highest to the lowest. Of too many, it keeps the largest either way.
func driversChart(l layout.Links, r *service.DriversResult, most int) chart.Chart {
	found := slices.Concat(r.Findings(service.DriverHigher), r.Findings(service.DriverLower))
	slices.SortStableFunc(found, func(a, b service.Driver) int { return cmp.Compare(math.Abs(*b.Difference), math.Abs(*a.Difference)) })
	found = firstFew(found, most)
	slices.SortStableFunc(found, func(a, b service.Driver) int { return cmp.Compare(*b.Difference, *a.Difference) })
	c := chart.Chart{
		ID: l.UniqueID("drivers-chart"), Title: message.New("Retention with and without each event"), Scale: chart.Rates,
		Series: []chart.Series{{Name: withIt}, {Name: withoutIt, Grey: true}},
	}
	for _, d := range found {
		c.Slots = append(c.Slots, chart.Slot{Label: message.Text(d.Event), Tick: message.Sense("difference of percentages", "%s points", points(d.Difference))})
		for i, side := range []service.Retained{d.With, d.Without} {
			c.Series[i].Points = append(c.Series[i].Points, chart.Point{
				Value: side.Rate, Href: l.UsersURL(side.Retained), Text: message.Text(ui.Rate(side.Rate)),
				Detail: message.New("%s of %s came back", ui.Count(side.Retained.Count), ui.Users(side.Users.Count)),
			})
		}
	}
	return c
}

// points writes a difference of two rates in percentage points, with its sign.
func points(difference *float64) string {
	if difference != nil && math.Abs(*difference) < 0.0005 { // which Lift would give more places than its neighbours have
		return "0.0"
	}
	return strings.TrimSuffix(wording.Lift(difference), "%")
}

// driverRemark says why a row is no finding. It is zero for one that is.
func driverRemark(d service.Driver) message.Message {
	switch {
	case d.Verdict == service.DriverUnknown && d.With.Users.State == service.Future:
		return message.New("Not imported for all the days")
	case d.Verdict == service.DriverUnknown:
		return message.New("Some days have expired or are lost")
	case d.Verdict == service.DriverTooFew && *d.With.Users.Count <= *d.Without.Users.Count:
		return message.New("Too few did it")
	case d.Verdict == service.DriverTooFew:
		return message.New("Too few did not do it")
	case d.IsReturn:
		return message.New("The return itself, only sooner")
	case d.Verdict == service.DriverUnclear:
		return message.New("Could be chance")
	}
	return message.Message{}
}
