package importer

import (
	"slices"
	"strconv"
	"strings"

	"rollcall/service/fault"
	"rollcall/service/message"
)

// none stands for a column that is not used.
const none = -1

// columns is what each column is used for, as indexes from 0.
type columns struct {
	user, event, time int
	// clock holds the time of day, where a file keeps it apart from the date.
	clock                           int
	dimensions, amounts, properties []namedColumn
	// events says that the rows are events, whether a column or an option names them.
	events bool
}

// namedColumn is a column, and the name of the dimension, amount or property that it holds.
type namedColumn struct {
	column int
	name   string
}

// at tests whether a named column is a certain one.
func at(column int) func(namedColumn) bool {
	return func(c namedColumn) bool { return c.column == column }
}

// chooseColumns goes on past a column that it cannot choose, so that all that is missing is asked for at once.
func chooseColumns(l layout, options Options) (c columns, open openChoices) {
	c = columns{user: none, event: none, time: none, clock: none}
	open.add(c.chooseEvent(l, options))
	open.add(c.chooseUser(l, options))
	for _, typed := range options.namedColumns() {
		open.add(c.chooseNamed(l, typed))
	}
	// Rows that are nothing yet are most likely events, so what those need is asked for too.
	unsaid := !c.events && options.Tag == "" && (len(options.Dimensions) == 0 || options.totalsOption() != "")
	if unsaid {
		open.add(askForEvent(options))
		c.events = true
		if c.user != none && new(c).chooseUser(l, options) != nil {
			open.add(fault.Invalid("event", "events also need %s COL, since %s may number the rows", message.Flag("user-column"), l.label(c.user)))
		}
	}
	switch err := c.chooseTime(l, options); {
	case err != nil:
		open.add(err)
	case c.lacksTime(options) && !l.streamed:
		open.add(errNoTime())
	case !c.events && options.Date != "":
		open.add(advise("date", "no events", "only events have dates; leave out --date, or add --event NAME"))
	}
	if c.user != none && (c.user == c.time || c.user == c.event) {
		open.add(fault.Invalid("user-column", "%s cannot hold the user ids and also the dates or events", l.label(c.user)))
	}
	open.add(c.checkUnused(l, "amount", c.amounts))
	open.add(c.checkUnused(l, "property", c.properties))
	return c, open
}

func (c *columns) lacksTime(options Options) bool {
	return c.events && c.time == none && options.Date == ""
}

func errNoTime() error {
	return advise("time-column", "missing", "no column of dates was found, and events need one: name it with --time-column COL, or give the day of all rows with --date DAY")
}

// uses reports whether a column is read.
func (c *columns) uses(column int) bool {
	return column == c.user || column == c.event || column == c.time || column == c.clock ||
		slices.ContainsFunc(c.dimensions, at(column)) || slices.ContainsFunc(c.amounts, at(column)) || slices.ContainsFunc(c.properties, at(column))
}

func askForEvent(options Options) error {
	if option := options.totalsOption(); option != "" {
		return advise("event", "missing", "no column names the event, and %s needs one: give --event NAME or --event-column COL", message.Flag(option))
	}
	return advise("event", "missing", "no column names the event: say what the rows are with --event NAME, --event-column COL, --tag NAME or --dimension COL")
}

// checkUnused refuses an amount or a property from a column that says who did what, or when.
func (c *columns) checkUnused(l layout, option string, named []namedColumn) error {
	for _, column := range []int{c.user, c.time, c.event} {
		if slices.ContainsFunc(named, at(column)) {
			return badValue(option, message.New("%s already holds the user ids, the dates or the events", l.label(column)))
		}
	}
	return nil
}

func (c *columns) chooseEvent(l layout, options Options) (err error) {
	if options.Event == "" && options.Tag == "" {
		usual := eventHeaders
		if len(options.Dimensions) == 0 || options.Date != "" || options.totalsOption() != "" {
			usual = append(slices.Clone(usual), vagueEventHeaders)
		}
		c.event, err = l.choose("event-column", options.EventColumn, usual)
	}
	c.events = options.Event != "" || c.event != none || err != nil
	return err
}

func (c *columns) chooseUser(l layout, options Options) (err error) {
	usual := userHeaders
	if !c.events {
		usual = append(slices.Clone(usual), bareIDHeaders)
	}
	if c.user, err = l.choose("user-column", options.UserColumn, usual); err != nil || c.user != none {
		return err
	}
	// A list need not stand in a sheet's first column.
	c.user = l.width - 1
	filledBefore := func(r row) bool { return r.width() > 0 && slices.IndexFunc(r.cells, isFilled) < c.user }
	// One record of a stream may lack its user, and have one other key.
	if l.streamed && l.nested != nil || filledBefore(l.header) || slices.ContainsFunc(l.data, filledBefore) {
		c.user = none
		return advise("user-column", "missing", "no column of user ids was found: name it with --user-column COL, a header or a position from 1")
	}
	return nil
}

func isFilled(cell string) bool { return cell != "" }

func (c *columns) chooseNamed(l layout, typed typedColumn) error {
	column, err := l.find(typed.option, typed.column)
	if err != nil {
		return err
	}
	// The name is spelt as typed, so that City in one export and CITY in the next are one dimension.
	if allDigits(typed.column) {
		typed.column = l.name(column)
	}
	chosen := namedColumn{column, typed.keptAs()}
	sameName := func(other namedColumn) bool { return other.name == chosen.name }
	if typed.option == "dimension" {
		switch {
		case chosen.name == "":
			return advise("dimension", "unnamed", "column %d has no header to name the dimension after; write --dimension %[1]d=NAME", column+1)
		case slices.ContainsFunc(c.dimensions, sameName):
			return fault.Invalid("dimension", "the dimension %q is given twice", chosen.name)
		}
		c.dimensions = append(c.dimensions, chosen)
		return nil
	}
	switch others := slices.Concat(c.amounts, c.properties); {
	case chosen.name == "":
		return advise(typed.option, "no header", "column %d has no header to take a name from; write %s %[1]d=NAME", column+1, message.Flag(typed.option))
	case slices.ContainsFunc(others, at(column)):
		return badValue(typed.option, message.New("%s is given twice, and a column is either one amount or one property", l.label(column)))
	case slices.ContainsFunc(others, sameName):
		return badValue(typed.option, message.New("two columns have the name %q; give one of them another", chosen.name))
	case typed.option == "amount":
		c.amounts = append(c.amounts, chosen)
	default:
		c.properties = append(c.properties, chosen)
	}
	return nil
}

func (c *columns) chooseTime(l layout, options Options) (err error) {
	if !c.events && len(c.dimensions) == 0 && options.TimeColumn == "" {
		return nil
	}
	clock := none
	dated := l // with no keys for columns that hold something else
	dated.keys = slices.Clone(l.keys)
	for column, key := range l.keys {
		if slices.ContainsFunc(c.amounts, at(column)) && !slices.Contains(usualHeaders, key) {
			dated.keys[column] = "" // play_time may look like a spreadsheet's days
		} else if hasTimeEnding(key) && l.most(column, isClock) {
			dated.keys[column] = ""
			if slices.Contains(slices.Concat(timeHeaders...), key) {
				clock = column
			}
		}
	}
	if options.TimeColumn != "" {
		c.time, err = l.find("time-column", options.TimeColumn)
	} else if c.time, err = dated.choose("time-column", "", timeHeaders); c.time == none && err == nil && c.events && options.Date == "" {
		c.time, err = dated.guessTime()
	}
	if err != nil || c.time == none {
		return err
	}
	if options.TimeColumn == "" && (!c.events || options.Date != "") && !l.most(c.time, isDate) {
		c.time = none // it is not needed, and holds no dates
		return nil
	}
	if options.Date != "" {
		return advise("date", "file has times", "--date is for a file without times, but %s has them; leave out --date", l.label(c.time))
	}
	if clock != c.time && !l.most(c.time, isTimed) {
		c.clock = clock
	}
	return nil
}

// guessTime finds a column such as order_date or paid_at, else none.
func (l layout) guessTime() (int, error) {
	ending := func(column int) bool { return hasTimeEnding(l.keys[column]) }
	word := func(column int) bool { return l.keys[column] != "" && timeWord.MatchString(l.name(column)) }
	test := isDate
	if l.streamed {
		test = isPlainDate // one row cannot tell a spreadsheet's day from a response_time
	}
	return l.first("time-column",
		func(column int) bool { return ending(column) && l.most(column, test) },
		func(column int) bool { return word(column) && l.most(column, test) },
		// A stream's first row may be a bad one, and must not pass for a row without a time.
		func(column int) bool {
			return l.streamed && (ending(column) || word(column)) && !l.most(column, isNumeral)
		})
}

// isNumeral recognises a number that has nothing but digits and a point.
func isNumeral(cell string) bool { return allDigits(strings.Replace(cell, ".", "", 1)) }

func hasTimeEnding(key string) bool {
	return slices.ContainsFunc(timeEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// choose finds the column that an option names, else one with a usual header, else none.
func (l layout) choose(option, typed string, usual [][]string) (int, error) {
	if typed != "" {
		return l.find(option, typed)
	}
	for _, group := range usual {
		column, err := l.only(option, func(column int) bool { return slices.Contains(group, l.keys[column]) })
		if column != none || err != nil {
			return column, err
		}
	}
	return none, nil
}

// find reads COL: a position, or a header, spelt exactly if several are alike.
func (l layout) find(option, typed string) (int, error) {
	if position, err := strconv.Atoi(typed); err == nil && position >= 1 && position <= l.width {
		return position - 1, nil
	}
	exact, key := trim(typed), headerKey(typed)
	alike := func(column int) bool { return l.name(column) != "" && headerKey(l.name(column)) == key }
	column, err := l.first(option,
		func(column int) bool { return exact != "" && l.name(column) == exact },
		func(column int) bool { return !l.nested[column] && alike(column) },
		func(column int) bool { return key != "" && l.keys[column] == key },
		alike)
	if column == none && err == nil {
		err = badValue(option, message.New("the file has no column %q", typed))
	}
	return column, err
}

// first finds the one column that passes the first test that any passes.
func (l layout) first(option string, tests ...func(column int) bool) (int, error) {
	for _, test := range tests {
		if column, err := l.only(option, test); column != none || err != nil {
			return column, err
		}
	}
	return none, nil
}

// only finds the one column that matches, and refuses to guess between two.
func (l layout) only(option string, matches func(column int) bool) (int, error) {
	found := none
	for column := range l.width {
		if !matches(column) {
			continue
		}
		if found != none {
			return none, advise(option, "ambiguous", "both %s and %s could be meant; choose one by its position, as in %s %d",
				l.label(found), l.label(column), message.Flag(option), found+1)
		}
		found = column
	}
	return found, nil
}

// list is every column with its uses, for the summary.
func (c *columns) list(l layout) []Column {
	list := make([]Column, l.width)
	for i := range list {
		list[i] = Column{Position: i + 1, Header: l.name(i), Uses: []string{}}
	}
	use := func(column int, as string) {
		if column != none && !slices.Contains(list[column].Uses, as) {
			list[column].Uses = append(list[column].Uses, as)
		}
	}
	use(c.user, "user")
	use(c.time, "time")
	use(c.clock, "time")
	use(c.event, "event")
	for _, d := range c.dimensions {
		use(d.column, "dimension")
	}
	for _, a := range c.amounts {
		use(a.column, "amount")
	}
	for _, p := range c.properties {
		use(p.column, "property")
	}
	return list
}
