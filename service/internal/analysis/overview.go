package analysis

import (
	"context"

	"rollcall/service/internal/compile"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/table"
)

// OverviewRequest asks for the headline numbers of a query, and its users per day.
type OverviewRequest struct {
	Query   string `form:"q,omitempty" arg:"" name:"q" help:"Who to count, usually an event."`
	Compare string `form:"compare,omitempty" placeholder:"RANGE" help:"Add as many earlier days: previous, week (7 days earlier), year, or the first day of the other range. All but previous also move what the day, week and month are set against."`
	Scope
}

// OverviewResult is the day, week and month that hold To, and a point for each day of the range.
type OverviewResult struct {
	// Headlines run from the start of each period to To, so they have no change while To is unfinished.
	Headlines []Headline `json:"headlines"`
	// Finished is the same up to the last finished day of the range, which is yesterday for a range of today alone.
	// It is left out if the data has no such day.
	Finished []Headline `json:"finished,omitempty"`
	Points   []Point    `json:"points"`
	// Users counts each user of the whole range once.
	Users Number `json:"users"`
	// Previous is the earlier days of a comparison, one for each of Points.
	Previous []Point `json:"previous,omitempty"`
	// Headline sets the users of the whole range, or of its finished days, against those of the earlier days, for a comparison.
	Headline *Headline `json:"headline,omitempty"`
	Outcome
}

func (r OverviewRequest) value() Request { return r }

// Overview gives the headline numbers of a query, and its users per day.
func (s *Service) Overview(ctx context.Context, request OverviewRequest) (*OverviewResult, error) {
	q, err := s.beginSpanning(ctx, request.Scope, usualSpan(period.Daily))
	if err != nil {
		return nil, err
	}
	of, err := q.parseDated(ctx, "q", request.Query)
	if err != nil {
		return nil, err
	}
	against, err := q.parseBaseline(request.Compare, period.Daily)
	if err != nil {
		return nil, err
	}
	result := new(OverviewResult)
	days, err := periodsOf(q.days, period.Daily)
	if err != nil {
		return nil, err
	}
	result.Points = make([]Point, len(days))
	for i, day := range days {
		q.askPoint(&result.Points[i], of, period.Daily, day)
	}
	q.askOver(&result.Users, of, q.days)
	result.Headlines = q.askHeadlines(of, q.days.To, against)
	c := q.comparer(of)
	if last, ok := q.leadingDay(c.logged); ok {
		result.Finished = q.askHeadlines(of, last, against)
	}
	var compared *Comparison
	if against.compares() {
		compared = q.pointwise(against)
		result.askEarlier(of, c, against)
	}
	if result.Outcome, err = q.answer(ctx); err != nil {
		return nil, err
	}
	if len(result.Finished) > 0 && result.Finished[0].Current.State == Future {
		result.Finished = nil
	}
	for _, headlines := range [][]Headline{result.Headlines, result.Finished} {
		for i := range headlines {
			c.settle(&headlines[i], 0, &result.Outcome)
		}
	}
	if result.Compared = compared; compared != nil {
		c.settleChange(result.Headline, pointOver(q.days, result.Users), &result.Outcome)
		if c.framed && compared.Days.From < c.logged.From {
			result.noteOnce(c.explain(UnlikeBeforeData))
		}
	}
	return result, nil
}

// askEarlier asks for the day that each point is compared with, and for the change of the whole range.
func (r *OverviewResult) askEarlier(of *compile.Query, c comparer, against baseline) {
	q := c.question
	r.Previous, r.Headline = make([]Point, len(r.Points)), &Headline{Unit: period.Daily}
	for i, point := range r.Points {
		q.askPoint(&r.Previous[i], of, period.Daily, against.period(point.Days.From))
	}
	c.askChange(r.Headline, against.over(q.days), func(into *Point, days period.Range) {
		*into = pointOver(days, Number{})
		q.askOver(&into.Number, of, days)
	})
}

// leadingDay is the last logged day of the range. If an event's imports stopped before the range, it is the last day that is over.
func (q *Question) leadingDay(logged period.Range) (last period.Day, ok bool) {
	first, last := q.days.From, min(q.days.To, q.Today()-1)
	if first == q.Today() {
		first--
	}
	if logged.To >= first {
		last = min(last, logged.To)
	}
	return last, last >= max(first, logged.From)
}

// askHeadlines asks for the day, week and month up to a day, and for those that they are set against.
func (q *Question) askHeadlines(of *compile.Query, last period.Day, against baseline) []Headline {
	headlines := []Headline{{Unit: period.Daily}, {Unit: period.Weekly}, {Unit: period.Monthly}}
	for i := range headlines {
		h := &headlines[i]
		current := period.Range{From: h.Unit.Of(last).From, To: last}
		previous := against.counterpart(h.Unit, current)
		comparable := previous
		if current != h.Unit.Of(last) {
			comparable = firstDays(previous, current.Len())
		}
		q.askPoint(&h.Current, of, h.Unit, current)
		q.askPoint(&h.Previous, of, h.Unit, previous)
		q.askPoint(&h.Comparable, of, h.Unit, comparable)
		if previous != h.Unit.Of(previous.From) {
			h.Previous.Period, h.Comparable.Period = previous.String(), comparable.String()
		}
	}
	return headlines
}

// counterpart is what a baseline by the day sets a day, a week or a month so far against: a whole one, unless it moves
// the days to where none begins.
func (b baseline) counterpart(unit period.Unit, soFar period.Range) period.Range {
	switch b.with {
	case "", PreviousPeriod:
		return unit.Of(soFar.From - 1)
	case YearBefore:
		return baseline{with: YearBefore, unit: unit}.period(soFar.From)
	}
	moved := b.over(soFar)
	if whole := unit.Of(moved.From); whole.From == moved.From && whole.To >= moved.To {
		return whole
	}
	return moved
}

func (q *Question) askPoint(into *Point, of *compile.Query, unit period.Unit, days period.Range) {
	into.Period, into.Days = unit.Label(days.From), days
	q.askOver(&into.Number, of, days)
}

// Table implements Result. After the days come the last two weeks and months, the later of each ending on To.
// A comparison has the earlier day beside each day, and in place of the last week and month but one those that it chose.
func (r *OverviewResult) Table() table.Table {
	t := table.Headed("period", "users", "state", "unit", "from", "to")
	if len(r.Previous) > 0 {
		t.AddColumns("compared day", "compared users", "compared state")
	}
	add := func(unit period.Unit, point Point, earlier ...table.Cell) {
		if len(r.Previous) > 0 && earlier == nil {
			earlier = make([]table.Cell, 3)
		}
		t.Add(append([]table.Cell{
			table.Text(point.Period), point.cell(), point.State.cell(),
			table.Words(unit.Noun()), table.Text(point.Days.From.String()), table.Text(point.Days.To.String()),
		}, earlier...)...)
	}
	for i, point := range r.Points {
		if len(r.Previous) == 0 {
			add(period.Daily, point)
		} else {
			add(period.Daily, point, table.Text(r.Previous[i].Period), r.Previous[i].cell(), r.Previous[i].State.cell())
		}
	}
	for _, h := range r.Headlines[1:] {
		add(h.Unit, h.Previous)
		add(h.Unit, h.Current)
	}
	return t
}

func (r *OverviewResult) lead(q *Question) Lead {
	c, headlines := q.comparerOfAll(), r.Finished
	if !c.framed {
		return Lead{Figures: []Figure{q.figure(usersLabel, CountForm, r.Users)}}
	}
	if len(headlines) == 0 {
		headlines = r.Headlines
	}
	labels := []message.Message{message.New("Users of the day"), message.New("Week to date"), message.New("Month to date")}
	lead := Lead{Charts: []Chart{timeChart(CountForm, r.Points, lineOf(usersLabel, r.Points))}}
	for i, h := range headlines {
		f := c.figure(labels[i], CountForm, h.Current, 0)
		if h.Unit != period.Daily {
			f.steps = nil
		}
		if h.Unlike == "" && !r.Compared.Adjoins() {
			f.setAgainst(h.Comparable)
		} else if h.Unlike == "" && f.Value.Known() {
			f.Changes = []Change{{h.Unit, h.Comparable.Days, h.Comparable.exact()}}
		}
		lead.Figures = append(lead.Figures, f)
	}
	if h := r.Headline; h != nil && h.Unlike == "" {
		whole := c.figure(usersLabel, CountForm, h.Current, 0)
		whole.steps = nil
		whole.setAgainst(h.Comparable)
		lead.Figures = append(lead.Figures, whole)
	}
	if last := r.Headlines[0].Current; last.Days.From == q.Today() && last.Days != lead.Figures[0].Days && last.Count != nil {
		lead.Figures = append(lead.Figures, c.figure(message.New("Today so far"), CountForm, last, 0))
	}
	lead.find = func(like Figure, days period.Range) (Figure, bool) {
		return c.pointOn(append([]Point{headlines[0].Current}, r.Points...), like, days, 0)
	}
	return lead
}
