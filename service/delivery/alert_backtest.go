package delivery

import (
	"context"
	"time"

	"rollcall/service"
	"rollcall/service/fault"
	"rollcall/service/period"
)

// backtestDays is how many finished days a backtest covers.
const backtestDays = 90

// Backtest is what a rule makes of the last 90 days, with their data as it is now.
type Backtest struct {
	Unit period.Unit        `json:"unit"`
	Form service.MetricForm `json:"form"`
	// Periods has every day or hour up to the one that the alert would judge now, oldest first, and so has Episodes.
	Periods  []Verdict `json:"periods"`
	Episodes []Episode `json:"episodes"`
}

// Episode is periods in a row in which a rule fires.
type Episode struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Periods int    `json:"periods"`
}

// Backtest judges the last 90 days by a rule, which needs no title or channels. It saves and sends nothing.
func (d *Deliveries) Backtest(ctx context.Context, rule Rule) (*Backtest, error) {
	if err := rule.tidyCondition(); err != nil {
		return nil, err
	} else if rule.Feed != "" {
		return nil, fault.Invalid("feed", "only an alert on a metric can be tried on earlier days")
	} else if rule.Redis != "" {
		return nil, fault.Invalid("redis", "only an alert on a metric can be tried on earlier days")
	}
	now, err := d.service.Now(ctx)
	if err != nil {
		return nil, err
	}
	return d.gauge(rule).backtest(ctx, period.DayOf(now)-backtestDays, now)
}

// backtest judges the periods from the start of a day to the latest, which is among them in any case.
func (g gauge) backtest(ctx context.Context, from period.Day, now time.Time) (*Backtest, error) {
	last, err := g.latest(ctx, now)
	if err != nil {
		return nil, err
	}
	b, firing := &Backtest{Unit: g.rule.Unit, Episodes: []Episode{}}, false
	for day := min(from, last.day); day <= last.day; day++ {
		for _, s := range spansOf(g.rule.Unit, day, last.end.Location()) {
			if s.end.After(last.end) {
				break
			}
			j, err := g.judge(ctx, s)
			if err != nil {
				return nil, err
			}
			if j.Status == Firing && !firing {
				b.Episodes = append(b.Episodes, Episode{From: s.label})
			}
			if firing = j.Status == Firing; firing {
				episode := &b.Episodes[len(b.Episodes)-1]
				episode.To, episode.Periods = s.label, episode.Periods+1
			}
			b.Periods = append(b.Periods, j.verdict())
		}
	}
	b.Form = g.days[last.day].Form
	return b, nil
}
