package analysis

import (
	"cmp"
	"slices"

	"rollcall/internal/likely"
	"rollcall/internal/wording"
	"rollcall/service"
	"rollcall/service/message"
	"rollcall/service/period"
	"rollcall/service/query"
	"rollcall/views/chart"
	"rollcall/views/ui"
)

// A first question has weekly cohorts for a history of at least so many days, and monthly ones for a longer.
const (
	daysForWeeks  = 28
	daysForMonths = 240
)

// suggestPayingCohorts follows those who signed up, or else those who first did the metric's event.
func (q Question) suggestPayingCohorts(request *service.RetentionRequest) {
	events := q.Names.Of(service.EventKind)
	event, signsUp := likely.Event(events, likely.SignUp)
	request.Start = query.Quote(event.Name)
	if !signsUp {
		event = append(q.eventsIn(q.Names.queryBehind(request.Metric)), likely.MainEvent(events))[0]
		request.Start = query.First{X: query.Name{Name: event.Name}, Unit: period.Daily}.String()
	}
	switch {
	case request.Unit != "":
	case event.Days >= daysForMonths:
		request.Unit = string(period.Monthly)
	case event.Days >= daysForWeeks:
		request.Unit = string(period.Weekly)
	}
}

// valueDigits is how a result's values per user are written, and how its cohorts' totals are.
func valueDigits(r *service.RetentionResult) (perUser, totals ui.Digits) {
	var means, sums []service.Value
	for _, cohort := range r.Cohorts {
		for _, cell := range cohort.Cells {
			means, sums = append(means, cell.PerUser), append(sums, cell.Value)
		}
	}
	for _, group := range r.Groups {
		for _, mean := range group.Mean {
			means = append(means, mean.PerUser)
		}
	}
	return ui.DigitsFor(r.Form, means...), ui.DigitsFor(r.Form, sums...)
}

// quotedValues is the means for the sentence. The period of the start stands in while no later one can be quoted.
func (r retention) quotedValues() []service.MeanCell {
	quoted := r.quoted()
	if len(quoted) == 0 {
		quoted = slices.Clone(firstFew(r.Mean, 1))
	}
	return slices.DeleteFunc(quoted, func(mean service.MeanCell) bool { return !mean.PerUser.Known() })
}

// valueAnswer is a lifetime value in a sentence, and the group that leads.
func (r retention) valueAnswer() message.Message {
	quoted := r.quotedValues()
	if len(quoted) == 0 {
		return message.New("There is no mean: no cohort of users %s has a complete %s.", r.whoStarted(), r.Unit.Noun())
	}
	clauses := make([]message.Message, len(quoted))
	for i, mean := range quoted {
		clauses[i] = message.Sense("value and when", "%s by the end of %s", ui.Leading(r.perUser.Words(mean.PerUser)), r.lastOffsetName(mean))
	}
	return message.Paragraph(
		message.New("For each user %s, the %s comes to %s.", r.whoStarted(), wording.Metric(r.Metric), message.And(clauses)),
		r.leadingGroupWords(quoted[len(quoted)-1]))
}

func (r retention) lastOffsetName(mean service.MeanCell) message.Message {
	return wording.Offset(r.Unit, max(mean.Offset, mean.Through))
}

// leadingGroupWords names the group with the highest value in a column. It says nothing unless two have one.
// Those who lack the dimension or the property are no group to name.
func (r retention) leadingGroupWords(column service.MeanCell) message.Message {
	valueOf := func(group service.RetentionGroup) service.Value {
		if means := meansIn([]service.MeanCell{column}, group); len(means) > 0 {
			return means[0].PerUser
		}
		return service.Value{}
	}
	groups := slices.DeleteFunc(slices.Clone(r.Groups), func(group service.RetentionGroup) bool { return group.Value == nil || !valueOf(group).Known() })
	if len(groups) < 2 {
		return message.Message{}
	}
	best := slices.MaxFunc(groups, func(a, b service.RetentionGroup) int { return cmp.Compare(*valueOf(a).Float(), *valueOf(b).Float()) })
	name := groupWords([]string{r.By}, best.Value)
	return message.New("By the end of %s it is highest for %s, at %s.", r.lastOffsetName(column), ui.Strong(name), ui.Strong(r.perUser.Words(valueOf(best))))
}

// valueCurves has the mean, and a curve for each group, or else for each of the latest cohorts. It has no series if no value is known.
func (r retention) valueCurves() chart.Chart {
	c := chart.Chart{ID: r.UniqueID("curves"), Title: message.New("Lifetime value"), Scale: chart.Decimals, Slots: r.slots()}
	for i, group := range r.Groups {
		c.Series = append(c.Series, r.meanSeries(group.NameWords(), group.Mean, func(service.MeanCell) string { return groupID(i) }))
	}
	if len(r.Groups) == 0 {
		c.Series = r.cohortCurves()
	}
	if len(c.Series) > 0 {
		mean := r.meanSeries(message.New("All users"), r.Mean, offsetID)
		mean.Grey, mean.Bold = true, true
		c.Series = append(c.Series, mean)
	}
	return c
}

// cohortCurves gives the latest cohorts first, so that they get the colours.
func (r retention) cohortCurves() (curves []chart.Series) {
	for _, cohort := range slices.Backward(r.Cohorts) {
		if len(curves) == retentionCohorts || !slices.ContainsFunc(cohort.Cells, func(cell service.RetentionCell) bool { return cell.PerUser.Known() }) {
			continue
		}
		curve := chart.Series{Name: r.cohortName(cohort)}
		for _, cell := range cohort.Cells {
			curve.Points = append(curve.Points, r.perUserMark(cell))
		}
		curves = append(curves, curve)
	}
	return curves
}

func (r retention) perUserMark(cell service.RetentionCell) chart.Point {
	mark := valueMark(r.Links, r.perUser, service.Number{Value: cell.PerUser, State: cell.State, Who: cell.Who})
	if mark.Value != nil {
		mark.Text = r.perUserWords(cell.PerUser)
	}
	return mark
}

func (r retention) perUserWords(value service.Value) message.Message {
	return message.New("%s per user", r.perUser.Words(value))
}
