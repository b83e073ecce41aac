package importer

import (
	"errors"
	"regexp"
	"slices"

	"rollcall/service"
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// occurrences is the loader's state for rows that are kept one by one, with their amounts and properties.
type occurrences struct {
	amounts    []amountColumn
	properties valueColumns
	// cells is the amounts of the row being read.
	cells []*amount.Amount
	// countedEvent is the last event that the batch was asked about, and counted its answer.
	countedEvent string
	counted      bool
	currencies   currencyColumn
}

// keepsTotals reports whether the options ask for times, amounts or properties.
func (o Options) keepsTotals() bool { return o.Times || len(o.Amounts)+len(o.Properties) > 0 }

// prepareOccurrences follows the choice of columns.
func (l *loader) prepareOccurrences() {
	l.cells, l.properties = make([]*amount.Amount, len(l.columns.amounts)), newValueColumns(l.columns.properties)
	l.currencies = findCurrencies(l.table, l.columns)
	for _, c := range l.columns.amounts {
		mark := columnMark{possible: l.decimal, typed: l.decimal != eitherMark, alone: l.table.streamed}
		l.amounts = append(l.amounts, amountColumn{namedColumn: c, label: l.table.label(c.column), mark: mark, cut: l.likelyCut(c.column)})
	}
}

// keep tells the batch what the rows will bring.
func (l *loader) keep() error {
	keeping := service.Keeping{Times: l.options.Times || len(l.columns.amounts) > 0}
	for _, c := range l.columns.amounts {
		keeping.Amounts = append(keeping.Amounts, c.name)
	}
	for _, c := range l.columns.properties {
		keeping.Properties = append(keeping.Properties, c.name)
	}
	switch {
	case l.options.Add:
		keeping.Mode = service.AddTotals
	case l.options.Overwrite:
		keeping.Mode = service.OverwriteTotals
	}
	l.summary.Times, l.summary.Properties = keeping.Times, keeping.Properties
	return asOption(l.batch.Keep(keeping))
}

// asOption blames an option for what the batch blames on a field of an event.
func asOption(err error) error {
	cause, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	blamed := *cause
	switch cause.Field {
	case "amounts":
		blamed.Field = "amount"
	case "properties":
		blamed.Field = "property"
	default:
		return err
	}
	return &blamed
}

// readOccurrence reads a row's amounts and properties.
func (l *loader) readOccurrence(r *row) (err error) {
	for i := range l.amounts {
		if l.cells[i], err = l.amounts[i].read(r); err != nil {
			return l.badCell(r, l.amounts[i].column, err)
		}
	}
	if column, err := l.properties.read(r); err != nil {
		return l.bad(r, column, err)
	}
	return nil
}

// counts reports whether the rows of an event are kept one by one, as they are without any option if it already counts times.
func (l *loader) counts(event string) bool {
	if l.keepsTotals {
		return true
	}
	if event != l.countedEvent {
		l.countedEvent, l.counted = event, l.batch.Counts(event)
	}
	return l.counted
}

func (l *loader) addOccurrence(r *row, user, event string, when *moment) error {
	fingerprint, err := l.prints.of(r)
	if err != nil {
		return err
	}
	err = l.batch.Add(service.Occurrence{
		Event: event, User: user, Day: when.day, Clock: when.hour().Clock, Timed: when.timed,
		Amounts: l.cells, Properties: l.properties.values, Fingerprint: fingerprint,
	})
	if err != nil {
		return asOption(err)
	}
	for i, value := range l.cells {
		l.amounts[i].count(r.line, value)
	}
	for i, value := range l.properties.values {
		if value != "" {
			l.properties.kept(i)
		}
	}
	l.currencies.see(r)
	return nil
}

// shownAmounts copies the row's amounts for the preview.
func (o *occurrences) shownAmounts() (shown []*amount.Amount) {
	for _, value := range o.cells {
		if value != nil {
			value = new(*value)
		}
		shown = append(shown, value)
	}
	return shown
}

func (o *occurrences) describe(s *Summary) {
	for i := range o.amounts {
		c := &o.amounts[i]
		s.Amounts = append(s.Amounts, AmountTotal{Name: c.name, Total: c.total})
		c.note(s)
	}
	o.currencies.note(s)
	if n := o.properties.noValue; n.count > 0 {
		s.note("%s had a mark such as #N/A or NULL for a property, first on line %d; it has no value.", message.Count(n.count, "row"), n.line)
	}
	o.properties.note(s)
}

// currencyColumn watches a column that names each row's currency, since the sums take no account of it.
type currencyColumn struct {
	column        int
	label         message.Message
	first, second string
}

var currencyHeader = regexp.MustCompile(`currency(code|type)?$|^ccy$|币种|币别|货币`)

// findCurrencies leaves out a column that is kept as a property, by which the sums can be told apart.
func findCurrencies(table layout, c columns) currencyColumn {
	for column := range table.width {
		if len(c.amounts) > 0 && currencyHeader.MatchString(headerKey(table.name(column))) &&
			!slices.ContainsFunc(slices.Concat(c.amounts, c.properties), at(column)) {
			return currencyColumn{column: column, label: table.label(column)}
		}
	}
	return currencyColumn{column: none}
}

func (c *currencyColumn) see(r *row) {
	switch cell := r.cell(c.column); {
	case cell == "" || cell == c.first || c.second != "" || isNoAmount(cell):
	case c.first == "":
		c.first = cell
	default:
		c.second = cell
	}
}

func (c *currencyColumn) note(s *Summary) {
	if c.second != "" {
		s.note("The amounts are added up as they stand, although %s has both %q and %q. Keep that column as a property to tell the currencies apart.",
			c.label, shorten(c.first), shorten(c.second))
	}
}
