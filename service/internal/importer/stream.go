package importer

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/internal/input"
	"rollcall/service/internal/sdk"
	"rollcall/service/internal/store"
	"rollcall/service/internal/write"
	"rollcall/service/message"
	"rollcall/service/period"
)

// Rows reads the rows of a stream one at a time, as Import reads those of a file. Any row may be the first that a process
// sees, so none shows how another's date or amount is written: one that is ambiguous is a bad row until an option settles it.
// It is not safe for concurrent use.
type Rows struct {
	// Sent is when the next row was written, if the stream knows. It is the time of an event that has no column for one.
	Sent time.Time

	service *service.Service
	options Options
	clock   func() time.Time
	// blank is a loader without a table, for the store's zone and for today. The zone was read at checked.
	blank   *loader
	today   period.Day
	checked time.Time

	// table is nil until Header.
	table *loader
	row   row
	// numbers is the storage of row.stored.
	numbers stored
	shapes  shapes
	// currencies has that of each amount, once a row has named it.
	currencies []currency

	// messages is nil if the options make plain rows of the messages of SDKs.
	messages *messages
	calls    []sdk.Call
	// unsure says that some of the last messages left it to the store whether their id is anonymous.
	unsure bool

	// The rest is for Line. keyed says that the lines are JSON, and begun that a row of text has been read.
	text         *textTable
	names        headerNames
	separator    rune
	lines        int
	keyed, begun bool
}

// CheckStream refuses options that are wrong, or make no sense for a stream.
func CheckStream(options Options) error {
	if err := options.check(); err != nil {
		return err
	}
	switch {
	case options.Overwrite:
		return fault.Invalid("overwrite", "a stream always adds to the stored totals; leave out %s", message.Flag("overwrite"))
	case options.Sheet != "":
		return fault.Invalid("sheet", "a stream has no sheets; leave out %s", message.Flag("sheet"))
	case options.DryRun:
		return fault.Invalid("dry-run", "a stream is written as it arrives; leave out %s", message.Flag("dry-run"))
	}
	_, err := newLoader(options, time.Now(), nil, nil)
	_, badSeparator := parseSeparator(options.Delimiter)
	_, badEncoding := decode(nil, options.Encoding)
	return cmp.Or(err, badSeparator, badEncoding, options.checkNames())
}

// checkNames refuses a name that the store would refuse in every row.
func (o Options) checkNames() (err error) {
	if o.Event != "" {
		err = input.CheckName(store.Event, o.Event)
	} else if o.Tag != "" {
		err = input.CheckName(store.Tag, o.Tag)
	}
	var keeps store.Keeps
	for _, typed := range o.namedColumns() {
		switch name := typed.keptAs(); {
		case allDigits(name): // it is named after its header
		case typed.option == "amount":
			keeps.Amounts = append(keeps.Amounts, name)
		case typed.option == "property":
			keeps.Properties = append(keeps.Properties, name)
		default:
			err = cmp.Or(err, input.CheckName(store.Dimension, name))
		}
	}
	return cmp.Or(err, asOption(write.CheckKeeps(o.Event, keeps)))
}

// NewRows begins a stream.
func NewRows(ctx context.Context, svc *service.Service, options Options) (*Rows, error) {
	if err := CheckStream(options); err != nil {
		return nil, err
	}
	s := &Rows{service: svc, options: options, clock: svc.Home().Now, currencies: make([]currency, len(options.Amounts))}
	s.names = newHeaderNames(options)
	s.separator, _ = parseSeparator(options.Delimiter) // which has been checked
	return s, s.Refresh(ctx)
}

// refreshEvery is how long what the store has said is believed.
const refreshEvery = time.Second

// Refresh learns the day and the store's zone, which is not fixed until the store's first write. It costs nothing for a
// second afterwards. Message calls it; call it before each run of Cells.
func (s *Rows) Refresh(ctx context.Context) error {
	if age := s.clock().Sub(s.checked); age >= 0 && age < refreshEvery {
		return nil
	}
	now, err := s.service.Now(ctx)
	if err != nil {
		return err
	}
	if today := period.DayOf(now); s.blank == nil || today != s.today || now.Location().String() != s.blank.times.zone.String() {
		if err := s.setClock(ctx, now); err != nil {
			return err
		}
		s.today = today
	}
	s.checked = now.Truncate(refreshEvery) // so that a day never lasts beyond midnight
	return nil
}

// Zone is that of the times that have no offset.
func (s *Rows) Zone() *time.Location { return cmp.Or(s.blank.times.fileZone, s.blank.times.zone) }

// setClock has all that depends on the day, or on the zone, made again.
func (s *Rows) setClock(ctx context.Context, now time.Time) error {
	blank, err := newLoader(s.options, now, nil, nil)
	if err != nil {
		return err
	}
	blank.times.order.alone = true
	named := s.options.namedColumns()
	if s.options.readsMessages() && !slices.ContainsFunc(named, func(typed typedColumn) bool { return allDigits(typed.column) }) {
		if s.messages, err = newMessages(ctx, s.service, blank, named); err != nil {
			return err
		}
	}
	s.blank, s.shapes = blank, shapes{}
	if s.table != nil {
		s.table.times, s.table.date = blank.times, blank.date
	}
	if s.text != nil {
		s.text.loader = nil
	}
	return nil
}

// loaderFor chooses the columns of a table.
func (s *Rows) loaderFor(table layout, pointed bool) (*loader, error) {
	l := *s.blank
	l.pointed, table.streamed = pointed, true
	open := l.choose(table)
	if l.columns.lacksTime(s.options) && s.Sent.IsZero() && len(open) == 0 {
		open.add(errNoTime())
	}
	if len(open) > 0 {
		return nil, fault.Invalid(open[0].Field, "%w; %s", open, l.table.describe())
	}
	return &l, nil
}

// Header names the columns of the rows that Cells will be given.
func (s *Rows) Header(names []string) (err error) {
	if len(names) == 0 {
		return fault.New(fault.InvalidInput, "the table has no columns")
	}
	s.table, err = s.loaderFor(layout{header: row{cells: appendTrimmed(nil, names)}, width: len(names)}, false)
	return err
}

func appendTrimmed(to, cells []string) []string {
	for _, cell := range cells {
		to = append(to, trim(cell))
	}
	return to
}

// Used is the columns that Cells reads, from 0.
func (s *Rows) Used() (used []int) {
	for column := range s.table.table.width {
		if s.table.columns.uses(column) {
			used = append(used, column)
		}
	}
	return used
}

// Cells reads a row of a database's table, after Header. An empty cell has no value, and a plain number has a
// decimal point unless the options say otherwise. An error is why this row is a bad one.
func (s *Rows) Cells(cells []string) (write.Arrival, error) {
	s.row = row{cells: appendTrimmed(s.row.cells[:0], cells), stored: s.numbers.reset("")}
	for _, c := range s.table.columns.amounts {
		if cell := s.row.cell(c.column); s.table.decimal != comma && isNumeral(strings.TrimPrefix(cell, "-")) {
			s.numbers.numbers = append(s.numbers.numbers, storedNumber{column: c.column, text: cell})
		}
	}
	return s.arrival(s.table, &s.row)
}

// arrival reads a row with the loader of its table.
func (s *Rows) arrival(l *loader, r *row) (write.Arrival, error) {
	if r.flaws != nil {
		l.checkUsed(r.flaws)
	}
	for i := range l.amounts {
		l.amounts[i].currency = currency{}
	}
	user, event, when, err := l.read(r)
	if err == nil {
		err = s.checkCurrencies(l, r)
	}
	if err != nil {
		return write.Arrival{}, reason(err)
	}
	a := write.Arrival{User: user, Tag: s.options.Tag}
	if event != "" {
		if l.columns.lacksTime(s.options) {
			when = new(momentOf(s.Sent.In(l.times.zone)))
		}
		a.Event, a.At, a.Timed, a.Times = event, when.hour(), when.timed, s.options.Times || len(l.amounts) > 0
	}
	for i, value := range l.cells {
		a.Amounts = withAmount(a.Amounts, l.amounts[i].name, value)
	}
	for i, value := range l.properties.values {
		a.Properties = withProperty(a.Properties, l.properties.columns[i].name, value)
	}
	for i, value := range l.dimensions.values {
		if value != "" {
			a.Values = append(a.Values, write.DimensionValue{Dimension: l.dimensions.columns[i].name, Value: value})
		}
	}
	return a, nil
}

func withAmount(amounts service.Amounts, name string, value *amount.Amount) service.Amounts {
	if value == nil {
		return amounts
	}
	if amounts == nil {
		amounts = service.Amounts{}
	}
	amounts[name] = *value
	return amounts
}

func withProperty(properties service.Properties, name, value string) service.Properties {
	if value == "" {
		return properties
	}
	if properties == nil {
		properties = service.Properties{}
	}
	properties[name] = value
	return properties
}

// checkCurrencies refuses a row whose amount names another currency than those before it did.
func (s *Rows) checkCurrencies(l *loader, r *row) error {
	for i := range l.amounts {
		c := &l.amounts[i]
		joined, same := s.currencies[i].with(c.currency)
		if !same {
			return l.bad(r, c.column, message.Errorf("the amount is in %s, and cannot be added to the earlier ones in %s", c.currency.name(), s.currencies[i].name()))
		}
		s.currencies[i] = joined
	}
	return nil
}

// reason words why a row is bad, without a line: its stream knows better where it stands.
func reason(err error) error {
	bad, ok := errors.AsType[*rowError](err)
	switch {
	case !ok:
		return err
	case bad.row.Column == 0:
		return fault.New(fault.InvalidInput, "%s", bad.cause)
	}
	return fault.New(fault.InvalidInput, "%s: %s", Column{Position: bad.row.Column, Header: bad.row.Header}.label(), bad.cause)
}
