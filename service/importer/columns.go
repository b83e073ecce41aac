package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"rollcall/service/fault"
)

// none stands for a column that is not used.
const none = -1

// columns is what each column is used for, as indexes from 0.
type columns struct {
	user, event, time int
	// clock holds the time of day, where a file keeps it apart from the date.
	clock      int
	dimensions []dimension
	// events says that the rows are events, whether a column or an option names them.
	events bool
}

type dimension struct {
	column int
	name   string
}

func chooseColumns(l layout, options Options) (columns, error) {
	c := columns{user: none, event: none, time: none, clock: none}
	for _, choose := range []func(layout, Options) error{c.chooseEvent, c.chooseUser, c.chooseDimensions, c.chooseTime} {
		if err := choose(l, options); err != nil {
			return c, err
		}
	}
	switch {
	case !c.events && options.Tag == "" && len(c.dimensions) == 0:
		return c, fault.Invalid("event", "no column names the event: say what the rows are with --event NAME, --event-column COL, --tag NAME or --dimension COL; %s", l.describe())
	case c.events && c.time == none && options.Date == "":
		return c, fault.Invalid("time-column", "no column of dates was found: name it with --time-column COL, or give the day of all rows with --date DAY; %s", l.describe())
	case !c.events && options.Date != "":
		return c, fault.Invalid("date", "only events have dates; leave out --date, or add --event NAME")
	case c.user == c.time || c.user == c.event:
		return c, fault.Invalid("user-column", "%s cannot hold the user ids and also the dates or events", l.label(c.user))
	}
	return c, nil
}

func (c *columns) chooseEvent(l layout, options Options) (err error) {
	if options.Event == "" && options.Tag == "" {
		c.event, err = l.choose("event-column", options.EventColumn, eventHeaders)
	}
	c.events = options.Event != "" || c.event != none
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
	if filledBefore(l.header) || slices.ContainsFunc(l.data, filledBefore) {
		c.user = none
		return fault.Invalid("user-column", "no column of user ids was found: name it with --user-column COL, a header or a position from 1; %s", l.describe())
	}
	return nil
}

func isFilled(cell string) bool { return cell != "" }

func (c *columns) chooseDimensions(l layout, options Options) error {
	for _, typed := range options.Dimensions {
		wanted, name := splitDimension(typed)
		column, err := l.find("dimension", wanted)
		if err != nil {
			return err
		}
		// The name is spelt as typed, so that City in one export and CITY in the next are one dimension.
		if allDigits(wanted) {
			wanted = l.name(column)
		}
		name = norm.NFC.String(cmp.Or(name, wanted))
		if name == "" {
			return fault.Invalid("dimension", "column %d has no header to name the dimension after; write --dimension %[1]d=NAME", column+1)
		}
		if slices.ContainsFunc(c.dimensions, func(d dimension) bool { return d.name == name }) {
			return fault.Invalid("dimension", "the dimension %q is given twice", name)
		}
		c.dimensions = append(c.dimensions, dimension{column, name})
	}
	return nil
}

func (c *columns) chooseTime(l layout, options Options) (err error) {
	if !c.events && len(c.dimensions) == 0 && options.TimeColumn == "" {
		return nil
	}
	clock := none
	dated := l // with no headers over columns that hold something else
	dated.header = l.header.clone()
	for column, header := range l.header.cells {
		if !hasTimeEnding(header) {
			continue
		}
		if l.most(column, isClock) {
			dated.header.cells[column] = ""
			if slices.Contains(slices.Concat(timeHeaders...), headerKey(header)) {
				clock = column
			}
		}
	}
	if options.TimeColumn != "" {
		c.time, err = l.find("time-column", options.TimeColumn)
	} else if c.time, err = dated.choose("time-column", "", timeHeaders); c.time == none && err == nil && c.events && options.Date == "" {
		c.time, err = dated.only("time-column", func(column int) bool {
			return hasTimeEnding(dated.name(column)) && l.most(column, isDate)
		})
	}
	if err != nil || c.time == none {
		return err
	}
	if options.TimeColumn == "" && (!c.events || options.Date != "") && !l.most(c.time, isDate) {
		c.time = none // it is not needed, and holds no dates
		return nil
	}
	if options.Date != "" {
		return fault.Invalid("date", "--date is for a file without times, but %s has them; leave out --date", l.label(c.time))
	}
	if clock != c.time && !l.most(c.time, isTimed) {
		c.clock = clock
	}
	return nil
}

func hasTimeEnding(header string) bool {
	key := headerKey(header)
	return slices.ContainsFunc(timeEndings, func(ending string) bool { return strings.HasSuffix(key, ending) })
}

// choose finds the column that an option names, else one with a usual header, else none.
func (l layout) choose(option, typed string, usual [][]string) (int, error) {
	if typed != "" {
		return l.find(option, typed)
	}
	for _, group := range usual {
		column, err := l.only(option, func(column int) bool { return slices.Contains(group, headerKey(l.name(column))) })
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
	for _, spell := range []func(string) string{trim, headerKey} {
		column, err := l.only(option, func(column int) bool { return l.name(column) != "" && spell(l.name(column)) == spell(typed) })
		if column != none || err != nil {
			return column, err
		}
	}
	return none, fault.Invalid(option, "--%s: the file has no column %q; %s", option, typed, l.describe())
}

// only finds the one column that matches, and refuses to guess between two.
func (l layout) only(option string, matches func(column int) bool) (int, error) {
	found := none
	for column := range l.width {
		if !matches(column) {
			continue
		}
		if found != none {
			return none, fault.Invalid(option, "both %s and %s could be meant; choose one by its position, as in --%s %d", l.label(found), l.label(column), option, found+1)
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
	return list
}
