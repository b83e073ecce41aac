package analysis

import (
	"cmp"
	"context"
	"slices"

	"rollcall/internal/wording"
	"rollcall/service/internal/input"
	"rollcall/service/internal/stats"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/service/table"
)

// DriversRequest asks which events go with coming back. Without dates it takes the last cohorts that can be measured.
type DriversRequest struct {
	Start  string   `form:"start,omitempty" placeholder:"QUERY" help:"Who joins the cohort, such as register or 'first(signin)'."`
	Return string   `form:"return,omitempty" placeholder:"QUERY" help:"What counts as coming back. Default: start, without its first()."`
	Offset string   `form:"offset,omitempty" placeholder:"N" help:"The day, week or month after the start in which coming back is measured. Default: day 7, week 1 or month 1."`
	Unit   string   `form:"unit,omitempty" placeholder:"UNIT" help:"day (default), week or month."`
	Events []string `form:"event,omitempty" name:"event" sep:"none" placeholder:"QUERY" help:"An event or a query to try, or a family such as page:* for each of its events. Repeat it for more. Default: every event."`
	Scope
}

// DriversResult ranks events by how the retention of those who did them differs from that of the rest.
type DriversResult struct {
	// Start and Return are the queries that were used.
	Start  string      `json:"start"`
	Return string      `json:"return"`
	Unit   period.Unit `json:"unit"`
	Offset int         `json:"offset"`
	// Cohort has each user once, from their first period of Start. Its Users are future or missing if no period can be measured.
	Cohort Retained `json:"cohort"`
	// Drivers has the largest difference first, and the most negative last.
	Drivers []Driver `json:"drivers"`
	// LeftOut has the events that cannot be judged, in the order that they were tried.
	LeftOut []Driver `json:"left_out"`
	// Untried counts the store's events beyond the most that one question tries.
	Untried int `json:"untried,omitempty"`
	Outcome
}

// Retained is some users, and those of them who came back.
type Retained struct {
	Users    Number   `json:"users"`
	Retained Number   `json:"retained"`
	Rate     *float64 `json:"rate"`
}

// Driver is one event or query, by which a cohort is divided in two.
type Driver struct {
	// Event is a query, so a name may be in quotes.
	Event string `json:"event"`
	// With is the users who match it from offset 0 up to, but not in, the measured period. Without is the rest of the cohort.
	With    Retained `json:"with"`
	Without Retained `json:"without"`
	// Difference is the rate of With less that of Without. Low and High are its interval, which holds at 95% for all of the
	// result's Drivers together. The three are nil for an event that is left out.
	Difference *float64      `json:"difference"`
	Low        *float64      `json:"low"`
	High       *float64      `json:"high"`
	Verdict    DriverVerdict `json:"verdict"`
	// IsReturn says that doing it is itself coming back, only sooner.
	IsReturn bool `json:"is_return"`
}

// DriverVerdict is what can be said of a driver's difference.
type DriverVerdict string

// The verdicts. The last two are those of events that are left out.
const (
	DriverHigher  DriverVerdict = "higher"  // its interval lies above 0
	DriverLower   DriverVerdict = "lower"   // its interval lies below 0
	DriverUnclear DriverVerdict = "unclear" // chance could explain it
	DriverTooFew  DriverVerdict = "too-few" // one side has too few users
	DriverUnknown DriverVerdict = "unknown" // some of the event's days have expired, are lost or are not imported yet
)

// leastOnASide is the fewest users who must have done an event, and who must not have, for it to be judged.
const leastOnASide = 30

// DriversCauseNote is among the notes of every DriversResult.
const DriversCauseNote = "This is not proof of cause: keen users do more of everything, and also come back more. Only an experiment shows whether an event makes users stay."

// UsualDriversOffset is the offset that is measured unless a request says otherwise: day 7, week 1 or month 1.
func UsualDriversOffset(unit period.Unit) int {
	if unit == period.Weekly || unit == period.Monthly {
		return 1
	}
	return 7
}

func (r DriversRequest) value() Request { return r }

// Drivers sets, for each event, the retention of the users who did it before the measured period against that of the rest.
func (s *Service) Drivers(ctx context.Context, request DriversRequest) (_ *DriversResult, err error) {
	var d drivers
	if d.unit, err = chooseUnit(request.Unit); err != nil {
		return nil, err
	}
	if d.offset, err = input.WholeOf(d.unit, "offset", request.Offset, UsualDriversOffset(d.unit), 1, query.MaxOffset); err != nil {
		return nil, err
	}
	if d.Question, err = s.beginSpanning(ctx, request.Scope, usualSpan(d.unit)); err != nil {
		return nil, err
	}
	d.Remark(message.New(DriversCauseNote))
	if err := d.bind(ctx, request); err != nil {
		return nil, err
	}
	if err := d.layOutCohorts(request.Scope); err != nil {
		return nil, err
	}
	if err := d.chooseCandidates(ctx, request.Events); err != nil {
		return nil, err
	}
	result := &DriversResult{
		Start: d.start.Expr.String(), Return: d.back.Expr.String(), Unit: d.unit, Offset: d.offset,
		Drivers: []Driver{}, LeftOut: []Driver{}, Untried: d.untried,
	}
	tried, err := d.count(ctx, result)
	if err != nil {
		return nil, err
	}
	result.rank(tried)
	return result, nil
}

// rank judges the events that were counted, and sorts them into Drivers and LeftOut.
func (r *DriversResult) rank(tried []Driver) {
	left := map[DriverVerdict]int{}
	for _, d := range tried {
		switch {
		case d.With.Users.Count == nil:
			d.Verdict = DriverUnknown
		case min(*d.With.Users.Count, *d.Without.Users.Count) < leastOnASide:
			d.Verdict = DriverTooFew
		default:
			r.Drivers = append(r.Drivers, d)
			continue
		}
		r.LeftOut = append(r.LeftOut, d)
		left[d.Verdict]++
	}
	for i := range r.Drivers {
		r.Drivers[i].judge(len(r.Drivers))
	}
	slices.SortStableFunc(r.Drivers, func(a, b Driver) int { return cmp.Compare(*b.Difference, *a.Difference) })
	if n := left[DriverTooFew]; n > 0 {
		r.note(message.Plural(n,
			"%d event is left out as too small to judge: fewer than %d users did it, or fewer than that did not.",
			"%d events are left out as too small to judge: fewer than %d users did them, or fewer than that did not.", leastOnASide))
	}
	if n := left[DriverUnknown]; n > 0 {
		r.note(message.Plural(n,
			"%d event is left out, since some of its days have expired, are lost or are not imported yet. Other dates may bring it in.",
			"%d events are left out, since some of their days have expired, are lost or are not imported yet. Other dates may bring them in."))
	}
}

// judge gives a driver its difference and verdict, as one of so many.
func (d *Driver) judge(comparisons int) {
	rate := func(side Retained) stats.Rate { return stats.Rate{Did: *side.Retained.Count, Of: *side.Users.Count} }
	interval := rate(d.With).Difference(rate(d.Without), comparisons)
	d.Difference, d.Low, d.High = new(*d.With.Rate-*d.Without.Rate), &interval.Low, &interval.High
	switch {
	case interval.Low > 0:
		d.Verdict = DriverHigher
	case interval.High < 0:
		d.Verdict = DriverLower
	default:
		d.Verdict = DriverUnclear
	}
}

// Findings lists the drivers with a verdict, the largest difference first. It leaves out those that are the return itself.
func (r *DriversResult) Findings(verdict DriverVerdict) []Driver {
	found := slices.DeleteFunc(slices.Clone(r.Drivers), func(d Driver) bool { return d.Verdict != verdict || d.IsReturn })
	if verdict == DriverLower {
		slices.Reverse(found)
	}
	return found
}

var driverVerdictWords = message.Said{
	message.Sense("verdict", "higher"), message.Sense("verdict", "lower"), message.Sense("verdict", "unclear"),
	message.Sense("verdict", "too-few"), message.Sense("verdict", "unknown"),
}

// Table implements Result. It has a row for each driver, and then one for each event that is left out.
func (r *DriversResult) Table() table.Table {
	t := table.Headed("event", "users with", "retained with", "rate with", "users without", "retained without", "rate without",
		"difference", "low", "high", "verdict", "is return", "state")
	for _, d := range slices.Concat(r.Drivers, r.LeftOut) {
		row := []table.Cell{table.Text(d.Event)}
		for _, side := range []Retained{d.With, d.Without} {
			row = append(row, side.Users.countCell(), side.Retained.countCell(), table.Maybe(table.Rate, side.Rate))
		}
		t.Add(append(row, table.Maybe(table.Rate, d.Difference), table.Maybe(table.Rate, d.Low), table.Maybe(table.Rate, d.High),
			table.Words(driverVerdictWords.Recall(string(d.Verdict))), yesOrNo(d.IsReturn), d.With.Retained.State.cell())...)
	}
	return t
}

// lead has the cohort's retention, and then both sides of the two highest findings and of the lowest.
func (r *DriversResult) lead(q *Question) Lead {
	figure := func(label message.Message, of Retained) Figure {
		return q.figure(label, RateForm, Number{Value: fractionOf(of.Retained.Count, of.Users.Count), State: of.Retained.State})
	}
	lead := Lead{Figures: []Figure{figure(message.Sense("retention rate", "Came back %s", wording.CameBack(r.Unit, string(ReturnOn), r.Offset, 0)), r.Cohort)}, sideBySide: true}
	higher, lower := r.Findings(DriverHigher), r.Findings(DriverLower)
	var rows []Figure
	for _, d := range slices.Concat(firstFew(higher, 2), firstFew(lower, 1)) {
		rows = append(rows, figure(message.Sense("users who did an event", "With %s", d.Event), d.With), figure(message.Sense("users who did not", "Without %s", d.Event), d.Without))
	}
	lead.addRows(rows, len(rows))
	switch {
	case len(rows) > 0:
		lead.Remark = message.New(DriversCauseNote)
	case len(r.Drivers) > 0:
		lead.Remark = message.New("No other event makes a difference that chance could not explain.")
	case r.Cohort.Rate != nil:
		lead.Remark = message.New("No event can be judged: each has too few users with or without it, or lacks some days.")
	}
	return lead
}
