package importer

import (
	"rollcall/service/amount"
	"rollcall/service/fault"
	"rollcall/service/message"
)

// amountColumn reads one column of amounts, and adds up those of the good rows.
type amountColumn struct {
	namedColumn
	label message.Message
	mark  columnMark
	cut   cut
	// currency is all that the cells have told of theirs, and namedBy the last that told more.
	currency currency
	namedBy  sighting

	// last is the amount of the row being read. inexact says that it was rounded, and dashed that a minus follows it.
	last            amount.Amount
	inexact, dashed bool

	total                  amount.Amount
	filled                 int64
	empty, rounded, dashes tally
}

// figure takes the row's cell apart. isText says that the column's decimal mark applies to it.
func (c *amountColumn) figure(r *row) (f figure, isText bool, err error) {
	if number, ok := r.stored.number(c.column); ok {
		f, err = storedFigure(number)
		return f, false, err
	}
	f, err = parseFigure(r.cell(c.column))
	return f, true, err
}

// observe only learns what a row shows of the decimal mark.
func (c *amountColumn) observe(r *row) error {
	f, isText, err := c.figure(r)
	if err == nil && isText && f.digits != "" {
		_, err = c.mark.resolve(f, sighting{r.line, r.cell(c.column)}, c.label)
	}
	return err
}

// read gives nil for a cell without an amount. The amount is valid until the next call.
func (c *amountColumn) read(r *row) (*amount.Amount, error) {
	if number, _ := r.stored.number(c.column); number.millionths != 0 {
		c.last, c.inexact, c.dashed = amount.Millionths(number.millionths), false, false
		return &c.last, nil
	}
	f, isText, err := c.figure(r)
	if err != nil || f.digits == "" {
		return nil, err
	}
	at, decimal := sighting{r.line, r.cell(c.column)}, point
	if isText {
		if decimal, err = c.mark.resolve(f, at, c.label); err != nil {
			return nil, err
		}
	}
	if c.last, err = f.value(decimal); err != nil || c.last.Check(c.name) != nil {
		return nil, message.Errorf("%q is too long for an amount, which has at most 15 digits before the decimal mark", shorten(at.text))
	}
	c.inexact, c.dashed = f.isRounded(decimal), f.dashed
	return &c.last, c.checkCurrency(f.currency, at)
}

// checkCurrency refuses the file for a second currency, since neither can be called the bad row.
func (c *amountColumn) checkCurrency(named currency, at sighting) error {
	joined, same := c.currency.with(named)
	if !same {
		return fault.Invalid("amount", "%s mixes currencies, which cannot be added up: line %d has %s, but line %d has %s; convert them to one, or import each as an amount of its own",
			c.label, c.namedBy.line, c.currency.name(), at.line, named.name())
	}
	if joined != c.currency {
		c.currency, c.namedBy = joined, at
	}
	return nil
}

// count accounts for what read gave, once the row has proved good.
func (c *amountColumn) count(line int, value *amount.Amount) {
	if value == nil {
		c.empty.add(line)
		return
	}
	c.total = c.total.Plus(*value)
	c.filled++
	if c.inexact {
		c.rounded.add(line)
	}
	if c.dashed {
		c.dashes.add(line)
	}
}

// isSumIn reports whether a row's cell is the total so far, with any decimal mark that it may have.
func (c *amountColumn) isSumIn(r *row) bool {
	f, _, err := c.figure(r)
	if err != nil || f.digits == "" || c.total.IsZero() {
		return false
	}
	for _, decimal := range [...]mark{point, comma} {
		if value, err := f.value(decimal); f.marks&decimal != 0 && err == nil && value == c.total {
			return true
		}
	}
	return false
}

func (c *amountColumn) note(s *Summary) {
	c.mark.note(s, c.label)
	switch {
	case c.filled == 0 && s.Rows > 0:
		s.note("No row had a value for %s.", c.name)
	case c.empty.count > 0:
		s.note("%s had no amount for %s, first on line %d; it adds nothing to the sum.", message.Count(c.empty.count, "row"), c.name, c.empty.line)
	}
	if c.filled > 0 && c.dashes.count == c.filled {
		s.note("Every amount in %s ends in a dash, which was read as a minus. If it only closes the amount, as in ¥10,000-, remove it from the file.", c.label)
	}
	if c.rounded.count > 0 {
		s.note("%s had more than six decimal places for %s, first on line %d; it was rounded to six.", message.Count(c.rounded.count, "row"), c.name, c.rounded.line)
	}
}

// settleMarks decides the decimal marks that amounts are still waiting for at the end of the file, or asks.
func settleMarks(columns []amountColumn, pointed bool) error {
	var shown mark
	for i := range columns {
		if m := &columns[i].mark; m.decided() && !m.assumed {
			shown |= m.possible
		}
	}
	for i := range columns {
		if c := &columns[i]; c.mark.waits() {
			if err := c.mark.settle(shown, pointed, c.label); err != nil {
				return err
			}
		}
	}
	return nil
}
