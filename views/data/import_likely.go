package data

import (
	"regexp"
	"slices"
	"strings"

	"rollcall/internal/likely"
	"rollcall/service/importer"
)

// LikelyChoices is how rows with dates open, by their headers alone, so that each day's export opens alike. Revenue is
// kept, with the first property to split it by, and any status, by which unpaid orders can be left out.
// A column such as order_date names the event if none does so for each row. Into is empty if the headers suggest nothing.
func (p *ImportPreview) LikelyChoices(sample *importer.Sample) (c ImportChoices) {
	into, event := IntoEvent, ""
	for _, column := range sample.Columns {
		if slices.Contains(column.Uses, "event") {
			into = IntoEvents
		} else if slices.Contains(column.Uses, "time") {
			event = eventOfTime(column.Header)
		}
	}
	if into == IntoEvent && event != "" {
		c.Into, c.Event = into, event
	}
	headers := make([]string, len(sample.LikelyAmounts))
	for i, position := range sample.LikelyAmounts {
		headers[i] = sample.Columns[position-1].Header
	}
	if at := likely.Revenue("", headers); at >= 0 {
		c.Into, c.Amounts = into, []string{p.valueOf(sample.Columns[sample.LikelyAmounts[at]-1])}
		for _, status := range []bool{false, true} {
			fits := func(position int) bool { return likely.Status.MatchString(sample.Columns[position-1].Header) == status }
			if at := slices.IndexFunc(sample.LikelyProperties, fits); at >= 0 {
				c.Properties = append(c.Properties, p.valueOf(sample.Columns[sample.LikelyProperties[at]-1]))
			}
		}
	}
	return c
}

var timeSuffix = regexp.MustCompile(`[-_ ]?(datetime|date|time|at|day)$|时间$|日期$`)

// eventOfTime gives 下单 for 下单时间, and order for Order Date. It is empty unless that is a usual event.
func eventOfTime(header string) string {
	event := timeSuffix.ReplaceAllString(strings.ToLower(strings.TrimSpace(header)), "")
	if !slices.ContainsFunc(likely.Events, func(usual *regexp.Regexp) bool { return usual.MatchString(event) }) {
		return ""
	}
	return event
}
