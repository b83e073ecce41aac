package starter

import (
	"cmp"
	"fmt"
	"slices"

	"rollcall/internal/dates"
	"rollcall/internal/likely"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/report"
)

// Tile is a report on a dashboard, in no language yet.
type Tile struct {
	Title, Description message.Message
	Analysis           string
	Request            service.Request
	Wide               bool
	Schedule           *report.Schedule
}

// Worded puts tiles in a language, for saving.
func Worded(tiles []Tile, language message.Translator) []report.NewTile {
	worded := make([]report.NewTile, len(tiles))
	for i, t := range tiles {
		worded[i] = report.NewTile{Wide: t.Wide, Definition: report.Definition{
			Heading:  report.Heading{Title: t.Title.In(language), Description: t.Description.In(language)},
			Analysis: t.Analysis, Params: service.Params(t.Request).Encode(), Schedule: t.Schedule,
		}}
	}
	return worded
}

// Heading is the dashboard's, in a language. Its title is numbered if one of some others has it.
func (p *Plan) Heading(language message.Translator, others []report.Dashboard) report.Heading {
	plain := message.New("Morning report").In(language)
	title := plain
	for n := 2; slices.ContainsFunc(others, func(d report.Dashboard) bool { return d.Title == title }); n++ {
		title = fmt.Sprintf("%s %d", plain, n)
	}
	description := message.New("Yesterday's numbers, and how they have been going.")
	if p.fixed() {
		description = p.Caveat()
	}
	return report.Heading{Title: title, Description: description.In(language)}
}

// Caveat says why some numbers may not be yesterday's. It is zero if they all follow by themselves.
func (p *Plan) Caveat() message.Message {
	switch users := p.users(); {
	case users.ended:
		return message.New("The data ends on %s, so that is the day shown.", dates.Day(users.last))
	case p.paying.ended:
		return message.New("The data of %q ends on %s, so its reports show that day.", p.paying.label(), dates.Day(p.paying.last))
	case users.begunToday:
		return message.New("The data begins today, so yesterday's numbers are 0 until tomorrow.")
	case users.imported || p.paying.imported:
		return message.New("Import each day's file to keep it current, or connect a source that sends by itself.")
	}
	return message.Message{}
}

// users is the event whose users lead the dashboard.
func (p *Plan) users() event { return cmp.Or(p.active, p.signUp) }

// label is the event's name, short enough for a title.
func (e event) label() string { return clip(e.name) }

func clip(name string) string { return fmt.Sprintf("%.20s", name) }

// Tiles is the last day's numbers, the trends behind them, retention and a split, as far as the data has them. They stand in pairs.
func (p *Plan) Tiles() []Tile {
	var tiles []Tile
	for _, group := range [][]Tile{slices.Concat(p.payingNumbers(), p.userNumbers()), p.trends(), slices.Concat(p.retention(), p.split())} {
		if tiles = append(tiles, group...); len(group)%2 == 1 {
			tiles[len(tiles)-1].Wide = true
		}
	}
	return tiles
}

func number(title, description message.Message, metric string, of event) Tile {
	return Tile{Title: title, Description: description, Analysis: "metric", Request: &service.MetricRequest{Metric: metric, Scope: of.day()}}
}

func usersOf(q string) string { return "users(" + q + ")" }

func (p *Plan) sum() string {
	return query.Measure{X: p.paid(), Amount: p.amount}.String()
}

// onlyPayers says that nothing is known of those who do not pay.
func (p *Plan) onlyPayers() bool {
	return p.HasRevenue() && p.active.name == p.paying.name || likely.Purchase.MatchString(p.active.name)
}

var (
	newUsers    = message.Sense("starter report", "New users")
	payingUsers = message.Sense("starter report", "Paying users")
)

func (p *Plan) usersTitle() message.Message {
	switch {
	case !p.active.exists():
		return newUsers
	case p.onlyPayers():
		return payingUsers
	}
	return message.Sense("starter report", "Active users")
}

func (p *Plan) amountTitle() message.Message {
	if p.HasRevenue() {
		return message.Sense("starter report", "Revenue")
	}
	return message.Sense("starter report", "Total %s", clip(p.amount))
}

func whoDid(e event) message.Message { return message.New("Users who did %q.", e.label()) }

// newcomers is the query of the new users, and what that means.
func (p *Plan) newcomers() (string, message.Message) {
	if p.signUp.exists() {
		return p.signUp.query, whoDid(p.signUp)
	}
	return "first(" + p.active.query + ")", message.New("Users who did %q for the first time in the data.", p.active.label())
}

// hasHistory says that there is, or will be, more than one day to tell new users from old.
func (e event) hasHistory() bool { return e.exists() && (!e.ended || e.first < e.last) }

func (p *Plan) userNumbers() (tiles []Tile) {
	if p.active.exists() {
		tiles = append(tiles, number(p.usersTitle(), whoDid(p.active), usersOf(p.active.query), p.active))
	}
	if p.signUp.exists() || p.active.hasHistory() {
		newcomers, meaning := p.newcomers()
		tiles = append(tiles, number(newUsers, meaning, usersOf(newcomers), p.users()))
	}
	return tiles
}

// payingNumbers shares the amount among the active users if they are known for its day, and otherwise among its own.
// Those who paid count as active, or a rate could pass 100%.
func (p *Plan) payingNumbers() (tiles []Tile) {
	if !p.paying.exists() {
		return nil
	}
	payers := usersOf(p.paying.query)
	among, meaning := payers, message.New("For each user who did %q.", p.paying.label())
	if p.active.exists() && p.active != p.paying && p.active.lastDay() == p.paying.lastDay() {
		among, meaning = usersOf(p.active.query+" or "+p.paying.query), message.New("For each user who did %q or %q.", p.active.label(), p.paying.label())
	}
	if p.amount != "" {
		tiles = append(tiles,
			number(p.amountTitle(), p.amountMeaning(), p.sum(), p.paying),
			number(message.Sense("starter report", "%s per user", p.amountTitle()), meaning, p.sum()+" / "+among, p.paying))
	}
	if among != payers && p.pays() && !p.onlyPayers() {
		tiles = append(tiles,
			number(payingUsers, whoDid(p.paying), payers, p.paying),
			number(message.Sense("starter report", "Pay rate"), message.New("Paying users, as a share of those who were active or paid."), payers+" / "+among, p.paying))
	}
	return tiles
}

func (p *Plan) amountMeaning() message.Message {
	if len(p.unpaid.Values) > 0 {
		return message.New("The sum of %q in %q, without those that were cancelled or not paid.", clip(p.amount), p.paying.label())
	}
	return message.New("The sum of %q in %q.", clip(p.amount), p.paying.label())
}

// The days of a trend, and those on which the daily and the weekly cohorts begin.
const (
	trendDays        = 30
	dailyCohortDays  = 14
	weeklyCohortDays = 56
)

func (p *Plan) trends() (tiles []Tile) {
	add := func(of event, title message.Message, request service.TrendRequest) {
		if of.hasHistory() {
			request.Scope = of.days(trendDays)
			tiles = append(tiles, Tile{Title: message.Sense("starter report", "%s by day", title), Analysis: "trend", Request: &request})
		}
	}
	if p.amount != "" {
		add(p.paying, p.amountTitle(), service.TrendRequest{Metrics: []string{p.sum()}})
	}
	add(p.users(), p.usersTitle(), service.TrendRequest{Queries: []string{p.users().query}})
	return tiles
}

// retention goes by the week for purchases with enough history, since few people buy every day.
func (p *Plan) retention() []Tile {
	if !p.active.hasHistory() {
		return nil
	}
	request := &service.RetentionRequest{Return: p.active.query, Periods: "7", Scope: p.active.days(dailyCohortDays)}
	if request.Start, _ = p.newcomers(); p.onlyPayers() && p.active.last-p.active.first >= weeklyCohortDays/2 {
		request.Unit, request.Periods, request.Scope = string(period.Weekly), "4", p.active.days(weeklyCohortDays)
	}
	return []Tile{{
		Title: message.New("New users who come back"), Description: message.New("The share of them who do %q later on.", p.active.label()),
		Analysis: "retention", Request: request,
	}}
}

func (p *Plan) split() []Tile {
	if p.by == "" {
		return nil
	}
	of := p.splitEvent()
	title, request := p.usersTitle(), &service.BreakdownRequest{Query: of.query, By: []string{p.by}, Scope: of.day()}
	if p.amount != "" {
		title, request.Query, request.Metric = p.amountTitle(), "", p.sum()
	}
	return []Tile{{Title: message.Sense("starter report", "%s by %s", title, clip(bare(p.by))), Analysis: "breakdown", Request: request}}
}
