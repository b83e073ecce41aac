package importer

import (
	"errors"
	"math/bits"
	"strings"

	"rollcall/internal/dates"
	"rollcall/service/fault"
	"rollcall/service/message"
	"rollcall/service/period"
)

// order is a set of ways to read a date like 03/04/26.
type order uint8

const (
	dmy order = 1 << iota
	mdy
	ymd
	anyOrder = dmy | mdy | ymd
)

var orders = [...]struct {
	order  order
	option string
	words  message.Message
}{
	{dmy, "dmy", message.New("day, month, year")},
	{mdy, "mdy", message.New("month, day, year")},
	{ymd, "ymd", message.New("year, month, day")},
}

func (o order) String() string { return o.Words().String() }

func (o order) Words() message.Message {
	var words []message.Message
	for _, each := range orders {
		if o&each.order != 0 {
			words = append(words, each.words)
		}
	}
	return message.Or(words)
}

// errUndecided says that a date or an amount must wait for later rows to show how its column is written.
var errUndecided = errors.New("the order of day and month, or the decimal mark, is not known yet")

// witness is a date and where it stands.
type witness struct {
	line  int
	text  string
	stamp stamp
}

// columnOrder decides the order of a whole column, by ruling out each order in
// which one of its dates is impossible.
type columnOrder struct {
	possible order
	// typed says that the user gave the order.
	typed bool
	// alone says that each date must show its own order, as in a stream, where any row may be the first.
	alone bool
	// horizon is the last day that a two-digit year is believed to mean.
	horizon period.Day
	// narrowedBy is the last date that ruled an order out; waiting, the first that had to wait.
	narrowedBy, waiting witness
	// varies says which of the three numbers differ from those of the waiting date.
	varies [3]bool
}

func newColumnOrder(typed string, today period.Day) (*columnOrder, error) {
	c := &columnOrder{possible: anyOrder, horizon: period.Date(today.UTC().Year()+1, 12, 31)}
	if typed == "" {
		return c, nil
	}
	for _, each := range orders {
		if strings.EqualFold(typed, each.option) {
			c.possible, c.typed = each.order, true
			return c, nil
		}
	}
	return nil, advise("date-order", "invalid", "--date-order must be dmy, mdy or ymd, not %q", typed)
}

func (c *columnOrder) decided() bool { return bits.OnesCount8(uint8(c.possible)) == 1 }

// waits reports whether a date cannot be read until the order is known.
func (c *columnOrder) waits() bool { return !c.decided() && c.waiting.line != 0 }

// resolve gives the day of an open date, or errUndecided. Dates that contradict
// each other are a *fault.Error, since neither can be called the bad row.
func (c *columnOrder) resolve(date witness) (period.Day, error) {
	if c.decided() {
		if day, ok := date.stamp.dayIn(c.possible); ok {
			return day, nil
		}
	}
	if c.typed {
		return 0, errNotInOrder
	}
	var fits order
	var day period.Day
	agree := true
	for _, each := range orders {
		reading, ok := date.stamp.dayIn(each.order)
		if !ok || reading > c.horizon && date.stamp.parts[2].digits < 4 {
			continue
		}
		if c.possible&each.order != 0 {
			agree = agree && (fits&c.possible == 0 || reading == day)
			day = reading
		}
		fits |= each.order
	}
	switch {
	case fits == 0:
		return 0, errNoSuchDay
	case c.alone && agree:
		return day, nil
	case c.alone:
		return 0, fault.Invalid("date-order", "%q does not show the order of day and month; pass %s", date.text, chooseOrder(date.stamp, fits))
	case fits&c.possible == 0:
		return 0, fault.Invalid("date-order", "the dates are in two orders: %q on line %d is %s, but %q on line %d is %s; %s",
			c.narrowedBy.text, c.narrowedBy.line, c.possible, date.text, date.line, fits,
			message.Advice("date-order", "two orders", "mend the file, or say which is right with --date-order"))
	case fits&c.possible != c.possible:
		c.possible &= fits
		c.narrowedBy = date
	}
	if !agree && c.waiting.line == 0 {
		c.waiting = date
	}
	for i, part := range date.stamp.parts {
		c.varies[i] = c.varies[i] || c.waiting.line != 0 && part.value != c.waiting.stamp.parts[i].value
	}
	if !agree {
		return 0, errUndecided
	}
	return day, nil
}

// settle decides at the end of the file, or asks. Between 13/04/26 as 2026 and
// as 2013, the year is the end that stays the same while the other changes.
func (c *columnOrder) settle() error {
	switch {
	case c.varies[0] && !c.varies[2] && c.possible != ymd:
		c.possible &^= ymd
	case c.varies[2] && !c.varies[0] && c.possible == dmy|ymd:
		c.possible = ymd
	}
	if c.decided() {
		return nil
	}
	return advise("date-order", "missing", "no date in the file shows the order of day and month; for %q on line %d, pass %s",
		c.waiting.text, c.waiting.line, chooseOrder(c.waiting.stamp, c.possible))
}

// chooseOrder says which option reads a date as which day.
func chooseOrder(date stamp, possible order) message.Message {
	var choices []message.Message
	for _, each := range orders {
		if day, ok := date.dayIn(each.order); ok && possible&each.order != 0 {
			choices = append(choices, message.Advice("date-order", each.option, "--date-order %s if it is %s", each.option, dates.LongDay(day)))
		}
	}
	return message.Join("%s, or %s", choices)
}
